import ast
import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

from diamondmine.arena.play.bots import Bot, Command, StrategyFile
from diamondmine.arena.play.hosted.game import host_game
from diamondmine.arena.play.hosted.hosting import Hosting, Patience
from diamondmine.arena.play.hosted.machine import MachineTrouble
from diamondmine.client.bots.catalog import BUILT_IN
from diamondmine.mazes import load_maze
from diamondmine.server.games.audit import audit
from diamondmine.server.games.terms import Terms
from tests.arena.arena_support import BOTS, STARTER, bot, is_alive, pids_in, play_strategy, scripted
from tests.recordings import unpack

MAZE = load_maze("first-shift")
AMPLE = Patience(60, 60, 120)
MISBEHAVING = sorted(path.stem for path in BOTS.glob("*.py") if path.stem != "wire")
RESUMER = """
wire = Wire(); seat = wire.join(); wire.ask("ready")
while True: wire.close(); time.sleep(0.3); wire = Wire(); wire.join(resume=seat["resume"])"""


def play(command, miners=1, patience=AMPLE, crew=False, minutes=0.05):
    return host_game(
        {"bot": Bot(Command(command, crew))}, Terms(MAZE, 1, miners, minutes), Hosting(patience)
    )


@pytest.mark.parametrize("name", MISBEHAVING)
def test_a_misbehaving_bot_gets_the_account_in_its_docstring(name):
    told = ast.get_docstring(ast.parse((BOTS / f"{name}.py").read_text()))
    patience = Patience(3 if "within" in told else 60, 2 if "no action" in told else 60)
    hosted = play(bot(name), miners=2 if name == "takes_two_seats" else 1, patience=patience)
    account = rest = hosted.faults[0].account()
    for part in told.splitlines():
        assert part in rest, account
        rest = rest.partition(part)[2]
    assert all(line.isprintable() for line in account.split("\n"))
    if hosted.result:
        assert hosted.result["miners"][0]["why"] == hosted.faults[0].reason
        audit(unpack(hosted.recording(), name), name)


def test_a_strategy_plays_the_same_game_over_the_network_as_without():
    terms = Terms(MAZE, 5, 3)
    over_tcp = host_game({"bot": Bot(StrategyFile("crew"))}, terms, Hosting(AMPLE))
    _, headless = play_strategy(BUILT_IN["crew"], "crew", terms, record=True)
    steps = [
        [record.get("steps") for record in unpack(data, "").records]
        for data in (over_tcp.recording(), headless)
    ]
    assert steps[0] == steps[1]
    assert over_tcp.result["out"] == 3 and not over_tcp.faults


def test_the_first_process_is_the_first_player_however_slowly_it_starts(tmp_path):
    code = f"""
try:
    os.mkdir({str(tmp_path / "first")!r})
    name = time.sleep(0.3) or "slow"
except FileExistsError:
    name = "quick"
wire = Wire(); wire.join(name=name); wire.ask("ready"); wire.ask("leave")"""
    names = [miner["name"] for miner in play(scripted(code), miners=2).result["miners"]]
    assert names == ["slow", "quick"]


def test_no_tick_passes_while_a_miner_resumes():
    code = """
wire = Wire(); seat = wire.join(); wire.ask("ready"); wire.ask("wait")
if seat["player"] == 1:
    wire.close(); time.sleep(0.3)
    wire = Wire(); wire.join(resume=seat["resume"])
while wire.ask("wait")["ok"]: pass"""
    hosted = play(scripted(code), miners=2)
    assert [miner["actions"] for miner in hosted.result["miners"]] == [30, 30]
    assert not hosted.faults


def test_a_crash_removes_one_miner_at_that_tick_and_the_other_plays_on():
    code = """
wire = Wire(); seat = wire.join(); wire.ask("ready")
for _ in range(5 if seat["player"] == 1 else 30): wire.ask("wait")
wire.close(); time.sleep(0.2); sys.exit(3)"""
    hosted = play(scripted(code), miners=2)
    removals = [r for r in unpack(hosted.recording(), "").records if r["input"] == "remove"]
    assert [(record["t"], record["player"]) for record in removals] == [(500, 1)]
    assert [miner["actions"] for miner in hosted.result["miners"]] == [5, 30]
    assert [(fault.who, fault.kind) for fault in hosted.faults] == [("miner-1", "crash")]


def test_a_last_action_counts_though_its_reply_is_not_awaited():
    code = """
wire = Wire(); seat = wire.join(); wire.ask("ready")
time.sleep(0.3 * (seat["player"] - 1)); wire.send("look")"""
    assert [m["actions"] for m in play(scripted(code), miners=2).result["miners"]] == [1, 1]


def test_a_crew_is_told_that_lockstep_waits_for_all_its_miners():
    code = """
wires = [Wire() for _ in range(int(os.environ["MINE_MINERS"]))]
for wire in wires: wire.join(); wire.send("ready")
wires[0].read(); wires[0].ask("wait")"""
    (fault,) = play(scripted(code), 2, Patience(60, 2), crew=True).faults
    assert "only when every one of its miners has sent an action" in fault.reason


def test_a_crew_that_seats_too_few_is_told_how_many():
    (fault,) = play(STARTER, 3, Patience(3), crew=True).faults
    assert fault.reason.startswith("It seated 1 of 3 miners within 3 s.")


def test_a_slow_bot_is_stopped_at_the_budget():
    code = 'wire = playing()\nwhile True: wire.ask("wait"); time.sleep(0.2)'
    hosted = play(scripted(code), patience=Patience(60, game=0.5))
    assert [fault.kind for fault in hosted.faults] == ["budget"]
    assert hosted.result["miners"][0]["state"] == "removed"


def test_a_bot_has_no_token_and_no_view_even_after_the_game(monkeypatch):
    monkeypatch.setenv("MINE_TOKEN", "the owner's")
    monkeypatch.setenv("MINE_PASSWORD", "the class's")
    code = """
print(*sorted(name for name in os.environ if name.startswith("MINE_")))
wire = playing()
while wire.ask("wait")["ms_left"] > 100: pass
other = Wire(); other.ask("hello", protocol=1)
print(*(other.ask(op, match="arena")["error"] for op in ("snapshot", "watch", "stop")))
print(other.ask("create", game="mine")["error"], other.ask("join", match="arena")["error"])
wire.send("wait"); wire.send("recording", match="arena"); wire.read()
print(wire.read()["error"])"""
    assert play(scripted(code)).outputs["digger"] == (
        "MINE_HOST MINE_KEY MINE_MATCH MINE_MINERS MINE_PORT MINE_TEAM",
        "forbidden forbidden forbidden",
        "forbidden forbidden",
        "forbidden",
    )


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_game_leaves_no_process_and_no_open_file(tmp_path):
    play(bot("quits_early"))
    files = len(os.listdir("/proc/self/fd"))
    play(bot("leaves_children", tmp_path / "pids"), patience=Patience(60, 2))
    pids = pids_in(tmp_path / "pids")
    assert len(pids) == 3 and not any(map(is_alive, pids))
    assert len(os.listdir("/proc/self/fd")) <= files


@pytest.mark.parametrize(
    ("kind", "code"),
    [
        ("crash", "sys.exit(1)"),
        ("crash", 'playing().ask("wait"); sys.exit(1)'),
        ("hang", "wire = playing(); hang()"),
        ("budget", 'wire = playing()\nwhile True: wire.ask("wait"); time.sleep(0.3)'),
        ("budget", RESUMER),
    ],
)
def test_a_rival_that_fails_or_stalls_is_taken_out_alone(kind, code):
    terms, good = Terms(MAZE, 1, 1, 1, fair_play=True), {"good": Bot(Command(STARTER))}
    (alone,) = host_game(good, terms, Hosting(AMPLE)).result["teams"]
    teams = {"bad": Bot(Command(scripted(code))), **good}
    hosted = host_game(teams, terms, Hosting(Patience(60, game=2)))
    assert [(fault.team, fault.kind) for fault in hosted.faults] == [("bad", kind)]
    assert hosted.result["teams"][0] == alone and alone["out"] == 1


def test_a_hang_is_timed_while_a_crashed_rival_holds_the_game_up():
    codes = {"crashes": "playing(); sys.exit(1)", "hangs": "wire = playing(); hang()"}
    teams = {team: Bot(Command(scripted(code))) for team, code in codes.items()}
    played = host_game(teams, Terms(MAZE, 1), Hosting(Patience(60, game=2)))
    assert [(f.team, f.kind) for f in played.faults] == [("crashes", "crash"), ("hangs", "hang")]


def test_joining_again_and_again_changes_no_start():
    code = """
for _ in range(int(sys.argv[1])):
    wire = Wire(); wire.join(); wire.ask("leave")
wire = Wire(); wire.join(); me = wire.ask("ready"); print(me["x"], me["y"]); wire.ask("leave")"""
    starts = [[*play((*scripted(code), times), 2).outputs.values()] for times in "03"]
    assert starts[0] == starts[1] and len(set(starts[0])) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="it takes signals")
def test_a_fault_while_the_machine_was_suspended_is_the_machines():
    with pytest.raises(MachineTrouble, match="suspended"):
        play(scripted(f"import signal; os.kill({os.getpid()}, signal.SIGCONT); sys.exit(1)"))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells of waits for a core")
def test_a_steady_bot_that_is_crowded_out_keeps_its_game():
    """It needs 0.6 s of its 2 s, and gets a seventh of a core or less."""
    core = min(os.sched_getaffinity(0))
    pinned = f"import os, time; os.sched_setaffinity(0, [{core}])\n"
    spin = f"{pinned}end = time.time() + 120\nwhile time.time() < end: pass"
    code = f"""{pinned}wire = playing()
while wire.ask("wait")["ok"]:
    end = time.process_time() + 0.02
    while time.process_time() < end: pass"""
    with ExitStack() as stack:
        for _ in range(6):
            # A session is a group to the scheduler, and the bot has one of its own.
            busy = subprocess.Popen([sys.executable, "-c", spin], start_new_session=True)
            stack.callback(stack.enter_context(busy).kill)
        assert not play(scripted(code), patience=Patience(60, game=2)).faults
