"""The starter bots, each against a real server."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest

from diamondmine.arena.hand_ins.starters import LANGUAGES, starter
from diamondmine.client import Connection
from tests.support import ROOT, command, eventually, running_server

EXAMPLES = ROOT / "examples"


def need(program):
    if not shutil.which(program):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return program


@pytest.fixture(scope="module")
def server():
    with running_server("--miners", "0", "--log-level", "error", "--password", 'ch"alk') as server:
        yield server


@pytest.fixture(scope="module", params=[*LANGUAGES, "c++"])
def starters(request, tmp_path_factory):
    """The commands of one language's miner and hunter."""
    language, folder = request.param, tmp_path_factory.mktemp("built")
    sources = [starter(language.rstrip("+"), game) for game in ("mine", "wumpus")]
    if language == "python":
        # With no site packages, to show that it needs nothing installed.
        return [[sys.executable, "-S", source] for source in sources]
    if language == "javascript":
        return [[need("node"), source] for source in sources]
    if language == "java":
        subprocess.run([need("javac"), "-d", folder, *sources], check=True)
        return [[need("java"), "-cp", folder, source.stem] for source in sources]
    compiler = [need("cc"), "-std=c11"] if language == "c" else [need("c++"), "-x", "c++"]
    flags = ["-Wall", "-Wextra", "-Werror"]
    for source in sources:
        subprocess.run([*compiler, *flags, "-o", folder / source.stem, source], check=True)
    return [[folder / source.stem] for source in sources]


def start(command, server, **environment):
    address = {"MINE_HOST": "127.0.0.1", "MINE_PORT": str(server.port), "MINE_PASSWORD": 'ch"alk'}
    return subprocess.Popen(
        command, env=os.environ | address | environment, stdout=subprocess.PIPE, text=True
    )


def test_a_starter_mines_and_leaves_in_a_given_match_and_in_its_own(starters, server):
    miner, _ = starters
    with Connection("127.0.0.1", server.port, 'ch"alk') as owner:
        settings = {"maze": "first-shift", "seats": 1, "clock": "lockstep", "key": "k", "seed": 3}
        settings["turn_timeout_ms"] = 0
        given = owner.request("create", game="mine", **settings)["match"]
        with start(miner, server, MINE_MATCH=given, MINE_KEY="k", MINE_TEAM="blue") as bot:
            assert re.fullmatch(r"Out with [1-5] diamonds\.\n", bot.communicate(timeout=60)[0])
        [team] = owner.request("result", match=given)["result"]["teams"]
        assert (bot.returncode, team["team"], team["out"]) == (0, "blue", 1)
        assert team["carried_out"] > 0

        with start(miner, server) as bot:
            own = eventually(
                lambda: [
                    entry["match"]
                    for entry in owner.request("list")["matches"]
                    if entry["state"] == "running" and entry["game"] == "mine"
                ]
            )[0]
            owner.request("configure", match=own, token=server.token, step_delay_ms=0)
            assert re.match(f"Practice mine {own}.*\nOut with [1-5] ", bot.communicate()[0])


def test_a_starter_stays_through_a_stop_and_for_its_rounds(starters, server):
    with Connection("127.0.0.1", server.port, 'ch"alk') as owner:
        settings = {"maze": "first-shift", "clock": "lockstep", "seed": 3, "pace_ms": 60_000}
        about = {"match": owner.request("create", game="mine", **settings)["match"]}
        about["token"] = server.token

        def start_when_ready(**changes):
            eventually(lambda: [m for m in view()["miners"] if m["ready"]])
            owner.request("configure", **about, **changes)
            owner.request("start", **about)

        def view():
            return owner.request("snapshot", **about)["view"]

        with start(starters[0], server, MINE_MATCH=about["match"], MINE_ROUNDS="3") as bot:
            start_when_ready(minutes=5)
            owner.request("stop", **about)
            assert "stopped" in bot.stdout.readline()
            start_when_ready(pace_ms=0, minutes=0.01)
            assert "is over" in bot.stdout.readline()
            for _ in range(2):
                start_when_ready(minutes=5)
                assert bot.stdout.readline().startswith("Out with")
        assert (bot.returncode, view()["round"]) == (0, 4)


def test_a_starter_hunter_wins_some_of_its_games(starters, server):
    with start(starters[1], server, MINE_ROUNDS="100") as bot:
        assert re.match(r"Practice hunt .*\nWon [1-9]\d of 100\.", bot.communicate(timeout=60)[0])


@pytest.mark.parametrize(
    ("script", "output"),
    [("library_miner.py", r"Out with [1-5] "), ("library_hunter.py", r"Won [1-9]\d of 100")],
)
def test_the_library_examples_run_with_no_server(script, output):
    run = subprocess.run([sys.executable, EXAMPLES / script], capture_output=True, text=True)
    assert re.match(output, run.stdout), run.stderr


def test_the_mapping_miner_tells_its_own_diamonds_from_the_mines(server):
    with Connection("127.0.0.1", server.port, 'ch"alk') as owner:
        settings = {"maze": "first-shift", "clock": "lockstep", "turn_timeout_ms": 0, "seed": 3}
        match = owner.request("create", game="mine", seats=1, miners=1, **settings)["match"]
        with start(
            [sys.executable, EXAMPLES / "mapping_miner.py"], server, MINE_MATCH=match
        ) as bot:
            printed = bot.communicate(timeout=60)[0]
        result = owner.request("result", match=match)["result"]
    own, everyones = result["miners"][1]["diamonds"], result["carried_out"]
    assert own < everyones
    assert f"Out with {own} diamonds.\nAll miners together carried out {everyones} " in printed


def test_mended_bots_wait_for_a_final_s_next_round_and_start_takes_them_in():
    bots = {
        "starter": [sys.executable, "-S", EXAMPLES / "miner.py"],
        "team": [need("node"), EXAMPLES / "team.js"],
        "java": [need("java"), EXAMPLES / "Team.java"],
        "client": [command("mine-client"), "bot", "--quiet"],
    }
    options = "--final", "--miners", "1", "--minutes", "0.005", "--pace", "0"
    with running_server(*options) as server, ExitStack() as stack:
        owner = stack.enter_context(Connection("127.0.0.1", server.port))
        main = {"match": "main", "token": server.token}

        def play_a_round():
            owner.request("start", **main)
            return eventually(lambda: owner.request("snapshot", **main)["view"]["result"])

        def all_wait():
            notice = owner.request("snapshot", **main)["view"]["notice"] or ""
            return all(team in notice for team in bots)

        play_a_round()
        settings = {"MINE_MATCH": "main", "MINE_ROUNDS": "3", "MINE_MINERS": "2"}
        processes = []
        for team, words in bots.items():
            processes.append(stack.enter_context(start(words, server, MINE_TEAM=team, **settings)))
            stack.callback(processes[-1].kill)
        eventually(all_wait)
        for _ in range(2):
            sizes = {team["team"]: team["miners"] for team in play_a_round()["teams"]}
            assert sizes == {"house": 1, "starter": 1, "team": 2, "java": 2, "client": 2}
        assert [process.poll() for process in processes] == [None] * len(bots)
