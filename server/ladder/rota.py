"""Which kept bots play next. It knows no disk, no connections and no clock."""

from collections.abc import Mapping, Sequence
from random import Random

from diamondmine.server.classroom.kept import KeptBot
from diamondmine.server.ladder.ratings import PROVISIONAL_HEATS, Rating

SETTLED_PAUSE_SECONDS = 3600
# In points of rating, so that the same few do not always meet.
_WHIM = 200
# One heat in so many keeps a seat for the house, by which all ratings are compared.
_HOUSE_EVERY = 8


def next_heat(
    bots: Sequence[KeptBot], ratings: Mapping[str, float], size: int, now: float, chance: Random
) -> list[KeptBot]:
    """Returns the bot whose turn it is and its rivals, or none if no bot is due.

    `ratings` are by student. A settled bot that is not due may still be wanted as a rival.
    """
    awake = [bot for bot in bots if not bot.is_resting]
    due = [bot for bot in awake if _is_due(bot, now)]
    if not due:
        return []
    first = min(due, key=_turn)

    def rating(bot: KeptBot) -> float:
        return ratings.get(bot.student, Rating().mu)

    def as_a_rival(bot: KeptBot) -> tuple[bool, bool, float]:
        gap = abs(rating(bot) - rating(first))
        return bot.heats > 0, not _is_due(bot, now), gap + _WHIM * chance.random()

    rivals = sorted((bot for bot in awake if bot is not first), key=as_a_rival)
    house_seats = int(chance.randrange(_HOUSE_EVERY) == 0)
    return [first, *rivals[: size - 1 - house_seats]]


def _is_due(bot: KeptBot, now: float) -> bool:
    return bot.heats < PROVISIONAL_HEATS or now - bot.played_at >= SETTLED_PAUSE_SECONDS


def _turn(bot: KeptBot) -> tuple[int, float, int]:
    """The lowest goes first: a new version, and then whoever has waited longest."""
    return min(bot.heats, PROVISIONAL_HEATS), bot.played_at, bot.upload.id
