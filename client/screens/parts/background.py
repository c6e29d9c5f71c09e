"""Slow work, done in order on another thread, so that a screen never waits for the server."""

import threading
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

from diamondmine.client.connection import Connection, Disconnected
from diamondmine.client.seat import Server
from diamondmine.protocol.errors import MineError, Refusal
from diamondmine.protocol.explaining import for_people
from diamondmine.protocol.replies import Message

Value = TypeVar("Value")
Failed = Callable[[MineError], object]


class Background:
    def __init__(self, server: Server, failed: Failed) -> None:
        """`failed` hears of each error that its job has no other plan for."""
        self._server, self._failed = server, failed
        self._connection: Connection | None = None
        self._jobs: SimpleQueue[Callable[[], Callable[[], object]] | None] = SimpleQueue()
        self._finished: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._sent_at: deque[float] = deque()
        threading.Thread(target=self._work, daemon=True).start()

    @property
    def busy(self) -> bool:
        return bool(self._sent_at)

    @property
    def overdue(self) -> bool:
        """Whether a person would have begun to wonder."""
        return self.busy and time.monotonic() - self._sent_at[0] > 1

    def run(
        self,
        job: Callable[[], Value],
        then: Callable[[Value], object] = lambda _: None,
        failed: Failed | None = None,
    ) -> None:
        """`then` or `failed` is called later, by `collect`, on the screen's thread."""

        def attempt() -> Callable[[], object]:
            try:
                return partial(then, job())
            except MineError as error:
                return partial(failed or self._failed, error)
            except Exception as error:
                return partial(_raise, error)

        self._sent_at.append(time.monotonic())
        self._jobs.put(attempt)

    def request(self, op: str, **fields: Any) -> Message:
        """For jobs only, since it waits."""
        if self._connection:
            try:
                self._connection.event(timeout=0)
            except Disconnected:
                self._connection.close()
                self._connection = None
        self._connection = self._connection or self._server.connect()
        try:
            return self._connection.request(op, **fields)
        except Refusal as refusal:
            raise Refusal(refusal.code, for_people(refusal.message)) from None

    def collect(self) -> bool:
        """True if any job was finished."""
        collected = False
        while not self._finished.empty():
            collected = True
            self._sent_at.popleft()
            self._finished.get()()
        return collected

    def close(self) -> None:
        self._jobs.put(None)

    def _work(self) -> None:
        while job := self._jobs.get():
            self._finished.put(job())
        if self._connection:
            self._connection.close()


def _raise(error: Exception) -> None:
    raise error
