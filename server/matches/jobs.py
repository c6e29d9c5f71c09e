"""Long work for one request, done away from the reactor so that other matches go on."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Message
from diamondmine.server.matches.seat import Client
from diamondmine.server.matches.shares import Shares

Value = TypeVar("Value")


class Running(Protocol):
    def cancel(self) -> object: ...


# Does a job away from the reactor, and then calls back on it with a function that gives the
# job's value or raises its exception.
Worker = Callable[[Callable[[], Any], Callable[[Callable[[], Any]], None]], Running | None]

# Up to this weight, finishing a job costs less than ending its process and starting another.
_LIGHT = 4
_GAVE_WAY = Refusal("limit", "The server is busy, and others have asked for less. Try again.")


def work_at_once(job: Callable[[], Any], done: Callable[[Callable[[], Any]], None]) -> None:
    done(job)


@dataclass(eq=False)
class _Job:
    client: Client
    work: Callable[[], Any]
    then: Callable[[Any], Message]
    # The jobs are done in this order.
    turn: int
    weight: int
    end: Callable[[_Job], bool]
    running: Running | None = None

    @property
    def is_used(self) -> bool:
        """Whether somebody is known to wait for it. The owner's have turn 0, and always count."""
        return not (self.turn and self.client.input_ended)

    @property
    def is_in_play(self) -> bool:
        return False

    def drop(self, client: Client) -> None:
        self.end(self)

    def give_way(self) -> None:
        if self.end(self):
            self.client.answer(_GAVE_WAY.reply())


class Jobs:
    """The owner's come first. Addresses take turns, each for as much work as the others."""

    def __init__(self, worker: Worker, shares: Shares) -> None:
        self._worker = worker
        self._shares = shares
        self._queue: dict[_Job, None] = {}
        self._current: _Job | None = None
        self._turn = 0

    def run(
        self,
        client: Client,
        work: Callable[[], Value],
        then: Callable[[Value], Message],
        weight: int,
        owner: bool = False,
    ) -> Message | None:
        """`work` goes to another process, so it must pickle. `then` makes the reply from its value.

        A job of weight 0 takes a millisecond or two, and is done on the spot.
        """
        if not weight:
            return then(work())
        guest, demand = None if owner else client.guest, {"jobs": weight}
        self._shares.make_room(guest, demand)
        address = client.guest.address
        turns = [j.turn for j in self._queue if j.is_used and j.client.guest.address == address]
        turn = 0 if owner else max([self._turn, *turns]) + weight
        job = _Job(client, work, then, turn, weight, self._end)
        self._shares.note(job, guest, demand)
        self._queue[job] = None
        client.awaiting, client.working = job, True
        self._go_on()
        return None

    def _go_on(self) -> None:
        if self._current is None and self._queue:
            job = self._current = min(self._queue, key=lambda job: (not job.is_used, job.turn))
            self._turn = max(self._turn, job.turn)
            job.running = self._worker(job.work, lambda outcome: self._done(job, outcome))

    def _done(self, job: _Job, outcome: Callable[[], Any]) -> None:
        self._current = None
        if self._end(job):
            try:
                job.client.answer(job.then(outcome()))
            except Exception as error:
                job.client.reject(error)
        self._go_on()

    def _end(self, job: _Job) -> bool:
        """Returns whether it was still to be answered."""
        if job not in self._queue:
            return False
        del self._queue[job]
        self._shares.release(job)
        job.client.awaiting = None
        if job is self._current and job.running and job.weight > _LIGHT:
            self._current = None
            job.running.cancel()
            self._go_on()
        return True
