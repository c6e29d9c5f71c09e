"""Requests that are held until there is news on a topic."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial

from diamondmine.server.matches.seat import Client
from diamondmine.server.requests.connection import Connection
from diamondmine.server.timing import Alarm, Clock

# Some changes bring no news, such as an edit that breaks a file.
_LONGEST_SECONDS = 5


@dataclass(frozen=True)
class _Hold:
    asker: Connection
    topic: Hashable
    resume: Callable[[], None]
    alarm: Alarm


class Waiting:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._holds: dict[Client, _Hold] = {}
        self._moment = 0
        self._last_told: dict[Hashable, int] = {}

    def moment(self) -> int:
        """Returns a mark in the stream of news, for `hold`."""
        return self._moment

    def hold(
        self, asker: Connection, topic: Hashable, since: int, resume: Callable[[], None]
    ) -> None:
        """Calls `resume` once the topic has had news since that moment, or soon anyway."""
        if asker.closed:
            return
        alarm = Alarm(self._clock, partial(self._resume, asker))
        self._holds[asker] = _Hold(asker, topic, resume, alarm)
        asker.awaiting = self
        alarm.set(0 if self._last_told.get(topic, 0) > since else _LONGEST_SECONDS)

    def tell(self, topic: Hashable) -> None:
        self._moment += 1
        self._last_told[topic] = self._moment
        for hold in self._holds.values():
            if hold.topic == topic:
                hold.alarm.set(0)

    def drop(self, client: Client) -> None:
        if hold := self._holds.pop(client, None):
            hold.alarm.cancel()

    def _resume(self, asker: Connection) -> None:
        hold = self._holds.pop(asker)
        asker.awaiting = None
        try:
            hold.resume()
        except Exception as error:
            asker.reject(error)
