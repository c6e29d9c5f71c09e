import pytest

from tests.server.classroom.harness import ClassServer


@pytest.fixture
def start(tmp_path):
    """Starts a server on the test's class, and stops the one before."""
    servers = []

    def start(*arguments, **options):
        for server in servers:
            server.room.close()
        servers.append(ClassServer(tmp_path / "term", *arguments, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.room.close()
