from dataclasses import replace

import pytest

from diamondmine.mazes import load_maze
from diamondmine.protocol.errors import Refusal
from diamondmine.server.matches.mine.changes import plan_change
from diamondmine.server.matches.mine.settings import MineSettings, Party

MAZE = load_maze("first-shift")
FINAL = {"final": True, "fair_play": True}


def planned(old, given, state="running"):
    settings = MineSettings(MAZE, **old)
    return plan_change(settings, replace(settings, **given), given.keys(), state)


@pytest.mark.parametrize(
    ("old", "given", "state", "effects"),
    [
        ({}, {"minutes": 2}, "running", "keeps_seed"),
        ({}, {"strategy": "crew", "clock": "real", "fair_play": False}, "running", "keeps_seed"),
        ({}, {"strategy": "wall"}, "running", "stops"),
        ({}, {"miners": 0}, "paused", "stops"),
        ({"seed": 1}, {"miners": 2}, "running", "stops keeps_seed"),
        ({}, {"miners": 2, "clock": "lockstep"}, "running", "stops"),
        ({}, {"fair_play": True}, "over", "stops place_anew"),
        ({}, {"maze": MAZE}, "running", "stops unseats_remote place_anew"),
        (FINAL, {"maze": MAZE}, "over", "stops place_anew"),
        ({"seed": 1}, {"seed": 1}, "waiting", "place_anew"),
        ({}, {"seats": 2}, "waiting", "keeps_seed"),
    ],
)
def test_what_a_change_does(old, given, state, effects):
    change = planned(old, given, state)._asdict()
    assert {name for name, value in change.items() if value is True} == set(effects.split())


@pytest.mark.parametrize(
    ("old", "given", "words"),
    [
        ({}, {"clock": "lockstep"}, "clock changes only while"),
        ({}, {"seats": 1}, "seats changes only while"),
        ({"seed": 1}, {"seed": 1}, "seed changes only while"),
        ({"lineup": (Party("Moles", 1, "key"),)}, {"miners": 1}, "only its times"),
    ],
)
def test_what_a_running_match_refuses(old, given, words):
    with pytest.raises(Refusal, match=words):
        planned(old, given)


@pytest.mark.parametrize(
    ("given", "repeats"),
    [({"minutes": 1}, True), ({"miners": 1}, False), ({"miners": 1, "repeat": True}, True)],
)
def test_a_demo_stops_repeating_once_its_owner_sets_up_a_game(given, repeats):
    assert planned({"demo": True, "repeat": True}, given).settings.repeat is repeats
