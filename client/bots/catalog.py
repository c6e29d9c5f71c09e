"""The built-in strategies, by the names that commands and the wire use."""

from functools import partial

from diamondmine.client.bots.crew.mind import Crew, Rush
from diamondmine.client.bots.dawdlers import Journeyman, Novice
from diamondmine.client.bots.drunkard import Drunkard
from diamondmine.client.bots.solo import Solo
from diamondmine.client.bots.wall import WallFollower
from diamondmine.client.strategy import MakeStrategy, Strategy

BUILT_IN: dict[str, type[Strategy]] = {
    "crew": Crew,
    "rush": Rush,
    "solo": Solo,
    "wall": WallFollower,
    "drunkard": Drunkard,
    "journeyman": Journeyman,
    "novice": Novice,
}


def built_in(name: str, draw_routes: bool = False) -> MakeStrategy:
    """`draw_routes` changes nothing in the play. A strategy that plans no routes draws none."""
    strategy = BUILT_IN[name]
    if draw_routes and issubclass(strategy, Crew | Solo):
        return partial(strategy, draw_routes=True)
    return strategy
