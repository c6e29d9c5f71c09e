import pytest

from tests.server.lti.harness import ToolServer
from tests.server.lti.platform import Platform


@pytest.fixture
def platform():
    return Platform()


@pytest.fixture
def start(tmp_path, platform):
    """Starts a server on the test's class, and stops the one before."""
    servers = []

    def start(*arguments, **options):
        for server in servers:
            server.room.close()
        servers.append(ToolServer(tmp_path / "term", platform, *arguments, **options))
        return servers[-1]

    yield start
    servers[-1].room.close()


@pytest.fixture
def tool(start):
    return start()
