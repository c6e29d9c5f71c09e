"""Starts a class's marker, hears its news, and starts it again if it dies."""

import logging
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE
from typing import Any

import msgspec

from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.text import printable
from diamondmine.server.classroom.orders import Order
from diamondmine.server.classroom.published import News
from diamondmine.system.children import Child, cause_of_death, environment_without_ours

log = logging.getLogger(__name__)

_FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 30


class MarkerProcess:
    def __init__(
        self, reactor: Any, folder: Path, scheduler: str | None, ladder: Path | None
    ) -> None:
        self._reactor = reactor
        self._arguments = str(folder), scheduler or "", str(ladder.absolute()) if ladder else ""
        self._child: Child | None = None
        self._has_ended = threading.Event()

    def start(self, hear: Callable[[News], None]) -> None:
        """Returns once it is at work. `hear` is called in the reactor. Raises BadInput."""
        child = self._launch()
        threading.Thread(target=self._follow, args=[child, hear], daemon=True).start()

    def wake(self) -> None:
        """Makes it look at the folder now. It looks each second anyway."""
        self._write(b"\n")

    def order(self, order: Order) -> bool:
        """Returns whether it was passed on. Its secrets go by a pipe, which no bot can read."""
        return self._write(msgspec.json.encode(order) + b"\n")

    def _write(self, line: bytes) -> bool:
        if self._child and self._child.stdin:
            with suppress(OSError, ValueError):
                return os.write(self._child.stdin.fileno(), line) == len(line)
        return False

    def end(self) -> None:
        self._has_ended.set()
        if self._child:
            self._child.end()

    def _launch(self) -> Child:
        # The owner's token must not get near a student's program.
        environment = environment_without_ours()
        module = "diamondmine.arena.classroom.marker"
        pipes: dict[str, Any] = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE}
        # In a session of its own, it and all that it starts can give way to the server.
        child = Child(module, *self._arguments, env=environment, start_new_session=True, **pipes)
        assert child.stdin and child.stdout
        threading.Thread(target=_log_errors, args=[child], daemon=True).start()
        line = child.stdout.readline()
        if line and not (trouble := msgspec.json.decode(line, type=News).trouble):
            os.set_blocking(child.stdin.fileno(), False)
            self._child = child
            return child
        with child:
            raise BadInput(trouble if line else f"the marker {_death(child)}")

    def _follow(self, child: Child, hear: Callable[[News], None]) -> None:
        while True:
            assert child.stdin and child.stdout
            for line in child.stdout:
                if line.endswith(b"\n"):
                    self._reactor.callFromThread(hear, msgspec.json.decode(line, type=News))
            if self._has_ended.is_set():
                return
            log.error("class: the marker %s; it is started again", _death(child))
            child.dismiss()
            child.stdout.close()
            # Only the reactor may close the pipe to which it writes.
            self._reactor.callFromThread(child.stdin.close)
            self._reactor.callFromThread(hear, News())
            if (successor := self._relaunch()) is None:
                return
            child = successor

    def _relaunch(self) -> Child | None:
        pause = _FIRST_PAUSE_SECONDS
        while not self._has_ended.wait(pause):
            try:
                return self._launch()
            except (BadInput, OSError) as error:
                log.error("class: %s", error)
                pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
        return None


def _log_errors(child: Child) -> None:
    assert child.stderr
    with suppress(ValueError), child.stderr:
        for line in child.stderr:
            log.warning("marker: %s", printable(line.decode(errors="replace").rstrip()))


def _death(child: Child) -> str:
    return f"died ({cause_of_death(child.wait())})"
