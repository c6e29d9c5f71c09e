"""The library and `mine-client bot`, against a real server."""

import json
import os
import re
import socket
import subprocess
import sys

import pytest

from diamondmine.client import Connection, Disconnected, MineError, play_mine, play_wumpus
from tests.recordings import unpack
from tests.support import command, eventually, running_server

HALL = "######\n#.S*E#\n######"
BOT = """
from diamondmine.client import Action, Strategy

def leave(miner):
    while not miner.exit():
        miner.move() or miner.turn("left")

class Broken(Strategy):
    def decide(self, player):
        return {}[player]
"""


@pytest.fixture(scope="module")
def server():
    with running_server("--miners", "0", "--log-level", "error") as server:
        yield server


@pytest.fixture
def owner(server):
    with Connection("127.0.0.1", server.port) as owner:
        yield owner


def dig(miner):
    while miner.look() != "store":
        miner.turn("left")
    miner.say("in\nto the store")
    assert miner.move() and miner.in_store and miner.stock == {"hammers": 1, "chisels": 1}
    assert (miner.pickup("diamond"), miner.error) == (False, "no_tools")
    assert all(map(miner.pickup, ("hammer", "chisel", "diamond")))
    assert all(map(miner.give_back, ("hammer", "chisel")))
    assert miner.move() and miner.position_ahead == (4, 1) and miner.exit()


def test_a_bot_plays_through_real_cuts_and_fetches_its_recording(server, tmp_path, monkeypatch):
    send, sent = Connection.send, []

    def cutting(self, request):
        send(self, request)
        sent.append(request["op"])
        if sent[-2:] in (["pickup", "pickup"], ["return", "move"]):
            self.close()

    monkeypatch.setattr(Connection, "send", cutting)
    file = tmp_path / "game.mine"
    result = play_mine(dig, server.address, maze_text=HALL, step_delay_ms=1, seed=1, record=file)
    assert (result["carried_out"], result["miners"][0]["actions"]) == (1, 10)
    assert result["miners"][0]["say"] == "in?to the store"
    assert sent.count("hello") > 3
    assert list(unpack(file.read_bytes(), "").views())[-1]["result"]["miners"] == result["miners"]


def test_a_stopped_round_calls_the_bot_afresh_and_giving_up_frees_the_seat(
    server, owner, monkeypatch, tmp_path
):
    created = owner.request("create", game="mine", maze_text=HALL, seats=1, key="k")
    for name, value in {"HOST": "127.0.0.1", "PORT": server.port, "KEY": "k"}.items():
        monkeypatch.setenv(f"MINE_{name}", str(value))
    monkeypatch.setenv("MINE_MATCH", created["match"])
    rounds = []

    def bot(miner):
        rounds.append(miner.percept["round"])
        if len(rounds) == 1:
            owner.request("stop", match=created["match"], token=created["token"])
            miner.look()
            pytest.fail("the round went on")

    assert "gave up its seat" in play_mine(bot, record=tmp_path / "game")["miners"][0]["why"]
    assert not unpack((tmp_path / "game").read_bytes(), "").cut_short
    assert rounds == [1, 2]


def script(code, server, **environment):
    variables = os.environ | {"MINE_HOST": "127.0.0.1", "MINE_PORT": str(server.port)} | environment
    words = [sys.executable, "-c", f"from diamondmine.client import *\n{BOT}\n{code}"]
    return subprocess.Popen(words, env=variables, stderr=subprocess.PIPE, text=True)


@pytest.mark.parametrize("way", ["play_mine", "crew", "my.py:leave"])
def test_bots_stay_for_their_rounds_and_a_stopped_one_does_not_count(server, owner, tmp_path, way):
    settings = {"maze_text": "S...E", "clock": "lockstep", "pace_ms": 60_000, "turn_timeout_ms": 0}
    about = {"match": owner.request("create", game="mine", seed=1, **settings)["match"]}
    about["token"] = server.token
    (tmp_path / "my.py").write_text(BOT)
    if way == "play_mine":
        bot = script("play_mine(leave)", server, MINE_MATCH=about["match"], MINE_ROUNDS="2")
    else:
        words = ["bot", server.address, "--match", about["match"], "--rounds", "2", "--miners", "2"]
        bot = subprocess.Popen([command("mine-client"), *words, "--strategy", way], cwd=tmp_path)

    def start():
        def ready():
            return sum(m["ready"] for m in owner.request("snapshot", **about)["view"]["miners"])

        eventually(lambda: ready() == (1 if way == "play_mine" else 2))
        owner.request("start", **about)

    with bot:
        start()
        owner.request("stop", **about)
        owner.request("configure", pace_ms=0, **about)
        for _ in range(2):
            start()
            assert owner.request("result", match=about["match"])["result"]["out"]
    assert bot.returncode == 0


def test_a_wrong_count_of_rounds_is_named(monkeypatch):
    monkeypatch.setenv("MINE_ROUNDS", "three")
    with pytest.raises(MineError, match="MINE_ROUNDS must be a whole number"):
        play_mine(dig)


def test_a_practice_bot_prints_its_link_and_one_sentence_when_the_server_goes():
    code = """
import diamondmine.client.seat as seat, itertools, sys, time, types
seat.time = types.SimpleNamespace(monotonic=itertools.count(step=10).__next__, sleep=time.sleep)
def linger(miner):
    print("in", file=sys.stderr)
    while True: miner.wait()
play_mine(linger)"""
    with running_server("--miners", "0") as server, script(code, server) as bot:
        assert bot.stderr.readline().endswith(f"Watch: http://{server.address}/#match=m1\n")
        bot.stderr.readline()
        server.kill()
        told = bot.stderr.read()
    assert re.fullmatch(r"The server at \S+ went away, and did not come back within 15 s.\n", told)
    assert bot.returncode == 1


def test_a_slip_in_the_bot_keeps_its_traceback(server):
    with script("play_mine(lambda miner: miner.turn('up'))", server) as bot:
        assert "Traceback" in bot.stderr.read()


def test_a_bot_that_sat_at_a_breakpoint_is_told_of_the_idle_limit(server, owner, capsys):
    def dawdle(miner):
        match = owner.request("list")["matches"][-1]["match"]
        owner.request("configure", match=match, token=server.token, idle_ms=1)
        owner.request("result", match=match)
        miner.look()

    play_mine(dawdle, server.address)
    assert "turn the idle limit off: play_mine(..., idle_ms=0)" in capsys.readouterr().err


def test_a_drawing_of_any_size_reaches_the_view_and_the_recording(server, tmp_path):
    cells = [(x, y, "green", 1234567890) for x in range(-1, 30) for y in range(30)]

    def paint(miner):
        miner.draw([(1, 1, "red")], clear=True)
        miner.draw(iter(cells), path=[(1, 1)] * 5000)
        for _ in range(8):
            miner.wait()

    maze, file = "\n".join(["SE" + "." * 28, *["." * 30] * 29]), tmp_path / "game"
    play_mine(paint, server.address, maze_text=maze, step_delay_ms=0, record=file)
    drawing = list(unpack(file.read_bytes(), "").views())[-1]["miners"][0]["drawing"]
    assert sorted(drawing["cells"]) == [[x, y, "green", "12345678"] for x, y, *_ in cells[30:]]
    assert len(drawing["path"]) == 400


def test_a_hunter_must_finish_its_hunt(server):
    with pytest.raises(ValueError, match="before its hunt had an outcome"):
        play_wumpus(lambda hunter: None, server.address)


def test_nobody_listening_is_one_clear_error():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(Disconnected, match=r"nobody is listening on 127\.0\.0\.1:"):
            Connection(*unused.getsockname())


def bot_command(server, owner, folder, strategy, **settings):
    (folder / "my.py").write_text(BOT)
    match = owner.request("create", game="mine", seats=3, **settings)["match"]
    options = ["--match", match, "--miners", "3", "--strategy", strategy, "--team", "blue"]
    arguments = [command("mine-client"), "bot", server.address, *options, "--json"]
    return subprocess.run(arguments, cwd=folder, capture_output=True, text=True, timeout=100)


@pytest.mark.parametrize("strategy", ["crew", "my.py:leave"])
def test_the_bot_command_gets_its_threads_out_of_a_corridor(server, owner, tmp_path, strategy):
    run = bot_command(server, owner, tmp_path, strategy, maze_text="S....E", step_delay_ms=1)
    assert json.loads(run.stdout)["teams"][0].items() >= {"team": "blue", "out": 3}.items()


def test_the_bot_command_says_so_when_it_loses_its_seats(server, owner):
    about = {"match": owner.request("create", game="mine")["match"], "token": server.token}
    arguments = [command("mine-client"), "bot", server.address, "--match", about["match"]]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as bot:
        assert "1 miner seated" in bot.stderr.readline()
        owner.request("configure", maze="warren", **about)
        assert "changed the maze" in bot.stderr.read()
    assert bot.returncode == 1


@pytest.mark.parametrize(
    ("strategy", "status", "message"),
    [
        ("my.py:Broken", 1, "my.py:10: KeyError: 1"),
        ("my.py:Missing", 2, "no Strategy or function named 'Missing'"),
        ("yours.py:Bot", 2, "yours.py: no such file"),
        ("clever", 2, "no strategy is named 'clever'"),
    ],
)
def test_a_faulty_strategy_is_named(server, owner, tmp_path, strategy, status, message):
    run = bot_command(server, owner, tmp_path, strategy)
    assert (run.returncode, message in run.stderr.splitlines()[-1]) == (status, True)
    assert "Traceback" not in run.stderr
