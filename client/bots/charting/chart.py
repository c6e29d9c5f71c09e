"""All that the crew has seen of the maze. A cell is one number, and a facing is 0 to 3."""

from dataclasses import dataclass, field

from diamondmine.client.bots.charting.field import Field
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


def cells_with(values: bytearray, wanted: int) -> int:
    """Returns one integer, with a bit set for each cell that has the value."""
    digits = (b"0" * wanted + b"1").ljust(256, b"0")
    return int(values.translate(digits)[::-1], 2)


@dataclass(slots=True, eq=False)
class Region:
    """Floor that is known to hang together, with the unknown cells and the diamonds around it."""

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
        self.stride = stride = width + SIGHT
        rock = bytes([ROCK]) * SIGHT
        self.grid = bytearray(rock * stride + (rock + bytes(width)) * height + rock * (stride + 1))
        self.steps = (-stride, 1, stride, -1)
        self.ways = tuple(enumerate(self.steps))
        self.store = self.cell(*store)
        self.exit: int | None = None
        self.regions: dict[int, Region] = {}
        self.all_regions: dict[Region, None] = {}
        self.foresight = Foresight(width, height, store, self.grid, facts or weights())
        # Floor that used to be a diamond.
        self.dug: set[int] = set()
        self.to_store = Field(self.steps, self.regions)
        self.to_exit = Field(self.steps, self.regions)
        # The cells of each kind, and the diamonds that a rival took, as `cells_with` gives them.
        self.sets = [cells_with(self.grid, kind) for kind in range(EXIT + 1)]
        self.robbed = 0
        # How many times it has learned something, and that count when each diamond was found.
        self.news = 0
        self.found: dict[int, int] = {}
        self.learn(self.store, FLOOR)
        self.to_store.plant(self.store)

    def cell(self, x: int, y: int) -> int:
        return (y + SIGHT) * self.stride + x + SIGHT

    def place(self, cell: int) -> tuple[int, int]:
        y, x = divmod(cell, self.stride)
        return x - SIGHT, y - SIGHT

    def blocks(self, one: int, other: int) -> int:
        """The distance if there were no rock."""
        stride = self.stride
        return abs(one % stride - other % stride) + abs(one // stride - other // stride)

    def neighbours(self, cell: int) -> tuple[int, int, int, int]:
        return cell - self.stride, cell + 1, cell + self.stride, cell - 1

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

    def depth(self, diamond: int) -> int:
        """The steps from the store to a cell beside it, or 0 if no way is known yet."""
        stand = self.to_store.beside(diamond)
        return 0 if stand is None else self.to_store.cost[stand]

    def walls_round(self, cell: int) -> float:
        """Returns how many of the unknown cells beside this one are likely to be rock."""
        walls = 0.0
        for step in self.steps:
            if self.grid[cell + step] == UNKNOWN:
                walls += self.odds(cell + step).rock
        return walls

    def sides(self, cell: int) -> tuple[int, int, int, int]:
        """The kinds of the cell's four neighbours."""
        grid, stride = self.grid, self.stride
        return grid[cell - stride], grid[cell + 1], grid[cell + stride], grid[cell - 1]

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
        self.sets[was] ^= 1 << cell
        self.sets[kind] ^= 1 << cell
        self.news += 1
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
        elif kind == DIAMOND:
            self.found[cell] = self.news
        elif kind == EXIT:
            self.exit = cell
            self.to_exit.plant(cell)
        return True

    def _lay_floor(self, cell: int, touching: list[Region]) -> None:
        region = max(touching, key=lambda r: len(r.cells)) if touching else Region()
        self.foresight.loops += len(touching) - len(set(touching))
        for other in dict.fromkeys(touching):
            if other is not region:
                del self.all_regions[other]
                self.regions.update(dict.fromkeys(other.cells, region))
                region.cells += other.cells
                region.frontier |= other.frontier
                region.diamonds |= other.diamonds
        self.regions[cell], self.all_regions[region] = region, None
        region.cells.append(cell)
        for step in self.steps:
            if self.grid[cell + step] == UNKNOWN:
                region.frontier.add(cell + step)
            elif self.grid[cell + step] == DIAMOND:
                region.diamonds.add(cell + step)
        self.to_store.add(cell)
        self.to_exit.add(cell)
