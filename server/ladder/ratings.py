"""How a heat's places change the ratings."""

from collections.abc import Sequence
from math import hypot
from typing import NamedTuple

from openskill.models import BradleyTerryFull

PROVISIONAL_HEATS = 10

_START, _DOUBT, _LUCK, _DRIFT = 1500.0, 120.0, 60.0, 4.0
_MODEL = BradleyTerryFull(mu=_START, sigma=_DOUBT, beta=_LUCK, tau=_DRIFT)

# A bot changes in jumps, which a steady drift follows too slowly or else makes every rating
# jitter. So a run of surprises in one direction, beyond what luck gives, reopens the rating.
_FORM_WEIGHT, _LUCKY_FORM, _REOPENING = 0.2, 0.4, 160.0


class Rating(NamedTuple):
    mu: float = _START
    sigma: float = _DOUBT
    # A running mean of the rivals that it beat in a heat, less those that it was expected to.
    form: float = 0.0


# Where the house teams start, so that a new board is in order. Then they are rated like any other.
HOUSE = {"crew": Rating(1750), "solo": Rating(1600), "wall": Rating(1300), "drunkard": Rating(1200)}


def rated(ratings: Sequence[Rating], places: Sequence[int]) -> list[Rating]:
    """The ratings after a heat. Equal places are a draw."""
    before = [_MODEL.rating(rating.mu, _reopened(rating)) for rating in ratings]
    after = _MODEL.rate([[one] for one in before], ranks=list(places))
    changed = []
    for old, (new,) in zip(ratings, after, strict=True):
        surprise = (new.mu - old.mu) * 2 * _LUCK / _reopened(old) ** 2
        form = old.form + _FORM_WEIGHT * (surprise - old.form)
        changed.append(Rating(new.mu, min(new.sigma, _DOUBT), form))
    return changed


def _reopened(rating: Rating) -> float:
    return min(hypot(rating.sigma, _REOPENING * max(abs(rating.form) - _LUCKY_FORM, 0)), _DOUBT)
