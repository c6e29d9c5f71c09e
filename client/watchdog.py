"""Notices when a user's code does not return, and where it is."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from types import FrameType
from typing import Any, TypeVar

from diamondmine.commandline.command import warn
from diamondmine.protocol.errors import MineError

Value = TypeVar("Value")

_LOOK_SECONDS = 0.1
# Whoever ends this process for its silence then finds the place in what it printed.
_NOTICE_SECONDS = 2
_DEFIANCE_SECONDS = 2
# A bot's author has no other use for these. Each breaks into a sleep as well as a loop.
if sys.platform == "win32":
    _POKE = signal.SIGBREAK
else:
    _POKE = signal.SIGALRM


class Stuck(MineError):
    """A user's code went on for too long."""


class _Poked(BaseException):
    pass


class Watchdog:
    def __init__(self, timeout: float, place_of: Callable[[FrameType], str]) -> None:
        self._timeout = timeout
        self._place_of = place_of
        # When each thread that is in the user's code went in.
        self._since: dict[int, float] = {}
        self._verdict: str | None = None

    def timed(self, call: Callable[..., Value], *arguments: Any) -> Value:
        thread = threading.get_ident()
        self._since[thread] = time.monotonic()
        try:
            return call(*arguments)
        finally:
            self._since.pop(thread, None)

    def untimed(self, call: Callable[..., Value], *arguments: Any) -> Value:
        """For a wait that the user's code cannot help. Its time starts afresh afterwards."""
        thread = threading.get_ident()
        was_timed = self._since.pop(thread, None) is not None
        try:
            return call(*arguments)
        finally:
            if was_timed:
                self._since[thread] = time.monotonic()

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Leaves the block by Stuck when a call is overdue, if this is the main thread."""
        if threading.current_thread() is not threading.main_thread():
            yield
            return
        done = threading.Event()

        def poked(*_: object) -> None:
            if self._verdict and not done.is_set():
                raise _Poked

        usual = signal.signal(_POKE, poked)
        watcher = threading.Thread(target=self._watch, args=[done], daemon=True)
        watcher.start()
        try:
            try:
                yield
            finally:
                done.set()
        except _Poked:
            raise Stuck(self._verdict) from None
        finally:
            done.set()
            watcher.join()
            signal.signal(_POKE, usual)

    def _watch(self, done: threading.Event) -> None:
        # Looks are counted, so that a suspended machine adds no time.
        looks: dict[tuple[int, float], int] = {}
        noticed = self._timeout < inf or sys.gettrace() is not None
        while not self._verdict and not done.wait(_LOOK_SECONDS):
            looks = {call: looks.get(call, -1) + 1 for call in self._since.copy().items()}
            for (thread, _), count in looks.items():
                seconds, frame = count * _LOOK_SECONDS, sys._current_frames().get(thread)
                if frame and seconds >= self._timeout:
                    self._verdict = self._stuck(frame, self._timeout) + " If not, raise --timeout."
                elif frame and seconds >= _NOTICE_SECONDS and not noticed:
                    warn(self._stuck(frame, _NOTICE_SECONDS))
                    noticed = True
        for _ in range(round(_DEFIANCE_SECONDS / _LOOK_SECONDS)):
            if done.is_set():
                return
            _poke()
            done.wait(_LOOK_SECONDS)
        if not done.is_set():
            # A bare `except` in its loop swallows every poke.
            warn(str(self._verdict))
            os._exit(1)

    def _stuck(self, frame: FrameType, seconds: float) -> str:
        place = self._place_of(frame)
        return f"{place}: it is here after {seconds:g} s with no action. Is it in an endless loop?"


def _poke() -> None:
    if sys.platform == "win32":
        signal.raise_signal(_POKE)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, _POKE)
