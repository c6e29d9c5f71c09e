from random import Random

import pytest

from diamondmine.server.games.sequential import SequentialTest

# The limit of each kind of luck, and a draw of it. Every mean is 0.
LUCKS = {
    "even": (40, lambda dice: dice.randint(-12, 12)),
    "all or nothing": (1, lambda dice: dice.choice((-1, 1))),
    "hunts": (1, lambda dice: (dice.random() < 0.87) - (dice.random() < 0.87)),
    "a small gain and a rare total loss": (9, lambda dice: -9 if dice.random() < 0.1 else 1),
    "a rarer loss": (49, lambda dice: -49 if dice.random() < 0.02 else 1),
    "a small loss and a rare windfall": (19, lambda dice: 19 if dice.random() < 0.05 else -1),
}


def decided(limit, draw, most):
    test = SequentialTest(limit)
    while test.games < most and test.verdict == "unclear":
        test.add(draw())
    return test


@pytest.mark.parametrize("luck", LUCKS)
def test_equal_bots_are_seldom_told_apart_though_it_is_asked_after_every_game(luck):
    dice = Random(1)
    limit, draw = LUCKS[luck]
    tests = [decided(limit, lambda: draw(dice), 300) for _ in range(150)]
    assert sum(test.verdict != "unclear" for test in tests) <= 0.05 * len(tests)


@pytest.mark.parametrize("luck", LUCKS)
@pytest.mark.parametrize(("sign", "verdict"), [(1, "better"), (-1, "worse")])
def test_a_real_difference_is_found_and_lies_in_the_interval(luck, sign, verdict):
    dice = Random(2)
    limit, draw = LUCKS[luck]
    gain = sign * limit / 2
    tests = [decided(1.5 * limit, lambda: gain + draw(dice), 300) for _ in range(40)]
    assert {test.verdict for test in tests} == {verdict}
    intervals = [test.interval for test in tests]
    assert sum(low <= gain <= high for low, high in intervals) >= 0.95 * len(tests)


@pytest.mark.parametrize("gain", [-1, 0, 1])
def test_the_verdict_and_the_interval_agree_after_every_game(gain):
    dice = Random(3)
    test = SequentialTest(5)
    for _ in range(100):
        test.add(gain + dice.randint(-3, 3))
        low, high = test.interval
        assert -5 <= low <= test.mean <= high <= 5
        assert test.verdict == ("better" if low > 0 else "worse" if high < 0 else "unclear")
    assert (test.verdict == "unclear") == (gain == 0)


def test_equal_scores_do_not_rule_out_a_loss_too_rare_to_have_been_seen():
    low, high = decided(40, lambda: 0, 50).interval
    # One total loss in 20 games stays unseen for 50 of them in 8% of runs.
    assert -4 < low < -40 / 20 and high == -low


def test_a_maze_without_diamonds_leaves_no_doubt():
    test = decided(0, lambda: 0, 3)
    assert (test.verdict, test.interval) == ("unclear", (0, 0))


def test_a_long_run_of_wins_does_not_overflow():
    test = SequentialTest(1)
    for _ in range(5000):
        test.add(1)
    assert test.interval == pytest.approx((1, 1), abs=0.01)


def test_a_difference_past_the_limit_is_a_fault():
    with pytest.raises(ValueError, match="past the limit"):
        SequentialTest(3).add(-4)
