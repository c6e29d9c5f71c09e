"""The commands on a Windows Python, as the README's quick start sets them up."""

import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE

import pytest

from diamondmine.client import Connection
from tests.platforms.wine import BASE, ENVIRONMENT, READY, VENV, missing, windows_path
from tests.server.ladder.harness import write_settings
from tests.support import ROOT, eventually

SMALL = "--maze", "first-shift"
# On a busy machine, Wine can take many seconds to start a process. This matters only on failure.
SECONDS = 600
PATIENT = "--timeout", SECONDS
# With the environment activated, and without: then `python` is one that lacks the library.
ACTIVATED = {"WINEPATH": f"{windows_path(VENV / 'Scripts')};{windows_path(BASE)}"}
NOT_ACTIVATED = {"WINEPATH": windows_path(BASE)}


@pytest.fixture(scope="module", autouse=True)
def wine():
    """Starts Wine's own services, which would else hold a test's pipes. They end soon after."""
    if lacking := missing():
        pytest.skip(f"it takes {lacking}")
    if not READY.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("run `make wine` first")
    quiet = {"env": os.environ | ENVIRONMENT, "stdout": DEVNULL, "stderr": DEVNULL}
    with subprocess.Popen(["wine", "cmd"], stdin=PIPE, **quiet):
        subprocess.run(["wine", "cmd", "/c", "exit"], stdin=DEVNULL, timeout=SECONDS, **quiet)
        yield


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Its name has what users' names have. No process may be left in it."""
    (folder := tmp_path / "Zoë's class").mkdir()
    monkeypatch.chdir(folder)
    yield folder
    eventually(lambda: not pythons_in(folder), SECONDS)


def pythons_in(folder):
    """The command line of each Windows Python that works there, by its process id."""
    found = {}
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "cwd").readlink().is_relative_to(folder):
                found[int(process.name)] = (process / "cmdline").read_text(errors="replace")
    return {pid: line for pid, line in found.items() if "python.exe" in line}


@contextmanager
def started(name, *words, path=ACTIVATED):
    arguments = ["wine", VENV / "Scripts" / f"{name}.exe", *map(str, words)]
    pipes = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE, "encoding": "cp1252"}
    with subprocess.Popen(arguments, env=os.environ | ENVIRONMENT | path, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def run(name, *words, **options):
    with started(name, *words, **options) as process:
        told, errors = process.communicate(timeout=2 * SECONDS)
    assert process.returncode == 0 and "Traceback" not in errors, told + errors
    return told


@contextmanager
def server(*options):
    usual = "--host", "127.0.0.1", "--port", 0, "--token", "owner"
    with started("mine-server", *usual, *options) as process:
        line = process.stdout.readline()
        assert line, process.stderr.read()
        process.port = int(line.rpartition(":")[2])
        process.address = f"127.0.0.1:{process.port}"
        yield process


def test_play():
    options = *SMALL, "--miners", 2, "--step-delay", 2, "--seed", 1, "--json"
    result = json.loads(run("mine-client", "play", "mine", *options))
    assert (result["mined"], result["out"]) == (result["diamonds"], 2)


def test_a_server_with_a_remote_bot_a_recording_and_a_job(folder):
    options = *SMALL, "--miners", 0, "--seats", 1, "--step-delay", 0, "--record", "games"
    with server(*options) as hosting, Connection("127.0.0.1", hosting.port) as wire:
        assert wire.request("hello", protocol=1)["limits"]["connections"] == 400
        with started("mine-client", "bot", hosting.address):
            result = wire.request("result", match="main")["result"]
        assert (result["mined"], result["out"]) == (result["diamonds"], 1)
        assert wire.request("walk", steps=20000)["result"]["walkers"][0]["steps"] == 20000
        [recording] = eventually(lambda: list(folder.glob("games/*.mine")), SECONDS)
    run("mine-arena", "verify", recording.relative_to(folder))


def test_a_library_bot_finds_the_library_though_python_lacks_it():
    shutil.copy(ROOT / "examples" / "library_miner.py", "bot.py")
    words = "run", *SMALL, *PATIENT, "--miners", 1, "--seed", 2, "--json", "--", "python", "bot.py"
    assert json.loads(run("mine-arena", *words, path=NOT_ACTIVATED))["out"] == 1


def test_a_new_bot_passes_its_check_and_plays_a_ladder_heat(folder):
    run("mine-arena", "new", "python", "my bot")
    run("mine-arena", "check-bot", *PATIENT, "--only", "corridor", "--bot", "my bot")
    heats = {"miners": 1, "minutes": 0.05, "heat_size": 2, "width": 9, "height": 9}
    times = dict.fromkeys(("join_seconds", "bank_seconds", "grace_seconds"), SECONDS)
    write_settings(folder / "term", **heats, **times, fill_seconds=0)
    with server("--miners", 0, "--ladder", "term") as hosting:
        options = "--name", "Zoë", "--games", 1, "--json", "--bot", "my bot"
        [heat] = json.loads(run("mine-arena", "ladder", hosting.address, *options))["heats"]
    assert {place["name"]: place["forfeit"] for place in heat["places"]}["Zoë"] is None


def test_the_example_contest(folder):
    shutil.copytree(ROOT / "examples", "examples")
    file = Path("examples/contest/contest.toml")
    # One entrant of each sort, and one short game each: Wine takes a second to start a process.
    brief = 'sandbox = false\nmazes = ["seam.txt"]\nseeds = [1]'
    brief += f"\njoin_timeout_ms = {SECONDS}000\ngame_timeout_ms = {SECONDS}000"
    text = re.sub("mazes = .*\nseeds = .*", brief, file.read_text())
    text = re.sub("loners = .*", "", text)
    file.write_text(text.replace("minutes = 1\nskills = true", "minutes = 0.1"))
    words = "contest", file, "--html", "report.html", "--json"
    standings = json.loads(run("mine-arena", *words))["standings"]
    faults = {standing["name"]: standing["faults"] for standing in standings}
    assert faults == {"crew": 0, "starter": 0, "lefty": 0, "hasty": 1}
    # That one is the example of a bot that crashes in mid-game.
    assert "still in the maze" in (folder / "report.html").read_text("utf-8")


def test_a_killed_server_leaves_no_miners(folder):
    with server() as hosting:
        with Connection("127.0.0.1", hosting.port) as wire:
            eventually(lambda: wire.request("list")["matches"][0]["state"] == "running", SECONDS)
        assert any("built_in" in line for line in pythons_in(folder).values())


def test_a_killed_arena_leaves_no_bot(folder):
    Path("bot.py").write_text("import time\nopen('begun', 'w')\ntime.sleep(9999)\n")
    with started("mine-arena", "run", *SMALL, *PATIENT, "--", "python3", "bot.py"):
        eventually(Path("begun").exists, SECONDS)
        assert any(
            line.count("bot.py") and "mine-arena" not in line
            for line in pythons_in(folder).values()
        )
