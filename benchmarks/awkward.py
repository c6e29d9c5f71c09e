"""Seeded mazes that are made to be awkward, and what a perfect crew would get out of each."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from random import Random

from diamondmine.mazes import KINDS, Maze, MazeError, generate_maze
from diamondmine.server.games.mine import Mine

Cell = tuple[int, int]
MOST_MINERS = 64


@dataclass
class Draft:
    cells: dict[Cell, str]
    hammers: int
    chisels: int
    dice: Random
    full: bool = False

    def find(self, kinds: str) -> list[Cell]:
        return [cell for cell, kind in self.cells.items() if kind in kinds]

    def scatter(self, over: str, kind: str, share: float) -> None:
        for cell in self.find(over):
            if self.dice.random() < share:
                self.cells[cell] = kind

    def surround(self, centre: str, kind: str) -> None:
        for cell in around(self.find(centre)[0]):
            if self.cells.get(cell) == ".":
                self.cells[cell] = kind

    def stock(self, hammers: int, chisels: int) -> None:
        self.hammers, self.chisels = hammers, chisels

    def move_exit(self) -> None:
        self.cells[self.find("E")[0]] = "#"
        self.cells[self.dice.choice(self.find("#."))] = "E"

    def fill(self) -> None:
        self.full = True


TROUBLES: dict[str, Callable[[Draft], None]] = {
    "plain": lambda draft: None,
    "plugged corridors": lambda draft: draft.scatter(".", "*", 0.12),
    "plugged exit": lambda draft: draft.surround("E", "*"),
    "one set of tools": lambda draft: draft.stock(1, 1),
    "unequal tools": lambda draft: draft.stock(*draft.dice.sample(range(1, 6), 2)),
    "no tools": lambda draft: draft.stock(*draft.dice.sample((0, draft.dice.randrange(3)), 2)),
    "walled-off store": lambda draft: draft.surround("S", draft.dice.choice("#*")),
    "sealed-in miners": lambda draft: draft.scatter(".", "#", 0.08),
    "miners to dig out": lambda draft: draft.scatter(".", "*", 0.3),
    "diamonds in the walls": lambda draft: draft.scatter("#", "*", 0.05),
    "gaps in the walls": lambda draft: draft.scatter("#", ".", 0.3),
    "exit anywhere": Draft.move_exit,
    "every cell taken": Draft.fill,
}


def awkward_game(seed: int) -> tuple[Maze, int]:
    """A maze, named after its troubles, and a number of miners."""
    dice = Random(seed)
    troubles = [list(TROUBLES)[seed % len(TROUBLES)], dice.choice(list(TROUBLES))]
    longest = 11 if "every cell taken" in troubles else 19
    while True:
        width, height = dice.randint(5, longest), dice.randint(5, longest)
        try:
            maze = generate_maze(dice.choice(KINDS), width, height, seed=dice.randrange(2**32))
        except MazeError:
            continue
        draft = Draft(cells_of(maze.rows), maze.hammers, maze.chisels, dice)
        for trouble in troubles:
            TROUBLES[trouble](draft)
        room = len(draft.find("."))
        if room and not (draft.full and room > MOST_MINERS):
            break
    rows = tuple("".join(draft.cells[x, y] for x in range(width)) for y in range(height))
    name = " and ".join(dict.fromkeys(troubles))
    miners = room if draft.full else min(room, round(MOST_MINERS ** dice.random()))
    return replace(maze, rows=rows, hammers=draft.hammers, chisels=draft.chisels, name=name), miners


def attainable(mine: Mine, digging: bool = True) -> tuple[int, set[int]]:
    """The diamonds that can be mined, and the players who can get out, in a mine at its start."""
    maze, cells = mine.maze, cells_of(mine.maze.rows)
    starts = {player: (miner.x, miner.y) for player, miner in mine.miners.items()}
    manned = not flood(cells, [maze.store], ".S").isdisjoint(starts.values())
    diamonds = []
    if digging and manned and maze.hammers and maze.chisels:
        diamonds = [cell for cell in flood(cells, [maze.store], ".S*") if cells[cell] == "*"]
        cells |= dict.fromkeys(diamonds, ".")
    way_out = flood(cells, [maze.exit], ".S")
    return len(diamonds), {player for player, start in starts.items() if start in way_out}


def cells_of(rows: Iterable[str]) -> dict[Cell, str]:
    return {(x, y): kind for y, row in enumerate(rows) for x, kind in enumerate(row)}


def around(cell: Cell) -> list[Cell]:
    x, y = cell
    return [(x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)]


def flood(cells: dict[Cell, str], reached: list[Cell], through: str) -> set[Cell]:
    seen = set(reached)
    for cell in reached:
        for beside in around(cell):
            if beside not in seen and cells.get(beside, "#") in through:
                seen.add(beside)
                reached.append(beside)
    return seen
