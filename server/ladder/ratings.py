"""How a heat's places change the ratings."""

from collections.abc import Sequence
from math import hypot, sqrt
from typing import NamedTuple

from openskill.models import BradleyTerryFull

PROVISIONAL_HEATS = 10

_START, _DOUBT, _LUCK, _DRIFT = 1500.0, 120.0, 60.0, 1.5


def _pair_weight(teams: int) -> float:
    """What one pair of teams counts for in a heat of so many. It is 1 in a heat of four.

    The model takes each pair for a game of its own, but a team has the same luck against all its
    rivals. Its place tells (teams - 1) / (teams + 1) of what its exact showing would.
    """
    return min(5 / (teams + 1), 1)


# With the library's own gamma, doubt shrinks so slowly that two copies of a bot drift apart.
_MODEL = BradleyTerryFull(
    mu=_START, sigma=_DOUBT, beta=_LUCK, tau=_DRIFT, gamma=lambda _, teams, *__: _pair_weight(teams)
)

# A bot changes in jumps, which a steady drift follows too slowly or else makes every rating
# jitter. So a run of surprises in one direction, beyond what luck gives, reopens the rating.
_FORM_WEIGHT, _LUCKY_FORM, _REOPENING = 0.13, 0.8, 400.0
# A rating that luck has lifted must not keep its rank by being left alone.
# So the board takes off this many sigmas, and sigma grows with the root of the heats missed.
_SIGMAS_OFF = 2
_SIGMA_FOR_ABSENCE = 8.0


class Rating(NamedTuple):
    mu: float = _START
    sigma: float = _DOUBT
    # A running mean of the rivals that it beat in a heat, less those that it was expected to.
    form: float = 0.0


# Where the house teams start, so that a new board is in order. Then they are rated like any other.
_MARKS = {
    "crew": 1750,
    "journeyman": 1660,
    "solo": 1560,
    "novice": 1440,
    "wall": 1300,
    "drunkard": 1200,
}
HOUSE = {name: Rating(mark) for name, mark in _MARKS.items()}


def aged(rating: Rating, missed: float) -> Rating:
    """The rating of an entrant who stayed away while the others played so many heats each."""
    sigma = hypot(rating.sigma, _SIGMA_FOR_ABSENCE * sqrt(missed))
    return rating._replace(sigma=min(sigma, _DOUBT))


def at_least(rating: Rating) -> int:
    return round(rating.mu) - _SIGMAS_OFF * round(rating.sigma)


def rated(ratings: Sequence[Rating], places: Sequence[int]) -> list[Rating]:
    """The ratings after a heat. Equal places are a draw."""
    before = [_MODEL.rating(rating.mu, _reopened(rating)) for rating in ratings]
    after = _MODEL.rate([[one] for one in before], ranks=list(places))
    # Luck's part in a surprise grows with the heat. This makes it that of a heat of four.
    changed, scale = [], 2 * _LUCK * sqrt(15 / (len(ratings) ** 2 - 1))
    for old, (new,) in zip(ratings, after, strict=True):
        surprise = (new.mu - old.mu) * scale / _reopened(old) ** 2
        form = old.form + _FORM_WEIGHT * (surprise - old.form)
        mu = old.mu + _pair_weight(len(ratings)) * (new.mu - old.mu)
        changed.append(Rating(mu, min(new.sigma, _DOUBT), form))
    return changed


def _reopened(rating: Rating) -> float:
    return min(hypot(rating.sigma, _REOPENING * max(abs(rating.form) - _LUCKY_FORM, 0)), _DOUBT)
