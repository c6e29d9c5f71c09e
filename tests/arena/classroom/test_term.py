"""A class over real sockets and processes: its commands, kills, and a full disk."""

import csv
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from random import Random
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from diamondmine.arena.play.hosted.process_tree import threads_of
from diamondmine.client.connection import Connection, Disconnected
from tests.arena.arena_support import arena, need_a_sandbox
from tests.arena.marking.seam import digger, put, set_assignment
from tests.server.classroom.harness import HIDDEN, PUBLIC, zip_of
from tests.server.classroom.test_roster import MOODLE
from tests.support import command, eventually, has_ended, running_server

TOKEN = {"token": "owner-token"}
STUDENTS = "name,id\n" + "".join(f"S{number},{number}\n" for number in range(5))


@pytest.fixture
def term(tmp_path):
    need_a_sandbox()
    set_assignment(tmp_path / "term" / "week", PUBLIC + HIDDEN)
    return tmp_path / "term"


def serving(term, *options, **popen):
    return running_server("--miners", "0", "--class", term, *options, **popen)


def connect(server):
    return Connection("127.0.0.1", server.port)


def enrol(connection):
    students = connection.request("roster", **TOKEN, sheet=STUDENTS.encode())["students"]
    return {student["name"]: student["key"] for student in students}


def final_marks(connection):
    def current():
        sheet = connection.request("marks", **TOKEN, assignment="week", wait=True)
        return sheet["current"] and sheet

    return {one["name"]: one["mark"] for one in eventually(current, 120)["standings"]}


def descendants(pid):
    return {int(thread.parents[1].name) for thread in threads_of(pid)} - {pid}


def markers_of(server):
    """Not its children, which have its command line for a moment as they start."""
    for pid in running(server, b"classroom.marker"):
        if f"PPid:\t{server.pid}\n" in Path(f"/proc/{pid}/status").read_text():
            yield pid


def running(server, words):
    for pid in descendants(server.pid):
        with suppress(OSError):
            if words in Path(f"/proc/{pid}/cmdline").read_bytes():
                yield pid


def test_from_the_roster_to_the_gradebook(term, tmp_path):
    set_assignment(term / "week", "due = 2020-01-01T00:00:00Z\n" + PUBLIC + HIDDEN)
    (tmp_path / "first.csv").write_text(MOODLE.format(1, 2, 3))
    (tmp_path / "grades.csv").write_text(MOODLE.format(9, 8, 7))
    put(tmp_path / "bot", digger(3))
    with serving(term) as server:

        def teach(*words):
            done = arena("class", server.address, "--token", server.token, *words, cwd=tmp_path)
            assert done.returncode == 0, done.stderr
            return done.stdout

        students = json.loads(teach("--roster", "first.csv", "--json"))["students"]
        assert len(students) == 3 and term.stat().st_mode & 0o77 == 0
        # A file of keys is added to.
        for id in ("cy@example.org", "ann2@example.org", "cy@example.org"):
            teach("--new-key", id, "--csv", "keys.csv")
        with (tmp_path / "keys.csv").open() as file:
            key, _ = (row["link"] for row in csv.DictReader(file))
        assert (tmp_path / "keys.csv").stat().st_mode & 0o77 == 0
        hand_in = "hand-in", server.address, "--key", key, "--bot", tmp_path / "bot"
        told = json.loads(arena(*hand_in, "--assignment", "week", "--json").stdout)
        assert [told[name] for name in ("version", "late", "mark", "out_of")] == [1, True, 60, 100]
        assert [(it["name"], it["points"]) for it in told["parts"]] == [("Dig", 60)]
        assert "The public parts: 60 out of 100." in arena(*hand_in).stdout

        whose = "--assignment", "week", "--student", "ann2@example.org"
        assert "Mark: 110 out of 200" in teach(*whose, "--adjust", -10, "--download", "ann.zip")
        assert (tmp_path / "ann.zip").read_bytes().startswith(b"PK")
        words = "--release", "week", "--assignment", "week", "--gradebook", "grades.csv", "--json"
        assert [one["mark"] for one in json.loads(teach(*words))["standings"]] == [110]
        with (tmp_path / "grades-marked.csv").open() as file:
            assert [row["Grade"] for row in csv.DictReader(file)] == ["", "55", ""]
        # One whose extension runs on must not read the hidden part's result on the site.
        early = "--token", server.token, *whose, "--due", "2100-01-01T00:00Z", "--force"
        refused = arena("class", server.address, *early, "--gradebook", tmp_path / "grades.csv")
        assert refused.returncode == 2 and "no grade until their extensions end" in refused.stderr
        teach(*whose, "--clear", "due")
        # The marker does not keep the results from the teacher.
        assert " 110 " in arena("contest", term / "week" / "contest.toml").stdout

        with connect(server) as connection:
            key = key.rpartition("=")[2]
            paths = [
                connection.request("feedback", key=key, assignment="week")["path"] for _ in "12"
            ]
        with urlopen(f"http://{server.address}/{paths[1]}") as page:
            assert b"110 out of 200" in page.read()
            assert "default-src 'none'" in page.headers["Content-Security-Policy"]
        with pytest.raises(HTTPError, match="404") as gone:
            urlopen(f"http://{server.address}/{paths[0]}")
        gone.value.close()

        put(tmp_path / "bot", digger(5))
        refused = arena(*hand_in, "--assignment", "week")
        assert refused.returncode == 2 and "hand-ins have closed" in refused.stderr
        children = descendants(server.pid)
    assert children and eventually(lambda: all(map(has_ended, children)))


def test_a_hand_in_gives_way_to_the_server(term):
    with serving(term) as server, connect(server) as connection:
        sleeper = zip_of(digger(1, first="import time; time.sleep(60)"))
        connection.request("handin", key=enrol(connection)["S0"], assignment="week", zip=sleeper)
        bot = eventually(lambda: next(running(server, b"-S\0miner.py"), None))
        assert os.getpriority(os.PRIO_PROCESS, bot) >= 10
        # In a session of its own, Linux would give it a full share of the cores again.
        assert [os.getsid(bot)] == [*markers_of(server)]


def test_it_refuses_to_start_where_there_is_no_sandbox(term):
    words = command("mine-server"), "--host", "127.0.0.1", "--port", "0", "--class", term
    bare = os.environ | {"PATH": str(Path(sys.executable).parent)}
    done = subprocess.run(words, env=bare, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2 and not done.stdout
    assert "only in the sandbox, which needs bubblewrap" in done.stderr


def test_kills_at_random_lose_no_acknowledged_hand_in_and_change_no_mark(term):
    chance, acknowledged, keys = Random(1), {}, None
    for round in range(4):
        with serving(term) as server, connect(server) as connection:
            keys = keys or enrol(connection)
            victims = [server.pid] if round % 2 else [*markers_of(server)]
            moment = chance.randrange(1, 5)
            with suppress(Disconnected):
                for number, (name, key) in enumerate(keys.items()):
                    count = chance.randint(1, 5)
                    data = zip_of(digger(count))
                    connection.send({"op": "handin", "key": key, "assignment": "week", "zip": data})
                    if number == moment:
                        os.kill(*victims, signal.SIGKILL)
                    # Unless it is acknowledged, either this or the one before may count.
                    acknowledged[name] = None
                    version = connection.event()["version"]
                    acknowledged[name] = version, data, 40 * count
                    # So that the next kill finds the marker at work.
                    if number == moment - 1:
                        asked = {"key": key, "assignment": "week", "version": version}
                        connection.request("version", **asked, wait=True)
            server.kill()
    with serving(term) as server, connect(server) as connection:
        os.kill(*markers_of(server), signal.SIGKILL)
        marks = final_marks(connection)
        kept = {name: it for name, it in acknowledged.items() if it}
        assert len(kept) >= 4
        for name, (version, data, mark) in kept.items():
            asked = {"key": keys[name], "assignment": "week", "version": version}
            assert connection.request("download", **asked)["zip"] == data
            assert marks[name] == mark
    afresh = arena("contest", term / "week/contest.toml", "--results", term / "afresh", "--json")
    assert {one["name"]: one["mark"] for one in json.loads(afresh.stdout)["standings"]} == marks


def test_a_full_disk_loses_no_acknowledged_hand_in_and_changes_no_mark(term, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    script = f'mount -t tmpfs -o size=2m none {disk} && cp -r {term} {disk} && exec "$@"'
    own_disk = "unshare", "--user", "--map-root-user", "--mount", "sh", "-c", script, "sh"
    if subprocess.run([*own_disk, "true"], capture_output=True).returncode:
        pytest.skip("this machine cannot mount a small disk in a namespace")
    with serving(disk / "term", through=own_disk) as server, connect(server) as connection:
        keys = enrol(connection)
        filler = Path(f"/proc/{server.pid}/root{disk}/filler")

        def hand_in(name, count):
            asked = {"key": keys[name], "assignment": "week", "zip": zip_of(digger(count))}
            return connection.exchange({"op": "handin", **asked})

        (marker,) = markers_of(server)
        os.kill(marker, signal.SIGSTOP)
        try:
            assert hand_in("S0", 1)["ok"] and hand_in("S1", 2)["ok"]
            with pytest.raises(OSError, match="No space"):
                filler.write_bytes(bytes(2**22))
        finally:
            os.kill(marker, signal.SIGCONT)
        assert "nothing was kept" in hand_in("S1", 5)["message"]
        assert not connection.exchange({"op": "release", **TOKEN, "assignment": "week"})["ok"]
        first = {"key": keys["S0"], "assignment": "week", "version": 1, "wait": True}
        eventually(lambda: connection.request("version", **first)["state"] == "stalled")
        filler.unlink()
        assert hand_in("S2", 3)["ok"]
        assert final_marks(connection) == {"S0": 40, "S1": 80, "S2": 120}
