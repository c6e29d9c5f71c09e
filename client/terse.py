"""An error that is no fault of a bot's code ends its script with one sentence, not a traceback."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from diamondmine.commandline.command import warn
from diamondmine.protocol.errors import MineError, Refusal

# For these its author needs the line.
_SLIPS = ("bad_request", "bad_state", "no_tunnel", "over")
_MARK = "_is_told_tersely"


@contextmanager
def terse_errors(seated: bool) -> Iterator[None]:
    """The error is raised as ever, for a program that catches it."""
    try:
        yield
    except MineError as error:
        slip = seated and isinstance(error, Refusal) and error.code in _SLIPS
        vars(error).setdefault(_MARK, not slip)
        _hook()
        raise


@cache
def _hook() -> None:
    for_main, for_threads = sys.excepthook, threading.excepthook
    sys.excepthook = lambda *raised: _told(raised[1]) or for_main(*raised)
    threading.excepthook = lambda raised: _told(raised.exc_value) or for_threads(raised)


def _told(error: Any) -> bool:
    if terse := getattr(error, _MARK, False):
        text = str(error).removesuffix(".")
        warn(f"{text[:1].upper()}{text[1:]}.")
    return terse
