"""One miner of a crew, and what it is at."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

# The place of a miner who is not in the queue for tools.
NO_PLACE = 999


class Task(StrEnum):
    """The values are what spectators read."""

    SCOUT = "scouting"
    DIG = "digging"
    FETCH = "fetching tools"
    RETURN = "to the store"
    REST = "resting"
    LEAVE = "leaving"
    GIVE_WAY = "giving way"


class Offer(NamedTuple):
    """A miner takes so many `steps` to get to `stand`, and there does the task to the target.

    A `stand` of 0 is a way that has yet to be found, whose steps are a guess.
    """

    price: float
    task: Task
    stand: int
    target: int
    steps: int


@dataclass(slots=True, eq=False)
class Job:
    """Walk the route, and then do the task to the target."""

    task: Task
    route: deque[int]
    target: int = 0
    # The steps until the miner thinks again.
    steps: int = 0
    # What the target was when the job began.
    kind: int = 0
    # Of one who gives way: to whom (None is a stranger), the cells that the other needs, and where
    # it stood. The target is the cell at which the route leaves that lane.
    leader: Member | None = None
    lane: Set[int] = frozenset()
    origin: int = 0


@dataclass(slots=True, eq=False)
class Member:
    # Its place in the player order.
    rank: int
    cell: int
    facing: int
    ms_left: int
    came_from: int = 0
    hammer: int | None = None
    chisel: int | None = None
    # Whether it holds any tool, and the diamonds that it can mine before it must go back.
    laden: bool = False
    uses: int = 0
    diamonds: int = 0
    steps: int = 0
    job: Job = field(default_factory=lambda: Job(Task.REST, deque()))
    # The mates who were nearest when it last looked round.
    neighbours: Sequence[Member] = ()

    # The target of the offer that it last took, and how often it has changed its mind for nothing.
    aim: int = 0
    wavered: int = 0
    # In the queue for tools. Those below 0 should fetch some.
    place: int = NO_PLACE
    # The steps to allow for queues on the way out, and whether the countdown has called it out.
    margin: int = 0
    late: bool = False
    # Whether the last tools that it handed in were still good.
    has_downed_tools: bool = False

    # Steps spent behind a mate, and moves refused by a stranger, since it last moved.
    waited: int = 0
    bumps: int = 0
    # Whether a mate stood in the way when its last move was sent, and else which moves of its mates
    # may have blocked that one.
    is_behind_mate: bool = False
    suspects: set[tuple[Member, int]] | None = None
    # The times that it gave way, since it last got anything done.
    setbacks: int = 0
