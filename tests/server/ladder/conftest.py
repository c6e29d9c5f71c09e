import pytest

from tests.server.ladder.harness import LadderServer


@pytest.fixture
def open_ladder(tmp_path):
    """Each call is a restart."""
    servers = []

    def open_ladder(**options):
        if servers:
            servers.pop().kill()
        servers.append(LadderServer(tmp_path, **options))
        return servers[0]

    yield open_ladder
    for server in servers:
        server.kill()


@pytest.fixture
def server(open_ladder):
    return open_ladder()
