"""Time, memory, disk and processes: what passing a limit costs, and whom."""

import json
import os
import sys

import pytest

from diamondmine.arena.hand_ins.starters import starter
from diamondmine.arena.marking.assignment import read_assignment
from diamondmine.arena.marking.handing_out import hand_out_files
from diamondmine.arena.marking.limits import limits_of
from diamondmine.arena.play.hosted.meter import Caps, Meter
from diamondmine.arena.play.hosted.process_tree import threads_of
from diamondmine.arena.play.hosted.throwaway import throwaway
from diamondmine.arena.reports.feedback import feedback_pages
from diamondmine.arena.reports.remarks import remarks
from diamondmine.server.assignments.parts import Scale
from diamondmine.server.assignments.settings import Settings
from diamondmine.system.files import write_files
from tests.arena.arena_support import invoke, need_a_sandbox, scripted
from tests.arena.contest.holding import hold
from tests.arena.marking.seam import BOT_FILE, digger, marks, part, put, set_assignment
from tests.test_examples import need

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux is measured")

CAPS = "memory_mb = 64\ndisk_mb = 64\nprocesses = 24\ngame_timeout_ms = 60000\n"
FORK = "for _ in range({}):\n    if not os.fork(): {}; time.sleep(60); os._exit(0)\n"
MAP = "import mmap\nheld = mmap.mmap(-1, {} << 20, flags=mmap.{})\n"
HOGS = {
    "forks": ("memory", FORK.format(5, "held = b'x' * (20 << 20)")),
    "shares": ("memory", MAP.format(90, "MAP_SHARED") + "held[::4096] = bytes(90 * 256)"),
    "spreads": ("disk", "for at in '.', os.environ['TMPDIR']: write(open(at + '/x', 'ab'))"),
    "hides": ("disk", "held = open(os.memfd_create('x'), 'wb'); write(held); write(held)"),
    "breeds": ("processes", FORK.format(30, "pass")),
}
WRITE = "def write(file): file.write(bytes(20 << 20)); file.write(bytes(20 << 20))\n"
# It reserves far more than the cap, and its children share the one copy of what it holds.
MODEST = MAP.format(4000, "MAP_PRIVATE") + "held = b'x' * (20 << 20)\n" + FORK.format(4, "pass")


def held(folder, bots, settings, **options):
    set_assignment(folder, "")
    for name, files in bots.items():
        put(folder / name, files)
    return hold(folder, {name: {"directory": name} for name in bots}, settings, **options)


@pytest.mark.parametrize("sandbox", ["true", "false"])
def test_a_cap_is_for_what_all_of_an_entrant_uses_and_costs_nobody_else(tmp_path, sandbox):
    if sandbox == "true":
        need_a_sandbox()
    bots = {name: digger(5, then=f"{WRITE}{code}\nhang()") for name, (_, code) in HOGS.items()}
    bots["modest"] = digger(5, first=MODEST + "time.sleep(0.3)")
    report, _ = held(tmp_path, bots, f"sandbox = {sandbox}\n{CAPS}{part()}")
    faults = {name: report.marked(name).parts[0].score.fault for name in bots}
    assert faults == {name: kind for name, (kind, _) in HOGS.items()} | {"modest": None}
    assert marks(report) == dict.fromkeys(HOGS, 0) | {"modest": 100}
    assert "forks got 0 for Dig, by a fault. It used more than 64 MiB of memory." in remarks(report)
    page = dict(feedback_pages(report, False))["forks.html"].decode()
    assert "as it was cut off" in page and "0 diamonds mined." not in page


@pytest.mark.parametrize(
    ("build", "reason"),
    [
        (["fallocate", "-l", "70M", "x"], "had more than 64 MiB of files"),
        (["truncate", "-s", "100M", "x"], "had more than 64 MiB of files"),
        (
            ["python3", "-c", "import time; x = b'x' * (90 << 20); time.sleep(60)"],
            "64 MiB of memory",
        ),
    ],
)
def test_a_build_is_capped_too(tmp_path, build, reason):
    files = digger(5) | {"bot.toml": f"{BOT_FILE}build = {json.dumps(build)}"}
    (ann,) = held(tmp_path, {"ann": files}, CAPS + part())[0].standings
    assert ann.mark is None and ann.problem.startswith("Its build") and reason in ann.problem


def test_raising_a_limit_plays_only_what_met_it_and_lowering_one_plays_all(tmp_path):
    hungry = digger(5, then="held = b'x' * (80 << 20); time.sleep(0.5)")
    bots = {"hungry": hungry, "plain": digger(3), "crashes": digger(2, then="1 / 0")}

    def run(limits):
        report, players = held(tmp_path, bots, f"{limits}\n{part()}")
        return marks(report)["hungry"], players

    assert run("memory_mb = 64") == (0, [*bots])
    assert run("memory_mb = 64\ngame_timeout_ms = 99000\ndisk_mb = 900") == (0, [])
    assert run("memory_mb = 200") == (100, ["hungry"])
    assert run("memory_mb = 64") == (0, [])
    assert run("memory_mb = 200\ndisk_mb = 100") == (100, [*bots])


def java(first):
    """The files of the Java starter, which does this before it connects."""
    source = starter("java").read_text().rstrip().removesuffix("}")
    deep = (
        "static int[] deep(int d, int mb) { return d > 0 ? deep(d - 1, mb) : new int[mb << 18]; }"
    )
    bot_file = 'command = ["java", "Miner"]\nbuild = ["javac", "Miner.java"]'
    return {"Miner.java": f"{source}{deep} static {{ {first} }} }}", "bot.toml": bot_file}


@pytest.mark.parametrize("sandbox", ["true", "false"])
def test_java_may_hold_most_of_the_cap_and_its_garbage_does_not_count(tmp_path, sandbox):
    need("javac")
    if sandbox == "true":
        need_a_sandbox()
    garbage = "for (int i = 0; i < 2000; i++) held[i % 4] = deep(0, 1);"
    bot = java(f"Object[] held = new Object[5]; held[4] = deep(0, 160); {garbage}")
    report, _ = held(tmp_path, {"jo": bot}, f"sandbox = {sandbox}\nmemory_mb = 256\n{part()}")
    assert report.marked("jo").parts[0].score.account is None


def test_a_runtime_that_runs_out_has_met_the_limit_and_plays_again_when_it_is_raised(tmp_path):
    need("javac")
    need("node")
    fills = "const held = []; while (held.length < 200) held.push(new Array(2 ** 17).fill(0.5));"
    script = {"miner.js": fills + starter("javascript").read_text().partition("\n")[2]}
    bots = {
        "java": java("deep(900, 200);"),
        "node": script | {"bot.toml": 'command = ["node", "miner.js"]'},
    }
    for memory_mb, fault in ((160, "memory"), (512, None)):
        report, players = held(tmp_path, bots, f"memory_mb = {memory_mb}\n{part()}")
        scores = [report.marked(name).parts[0].score for name in bots]
        assert ([score.fault for score in scores], players) == ([fault] * 2, [*bots])
        assert not fault or "OutOfMemoryError" in "".join(scores[0].faults[0].output)


@pytest.fixture
def not_as_root():
    """Root may enter any folder."""
    if os.geteuid():
        yield
        return
    os.seteuid(65534)
    try:
        yield
    finally:
        os.seteuid(0)


@pytest.mark.parametrize("mode", [0, 0o200, 0o644])
def test_a_locked_folder_counts_for_what_it_holds(mode, not_as_root):
    with throwaway() as copy:
        (inner := copy.files / "logs" / "old").mkdir(parents=True)
        (inner / "x").write_bytes(os.urandom(3 << 19))
        inner.chmod(mode)
        inner.parent.chmod(mode)
        for disk_mb, exceeded in ((2, None), (1, "disk")):
            with Meter(Caps(64, disk_mb, 9), copy.root) as meter:
                assert meter.finish() == exceeded
        assert inner.parent.stat().st_mode & 0o777 == mode
        assert len(copy.pack(2 << 20).tar) > 3 << 19


def test_printing_a_great_deal_costs_nothing(tmp_path):
    loud = digger(5, then="for _ in range(20): print('map ' * 2**18)")
    assert marks(held(tmp_path, {"ann": loud}, part())[0]) == {"ann": 100}


@pytest.mark.parametrize(
    ("scale", "seconds"),
    [
        (Scale(1, 0.1, 100), 30),
        (Scale(1, 5, 100), 300),
        (Scale(64, 1, 100), 192),
        (Scale(hunts=200), 100),
    ],
)
def test_a_bot_may_think_for_the_whole_countdown(scale, seconds):
    assert limits_of(Settings(), scale).game_timeout_ms == seconds * 1000
    assert limits_of(Settings(game_timeout_ms=7), scale).game_timeout_ms == 7


@pytest.mark.parametrize(
    ("thinks", "is_too_slow"),
    [("time.sleep(1)", False), ('while wire.ask("wait")["ok"]: time.sleep(0.06)', True)],
    ids=["once", "at each step"],
)
def test_check_bot_fails_a_pace_that_would_not_finish_a_hidden_part(tmp_path, thinks, is_too_slow):
    # The hidden part has 1,200 ticks, and so 25 ms for each.
    hidden = part("Long", "hidden = true", seeds=[991], minutes=2)
    file = set_assignment(tmp_path, f"game_timeout_ms = 30000\n{part(minutes=0.06)}{hidden}")
    write_files(tmp_path / "out", hand_out_files(read_assignment(file)), overwrite=False)
    put(tmp_path / "my", digger(5, then=thinks))
    words = "--bot", tmp_path / "my", "--assignment", tmp_path / "out" / "assignment.toml"
    checked = invoke("check-bot", *words, "--json")
    told = json.loads(checked.stdout)
    assert (told["mark"], checked.return_value) == (100, int(is_too_slow))
    assert ["hidden part Long" in it for it in told["too_slow"]] == [True] * is_too_slow


def test_hunts_that_were_never_played_are_told_of(tmp_path):
    parts = 'game = "wumpus"\n[[marks]]\nname = "Win"\npoints = 9\nseeds = [4]\nhunts = 30\nwon = 9'
    report, _ = hold(tmp_path, {"bo": {"command": scripted("Wire().join()")}}, parts)
    missed = "20 hunts were never played"
    assert missed in dict(feedback_pages(report, False))["bo.html"].decode()
    assert any(missed in remark for remark in remarks(report))


def test_only_on_linux_is_a_process_looked_up_in_proc(monkeypatch):
    assert [*threads_of(os.getpid())]
    with monkeypatch.context() as wine:
        wine.setattr(sys, "platform", "win32")
        threads = [*threads_of(os.getpid())]
    assert not threads
