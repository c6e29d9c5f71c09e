"""Runs a match's built-in miners in a child process, where their thinking cannot delay anyone."""

import json
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from subprocess import DEVNULL, PIPE
from typing import Any

from diamondmine.system.children import Child, cause_of_death

_LAST_WORDS_BYTES = 2000


class BuiltInProcess:
    def __init__(self, died: Callable[[str], None]) -> None:
        self.died: Callable[[str], None] | None = died
        environment = {key: value for key, value in os.environ.items() if key[:5] != "MINE_"}
        self._child = Child(
            "diamondmine.client.built_in", env=environment, stdin=PIPE, stdout=DEVNULL, stderr=PIPE
        )

    def attend(self, orders: bytes) -> str:
        """Blocks for as long as the process lives, and returns the cause of its end."""
        child, last_words = self._child, b""
        assert child.stdin and child.stderr
        with child:
            with suppress(OSError), child.stdin:
                child.stdin.write(orders)
            while words := child.stderr.read(_LAST_WORDS_BYTES):
                last_words = (last_words + words)[-_LAST_WORDS_BYTES:]
            return cause_of_death(child.wait(), last_words)

    def end(self) -> None:
        self.died = None
        self._child.kill()


class Processes:
    """The lobby's launcher."""

    def __init__(self, reactor: Any, host: str, port: int, password: str | None) -> None:
        self._reactor = reactor
        self._server = {"host": host, "port": port, "password": password}
        self.running: set[BuiltInProcess] = set()

    def __call__(
        self,
        match: str,
        strategy: str,
        secrets: list[str],
        died: Callable[[str], None],
        draw: bool = False,
    ) -> BuiltInProcess:
        orders = {"match": match, "strategy": strategy, "secrets": secrets, "draw": draw}
        encoded = json.dumps(self._server | orders).encode()
        process = BuiltInProcess(died)
        self.running.add(process)

        def ended(cause: str) -> None:
            self.running.discard(process)
            if process.died:
                process.died(f"died ({cause})")

        threading.Thread(
            target=lambda: self._reactor.callFromThread(ended, process.attend(encoded)), daemon=True
        ).start()
        return process
