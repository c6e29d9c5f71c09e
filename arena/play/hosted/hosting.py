"""How a bot is to be played, and what came of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Literal

from diamondmine.arena.play.hosted.conversations import Conversation
from diamondmine.arena.play.hosted.faults import Fault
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
class Hosting:
    patience: Patience = Patience()
    # What goes before each team's command.
    wrappers: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    watch: Screen | None = None
    # The bot has the terminal.
    debug: bool = False
    # A strategy's file is the user's own, and may share a process with the rules.
    trusted: bool = False
    # It is one of many games. Nothing is recorded, and a folder's Strategy needs no sockets either.
    scores_only: bool = False
    # A hunter is started again until it has failed so often.
    most_faults: int = 1
    # The wrappers cut their commands off from the network, and end in door.py.
    has_doors: bool = False


@dataclass(frozen=True)
class PlayedMine:
    """`result` and `recording` are None if the game never began. The last three need sockets."""

    result: MineResult | None
    recording: Callable[[], bytes] | None
    faults: list[Fault]
    # The maze as it was left.
    rows: Sequence[str] = ()
    # The end of what each process without a fault printed, by its miner's name.
    outputs: dict[str, tuple[str, ...]] = field(default_factory=dict)
    conversations: dict[int, Conversation] = field(default_factory=dict)


@dataclass(frozen=True)
class PlayedHunts:
    """There are fewer `hunts` than were wanted if the bot failed for good."""

    hunts: list[PlayedHunt]
    faults: list[Fault]
