"""A running server: the reactor, its child processes, and an orderly end."""

import gc
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from ipaddress import ip_address
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any

from twisted.internet.defer import Deferred
from twisted.internet.error import ReactorNotRunning
from twisted.internet.task import deferLater

from diamondmine.commandline.addresses import format_address
from diamondmine.protocol.errors import BadInput
from diamondmine.server.classroom.classroom import Classroom
from diamondmine.server.classroom.orders import Order
from diamondmine.server.classroom.register import Upload
from diamondmine.server.lti.settings import LTI, read_settings, what_is_missing
from diamondmine.server.matches.limits import Limits
from diamondmine.server.matches.lobby import Lobby
from diamondmine.server.net.addresses import lan_addresses
from diamondmine.server.net.listener import Listener, listen
from diamondmine.server.net.reactors import new_reactor, within_reach
from diamondmine.server.net.site import Site
from diamondmine.server.processes.built_ins import Processes
from diamondmine.server.processes.marker import MarkerProcess
from diamondmine.server.processes.worker import WorkerProcess, WorkerThread
from diamondmine.server.requests.classroom import ClassOps, wall_clock
from diamondmine.server.requests.ops import Ops
from diamondmine.server.requests.practice import Assignment, practice_handlers
from diamondmine.system.files import allow_many_files

if TYPE_CHECKING:
    from diamondmine.server.lti.course import Course

log = logging.getLogger(__name__)

_FAREWELL_SECONDS = 1
_ADDRESS_SECONDS = 10


class Service:
    def __init__(
        self,
        site: Site,
        ladder: Path | None,
        assignment: Assignment | None,
        limits: Limits,
        classroom: Path | None = None,
        scheduler: str | None = None,
        **options: Any,
    ) -> None:
        """`ladder` and `classroom` are their folders. `options` are the lobby's."""
        allow_many_files()
        reactor = self._reactor = new_reactor()
        self._asked_limits = limits
        self._worker = site.worker = WorkerProcess(reactor)
        self.lobby = Lobby(
            reactor,
            worker=self._worker,
            launcher=lambda *orders: self._built_ins(*orders),
            on_shutdown=self.stop,
            address=self._lan_address,
            public_url=site.public_url,
            workshop=site.workshop,
            limits=within_reach(limits),
            **options,
        )
        self.ladder, handlers = None, practice_handlers(assignment)
        self.classroom: Classroom | None = None
        self._marker: MarkerProcess | None = None
        if ladder:
            # Its rating library would slow every other server's start by a tenth of a second.
            from diamondmine.server.ladder.ladder import Ladder
            from diamondmine.server.requests.ladder import ladder_handlers

            self.ladder = Ladder(self.lobby, ladder, WorkerThread(reactor))
            handlers |= ladder_handlers(self.ladder)
        if classroom:
            room = self.classroom = Classroom(classroom, self.lobby.limits)
            marker = self._marker = MarkerProcess(reactor, room.folder, scheduler, ladder)
            disk = WorkerThread(reactor)
            course = self._open_course(site, room, disk)
            of_the_class = self.lobby, room, disk, site.lend, marker.wake, course
            if self.ladder:
                from diamondmine.server.requests.kept import ClassAndLadderOps

                class_ops: ClassOps = ClassAndLadderOps(self.ladder, self._call, *of_the_class)
            else:
                class_ops = ClassOps(*of_the_class)
            marker.start(class_ops.hear)
            handlers |= class_ops.handlers()
        self._listener = Listener(self.lobby, site, Ops(handlers))
        self._hosts: list[str] = []
        self._hosts_at = -inf

    def listen(self, host: str | None, port: int) -> None:
        self._port = listen(self._reactor, self._listener, host, port)
        bound = self._port.getHost()
        self.host: str = bound.host
        self.port: int = bound.port
        self.everywhere = self.host in ("::", "0.0.0.0")
        self.local_host = {"0.0.0.0": "127.0.0.1", "::": "::1" if host else "127.0.0.1"}.get(
            self.host, self.host
        )
        self._built_ins = Processes(self._reactor, self.local_host, self.port, self.lobby.password)

    def lan_hosts(self) -> list[str]:
        """By which other machines reach it. A laptop's change as it moves between networks."""
        if not self.everywhere:
            return [] if ip_address(self.host).is_loopback else [self.host]
        if time.monotonic() > self._hosts_at + _ADDRESS_SECONDS:
            self._hosts, self._hosts_at = lan_addresses(), time.monotonic()
        return self._hosts

    def run(self, ready: Callable[[], object]) -> None:
        """When `ready` is called the reactor has the signals, so they end us cleanly."""
        if (held := self.lobby.limits) != self._asked_limits:
            log.info(
                "this system's select() watches few sockets, so the limits are "
                "%d connections and %d built-in miners; Linux and macOS take more",
                held.connections,
                held.all_miners,
            )
        self._reactor.callWhenRunning(ready)
        # What start-up made is never garbage, so the collector need not pause over it.
        gc.freeze()
        self._reactor.addSystemEventTrigger(
            "before", "shutdown", lambda: Deferred.fromCoroutine(self._wind_up())
        )
        self._reactor.run()

    def stop(self) -> None:
        self._reactor.callFromThread(self._stop)

    def _open_course(self, site: Site, room: Classroom, disk: WorkerThread) -> "Course | None":
        """Makes the class a course site's tool, if it can be one. Raises BadInput."""
        missing = what_is_missing(site.public_url)
        if (file := room.folder / LTI).exists():
            read_settings(room.folder)
            if missing:
                raise BadInput(f"{file} needs {missing}")
        if missing or not site.public_url:
            return None
        from diamondmine.server.lti.course import Course
        from diamondmine.server.net.lti_pages import LtiPages
        from diamondmine.server.net.outgoing import fetch

        reactor = self._reactor
        course = Course(room, site.public_url, disk, reactor, partial(fetch, reactor), wall_clock)
        site.takers |= LtiPages(course, self.lobby.password).takers()
        return course

    def _call(self, kept: Upload, key: str) -> bool:
        """Has the marker play a kept bot."""
        order = Order(kept.id, str(kept.file), key, self.local_host, self.port, self.lobby.password)
        return self._marker is not None and self._marker.order(order)

    def _lan_address(self) -> str | None:
        return next((format_address(host, self.port) for host in self.lan_hosts()), None)

    def _stop(self) -> None:
        with suppress(ReactorNotRunning):
            self._reactor.stop()

    async def _wind_up(self) -> None:
        self._port.stopListening()
        if self.ladder:
            self.ladder.close()
        self.lobby.shut_down()
        self._built_ins.end()
        self._worker.end()
        if self._marker:
            self._marker.end()
        for accepted in self._listener.sockets:
            accepted.hang_up()
        deadline = time.monotonic() + _FAREWELL_SECONDS
        while self._has_loose_ends() and time.monotonic() < deadline:
            await deferLater(self._reactor, 0.01)

    def _has_loose_ends(self) -> bool:
        return bool(self._built_ins.running) or any(s.has_unsent for s in self._listener.sockets)
