"""One process of a bot in a game: the one judge of what went wrong with it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

from diamondmine.arena.play.hosted import faults
from diamondmine.arena.play.hosted.bot_process import BotProcess
from diamondmine.arena.play.hosted.conversations import Conversation
from diamondmine.arena.play.hosted.fair_clock import FairClock
from diamondmine.arena.play.hosted.faults import Fault, Kind, Stage
from diamondmine.arena.play.hosted.hosting import HOST, Patience


class Port(Protocol):
    """What a process connects to: the arena's own server, or a relay to a ladder's."""

    @property
    def suspect(self) -> Conversation | None:
        """The conversation that is most likely to show what went wrong."""

    @property
    def is_open(self) -> bool: ...

    @property
    def stage(self) -> Stage: ...

    @property
    def joined(self) -> Sequence[bool]:
        """For each of its miners that has a seat, whether it has sent `ready`."""


AnyPort = TypeVar("AnyPort", bound=Port)


def seat_variables(port: int, match: str, key: str, **more: object) -> dict[str, str]:
    """What tells a process the way to its seat."""
    told = {"host": HOST, "port": port, "match": match, "key": key} | more
    return {f"MINE_{name.upper()}": str(value) for name, value in told.items() if value is not None}


@dataclass(eq=False)
class Runner(Generic[AnyPort]):
    process: BotProcess
    port: AnyPort
    patience: Patience
    team: str
    # What it is called in an account.
    name: str
    seats: int = 1
    # A team's processes share one.
    clock: FairClock = field(default_factory=FairClock)
    fault: Fault | None = None

    def __post_init__(self) -> None:
        self.clock.processes.append(self.process.pid)
        # When the game last went on, by its clock.
        self.moved_at = self._started_at = self.clock.now()

    @property
    def is_ready(self) -> bool:
        return sum(self.port.joined) >= self.seats

    def blame(self, kind: Kind, reason: str, conversation: Conversation | None = None) -> None:
        """Its first fault is the one that is told."""
        if self.fault is None:
            conversation = conversation or self.port.suspect
            requests = tuple(conversation.lines() if conversation else ())
            greeted = bool(self.port.joined or (conversation and conversation.greeted))
            seated = self.port.stage == "seated"
            self.fault = Fault(kind, self.name, reason, requests, (), self.team, greeted, seated)

    def check_output(self) -> None:
        """Blames it if it talks nonsense."""
        if (conversation := self.port.suspect) and conversation.is_nonsense:
            self.blame("nonsense", faults.nonsense(conversation))

    def check_end(self) -> None:
        """Blames it if it has ended, once all that it sent has been heard."""
        if self.process.has_ended and not self.port.is_open:
            reason = faults.ended(self.process, self.port.stage, self.port.suspect)
            self.blame("start" if self.process.status is None else "crash", reason)

    def check_joining(self, is_late: bool | None = None) -> None:
        """All the checks before a game. A ladder's server says when it is late."""
        self.check_output()
        self.check_end()
        port, seconds = self.port, self.patience.join
        is_late = self.clock.now() - self._started_at > seconds if is_late is None else is_late
        if is_late and not self.is_ready:
            self.blame(
                "join", faults.not_ready(port.suspect, len(port.joined), self.seats, seconds)
            )


def end_all(runners: Sequence[Runner[AnyPort]]) -> None:
    """Each fault then has what its process printed."""
    for runner in runners:
        runner.process.dismiss()
    for runner in runners:
        runner.process.end()
        if runner.fault:
            runner.fault = runner.fault.with_output(runner.process)
