"""Timers on a clock that is passed in: the reactor, or a test's."""

from collections.abc import Callable
from typing import Any, Protocol


class Clock(Protocol):
    def seconds(self) -> float: ...

    def callLater(self, delay: float, callable: Callable[[], object], /) -> Any: ...


class Alarm:
    """Rings once, at the time last set."""

    def __init__(self, clock: Clock, ring: Callable[[], object]) -> None:
        self._clock = clock
        self._ring = ring
        self._call: Any = None

    @property
    def is_set(self) -> bool:
        return self._call is not None

    def set(self, seconds: float) -> None:
        self.cancel()
        self._call = self._clock.callLater(max(seconds, 0), self._fire)

    def set_unless_set(self, seconds: float) -> None:
        if self._call is None:
            self.set(seconds)

    def cancel(self) -> None:
        if self._call is not None:
            self._call.cancel()
            self._call = None

    def _fire(self) -> None:
        self._call = None
        self._ring()


MakeAlarm = Callable[[Callable[[], object]], Alarm]


class Stopwatch:
    """The milliseconds for which a round has been running. It stands still in a pause."""

    def __init__(self, clock: Clock) -> None:
        self._seconds = clock.seconds
        self._since: float | None = None
        self._before = 0.0
        self.is_running = False

    def start(self) -> None:
        self._since, self.is_running = self._seconds(), True

    def stop(self) -> None:
        if self._since is not None:
            self._before += (self._seconds() - self._since) * 1000
            self._since, self.is_running = None, False

    def ms(self) -> int:
        running = 0.0 if self._since is None else (self._seconds() - self._since) * 1000
        # The small addition keeps float error from making a timer seem early.
        return int(self._before + running + 0.001)

    def seconds_until(self, ms: int) -> float:
        assert self._since is not None, "the stopwatch is stopped"
        return (ms - self._before) / 1000 - (self._seconds() - self._since)
