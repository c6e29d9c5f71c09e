"""One miner of a crew, and what it is at."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator
from dataclasses import dataclass, field
from enum import Enum

from diamondmine.protocol.actions import Action

# After this many setbacks a miner with tools makes for the store, and all give way to it.
FED_UP = 6


class Task(Enum):
    """The values are what spectators read."""

    SCOUT = "scouting"
    DIG = "digging"
    FETCH = "fetching tools"
    RETURN = "to the store"
    REST = "resting"
    STAND_BY = "standing by"
    LEAVE = "leaving"


@dataclass(slots=True, eq=False)
class Job:
    """Walk the route; then do the task to the target, or pause."""

    task: Task
    route: deque[int] = field(default_factory=deque)
    target: int | None = None
    pause: int = 0
    # The cells searched to find the job, which is what it would cost to think again.
    effort: int = 0


# Planning that yields whenever it has thought enough for one step, and returns what it found.
Thinking = Generator[None, None, Job | None]


@dataclass(slots=True, eq=False)
class Aside:
    """Getting out of the way of `leader`, or of a stranger if that is None."""

    leader: Member | None
    # Where the leader stood, and the cells that it needs.
    origin: int
    lane: set[int]
    route: deque[int]
    refuge: int
    # The cell at which the route leaves the lane.
    mouth: int
    # The steps that it will stand still before it gives this up.
    patience: int


@dataclass(slots=True)
class Duty:
    """What goes with a job, beyond the job, when two miners trade."""

    # Whether it is one of those who use the tools, and the time by which some should be mended.
    hauler: bool = False
    tools_due: float = 0
    # Whether it has set out for the first diamond of its trip, and the step that the trip ends at.
    outbound: bool = False
    back_at: float = 0


@dataclass(slots=True, eq=False)
class Member:
    # Its place in the player order.
    rank: int
    cell: int
    facing: int
    ms_left: int
    hammer: int | None = None
    chisel: int | None = None
    steps: int = 0
    came_from: int = 0
    # The action whose reply is still to come.
    doing: Action | None = None

    job: Job | None = None
    thinking: Thinking | None = None
    aside: Aside | None = None
    duty: Duty = field(default_factory=Duty)
    # The diamonds that it has claimed, in order.
    trip: list[int] = field(default_factory=list)
    # Whether the countdown has called it out, or else whether it is to work to the last step.
    late: bool = False
    stays: bool = False

    # Steps spent behind a mate, and moves refused by a stranger, since it last moved.
    waited: int = 0
    bumps: int = 0
    # The times that it gave way to a mate, and to a stranger, since it last got anything done.
    setbacks: int = 0
    standoffs: int = 0

    @property
    def route(self) -> deque[int]:
        plan = self.aside or self.job
        return plan.route if plan else deque()

    @property
    def task(self) -> Task | None:
        return self.job.task if self.job else None

    @property
    def uses(self) -> int:
        """The diamonds that it can mine before it must go back."""
        return min(self.hammer or 0, self.chisel or 0)

    @property
    def laden(self) -> bool:
        return self.hammer is not None or self.chisel is not None

    @property
    def hauls(self) -> bool:
        return self.duty.hauler or self.laden

    @property
    def idle(self) -> bool:
        """Whether it stands about with nothing to do."""
        return not self.route and self.task in (None, Task.REST, Task.STAND_BY)

    @property
    def fed_up(self) -> bool:
        return self.setbacks >= FED_UP and self.laden

    @property
    def urgent(self) -> bool:
        return self.late or self.task in (Task.DIG, Task.FETCH, Task.RETURN)
