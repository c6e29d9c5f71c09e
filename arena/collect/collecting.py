"""From a course site's download to a folder for each student, and a contest ready to run."""

import os
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from diamondmine.arena.collect.downloads import hand_ins
from diamondmine.arena.collect.hand_ins import HandIn
from diamondmine.arena.collect.record import Student, read_students, write_students
from diamondmine.arena.hand_ins import archives, folders
from diamondmine.arena.hand_ins.languages import language_of
from diamondmine.arena.play.bots import BOT_FILE, read_bot_file
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.text import MAX_LABEL, printable, unique
from diamondmine.server.games.names import folded
from diamondmine.system.files import make_folder, write_file
from diamondmine.system.toml_files import open_toml, parse_toml, toml_value

CONTEST = "contest.toml"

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
seeds = [1, 2, 3]    # students can try these too, so choose your own
""",
}
_HEAD = """\
# mine-arena contest contest.toml --html report.html --csv marks.csv --feedback feedback

{settings}skills = true
# Without this, students' programs run with your rights. It needs bubblewrap, on Linux.
# sandbox = "strict"
"""


@dataclass
class Collected:
    entrants: list[dict[str, Any]] = field(default_factory=list)
    unclear: list[dict[str, str]] = field(default_factory=list)
    # The names of those whose files are new, or have changed.
    changed: list[str] = field(default_factory=list)


def collect(source: Path, out: Path, most_bytes: int) -> Collected:
    if os.path.realpath(source) == os.path.realpath(out):
        raise BadInput(f"{out} is the download itself; give -o a folder of its own")
    with _download(source, out) as entries:
        found = hand_ins(entries, archives.ARCHIVE.sub("", os.path.abspath(source)))
        if not found:
            raise BadInput(f"{source} has no hand-ins")
        make_folder(out)
        collector = _Collector(out, found, most_bytes)
        for hand_in in sorted(found, key=lambda it: (folded(it.receipt.name), it.key)):
            collector.take(hand_in)
    return collector.finish()


@contextmanager
def _download(source: Path, out: Path) -> Iterator[list[archives.Entry]]:
    with ExitStack() as stack:
        try:
            if source.is_dir():
                entries = list(archives.folder_entries(source.resolve(), out.resolve()))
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
    def __init__(self, out: Path, found: list[HandIn], most_bytes: int) -> None:
        self._out, self._most_bytes, self._collected = out, most_bytes, Collected()
        self._students = read_students(out)
        toml = open_toml(out / CONTEST) if (out / CONTEST).exists() else None
        self._text = toml.text if toml else None
        listed = toml.fields.get("entrants") if toml else None
        listed = listed if isinstance(listed, dict) else {}
        # The teacher may have renamed an entrant, or have said there how it starts.
        self._listed = {
            str(entry.get("directory")): (name, entry)
            for name, entry in listed.items()
            if isinstance(entry, dict)
        }
        students = self._students.values()
        self._names = {*listed, *(student.name for student in students)}
        self._folders = {name.lower() for name in os.listdir(out)} | {s.directory for s in students}
        self._folders |= {"contest-results", "feedback"}
        self._namesakes = Counter(folded(hand_in.receipt.name) for hand_in in found)
        self._games = Counter[str]()
        self._additions: list[str] = []

    def take(self, hand_in: HandIn) -> None:
        if hand_in.id is None:
            return self._tell(hand_in.receipt.name, _NOBODYS)
        student = self._students.get(hand_in.key) or self._enrol(hand_in)
        name, entry = self._listed.get(student.directory, (student.name, {}))
        folder, why = self._out / student.directory, self._unpack(hand_in, student, name)
        language = "other"
        if os.path.isfile(folder / BOT_FILE):
            try:
                file = read_bot_file(folder)
                language, why = language_of(file), None
                self._games.update([file.game] if file.game else [])
            except BadInput as error:
                why = str(error)
        if not entry and (not student.entered or self._text is None):
            fields = f"id = {toml_value(hand_in.id)}\ndirectory = {toml_value(student.directory)}"
            self._additions.append(f"\n[entrants.{toml_value(name)}]\n{fields}\n")
        elif not entry:
            return self._tell(name, f"it was taken out of {CONTEST}, and is left out")
        if why and not entry.keys() & {"command", "strategy"}:
            self._tell(name, why)
        student.entered, receipt = True, student.receipt
        told = {
            "name": name,
            "id": hand_in.id,
            "language": language,
            "directory": student.directory,
        }
        more = {"handed_in": receipt.handed_in, "late": receipt.late, "group": receipt.group}
        self._collected.entrants.append(told | more)

    def finish(self) -> Collected:
        game = max(_SETTINGS, key=self._games.__getitem__)
        text = _HEAD.format(settings=_SETTINGS[game]) if self._text is None else self._text
        if self._additions or self._text is None:
            data = (text.rstrip("\n") + "\n" + "".join(self._additions)).encode()
            parse_toml(data, self._out / CONTEST)
            write_file(self._out / CONTEST, data, overwrite=True)
        write_students(self._out, self._students)
        return self._collected

    def _enrol(self, hand_in: HandIn) -> Student:
        name = printable(" ".join(hand_in.receipt.name.split()) or hand_in.key, MAX_LABEL)
        if self._namesakes[folded(hand_in.receipt.name)] > 1 or name in self._names:
            tail = f" ({printable(hand_in.id or '', 16)})"
            name = printable(name, MAX_LABEL - len(tail)) + tail
        self._names.add(name := unique(name, self._names))
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
        words = re.findall(r"[a-z\d]+", plain) or ["student", *re.findall(r"\d+", hand_in.key)[:1]]
        self._folders.add(
            folder := unique(archives.file_name("-".join(words)[:MAX_LABEL]), self._folders)
        )
        student = self._students[hand_in.key] = Student(name, folder)
        return student

    def _unpack(self, hand_in: HandIn, student: Student, name: str) -> str | None:
        """Why its files will get no mark, if that is known."""
        folder = self._out / student.directory
        before = student.files if folder.exists() else {}
        then, now = student.receipt.handed_in, hand_in.receipt.handed_in
        if before and then and now and now < then:
            self._tell(name, f"this hand-in is older than that of {then}, which stays")
            return None
        student.problem = None
        try:
            found = folders.arranged(archives.unpack(hand_in.entries, self._most_bytes))
            version = folders.version_of(found.files)
            is_newer = bool(then and now and now > then) or version in student.versions[-1:]
            if before and version in student.versions and not is_newer:
                cure = (
                    f"if the student went back to it, delete {student.directory} and collect again"
                )
                student.doubts = [f"the download has an earlier hand-in than its folder; {cure}"]
                self._tell(name, student.doubts[0])
                return found.why
            digests, clashes = folders.update(folder, found.files, before)
        except (archives.Unreadable, OSError, UnicodeError) as error:
            why = str(error)
            if not isinstance(error, archives.Unreadable):
                why = f"its files cannot be written: {getattr(error, 'strerror', None) or error}"
            if os.path.isfile(folder / BOT_FILE):
                self._tell(name, f"{why}; it has no mark until you mend its folder or the download")
            else:
                student.receipt = hand_in.receipt
            student.problem = why
            return why
        student.receipt = hand_in.receipt
        self._games.update([found.game] if found.game else [])
        student.doubts = [*hand_in.doubts, *found.doubts]
        ids = {hand_in.key, *hand_in.receipt.members}
        for key, other in self._students.items() if hand_in.receipt.members else ():
            if other is not student and ids & {key, *other.receipt.members}:
                student.doubts.append(f"one of this group is also in the entrant {other.name}")
        if digests != student.files or not before:
            self._collected.changed.append(name)
            student.files, student.versions = digests, [*student.versions, version]
            for doubt in (*student.doubts, *clashes):
                self._tell(name, doubt)
        return found.why

    def _tell(self, name: str, why: str) -> None:
        self._collected.unclear.append({"name": name, "why": printable(why)})
