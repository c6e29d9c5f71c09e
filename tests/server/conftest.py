import logging

import pytest

from tests.server.harness import Server


@pytest.fixture
def server():
    return Server()


@pytest.fixture(autouse=True)
def no_hidden_faults(request, caplog):
    """The server contains its faults and logs them, which must not let a test pass."""
    yield
    if "faults" not in request.fixturenames:
        errors = [
            record for record in caplog.get_records("call") if record.levelno >= logging.ERROR
        ]
        assert not errors, caplog.text


@pytest.fixture
def faults(caplog):
    """For a test that causes faults: a function that lists those logged."""
    return lambda: [r.getMessage() for r in caplog.records if r.levelno >= logging.ERROR]
