"""`mine-arena ladder` against a real server."""

import json
import re
import shutil
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from click.testing import CliRunner

from diamondmine.arena.cli import mine_arena
from diamondmine.arena.entrant.keys import Keyring, key_to_play_with
from diamondmine.arena.hand_ins.starters import LANGUAGES
from diamondmine.client import Connection
from diamondmine.client.seat import Server
from diamondmine.protocol.errors import BadInput
from tests.arena.arena_support import arena, bot, invoke, scripted
from tests.line import Line
from tests.server.ladder.harness import BRIEF, write_settings
from tests.support import GOLDEN, ROOT, command, eventually, running_server
from tests.test_examples import need

WAITER = "wire = playing()\nwhile 'x' in wire.ask('wait'): pass"


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@contextmanager
def ladder_server(folder, *options, port=0, **settings):
    write_settings(
        folder, **BRIEF | {"fill_seconds": 0, "recordings_mb": 0, "grace_seconds": 0.2} | settings
    )
    usual = "--miners", "0", "--log-level", "error", "--ladder", str(folder)
    with running_server(*usual, *options, port=port) as server:
        yield server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ladder")
    with ladder_server(
        folder, minutes=0.05, bank_seconds=2, increment_ms=0, join_seconds=5
    ) as server:
        yield server


@pytest.fixture
def wire(server):
    with Connection("127.0.0.1", server.port) as connection:
        yield connection


def here(*arguments):
    words = ["ladder", *map(str, arguments)]
    return CliRunner().invoke(mine_arena, words, standalone_mode=False, catch_exceptions=False)


def test_the_four_starters_and_a_strategy_climb_it_unchanged(tmp_path):
    for program in ("node", "javac", "cc"):
        need(program)
    bots = {language: ("--bot", tmp_path / language) for language in LANGUAGES}
    for language, (_, folder) in bots.items():
        CliRunner().invoke(mine_arena, ["new", language, str(folder)], catch_exceptions=False)
    bots["strategy"] = "--strategy", f"{ROOT / 'examples' / 'library_miner.py'}:dig"
    settings = {"heat_size": 5, "minutes": 1.5, "fill_seconds": 300, "recordings_mb": 9}
    patience = {"join_seconds": 60, "bank_seconds": 120}
    with ladder_server(tmp_path / "l", "--password", "chalk", **settings | patience) as server:

        def play(name):
            options = "--name", name, "--games", 1, "--json", "--password", "chalk"
            return arena("ladder", server.address, *options, *bots[name])

        with ThreadPoolExecutor(len(bots)) as pool:
            runs = dict(zip(bots, pool.map(play, bots), strict=True))
    for name, run in runs.items():
        assert run.returncode == 0, run.stderr
        told = json.loads(run.stdout)
        assert (told["standing"]["name"], told["standing"]["heats"]) == (name, 1)
        (heat,) = told["heats"]
        assert heat["replay"] == f"http://{server.address}/#ladder&heat=1"
        assert {one["name"]: one["forfeit"] for one in heat["places"]} == dict.fromkeys(bots)
        assert sum(one["mined"] for one in heat["places"]) > 0


def test_a_heat_is_explained_and_played_again_from_its_link(tmp_path):
    team = "--strategy", f"{ROOT / 'examples' / 'team.py'}:Team"
    settings = {"miners": 2, "heat_size": 3, "minutes": 0.6, "width": 11, "recordings_mb": 9}
    with ladder_server(tmp_path, join_seconds=60, diamonds=20, **settings) as server:
        run = arena("ladder", server.address, "--name", "Ann", "--games", 1, "--json", *team)
        (heat,) = json.loads(run.stdout)["heats"]
        teams = json.loads(invoke("explain", heat["replay"], "--json").stdout)["teams"]
        again = invoke("run", "--rematch", heat["replay"], "--as", "Ann", "--json", *team)
        practice = invoke("run", "--ladder", server.address, "--json")
        with Connection("127.0.0.1", server.port) as wire:
            result = wire.request("result", match=heat["match"])["result"]
    assert heat["advice"] == next(one["advice"] for one in teams if one["team"] == "Ann") != []
    assert json.loads(again.stdout)["teams"] == result["teams"]
    like = json.loads(practice.stdout)
    assert (len(like["miners"]), like["diamonds"]) == (4, result["diamonds"])


@pytest.mark.parametrize(
    ("name", "heats", "account"),
    [
        ("crashes_at_once", 0, ["crashed with exit status 1 before it connected"]),
        ("forgets_the_key", 0, ["forbidden: This match has a key"]),
        ("crashes_in_the_maze", 1, ["still in the maze", '> {"op":"turn"', "KeyError: 'ahead'"]),
        (
            "hangs",
            1,
            [
                "used up its 2 s of thinking time. The bot itself took",
                '> {"op":"wait"}',
                "thinking\n",
            ],
        ),
    ],
)
def test_a_broken_bot_gets_its_account_and_the_run_stops(server, wire, name, heats, account):
    run = here(server.address, "--name", name, "--games", 5, "--", *bot(name))
    assert run.return_value == 1
    for part in (*account, "No more heats are played"):
        assert part in run.stderr
    assert ("forfeit" in run.stdout) == bool(heats)
    assert ("counts as lost" in run.stderr) != bool(heats) and "Replay" not in run.stdout
    assert eventually(lambda: wire.request("entrant", name=name)["standing"]["heats"] == 1)


def test_the_account_tells_the_networks_time_from_the_bots(tmp_path):
    with (
        ladder_server(
            tmp_path, minutes=1, bank_seconds=2, increment_ms=0, join_seconds=60
        ) as server,
        Line(server.port, delay=0.25) as line,
    ):
        run = here(line.address, "--name", "Far", "--", *scripted(WAITER))
    own, network = map(
        float, re.search(r"took (.+) s, and the network (.+) s\.", run.stderr).groups()
    )
    assert own < network and own + network == pytest.approx(2, abs=0.5)


def pausing_bot(folder):
    """It never resumes. After its first action it makes `begun`, and waits for `cut`."""
    return scripted(
        "import os, time\nwire = playing()\nwire.ask('wait')\n"
        f"open({str(folder / 'begun')!r}, 'w')\n"
        f"while not os.path.exists({str(folder / 'cut')!r}): time.sleep(0.01)\n"
        "while 'x' in wire.ask('wait'): pass"
    )


@pytest.mark.parametrize("scheme", ["", "http://"])
def test_a_team_whose_line_is_cut_resumes_and_loses_nothing(tmp_path, scheme):
    with (
        ladder_server(tmp_path / "l", miners=2, grace_seconds=60, join_seconds=60) as server,
        Line(server.port) as line,
        ThreadPoolExecutor(1) as pool,
    ):
        options = "--name", "Ann", "--games", 1, "--json", "--", *pausing_bot(tmp_path)
        run = pool.submit(arena, "ladder", scheme + line.address, *options)
        eventually((tmp_path / "begun").exists)
        with line.cut():
            (tmp_path / "cut").touch()
            eventually(lambda: line.refused > 3)
        (heat,) = json.loads(run.result().stdout)["heats"]
    assert heat["heat"] == 1 and not any(place["forfeit"] for place in heat["places"])


def test_a_line_that_stays_cut_is_blamed_and_the_run_goes_on(tmp_path):
    with (
        ladder_server(tmp_path / "l", join_seconds=60) as server,
        Connection("127.0.0.1", server.port) as wire,
        Line(server.port) as line,
        ThreadPoolExecutor(1) as pool,
    ):
        options = "--name", "Ann", "--games", 2, "--json", "--", *pausing_bot(tmp_path)
        running = pool.submit(arena, "ladder", line.address, *options)
        eventually((tmp_path / "begun").exists)
        with line.cut():
            (tmp_path / "cut").touch()
            eventually(lambda: wire.request("standings")["rated"])
        run = running.result()
    assert run.returncode == 0 and "The network lost this heat, not your bot" in run.stderr
    heats = json.loads(run.stdout)["heats"]
    assert [any(place["forfeit"] for place in heat["places"]) for heat in heats] == [True, False]


def test_an_older_server_is_told_by_one_message(server, wire, monkeypatch):
    wire.hello["ops"].remove("pulse")
    wire.hello["server"] = "0.2.0"
    monkeypatch.setattr(Server, "connect", lambda _: wire)
    wheel = f"http://{server.address}/diamond_mine-0.2.0-py3-none-any.whl"
    with pytest.raises(
        BadInput, match=f"older release; install its release: pip install .*{wheel}"
    ):
        here(server.address, "--standings")


def test_a_server_that_stands_still_is_not_blamed_on_the_bot(tmp_path):
    with ladder_server(tmp_path / "l", join_seconds=3) as server:
        once = repr(str(tmp_path / "once"))
        code = (
            f"import os, signal, threading\nif not os.path.exists({once}):\n    open({once}, 'w')\n"
        )
        code += f"    os.kill({server.pid}, signal.SIGSTOP)\n"
        code += f"    threading.Timer(4, os.kill, [{server.pid}, signal.SIGCONT]).start()\n{WAITER}"
        try:
            run = here(server.address, "--name", "Ann", "--games", 1, "--", *scripted(code))
        finally:
            server.send_signal(signal.SIGCONT)
    assert run.return_value == 0 and "forfeit" not in run.stdout


def test_a_run_waits_out_a_restart(tmp_path):
    begun = tmp_path / "begun"
    # In its first heat it stands still, so that the server is killed in the middle of one.
    code = f"import os\nif not os.path.exists({str(begun)!r}):\n"
    code += f"    wire = playing(); open({str(begun)!r}, 'w'); hang()\n{WAITER}"
    with ladder_server(tmp_path / "ladder") as server:
        words = [command("mine-arena"), "ladder", server.address, "--name", "Ann", "--games", "1"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        run = subprocess.Popen([*words, "--", *scripted(code)], **pipes)
        eventually(begun.exists)
        server.kill()
    with run, ladder_server(tmp_path / "ladder", port=server.port):
        told, news = run.communicate(timeout=60)
    assert run.returncode == 0 and "Waiting for the server" in news and "does not count" in news
    assert "Heat 1," in told and "<- you" in told and "after 1 heat, provisional." in told


@pytest.mark.skipif(sys.platform != "linux", reason="it moves the user's folder by XDG_DATA_HOME")
def test_a_key_is_kept_privately_and_follows_what_the_owner_does(server, wire, tmp_path):
    def key_of(name, key=None):
        return key_to_play_with(wire, name, key, None)

    with pytest.raises(BadInput, match="give a --name"):
        key_of(None)
    key = key_of("Zoë")
    (file,) = (tmp_path / "data").rglob("*.json")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert key_of("zoË") == key_of(None) == key
    with pytest.raises(BadInput, match=r"is taken.*--key"):
        key_of("crew")
    owner = server.address, "--token", server.token
    here(*owner, "--rename", "Zoë", "Zed")
    assert key_of("Zed") == key_of("Zoë") == key

    new = json.loads(here(*owner, "--new-key", "Zed", "--json").stdout)["key"]
    with pytest.raises(BadInput, match=r"no longer works.*replaced it.*--key"):
        key_of("Zed")
    with pytest.raises(BadInput, match="is Zed's"):
        key_of("Ann", new)
    assert key_of("Zed", f" {new}\r\n") == key_of("Zed") == new
    here(*owner, "--remove", "Zed")
    assert key_of("Zed") != new

    shutil.copy(GOLDEN / "ladder-key-1.json", file.parent)
    assert Keyring(wire.request("standings")["ladder"]).keys()["Åsa"] == "0123456789abcdef" * 2


def test_the_board_is_printed_and_exported(server, tmp_path):
    owner = server.address, "--token", server.token
    assert "The key of =[red]鉱夫 is " in here(*owner, "--enrol", "=[red]鉱夫").stdout
    lines = here(server.address, "--standings").stdout.splitlines()
    assert any(
        line.split()[1:] == ["=[red]鉱夫", "1260", "1500", "±120", "0", "provisional"]
        for line in lines
    )
    board = json.loads(here(server.address, "--standings", "--json").stdout)["standings"]
    assert [one["rank"] for one in board] == list(range(1, len(lines)))
    here(*owner, "--csv", file := tmp_path / "board.csv")
    assert ",'=[red]鉱夫,1500," in file.read_text("utf-8-sig")
    with pytest.raises(BadInput, match="exists"):
        here(*owner, "--csv", file)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "give --bot, --strategy or -- COMMAND"),
        (["--standings", "--strategy", "wall"], "not both"),
        (["--name", "Cy", "--", "no-such-program"], "could not be started"),
    ],
)
def test_a_mistake_is_named(server, words, cause):
    with pytest.raises(BadInput, match=cause):
        here(server.address, *words)
