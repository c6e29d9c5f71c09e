"""The process that does a server's long jobs. In a thread they would contend for the GIL."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from diamondmine.protocol.errors import Refusal
from diamondmine.system.pool import Pool, WorkerLost

log = logging.getLogger(__name__)

Job = Callable[[], Any]

# Many times what the longest job takes on a busy machine.
_JOB_SECONDS = 300


class WorkerProcess:
    """The lobby's worker."""

    def __init__(self, reactor: Any) -> None:
        self._reactor = reactor
        self._pool = Pool(1, seconds=_JOB_SECONDS, nice=True)

    def __call__(self, job: Job, done: Callable[[Job], None]) -> Any:
        return Work(self._reactor, self._pool.submit(job), done)

    def end(self) -> None:
        self._pool.end()


class WorkerThread:
    """For jobs that wait for the disk, one at a time."""

    def __init__(self, reactor: Any) -> None:
        self._reactor = reactor
        self._thread = ThreadPoolExecutor(1)

    def __call__(self, job: Job, done: Callable[[Job], None]) -> Any:
        return Work(self._reactor, self._thread.submit(job), done)


class Work:
    """A job that was handed in. After `cancel`, its `done` is never called."""

    def __init__(self, reactor: Any, future: Future[Any], done: Callable[[Job], None]) -> None:
        self._future = future
        self._done: Callable[[Job], None] | None = done
        future.add_done_callback(lambda _: reactor.callFromThread(self._finish))

    def cancel(self) -> None:
        self._done = None
        self._future.cancel()

    def _finish(self) -> None:
        if self._done and not self._future.cancelled():
            if isinstance(lost := self._future.exception(), WorkerLost):
                log.error("%s; the next job gets a new one", lost)
            self._done(self._outcome)

    def _outcome(self) -> Any:
        try:
            return self._future.result()
        except WorkerLost as lost:
            raise Refusal("internal", f"The request was lost: {lost}. Try again.") from None
