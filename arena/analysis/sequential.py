"""Says whether paired differences lean one way, however often it is asked as they come.

If two bots are equal, each difference is as likely to have one sign as the other. Then, for the
sum S, the sum of squares V and any fixed c, sqrt(c / (c + V)) * exp(S² / 2(c + V)) passes 1 / alpha
at some point in at most alpha of all runs (de la Peña's self-normalised bound, a normal mixture).
c only sets where the test is sharpest. It comes from the sizes of the first differences, not their
signs, so the bound still holds.
"""

from math import log
from typing import Literal

from diamondmine.arena.analysis.intervals import Interval

Verdict = Literal["better", "worse", "unclear"]

_ALPHA = 0.05
# So few differences can never pass the bound, so c may go on growing until they are in.
_FIRST = 5


class SequentialTest:
    def __init__(self) -> None:
        self.games = self._uneven = 0
        self._sum = self._squares = self._scale = 0.0

    def add(self, difference: float) -> None:
        self.games += 1
        self._sum += difference
        self._squares += difference**2
        self._uneven += difference != 0
        self._scale += difference**2 if self._uneven <= _FIRST else 0

    @property
    def mean(self) -> float:
        return self._sum / (self.games or 1)

    @property
    def verdict(self) -> Verdict:
        return "unclear" if self._allows(0) else "better" if self._sum > 0 else "worse"

    def interval(self, most: float) -> Interval:
        """The mean differences that are not ruled out, of those from -`most` to `most`."""

        def edge(outside: float) -> float:
            inside = self.mean
            for _ in range(0 if self._allows(outside) else 40):
                middle = (inside + outside) / 2
                inside, outside = (middle, outside) if self._allows(middle) else (inside, middle)
            return outside

        return edge(-most), edge(most)

    def _allows(self, mean: float) -> bool:
        total, scale = self._sum - self.games * mean, self._scale or 1
        spread = scale + self._squares - 2 * mean * self._sum + self.games * mean**2
        return total**2 <= spread * log(spread / scale / _ALPHA**2)
