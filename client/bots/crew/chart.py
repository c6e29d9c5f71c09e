"""All that the crew has seen of the maze. A cell is one number, and a facing is 0 to 3."""

from dataclasses import dataclass, field
from math import inf

from diamondmine.client.bots.crew.field import Field
from diamondmine.client.bots.foresight.network import weights
from diamondmine.client.bots.foresight.odds import (
    DIAMOND,
    EXIT,
    FLOOR,
    ROCK,
    SIGHT,
    UNKNOWN,
    Foresight,
    Odds,
)
from diamondmine.protocol.actions import Ahead

KIND: dict[Ahead, int] = {
    "empty": FLOOR,
    "miner": FLOOR,
    "store": FLOOR,
    "rock": ROCK,
    "diamond": DIAMOND,
    "exit": EXIT,
}
# The steps that it takes to turn right by 0, 1, 2 or 3 quarters, the short way round.
TURNS = (0, 1, 2, 1)
# A cell this likely to be rock is dull. It is still tried in the end.
DULL = 0.87


@dataclass(slots=True, eq=False)
class Region:
    """Floor that is known to hang together, with the unknown cells and the diamonds around it.

    The diamonds include hunches: unknown cells that are likely to be one.
    """

    cells: list[int] = field(default_factory=list)
    frontier: set[int] = field(default_factory=set)
    diamonds: set[int] = field(default_factory=set)


class Chart:
    def __init__(
        self, width: int, height: int, store: tuple[int, int], facts: list[int] | None = None
    ) -> None:
        """`facts` take the place of the network's weights, while those are being fitted."""
        self.width, self.height = width, height
        # Rock all round spares every search a check of the edges.
        self._stride = stride = width + SIGHT
        rock = bytes([ROCK]) * SIGHT
        self.grid = bytearray(rock * stride + (rock + bytes(width)) * height + rock * (stride + 1))
        self.steps = (-stride, 1, stride, -1)
        self.store = self.cell(*store)
        self.exit: int | None = None
        self.regions: dict[int, Region] = {}
        self.foresight = Foresight(width, height, store, self.grid, facts or weights())
        # Floor that used to be a diamond.
        self.dug: set[int] = set()
        self.to_store = Field(self.steps, self.regions)
        self.to_exit = Field(self.steps, self.regions)
        self.learn(self.store, FLOOR)
        self.to_store.plant(self.store)

    def cell(self, x: int, y: int) -> int:
        return (y + SIGHT) * self._stride + x + SIGHT

    def place(self, cell: int) -> tuple[int, int]:
        y, x = divmod(cell, self._stride)
        return x - SIGHT, y - SIGHT

    def blocks(self, one: int, other: int) -> int:
        """The distance if there were no rock."""
        (y, x), (v, u) = divmod(one, self._stride), divmod(other, self._stride)
        return abs(x - u) + abs(y - v)

    def neighbours(self, cell: int) -> tuple[int, int, int, int]:
        return cell - self._stride, cell + 1, cell + self._stride, cell - 1

    def by_dug(self, cell: int) -> bool:
        return not self.dug.isdisjoint(self.neighbours(cell))

    def odds(self, cell: int) -> Odds:
        return self.foresight.known.get(cell) or self.foresight.foresee(cell, *self.setting(cell))

    def setting(self, cell: int) -> tuple[float | None, int]:
        """Its depth; and whether it touches no floor, one cell, one region twice, or two."""
        regions, costs, depth, joins, first = self.regions, self.to_store.cost, None, 0, None
        for step in self.steps:
            if region := regions.get(cell + step):
                joins = 1 if first is None else max(joins, 2 + (region is not first))
                first, depth = region, costs.get(cell + step, depth)
        return depth, joins

    def dull(self, cell: int) -> bool:
        return self.odds(cell).rock > DULL

    def depth(self, diamond: int) -> float:
        """The steps from the store to a cell beside it."""
        stand = self.to_store.beside(diamond)
        return inf if stand is None else self.to_store.cost[stand]

    def around(self, cell: int, kind: int) -> int:
        """How many of the cell's four neighbours are of this kind."""
        grid, stride = self.grid, self._stride
        return (grid[cell - stride], grid[cell + 1], grid[cell + stride], grid[cell - 1]).count(
            kind
        )

    @property
    def home(self) -> Region:
        """The store's region."""
        return self.regions[self.store]

    def learn(self, cell: int, kind: int) -> bool:
        """Returns whether that was news."""
        was = self.grid[cell]
        # Replies can come late, so a diamond that is known to be gone stays gone.
        if was in (kind, FLOOR):
            return False
        self.grid[cell] = kind
        if was == UNKNOWN:
            self.foresight.see(cell, kind)
        else:
            self.dug.add(cell)
        touching = [self.regions[c] for c in self.neighbours(cell) if c in self.regions]
        for region in touching:
            region.frontier.discard(cell)
            if kind == DIAMOND:
                region.diamonds.add(cell)
            else:
                region.diamonds.discard(cell)
        if kind == FLOOR:
            self._lay_floor(cell, touching)
        elif kind == EXIT:
            self.exit = cell
            self.to_exit.plant(cell)
        return True

    def _lay_floor(self, cell: int, touching: list[Region]) -> None:
        region = max(touching, key=lambda r: len(r.cells)) if touching else Region()
        self.foresight.loops += len(touching) - len(set(touching))
        for other in dict.fromkeys(touching):
            if other is not region:
                self.regions.update(dict.fromkeys(other.cells, region))
                region.cells += other.cells
                region.frontier |= other.frontier
                region.diamonds |= other.diamonds
        self.regions[cell] = region
        region.cells.append(cell)
        for step in self.steps:
            if self.grid[cell + step] == UNKNOWN:
                region.frontier.add(cell + step)
            elif self.grid[cell + step] == DIAMOND:
                region.diamonds.add(cell + step)
        self.to_store.add(cell)
        self.to_exit.add(cell)
