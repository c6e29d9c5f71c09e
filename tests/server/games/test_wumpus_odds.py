"""Fresh games on the dodecahedron, against odds worked out exactly."""

from collections import Counter
from math import sqrt

import pytest

from diamondmine.mazes import Cave, CaveSystem, load_caves
from diamondmine.server.games.wumpus import Hunt, deal

GAMES = 12_000
CAVES = load_caves("dodecahedron")
ODDS = {
    "start: draft": 3 / 19,
    "start: bats": 3 / 19,
    "start: stench": 851 / 2907,
    "start: calm": 1379 / 2907,
    "move: mauled": 2 / 19,
    "move: pit": 1 / 19,
    "move: bats": 1 / 19,
    "toss: captured": 2 / 19,
    "toss: won": 1 / 57,
    "toss: mauled": 320 / 4617,
}


def about(odds, trials=GAMES):
    return pytest.approx(odds * trials, abs=4 * sqrt(trials * odds * (1 - odds)))


def test_the_odds_of_the_start_the_first_move_and_the_first_toss():
    seen = Counter()
    for seed in range(GAMES):
        game, tunnel = Hunt(CAVES, seed), 1 + seed % 3
        seen.update(f"start: {warning}" for warning in game.percept()["warnings"] or ["calm"])
        seen.update(f"move: {event}" for event in game.move(tunnel)["happened"])
        toss = Hunt(CAVES, seed).toss(tunnel)
        seen.update(f"toss: {event}" for event in {*toss["happened"], toss["outcome"]})
    assert {event: seen[event] for event in ODDS} == {e: about(p) for e, p in ODDS.items()}


def test_a_deal_is_uniform_over_distinct_caves_other_than_the_first():
    caves = CaveSystem(tuple(Cave(number, "", (0,)) for number in range(6)))
    deals = [deal(caves, seed) for seed in range(GAMES)]
    for each in deals:
        assert len({0, each["bats"], each["pit"], *each["wumpi"]}) == 3 + len(each["wumpi"])
    assert Counter(len(each["wumpi"]) for each in deals) == dict.fromkeys((1, 2, 3), about(1 / 3))
    for hazard in "bats", "pit":
        assert Counter(each[hazard] for each in deals) == dict.fromkeys(range(1, 6), about(1 / 5))


def test_bats_drop_uniformly():
    bats = CAVES.caves[0].tunnels[0]
    placement = {"wumpi": [18, 19], "bats": bats, "pit": 20}
    drops = Counter(
        Hunt(CAVES, seed, placement=placement).move(1)["cave"]["number"] for seed in range(4000)
    )
    assert drops == dict.fromkeys(set(range(1, 18)) - {bats}, about(1 / 16, 4000))
