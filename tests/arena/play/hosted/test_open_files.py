import json

import pytest

from tests.arena.arena_support import STARTER, arena

resource = pytest.importorskip("resource")


def test_a_low_limit_on_open_files_is_raised_and_no_bot_is_blamed():
    """Eight bots need more than 24 files, as sixty need more than macOS's 256."""
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    options = "--maze", "first-shift", "--miners", 8, "--timeout", 60, "--json"
    run = arena(
        "run",
        *options,
        "--",
        *STARTER,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (24, hard)),
    )
    assert run.returncode == 0, run.stderr
    assert json.loads(run.stdout)["mined"] > 0
