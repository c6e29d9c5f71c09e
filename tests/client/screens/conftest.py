from contextlib import ExitStack, closing

import pytest

from diamondmine.client import Connection
from tests.support import running_server


@pytest.fixture
def client(tmp_path):
    """Starts `mine-client` on a terminal, in the test's own folder."""
    pytest.importorskip("termios")
    from tests.client.screens.terminal import Terminal

    with ExitStack() as stack:

        def start(*arguments, size=(80, 24), **environment):
            return stack.enter_context(closing(Terminal(arguments, size, tmp_path, environment)))

        yield start


@pytest.fixture(scope="package")
def server():
    with running_server("--miners", "0", "--log-level", "error") as server:
        yield server


@pytest.fixture
def ask(server):
    """Sends a request with the server's token. The test's matches are closed afterwards."""
    with Connection("127.0.0.1", server.port) as connection:

        def ask(op, **fields):
            return connection.request(op, token=server.token, **fields)

        yield ask
        for listing in ask("list")["matches"][1:]:
            connection.exchange({"op": "close", "match": listing["match"], "token": server.token})
