"""A client as the matches know it, and its seat. A seat outlasts a connection, for resuming."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, Protocol

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.framing import Encoding
from diamondmine.protocol.replies import Message
from diamondmine.protocol.requests import Play
from diamondmine.server.matches.shares import Guest
from diamondmine.server.tokens import new_secret

TAKEN_OVER = Refusal("not_seated", "Another connection has resumed this seat.")


class Keeper(Protocol):
    """Whatever keeps hold of a client."""

    def drop(self, client: Client) -> None:
        """The client has gone. Never raises."""


class Host(Keeper, Protocol):
    """A match, to those who play or watch it."""

    def play(self, seat: Any, request: Play) -> Message | None: ...

    def leave(self, seat: Any) -> None: ...

    def unwatch(self, client: Client) -> None: ...

    def changed(self) -> None: ...

    def fail(self) -> None: ...


class Client(ABC):
    def __init__(self, encoding: Encoding, guest: Guest) -> None:
        self.encoding = encoding
        self.guest = guest
        self.closed = False
        # It may have gone, or may still be reading, as `nc` is: only writing to it would tell.
        self.input_ended = False
        # Set while it is not reading what we write.
        self.stalled = False
        self.seat: Seat | None = None
        # Why there is no seat, for a client that had one.
        self.unseated: Refusal | None = None
        self.watching: Host | None = None
        # Whether the watch was opened with a token, and so outlasts the sealing of its match.
        self.watch_token = False
        # What holds its request, unless its seat does.
        self.awaiting: Keeper | None = None
        # Set for a hold that ends by itself soon, which is worth waiting for at the end of input.
        self.working = False

    @abstractmethod
    def answer(self, reply: Message) -> None:
        """Reply to the request in hand, now or at the end of its hold."""

    @abstractmethod
    def reject(self, error: Exception) -> None:
        """Answer with an error, unless the request has had its reply."""

    @abstractmethod
    def send(self, data: bytes) -> None:
        """Write an event."""

    @abstractmethod
    def discard_queue(self) -> None:
        """What has been sent so far is not to be done. Each request still gets its reply."""

    @abstractmethod
    def dismiss(self, code: str, message: str) -> None:
        """Give a last error, in answer to the request in hand if there is one, and close."""

    @abstractmethod
    def part(self, code: str, message: str) -> None:
        """Close, with an error only if a request is in hand: a bot gets nothing unasked."""


@dataclass(eq=False, slots=True)
class Seat:
    match: Host
    player: int
    name: str
    secret: str = field(default_factory=new_secret)
    connection: Client | None = None
    # The reply to its last action, for a player who did not get it.
    last: Message | None = None

    def attach(self, connection: Client) -> None:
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
