"""Processes that do jobs, for the server and for contests.

The standard library's pool cannot drop a job that has begun or notice a process that hangs, is
broken for good by one that dies, and lets its processes import from the working folder.
"""

import os
import pickle
import sys
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from queue import Empty, LifoQueue, SimpleQueue
from subprocess import PIPE
from typing import Any, Self, TypeVar

from diamondmine.protocol.errors import MineError
from diamondmine.system.children import Child, cause_of_death, end_with_parent, give_way

Value = TypeVar("Value")

# A process at work gives a sign of life each beat.
_BEAT_SECONDS = 1.0
_SILENT_BEATS = 20
_ALIVE, _ENDED = "alive", "ended"


class WorkerLost(MineError):
    """A job's process died, hung or could not start. The next job gets a new one."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """Each process starts with its first job. A job and its value must pickle."""

    def __init__(
        self,
        count: int,
        *,
        seconds: float | None = None,
        nice: bool = False,
        variables: Mapping[str, str] | None = None,
    ) -> None:
        """A job that takes more than `seconds` counts as hung. `nice` lowers the priority."""
        self._variables = variables or {}
        self._has_ended = False
        self._seconds = seconds
        self._options = ["--nice"] if nice else []
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        # The last to have worked goes first, so that no process starts until it is needed.
        self._idle: LifoQueue[_Worker | None] = LifoQueue()
        for _ in range(count):
            self._idle.put(None)
        self._unfinished: set[Future[Any]] = set()
        self._feeders = [threading.Thread(target=self._feed, daemon=True) for _ in range(count)]
        for feeder in self._feeders:
            feeder.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end()

    def submit(self, job: Callable[[], Value]) -> Future[Value]:
        """The future's `cancel` works until the job is done: in mid-job it kills the process."""
        future: Future[Value] = Future()
        self._unfinished.add(future)
        future.add_done_callback(self._unfinished.discard)
        self._jobs.put((job, future))
        if self._has_ended:
            future.cancel()
        return future

    def end(self) -> None:
        """Cancels every job, and returns when the processes are gone."""
        self._has_ended = True
        for future in self._unfinished.copy():
            future.cancel()
        for _ in self._feeders:
            self._jobs.put(None)
        for feeder in self._feeders:
            feeder.join()

    def _feed(self) -> None:
        while order := self._jobs.get():
            job, future = order
            if future.cancelled():
                continue
            worker = self._idle.get()
            try:
                if worker and not worker.answers():
                    worker.end()
                    worker = None
                worker = worker or _Worker(self._options, self._variables)
                value, error = worker.do(job, future, self._seconds)
            except Exception as failure:
                value, error = None, failure
            self._idle.put(worker)
            with suppress(InvalidStateError):
                future.set_exception(error) if error else future.set_result(value)
            # An idle pool must not keep the last job's data.
            del order, job, future, value, error
        if worker := self._idle.get():
            worker.end()


class _Worker:
    """One process. A thread talks to it, since a hung process blocks whoever does."""

    def __init__(self, options: list[str], variables: Mapping[str, str]) -> None:
        # A job that goes through a set must give the same value every time.
        env = {"PYTHONHASHSEED": "0", **os.environ, **variables}
        try:
            self.process = Child(__name__, *options, env=env, stdin=PIPE, stdout=PIPE)
        except OSError as error:
            raise WorkerLost(f"a worker process could not start ({error.strerror})") from None

    def do(self, job: Callable[[], Any], future: Future[Any], seconds: float | None) -> Any:
        """The job's value and its exception."""
        news: SimpleQueue[str | bytes] = SimpleQueue()
        talker = threading.Thread(target=self._talk, args=[pickle.dumps(job), news], daemon=True)
        talker.start()
        future.add_done_callback(lambda _: news.put(_ENDED))
        # Beats are counted, not timed, so that the machine's sleep is not taken for a hang.
        beats = silent = 0
        while silent < _SILENT_BEATS and (seconds is None or beats * _BEAT_SECONDS < seconds):
            try:
                word = news.get(timeout=_BEAT_SECONDS)
            except Empty:
                silent += 1
                continue
            if isinstance(word, bytes):
                return pickle.loads(word)
            if word == _ENDED:
                break
            beats, silent = beats + 1, 0
        else:
            word = ""
        self.process.kill()
        status = self.process.wait()
        talker.join()
        fate = f"died ({cause_of_death(status)})" if word == _ENDED else "hung, and was ended"
        raise WorkerLost(f"a worker process {fate}")

    def answers(self) -> bool:
        """One that was killed while idle may not be gone yet, and must not cost the next job."""
        with suppress(WorkerLost):
            return self.process.poll() is None and bool(self.do(os.getpid, Future(), None)[0])
        return False

    def end(self) -> None:
        with suppress(OSError), self.process:
            pass

    def _talk(self, job: bytes, news: SimpleQueue[str | bytes]) -> None:
        assert self.process.stdin and self.process.stdout
        try:
            pickle.dump(job, self.process.stdin)
            self.process.stdin.flush()
            while (word := pickle.load(self.process.stdout)) == _ALIVE:
                news.put(word)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.process.wait()
            word = _ENDED
        news.put(word)


def main() -> None:
    end_with_parent()
    if "--nice" in sys.argv:
        give_way()
    # What a job prints must not get among the replies.
    replies = open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(2, 1)

    def say(word: str | bytes) -> None:
        pickle.dump(word, replies)
        replies.flush()

    def beat(done: threading.Event) -> None:
        with suppress(OSError):
            while not done.wait(_BEAT_SECONDS):
                say(_ALIVE)

    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            done = threading.Event()
            heart = threading.Thread(target=beat, args=[done], daemon=True)
            job = pickle.load(sys.stdin.buffer)
            heart.start()
            outcome = _outcome_of(job)
            done.set()
            heart.join()
            say(outcome)
    os._exit(0)


def _outcome_of(job: bytes) -> bytes:
    try:
        return pickle.dumps((pickle.loads(job)(), None))
    except Exception as error:
        return pickle.dumps((None, error))


if __name__ == "__main__":
    main()
