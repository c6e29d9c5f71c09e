"""A server of one's own on loopback, for as long as it is needed."""

import os
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import TemporaryFile

from diamondmine.protocol.errors import MineError


@dataclass(frozen=True)
class PrivateServer:
    host: str
    port: int
    token: str


@contextmanager
def private_server(*options: str) -> Iterator[PrivateServer]:
    """It has no matches. It ends when its standard input closes, even if we are killed."""
    token = secrets.token_hex(16)
    command = [sys.executable, "-P", "-m", "diamondmine.server", "--private", *options]
    with (
        TemporaryFile() as log,
        subprocess.Popen(
            [*command, "--host", "127.0.0.1", "--port", "0", "--log-level", "error"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            env=os.environ | {"MINE_TOKEN": token, "MINE_PASSWORD": ""},
            # Ctrl-C is for us; we then end the server in order.
            start_new_session=True,
        ) as server,
    ):
        assert server.stdin and server.stdout
        try:
            port = server.stdout.readline().rpartition(b":")[2].strip()
            if not port.isdigit():
                server.wait()
                log.seek(0)
                cause = log.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise MineError(f"the private server did not start: {cause}")
            yield PrivateServer("127.0.0.1", int(port), token)
        finally:
            server.stdin.close()
            try:
                server.wait(timeout=5)
            except subprocess.TimeoutExpired:
                server.kill()
