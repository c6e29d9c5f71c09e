"""A player's place in a match. It outlasts a connection, so that a dropped player can resume."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from diamondmine.protocol.actions import Action
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Message
from diamondmine.server.games.miner import Miner
from diamondmine.server.games.placement import Spot
from diamondmine.server.tokens import new_secret

if TYPE_CHECKING:
    from diamondmine.server.matches.match import Match
    from diamondmine.server.requests.connection import Connection

TAKEN_OVER = Refusal("not_seated", "Another connection has resumed this seat.")


@dataclass(eq=False, slots=True)
class Seat:
    match: Match
    player: int
    name: str
    secret: str = field(default_factory=new_secret)
    connection: Connection | None = None
    # The reply to its last action, for a player who did not get it.
    last: Message | None = None

    def attach(self, connection: Connection) -> None:
        if self.connection:
            self.connection.discard_queue()
            self.detach(TAKEN_OVER)
        self.connection = connection
        connection.seat, connection.unseated = self, None

    def detach(self, why: Refusal | None = None) -> None:
        if self.connection:
            self.connection.seat, self.connection.unseated = None, why
            self.connection = None

    def ticket(self) -> Message:
        """The reply to `join`."""
        return {"ok": True, "player": self.player, "name": self.name, "resume": self.secret}


@dataclass(eq=False, slots=True, kw_only=True)
class MineSeat(Seat):
    team: str | None
    built_in: bool
    spot: Spot
    miner: Miner
    # Set from a stop until `ready`, for a seat that played the round before.
    stale: bool = False

    # What is held: an action with its `say`, or a `ready`, which may be for any later round.
    action: Action | None = None
    say: str | None = None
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
