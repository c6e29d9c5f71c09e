"""Where a contest's work is done: in processes on this machine, or on a Dask cluster."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import as_completed
from contextlib import contextmanager
from functools import partial
from typing import Any, Protocol, TypeVar

from diamondmine.protocol.errors import BadInput, MineError
from diamondmine.system.pool import Pool, WorkerLost

Job = TypeVar("Job")
Done = TypeVar("Done")

_CONNECT_SECONDS = 10
_GO_ON = "the finished games are kept, and the same command goes on from there"


class Workers(Protocol):
    def __call__(
        self,
        work: Callable[[Job], Done],
        jobs: Sequence[Job],
        lost: Callable[[Job, Exception], Done],
        /,
    ) -> Iterator[Done]:
        """What `work` gives for each job, as they end. `lost` is for one whose workers die."""


@contextmanager
def local_workers(count: int) -> Iterator[Workers]:
    def do(
        work: Callable[[Job], Done], jobs: Sequence[Job], lost: Callable[[Job, Exception], Done]
    ) -> Iterator[Done]:
        for is_last_try in (False, True):
            futures = {pool.submit(partial(work, job)): job for job in jobs}
            jobs = []
            for future in as_completed(futures):
                job = futures.pop(future)
                try:
                    yield future.result()
                except WorkerLost as error:
                    jobs = [*jobs, job]
                    if is_last_try:
                        yield lost(job, error)

    with Pool(count) as pool:
        yield do


@contextmanager
def cluster_workers(address: str, warn: Callable[[str], None]) -> Iterator[Workers]:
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

    def do(
        work: Callable[[Job], Done], jobs: Sequence[Job], lost: Callable[[Job, Exception], Done]
    ) -> Iterator[Done]:
        if jobs and not client.nthreads():
            warn(f"The scheduler has no workers yet. Start some with: dask worker {address}")
        # Dask does a job again if its worker dies, or dies with the only copy of its value.
        futures = {client.submit(work, job, pure=False): job for job in jobs}
        try:
            for future in dask.as_completed(futures, loop=client.loop):
                try:
                    yield future.result()
                except dask.KilledWorker:
                    yield lost(futures[future], WorkerLost("its workers died"))
                future.release()
        except MineError:
            raise
        except Exception as error:
            cause = f"{type(error).__name__}: {error}".partition("\n")[0]
            raise MineError(f"the cluster failed ({cause}); {_GO_ON}") from None

    with client:
        yield do
