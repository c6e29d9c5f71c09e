"""Runs a match's built-in miners in a child process, where their thinking cannot delay anyone."""

import json
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from twisted.internet.error import ProcessExitedAlready
from twisted.internet.protocol import ProcessProtocol
from twisted.python.failure import Failure

from diamondmine.protocol.text import printable


class CrewProcess(ProcessProtocol):
    """The child ends when its standard input closes, and so with the server, however that ends."""

    transport: Any

    def __init__(self, died: Callable[[str], None], gone: Callable[["CrewProcess"], None]) -> None:
        self._died: Callable[[str], None] | None = died
        self._gone = gone
        self._last_words = b""

    def errReceived(self, data: bytes) -> None:
        self._last_words = (self._last_words + data)[-2000:]

    def processEnded(self, reason: Failure) -> None:
        self._gone(self)
        if self._died:
            signal = getattr(reason.value, "signal", None)
            lines = self._last_words.decode(errors="replace").strip().splitlines()
            cause = f"signal {signal}" if signal else printable(lines[-1], 120) if lines else None
            self._died(f"died ({cause})" if cause else "died")

    def end(self) -> None:
        self._died = None
        with suppress(ProcessExitedAlready):
            self.transport.signalProcess("KILL")


class Crews:
    """The lobby's launcher."""

    def __init__(self, reactor: Any, host: str, port: int, password: str | None) -> None:
        self._reactor = reactor
        self._server = {"host": host, "port": port, "password": password}
        self.running: set[CrewProcess] = set()

    def __call__(
        self, match: str, strategy: str, secrets: list[str], died: Callable[[str], None]
    ) -> CrewProcess:
        crew = CrewProcess(died, self.running.discard)
        # -P keeps the working folder, which may hold anyone's files, off the child's import path.
        command = [sys.executable, "-P", "-m", "diamondmine.client.built_in"]
        environment = {key: value for key, value in os.environ.items() if key[:5] != "MINE_"}
        self._reactor.spawnProcess(crew, sys.executable, command, environment)
        self.running.add(crew)
        orders = self._server | {"match": match, "strategy": strategy, "secrets": secrets}
        crew.transport.write(json.dumps(orders).encode() + b"\n")
        return crew
