"""A clock for work that can wait a moment, such as spectators' frames.

The reactor runs every timer that is due before it reads a socket, so a hundred frames that fell
due together would hold up every miner. This clock runs a few at a time.
"""

from collections.abc import Callable
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count

from diamondmine.server.timing import Alarm, Clock

# How long chores may run before the sockets have a turn, and how long that turn is.
SLICE_SECONDS = 0.0003
REST_SECONDS = 0.001
# When other work has kept them waiting, they may take this share of that time.
_SHARE = 1 / 4
# Chores that are later than this go on as soon as the sockets have been read.
_BACKLOG_SECONDS = 0.025


@dataclass(slots=True)
class _Chore:
    work: Callable[[], object] | None
    on_cancel: Callable[[], None]

    def cancel(self) -> None:
        self.work = None
        self.on_cancel()


class Chores:
    def __init__(self, clock: Clock) -> None:
        self.seconds = clock.seconds
        # A heap of when each is due, a number that keeps equals in order, and the chore.
        self._due: list[tuple[float, int, _Chore]] = []
        self._numbers = count()
        self._alarm = Alarm(clock, self._run_some)
        self._rings_at = 0.0
        self._is_running = False

    def callLater(self, delay: float, work: Callable[[], object], /) -> _Chore:
        now = self.seconds()
        chore = _Chore(work, self._drop_cancelled)
        heappush(self._due, (now + delay, next(self._numbers), chore))
        if not self._is_running and (not self._alarm.is_set or now + delay < self._rings_at):
            self._ring_in(delay, now)
        return chore

    def _run_some(self) -> None:
        due, began = self._due, self.seconds()
        ends = began + max(SLICE_SECONDS, _SHARE * (began - self._rings_at))
        self._is_running = True
        try:
            while True:
                if work := heappop(due)[2].work:
                    work()
                now = self.seconds()
                if not due or due[0][0] > now or now > ends:
                    break
        finally:
            self._is_running = False
            self._plan(self.seconds())

    def _drop_cancelled(self) -> None:
        """Drops those at the head, so that no timer is left for them."""
        if not self._is_running and self._due and self._due[0][2].work is None:
            self._plan(self.seconds())

    def _plan(self, now: float) -> None:
        while self._due and self._due[0][2].work is None:
            heappop(self._due)
        if not self._due:
            return self._alarm.cancel()
        wait = self._due[0][0] - now
        if wait > 0:
            self._ring_in(wait, now)
        else:
            self._ring_in(0 if -wait > _BACKLOG_SECONDS else REST_SECONDS, now)

    def _ring_in(self, seconds: float, now: float) -> None:
        self._rings_at = now + seconds
        self._alarm.set(seconds)
