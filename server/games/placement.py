"""Where miners start."""

from bisect import bisect_right
from collections.abc import Callable
from functools import partial
from itertools import accumulate, count

from diamondmine.mazes.errors import MazeError
from diamondmine.mazes.generating import USUAL, Size, maze_of_kind
from diamondmine.mazes.maze import EMPTY, Maze
from diamondmine.protocol.actions import FACINGS
from diamondmine.protocol.chance import below, stream
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.text import counted
from diamondmine.server.games.chance import next_seed

# x, y and an index into FACINGS.
Spot = tuple[int, int, int]

_MOST_IN_GENERATED, _MOST_TRIES = 64, 20


def check_room(maze: Maze, miners: int) -> None:
    if miners > maze.empty_cells:
        raise Refusal(
            "limit",
            f"{counted(miners, 'miner')} do not fit in the maze's "
            f"{counted(maze.empty_cells, 'empty cell')}. Use fewer miners or a larger maze.",
        )


class Starts:
    """The places of a side's first miner, its second, and so on."""

    def __init__(self, maze: Maze, seed: int) -> None:
        self._maze, self._seed = maze, seed
        self._empty_above = [0, *accumulate(row.count(EMPTY) for row in maze.rows)]
        self._spots: list[Spot] = []
        self._taken: set[tuple[int, int]] = set()
        self._given = iter(maze.starts)

    def __getitem__(self, index: int) -> Spot:
        check_room(self._maze, index + 1)
        while len(self._spots) <= index:
            self._spots.append(spot := self._next())
            self._taken.add(spot[:2])
        return self._spots[index]

    def _next(self) -> Spot:
        chance = stream(self._seed, f"placement {len(self._spots)}")
        facing = below(chance, 4)
        for start in self._given:
            if (start.x, start.y) not in self._taken:
                return start.x, start.y, FACINGS.index(start.facing) if start.facing else facing
        while (cell := self._empty_cell(below(chance, self._maze.empty_cells))) in self._taken:
            pass
        return *cell, facing

    def _empty_cell(self, index: int) -> tuple[int, int]:
        y = bisect_right(self._empty_above, index) - 1
        row = self._maze.rows[y]
        rest = row.split(EMPTY, index - self._empty_above[y] + 1)[-1]
        return len(row) - len(rest) - 1, y


def roomy_maze(kind: str, seed: int, miners: int, size: Size = USUAL) -> Maze:
    """The maze that a kind and a seed stand for. One that is too cramped is passed over.

    Raises MazeError or Refusal if the size is to blame.
    """
    if size == USUAL:
        check_generated_room(miners)
    most_tries = None if size == USUAL else _MOST_TRIES
    return first_roomy(partial(maze_of_kind, kind, size=size), seed, miners, most_tries)


def first_roomy(
    generate: Callable[[int], Maze], seed: int, miners: int, most_tries: int | None
) -> Maze:
    """The first maze in this seed's series that has room for its diamonds and for the miners."""
    for tries in count(1):
        try:
            check_room(maze := generate(seed), miners)
            break
        except (MazeError, Refusal):
            if tries == most_tries:
                raise
        seed = next_seed(seed)
    return maze


def check_generated_room(miners: int) -> None:
    if miners > _MOST_IN_GENERATED:
        raise Refusal("limit", f"A generated maze has room for {_MOST_IN_GENERATED} miners.")
