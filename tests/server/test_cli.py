"""`mine-server` as a process, with its built-in miners."""

import os
import signal
import socket
import stat
import subprocess
from pathlib import Path

import pytest

from diamondmine.arena.play import headless
from diamondmine.client import Connection
from diamondmine.client.bots.catalog import BUILT_IN
from diamondmine.mazes import load_maze
from tests.recordings import unpack
from tests.support import command, eventually, has_ended, running_server

linux = pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="it reads /proc")


def children(server):
    found = subprocess.run(["ps", "-o", "pid=", "--ppid", str(server.pid)], capture_output=True)
    return [int(pid) for pid in found.stdout.split()]


def view(connection):
    return connection.request("snapshot", match="main")["view"]


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--maze", "nowhere.xml"], 2, "nowhere.xml: there is no such file"),
        (["--maze", "first-shift", "--miners", "99"], 2, "99 miners do not fit"),
        (["--minutes", "0"], 2, "--minutes"),
        (["--clock", "lockstep", "--step-delay", "0"], 2, "The step delay must be 1 or more"),
        (["--rounds", "2"], 2, "--rounds is for --final"),
        (["--limit", "matchs=1"], 2, "--limit takes NAME=NUMBER"),
        ([], 1, "is in use"),
    ],
)
def test_a_mistake_gets_one_line(options, status, message):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = ["--host", "127.0.0.1", "--port", str(taken.getsockname()[1])]
        run = subprocess.run(
            [command("mine-server"), *address, *options], capture_output=True, text=True
        )
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (status, "", 1)
    assert message in run.stderr


@linux
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_bare_server_plays_at_once_and_leaves_nothing_behind(tmp_path, ending):
    environment = os.environ | {"XDG_STATE_HOME": str(tmp_path)}
    options = {"token": None, "env": environment, "stderr": subprocess.PIPE}
    with (
        running_server("--record", str(tmp_path / "games"), **options) as server,
        Connection("127.0.0.1", server.port) as spectator,
    ):
        eventually(lambda: any(miner["diamonds"] for miner in view(spectator)["miners"]))
        [miners] = children(server)
        spectator.request("walk", steps=5000)
        [worker] = set(children(server)) - {miners}
        sockets = [fd for fd in Path(f"/proc/{miners}/fd").iterdir() if "socket" in os.readlink(fd)]
        assert len(sockets) == len(os.listdir(f"/proc/{miners}/task")) - 3 == 8
        [token_file] = (tmp_path / "diamond-mine").iterdir()
        token = token_file.read_text()
        assert stat.S_IMODE(token_file.stat().st_mode) == 0o600
        assert spectator.request("watch", match="main", token=token)["owner"]

        server.send_signal(ending)
        printed, log = server.stdout.read(), server.stderr.read()
        eventually(lambda: has_ended(miners) and has_ended(worker))
        recording = unpack(next((tmp_path / "games").iterdir()).read_bytes(), "")
        assert f"#token={token}" in printed
        assert token not in log and "Traceback" not in log
        assert len(recording.records) > 8
        assert recording.cut_short == token_file.exists() == (ending == signal.SIGKILL)
        if ending != signal.SIGKILL:
            eventually(lambda: spectator.event()["event"] == "closed")


@linux
def test_after_its_built_ins_are_killed_the_match_says_so_and_starts_again():
    with running_server("--start") as server, Connection("127.0.0.1", server.port) as owner:
        eventually(lambda: view(owner)["state"] == "running")
        os.kill(children(server)[0], signal.SIGKILL)
        assert "signal 9" in eventually(lambda: view(owner)["notice"])
        owner.request("start", match="main", token=server.token)
        assert view(owner).items() >= {"state": "running", "round": 2, "notice": None}.items()


@linux
def test_a_worker_that_was_killed_is_replaced():
    with running_server("--miners", "0") as server, Connection("127.0.0.1", server.port) as client:
        first = client.request("walk", steps=5000, seed=1)
        [worker] = children(server)
        os.kill(worker, signal.SIGKILL)
        eventually(lambda: has_ended(worker))
        assert client.request("walk", steps=5000, seed=1) == first
        refused = client.exchange({"op": "create", "game": "mine", "maze_text": "?" * 5000})
        assert refused["error"] == "bad_maze"


@pytest.mark.parametrize("strategy", BUILT_IN)
def test_threads_on_lockstep_play_the_headless_game_round_after_round(strategy):
    mine = headless.set_up(load_maze("first-shift"), [None] * 5, 11, minutes=0.5)
    expected = headless.play(mine, [(BUILT_IN[strategy], range(1, 6))])
    options = ["--maze", "first-shift", "--miners", "5", "--seed", "11", "--minutes", "0.5"]
    with (
        running_server(*options, "--strategy", strategy, "--clock", "lockstep") as server,
        Connection("127.0.0.1", server.port) as owner,
    ):
        main = {"match": "main", "token": server.token}
        owner.request("configure", turn_timeout_ms=0, **main)
        for _ in range(5):
            owner.request("start", **main)
            owner.request("stop", **main)
        for _ in range(2):
            owner.request("start", **main)
            assert owner.request("result", **main)["result"] == expected


def test_the_system_clock_does_not_move_a_countdown(tmp_path):
    an_hour_a_call = "import itertools, time; time.time = itertools.count(2e9, 3600).__next__"
    (tmp_path / "sitecustomize.py").write_text(an_hour_a_call)
    with (
        running_server("--miners", "0", env=os.environ | {"PYTHONPATH": str(tmp_path)}) as server,
        Connection("127.0.0.1", server.port) as miner,
    ):
        miner.request("join", match="main")
        miner.request("start", match="main", token=server.token)
        miner.request("ready")
        first, second = (miner.request("look")["ms_left"] for _ in range(2))
    assert first - 100 >= second > 0


def test_it_listens_on_ipv6_and_shuts_down_when_asked():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6 loopback")
    with running_server("--host", "::1", "--miners", "1") as server:
        with Connection("::1", server.port) as owner:
            owner.request("start", match="main", token=server.token)
            owner.request("shutdown", token=server.token)
        assert server.wait(30) == 0
        assert server.token not in server.stdout.read()


def test_a_final_has_a_new_secret_maze_for_each_round():
    with running_server("--final") as server, Connection("127.0.0.1", server.port) as owner:
        main, mazes = {"match": "main", "token": server.token}, set()
        for _ in range(2):
            snapshot = owner.request("snapshot", **main)
            mazes.add("".join(snapshot["view"]["rows"]))
            owner.request("stop", **main)
        assert snapshot["seed"] is None and snapshot["view"]["settings"]["rounds"] == 3
        assert len(mazes) == 2 and all(maze.count("*") > 100 for maze in mazes)


@linux
def test_practices_share_a_process_which_forgets_each_and_ends_with_the_last():
    def threads():
        return len(os.listdir(f"/proc/{process}/task"))

    with running_server("--miners", "0") as server, Connection("127.0.0.1", server.port) as wire:
        calls = [wire.request("practice", miners=2, rivals=["crew"]) for _ in range(3)]
        [process] = children(server)
        eventually(lambda: threads() == 3 * 3 + 2)
        for left, call in zip((2, 1), calls, strict=False):
            wire.request("close", match=call["match"], token=call["token"])
            eventually(lambda left=left: threads() == 3 * left + 2)
        view = wire.request("snapshot", match=calls[2]["match"], token=calls[2]["token"])["view"]
        assert view["notice"] is None
        wire.request("close", match=calls[2]["match"], token=calls[2]["token"])
        eventually(lambda: not children(server))
