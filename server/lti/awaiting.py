"""Lets a coroutine wait for a worker's job."""

from collections.abc import Callable
from typing import TypeVar

from twisted.internet.defer import Deferred

from diamondmine.server.matches.jobs import Worker

Value = TypeVar("Value")


def outcome_of(worker: Worker, job: Callable[[], Value]) -> Deferred[Value]:
    finished = Deferred[Callable[[], Value]]()
    worker(job, finished.callback)
    return finished.addCallback(lambda outcome: outcome())
