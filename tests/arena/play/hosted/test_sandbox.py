import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from diamondmine.arena.hand_ins.starters import starter
from diamondmine.arena.play.hosted import sandbox
from diamondmine.arena.play.hosted.meter import Caps
from diamondmine.arena.play.hosted.sandbox import Sandbox
from diamondmine.arena.play.hosted.throwaway import throwaway
from diamondmine.protocol.errors import BadInput
from tests.arena.arena_support import need_a_sandbox
from tests.arena.contest.holding import hold, score
from tests.support import ROOT
from tests.test_examples import need

NOSY = """
import glob, os, socket
print("secret:", any(b"hunter2" in open(f, "rb").read() for f in glob.glob("/proc/[0-9]*/environ")))
print("reached:", not socket.socket().connect_ex(("127.0.0.1", {port})))
arena = socket.create_connection((os.environ["MINE_HOST"], os.environ["MINE_PORT"]))
arena.sendall(b'{{"op":"hello","protocol":1}}\\n')
print("arena:", b"ok" in arena.recv(99))
"""


@pytest.fixture(autouse=True)
def fresh():
    need_a_sandbox()
    sandbox._programs.cache_clear()
    yield
    sandbox._programs.cache_clear()


def inside(*command):
    with throwaway() as copy:
        caps = Caps(1024, 512, 256)
        enclosure = Sandbox().enclose(copy, command[0], caps, is_build=True, hides_players=False)
        return subprocess.run([*enclosure.wrapper, *command], capture_output=True, text=True)


def test_it_leaves_only_the_arena(tmp_path, monkeypatch):
    monkeypatch.setenv("TEACHERS_PASSWORD", "hunter2")
    (tmp_path / "ann").mkdir()
    with socket.create_server(("127.0.0.1", 0)) as teachers:
        (tmp_path / "ann" / "a.py").write_text(NOSY.format(port=teachers.getsockname()[1]))
        entrants = {"ann": {"command": ["python3", "a.py"], "directory": "ann"}}
        entrants["bo"] = {"command": ["no-such-bot"], "directory": "ann"}
        report, _ = hold(tmp_path, entrants, "seeds = [1]\nsandbox = true")
    told = " ".join(score(report, "ann").account.split())
    assert "secret: False reached: False arena: True" in told
    assert score(report, "bo").fault == "start"


def test_it_hides_the_contest_and_lets_a_library_bot_be_built_and_play(tmp_path):
    (tmp_path / "ada").mkdir()
    shutil.copy(ROOT / "examples" / "library_miner.py", tmp_path / "ada" / "source.py")
    reader = f"cat {tmp_path}/contest.toml {ROOT}/setup.cfg; touch note {tmp_path}/note"
    entrants = {
        "ada": {"command": ["python3", "built.py"], "build": ["cp", "source.py", "built.py"]},
        "eve": {"command": ["sh", "-c", reader]},
    }
    entrants = {name: fields | {"directory": "ada"} for name, fields in entrants.items()}
    report, _ = hold(tmp_path, entrants, "seeds = [1]\nsandbox = true")
    assert score(report, "ada").fault is None and not [*tmp_path.rglob("note")]
    assert score(report, "eve").account.count("No such file") == 3


def test_it_shows_of_etc_only_what_runtimes_need():
    shown = inside("ls", "/etc").stdout.split()
    assert "hosts" in shown and not {"passwd", "shadow", "ssh", "pip.conf", "apt"} & {*shown}
    code = "import getpass, socket; print(getpass.getuser(), socket.gethostbyname('localhost'))"
    assert inside("env", "USER=bot", sys.executable, "-c", code).stdout == "bot 127.0.0.1\n"


def test_a_java_bot_may_choose_its_collector(tmp_path):
    need("javac")
    (tmp_path / "ann").mkdir()
    shutil.copy(starter("java"), tmp_path / "ann")
    ann = {"command": ["java", "-XX:+UseParallelGC", "Miner"], "build": ["javac", "Miner.java"]}
    report, _ = hold(tmp_path, {"ann": ann | {"directory": "ann"}}, 'seeds=[1]\nsandbox="strict"')
    assert score(report, "ann").fault is None


def test_a_python_that_is_reached_through_links_starts(tmp_path, monkeypatch):
    (tmp_path / "middle").mkdir()
    (tmp_path / "middle" / "python3").symlink_to(Path(sys.executable).resolve())
    venv = tmp_path / "middle" / "python3", "-m", "venv", "--without-pip", tmp_path / "venv"
    subprocess.run(venv, check=True)
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "venv"))
    monkeypatch.setattr(sys, "executable", str(tmp_path / "venv" / "bin" / "python3"))
    assert "middle" in os.readlink(sys.executable)
    assert inside(sys.executable, "-c", "import json; print(7)").stdout == "7\n"


def test_a_runtime_in_the_home_folder_has_its_libraries_and_no_more(tmp_path, monkeypatch):
    for name, text in {
        "bin/java": f"#!/bin/sh\ncat {tmp_path}/jdk/*/rt {tmp_path}/jdk/marks",
        "lib/rt": "rt",
        "marks": "!",
    }.items():
        (path := tmp_path / "jdk" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(0o755)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", f"{tmp_path}/jdk/bin:{os.environ['PATH']}")
    assert inside("sh", "-c", "java").stdout == "rt"


def test_ubuntus_refusal_names_its_cure(tmp_path, monkeypatch):
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'loopback: Failed RTM_NEWADDR' >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    with pytest.raises(BadInput, match="install apparmor-profiles"):
        sandbox.check_sandbox.__wrapped__()
