"""A miner's seat, with the request that it holds."""

from dataclasses import dataclass

from diamondmine.protocol.actions import Action
from diamondmine.protocol.annotation import Annotation
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Message
from diamondmine.server.games.miner import Miner
from diamondmine.server.matches.mine.settings import Party
from diamondmine.server.matches.seat import Seat


@dataclass(eq=False, slots=True, kw_only=True)
class MineSeat(Seat):
    miner: Miner
    built_in: bool = False
    # As it was typed. Its miner has the name that the team goes by.
    team: str | None = None
    # In a line-up: whose seat it is, and whether it has yet to be taken.
    party: Party | None = None
    vacant: bool = False
    # Which of its side's starts it has.
    slot: int = 0
    # Set from a stop until `ready`, for a seat that played the round before.
    stale: bool = False

    # What is held: an action with its annotation, or a `ready`, which may be for any later round.
    action: Action | None = None
    annotation: Annotation | None = None
    holds_ready: bool = False
    patient: bool = False

    # Game time of the last action, and the lockstep ticks lost since.
    acted_at: int | None = None
    missed: int = 0
    # On the round's stopwatch.
    active_at: int = 0
    dropped_at: int = 0
    # On the server's clock: since when it could have sent `ready`.
    seated_at: float = 0

    def answer(self, reply: Message) -> None:
        """End the hold."""
        self.action, self.holds_ready = None, False
        if self.connection:
            self.connection.answer(reply)

    def end_hold(self, refusal: Refusal) -> None:
        if self.action is not None or self.holds_ready:
            self.answer(refusal.reply())

    def forget_round(self, now: float) -> None:
        self.stale = (self.stale or self.miner.ready) and not self.holds_ready
        self.last, self.acted_at, self.missed = None, None, 0
        self.active_at = self.dropped_at = 0
        self.seated_at = now
