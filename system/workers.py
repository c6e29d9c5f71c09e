"""Where jobs are done: in this process, in others on this machine, or on a Dask cluster."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from diamondmine.protocol.errors import BadInput, MineError
from diamondmine.system.pool import Pool, WorkerLost

Job = TypeVar("Job")
Done = TypeVar("Done")

_CONNECT_SECONDS = 10
_GO_ON = "the finished games are kept, and the same command goes on from there"
# Workers may join a cluster at any time, so it is given work for a large one.
_LEAST_CLUSTER_WIDTH = 32


class Workers:
    """Does jobs one after another, in this process. Its subclasses do them elsewhere."""

    # How many threads it takes to keep the workers busy, if each waits for one job.
    width = 1

    @property
    def are_gone(self) -> bool:
        """Whether they will never do another job."""
        return False

    def do(
        self,
        work: Callable[[Job], Done],
        jobs: Sequence[Job],
        lost: Callable[[Job, Exception], Done],
    ) -> Iterator[tuple[Job, Done]]:
        """Yields each job with its value, as they end. `lost` values one whose workers die."""
        return ((job, work(job)) for job in jobs)

    def side_by_side(self, lead: Callable[[Job], Done], items: Sequence[Job]) -> Iterator[Done]:
        """Calls `lead`, which hands out jobs and waits, for enough items at once to fill them."""
        if self.width == 1:
            yield from map(lead, items)
            return
        waiting = SimpleQueue[Job]()
        ended = SimpleQueue[Future[Done]]()

        def take_items() -> None:
            with suppress(Empty):
                while True:
                    item, outcome = waiting.get_nowait(), Future[Done]()
                    try:
                        outcome.set_result(lead(item))
                    except BaseException as error:
                        outcome.set_exception(error)
                        return
                    finally:
                        ended.put(outcome)

        for item in items:
            waiting.put(item)
        # Unlike an executor's, these threads do not hold up Ctrl-C.
        for _ in items[: self.width]:
            threading.Thread(target=take_items, daemon=True).start()
        for _ in items:
            yield ended.get().result()


class Share(Workers):
    """Hands other workers so many jobs at a time, and no more."""

    def __init__(self, workers: Workers, width: int) -> None:
        self._workers = workers
        self.width = width

    def do(
        self,
        work: Callable[[Job], Done],
        jobs: Sequence[Job],
        lost: Callable[[Job, Exception], Done],
    ) -> Iterator[tuple[Job, Done]]:
        def do_one(job: Job) -> tuple[Job, Done]:
            (done,) = self._workers.do(work, [job], lost)
            return done

        return self.side_by_side(do_one, jobs)


class _Processes(Workers):
    def __init__(self, pool: Pool, count: int) -> None:
        self._pool = pool
        self.width = count + 1

    def do(
        self,
        work: Callable[[Job], Done],
        jobs: Sequence[Job],
        lost: Callable[[Job, Exception], Done],
    ) -> Iterator[tuple[Job, Done]]:
        ended = SimpleQueue[Future[Done]]()
        for is_last_try in (False, True):
            futures = {self._pool.submit(partial(work, job)): job for job in jobs}
            for future in futures:
                future.add_done_callback(ended.put)
            jobs = []
            while futures:
                job = futures.pop(future := ended.get())
                try:
                    yield job, future.result()
                except WorkerLost as error:
                    jobs = [*jobs, job]
                    if is_last_try:
                        yield job, lost(job, error)


class _Cluster(Workers):
    def __init__(self, dask: Any, client: Any, priority: int) -> None:
        self._priority = priority
        self._dask = dask
        self._client = client
        self.width = max(_LEAST_CLUSTER_WIDTH, sum(client.nthreads().values()) + 1)

    @property
    def are_gone(self) -> bool:
        return self._client.status in ("closing", "closed")

    def do(
        self,
        work: Callable[[Job], Done],
        jobs: Sequence[Job],
        lost: Callable[[Job, Exception], Done],
    ) -> Iterator[tuple[Job, Done]]:
        client = self._client
        try:
            # Dask does a job again if its worker dies, or dies with the only copy of its value.
            submit = partial(client.submit, pure=False, priority=self._priority)
            futures = {submit(partial(work, job)): job for job in jobs}
            for future in self._dask.as_completed(futures, loop=client.loop):
                job = futures[future]
                try:
                    yield job, future.result()
                except self._dask.KilledWorker:
                    yield job, lost(job, WorkerLost("its workers died"))
                future.release()
        except MineError:
            raise
        except Exception as error:
            cause = f"{type(error).__name__}: {error}".partition("\n")[0]
            raise MineError(f"the cluster failed ({cause}); {_GO_ON}") from None


@contextmanager
def local_workers(count: int, gives_way: bool = False) -> Iterator[Workers]:
    """With `gives_way`, other work on this machine goes first."""
    # A worker that is killed cannot remove its temporary files, so they go where we can.
    with (
        TemporaryDirectory(prefix="mine-", ignore_cleanup_errors=True) as scratch,
        Pool(count, nice=gives_way, variables={"TMPDIR": scratch}) as pool,
    ):
        yield _Processes(pool, count)


@contextmanager
def cluster_workers(
    address: str, warn: Callable[[str], None], gives_way: bool = False
) -> Iterator[Workers]:
    """With `gives_way`, other work on the cluster goes first."""
    try:
        import distributed
    except ImportError:
        raise BadInput("--scheduler needs Dask: pip install 'diamond-mine[cluster]'") from None
    dask: Any = distributed
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        # Checked first: a Client that fails on its address hangs as it is collected.
        dask.comm.get_address_host_port(address)
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise BadInput(f"{address} is not a scheduler's address: {error}") from None
    except OSError:
        raise MineError(f"no Dask scheduler answers at {address}") from None
    with client:
        if not client.nthreads():
            warn(f"The scheduler has no workers yet. Start some with: dask worker {address}")
        yield _Cluster(dask, client, priority=-1 if gives_way else 0)
