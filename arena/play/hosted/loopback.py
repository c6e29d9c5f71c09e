"""A server for one sealed match on loopback, inside this process and turned by hand."""

from __future__ import annotations

import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from math import inf
from typing import Any

from diamondmine.arena.play.bots import Bot
from diamondmine.arena.play.hosted.bot_process import BotProcess
from diamondmine.arena.play.hosted.hosting import HOST, Enclosure, Hosting
from diamondmine.arena.play.hosted.interrupts import held_interrupts
from diamondmine.arena.play.hosted.machine import SleepWatch, blaming_the_machine
from diamondmine.arena.play.hosted.ports import BotPort
from diamondmine.arena.play.hosted.runner import seat_variables
from diamondmine.protocol.errors import BadInput
from diamondmine.server.matches.limits import Limits
from diamondmine.server.matches.lobby import Lobby
from diamondmine.server.matches.match import Match
from diamondmine.server.net.listener import Listener, listen
from diamondmine.server.net.reactors import new_reactor, within_reach
from diamondmine.system.files import allow_many_files

MATCH = "arena"
# After a game: for a bot to print its last words, and for a screenless spectator its last lines.
FAREWELL_SECONDS = 1

_TURN_SECONDS = 0.01
_YEAR = 365 * 86400
# The arena keeps the time itself, and a recording of any length.
_LIMITS = Limits(hello_seconds=_YEAR, stalled_seconds=_YEAR, journal_bytes=2**40)
# A reactor cannot be closed, so each thread keeps one. Dask plays games in several.
_thread = threading.local()


def _reactor() -> Any:
    if not hasattr(_thread, "reactor"):
        _thread.reactor = new_reactor()
    return _thread.reactor


@contextmanager
def loopback() -> Iterator[Loopback]:
    """Raises MachineTrouble if the machine runs short inside the block."""
    allow_many_files()
    with blaming_the_machine(), held_interrupts() as check, closing(Loopback(check)) as server:
        yield server


class Loopback:
    """Its tokens never leave this process, unless a spectator is given one."""

    def __init__(self, check_interrupts: Callable[[], None]) -> None:
        self._reactor, self._check_interrupts = _reactor(), check_interrupts
        self.lobby = Lobby(self._reactor, locked=True, limits=within_reach(_LIMITS))
        self.sleep_watch = SleepWatch()
        self._ports: list[tuple[Listener, Any]] = []
        # Players in this process. Each does what it can, and says whether it did anything.
        self.actors: list[Callable[[], bool]] = []
        self._doors: dict[socket.socket, Listener] = {}

    def host(self, match: Match) -> None:
        match.permanent = True
        self.lobby.open(match)

    def open(self, listener: Listener) -> int:
        # Each takes two sockets: the port, and the connection to it.
        if len(dict(self._ports)) >= (most := self.lobby.limits.connections // 2):
            raise BadInput(f"this system can host {most} bots in one game; use fewer")
        self._ports.append((listener, port := listen(self._reactor, listener, HOST, 0)))
        return int(port.getHost().port)

    def start(
        self, team: str, bot: Bot, port: BotPort, how: Hosting, key: str, /, **more: object
    ) -> BotProcess:
        """Opens the port, and starts a process that knows the way to it."""
        variables = seat_variables(self.open(port.listener), MATCH, key, **more)
        enclosure = how.enclosures.get(team) or Enclosure()
        with ExitStack() as stack:
            door = None
            if enclosure.has_door:
                ours, door = socket.socketpair()
                stack.enter_context(door)
                ours.setblocking(False)
                self._doors[ours] = port.listener
            return enclosure.start(bot.command.words, bot.directory, variables, how.debug, door)

    def serve_while(self, going: Callable[[], bool], seconds: float = inf) -> None:
        reactor, deadline = self._reactor, time.monotonic() + seconds
        while going() and time.monotonic() < deadline:
            self._check_interrupts()
            self._answer_doors()
            with self.sleep_watch.kept():
                end = time.monotonic() + _TURN_SECONDS
                while (left := end - time.monotonic()) > 0:
                    reactor.runUntilCurrent()
                    # Each must be asked, and one that has acted may have work again at once.
                    timer = 0 if sum(act() for act in self.actors) else reactor.timeout()
                    reactor.doIteration(left if timer is None else min(timer, left))

    def close(self) -> None:
        self.lobby.shut_down()
        for door in self._doors:
            door.close()
        for listener, port in self._ports:
            port.stopListening()
            for accepted in list(listener.sockets):
                accepted.transport.abortConnection()
        self._reactor.runUntilCurrent()
        for call in self._reactor.getDelayedCalls():
            call.cancel()

    def _answer_doors(self) -> None:
        """Through each comes one socket, which listens inside a bot's sandbox."""
        for door, listener in [*self._doors.items()]:
            with suppress(BlockingIOError):
                for number in socket.recv_fds(door, 1, 1)[1]:
                    with socket.socket(fileno=number) as inside:
                        inside.setblocking(False)
                        port = self._reactor.adoptStreamPort(number, inside.family, listener)
                    self._ports.append((listener, port))
                del self._doors[door]
                door.close()
