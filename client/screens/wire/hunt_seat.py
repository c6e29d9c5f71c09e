"""A person's seat in a hunt of their own, with the built-in hunter at hand for hints."""

import secrets
from contextlib import suppress
from typing import Any, cast

from diamondmine.client.bots.hunter import Advice, Adviser
from diamondmine.client.connection import Connection, Disconnected
from diamondmine.client.link import checked
from diamondmine.client.screens.wire.access import Access, Warn, ask_with_any, fetch_offer
from diamondmine.client.seat import Seat
from diamondmine.mazes import DEFAULT_CAVES, CaveSystem, bundled_caves, load_caves, write_caves
from diamondmine.protocol.errors import MineError, Refusal
from diamondmine.protocol.replies import HuntPercept, HuntView, Message
from diamondmine.protocol.text import MAX_LABEL

# A person's hunt outlasts a closed lid.
_SEAT_KEPT_MS = 3_600_000
_NAME_IN_TITLE = MAX_LABEL - len("'s hunt")


class HuntSeat:
    """Its methods wait for the server. `view` is replaced, never changed."""

    def __init__(
        self,
        access: Access,
        caves: str | None,
        warn: Warn,
        name: str | None = None,
        **settings: Any,
    ) -> None:
        """`caves` is a name that the server offers, a bundled name or a file."""
        self.access, self._name = access, name
        with access.server.connect() as connection:
            offer = fetch_offer(connection.request, access.tokens())
        wanted = caves or DEFAULT_CAVES
        self._caves: CaveSystem | None = None
        if wanted in offer.caves:
            settings["caves"] = wanted
            self._caves = load_caves(wanted) if wanted in bundled_caves() else None
        else:
            self._caves = load_caves(wanted, warn)
            settings["caves_text"] = write_caves(self._caves)
        if name:
            settings.setdefault("title", f"{name[:_NAME_IN_TITLE]}'s hunt")
        self._settings = settings | {"game": "wumpus", "grace_ms": _SEAT_KEPT_MS}
        self._hunter: Adviser | None = None
        # What the hunter has yet to hear. It thinks only when a hint is wanted.
        self._unheard: list[tuple[tuple[str, int] | None, HuntPercept]] = []
        self._open()

    def act(self, op: str, tunnel: int) -> None:
        """`move` or `toss`. Raises Refusal, at no cost, for a tunnel that is not there."""
        percept = self._play({"op": op, "tunnel": tunnel})
        self._unheard.append(((op, tunnel), percept))

    def concede(self) -> None:
        self._play({"op": "concede"})

    def again(self, same: bool) -> None:
        self._unheard = [(None, self._play({"op": "again", "same": same}))]

    def hint(self) -> Advice:
        if self.view["result"]:
            raise MineError("This hunt is over.")
        if self._caves is None:
            raise MineError(
                "There is no hint here: it takes the cave file, which only the server has."
            )
        self._hunter = self._hunter or Adviser(self._caves)
        while self._unheard:
            self._hunter.hear(*self._unheard.pop(0))
        return self._hunter.advise()

    def close(self) -> None:
        """Never waits. Should the request be lost, the server closes the match by itself."""
        with suppress(Disconnected):
            self._connection.send({"op": "close", "match": self.match, "token": self._token})
        self._seat.close()

    def _connect(self) -> Connection:
        self._connection = self.access.server.connect()
        return self._connection

    def _open(self) -> None:
        # The key keeps the seat ours if the connection drops.
        key = secrets.token_hex(8)
        with self.access.server.connect() as connection:
            tokens = self.access.tokens()
            opened, _ = ask_with_any(
                connection.request, tokens, "create", key=key, **self._settings
            )
        self.match: str = opened["match"]
        self._token = opened["token"]
        patience = 0 if self.access.private else 15
        self._seat = Seat(self._connect, self.match, patience=patience, name=self._name, key=key)
        self._look()
        assert self.view["percept"]
        self._unheard = [(None, self.view["percept"])]

    def _look(self) -> None:
        request = {"op": "snapshot", "match": self.match, "token": self._token}
        self.view: HuntView = checked(self._seat.exchange(request))["view"]

    def _play(self, request: Message) -> HuntPercept:
        try:
            reply = checked(self._seat.exchange(request))
        except Refusal as refusal:
            if refusal.code in ("no_tunnel", "over", "bad_request"):
                raise
            lost = self._seat
            self._open()
            lost.close()
            raise MineError("The server no longer had your hunt, so this is a new one.") from None
        self._look()
        return cast(HuntPercept, reply)
