"""Who plays in a contest."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

from msgspec import Meta, structs

from diamondmine.arena.collect.hand_ins import Receipt
from diamondmine.arena.collect.record import read_students
from diamondmine.arena.hand_ins.folders import is_as_collected, is_described
from diamondmine.arena.play.bots import (
    BOT_FILE,
    BUILT_INS,
    Bot,
    BotFile,
    BuiltIn,
    described_bot,
    read_bot_file,
)
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.replies import Game
from diamondmine.protocol.text import MAX_LABEL, printable
from diamondmine.server.assignments.settings import Settings
from diamondmine.system.toml_files import TomlFile, Word


class _Entry(BotFile, frozen=True):
    directory: Word | None = None
    id: str | int | None = None
    adjust: Annotated[float, Meta(ge=-(10**6), le=10**6)] = 0
    comment: str = ""


@dataclass(frozen=True)
class Entrant:
    name: str
    # One that has a `problem`, or `is_guessed`, may have only its directory.
    bot: Bot
    # Why it cannot even be built.
    problem: str | None = None
    # Nobody has said how it starts, so the ways must be tried.
    is_guessed: bool = False
    # What the teacher should know of the way that was taken.
    doubt: str | None = None
    # What the course's site knows it by, and says of it.
    id: str | None = None
    receipt: Receipt = field(default_factory=Receipt)
    # What `collect` was not sure of.
    doubts: Sequence[str] = ()
    # The teacher's.
    adjust: float = 0
    comment: str = ""


def read_entrants(toml: TomlFile, settings: Settings) -> tuple[Entrant, ...]:
    folder = toml.path.absolute().parent
    entrants = [_read_entrant(toml, name, folder, settings.game) for name in settings.entrants]
    collected = read_students(folder)
    students = {_real(folder / one.directory): one for one in collected.values()}
    # Release 0.2.0 did not enter a hand-in that it could not work out.
    listed = {entrant.bot.directory for entrant in entrants}
    for key, student in collected.items():
        directory = _real(folder / student.directory)
        if not (student.entered or directory in listed or student.name in settings.entrants):
            entrants.append(replace(entrant_in(directory, student.name, settings.game), id=key))
    if not entrants:
        raise toml.mistake("it has no entrants; mine-arena collect adds them from a download")
    for index, entrant in enumerate(entrants):
        if (own := entrant.bot.directory) and (one := students.get(own)):
            entrants[index] = entrant = replace(entrant, receipt=one.receipt, doubts=one.doubts)
            # Marking what it had before would be marking the wrong hand-in.
            if one.problem and is_as_collected(own, one.files):
                problem = f"Its hand-in could not be unpacked: {one.problem}."
                entrants[index] = replace(entrant, problem=problem)
    return tuple(entrants)


def entrant_in(directory: Path, name: str, game: Game, given: BotFile | None = None) -> Entrant:
    """One whose folder says how it starts, or else must be tried. `given` comes before that."""
    given = given or BotFile()
    entrant = Entrant(name, described_bot(given, directory, game))
    if not os.path.isdir(directory):
        return replace(entrant, problem=f"Its directory is missing: {directory}")
    if not os.path.isdir(os.path.join(directory, ".")):
        cause = f"Its directory cannot be entered; give it the x permission: {directory}"
        return replace(entrant, problem=cause)
    if given.command or given.strategy:
        return entrant
    if not is_described(directory):
        return replace(entrant, is_guessed=True)
    try:
        file = read_bot_file(directory)
        more = {"build": given.build or file.build, "crew": given.crew or file.crew}
        return replace(entrant, bot=described_bot(structs.replace(file, **more), directory, game))
    except BadInput as error:
        # The file is the student's, so a slip in it must not stop the contest.
        return replace(entrant, problem=f"Its {BOT_FILE} is of no use: {error}")


def _read_entrant(toml: TomlFile, name: str, folder: Path, game: Game) -> Entrant:
    what = f"entrant {printable(name, MAX_LABEL)}"

    def mistake(cause: str) -> BadInput:
        return toml.mistake(f"{what}: {cause}", ["entrants", name])

    if not (name.strip() and len(name) <= MAX_LABEL and name.isprintable()):
        raise mistake(f"a name is 1 to {MAX_LABEL} printable characters")
    entry = toml.table(_Entry, "entrants", name, what=what)
    if (entry.command and entry.strategy) or not (
        entry.command or entry.strategy or entry.directory
    ):
        raise mistake("give it either a strategy or a command, or a directory with a bot.toml")
    if entry.strategy in BUILT_INS[game]:
        entrant = Entrant(name, Bot(BuiltIn(entry.strategy), game))
    elif entry.strategy is not None and ".py:" not in entry.strategy:
        raise mistake(f"strategy must be {', '.join(BUILT_INS[game])} or file.py:Name")
    else:
        entrant = entrant_in(_real(folder / (entry.directory or ".")), name, game, entry)
    known_as = None if entry.id is None else printable(str(entry.id))
    comment = printable(" ".join(entry.comment.split()))
    return replace(entrant, id=known_as, adjust=entry.adjust, comment=comment)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
