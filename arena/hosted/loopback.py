"""A server for one sealed match on loopback, inside this process and turned by hand."""

import select
import threading
import time
from typing import Any

from diamondmine.protocol.errors import MineError
from diamondmine.server.matches.limits import Limits
from diamondmine.server.matches.lobby import Lobby
from diamondmine.server.matches.mine.match import MineMatch
from diamondmine.server.matches.mine.settings import MineSettings
from diamondmine.server.net.listener import Listener, listen
from diamondmine.server.tokens import new_secret

HOST = "127.0.0.1"
_MATCH = "arena"

_TURN_SECONDS = 0.01
_YEAR = 365 * 86400
# The arena keeps the time itself, and a recording of any length.
_LIMITS = Limits(hello_seconds=_YEAR, stalled_seconds=_YEAR, journal_bytes=2**40)
# A reactor cannot be closed, so each thread keeps one. Dask plays games in several.
_thread = threading.local()


def _reactor() -> Any:
    if not hasattr(_thread, "reactor"):
        if hasattr(select, "epoll"):
            from twisted.internet.epollreactor import EPollReactor

            _thread.reactor = EPollReactor()  # type: ignore[no-untyped-call]
        else:
            from twisted.internet.selectreactor import SelectReactor

            _thread.reactor = SelectReactor()
        _thread.reactor.seconds = time.monotonic
    return _thread.reactor


class Loopback:
    """Its tokens never leave this process, unless a spectator is given the one for watching."""

    def __init__(self, settings: MineSettings) -> None:
        self._reactor = _reactor()
        self.lobby = Lobby(self._reactor, locked=True, limits=_LIMITS)
        self.match = MineMatch(self.lobby.facilities, _MATCH, "Arena", new_secret(), settings)
        self.match.permanent = True
        self.lobby.open(self.match)
        self._ports: dict[Listener, Any] = {}

    def open(self, listener: Listener) -> int:
        self._ports[listener] = listen(self._reactor, listener, HOST, 0)
        return int(self._ports[listener].getHost().port)

    def turn(self) -> None:
        """Serve for a moment."""
        reactor, end = self._reactor, time.monotonic() + _TURN_SECONDS
        while (left := end - time.monotonic()) > 0:
            reactor.runUntilCurrent()
            timer = reactor.timeout()
            reactor.doIteration(left if timer is None else min(timer, left))
        if self.match.closed:
            raise MineError("a fault in the arena's server ended the game")

    def close(self) -> None:
        self.lobby.shut_down()
        for listener, port in self._ports.items():
            port.stopListening()
            for accepted in list(listener.sockets):
                accepted.transport.abortConnection()
        self._reactor.runUntilCurrent()
        for call in self._reactor.getDelayedCalls():
            call.cancel()
