from random import Random

import pytest

from diamondmine.arena.analysis.sequential import SequentialTest

NOISES = {
    "normal": lambda dice: dice.gauss(0, 6),
    "wins": lambda dice: (dice.random() < 0.87) - (dice.random() < 0.87),
    "rare disasters": lambda dice: dice.choice((-1, 1)) * (30 if dice.random() < 0.05 else 1),
    "growing": lambda dice: dice.choice((-1, 1)) * dice.expovariate(1) ** 3,
}


def decided(draw, most):
    test = SequentialTest()
    while test.games < most and test.verdict == "unclear":
        test.add(draw())
    return test


@pytest.mark.parametrize("noise", NOISES)
def test_equal_bots_are_seldom_told_apart_though_it_is_asked_after_every_game(noise):
    dice = Random(1)
    tests = [decided(lambda: NOISES[noise](dice), 300) for _ in range(500)]
    assert sum(test.verdict != "unclear" for test in tests) <= 0.05 * len(tests)


@pytest.mark.parametrize(("gain", "verdict"), [(2, "better"), (-2, "worse")])
def test_a_real_difference_is_found_and_lies_in_the_interval(gain, verdict):
    dice = Random(2)
    tests = [decided(lambda: dice.gauss(gain, 6), 600) for _ in range(100)]
    assert {test.verdict for test in tests} == {verdict}
    intervals = [test.interval(40) for test in tests]
    assert sum(low <= gain <= high for low, high in intervals) >= 95
    assert not any(low < 0 < high for low, high in intervals)


def test_no_difference_at_all_is_unclear():
    test = decided(lambda: 0, 50)
    low, high = test.interval(40)
    assert test.verdict == "unclear" and -1 < low < 0 < high < 1
