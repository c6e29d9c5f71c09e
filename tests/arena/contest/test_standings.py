from random import Random

import pytest

from diamondmine.arena.analysis.intervals import share_interval, t_value
from diamondmine.arena.contest.standings import rank
from diamondmine.arena.marking.scores import Score
from diamondmine.arena.play.hosted.faults import Fault


def games(carried, out=1, time_ms=1000):
    return [Score(diamonds, out, time_ms, diamonds) for diamonds in carried]


PAR = games([10, 20, 40, 30])


@pytest.mark.parametrize(
    ("freedom", "t"), [(1, 12.706), (2, 4.303), (5, 2.571), (10, 2.228), (29, 2.045), (1000, 1.962)]
)
def test_t_agrees_with_the_tables(freedom, t):
    assert t_value(freedom) == pytest.approx(t, abs=0.001)


def test_the_interval_holds_the_true_share_about_95_times_in_100():
    chance, hits = Random(1), 0
    for _ in range(1000):
        par = [chance.uniform(20, 60) for _ in range(12)]
        low, high = share_interval([p * chance.gauss(0.6, 0.15) for p in par], par)
        hits += low <= 0.6 <= high
    assert 920 <= hits <= 975


def test_diamonds_come_first_then_miners_out_then_time_and_equals_share_a_rank():
    scores = {
        "slow": games([5] * 4, 2, 900),
        "twin": games([5] * 4, 2, 900),
        "few out": games([5] * 4, 1, 100),
        "quick": games([5] * 4, 2, 800),
        "rich": games([6] * 4, 1, 5000),
    }
    assert [(s.rank, s.name, s.clear_of_next) for s in rank(scores, PAR)] == [
        (1, "rich", True),
        (2, "quick", True),
        (3, "slow", False),
        (3, "twin", True),
        (5, "few out", None),
    ]


def test_pairing_tells_a_small_steady_lead_from_a_large_lucky_one():
    scores = {
        "lucky": games([2, 40, 30, 48]),
        "steady": games([11, 21, 42, 31]),
        "plain": games([10, 20, 40, 30]),
    }
    lucky, steady, plain = rank(scores, PAR)
    assert (lucky.clear_of_next, steady.clear_of_next) == (False, True)
    assert (lucky.share, plain.share, plain.share_interval) == (1.2, 1, (1, 1))


def test_totals_that_agree_by_chance_are_not_told_apart_by_time():
    scores = {"a": games([9, 1, 9, 1], 1, 100), "b": games([1, 9, 1, 9], 1, 200)}
    assert rank(scores, PAR)[0].clear_of_next is False


def test_one_game_has_no_interval_and_no_diamonds_no_share():
    first, _ = rank({"a": games([9]), "b": games([1])}, games([10]))
    assert (first.share, first.share_interval, first.clear_of_next) == (0.9, None, False)
    assert rank({"a": games([0, 0])}, games([0, 0]))[0].share is None


def test_what_cannot_be_told_apart_does_not_chain():
    broken = [Score(0, 0, 1000, 0, (Fault("build", "d", "It failed."),))] * 3
    scores = {"a": games([40, 41, 42]), "b": games([0, 70, 9]), "c": games([1, 2, 1]), "d": broken}
    ranked = rank(scores, PAR[:3])
    assert [standing.clear_of_next for standing in ranked] == [False, False, True, None]
    assert [standing.could_rank for standing in ranked] == [(1, 2), (1, 3), (2, 3), (4, 4)]
