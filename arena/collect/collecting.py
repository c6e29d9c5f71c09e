"""From a course site's download to a folder for each student, and a contest ready to run."""

import os
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from msgspec import structs

from diamondmine.arena.collect.arrivals import arrive, record_arrivals, settle_arrivals
from diamondmine.arena.collect.deliveries import Delivery
from diamondmine.arena.collect.downloads import deliveries
from diamondmine.arena.collect.record import Student, read_students, write_contest, write_students
from diamondmine.arena.collect.upgrading import upgrade_record
from diamondmine.arena.hand_ins import archives, folders
from diamondmine.arena.hand_ins.archives import EMPTY, read_folder
from diamondmine.arena.hand_ins.languages import language_of
from diamondmine.arena.hand_ins.starters import secret_seeds
from diamondmine.arena.hand_ins.unused import unused_files
from diamondmine.arena.hand_ins.versions import Versions, open_versions
from diamondmine.arena.play.bots import BOT_FILE, read_bot_file
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.text import MAX_LABEL, printable, unique, with_id
from diamondmine.server.games.names import folded
from diamondmine.system.files import make_folder
from diamondmine.system.toml_files import open_toml

CONTEST = "contest.toml"

_MOST_FOLDER_BYTES = 2**32
_NOBODYS = "its name does not say whose it is"
_SETTINGS = {
    "mine": """\
mazes = ["brilliant", "warren", "braid"]    # bundled, generated, or paths from this file
seeds = [1, 2, 3]
miners = 1
minutes = 5
""",
    "wumpus": """\
game = "wumpus"
caves = ["dodecahedron"]
seeds = {seeds}    # drawn for you: keep them to yourself
""",
}
_HEAD = """\
# mine-arena contest contest.toml --html report.html --csv marks.csv --feedback feedback

{settings}skills = true
"""


@dataclass
class Collected:
    entrants: list[dict[str, Any]] = field(default_factory=list)
    unclear: list[dict[str, str]] = field(default_factory=list)
    # The names of those whose files are new, or have changed.
    changed: list[str] = field(default_factory=list)


def collect(source: Path, out: Path, most_bytes: int) -> Collected:
    """Unpacks a download into `out`, and enters its students in the contest. Raises BadInput."""
    if os.path.realpath(source) == os.path.realpath(out):
        raise BadInput(f"{out} is the download itself; give -o a folder of its own")
    with _download(source, out) as entries:
        found = deliveries(entries, archives.ARCHIVE.sub("", os.path.abspath(source)))
        if not found:
            raise BadInput(f"{source} has no hand-ins")
        make_folder(out)
        with open_versions(out) as versions:
            upgrade_record(out)
            settle_arrivals(out, versions)
            found.sort(key=lambda it: (folded(it.receipt.name), it.key))
            collector = _Collector(out, found, versions, most_bytes)
            for delivery in found:
                collector.take(delivery)
            return collector.finish()


@contextmanager
def _download(source: Path, out: Path) -> Iterator[list[archives.Entry]]:
    with ExitStack() as stack:
        try:
            if source.is_dir():
                entries = list(archives.folder_entries(source.resolve(), {out.resolve()}))
            else:
                entries = list(archives.zip_entries(stack.enter_context(zipfile.ZipFile(source))))
        except OSError as error:
            raise BadInput(f"{source}: cannot read it: {error.strerror}") from None
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            raise BadInput(
                f"{source} is not a whole zip, nor a folder; download it again"
            ) from None
        yield entries


class _Collector:
    def __init__(
        self, out: Path, found: list[Delivery], versions: Versions, most_bytes: int
    ) -> None:
        self._versions = versions
        self._out = out
        self._most_bytes = most_bytes
        self._collected = Collected()
        self._students = read_students(out)
        toml = open_toml(out / CONTEST) if (out / CONTEST).exists() else None
        self._text = toml.text if toml else None
        listed = toml.fields.get("entrants") if toml else None
        listed = listed if isinstance(listed, dict) else {}
        # The teacher may have renamed an entrant, or have said there how it starts.
        self._listed: dict[str, tuple[str, dict[str, Any]]] = {}
        for name, entry in listed.items():
            if isinstance(entry, dict):
                # A partner who shares the folder was added later.
                self._listed.setdefault(str(entry.get("directory")), (name, entry))
        students = self._students.values()
        self._names = {*listed, *(student.name for student in students)}
        self._folders = {name.lower() for name in os.listdir(out)} | {s.directory for s in students}
        self._folders |= {"contest-results", "feedback"}
        self._namesakes = Counter(folded(delivery.receipt.name) for delivery in found)
        self._games = Counter[str]()
        self._additions: list[str] = []
        for delivery in found:
            if delivery.id is not None and delivery.key not in self._students:
                self._enrol(delivery)
        # Before any folder is made, so that after a kill none is without its student.
        write_students(out, self._students)

    def take(self, delivery: Delivery) -> None:
        if delivery.id is None:
            return self._tell(delivery.receipt.name, _NOBODYS)
        student = self._students[delivery.key]
        name, entry = self._listed.get(student.directory, (student.name, {}))
        folder = self._out / student.directory
        why = self._unpack(delivery, student, name)
        student = self._students[delivery.key]
        language = "other"
        if os.path.isfile(folder / BOT_FILE):
            try:
                file = read_bot_file(folder)
                language = language_of(file)
                why = None
                if file.game:
                    self._games[file.game] += 1
            except BadInput as error:
                why = str(error)
        if not entry and (not student.entered or self._text is None):
            self._additions.append(student.entry(name, delivery.id))
        elif not entry:
            return self._tell(name, f"it was taken out of {CONTEST}, and is left out")
        if why and not entry.keys() & {"command", "strategy"}:
            self._tell(name, why)
        student.entered = True
        self._collected.entrants.append(
            {
                "name": name,
                "id": delivery.id,
                "language": language,
                "directory": student.directory,
                "handed_in": student.receipt.handed_in,
                "late": student.receipt.late,
                "group": student.receipt.group,
            }
        )

    def finish(self) -> Collected:
        game = max(_SETTINGS, key=self._games.__getitem__)
        settings = _SETTINGS[game].format(seeds=secret_seeds(3))
        text = _HEAD.format(settings=settings) if self._text is None else self._text
        if self._additions or self._text is None:
            write_contest(self._out / CONTEST, text, self._additions)
        record_arrivals(self._out, self._students)
        return self._collected

    def _enrol(self, delivery: Delivery) -> None:
        """Gives a new student a name and a folder that nobody else has."""
        name = printable(" ".join(delivery.receipt.name.split()) or delivery.key, MAX_LABEL)
        if self._namesakes[folded(delivery.receipt.name)] > 1 or name in self._names:
            name = with_id(name, delivery.id or "")
        name = unique(name, self._names)
        self._names.add(name)
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
        words = re.findall(r"[a-z\d]+", plain) or ["student", *re.findall(r"\d+", delivery.key)[:1]]
        folder = unique(archives.file_name("-".join(words)[:MAX_LABEL]), self._folders)
        self._folders.add(folder)
        self._students[delivery.key] = Student(name, folder)

    def _unpack(self, delivery: Delivery, student: Student, name: str) -> str | None:
        """Takes the delivery's files, and returns why they will get no mark, if that is known."""
        folder = self._out / student.directory
        has_files = bool(student.files) and folder.exists()
        then, now = student.receipt.handed_in, delivery.receipt.handed_in
        if has_files and then and now and now < then:
            self._tell(name, f"this hand-in is older than that of {then}, which stays")
            return None
        student.problem = None
        try:
            found = folders.arranged(archives.unpack(delivery.entries, self._most_bytes))
            version = folders.version_of({n: d for n, d in found.files.items() if n[-1] != EMPTY})
            is_last = version in student.versions[-1:] or student.has_handed_in(found.files)
            is_newer = bool(then and now and now > then)
            if has_files and version in student.versions and not (is_last or is_newer):
                cure = (
                    f"if the student went back to it, delete {student.directory} and collect again"
                )
                student.doubts = [f"the download has an earlier hand-in than its folder; {cure}"]
                self._tell(name, student.doubts[0])
                return found.why
            doubts = [*delivery.doubts, *found.doubts, *self._overlaps(delivery, student)]
            updated = structs.replace(student, receipt=delivery.receipt, doubts=doubts)
            if not (has_files and is_last):
                updated.files = folders.digests_of(found.files)
                updated.versions = [*student.versions, version]
                told = self._keep_folder(student)
                arrive(self._out, updated, found.files, self._versions)
                self._collected.changed.append(name)
                for doubt in (*doubts, *unused_files(found.files), *told):
                    self._tell(name, doubt)
        except (archives.Unreadable, OSError, UnicodeError) as error:
            return self._refuse(delivery, student, name, error)
        self._students[delivery.key] = updated
        if found.game:
            self._games[found.game] += 1
        return found.why

    def _keep_folder(self, student: Student) -> list[str]:
        """Keeps what is in the student's folder as a version. Returns a word on it, if a mend."""
        folder = self._out / student.directory
        if not folder.exists():
            return []
        old = read_folder(folder, _MOST_FOLDER_BYTES)
        kept = student.keep_folder(self._versions, old)
        if not student.is_mended(old):
            return []
        return [f"its new hand-in replaces your mend, which is kept as {kept.file}"]

    def _refuse(self, delivery: Delivery, student: Student, name: str, error: Exception) -> str:
        """Notes that a delivery cannot be unpacked, so that older files are not marked for it."""
        folder = self._out / student.directory
        why = str(error)
        if not isinstance(error, archives.Unreadable):
            why = f"its files cannot be written: {getattr(error, 'strerror', None) or error}"
        if os.path.isfile(folder / BOT_FILE):
            self._tell(name, f"{why}; it has no mark until you mend its folder or the download")
        else:
            student.receipt = delivery.receipt
        with suppress(archives.Unreadable, OSError):
            folder.mkdir(exist_ok=True)
            # Only a mend from now on can stand for this hand-in.
            student.files = folders.digests_of(read_folder(folder, _MOST_FOLDER_BYTES))
        student.problem = why
        return why

    def _overlaps(self, delivery: Delivery, student: Student) -> Iterator[str]:
        """Yields a doubt for each other entrant that has a member of this group."""
        if not delivery.receipt.members:
            return
        ids = {delivery.key, *delivery.receipt.members}
        for key, other in self._students.items():
            if other is not student and ids & {key, *other.receipt.members}:
                yield f"one of this group is also in the entrant {other.name}"

    def _tell(self, name: str, why: str) -> None:
        self._collected.unclear.append({"name": name, "why": printable(why)})
