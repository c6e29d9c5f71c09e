"""Who plays in a contest."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from diamondmine.arena.bots import (
    BUILT_INS,
    Bot,
    BotFile,
    BuiltIn,
    Word,
    described_bot,
    read_bot_file,
)
from diamondmine.commandline.toml_files import TomlFile
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.replies import Game
from diamondmine.protocol.text import MAX_LABEL, printable


class _Entry(BotFile, frozen=True):
    directory: Word | None = None
    id: str | int | None = None


@dataclass(frozen=True)
class Entrant:
    name: str
    # A bot with a `problem` has only its directory.
    bot: Bot
    # What the course's site knows it by.
    id: str | None = None
    # Why it cannot even be built.
    problem: str | None = None


def read_entrant(toml: TomlFile, name: str, folder: Path, game: Game) -> Entrant:
    what = f"entrant {printable(name, MAX_LABEL)}"

    def mistake(cause: str) -> BadInput:
        return toml.mistake(f"{what}: {cause}", ["entrants", name])

    if not (name.strip() and len(name) <= MAX_LABEL and name.isprintable()):
        raise mistake(f"a name is 1 to {MAX_LABEL} printable characters")
    entry = toml.table(_Entry, "entrants", name, what=what)
    is_described = bool(entry.command) or entry.strategy is not None
    if (entry.command and entry.strategy is not None) or not (is_described or entry.directory):
        raise mistake("give it either a strategy or a command, or a directory with a bot.toml")
    known_as = None if entry.id is None else printable(str(entry.id))
    if entry.strategy in BUILT_INS[game]:
        return Entrant(name, Bot(BuiltIn(entry.strategy), game), known_as)
    if entry.strategy is not None and ".py:" not in entry.strategy:
        raise mistake(f"strategy must be {', '.join(BUILT_INS[game])} or file.py:Name")
    directory = Path(os.path.realpath(folder / (entry.directory or ".")))
    entrant = Entrant(name, described_bot(entry, directory, game), known_as, _obstacle(directory))
    if is_described or entrant.problem:
        return entrant
    try:
        file = read_bot_file(directory)
        more = {"build": entry.build or file.build, "crew": entry.crew or file.crew}
        return replace(entrant, bot=described_bot(structs.replace(file, **more), directory, game))
    except BadInput as error:
        # The file is the student's, so a slip in it must not stop the contest.
        return replace(entrant, problem=f"Its bot.toml is of no use: {error}")


def _obstacle(directory: Path) -> str | None:
    if not os.path.isdir(directory):
        return f"Its directory is missing: {directory}"
    if not os.path.isdir(os.path.join(directory, ".")):
        return f"Its directory cannot be entered; give it the x permission: {directory}"
    return None
