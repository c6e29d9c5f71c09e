"""The process that does a server's long jobs. In a thread they would contend for the GIL."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

Job = Callable[[], Any]


class WorkerProcess:
    """The lobby's worker. It starts at the first job, and ends when its standard input closes."""

    def __init__(self, reactor: Any) -> None:
        self._reactor = reactor
        self._jobs: SimpleQueue[tuple[Job, Callable[[Job], None]]] = SimpleQueue()
        self._process: subprocess.Popen[bytes] | None = None
        threading.Thread(target=self._feed, daemon=True).start()

    def __call__(self, job: Job, done: Callable[[Job], None]) -> None:
        self._jobs.put((job, done))

    def end(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            process.wait()

    def _feed(self) -> None:
        while True:
            self._do(*self._jobs.get())

    def _do(self, job: Job, done: Callable[[Job], None]) -> None:
        outcome: Future[Any] = Future()
        try:
            value, failure = self._exchange(job)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            self.end()
            failure = error
        if failure:
            outcome.set_exception(failure)
        else:
            outcome.set_result(value)
        self._reactor.callFromThread(done, outcome.result)

    def _exchange(self, job: Job) -> Any:
        process = self._process
        if process is None or process.poll() is not None:
            process = self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                # Ctrl-C is for the server, which then ends us.
                start_new_session=True,
            )
        assert process.stdin and process.stdout
        pickle.dump(job, process.stdin)
        process.stdin.flush()
        return pickle.load(process.stdout)


def main() -> None:
    jobs: SimpleQueue[Job] = SimpleQueue()

    def listen() -> None:
        """Apart from the work, so that we end with the server even in the middle of a job."""
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                jobs.put(pickle.load(sys.stdin.buffer))
        os._exit(0)

    if sys.platform != "win32":
        os.nice(10)
    threading.Thread(target=listen, daemon=True).start()
    while True:
        sys.stdout.buffer.write(_outcome_of(jobs.get()))
        sys.stdout.buffer.flush()


def _outcome_of(job: Job) -> bytes:
    try:
        return pickle.dumps((job(), None))
    except Exception as error:
        return pickle.dumps((None, error))


if __name__ == "__main__":
    main()
