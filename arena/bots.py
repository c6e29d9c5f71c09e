"""A bot that the arena runs: its command, its folder's bot.toml, and its build."""

import json
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import msgspec

from diamondmine.arena.hosted.bot_process import BotProcess
from diamondmine.commandline.toml_files import open_toml
from diamondmine.protocol import STRATEGIES
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.replies import Game

BOT_FILE = "bot.toml"

_VERSION = 1
Word = Annotated[str, msgspec.Meta(pattern="^[^\0]*$")]


@dataclass(frozen=True)
class Bot:
    """`wrapper` goes before the command and the build. `strategy` is set by `strategy_bot`."""

    command: tuple[str, ...]
    crew: bool = False
    directory: Path | None = None
    team: str = "bot"
    build: tuple[str, ...] = ()
    wrapper: tuple[str, ...] = ()
    strategy: str | None = None
    game: Game = "mine"

    @property
    def is_built_in(self) -> bool:
        return self.strategy in STRATEGIES

    def start(self, variables: Mapping[str, str], attended: bool = False) -> BotProcess:
        return BotProcess(self.command, self.directory, variables, attended, self.wrapper)


def strategy_bot(
    strategy: str, team: str = "bot", directory: Path | None = None, game: Game = "mine"
) -> Bot:
    """What plays a strategy, built in or `file.py:Name`, over the network."""
    return Bot(strategy_command(strategy), True, directory, team, (), (), strategy, game)


def strategy_command(strategy: str) -> tuple[str, ...]:
    return sys.executable, "-P", "-m", "diamondmine.client", "bot", "--strategy", strategy


class BotFile(msgspec.Struct, frozen=True, kw_only=True):
    """A bot.toml. It has a `command` or a `strategy`."""

    version: int = _VERSION
    game: Game = "mine"
    command: tuple[Word, ...] = ()
    strategy: Word | None = None
    build: tuple[Word, ...] = ()
    crew: bool = False

    def text(self) -> str:
        notes = {
            "version": "",
            "game": '"mine" or "wumpus".',
            "command": "What starts the bot, in this folder. It is words, with no shell.",
            "strategy": "A Strategy or a function, as file.py:Name.",
            "build": "What to run first, such as a compiler.",
            "crew": "true starts the command once for all the miners, not once for each.",
        }
        lines = []
        for name, note in notes.items():
            if getattr(self, name) or name in ("build", "crew"):
                value = json.dumps(getattr(self, name), ensure_ascii=False)
                lines += [f"\n# {note}"] * bool(note) + [f"{name} = {value}"]
        # JSON's strings are TOML's, but for this character.
        return "\n".join(lines).replace("\x7f", r"\u007f") + "\n"


def read_bot_file(directory: Path) -> BotFile:
    """Raises BadInput."""
    if not os.path.isdir(directory):
        cure = f"give the folder that holds its {BOT_FILE}"
        raise BadInput(f"{directory} is not a folder; {cure}")
    if not os.path.isfile(directory / BOT_FILE):
        cure = 'write one with a line such as command = ["python3", "miner.py"]'
        raise BadInput(f"{directory} has no {BOT_FILE}; {cure}")
    toml = open_toml(directory / BOT_FILE)
    if isinstance(version := toml.fields.get("version"), int) and version > _VERSION:
        raise toml.mistake("it is from a newer release of Diamond Mine; upgrade", ["version"])
    file = toml.table(BotFile)
    if (file.strategy is None) != bool(file.command):
        raise toml.mistake("give it either a command or a strategy")
    if file.strategy not in (None, *STRATEGIES) and ".py:" not in str(file.strategy):
        raise toml.mistake("strategy must be file.py:Name", ["strategy"])
    return file


def read_bot(directory: Path, team: str = "bot") -> Bot:
    """The bot that a folder's bot.toml describes. Raises BadInput."""
    file, directory = read_bot_file(directory), directory.resolve()
    if file.strategy:
        return replace(strategy_bot(file.strategy, team, directory, file.game), build=file.build)
    return Bot(file.command, file.crew, directory, team, file.build, game=file.game)
