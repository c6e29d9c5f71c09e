"""Holds Ctrl-C and its kin back until a bot's processes have been ended."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SIGNALS = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]


class _Interrupted(BaseException):
    pass


@contextmanager
def held_interrupts() -> Iterator[Callable[[], None]]:
    """Gives a function to call often, which leaves the block if a signal has come.

    The signal then has its usual effect. Raised at just any moment, it could be swallowed by the
    reactor or cut the clearing up short.
    """
    caught: list[int] = []
    usual = {}
    if threading.current_thread() is threading.main_thread():
        for number in _SIGNALS:
            if signal.getsignal(number) not in (signal.SIG_IGN, None):
                usual[number] = signal.signal(number, lambda number, _: caught.append(number))

    def check() -> None:
        if caught:
            raise _Interrupted

    try:
        yield check
    finally:
        for number, action in usual.items():
            signal.signal(number, action)
        if caught:
            signal.raise_signal(caught[0])
