"""What the clients of one server share: its matches, its secrets and its limits."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.text import MAX_LABEL, printable
from diamondmine.server.matches.archive import Archive
from diamondmine.server.matches.catalog import Catalog
from diamondmine.server.matches.chores import Chores
from diamondmine.server.matches.facilities import Facilities, Launcher
from diamondmine.server.matches.jobs import Jobs, Worker, work_at_once
from diamondmine.server.matches.limits import Limits
from diamondmine.server.matches.match import Match
from diamondmine.server.matches.seat import Client
from diamondmine.server.matches.shares import Shares
from diamondmine.server.matches.turns import Turns
from diamondmine.server.timing import Clock
from diamondmine.server.tokens import new_secret, same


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
    # HOST:PORT, by which other machines reach the server.
    address: Callable[[], str | None] = lambda: None
    public_url: str | None = None
    # Where the page finds the workshop's files, once they are installed.
    workshop: Callable[[], str | None] = lambda: None

    def __post_init__(self) -> None:
        self.instance = new_secret()[:16]
        self.matches: dict[str, Match] = {}
        self.connections: set[Client] = set()
        # The bytes of each half-sent large request, oldest first.
        self.half_sent: dict[Client, int] = {}
        shares, folder = Shares(self.limits), self.record_folder
        archive = Archive(folder, self.clock, self.limits) if folder else None
        self.facilities = Facilities(
            self.clock, self.limits, shares, self.launcher, archive, Chores(self.clock)
        )
        self.jobs = Jobs(self.worker, shares)
        self.turns = Turns(shares)
        self._half_sent_bytes = 0
        self._matches_made = 0

    def is_owner(self, token: str | None) -> bool:
        return same(token, self.token)

    def require_owner(self, token: str | None) -> None:
        if not self.is_owner(token):
            raise Refusal("forbidden", "This takes the token of the server's owner.")

    def check_owner(self, token: str | None) -> bool:
        """For a request that guests may make too, with no token."""
        if token is not None and not self.is_owner(token):
            raise Refusal("forbidden", "This token is not the server's. A guest leaves it out.")
        return token is not None

    def controls(self, token: str | None, match: Match) -> bool:
        return same(token, match.token) or self.is_owner(token)

    def opens(self, token: str | None, match: Match) -> bool:
        return same(token, match.watch_token) or self.controls(token, match)

    def open(self, match: Match) -> None:
        self.matches[match.name] = match
        match.on_close(lambda _: self.matches.pop(match.name))
        match.open()

    def find(self, name: str) -> Match:
        if match := self.matches.get(name):
            return match
        asked = printable(name, MAX_LABEL)
        raise Refusal("no_match", f"There is no match {asked!r}. The list request names them.")

    def next_name(self) -> str:
        self._matches_made += 1
        return f"m{self._matches_made}"

    def admit(self, client: Client) -> None:
        self.connections.add(client)

    def forget(self, client: Client) -> None:
        client.guest.gone = True
        self.connections.discard(client)
        self.note_half_sent(client, 0)

    def note_half_sent(self, client: Client, size: int) -> None:
        self._half_sent_bytes += size - self.half_sent.get(client, 0)
        if not size:
            self.half_sent.pop(client, None)
            return
        self.half_sent[client] = size
        # The oldest goes, so that those who dawdle cannot keep a prompt upload out.
        while self._half_sent_bytes > self.limits.half_sent_bytes:
            oldest = next(iter(self.half_sent))
            oldest.dismiss("limit", "Too many large requests are half sent. Send yours again.")

    def shut_down(self) -> None:
        why = "The server was shut down."
        for match in list(self.matches.values()):
            match.guarded(match.close, why)
        for client in list(self.connections):
            client.part("shutdown", why)
        if self.facilities.archive:
            self.facilities.archive.finish()
