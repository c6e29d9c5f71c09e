"""What the tests of mine-arena share."""

import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from diamondmine.arena.cli import mine_arena
from diamondmine.arena.play.headless import play, set_up_teams, start_recording
from diamondmine.arena.play.hosted.sandbox import check_sandbox
from diamondmine.protocol.errors import BadInput
from diamondmine.server.games.transcript import pack
from tests.support import ROOT, command

BOTS = Path(__file__).with_name("bots")
STARTER = sys.executable, "-S", str(ROOT / "examples" / "miner.py")


def bot(name, *arguments):
    return sys.executable, "-S", "-B", str(BOTS / f"{name}.py"), *map(str, arguments)


def scripted(code):
    """A bot from a few lines, which can use all of wire.py."""
    start = f"import sys; sys.path.insert(0, {str(BOTS)!r}); from wire import *"
    return sys.executable, "-S", "-B", "-c", f"{start}\n{code}"


def arena(*arguments, **options):
    words = [command("mine-arena"), *map(str, arguments)]
    return subprocess.run(words, capture_output=True, text=True, timeout=300, **options)


def invoke(*arguments):
    """mine-arena in this process, where its errors are raised."""
    words = [*map(str, arguments)]
    return CliRunner().invoke(mine_arena, words, standalone_mode=False, catch_exceptions=False)


def pids_in(path):
    return [int(word) for word in path.read_text().split()] if path.exists() else []


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def play_teams(teams, terms, *, record, strategy="crew"):
    """A game between Strategy classes, and its recording."""
    mine, rosters = set_up_teams(teams, terms)
    begun = start_recording(mine, strategy) if record else None
    return play(mine, zip(teams.values(), rosters, strict=True)), begun and pack(*begun)


def play_strategy(make, name, terms, *, record):
    return play_teams({name: make}, terms, record=record, strategy=name)


def need_a_sandbox():
    try:
        check_sandbox()
    except BadInput as error:
        pytest.skip(str(error))
