"""Randomness that repeats: the same briefings give the same game."""

from collections.abc import Iterable
from random import Random

from diamondmine.protocol.replies import Briefing


def dice_for(briefings: Iterable[Briefing]) -> Random:
    """Seeded by where the miners start, since a strategy is not told the game's seed."""
    return Random(" ".join(f"{b['x']},{b['y']},{b['facing']}" for b in briefings))
