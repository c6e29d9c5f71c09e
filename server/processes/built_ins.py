"""Runs built-in miners in child processes, where their thinking cannot delay anyone.

A crew is the miners that share a strategy in one match. It has a process to itself, unless it is
a practice's rival or a house team: hundreds of those come and go, so several share one.
"""

from __future__ import annotations

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from queue import SimpleQueue
from subprocess import PIPE, STDOUT
from typing import Any

import msgspec

from diamondmine.protocol.replies import Message
from diamondmine.protocol.text import printable
from diamondmine.server.matches.facilities import SHARING_MINERS
from diamondmine.server.timing import Alarm
from diamondmine.system.children import Child, cause_of_death, environment_without_ours

_LAST_WORDS_BYTES = 2000
# A shared process waits so long for another crew. A new one would take a core from the players.
_SPARE_SECONDS = 3


@dataclass(eq=False)
class Crew:
    process: CrewProcess
    miners: int
    # None once its match no longer wants it.
    died: Callable[[str], None] | None

    def end(self) -> None:
        """Its match takes its seats away, which ends it even if its process goes on."""
        self.died = None
        self.process.await_end(self)
        self.process.end_if_unwanted()

    def report(self, cause: str) -> None:
        died, self.died = self.died, None
        if died:
            died(f"died ({cause})")


class CrewProcess:
    """Its methods are for the reactor's thread, but for the two that run in their own."""

    def __init__(self, reactor: Any, is_shared: bool, gone: Callable[[CrewProcess], None]) -> None:
        self._reactor = reactor
        self._is_shared = is_shared
        self._gone = gone
        self._crews: dict[int, Crew] = {}
        self._numbers = count()
        self._spare = Alarm(reactor, self.stop_sharing)
        self._orders: SimpleQueue[bytes | None] = SimpleQueue()
        environment = environment_without_ours()
        self._child = Child(
            "diamondmine.client.built_in", env=environment, stdin=PIPE, stdout=PIPE, stderr=STDOUT
        )
        self._writer = threading.Thread(target=self._write_orders, daemon=True)
        self._writer.start()
        threading.Thread(target=self._read_reports, daemon=True).start()

    def has_room_for(self, miners: int) -> bool:
        taken = sum(crew.miners for crew in self._crews.values())
        return self._is_shared and taken + miners <= SHARING_MINERS

    def add(self, orders: Message, died: Callable[[str], None]) -> Crew:
        self._spare.cancel()
        number = next(self._numbers)
        self._crews[number] = Crew(self, len(orders["secrets"]), died)
        self._orders.put(json.dumps(orders | {"crew": number}).encode() + b"\n")
        return self._crews[number]

    def await_end(self, crew: Crew) -> None:
        """A process in which a crew outstays its match may have hung, so it takes no others."""

        def check() -> None:
            if crew in self._crews.values():
                self.stop_sharing()

        if self._is_shared:
            self._reactor.callLater(_SPARE_SECONDS, check)

    def end_if_unwanted(self) -> None:
        if any(crew.died for crew in self._crews.values()):
            return
        if self._is_shared:
            self._spare.set_unless_set(_SPARE_SECONDS)
        else:
            self._child.kill()

    def stop_sharing(self) -> None:
        """Takes no more crews, and ends as soon as it has none."""
        self._is_shared = False
        self.end_if_unwanted()

    def _crew_ended(self, number: int, cause: str) -> None:
        self._crews.pop(number).report(printable(cause, 200))
        self.end_if_unwanted()

    def _ended(self, cause: str) -> None:
        self._spare.cancel()
        self._gone(self)
        for crew in self._crews.values():
            crew.report(cause)

    def _write_orders(self) -> None:
        assert self._child.stdin
        with suppress(OSError), self._child.stdin as pipe:
            for line in iter(self._orders.get, None):
                pipe.write(line)
                pipe.flush()

    def _read_reports(self) -> None:
        child, last_words = self._child, b""
        assert child.stdout
        with child:
            for line in child.stdout:
                try:
                    number, cause = msgspec.json.decode(line, type=tuple[int, str])
                except (msgspec.DecodeError, UnicodeError):
                    last_words = (last_words + line)[-_LAST_WORDS_BYTES:]
                else:
                    self._reactor.callFromThread(self._crew_ended, number, cause)
            status = child.wait()
            self._orders.put(None)
            self._writer.join()
        self._reactor.callFromThread(self._ended, cause_of_death(status, last_words))


class Processes:
    """The lobby's launcher."""

    def __init__(self, reactor: Any, host: str, port: int, password: str | None) -> None:
        self._reactor = reactor
        self._server = {"host": host, "port": port, "password": password}
        self.running: list[CrewProcess] = []

    def end(self) -> None:
        """Ends those that wait for another crew."""
        for process in self.running:
            process.stop_sharing()

    def __call__(
        self,
        match: str,
        strategy: str,
        secrets: list[str],
        died: Callable[[str], None],
        draw: bool,
        shares_process: bool,
    ) -> Crew:
        roomy = (one for one in self.running if shares_process and one.has_room_for(len(secrets)))
        if (process := next(roomy, None)) is None:
            process = CrewProcess(self._reactor, shares_process, self.running.remove)
            self.running.append(process)
        orders = {"match": match, "strategy": strategy, "secrets": secrets, "draw": draw}
        return process.add(self._server | orders, died)
