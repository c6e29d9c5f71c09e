import os
import signal

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and would pass that on to the commands under test.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """More workers than cores, since many tests wait for a bot's time to run out."""
    return os.cpu_count() + 1


@pytest.fixture(autouse=True)
def no_reactor_faults():
    """pytest-twisted would pass a test in which a callback raised, or a timer was left behind."""
    from twisted.internet import reactor
    from twisted.logger import globalLogPublisher

    events = []
    before = set(reactor.getDelayedCalls())
    globalLogPublisher.addObserver(events.append)
    yield
    globalLogPublisher.removeObserver(events.append)
    assert [event["log_failure"] for event in events if "log_failure" in event] == []
    assert set(reactor.getDelayedCalls()) <= before
