"""What a maze is."""

from dataclasses import dataclass
from functools import cached_property

from diamondmine.protocol.actions import Facing

ROCK, EMPTY, DIAMOND, STORE, EXIT = "#.*SE"


@dataclass(frozen=True)
class Start:
    """A start point. Without a facing, the miner faces at random."""

    x: int
    y: int
    facing: Facing | None = None


@dataclass(frozen=True)
class Maze:
    """Rows of `#.*SE`, top first, with one store and one exit. The readers make sure of that."""

    rows: tuple[str, ...]
    hammers: int
    chisels: int
    name: str = ""
    starts: tuple[Start, ...] = ()

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)

    @cached_property
    def store(self) -> tuple[int, int]:
        return self._find(STORE)

    @cached_property
    def exit(self) -> tuple[int, int]:
        return self._find(EXIT)

    @cached_property
    def diamonds(self) -> int:
        return sum(row.count(DIAMOND) for row in self.rows)

    @cached_property
    def empty_cells(self) -> int:
        return sum(row.count(EMPTY) for row in self.rows)

    def _find(self, cell: str) -> tuple[int, int]:
        return next((row.index(cell), y) for y, row in enumerate(self.rows) if cell in row)
