import pytest

from tests.server.ladder.harness import LadderServer
from tests.server.ladder.with_a_class import ClassLadderServer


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


@pytest.fixture
def open_class(tmp_path):
    """Each call is a restart, after which the students still know their keys."""
    servers = []

    def open_class(**options):
        if servers:
            servers[-1].kill()
        servers.append(ClassLadderServer(tmp_path, **options))
        servers[-1].keys = servers[0].keys
        return servers[-1]

    yield open_class
    servers[-1].kill()


@pytest.fixture
def term(open_class):
    server = open_class()
    server.take_roster()
    return server
