"""Tells this machine's troubles from a bot's: a sleep, or a lack of descriptors, memory or disk."""

import errno
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from diamondmine.arena.play.hosted.faults import Fault
from diamondmine.protocol.errors import MineError

_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN, errno.ENOSPC, errno.ENOBUFS)
# The arena looks at its watch a hundred times a second, so a longer gap is no mere busy spell.
_GAP_SECONDS = 2
_SPARE_DESCRIPTORS = 4
_SPARE_BYTES = 2**20


class MachineTrouble(MineError):
    """A game or a build was lost through no fault of the bot, and is worth another try."""


class SleepWatch:
    """Notices when this process is suspended, or the machine sleeps, during short waits."""

    def __init__(self) -> None:
        self.has_slept = False
        if threading.current_thread() is threading.main_thread() and sys.platform != "win32":
            # Being stopped between two waits, or inside a long one, shows only in this signal.
            signal.signal(signal.SIGCONT, self._wake)

    @contextmanager
    def kept(self) -> Iterator[None]:
        # On some systems the steady clock stands still while the machine sleeps.
        steady, wall = time.monotonic(), time.time()
        yield
        self.has_slept |= max(time.monotonic() - steady, time.time() - wall) > _GAP_SECONDS

    def _wake(self, *_: object) -> None:
        self.has_slept = True


@contextmanager
def blaming_the_machine() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in _SHORTAGES:
            raise
        raise _short_of(os.strerror(error.errno)) from None


def check_machine(
    faults: Iterable[Fault], sleep_watch: SleepWatch, folders: Iterable[Path | None]
) -> None:
    """Raises MachineTrouble if these faults may be the machine's."""
    if not (faults := list(faults)):
        return
    if sleep_watch.has_slept:
        raise MachineTrouble("this machine was suspended or asleep while the bot ran")
    for cause in map(os.strerror, _SHORTAGES):
        if any(fault.kind in ("start", "build") and cause in fault.reason for fault in faults):
            raise _short_of(cause)
    with blaming_the_machine(), ExitStack() as spare:
        for _ in range(_SPARE_DESCRIPTORS):
            spare.callback(os.close, os.open(os.devnull, os.O_RDONLY))
    for folder in {tempfile.gettempdir(), *(str(folder or ".") for folder in folders)}:
        with suppress(OSError):
            if os.access(folder, os.W_OK) and shutil.disk_usage(folder).free < _SPARE_BYTES:
                raise _short_of(f"the disk of {folder} is full")


def _short_of(cause: str) -> MachineTrouble:
    return MachineTrouble(f"this machine ran short ({cause[:1].lower()}{cause[1:]})")
