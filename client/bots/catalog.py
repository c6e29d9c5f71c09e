"""The built-in strategies, by the names that commands and the wire use."""

from diamondmine.client.bots.drunkard import Drunkard
from diamondmine.client.bots.wall import WallFollower
from diamondmine.client.strategy import Strategy

BUILT_IN: dict[str, type[Strategy]] = {
    "crew": WallFollower,
    "solo": WallFollower,
    "wall": WallFollower,
    "drunkard": Drunkard,
}
