"""A server of one's own on loopback, for as long as it is needed."""

import os
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from subprocess import PIPE
from tempfile import TemporaryFile

from diamondmine.protocol.errors import MineError
from diamondmine.system.children import Child, cause_of_death

_START_SECONDS = 120


@dataclass(frozen=True)
class PrivateServer:
    host: str
    port: int
    token: str


@contextmanager
def private_server(*options: str) -> Iterator[PrivateServer]:
    """It has no matches, and ends with us, even if we are killed."""
    token, began = secrets.token_hex(16), time.monotonic()
    with (
        TemporaryFile() as log,
        Child(
            "diamondmine.server",
            *("--private", *options, "--host", "127.0.0.1", "--port", "0", "--log-level", "error"),
            env=os.environ | {"MINE_TOKEN": token, "MINE_PASSWORD": ""},
            stdin=PIPE,
            stdout=PIPE,
            stderr=log,
        ) as server,
    ):
        assert server.stdout
        impatience = threading.Timer(_START_SECONDS, server.kill)
        impatience.daemon = True
        impatience.start()
        port = server.stdout.readline().rpartition(b":")[2].strip()
        impatience.cancel()
        if not port.isdigit():
            server.wait()
            if time.monotonic() - began >= _START_SECONDS:
                raise MineError(f"the private server hung for {_START_SECONDS} s as it started")
            log.seek(0)
            cause = cause_of_death(server.returncode, log.read())
            raise MineError(f"the private server did not start: {cause}")
        yield PrivateServer("127.0.0.1", int(port), token)
