"""Who plays in a contest, as its file and `collect` tell."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from diamondmine.arena.collect.deliveries import Receipt
from diamondmine.arena.collect.record import Student, read_students
from diamondmine.arena.hand_ins.versions import Start
from diamondmine.arena.marking.assignment import Assignment
from diamondmine.arena.play.bots import BUILT_INS
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.replies import Game
from diamondmine.protocol.text import MAX_LABEL, printable
from diamondmine.system.toml_files import TomlFile, Word

# The name under which the built-in crew or hunter plays every ranked game, to measure others by.
YARDSTICK = ""


class _Entry(msgspec.Struct, frozen=True):
    game: Game | None = None
    command: tuple[Word, ...] = ()
    strategy: Word | None = None
    build: tuple[Word, ...] | None = None
    crew: bool | None = None
    directory: Word | None = None
    id: str | int | None = None
    adjust: Annotated[float, Meta(ge=-(10**6), le=10**6)] = 0
    mark: Annotated[float, Meta(ge=0, le=10**9)] | None = None
    comment: str = ""


@dataclass(frozen=True)
class Entrant:
    name: str
    # None for one that is built in.
    directory: Path | None = None
    start: Start = field(default_factory=Start)
    # The one for whom `collect` made its directory, if it did.
    student: Student | None = None
    # What the course's site knows it by, and says of it.
    id: str | None = None
    receipt: Receipt = field(default_factory=Receipt)
    # What `collect` was not sure of, and what in its table has no effect.
    doubts: tuple[str, ...] = ()
    # The teacher's: points to add, a mark that takes the place of its own, and words for its page.
    adjust: float = 0
    mark: float | None = None
    comment: str = ""

    @property
    def is_built_in(self) -> bool:
        return self.directory is None

    @property
    def is_teachers(self) -> bool:
        """Whether the teacher has said how it starts, and nothing shows it to be a student's."""
        return self.start.is_whole and self.student is None and self.id is None


def yardstick(game: Game) -> Entrant:
    return Entrant(YARDSTICK, start=Start(strategy=BUILT_INS[game][0]))


def read_entrants(toml: TomlFile, assignment: Assignment) -> tuple[Entrant, ...]:
    """Reads the table of entrants, and joins it to what was collected. Raises BadInput."""
    folder = toml.path.absolute().parent
    names = toml.fields.get("entrants", {})
    entrants = [_read_entrant(toml, name, assignment) for name in names]
    students = read_students(folder)
    if not entrants:
        raise toml.mistake("it has no entrants; mine-arena collect adds them from a download")
    return tuple(_with_students(entrants, students, folder))


def _with_students(
    entrants: list[Entrant], students: dict[str, Student], folder: Path
) -> list[Entrant]:
    """Several may share a folder. Each site's receipt, which names a page, is for only one."""
    by_folder = {_real(folder / one.directory): one for one in students.values()}
    own = {one.name: students[one.id] for one in entrants if one.id in students}
    claimed = {student.directory for student in own.values()}
    joined = []
    for entrant in entrants:
        if student := entrant.directory and by_folder.get(entrant.directory):
            receipt = Receipt(handed_in=student.receipt.handed_in, late=student.receipt.late)
            if entrant.name in own:
                receipt = own[entrant.name].receipt
            elif student.directory not in claimed:
                claimed.add(student.directory)
                receipt = student.receipt
            doubts = *student.doubts, *entrant.doubts
            entrant = replace(entrant, student=student, receipt=receipt, doubts=doubts)
        joined.append(entrant)
    return joined


def _read_entrant(toml: TomlFile, name: str, assignment: Assignment) -> Entrant:
    what = f"entrant {printable(name, MAX_LABEL)}"
    game = assignment.settings.game

    def mistake(cause: str, *key: str) -> BadInput:
        return toml.mistake(f"{what}: {cause}", ["entrants", name, *key])

    if not (name.strip() and len(name) <= MAX_LABEL and name.isprintable()):
        raise mistake(f"a name is 1 to {MAX_LABEL} printable characters")
    entry = toml.table(_Entry, "entrants", name, what=what)
    start = Start(
        command=entry.command, strategy=entry.strategy, build=entry.build, crew=entry.crew
    )
    is_built_in = entry.strategy in BUILT_INS[game]
    if (entry.command and entry.strategy) or not (start.is_whole or entry.directory):
        raise mistake("give it either a strategy or a command, or a directory with a bot.toml")
    if entry.strategy is not None and not is_built_in and ".py:" not in entry.strategy:
        raise mistake(f"strategy must be {', '.join(BUILT_INS[game])} or file.py:Name")
    if entry.game not in (None, game):
        raise mistake(f'this contest has game = "{game}"', "game")
    if entry.mark is not None and not assignment.out_of:
        raise mistake("it has a mark, but the file has no [[marks]]", "mark")
    if entry.mark is not None and entry.mark > (assignment.out_of or 0):
        raise mistake(f"its mark is more than the full {assignment.out_of}", "mark")
    doubts = []
    if is_built_in and (entry.directory or entry.build):
        doubts.append(f"{entry.strategy} is built in, so its directory and build are not used")
    directory = _real(toml.path.absolute().parent / (entry.directory or "."))
    return Entrant(
        name,
        None if is_built_in else directory,
        Start(strategy=entry.strategy) if is_built_in else start,
        id=None if entry.id is None else printable(str(entry.id)),
        doubts=tuple(doubts),
        adjust=entry.adjust,
        mark=entry.mark,
        comment=printable(" ".join(entry.comment.split())),
    )


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
