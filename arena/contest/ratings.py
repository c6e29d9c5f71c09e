"""Ratings from heats, by Bradley and Terry's model, fitted to all the heats at once.

Each pair in a heat splits one point as it split its diamonds, with one more diamond for whoever
placed better. So the order of the heats plays no part, and a margin counts.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import permutations
from math import exp, log, sqrt
from statistics import fmean
from typing import NamedTuple

from diamondmine.arena.analysis.intervals import Interval, t_value
from diamondmine.arena.marking.scores import Merit

# A house team has no name.
Heat = Sequence[tuple[str | None, Merit]]

_MIDDLE, _POINTS = 1000, 400 / log(10)
# Everyone has also drawn so much of a game with an average team, which keeps a rating finite.
_PRIOR = 0.1
_MOST_SWEEPS, _SETTLED = 2000, 1e-6


class Rating(NamedTuple):
    """400 points more are ten times the diamonds."""

    value: float
    # Half the width of its 95% interval. One heat gives none.
    reach: float | None

    @property
    def interval(self) -> Interval | None:
        return None if self.reach is None else (self.value - self.reach, self.value + self.reach)


def ratings(heats: Sequence[Heat]) -> dict[str, Rating]:
    heats = sorted((sorted(heat, key=str) for heat in heats), key=str)
    strengths = _fit(heats)
    surprises = defaultdict[str | None, list[float]](list)
    information = dict.fromkeys(strengths, _PRIOR / 4)
    for heat in heats:
        surprise = defaultdict[str | None, float](float)
        for (name, merit), (rival, theirs) in permutations(heat, 2):
            expected = strengths[name] / (strengths[name] + strengths[rival])
            surprise[name] += _point(merit, theirs) - expected
            information[name] += expected * (1 - expected)
        for name, value in surprise.items():
            surprises[name].append(value)
    rated = {}
    for name, strength in strengths.items():
        reach, count = None, len(surprises[name])
        if count > 1:
            # By whole heats, as the pairs in one rise and fall together.
            spread = sqrt(sum(value**2 for value in surprises[name]) * count / (count - 1))
            reach = round(_POINTS * t_value(count - 1) * spread / information[name], 1)
        if name is not None:
            rated[name] = Rating(round(_MIDDLE + _POINTS * log(strength), 1), reach)
    return rated


def _point(ours: Merit, theirs: Merit) -> float:
    placed = 0.5 if ours == theirs else float(ours > theirs)
    return (ours[0] + placed) / (ours[0] + theirs[0] + 1)


def _fit(heats: Sequence[Heat]) -> dict[str | None, float]:
    """Zermelo's iteration."""
    points = {name: _PRIOR / 2 for heat in heats for name, _ in heat}
    met = {name: Counter[str | None]() for name in points}
    for heat in heats:
        for (name, merit), (rival, theirs) in permutations(heat, 2):
            if name != rival:
                points[name] += _point(merit, theirs)
                met[name][rival] += 1
    strengths = dict.fromkeys(points, 1.0)
    for _ in range(_MOST_SWEEPS):
        new = {}
        for name, own in strengths.items():
            games = sum(count / (own + strengths[rival]) for rival, count in met[name].items())
            new[name] = points[name] / (games + _PRIOR / (own + 1))
        middle = exp(fmean(log(value) for name, value in new.items() if name is not None))
        new = {name: value / middle for name, value in new.items()}
        change, strengths = max(abs(log(new[n] / strengths[n])) for n in new), new
        if change < _SETTLED:
            break
    return strengths
