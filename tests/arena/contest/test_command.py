"""Whole contests, with real workers, that are interrupted in one way or another."""

import json
import os
import shlex
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager

import pytest

from diamondmine.arena.reports.tables import as_document
from tests.arena.arena_support import STARTER, is_alive, pids_in
from tests.arena.contest.holding import hold_file
from tests.support import command, eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="they read /proc")

# Each game notes that it began. While there is a gate, the third and later ones stop at it.
GATED = f"""
echo $$ >> $1/began
if [ $(wc -l < $1/began) -gt 2 ] && [ -e $1/gate ]; then
    echo $$ >> $1/waiting
    while [ -e $1/gate ]; do sleep 0.2; done
fi
exec {shlex.join(STARTER)}
"""
CONTEST = """
sandbox = false
mazes = ["first-shift"]
seeds = [1, 2, 3]
minutes = 1
join_timeout_ms = 200000
game_timeout_ms = 200000
[[marks]]
name = "Haul"
points = 10
maze = "braid"
seeds = [4]
mined = [0, 7]
[entrants]
wall = { strategy = "wall" }
ada = { command = ["sh", "gated.sh", "FOLDER"], directory = "ada" }
"""


def lay_out(folder):
    (folder / "ada").mkdir()
    (folder / "ada" / "gated.sh").write_text(GATED)
    (folder / "contest.toml").write_text(CONTEST.replace("FOLDER", str(folder)))
    return folder


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = lay_out(tmp_path_factory.mktemp("undisturbed"))
    report, _ = hold_file(folder / "contest.toml", folder / "results")
    return json.loads(json.dumps(as_document(report)["standings"]))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "gate").touch()
    return lay_out(tmp_path)


@contextmanager
def started(*words, **options):
    with subprocess.Popen(words, text=True, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def contest(folder, *options):
    words = command("mine-arena"), "contest", "contest.toml", "--json", *options
    return started(*words, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def finished_games(folder):
    with closing(sqlite3.connect(folder / "contest-results" / "results.sqlite")) as database:
        return database.execute("SELECT count(*) FROM games WHERE entrant = 'ada'").fetchone()[0]


@pytest.mark.parametrize("how", ["kill", "ctrl-c"])
def test_an_interrupted_contest_goes_on_where_it_stopped(folder, undisturbed, how):
    with contest(folder, "--jobs", "1") as first:
        waiting = eventually(lambda: pids_in(folder / "waiting"), 120)
        eventually(lambda: finished_games(folder) == 2)
        if how == "kill":
            first.kill()
        else:
            os.killpg(first.pid, signal.SIGINT)
        # The workers have these pipes too, so they are gone when this returns.
        told = first.communicate(timeout=60)[1]
    if how == "ctrl-c":
        assert (first.returncode, told.strip().count("\n")) == (130, 0), told
    eventually(lambda: not any(map(is_alive, waiting)))
    (folder / "gate").unlink()
    with contest(folder, "--jobs", "1") as second:
        assert json.loads(second.communicate(timeout=120)[0])["standings"] == undisturbed
    # Four games, and the one that was cut off.
    assert len(pids_in(folder / "began")) == 5


def test_a_cluster_that_loses_a_worker_gives_the_same_standings(folder, undisturbed):
    pytest.importorskip("distributed")
    dask = sys.executable, "-m", "dask"
    shared = "--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", folder / "scheduler.json"
    quiet = {"stderr": subprocess.DEVNULL, "cwd": folder}
    with ExitStack() as stack:
        http = "--dashboard-address", "127.0.0.1:0"
        stack.enter_context(started(*dask, "scheduler", "--port", "0", *shared, *http, **quiet))
        worker = *dask, "worker", "--nthreads", "1", "--no-nanny", *shared, *http
        workers = [stack.enter_context(started(*worker, **quiet)) for _ in range(2)]
        eventually(lambda: shared[-1].exists() and shared[-1].read_text().endswith("}"), 120)
        address = json.loads(shared[-1].read_text())["address"]
        running = stack.enter_context(contest(folder, "--scheduler", address))
        bot_pid = eventually(lambda: pids_in(folder / "waiting"), 120)[0]
        # The bot's parent is its reaper, whose parent is the worker.
        (victim,) = [w for w in workers if w.pid == parent_of(parent_of(bot_pid))]
        # Its files have gone with each job, so no worker needs its folder.
        shutil.rmtree(folder / "ada")
        victim.kill()
        eventually(lambda: not is_alive(bot_pid))
        (folder / "gate").unlink()
        assert json.loads(running.communicate(timeout=120)[0])["standings"] == undisturbed


def test_an_accented_entrant_plays_under_an_ascii_locale(tmp_path):
    # A bot is handed UTF-8, whatever the locale.
    bot = ["env", "PYTHONUTF8=1", *STARTER, "é"]
    entrant = f'"Zoë" = {{ command = {json.dumps(bot)} }}'
    plan = "sandbox = false\n"
    plan += f'mazes = ["first-shift"]\nseeds = [1]\njoin_timeout_ms = 200000\n[entrants]\n{entrant}'
    (tmp_path / "contest.toml").write_text(plan, encoding="utf-8")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    words = command("mine-arena"), "contest", "contest.toml", "--json", "--csv", "marks.csv"
    told = subprocess.check_output(words, cwd=tmp_path, env=ascii_only)
    [standing] = json.loads(told)["standings"]
    assert (standing["name"], standing["out"]) == ("Zoë", 1)
    assert "Zoë" in (tmp_path / "marks.csv").read_text(encoding="utf-8")


def parent_of(pid):
    with open(f"/proc/{pid}/stat") as file:
        return int(file.read().rpartition(")")[2].split()[1])
