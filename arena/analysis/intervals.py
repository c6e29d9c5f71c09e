"""95% confidence intervals for what games show. Paired games have the same maze and seed."""

from collections.abc import Sequence
from functools import cache
from math import cos, dist, pi, sin, sqrt, tan
from statistics import fmean

Interval = tuple[float, float]


def mean_interval(scores: Sequence[float]) -> Interval:
    """Student's, for the mean of two or more scores from 0 to 1."""
    low, high = difference_interval(scores, [0] * len(scores)) or (0, 1)
    return max(0.0, low), min(1.0, high)


def rate_interval(won: int, games: int) -> Interval:
    """Wilson's, for a win rate. It stays sound for few games and near 100%."""
    z = 1.96
    middle = won + z * z / 2
    reach = z * sqrt(won * (games - won) / games + z * z / 4)
    return max(0.0, middle - reach) / (games + z * z), (middle + reach) / (games + z * z)


def difference_interval(ours: Sequence[float], theirs: Sequence[float]) -> Interval | None:
    """Student's paired interval for the mean difference. One game gives none."""
    if len(ours) < 2:
        return None
    # Without a loop in Python, since every entrant is compared with every other.
    count, mean = len(ours), (sum(ours) - sum(theirs)) / len(ours)
    variance = max(0.0, dist(ours, theirs) ** 2 - count * mean**2) / (count - 1)
    reach = t_value(count - 1) * sqrt(variance / count)
    return mean - reach, mean + reach


def share_interval(ours: Sequence[float], theirs: Sequence[float]) -> Interval | None:
    """For sum(ours) / sum(theirs), from how far each game is off that ratio."""
    if not sum(theirs):
        return None
    share = sum(ours) / sum(theirs)
    off = difference_interval(ours, [share * score for score in theirs])
    if off is None:
        return None
    reach = (off[1] - off[0]) / 2 / fmean(theirs)
    return max(0.0, share - reach), share + reach


@cache
def t_value(freedom: int) -> float:
    """The t within which 95% of Student's distribution lies."""
    low, high = 0.0, pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _within(angle, freedom) < 0.95 else (low, angle)
    return sqrt(freedom) * tan(low)


def _within(angle: float, freedom: int) -> float:
    """P(|T| < t), where t = sqrt(freedom) * tan(angle). Whole degrees make it a finite series."""
    odd = freedom % 2
    total, term = 0.0, cos(angle) if odd else 1.0
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= cos(angle) ** 2 * (power + 1) / (power + 2)
    return 2 / pi * (angle + sin(angle) * total) if odd else sin(angle) * total
