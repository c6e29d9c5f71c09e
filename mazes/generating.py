"""Fresh mazes and cave systems. The same seed gives the same one."""

from dataclasses import replace
from itertools import product
from math import prod
from typing import NamedTuple

from diamondmine.mazes.caves import Cave, CaveSystem
from diamondmine.mazes.digging import DIGGERS
from diamondmine.mazes.errors import Flaw, MazeError, quoted
from diamondmine.mazes.furnishing import FloorPlan, furnish
from diamondmine.mazes.limits import MAX_CAVES, MAX_SIDE, MIN_CAVES
from diamondmine.mazes.maze import Maze
from diamondmine.mazes.veins import usual_diamonds
from diamondmine.protocol.amounts import Amount, count_of
from diamondmine.protocol.chance import shuffled, stream

KINDS = tuple(DIGGERS)
MIN_SIDE = 5
USUAL_SIDE = 15
USUAL_CAVES = 20

_MOODS = (
    "Amber Ashen Bitter Broken Copper Crooked Dripping Drowned Echoing Forgotten Frozen Gilded "
    "Glimmering Hollow Humming Mossy Narrow Painted Salt Silent Sunken Tilted Velvet Whistling"
)
_PLACES = (
    "Alcove Attic Bridge Cellar Chapel Chimney Cistern Crawl Gallery Garden Grotto Hall "
    "Kitchen Landing Ledge Library Nook Parlour Pool Rotunda Stair Terrace Vault Well"
)


class Size(NamedTuple):
    """Of a generated maze. None is what is usual."""

    width: int | None = None
    height: int | None = None
    diamonds: Amount | None = None

    @property
    def sides(self) -> tuple[int, int]:
        return self.width or USUAL_SIDE, self.height or USUAL_SIDE

    @property
    def most_diamonds(self) -> int:
        """No kind and no seed gives a maze of this size more."""
        if self.diamonds is None:
            return usual_diamonds(prod(self.sides))
        # The edge is never floor. The closer this bound is, the sooner `compare` decides.
        return count_of(self.diamonds, prod(side - 2 for side in self.sides))


USUAL = Size()


def generate_maze(
    kind: str,
    width: int,
    height: int,
    *,
    seed: int = 0,
    diamonds: Amount | None = None,
    tools: int | None = None,
) -> Maze:
    """Every miner can walk to the store and the exit, and every diamond can be mined.

    `diamonds` is a number, or a share of the floor such as "35%". A share also puts the exit on
    the edge.
    """
    if kind not in DIGGERS:
        raise MazeError(f"there is no kind of maze {quoted(kind)}; use {', '.join(KINDS)}")
    if not (MIN_SIDE <= width <= MAX_SIDE and MIN_SIDE <= height <= MAX_SIDE):
        raise MazeError(
            f"cannot generate {width}x{height} cells; give each side {MIN_SIDE} to {MAX_SIDE}"
        )
    name = f"{kind} {width}x{height}"
    if tools == 0 and diamonds != 0:
        raise MazeError(f"{name}: without tools nothing could be mined; ask for at least 1")
    rows = DIGGERS[kind](width, height, stream(seed, kind))
    plan = FloorPlan(rows, exit_on_edge=isinstance(diamonds, str))
    try:
        return replace(furnish(plan, seed, diamonds, tools, []), name=name)
    except Flaw as fault:
        raise fault.found_in(name) from None


def maze_of_kind(kind: str, seed: int, size: Size = USUAL) -> Maze:
    """What a game with this seed plays when it is given a kind in place of a maze."""
    return generate_maze(kind, *size.sides, seed=seed, diamonds=size.diamonds)


def generate_caves(count: int = USUAL_CAVES, *, seed: int = 0) -> CaveSystem:
    """Joined both ways by three tunnels each. Of an odd number of caves, one has only two."""
    if not MIN_CAVES <= count <= MAX_CAVES:
        raise MazeError(f"cannot generate {count} caves; ask for {MIN_CAVES} to {MAX_CAVES:,}")
    dice = stream(seed, "caves")
    numbers = range(1, count + 1)
    ring = shuffled(dice, numbers)
    tunnels = {
        cave: [ring[index - 1], ring[(index + 1) % count]] for index, cave in enumerate(ring)
    }
    # More than a quarter of all pairings double no tunnel of the ring.
    while True:
        order = shuffled(dice, numbers)
        pairs = list(zip(order[::2], order[1::2], strict=False))
        if all(other not in tunnels[one] for one, other in pairs):
            break
    for one, other in pairs:
        tunnels[one].append(other)
        tunnels[other].append(one)
    names = shuffled(dice, [" ".join(words) for words in product(_MOODS.split(), _PLACES.split())])
    caves = (Cave(n, f"The {names[n % len(names)]}", tuple(sorted(tunnels[n]))) for n in numbers)
    return CaveSystem(tuple(caves), f"{count} caves")
