import json
import sys

import pytest

from diamondmine.arena.hand_ins.starters import starter
from diamondmine.arena.play.bots import Bot, Command
from diamondmine.arena.play.hosted.hosting import Hosting, Patience
from diamondmine.arena.play.hosted.hunts import host_hunts
from diamondmine.mazes import load_caves
from diamondmine.server.games.terms import Series
from tests.arena.arena_support import STARTER, arena, scripted

HUNTER = sys.executable, "-S", str(starter("python", "wumpus"))
SERIES = Series(load_caves(), 5, 6)
TOSSER = """
wire = Wire(); wire.join()
def hunt():
    while not wire.ask("toss", tunnel=1)["outcome"]: pass
"""


def play(command, **options):
    return host_hunts("bot", Bot(Command(command)), SERIES, Hosting(Patience(60, 60), **options))


def test_a_hunter_that_ends_after_each_hunt_gets_the_same_deals():
    whole, singly = play(HUNTER), play(("env", "MINE_ROUNDS=1", *HUNTER))
    assert whole.hunts == singly.hunts and not whole.faults + singly.faults
    assert [hunt.seed for hunt in whole.hunts] == [*SERIES.deals()]


def test_a_second_go_does_not_count_and_the_seed_is_not_told():
    code = """
for _ in range(6):
    wire.ask("again", same=True); hunt()
    seed = wire.ask("result", match="arena")["result"]["seed"]; assert seed == 0
    wire.ask("again")"""
    played = play(scripted(TOSSER + code))
    assert [hunt.outcome for hunt in played.hunts] == ["gave_up"] * 6 and not played.faults


def test_a_crash_loses_one_hunt():
    played = play(scripted(TOSSER + 'hunt(); wire.ask("again"); 1 / 0'), most_faults=10)
    assert [hunt.outcome == "gave_up" for hunt in played.hunts] == [False, True] * 3
    assert [fault.kind for fault in played.faults] == ["crash"] * 3
    assert "ZeroDivisionError" in played.faults[0].account()


@pytest.mark.parametrize(
    ("command", "told"),
    [
        (STARTER, "as a miner does"),
        (scripted(TOSSER + 'while True: wire.ask("again", same=True)'), "in circles"),
    ],
)
def test_what_is_no_hunter_is_told_so(command, told):
    assert told in play(command).faults[0].reason


def test_the_command_takes_a_function_and_check_bot_knows_a_hunter(tmp_path):
    (tmp_path / "h.py").write_text("def hunt(me):\n    while not me.outcome: print(me.toss(1))")
    code = TOSSER + "hunt()"
    ways = [("--strategy", "h.py:hunt"), ("--", *scripted(code))]
    told = [arena("hunt", "--games", 9, "--seed", 1, "--json", *w, cwd=tmp_path) for w in ways]
    assert json.loads(told[0].stdout) == json.loads(told[1].stdout)
    checked = json.loads(arena("check-bot", "--json", "--", *HUNTER).stdout)
    assert (checked["game"], checked["passed"], checked["mines"][-1]["passed"]) == (
        "wumpus",
        True,
        False,
    )
