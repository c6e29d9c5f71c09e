import json
import os
import re
import signal
import subprocess
import sys
from functools import partial

import pytest
from click.testing import CliRunner
from wcwidth import wcswidth

from diamondmine.arena.cli import mine_arena
from diamondmine.client.connection import Connection
from diamondmine.mazes.generating import maze_of_kind
from diamondmine.protocol.errors import BadInput, MineError
from diamondmine.server.games.audit import audit
from tests.arena.arena_support import STARTER, arena, bot, is_alive, pids_in, scripted
from tests.recordings import unpack
from tests.support import command, eventually

MINE = "--maze", "first-shift", "--seed", "1"
OWN = """\
from diamondmine.client import Action, Strategy

class Spinner(Strategy):
    def decide(self, player):
        print("spinning")
        return Action.LEFT

class Broken(Strategy):
    def decide(self, player):
        return 1 / 0

class Vague(Strategy):
    def decide(self, player):
        return "move"

class Quitter(Strategy):
    def decide(self, player):
        raise SystemExit

class Looper(Strategy):
    def decide(self, player):
        while True: pass

class Sleeper(Spinner):
    def hear(self, *heard):
        __import__("time").sleep(600)

class Dauber(Spinner):
    def draw(self, player):
        return {"cells": [(1, 1, "puce")]}

class Defiant(Strategy):
    def decide(self, player):
        while True:
            try: __import__("time").sleep(600)
            except: pass

class Fickle(Strategy):
    def decide(self, player):
        return Action[next(iter({"MOVE", "LEFT", "RIGHT", "LOOK", "WAIT", "EXIT", "MINE"}))]

class Deaf(Strategy):
    def decide(self, player):
        return Action.MOVE

    def hear(self, player, action, percept):
        assert percept["ms_left"] > 59_000

def glance(miner):
    miner.look()
"""


def run(*arguments):
    words = ["run", *MINE, *map(str, arguments)]
    return CliRunner().invoke(mine_arena, words, standalone_mode=False, catch_exceptions=False)


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    (tmp_path / "own.py").write_text(OWN)
    return tmp_path / "own.py"


def test_the_same_seed_gives_the_same_recording_whatever_the_hash_seed(tmp_path):
    for name in "12":
        played = arena(
            "run", *MINE, "--json", "--record", tmp_path / name,
            env=os.environ | {"PYTHONHASHSEED": name},
        )  # fmt: skip
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()
    assert json.loads(played.stdout)["out"] == 8
    assert arena("verify", tmp_path / "1", "--json").stdout == played.stdout


def test_a_recording_replaces_a_file_only_when_forced(tmp_path):
    (path := tmp_path / "game.mine").write_text("precious")
    with pytest.raises(BadInput, match="already exists"):
        run("--record", path)
    assert path.read_text() == "precious"
    run("--record", path, "--force")
    assert path.read_bytes().startswith(b"\x1f\x8b")


def test_a_strategy_from_a_file_plays_and_its_prints_stay_out_of_the_json(own, capfd):
    played = run("--strategy", f"{own}:Spinner", "--minutes", 0.01, "--json")
    assert [miner["actions"] for miner in json.loads(played.stdout)["miners"]] == [6] * 8
    assert "spinning" in capfd.readouterr().err


def test_a_function_from_a_file_plays(own):
    played = run("--strategy", f"{own}:glance", "--miners", 2, "--timeout", 60, "--json")
    assert [miner["actions"] for miner in json.loads(played.stdout)["miners"]] == [1, 1]


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("Broken", "own.py:10: ZeroDivisionError"),
        ("Vague", "own.py:13: decide must return an Action, not 'move'"),
        ("Quitter", r"own.py:18: it called sys.exit\(\)"),
        ("Looper", "own.py:22: it is here after 1 s"),
        ("Sleeper", "own.py:26: it is here"),
        ("Dauber", "own.py:29: .*'puce' is no colour"),
    ],
)
def test_a_strategy_that_fails_gets_its_line_its_seed_and_its_recording(own, name, told):
    timeout, file = 1 if "is here" in told else 60, own.with_name("game.mine")
    played = run("--strategy", f"{own}:{name}", "--timeout", timeout, "--record", file)
    assert played.return_value == 1 and re.search(told, played.stderr)
    assert "seed 1:" in played.stdout
    assert audit(unpack(file.read_bytes(), name), name).miners[1].state == "removed"


def test_a_loop_that_catches_everything_is_ended_too(own):
    played = arena("run", *MINE, "--strategy", f"{own}:Defiant", "--timeout", 3)
    assert played.returncode == 1
    assert "own.py:35: it is here" in played.stderr


def test_rivals_play_on_when_a_strategy_fails_as_they_do_over_sockets(own):
    (own.parent / "bot.toml").write_text('strategy = "own.py:Deaf"')
    game = "--against", "solo", "--miners", 2, "--minutes", 1, "--timeout", 60, "--json"
    inside, outside = (
        json.loads(run(*way, *game).stdout)["teams"]
        for way in (("--strategy", f"{own}:Deaf"), ("--bot", own.parent))
    )
    assert inside[0] == outside[0] and inside[0]["carried_out"] > 0


def test_a_strategy_that_goes_through_a_set_plays_one_game_on_every_route(own):
    (own.parent / "bot.toml").write_text('strategy = "own.py:Fickle"')
    game = "run", *MINE, "--miners", 1, "--minutes", 0.01, "--timeout", 60, "--force", "--record"
    file, strategy, games = own.with_name("game.mine"), ("--strategy", f"{own}:Fickle"), set()
    for way in (strategy, strategy, (*strategy, "--debug"), ("--bot", own.parent)):
        assert arena(*game, file, *way).returncode == 0
        records = unpack(file.read_bytes(), "").records
        games.add(str([step["request"] for r in records for step in r.get("steps", ())]))
    assert len(games) == 1


def test_two_folders_meet_and_wide_names_line_up(tmp_path):
    for name in ("mine", "鉱夫たち"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "bot.toml").write_text(f"command = {json.dumps(STARTER)}")
    rivals = "--against", tmp_path / "鉱夫たち", "--minutes", 0.1, "--timeout", 60
    heading, *rows = run("--bot", tmp_path / "mine", *rivals).stdout.splitlines()[2:5]
    assert {row.split()[1] for row in rows} == {"bot", "鉱夫たち"}
    assert {wcswidth(row) for row in rows} == {len(heading)}


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["--miners", 500], "do not fit"),
        (["--step-delay", 0], "1 or more"),
        (["--strategy", "wall", "--", "true"], "not both"),
        (["--against", "nobody"], "file.py:Name or a bot's folder"),
        (["--crew"], "is for a bot's command"),
        (["--", "no-such-bot"], "could not be started .no-such-bot: No such file"),
    ],
)
def test_mistakes(arguments, told):
    with pytest.raises(MineError, match=told):
        run(*arguments)


def test_a_command_runs_one_miner_and_its_last_prints_are_shown():
    played = run("--json", "--timeout", 60, "--", *STARTER)
    result = json.loads(played.stdout)
    assert (len(result["miners"]), result["out"], played.return_value) == (1, 1, 0)
    assert f"Out with {result['carried_out']} diamonds." in played.stderr


def test_copies_that_fail_alike_get_one_account():
    played = run("--miners", 3, "--timeout", 60, "--", *bot("crashes_in_the_maze"))
    assert played.stderr.count("KeyError") == 1
    assert "The same befell digger-2, digger-3." in played.stderr
    assert played.return_value == 1


def test_watching_without_a_terminal_tells_the_game_beside_the_json():
    played = arena(
        "run", *MINE, "--step-delay", 1, "--timeout", 60, "--watch", "--json", "--", *STARTER
    )
    assert (played.returncode, json.loads(played.stdout)["out"]) == (0, 1)
    assert "first-shift" in played.stderr


def test_debug_has_no_time_out_and_lends_the_terminal():
    code = 'time.sleep(0.3); wire = playing(); print(input()); time.sleep(0.3); wire.ask("leave")'
    played = arena("run", "--debug", "--timeout", 0.05, "--json", "--", *scripted(code), input="hi")
    assert (played.returncode, played.stderr) == (0, "hi\n")
    assert "leave" in json.loads(played.stdout)["miners"][0]["why"]


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_signal_leaves_no_process(tmp_path, name):
    words = [command("mine-arena"), "run", "--timeout", "600", "--"]
    words += bot("leaves_children", tmp_path / "pids")
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as running:
        pids = eventually(lambda: pids_in(tmp_path / "pids"))
        running.send_signal(getattr(signal, name))
        assert not running.communicate()[1].strip()
    assert running.returncode != 0
    if name == "SIGKILL":
        eventually(lambda: not any(map(is_alive, pids)))
    assert not any(map(is_alive, pids))


def test_rivals_play_the_same_heat_with_sockets_or_without(tmp_path):
    (tmp_path / "own.py").write_text(
        "from diamondmine.client.bots.wall import WallFollower as wall"
    )
    words = "run", "--maze", "braid", "--seed", 2, "--miners", 2, "--minutes", 0.3, "--json"
    inside, outside = (
        json.loads(arena(*words, "--against", "crew", "--against", rival, cwd=tmp_path).stdout)
        for rival in ("wall", "own.py:wall")
    )
    assert inside["teams"] == outside["teams"]
    assert {team["team"] for team in inside["teams"]} == {"crew", "crew-2", "wall"}
    assert inside["diamonds"] == maze_of_kind("braid", 2).diamonds


def test_the_pages_link_can_pause_and_step_and_leaving_it_ends_the_game_at_full_speed():
    words = command("mine-arena"), "run", "--web", "--json", "--maze", "first-shift", "--", *STARTER
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(words, env=os.environ | {"BROWSER": "true"}, **pipes) as run:
        try:
            port, token = re.search(
                r":(\d+)/#match=arena&token=(\w+)", run.stderr.readline()
            ).groups()
            with Connection("127.0.0.1", int(port)) as page:
                ask = partial(page.request, match="arena", token=token)
                ask("watch")
                eventually(lambda: ask("snapshot")["view"]["state"] == "running")
                ask("pause")
                before = ask("snapshot")["view"]["ms_left"]
                ask("step")
                view = ask("snapshot")["view"]
                assert (view["state"], view["ms_left"]) == ("paused", before - 100)
            assert json.loads(run.communicate(timeout=120)[0])["reason"]
        finally:
            run.kill()
