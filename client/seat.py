"""A seat in a match that outlasts its connection: no action is lost, and none is repeated."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from diamondmine.client.connection import Connection, Disconnected
from diamondmine.client.link import checked
from diamondmine.protocol import DEFAULT_PORT
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Message, is_percept

_RETRY_SECONDS = 0.1


@dataclass(frozen=True)
class Server:
    host: str = "localhost"
    port: int = DEFAULT_PORT
    password: str | None = None

    def connect(self) -> Connection:
        return Connection(self.host, self.port, self.password)


class Steps:
    """Counts the steps whose replies a player has had, to tell after a drop if one was lost."""

    def __init__(self, ticket: Message) -> None:
        """`ticket` is the reply to `join`."""
        self._round: int = ticket.get("round", 0)
        self._actions: int = ticket.get("actions", 0)

    def count(self, op: object, reply: Message) -> None:
        if op == "ready":
            if reply["ok"] and reply["round"] != self._round:
                self._round, self._actions = reply["round"], 0
        elif op == "again":
            self._round, self._actions = self._round + 1, 0
        elif (is_percept(reply) and op != "status") or ("cave" in reply and op != "look"):
            self._actions += 1

    def lost_reply(self, ticket: Message) -> Message | None:
        """The reply that never came, if a resumed seat's ticket shows that its action was done."""
        last: Message | None = ticket["last"]
        is_level = (ticket["round"], ticket["actions"]) == (self._round, self._actions)
        return None if is_level else last


class Seat:
    def __init__(
        self,
        connect: Callable[[], Connection],
        match: str,
        *,
        patience: float = 15,
        **joining: str | None,
    ) -> None:
        """Joins with `name`, `team`, `key` or `resume`. `patience` is in seconds, for a drop."""
        self.match = match
        self._connect = connect
        self._joining = joining
        self._patience = patience
        self._closed = False
        self._connection = connect()
        try:
            try:
                self._join()
            except Disconnected:
                self._reconnect(resume=False)
        except BaseException:
            self.close()
            raise

    def exchange(self, request: Message) -> Message:
        while True:
            try:
                reply = self._connection.exchange(request)
            except Disconnected:
                if self._closed or not self._patience:
                    raise
                if (missed := self._reconnect(resume=True)) is None or request["op"] == "ready":
                    continue
                reply = missed
            self._steps.count(request["op"], reply)
            return reply

    def close(self) -> None:
        self._closed = True
        self._connection.close()

    def _join(self) -> None:
        ticket = self._connection.request("join", match=self.match, **self._joining)
        self.player: int = ticket["player"]
        self.name: str = ticket["name"]
        self.secret: str = ticket["resume"]
        self._steps = Steps(ticket)

    def _reconnect(self, resume: bool) -> Message | None:
        """Returns the reply to the request that was in hand, or None if it is to be sent again."""
        deadline = time.monotonic() + self._patience
        while True:
            self._connection.close()
            try:
                self._connection = self._connect()
                if resume:
                    return self._resume()
                self._join()
                return None
            except Disconnected:
                if self._closed:
                    raise
                if time.monotonic() >= deadline:
                    raise Disconnected(
                        f"the server at {self._connection.address} went away, and did not come "
                        f"back within {self._patience:g} s"
                    ) from None
                time.sleep(_RETRY_SECONDS)

    def _resume(self) -> Message | None:
        ticket = self._connection.exchange(
            {"op": "join", "match": self.match, "resume": self.secret}
        )
        if ticket.get("error") == "forbidden":
            # A waiting match frees a dropped seat at once, so take a new one.
            self._join()
            return Refusal("stopped", "The seat was freed, and a new one taken.").reply()
        return self._steps.lost_reply(checked(ticket))
