"""What the connections of one server share: its matches, its secrets and its limits."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.text import MAX_LABEL, printable
from diamondmine.server.matches.catalog import Catalog
from diamondmine.server.matches.limits import Limits
from diamondmine.server.timing import Clock
from diamondmine.server.tokens import new_secret, same

if TYPE_CHECKING:
    from diamondmine.server.matches.match import Match
    from diamondmine.server.requests.connection import Connection

# Does a job away from the reactor, and then calls back on it with a function that gives the
# job's value or raises its exception.
Worker = Callable[[Callable[[], Any], Callable[[Callable[[], Any]], None]], None]


class CrewProcess(Protocol):
    def end(self) -> None: ...


# Starts the built-in miners, given the match's name, the strategy, the secrets of their seats, and
# what to call with the cause if they die.
Launcher = Callable[[str, str, list[str], Callable[[str], None]], CrewProcess]


def work_at_once(job: Callable[[], Any], done: Callable[[Callable[[], Any]], None]) -> None:
    done(job)


@dataclass(eq=False)
class Lobby:
    clock: Clock
    token: str = field(default_factory=new_secret)
    password: str | None = None
    locked: bool = False
    limits: Limits = field(default_factory=Limits)
    catalog: Catalog = field(default_factory=Catalog)
    record_folder: Path | None = None
    worker: Worker = work_at_once
    launcher: Launcher | None = None
    on_shutdown: Callable[[], None] = lambda: None

    def __post_init__(self) -> None:
        self.matches: dict[str, Match] = {}
        self.connections: set[Connection] = set()
        # The bytes of each half-sent large request, oldest first.
        self.half_sent: dict[Connection, int] = {}
        self.jobs = 0
        # How many built-in miners each match has, of those that have any.
        self.crews: dict[str, int] = {}
        self._half_sent_bytes = 0
        self._matches_made = 0

    def is_owner(self, token: str | None) -> bool:
        return same(token, self.token)

    def check_owner(self, token: str | None) -> bool:
        """For a request that guests may make too, with no token."""
        if token is not None and not self.is_owner(token):
            raise Refusal("forbidden", "This token is not the server's. A guest leaves it out.")
        return token is not None

    def find(self, name: str) -> Match:
        if match := self.matches.get(name):
            return match
        asked = printable(name, MAX_LABEL)
        raise Refusal("no_match", f"There is no match {asked!r}. The list request names them.")

    def next_name(self) -> str:
        self._matches_made += 1
        return f"m{self._matches_made}"

    def forget(self, connection: Connection) -> None:
        self.connections.discard(connection)
        self.note_half_sent(connection, 0)

    def note_half_sent(self, connection: Connection, size: int) -> None:
        self._half_sent_bytes += size - self.half_sent.get(connection, 0)
        if not size:
            self.half_sent.pop(connection, None)
            return
        self.half_sent[connection] = size
        # The oldest goes, so that those who dawdle cannot keep a prompt upload out.
        while self._half_sent_bytes > self.limits.half_sent_bytes:
            oldest = next(iter(self.half_sent))
            oldest.dismiss("limit", "Too many large requests are half sent. Send yours again.")

    def shut_down(self) -> None:
        why = "The server was shut down."
        for match in list(self.matches.values()):
            match.guarded(match.close, why)
        for connection in list(self.connections):
            connection.part("shutdown", why)
