"""What tests in every folder need."""

import sys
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
