"""What a bot is, wherever it plays: a built-in's name, a strategy's file or a command."""

import os
import sys
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from diamondmine.client.strategy import MakeStrategy
from diamondmine.client.strategy_files import check_strategy
from diamondmine.protocol import STRATEGIES
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.replies import Game
from diamondmine.system.toml_files import VERSION, TomlFile, Word, open_toml, toml_value

BOT_FILE = "bot.toml"
# The first of each is the strongest.
BUILT_INS: dict[Game, tuple[str, ...]] = {"mine": STRATEGIES, "wumpus": ("hunter",)}

_OTHER_GAME = {
    "mine": "holds a miner, not a hunter; mine-arena run plays it",
    "wumpus": "holds a hunter, not a miner; mine-arena hunt plays it",
}


@dataclass(frozen=True)
class BuiltIn:
    name: str
    # In place of the strategy of that name: a team that repeats a recording.
    make: MakeStrategy | None = field(default=None, repr=False)


@dataclass(frozen=True)
class StrategyFile:
    # file.py:Name
    name: str


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]
    # Whether one process seats all the miners.
    crew: bool = False


@dataclass(frozen=True)
class Bot:
    source: BuiltIn | StrategyFile | Command
    game: Game = "mine"
    directory: Path | None = None
    build: tuple[str, ...] = ()

    @property
    def is_built_in(self) -> bool:
        return isinstance(self.source, BuiltIn)

    @property
    def strategy(self) -> str | None:
        return None if isinstance(self.source, Command) else self.source.name

    @property
    def command(self) -> Command:
        """What plays it over the network."""
        if isinstance(self.source, Command):
            return self.source
        client = sys.executable, "-P", "-m", "diamondmine.client"
        return Command((*client, "bot", "--quiet", "--strategy", self.source.name), crew=True)


class BotFile(msgspec.Struct, frozen=True, kw_only=True):
    """A bot.toml. It has a `command` or a `strategy`."""

    game: Game | None = None
    command: tuple[Word, ...] = ()
    strategy: Word | None = None
    build: tuple[Word, ...] = ()
    crew: bool = False

    def text(self) -> str:
        notes = {
            "game": '"mine" or "wumpus".',
            "command": "What starts the bot, in this folder. It is words, with no shell.",
            "strategy": "A Strategy or a function, as file.py:Name.",
            "build": "What to run first, such as a compiler.",
            "crew": "true starts the command once for all the miners, not once for each.",
        }
        text = f"version = {VERSION}\n"
        for name, note in notes.items():
            if (value := getattr(self, name)) or name in ("build", "crew"):
                text += f"\n# {note}\n{name} = {toml_value(value)}\n"
        return text


def named_bot(word: str, game: Game) -> Bot:
    """By a built-in's name, file.py:Name or a folder. Raises BadInput."""
    if word in BUILT_INS[game]:
        return Bot(BuiltIn(word), game)
    if word and os.path.isdir(word):
        return folder_bot(Path(word), game)
    if ".py:" not in word:
        raise BadInput(
            f"no strategy is named {word!r}; use {', '.join(BUILT_INS[game])}, "
            "file.py:Name or a bot's folder"
        )
    check_strategy(word)
    return Bot(StrategyFile(word), game)


def folder_bot(directory: Path, game: Game | None) -> Bot:
    """Raises BadInput. With no `game`, the bot may be for either."""
    return described_bot(read_bot_file(directory), directory, game)


def described_bot(file: BotFile, directory: Path, game: Game | None) -> Bot:
    """It is never built in, even if it names a built-in strategy: it is somebody's to run."""
    check_game(file, str(directory), game)
    source = StrategyFile(file.strategy) if file.strategy else Command(file.command, file.crew)
    return Bot(source, game or file.game or "mine", Path(os.path.realpath(directory)), file.build)


def check_game(file: BotFile, folder: str, game: Game | None) -> None:
    """Raises BadInput if the file says that its bot is for the other game."""
    if game and file.game and file.game != game:
        raise BadInput(f"{folder} {_OTHER_GAME[file.game]}")


def read_bot_file(directory: Path) -> BotFile:
    """Raises BadInput."""
    if not os.path.isdir(directory):
        raise BadInput(f"{directory} is not a folder; give the folder that holds its {BOT_FILE}")
    if not os.path.isfile(directory / BOT_FILE):
        cure = 'write one with a line such as command = ["python3", "miner.py"]'
        raise BadInput(f"{directory} has no {BOT_FILE}; {cure}")
    return bot_file_of(open_toml(directory / BOT_FILE))


def bot_file_of(toml: TomlFile) -> BotFile:
    """Checks a bot.toml. Raises BadInput."""
    file = toml.table(BotFile)
    if bool(file.strategy) == bool(file.command):
        raise toml.mistake("give it either a command or a strategy")
    if file.strategy not in (None, *STRATEGIES) and ".py:" not in str(file.strategy):
        raise toml.mistake("strategy must be file.py:Name", ["strategy"])
    return file
