"""A running server: the reactor, its child processes, and an orderly end."""

import gc
import os
import sys
import threading
import time
from contextlib import suppress
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.error import ReactorNotRunning
from twisted.internet.task import deferLater
from twisted.python import log as twisted_log

from diamondmine.server.matches.lobby import Lobby
from diamondmine.server.net.listener import Listener, listen
from diamondmine.server.net.web import Site
from diamondmine.server.processes.crews import Crews
from diamondmine.server.processes.worker import WorkerProcess

_FAREWELL_SECONDS = 1


def monotonic_reactor() -> Any:
    """The reactor, on a clock that setting the system's time does not move."""
    from twisted.internet import reactor

    installed: Any = reactor
    installed.seconds = time.monotonic
    # Twisted sets up a log context for every read: a seventh of a command's cost, and we show none.
    setattr(twisted_log, "callWithLogger", lambda _, call, *arguments: call(*arguments))  # noqa: B010
    return installed


class Service:
    def __init__(self, reactor: Any, lobby: Lobby, site: Site, host: str | None, port: int) -> None:
        _allow_many_files()
        self._reactor = reactor
        self._lobby = lobby
        self._listener = Listener(lobby, site)
        self._port = listen(reactor, self._listener, host, port)
        bound = self._port.getHost()
        self.host: str = bound.host
        self.port: int = bound.port
        self.everywhere = self.host in ("::", "0.0.0.0")
        self.local_host = {"0.0.0.0": "127.0.0.1", "::": "::1" if host else "127.0.0.1"}.get(
            self.host, self.host
        )
        self._crews = lobby.launcher = Crews(reactor, self.local_host, self.port, lobby.password)
        self._worker = lobby.worker = WorkerProcess(reactor)
        lobby.on_shutdown = self.stop

    def run(self) -> None:
        # What start-up made is never garbage, so the collector need not pause over it.
        gc.freeze()
        self._reactor.addSystemEventTrigger(
            "before", "shutdown", lambda: Deferred.fromCoroutine(self._wind_up())
        )
        self._reactor.run()

    def stop(self) -> None:
        self._reactor.callFromThread(self._stop)

    def end_with_input(self) -> None:
        """Stop when standard input closes, as it does however the parent process ends."""

        def wait() -> None:
            while os.read(0, 4096):
                pass
            self.stop()

        threading.Thread(target=wait, daemon=True).start()

    def _stop(self) -> None:
        with suppress(ReactorNotRunning):
            self._reactor.stop()

    async def _wind_up(self) -> None:
        self._port.stopListening()
        self._lobby.shut_down()
        self._worker.end()
        for accepted in self._listener.sockets:
            accepted.hang_up()
        deadline = time.monotonic() + _FAREWELL_SECONDS
        while self._has_loose_ends() and time.monotonic() < deadline:
            await deferLater(self._reactor, 0.01)

    def _has_loose_ends(self) -> bool:
        return bool(self._crews.running) or any(s.has_unsent for s in self._listener.sockets)


def _allow_many_files() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        # macOS reports no hard limit, but refuses a large one.
        for wanted in (65536 if hard < 0 else min(hard, 65536), 10240):
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
                return
