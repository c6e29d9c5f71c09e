"""What a mine and a hunt have in common: tokens, spectators, those who await the result, an end."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from functools import partial
from typing import Any, ClassVar, TypeVar

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Game, Listing, Message, State
from diamondmine.protocol.requests import Join, Play
from diamondmine.server.matches.facilities import Facilities
from diamondmine.server.matches.seat import Client, Seat
from diamondmine.server.matches.shares import Demand, Guest
from diamondmine.server.matches.spectators import Spectators
from diamondmine.server.timing import Alarm, Clock
from diamondmine.server.tokens import new_secret, same

log = logging.getLogger(__name__)

ABANDONED_SECONDS = 60

AnySeat = TypeVar("AnySeat", bound=Seat)
GAVE_UP = "It gave up its seat with leave."


class Match(ABC):
    game: ClassVar[Game]

    def __init__(
        self, facilities: Facilities, name: str, title: str, key: str | None, guest: Guest | None
    ) -> None:
        self.facilities = facilities
        # Whose share it counts towards.
        self.guest = guest
        self.name = name
        self.title = title
        self.key = key
        self.token = new_secret()
        self.watch_token = new_secret()
        self.state: State = "waiting"
        self.round = 1
        self.result: Any = None
        # The server's own match stays when nobody is there.
        self.permanent = False
        self.closed = False
        self._alarms: list[Alarm] = []
        self._on_close: list[Callable[[str], object]] = []
        self._awaiting_result: dict[Client, None] = {}
        self._abandon = self.alarm(lambda: self.close("Nobody was playing or watching."))
        self.spectators = Spectators(name, self, self.chore)

    @property
    @abstractmethod
    def seats(self) -> Collection[Seat]: ...

    @property
    def sealed(self) -> bool:
        """Whether it takes a token to look now."""
        return False

    @property
    def moves_by_itself(self) -> bool:
        return False

    @property
    def is_used(self) -> bool:
        return bool(self.spectators or self._awaiting_result) or self._has_players()

    @property
    def is_in_play(self) -> bool:
        is_attended = self.spectators or self._awaiting_result or self._has_connected_players()
        return bool(is_attended) and self.state in ("running", "paused")

    @property
    def kept_seconds(self) -> int:
        """How long it stays once it is unused."""
        return ABANDONED_SECONDS

    @abstractmethod
    def demand(self) -> Demand:
        """What it holds of the server now."""

    @abstractmethod
    def view(self) -> Message: ...

    @abstractmethod
    def patch(self) -> Message | None:
        """The changes to the view since the last call, or None if it is another view altogether."""

    @abstractmethod
    def join(self, connection: Client, request: Join) -> Message | None: ...

    @abstractmethod
    def resume(self, connection: Client, secret: str) -> Message: ...

    @abstractmethod
    def play(self, seat: Any, request: Play) -> Message | None:
        """Answer a seated player's request, or hold it."""

    @abstractmethod
    def unseat(self, seat: Any, why: str, refusal: Refusal | None) -> None:
        """Free a seat. `refusal` is what its connection is told from now on."""

    @abstractmethod
    def _dropped(self, seat: Any) -> None:
        """The seat's connection has gone."""

    @abstractmethod
    def _has_players(self) -> bool: ...

    @abstractmethod
    def _wind_up(self, refusal: Refusal) -> None:
        """The match is going: end the players' holds and whatever else it has under way."""

    def catch_up(self) -> None:  # noqa: B027
        """Bring the game up to this moment."""

    def open(self) -> None:
        """The lobby calls it."""
        self.note_demand()
        self.changed()
        if not self.permanent:
            log.info("%s: opened, %r", self.name, self.title)

    def on_close(self, listener: Callable[[str], object]) -> None:
        """It gets the code that ended the holds: `internal` for a fault in the server."""
        self._on_close.append(listener)

    def note_demand(self) -> None:
        if not self.closed:
            self.facilities.shares.note(self, self.guest, self.demand())

    def give_way(self) -> None:
        self.guarded(self.close, "The server ran short, and its creator held the most.")

    def listing(self) -> Listing:
        return {
            "match": self.name,
            "title": self.title,
            "game": self.game,
            "state": self.state,
            "players": len(self.seats),
            "watchers": len(self.spectators),
        }

    def await_result(self, connection: Client) -> Message | None:
        if self.state == "over":
            return {"ok": True, "result": self.result}
        self._awaiting_result[connection] = None
        connection.awaiting = self
        self.changed()
        return None

    def watch(self, client: Client) -> None:
        """The caller sends it the view as it is now."""
        self.spectators.admit(client)
        client.watching = self
        self.changed()

    def unwatch(self, client: Client) -> None:
        self.spectators.release(client)
        self.changed()

    def leave(self, seat: Seat) -> None:
        self.guarded(self.catch_up)
        self.guarded(self.unseat, seat, GAVE_UP, None)

    def drop(self, client: Client) -> None:
        self.guarded(self._let_go, client)

    def changed(self) -> None:
        """Call after a change to the view, or to who is there."""
        if self.closed:
            return
        self.spectators.touch()
        if self.permanent or self.is_used:
            self._abandon.cancel()
        else:
            self._abandon.set_unless_set(self.kept_seconds)

    def close(self, why: str, code: str = "no_match") -> None:
        if self.closed:
            return
        try:
            if code == "no_match":
                self.spectators.flush()
            self.closed = True
            self._wind_up(Refusal(code, f"The match is gone. {why}"))
        finally:
            self.closed = True
            self.facilities.shares.release(self)
            stopped = Refusal("stopped" if code == "no_match" else code, f"It was closed. {why}")
            self._answer_result(stopped.reply())
            self.spectators.close(why)
            for alarm in self._alarms:
                alarm.cancel()
            log.info("%s: closed. %s", self.name, why)
            for listener in self._on_close:
                listener(code)

    def alarm(self, ring: Callable[[], object]) -> Alarm:
        """An alarm that goes with the match, and whose faults end this match alone."""
        return self._alarm_on(self.facilities.clock, ring)

    def chore(self, ring: Callable[[], object]) -> Alarm:
        """The same, but it lets the players' requests go first."""
        return self._alarm_on(self.facilities.chores, ring)

    def guarded(self, work: Callable[..., object], *arguments: object) -> None:
        try:
            work(*arguments)
        except Exception:
            self.fail()

    def fail(self) -> None:
        """Call while handling an exception that came from this match."""
        log.exception("%s: ended by a fault", self.name)
        try:
            self.close("A fault in the server ended it. The log has the cause.", "internal")
        except Exception:
            log.exception("%s: did not close cleanly", self.name)

    def _alarm_on(self, clock: Clock, ring: Callable[[], object]) -> Alarm:
        alarm = Alarm(clock, partial(self.guarded, ring))
        self._alarms.append(alarm)
        return alarm

    def _has_connected_players(self) -> bool:
        return any(seat.connection for seat in self.seats)

    def _let_go(self, connection: Client) -> None:
        self.spectators.release(connection)
        self._awaiting_result.pop(connection, None)
        if (seat := connection.seat) and seat.match is self:
            self.catch_up()
            seat.detach()
            self._dropped(seat)
        self.changed()

    def _answer_result(self, reply: Message) -> None:
        awaiting, self._awaiting_result = self._awaiting_result, {}
        for connection in awaiting:
            connection.awaiting = None
            connection.answer(reply)

    def _check_key(self, key: str | None) -> None:
        if self.key and not same(key, self.key):
            raise Refusal("forbidden", "This match has a key. Ask its owner, and join with key.")

    def _seat_with(self, secret: str, seats: Collection[AnySeat]) -> AnySeat:
        for seat in seats:
            if same(secret, seat.secret):
                return seat
        raise Refusal("forbidden", "No seat has this resume secret now. Join without it.")
