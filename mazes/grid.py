"""A maze's cells in one flat array, for the work that visits them all."""

from array import array
from collections.abc import Iterable, Iterator, Sequence

from diamondmine.mazes.maze import DIAMOND, EMPTY, EXIT, ROCK, STORE

ROCK_BYTE, EMPTY_BYTE, DIAMOND_BYTE, STORE_BYTE, EXIT_BYTE = map(
    ord, (ROCK, EMPTY, DIAMOND, STORE, EXIT)
)
OUTSIDE_BYTE = ord(" ")

WALKABLE = EMPTY + STORE
MINABLE = WALKABLE + DIAMOND


class Grid:
    """A cell is an index into `cells`. A rim around the maze saves every check of bounds."""

    def __init__(self, rows: Sequence[str]) -> None:
        self.width, self.height = len(rows[0]), len(rows)
        self.stride = self.width + 2
        rim = " " * self.width
        self.cells = bytearray("".join(f" {row} " for row in (rim, *rows, rim)), "ascii")
        self.steps = (-self.stride, 1, self.stride, -1)

    def at(self, x: int, y: int) -> int:
        return (y + 1) * self.stride + x + 1

    def position(self, cell: int) -> tuple[int, int]:
        y, x = divmod(cell, self.stride)
        return x - 1, y - 1

    def rows(self) -> tuple[str, ...]:
        starts = (self.at(0, y) for y in range(self.height))
        return tuple(self.cells[start : start + self.width].decode() for start in starts)

    def around(self, cell: int) -> list[int]:
        return [cell + step for step in self.steps]

    def find(self, kind: int) -> int | None:
        cell = self.cells.find(kind)
        return cell if cell >= 0 else None

    def fill(self, cells: Iterable[int], kind: int) -> None:
        for cell in cells:
            self.cells[cell] = kind

    def mask(self, kinds: str) -> bytearray:
        """1 for each cell of one of these kinds, 0 for the others."""
        return self.cells.translate(bytes(chr(byte) in kinds for byte in range(256)))

    def flood(self, start: int, unseen: bytearray) -> Sequence[int]:
        """The cells of the mask that are joined to `start`, nearest first. Clears them in it."""
        area = array("i", [start])
        unseen[start] = 0
        for cell in area:
            for step in self.steps:
                if unseen[beside := cell + step]:
                    unseen[beside] = 0
                    area.append(beside)
        return area

    def areas(self, kinds: str) -> Iterator[Sequence[int]]:
        unseen = self.mask(kinds)
        start = 0
        while (start := unseen.find(1, start)) >= 0:
            yield self.flood(start, unseen)
