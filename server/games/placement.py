"""Where miners start."""

from bisect import bisect_right
from collections.abc import Set
from itertools import accumulate

from diamondmine.mazes.maze import EMPTY, Maze
from diamondmine.protocol.actions import FACINGS
from diamondmine.protocol.chance import below, stream
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.text import counted

# x, y and an index into FACINGS.
Spot = tuple[int, int, int]


def check_room(maze: Maze, miners: int) -> None:
    if miners > maze.empty_cells:
        raise Refusal(
            "limit",
            f"{counted(miners, 'miner')} do not fit in the maze's "
            f"{counted(maze.empty_cells, 'empty cell')}. Use fewer miners or a larger maze.",
        )


class Placer:
    def __init__(self, maze: Maze) -> None:
        self._maze = maze
        self._empty_above = [0, *accumulate(row.count(EMPTY) for row in maze.rows)]

    def spot(self, seed: int, taken: Set[tuple[int, int]]) -> Spot:
        """The next miner's place. It depends on the seed and the cells taken, not on who left."""
        check_room(self._maze, len(taken) + 1)
        chance = stream(seed, f"placement {len(taken)}")
        facing = below(chance, 4)
        for start in self._maze.starts:
            if (start.x, start.y) not in taken:
                return start.x, start.y, FACINGS.index(start.facing) if start.facing else facing
        while (cell := self._empty_cell(below(chance, self._maze.empty_cells))) in taken:
            pass
        return *cell, facing

    def _empty_cell(self, index: int) -> tuple[int, int]:
        y = bisect_right(self._empty_above, index) - 1
        row = self._maze.rows[y]
        rest = row.split(EMPTY, index - self._empty_above[y] + 1)[-1]
        return len(row) - len(rest) - 1, y
