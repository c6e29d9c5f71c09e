"""Where a contest's work is done: in processes on this machine, or on a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

from diamondmine.protocol.errors import BadInput, MineError

Job = TypeVar("Job")
Done = TypeVar("Done")

_CONNECT_SECONDS = 10
_GO_ON = "the finished games are kept, and the same command goes on from there"


class Workers(Protocol):
    def __call__(self, work: Callable[[Job], Done], jobs: Sequence[Job], /) -> Iterator[Done]:
        """What `work` gives for each job, in the order in which they end."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local_workers(count: int) -> Iterator[Workers]:
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _enlist)
    others = set(multiprocessing.active_children())

    def do(work: Callable[[Job], Done], jobs: Sequence[Job]) -> Iterator[Done]:
        # The workers start here, and inherit this. Ctrl-C is for us, and we then end them.
        usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            futures = as_completed([pool.submit(work, job) for job in jobs])
        finally:
            signal.signal(signal.SIGINT, usual)
        return (future.result() for future in futures)

    try:
        yield do
    except BrokenExecutor:
        raise MineError(f"a worker process was killed; {_GO_ON}") from None
    finally:
        # A worker in a game ends the bot's processes before it goes.
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        pool.shutdown()


def _enlist() -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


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

    def do(work: Callable[[Job], Done], jobs: Sequence[Job]) -> Iterator[Done]:
        if jobs and not client.nthreads():
            warn(f"The scheduler has no workers yet. Start some with: dask worker {address}")
        # Dask does a job again if its worker dies, or dies with the only copy of its value.
        futures = dask.as_completed(
            [client.submit(work, job, pure=False) for job in jobs], loop=client.loop
        )
        try:
            for future in futures:
                yield future.result()
                future.release()
        except MineError:
            raise
        except Exception as error:
            cause = f"{type(error).__name__}: {error}".partition("\n")[0]
            raise MineError(f"the cluster failed ({cause}); {_GO_ON}") from None

    with client:
        yield do
