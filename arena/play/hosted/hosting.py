"""How a bot is to be played, and what came of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from pathlib import Path
from socket import socket
from typing import Literal

from diamondmine.arena.play.hosted.bot_process import BotProcess
from diamondmine.arena.play.hosted.conversations import Conversation
from diamondmine.arena.play.hosted.faults import Fault
from diamondmine.arena.play.hosted.meter import Meter
from diamondmine.arena.play.hunting import PlayedHunt
from diamondmine.protocol.replies import MineResult

HOST = "127.0.0.1"
Screen = Literal["terminal", "web"]


@dataclass(frozen=True)
class Patience:
    """In seconds: for a process to join or resume, for an action, and for all a team's thinking."""

    join: float = inf
    action: float = inf
    game: float = inf


@dataclass(frozen=True)
class Enclosure:
    """What one bot's processes are run in."""

    # The words that go before its command.
    wrapper: tuple[str, ...] = ()
    variables: Mapping[str, str] = field(default_factory=dict)
    # The wrapper cuts it off from the network, and ends in door.py.
    has_door: bool = False
    meter: Meter | None = None

    def start(
        self,
        command: Sequence[str],
        directory: Path | None,
        variables: Mapping[str, str],
        attended: bool = False,
        door: socket | None = None,
    ) -> BotProcess:
        """Starts a process inside it."""
        variables = {**self.variables, **variables}
        process = BotProcess(command, directory, variables, attended, self.wrapper, door)
        if self.meter:
            self.meter.watch(process)
        return process


@dataclass(frozen=True)
class Hosting:
    patience: Patience = Patience()
    # By team. One that has none runs as its author would run it.
    enclosures: Mapping[str, Enclosure] = field(default_factory=dict)
    watch: Screen | None = None
    # The bot has the terminal.
    debug: bool = False
    # A strategy's file is the user's own, and may share a process with the rules.
    trusted: bool = False
    # It is one of many games. Nothing is recorded, and a folder's Strategy needs no sockets either.
    scores_only: bool = False
    # A hunter is started again until it has failed so often.
    most_faults: int = 1


@dataclass(frozen=True)
class Thinking:
    """How many seconds a game waited for a team: in all, and in the longest single wait."""

    seconds: float = 0
    longest: float = 0


@dataclass(frozen=True)
class PlayedMine:
    """`result` and `recording` are None if the game never began. The last four need sockets."""

    result: MineResult | None
    recording: Callable[[], bytes] | None
    faults: list[Fault]
    # The maze as it was left.
    rows: Sequence[str] = ()
    # The end of what each process without a fault printed, by its miner's name.
    outputs: dict[str, tuple[str, ...]] = field(default_factory=dict)
    conversations: dict[int, Conversation] = field(default_factory=dict)
    thinking: dict[str, Thinking] = field(default_factory=dict)


@dataclass(frozen=True)
class PlayedHunts:
    """There are fewer `hunts` than were wanted if the bot failed for good."""

    hunts: list[PlayedHunt]
    faults: list[Fault]
    thinking: Thinking = Thinking()
