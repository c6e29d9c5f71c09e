"""What the crew expects of a cell that it has not seen. It orders work, no more.

The network is told the cells round about, the cell's place, and what this maze has been like so
far: so it learns within a game whether it is in corridors, rooms or a cavern.
"""

from bisect import bisect
from collections.abc import Sequence
from itertools import islice, product
from math import exp
from typing import NamedTuple

from diamondmine.client.bots.foresight.network import outputs

UNKNOWN, FLOOR, ROCK, DIAMOND, EXIT = range(5)
# How far round a cell the network sees. A cell's odds are kept until one that is nearer is seen.
SIGHT, NEAR = 3, 2
# Cells that mazes often treat alike: four families by odd and even, and the edge.
EDGE = 4
FACTS = 320

_SHARES = 0.08, 0.2, 0.4, 0.6, 0.8, 0.92
_FEW = 0.004, 0.015, 0.04, 0.08, 0.16, 0.3
_LENGTHS = 0.1, 0.2, 0.3, 0.4, 0.55, 0.8, 1.2, 1.8
_INLAND = 1, 2, 3, 4, 6, 9, 14
_SEEN = 8, 20, 50, 120, 300
_USUALLY_BLOCKED = 0.65, 0.45, 0.45, 0.2, 0.95
# How far a surprise moves the odds of rock in its family.
_LEARNING = 0.05


class Odds(NamedTuple):
    """`beyond` is the share of diamonds in what it leads to. `exit` counts that in part too."""

    rock: float
    diamond: float
    beyond: float
    exit: float


class Foresight:
    def __init__(
        self,
        width: int,
        height: int,
        store: tuple[int, int],
        grid: bytearray,
        weights: Sequence[int],
    ) -> None:
        """`grid` is the chart's. `weights` has those of each fact."""
        self._width, self._height, self._store, self._grid = width, height, store, grid
        self._stride = stride = width + SIGHT
        facts = iter(weights)

        def group(size: int) -> list[int]:
            return list(islice(facts, size))

        square = list(product(range(-SIGHT, SIGHT + 1), repeat=2))
        offsets = [dx + dy * stride for dx, dy in square]
        self._near = [dx + dy * stride for dx, dy in square if abs(dx) + abs(dy) <= NEAR]
        self._windows = {
            k: list(zip(offsets, group(49), strict=True)) for k in (FLOOR, ROCK, DIAMOND)
        }
        self._windows[EXIT] = self._windows[ROCK]
        self._from_side, self._lines = (group(7), group(7)), (group(16), group(16))
        self._inland, self._blocks, self._depth, self._joins = (
            group(8),
            group(9),
            group(10),
            group(4),
        )
        self._parity, self._rocky = group(16), [group(8) for _ in range(EDGE + 1)]
        self._rich, self._loops, self._known = (group(7), group(7)), group(7), group(6)
        self._size, self._untried = group(6), group(7)

        self._around, self._of_place = [0] * len(grid), [0] * len(grid)
        # The family of each cell of the grid.
        self.families = bytearray([EDGE]) * len(grid)
        across, down = max(width - 2, 0), max(height - 2, 0)
        for y in range(1, height - 1):
            first = (y + SIGHT) * stride + SIGHT + 1
            row = bytes([1 + 2 * (y & 1), 2 * (y & 1)]) * across
            self.families[first : first + across] = row[:across]
        # For each column and row, the rock and the rest that were seen in its even and odd cells.
        self._counts = [[[0, 0, 0, 0] for _ in range(side)] for side in (width, height)]
        self._cells = [(across + x) // 2 * ((down + y) // 2) for y in (0, 1) for x in (0, 1)]
        self._cells.append(width * height - across * down)
        self._seen, self._rocks, self._diamonds = ([0] * (EDGE + 1) for _ in range(3))
        self._surprise = [0.0] * (EDGE + 1)
        self.known: dict[int, Odds] = {}
        self.unseen, self.loops, self._review_at = width * height, 0, 0.0
        # Diamonds a cell.
        self.density = 1 / 25
        # The cells of the edge that are unseen, and not behind rock.
        self.untried = {(x, y) for x in range(1, width - 1) for y in (0, height - 1)}
        self.untried |= {(x, y) for x in (0, width - 1) for y in range(1, height - 1)}
        self._review()

    def see(self, cell: int, kind: int) -> None:
        x, y, family = self._place(cell)
        is_rock = kind in (ROCK, EXIT)
        if odds := self.known.get(cell):
            self._surprise[family] += _LEARNING * (is_rock - odds.rock)
        self.unseen -= 1
        self._seen[family] += 1
        self._rocks[family] += is_rock
        self._diamonds[family] += kind == DIAMOND
        seen = self._width * self._height - self.unseen
        self.density = (sum(self._diamonds) + 1) / (seen + 25)
        self._counts[0][x][2 * (y & 1) + is_rock] += 1
        self._counts[1][y][2 * (x & 1) + is_rock] += 1
        self.untried.discard((x, y))
        if is_rock and family != EDGE:
            self.untried -= {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)}
        grid, around, known = self._grid, self._around, self.known
        around[cell] = self._of_place[cell] = 0
        for offset, weight in self._windows[kind]:
            if not grid[other := cell + offset]:
                around[other] += weight
        for offset in self._near:
            if cell + offset in known:
                del known[cell + offset]
        if seen > self._review_at:
            self._review()

    def total(self, cell: int, depth: float | None, joins: int) -> int:
        """The weights of all that holds of a cell.

        `depth` is its steps from the store, if a way is known. `joins` tells what floor it touches.
        """
        x, y, family = self._place(cell)
        total = self._around[cell] + self._so_far[family == EDGE][(x & 1) + 2 * (y & 1)]
        total += self._of_place[cell] or self._weigh_place(cell, x, y)
        for lines, counts, at in (
            (self._lines[0], self._counts[0][x], 2 * (y & 1)),
            (self._lines[1], self._counts[1][y], 2 * (x & 1)),
        ):
            rest, rock = counts[at], counts[at + 1]
            total += lines[4 * (rest if rest < 3 else 3) + (rock if rock < 3 else 3)]
        length = -1 if depth is None else bisect(_LENGTHS, depth / (self._width + self._height))
        return total + self._depth[length] + self._joins[joins]

    def foresee(self, cell: int, depth: float | None, joins: int) -> Odds:
        rock, diamond, beyond, exit = outputs(self.total(cell, depth, joins))
        rock = 1 / (1 + exp(-rock - self._surprise[self.families[cell]]))
        odds = self.known[cell] = Odds(
            rock, (1 - rock) / (1 + exp(-diamond)), exp(beyond), exp(exit)
        )
        return odds

    @property
    def unseen_diamonds(self) -> float:
        counts = zip(self._cells, self._seen, self._diamonds, strict=True)
        return sum((cells - seen) * (found + 0.1) / (seen + 3) for cells, seen, found in counts)

    def blocked_shares(self) -> list[float]:
        """Returns the share of each family that is likely to be rock or a diamond."""
        counts = zip(self._seen, self._rocks, self._diamonds, _USUALLY_BLOCKED, strict=True)
        return [(rocks + found + 3 * usual) / (seen + 3) for seen, rocks, found, usual in counts]

    def _weigh_place(self, cell: int, x: int, y: int) -> int:
        """Returns the weights of where the cell is, and keeps them until it is seen."""
        right, below = self._width - 1 - x, self._height - 1 - y
        blocks = abs(x - self._store[0]) + abs(y - self._store[1])
        self._of_place[cell] = (
            self._from_side[0][x if x < 3 else 3 + right if right < 3 else 6]
            + self._from_side[1][y if y < 3 else 3 + below if below < 3 else 6]
            + self._inland[bisect(_INLAND, min(x, y, right, below))]
            + self._blocks[bisect(_LENGTHS, 2 * blocks / (self._width + self._height))]
        )
        return self._of_place[cell]

    def _place(self, cell: int) -> tuple[int, int, int]:
        y, x = divmod(cell - SIGHT, self._stride)
        return x, y - SIGHT, self.families[cell]

    def _review(self) -> None:
        """Sums up the maze so far, as a cell of each family has to know it."""
        seen, rocks, width, height = self._seen, self._rocks, self._width, self._height
        self._review_at = 2 + 1.1 * sum(seen)
        self.known.clear()
        rocky = [
            bisect(_SHARES, (r + 0.5) / (n + 1)) if n else -1
            for r, n in zip(rocks, seen, strict=True)
        ]
        common = (
            self._rocky[EDGE][rocky[EDGE]]
            + self._rich[0][bisect(_FEW, self.density)]
            + self._loops[bisect(_FEW, self.loops / (sum(seen) - sum(rocks) + 1))]
            + self._known[bisect(_SEEN, sum(seen))]
            + self._size[bisect((26, 36, 48, 66, 90), width + height)]
            + self._untried[bisect(_SHARES, len(self.untried) / (2 * (width + height)))]
        )
        self._so_far = [
            [
                common
                + self._parity[4 * own + (width & 1) + 2 * (height & 1)]
                + sum(self._rocky[other][rocky[own ^ other]] for other in range(EDGE))
                + self._rich[1][bisect(_FEW, self._diamonds[family] / (seen[family] + 1))]
                for own, family in enumerate(families)
            ]
            for families in (range(EDGE), [EDGE] * EDGE)
        ]
