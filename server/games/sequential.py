"""Bounds the mean of paired differences, however often it is asked as they come.

This is a confidence sequence by betting (Waudby-Smith and Ramdas). To rule out a mean m as too
low, a gambler starts with 1 and stakes a part of it on each game. The stake is lost if the
difference is as low as it can be, comes back whole at m, and grows in proportion above that. If
the true mean is m or less the bet is no better than fair, so by Ville's inequality the gambler ever
reaches 40 in at most 1 run of 40. A second gambler rules out means that are too high.

Nothing is assumed of the differences but their limits. That has a price: a gain of one hundredth of
the limit takes hundreds of games, since until then one total loss in a hundred could be unseen.
"""

from collections import Counter
from math import exp, log1p
from typing import Literal

Verdict = Literal["better", "worse", "unclear"]

# Each of the two gamblers may be wrong in half of the 5%.
_GOAL = 2 / 0.05
# A gambler's money is split into purses, by the part of each that is staked. Large stakes suit
# differences that are far inside their limits, as those of diamonds are. Small ones suit wins.
_PURSES = {0.99: 0.5, 0.5: 0.15, 0.25: 0.1, 0.12: 0.1, 0.06: 0.05, 0.03: 0.05, 0.01: 0.05}
# Far past the goal for any purse, and short of an overflow.
_MOST_GROWTH = 100
_HALVINGS = 30


class SequentialTest:
    def __init__(self, limit: float) -> None:
        """No difference may lie further from 0 than `limit`, which is fixed before any game."""
        self._limit = limit
        self._differences: Counter[float] = Counter()

    def add(self, difference: float) -> None:
        if abs(difference) > self._limit:
            raise ValueError(f"a difference of {difference} is past the limit of {self._limit}")
        self._differences[difference] += 1

    @property
    def games(self) -> int:
        return self._differences.total()

    @property
    def mean(self) -> float:
        return sum(value * count for value, count in self._differences.items()) / (self.games or 1)

    @property
    def verdict(self) -> Verdict:
        """It is `unclear` exactly when the interval holds 0."""
        if self._is_too_low(0, sign=1):
            return "better"
        return "worse" if self._is_too_low(0, sign=-1) else "unclear"

    @property
    def interval(self) -> tuple[float, float]:
        """The mean differences that are not ruled out."""
        return self._lowest_mean(sign=1), 0 - self._lowest_mean(sign=-1)

    def _lowest_mean(self, sign: int) -> float:
        """The search keeps to one side of 0, so that no rounding can contradict the verdict."""
        low, high = (0.0, self._limit) if self._is_too_low(0, sign) else (-self._limit, 0.0)
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            low, high = (middle, high) if self._is_too_low(middle, sign) else (low, middle)
        return high

    def _is_too_low(self, mean: float, sign: int) -> bool:
        """Whether the bets rule out this mean, for the differences multiplied by `sign`."""
        if not self._limit:
            return False
        gains = [
            ((sign * value - mean) / (self._limit + mean), count)
            for value, count in self._differences.items()
        ]
        money = 0.0
        for stake, purse in _PURSES.items():
            growth = sum(count * log1p(stake * gain) for gain, count in gains)
            money += purse * exp(min(growth, _MOST_GROWTH))
        return money >= _GOAL
