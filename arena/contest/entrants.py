"""Who plays in a contest."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from diamondmine.arena.bots import Bot, Word, read_bot_file, strategy_bot, strategy_command
from diamondmine.commandline.toml_files import TomlFile
from diamondmine.protocol import STRATEGIES
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.replies import Game
from diamondmine.protocol.text import MAX_LABEL, printable

# The built-in players of each game. The first is the yardstick.
BUILT_INS: dict[Game, tuple[str, ...]] = {"mine": tuple(STRATEGIES), "wumpus": ("hunter",)}


class _Entry(msgspec.Struct):
    strategy: Word | None = None
    command: tuple[Word, ...] = ()
    directory: Word | None = None
    build: tuple[Word, ...] = ()
    crew: bool = False
    id: str | int | None = None


@dataclass(frozen=True)
class Entrant:
    """It has a `strategy` or a `command`, unless its bot.toml has a `problem`."""

    name: str
    directory: Path
    strategy: str | None = None
    command: tuple[str, ...] = ()
    build: tuple[str, ...] = ()
    crew: bool = False
    # What the course's site knows it by.
    id: str | None = None
    problem: str | None = None

    @property
    def is_built_in(self) -> bool:
        return any(self.strategy in names for names in BUILT_INS.values())

    @property
    def obstacle(self) -> str | None:
        """Why it cannot even be built."""
        if self.is_built_in:
            return None
        if not os.path.isdir(self.directory):
            return f"Its directory is missing: {self.directory}"
        if not os.path.isdir(os.path.join(self.directory, ".")):
            return f"Its directory cannot be entered; give it the x permission: {self.directory}"
        return self.problem

    def bot(self, team: str, game: Game) -> Bot:
        if self.strategy:
            directory = None if self.is_built_in else self.directory
            return replace(strategy_bot(self.strategy, team, directory, game), build=self.build)
        return Bot(self.command, self.crew, self.directory, team, self.build, game=game)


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
    if entry.strategy not in (None, *BUILT_INS[game]) and ".py:" not in str(entry.strategy):
        raise mistake(f"strategy must be {', '.join(BUILT_INS[game])} or file.py:Name")
    directory = Path(os.path.realpath(folder / (entry.directory or ".")))
    known_as = None if entry.id is None else printable(str(entry.id))
    given = entry.strategy, entry.command, entry.build, entry.crew
    entrant = Entrant(name, directory, *given, known_as)
    return entrant if is_described else _from_its_folder(entrant, game)


def _from_its_folder(entrant: Entrant, game: Game) -> Entrant:
    """The file is the student's, so a slip in it must not stop the contest."""
    try:
        file = read_bot_file(entrant.directory)
    except BadInput as error:
        return replace(entrant, problem=f"Its bot.toml is of no use: {error}")
    if file.game != game:
        cause = f'Its bot.toml is for the game "{file.game}", and this contest is of "{game}".'
        return replace(entrant, problem=cause)
    entrant = replace(entrant, build=entrant.build or file.build, crew=entrant.crew or file.crew)
    if file.strategy in STRATEGIES:
        # Only the contest's own file enters a built-in strategy as such.
        return replace(entrant, command=strategy_command(file.strategy), crew=True)
    return replace(entrant, strategy=file.strategy, command=file.command)
