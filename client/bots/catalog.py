"""The built-in strategies, by the names that commands and the wire use."""

from diamondmine.client.bots.crew.mind import Crew
from diamondmine.client.bots.drunkard import Drunkard
from diamondmine.client.bots.solo import Solo
from diamondmine.client.bots.wall import WallFollower
from diamondmine.client.strategy import Strategy

BUILT_IN: dict[str, type[Strategy]] = {
    "crew": Crew,
    "solo": Solo,
    "wall": WallFollower,
    "drunkard": Drunkard,
}
