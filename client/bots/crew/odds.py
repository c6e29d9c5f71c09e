"""What the crew has learned to expect of a cell that it has not seen. It orders work, no more."""

from math import exp

# Cells that mazes often treat alike: four families by odd and even, and the edge.
EDGE = 4
# A cell this likely to be rock is dull. It is still tried in the end.
DULL = 0.9
_LINE_RATE = 0.6


class Odds:
    """Logistic regression of rock on a cell's family, row and column, learned on the way.

    Families catch the lattice of a corridor maze; rows and columns catch the walls of rooms.
    """

    def __init__(self, width: int, height: int) -> None:
        self._width, self._height = width, height
        self._families = [0.0] * (EDGE + 1)
        self._columns = [0.0] * width
        self._rows = [0.0] * height
        self._seen = [0] * (EDGE + 1)
        self._diamonds = [0] * (EDGE + 1)
        across, down = max(width - 2, 0), max(height - 2, 0)
        self._cells = [(across + x) // 2 * ((down + y) // 2) for y in (0, 1) for x in (0, 1)]
        self._cells.append(width * height - across * down)

    def family(self, x: int, y: int) -> int:
        if 0 < x < self._width - 1 and 0 < y < self._height - 1:
            return (x & 1) + 2 * (y & 1)
        return EDGE

    def rock(self, x: int, y: int) -> float:
        return 1 / (1 + exp(-self._families[self.family(x, y)] - self._columns[x] - self._rows[y]))

    def see(self, x: int, y: int, rock: bool, diamond: bool) -> None:
        family = self.family(x, y)
        self._seen[family] += 1
        self._diamonds[family] += diamond
        surprise = rock - self.rock(x, y)
        self._families[family] += surprise * 2 / self._seen[family] ** 0.3
        self._columns[x] += surprise * _LINE_RATE
        self._rows[y] += surprise * _LINE_RATE

    @property
    def unseen(self) -> int:
        return self._width * self._height - sum(self._seen)

    @property
    def density(self) -> float:
        """Diamonds a cell."""
        return (sum(self._diamonds) + 1) / (sum(self._seen) + 25)

    @property
    def unseen_diamonds(self) -> float:
        counts = zip(self._cells, self._seen, self._diamonds, strict=True)
        return sum((cells - seen) * (found + 0.1) / (seen + 3) for cells, seen, found in counts)
