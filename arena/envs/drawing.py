"""The whole mine as text and as a picture, and the whole hunt as a picture."""

from functools import cache
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from diamondmine.arena.envs.observing import AHEAD, cells, stores
from diamondmine.server.games.mine import Mine
from diamondmine.server.games.wumpus import Hunt

_ARROWS = "^>v<"
_FLOOR, _ROCK = (28, 26, 32), (104, 94, 88)
_DIAMOND, _STORE, _EXIT = (110, 225, 245), (235, 170, 50), (80, 200, 110)
_MINERS = ((245, 95, 95), (250, 230, 110), (200, 140, 255), (255, 255, 255), (255, 150, 200))
_HUNTER, _WUMPUS, _BATS, _PIT = (255, 255, 255), (245, 95, 95), (200, 140, 255), (70, 130, 235)
_MOST_PIXELS, _HUNT_PIXELS = 1024, 384
_LARGEST_TILE = 16


def as_text(mine: Mine) -> str:
    """The rows of the maze format with an arrow for each miner, and a line of figures."""
    rows = [list(row) for row in mine.rows()]
    for miner in mine.miners.values():
        if miner.state == "in" and (miner.x, miner.y) != mine.maze.store:
            rows[miner.y][miner.x] = _ARROWS[miner.facing]
    shelves = zip(*(store.shelves for store in stores(mine)), strict=True)
    hammers, chisels = (" and ".join(str(len(shelf)) for shelf in kind) for kind in shelves)
    figures = (
        f"{mine.ms_left / 1000:.1f} s left, mined {len(mine.dug)}/{mine.maze.diamonds}, "
        f"out {len(mine.miners) - mine.inside}/{len(mine.miners)}, "
        f"hammers {hammers}, chisels {chisels}"
    )
    return "\n".join([*map("".join, rows), figures]) + "\n"


def as_picture(mine: Mine) -> NDArray[np.uint8]:
    """Rows of RGB pixels, with a square tile for each cell. Rival teams differ in colour."""
    width, height = mine.maze.width, mine.maze.height
    size = max(1, min(_LARGEST_TILE, _MOST_PIXELS // max(width, height)))
    tiles, arrow = _shapes(size)
    picture: NDArray[np.uint8] = tiles[cells(mine)]
    wearers = dict.fromkeys(miner.team or miner.player for miner in mine.miners.values())
    colours = dict(zip(wearers, cycle(_MINERS)))
    for miner in mine.miners.values():
        if miner.state == "in":
            colour = colours[miner.team or miner.player]
            picture[miner.y, miner.x][np.rot90(arrow, -miner.facing)] = colour
    return picture.swapaxes(1, 2).reshape(height * size, width * size, 3)


@cache
def _shapes(size: int) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """A tile for each entry of AHEAD, and the pixels of a miner who faces north."""
    across = (np.arange(size) + 0.5) / size * 2 - 1
    x, y = np.meshgrid(across, across)
    tiles = np.full((len(AHEAD), size, size, 3), _FLOOR, np.uint8)
    tiles[AHEAD.index("rock")] = _ROCK
    tiles[AHEAD.index("diamond")][abs(x) + abs(y) <= 1] = _DIAMOND
    tiles[AHEAD.index("store")] = _STORE
    tiles[AHEAD.index("exit")] = _EXIT
    return tiles, (2 * abs(x) <= y + 0.9) & (y < 0.8)


def hunt_as_picture(hunt: Hunt) -> NDArray[np.uint8]:
    """The caves clockwise from the top, with their tunnels and all that lives in them."""
    caves, side = hunt.caves.caves, _HUNT_PIXELS
    angles = np.linspace(0, 2 * np.pi, len(caves), endpoint=False)
    centres = side / 2 + 0.44 * side * np.column_stack([-np.cos(angles), np.sin(angles)])
    at = {cave.number: centre for cave, centre in zip(caves, centres, strict=True)}
    picture = np.full((side, side, 3), _FLOOR, np.uint8)
    here, wumpi, bats, pit = hunt.whereabouts
    for cave in sorted(caves, key=lambda cave: cave.number == here):
        for end in cave.tunnels:
            line = np.linspace(at[cave.number], at[end], side).astype(int)
            picture[*line.T] = _HUNTER if cave.number == here else _ROCK

    def spot(cave: int, radius: int, colour: tuple[int, int, int]) -> None:
        y, x = at[cave].astype(int) - radius
        disc = np.hypot(*np.mgrid[-radius : radius + 1, -radius : radius + 1]) < radius
        picture[y : y + len(disc), x : x + len(disc)][disc] = colour

    for cave in caves:
        spot(cave.number, max(1, min(14, side // len(caves))), _ROCK)
    # Each is smaller than the last, since they may share a cave.
    spot(pit, 14, _PIT)
    spot(bats, 14, _BATS)
    for lair in wumpi:
        spot(lair, 11, _WUMPUS)
    spot(here, 7, _HUNTER)
    return picture
