"""The starter bots, each against a real server."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from diamondmine.client import Connection
from tests.support import ROOT, eventually, running_server

EXAMPLES = ROOT / "examples"


def need(program):
    if not shutil.which(program):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return program


@pytest.fixture(scope="module")
def server():
    with running_server("--miners", "0", "--log-level", "error", "--password", 'ch"alk') as server:
        yield server


@pytest.fixture(params=["python", "node", "java", "c"])
def starter(request, tmp_path):
    if request.param == "python":
        # With no site packages, to show that it needs nothing installed.
        return [sys.executable, "-S", EXAMPLES / "miner.py"]
    if request.param == "node":
        return [need("node"), EXAMPLES / "miner.js"]
    if request.param == "java":
        subprocess.run([need("javac"), "-d", tmp_path, EXAMPLES / "Miner.java"], check=True)
        return [need("java"), "-cp", tmp_path, "Miner"]
    flags = ["-std=c11", "-Wall", "-Wextra", "-Werror"]
    subprocess.run([need("cc"), *flags, "-o", tmp_path / "miner", EXAMPLES / "miner.c"], check=True)
    return [tmp_path / "miner"]


def start(command, server, **environment):
    address = {"MINE_HOST": "127.0.0.1", "MINE_PORT": str(server.port), "MINE_PASSWORD": 'ch"alk'}
    return subprocess.Popen(
        command, env=os.environ | address | environment, stdout=subprocess.PIPE, text=True
    )


def test_a_starter_mines_and_leaves_in_a_given_match_and_in_its_own(starter, server):
    with Connection("127.0.0.1", server.port, 'ch"alk') as owner:
        settings = {"maze": "first-shift", "seats": 1, "clock": "lockstep", "key": "k", "seed": 3}
        given = owner.request("create", game="mine", **settings)["match"]
        with start(starter, server, MINE_MATCH=given, MINE_KEY="k", MINE_TEAM="blue") as bot:
            assert re.fullmatch(r"Out with [1-5] diamonds\.\n", bot.communicate(timeout=60)[0])
        [team] = owner.request("result", match=given)["result"]["teams"]
        assert (bot.returncode, team["team"], team["out"]) == (0, "blue", 1)
        assert team["carried_out"] > 0

        with start(starter, server) as bot:
            own = eventually(
                lambda: [
                    entry["match"]
                    for entry in owner.request("list")["matches"]
                    if entry["state"] == "running"
                ]
            )[0]
            owner.request("configure", match=own, token=server.token, step_delay_ms=0)
            assert re.match(f"Practice mine {own}.*\nOut with [1-5] ", bot.communicate()[0])


@pytest.mark.parametrize(
    ("script", "output"),
    [("library_miner.py", r"Out with [1-5] "), ("library_hunter.py", r"Won [1-9]\d of 100")],
)
def test_the_library_examples_run_with_no_server(script, output):
    run = subprocess.run([sys.executable, EXAMPLES / script], capture_output=True, text=True)
    assert re.match(output, run.stdout), run.stderr
