"""The assignments in a class's folder, as their files are now."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from hashlib import sha256
from pathlib import Path

from msgspec import structs

from diamondmine.protocol import RELEASE
from diamondmine.protocol.classroom import Homework
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.text import plain, printable
from diamondmine.server.assignments.entries import Say, read_entries
from diamondmine.server.assignments.parts import Part, read_parts
from diamondmine.server.assignments.settings import Settings, read_settings
from diamondmine.server.classroom.decisions import DECISIONS, Decisions
from diamondmine.server.classroom.register import REGISTER, Register, Roster, Student, Upload
from diamondmine.server.classroom.says import says_of, with_its_groups
from diamondmine.system.toml_files import TomlFile, open_toml

CONTEST = "contest.toml"
RESULTS = "contest-results"
NEEDS_THE_SANDBOX = "a class runs its hand-ins only in the sandbox; take this line out"


@dataclass(frozen=True)
class Posted:
    """One assignment. While its files have a `problem`, the rest is as they last were."""

    folder: Path
    settings: Settings = field(default_factory=Settings)
    parts: list[Part] = field(default_factory=list)
    # With this assignment's groups.
    roster: Roster = field(default_factory=Roster)
    # By the student's id.
    says: dict[str, Say] = field(default_factory=dict)
    decisions: Decisions | None = None
    problem: str | None = None
    # A digest of what decides the points of its public parts.
    edition: str = ""
    # A digest of what decides any mark, but for the hand-ins and the teacher's say.
    terms: str = ""

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def file(self) -> Path:
        return self.folder / CONTEST

    @property
    def is_released(self) -> bool:
        return bool(self.decisions and self.decisions.released_at)

    def extension(self, student: Student) -> datetime | None:
        return self.says.get(student.id, Say()).due

    def due(self, student: Student) -> datetime | None:
        return self.extension(student) or self.settings.due

    def is_open(self, student: Student, now: datetime) -> bool:
        """Whether the student may hand in. Until then, they may learn nothing of hidden parts."""
        extension = self.extension(student)
        return not self.is_released or bool(extension and now <= extension)

    def basis_of_mark(self, student: Student, uploads: Iterable[Upload]) -> str:
        """Returns a digest by which a student's published mark is known to be current."""
        last = max((upload.id for upload in uploads), default=0)
        return _digest(self.terms, self.says.get(student.id), last)

    def basis_of_table(self, roster: Roster, last_upload: int) -> str:
        """Returns the same for the whole table. A hand-in by mail changes the folder."""
        files: list[Path] = []
        for parent, folders, names in os.walk(self.folder):
            folders[:] = sorted(name for name in folders if name != RESULTS and name[0] != ".")
            files += [Path(parent, name) for name in sorted(names) if not name.endswith(".part")]
        students = [student.document() for student in roster.students]
        # The files may have changed since this was read from them, so both count.
        return _digest(self.terms, self.says, students, last_upload, [*map(_stamp, files)])

    def document(self) -> Homework:
        settings = self.settings
        return {
            "assignment": self.name,
            "title": printable(settings.title or self.name),
            "game": settings.game,
            "out_of": plain(sum(part.points for part in self.parts)),
            "hidden_points": plain(sum(part.points for part in self.parts if part.hidden)),
            "public_parts": sum(not part.hidden for part in self.parts),
            "due": time_text(settings.due),
            "late_penalty": plain(settings.late_penalty),
            "keep": settings.keep,
            "released": self.is_released,
        }


class Noticeboard:
    """Reads each assignment again when one of its files, or the roster, has changed."""

    def __init__(self, register: Register) -> None:
        self._register = register
        self._folder = register.folder
        self._read: dict[str, tuple[object, Posted]] = {}

    def assignments(self, roster: Roster) -> dict[str, Posted]:
        """Returns them by name, with those that have a problem."""
        names = (name for name in sorted(os.listdir(self._folder)) if name[0] != ".")
        return {name: it for name in names if (it := self.find(name, roster))}

    def find(self, name: str, roster: Roster) -> Posted | None:
        """Returns the assignment in this folder of the class, if there is one."""
        folder = self._folder / name
        if not os.path.isfile(folder / CONTEST):
            return None
        seen, posted = self._read.get(name, (None, Posted(folder)))
        first = self._register.first_upload(name)
        # A missing maze may come at any time, so what has a problem is always read again.
        if seen != (stamps := (roster, first, _stamps(posted))) or posted.problem:
            posted = _read(posted, roster, first)
            self._read[name] = stamps, posted
        return posted if posted.parts or posted.problem else None


def register_of(file: Path) -> Path | None:
    """Returns the register of the class in which this file is an assignment, if it is one."""
    register = file.absolute().parent.parent / REGISTER
    return register if file.name == CONTEST and register.is_file() else None


def time_text(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None


def _read(before: Posted, roster: Roster, first_upload: int | None) -> Posted:
    try:
        decisions = Decisions(before.folder)
    except BadInput as error:
        return replace(before, roster=before.roster if before.parts else roster, problem=str(error))
    try:
        return _posted(open_toml(before.file), roster, decisions, first_upload)
    except BadInput as error:
        roster = with_its_groups(roster, before.settings.due, decisions, first_upload)
        says = says_of(None, roster, decisions)
        says |= {id: say for id, say in before.says.items() if say.due and not says[id].due}
        return replace(before, roster=roster, says=says, decisions=decisions, problem=str(error))


def _posted(
    toml: TomlFile, roster: Roster, decisions: Decisions, first_upload: int | None
) -> Posted:
    settings = read_settings(toml)
    roster = with_its_groups(roster, settings.due, decisions, first_upload)
    parts = read_parts(toml, settings, lambda _: None)
    if parts and not settings.sandbox:
        raise toml.mistake(NEEDS_THE_SANDBOX, ["sandbox"])
    starts = {
        name: start
        for name, entry in read_entries(toml).items()
        if any(start := (entry.command, entry.strategy, entry.build, entry.crew is not None))
    }
    shared = structs.replace(settings, entrants=starts)
    public = [part for part in parts if not part.hidden]
    unmarked = structs.replace(shared, marks=[], due=None, late_penalty=0, keep="latest")
    return Posted(
        toml.path.parent,
        settings,
        parts,
        roster,
        says_of(toml, roster, decisions),
        decisions,
        edition=_digest(unmarked, [part.fields for part in public], _sources(public)),
        terms=_digest(shared, _sources(parts)),
    )


def _stamps(posted: Posted) -> object:
    # Two edits of the file may come within one tick of the file system's clock.
    return _content(posted.file), [*map(_stamp, (posted.folder / DECISIONS, *_files(posted.parts)))]


def _sources(parts: Iterable[Part]) -> list[str | None]:
    return [*map(_content, _files(parts))]


def _files(parts: Iterable[Part]) -> list[Path]:
    return [part.source for part in parts if isinstance(part.source, Path)]


def _content(file: Path) -> str | None:
    try:
        return sha256(file.read_bytes()).hexdigest()
    except OSError:
        return None


def _stamp(file: Path) -> object:
    try:
        found = file.stat()
    except OSError:
        return None
    return file.name, found.st_size, found.st_mtime_ns


def _digest(*values: object) -> str:
    return sha256(ascii((RELEASE, values)).encode()).hexdigest()[:32]
