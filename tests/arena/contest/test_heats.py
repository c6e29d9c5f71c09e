from collections import Counter
from itertools import combinations, islice
from random import Random

import pytest

from diamondmine.arena.contest.draw import rounds
from diamondmine.arena.contest.ratings import ratings
from diamondmine.arena.reports.tables import as_csv, as_table
from tests.arena.arena_support import STARTER, bot
from tests.arena.contest.holding import hold, score

HEATS = 'seeds = [1, 2, 3]\nformat = "heats"\nheat_size = 3'


@pytest.mark.parametrize(("count", "size"), [(1, 4), (5, 4), (8, 4), (13, 3), (30, 4)])
def test_everyone_plays_once_a_round_and_meets_the_others_about_equally_often(count, size):
    names = [f"e{number:02}" for number in range(count)]
    met = Counter(dict.fromkeys(combinations(names, 2), 0))
    for heats in islice(rounds(reversed(names), size), 20):
        assert sorted(name for heat in heats for name in heat) == names
        assert size >= max(map(len, heats)) <= min(map(len, heats)) + 1
        met.update(pair for heat in heats for pair in combinations(sorted(heat), 2))
    assert max(met.values(), default=0) - min(met.values(), default=0) <= 2


def simulated(dice, count):
    """Entrant n is 1.3 times as good as the one before."""
    for heats in islice(rounds(map(str, range(8)), 4), count):
        for heat in heats:
            hauls = (round(30 * 1.3 ** int(name) * dice.lognormvariate(0, 0.3)) for name in heat)
            yield [(name, (haul, 1, 0)) for name, haul in zip(heat, hauls, strict=True)]


def test_ratings_find_the_strengths_whatever_the_order_and_their_intervals_hold_them():
    dice, hits = Random(1), 0
    for _ in range(25):
        heats = list(simulated(dice, 12))
        rated = ratings(heats)
        assert ratings(dice.sample(heats, len(heats))) == rated
        truths = {name: 1000 + 45.6 * (int(name) - 3.5) for name in rated}
        hits += sum(abs(rating.value - truths[n]) <= rating.reach for n, rating in rated.items())
    assert 175 <= hits < 200


def test_a_contest_of_heats_and_who_plays_again(tmp_path):
    entrants = {
        "house": {"strategy": "crew"},
        "ada": {"command": STARTER},
        "Ada": {"command": bot("crashes_in_the_maze")},
        "broken": {"command": ["true"], "build": ["false"]},
        "wall": {"strategy": "wall"},
    }
    report, players = hold(tmp_path, entrants, HEATS)
    assert Counter(players) == dict.fromkeys(entrants, 3)
    assert {s.name: s.faults for s in report.standings if s.faults} == {"Ada": 3, "broken": 3}
    assert {s.name for s in report.standings[:2]} == {"house", "ada"}
    assert report.standings[0].rating > 1000 > report.standings[-1].rating
    assert "Rating" in as_table(report) and b"rating_low" in as_csv(report)
    assert "ada: its source is much like that of the starter" in as_table(report)
    assert hold(tmp_path, entrants, HEATS)[1] == []
    entrants["wall"] = {"strategy": "drunkard"}
    later, players = hold(tmp_path, entrants, HEATS)
    assert players.count("wall") == 3 and len(players) <= 9
    assert score(later, "broken").fault == "build"
