"""Who plays in a contest, as its file and `collect` tell."""

import os
from collections.abc import Set
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from diamondmine.arena.collect.deliveries import Receipt
from diamondmine.arena.collect.record import Student, read_students
from diamondmine.arena.hand_ins.versions import Start
from diamondmine.arena.marking.assignment import Assignment
from diamondmine.arena.play.bots import BUILT_INS
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.replies import Game
from diamondmine.protocol.text import MAX_LABEL, printable
from diamondmine.server.assignments.entries import Entry, Say, read_entries
from diamondmine.server.classroom.register import Upload
from diamondmine.system.toml_files import TomlFile

# The name under which the built-in crew or hunter plays every ranked game, to measure others by.
YARDSTICK = ""


@dataclass(frozen=True)
class Entrant:
    name: str
    # None for one that is built in, or has only its `uploads`.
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
    # An extension.
    due: datetime | None = None
    # Whether it is on a class's roster, and what it has handed in to the server, the latest last.
    is_enrolled: bool = False
    uploads: tuple[Upload, ...] = ()

    @property
    def is_built_in(self) -> bool:
        return self.directory is None and not self.is_enrolled

    @property
    def is_teachers(self) -> bool:
        """Whether the teacher has said how it starts, and nothing shows it to be a student's."""
        return self.start.is_whole and self.student is None and self.id is None


def yardstick(game: Game) -> Entrant:
    return Entrant(YARDSTICK, start=Start(strategy=BUILT_INS[game][0]))


def read_entrants(
    toml: TomlFile, assignment: Assignment, enrolled: Set[str] = frozenset()
) -> tuple[Entrant, ...]:
    """Reads the table of entrants, and joins it to what was collected. Raises BadInput.

    The tables of those who are `enrolled` in a class need not say where their files are.
    """
    folder = toml.path.absolute().parent
    entrants = [
        _read_entrant(toml, name, entry, assignment, name in enrolled)
        for name, entry in read_entries(toml).items()
    ]
    return tuple(_with_students(entrants, read_students(folder), folder))


def with_say(entrant: Entrant, say: Say) -> Entrant:
    comment = printable(" ".join(say.comment.split()))
    return replace(entrant, due=say.due, adjust=say.adjust, mark=say.mark, comment=comment)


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
            told = student.receipt
            receipt = Receipt(handed_in=told.handed_in, utc_offset=told.utc_offset, late=told.late)
            if entrant.name in own:
                receipt = own[entrant.name].receipt
            elif student.directory not in claimed:
                claimed.add(student.directory)
                receipt = student.receipt
            doubts = *student.doubts, *entrant.doubts
            entrant = replace(entrant, student=student, receipt=receipt, doubts=doubts)
        joined.append(entrant)
    return joined


def _read_entrant(
    toml: TomlFile, name: str, entry: Entry, assignment: Assignment, is_enrolled: bool
) -> Entrant:
    what = f"entrant {printable(name, MAX_LABEL)}"
    game = assignment.settings.game

    def mistake(cause: str, *key: str) -> BadInput:
        return toml.mistake(f"{what}: {cause}", ["entrants", name, *key])

    if not (name.strip() and len(name) <= MAX_LABEL and name.isprintable()):
        raise mistake(f"a name is 1 to {MAX_LABEL} printable characters")
    start = Start(
        command=entry.command, strategy=entry.strategy, build=entry.build, crew=entry.crew
    )
    is_built_in = entry.strategy in BUILT_INS[game]
    if (entry.command and entry.strategy) or not (start.is_whole or entry.directory or is_enrolled):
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
    entrant = Entrant(
        name,
        None if is_built_in or (is_enrolled and not entry.directory) else directory,
        Start(strategy=entry.strategy) if is_built_in else start,
        id=None if entry.id is None else printable(str(entry.id)),
        doubts=tuple(doubts),
    )
    return with_say(entrant, entry)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
