"""Long work for one request, done away from the reactor so that other matches go on."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Message

if TYPE_CHECKING:
    from diamondmine.server.connection import Connection

Value = TypeVar("Value")


def run_job(
    connection: Connection,
    job: Callable[[], Value],
    then: Callable[[Value], Message],
    weight: int = 1,
) -> Message | None:
    """Holds the request. `job` touches no match; `then` runs on the reactor and makes the reply."""
    lobby = connection.lobby
    if lobby.jobs + weight > lobby.limits.jobs:
        raise Refusal("limit", "The server is busy with large requests. Try again in a moment.")
    lobby.jobs += weight
    connection.working = True

    def work() -> Value:
        if connection.closed:
            raise Refusal("gone", "Nobody is waiting for this.")
        return job()

    def done(outcome: Callable[[], Value]) -> None:
        lobby.jobs -= weight
        if connection.closed:
            return
        try:
            connection.answer(then(outcome()))
        except Exception as error:
            connection.reject(error)

    lobby.worker(work, done)
    return None
