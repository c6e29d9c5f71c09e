"""What tests in every folder need."""

import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from textwrap import dedent

import pytest

from diamondmine.mazes.maze import Maze, Start

ROOT = Path(__file__).resolve().parent.parent
GOLDEN = ROOT / "tests" / "golden"
ARROWS = {"^": "north", ">": "east", "v": "south", "<": "west"}


def command(name):
    """The path of one of the project's commands, in the environment that runs the tests."""
    return str(Path(sys.executable).with_name(name))


def python(code):
    """What a fresh interpreter prints."""
    return subprocess.check_output([sys.executable, "-c", code], text=True, timeout=60).strip()


def outside_files(folder, pattern="*"):
    """Parameters for other people's files, which are kept beside the checkout if anywhere."""
    paths = sorted((ROOT.parent / "shared" / folder).glob(pattern))
    missing = pytest.mark.skip(reason=f"no shared/{folder} folder beside the checkout")
    return [pytest.param(path, id=path.name) for path in paths] or [
        pytest.param(None, marks=missing)
    ]


def drawn(picture, hammers=1, chisels=1):
    """A maze from its rows, with an arrow for each start point."""
    rows = dedent(picture).split()
    starts = [
        Start(x, y, ARROWS[cell])
        for y, row in enumerate(rows)
        for x, cell in enumerate(row)
        if cell in ARROWS
    ]
    plain = str.maketrans(dict.fromkeys(ARROWS, "."))
    return Maze(tuple(row.translate(plain) for row in rows), hammers, chisels, "", tuple(starts))


@contextmanager
def running_server(*options, token="owner-token", port=0, through=(), **popen):
    """A real `mine-server` on loopback: a Popen with `port`, `address` and `token` added.

    `through` is a command that sets something up, and then becomes the server.
    """
    arguments = [
        *through,
        command("mine-server"),
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        *options,
    ]
    arguments += ["--token", token] if token else []
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, **popen) as server:
        try:
            server.port = int(server.stdout.readline().rpartition(":")[2])
            server.address, server.token = f"127.0.0.1:{server.port}", token
            yield server
        finally:
            server.terminate()


def has_ended(pid):
    try:
        return ") Z " in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return True


def eventually(condition, seconds=30):
    """The first true value of `condition()`. The time is generous: it only matters on failure."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)
    return value
