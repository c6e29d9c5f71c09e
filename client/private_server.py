"""A server of one's own on loopback, for as long as it is needed."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from subprocess import PIPE
from tempfile import TemporaryFile

from diamondmine.commandline.children import Child, cause_of_death
from diamondmine.protocol.errors import MineError


@dataclass(frozen=True)
class PrivateServer:
    host: str
    port: int
    token: str


@contextmanager
def private_server(*options: str) -> Iterator[PrivateServer]:
    """It has no matches, and ends with us, even if we are killed."""
    token = secrets.token_hex(16)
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
        port = server.stdout.readline().rpartition(b":")[2].strip()
        if not port.isdigit():
            server.wait()
            log.seek(0)
            cause = cause_of_death(server.returncode, log.read())
            raise MineError(f"the private server did not start: {cause}")
        yield PrivateServer("127.0.0.1", int(port), token)
