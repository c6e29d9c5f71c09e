"""Finds what would spoil a game in a file that is valid."""

from collections.abc import Sequence
from dataclasses import dataclass

from diamondmine.mazes.caves import CaveSystem
from diamondmine.mazes.grid import DIAMOND_BYTE, EMPTY_BYTE, MINABLE, WALKABLE, Grid
from diamondmine.mazes.maze import Maze
from diamondmine.protocol.text import counted

_CAVES_LISTED = 10
_OPEN = "open a way through the rock"
_CLEAR = "move a diamond out of the way"


@dataclass(frozen=True)
class Survey:
    """Reach is from the store, mining on the way only if there are both tools."""

    width: int
    height: int
    diamonds: int
    reachable_diamonds: int
    exit_reachable: bool
    hammers: int
    chisels: int
    warnings: tuple[str, ...]


def survey(maze: Maze) -> Survey:
    grid = Grid(maze.rows)
    store = grid.at(*maze.store)
    doors = grid.around(grid.at(*maze.exit))
    can_mine = maze.hammers > 0 and maze.chisels > 0
    on_foot = grid.flood(store, grid.mask(WALKABLE))
    unreached = grid.mask(MINABLE)
    reached = grid.flood(store, unreached) if can_mine else on_foot
    for cell in reached:
        unreached[cell] = 0
    exit_reachable = not set(doors).isdisjoint(reached)
    diamonds = sum(grid.cells[cell] == DIAMOND_BYTE for cell in reached)
    sealed = maze.empty_cells - (len(reached) - diamonds - 1)
    walled_in = maze.empty_cells - sealed - (len(on_foot) - 1)

    warnings = []
    if not maze.diamonds:
        warnings.append(
            "there are no diamonds; put * in some cells, or lay them with "
            "mine-maze convert --diamonds N"
        )
    if not can_mine:
        stock = {"hammers": maze.hammers, "chisels": maze.chisels}
        lacking = " and no ".join(tool for tool, count in stock.items() if not count)
        warnings.append(
            f"the store has no {lacking}, and without both tools nothing can be mined; "
            "stock it in <tools>, or with mine-maze convert --tools N"
        )
    elif diamonds < maze.diamonds:
        lost = counted(maze.diamonds - diamonds, "diamond")
        first = _first(grid, unreached, DIAMOND_BYTE)
        warnings.append(f"{lost} cannot be reached from the store, the first at {first}; {_OPEN}")
    if not exit_reachable:
        warnings.append(f"the exit at {maze.exit} cannot be reached from the store; {_OPEN}")
    elif set(doors).isdisjoint(on_foot):
        warnings.append(
            f"diamonds block the way to the exit, so nobody leaves until they are mined; {_CLEAR}"
        )
    if sealed:
        warnings.append(
            f"{counted(sealed, 'empty cell is', 'empty cells are')} sealed off from the store, "
            f"the first at {_first(grid, unreached, EMPTY_BYTE)}, and a miner may start there; "
            f"{_OPEN}, or fill such cells with #"
        )
    if walled_in:
        warnings.append(
            f"{counted(walled_in, 'empty cell lies', 'empty cells lie')} behind diamonds, "
            f"and a miner who starts there must wait to be dug out; {_CLEAR}"
        )
    return Survey(
        maze.width,
        maze.height,
        maze.diamonds,
        diamonds,
        exit_reachable,
        maze.hammers,
        maze.chisels,
        tuple(warnings),
    )


def cave_warnings(caves: CaveSystem) -> list[str]:
    unreached = {cave.number: cave for cave in caves.caves[1:]}
    reached = [caves.caves[0]]
    for cave in reached:
        reached.extend(unreached.pop(end) for end in cave.tunnels if end in unreached)
    if not unreached:
        return []
    return [
        f"{counted(len(unreached), 'cave')} cannot be reached from cave {reached[0].number}, "
        f"where the hunter starts: {_listed(list(unreached))}"
    ]


def _first(grid: Grid, unreached: bytearray, kind: int) -> tuple[int, int]:
    cells = enumerate(grid.cells)
    return grid.position(next(cell for cell, byte in cells if byte == kind and unreached[cell]))


def _listed(numbers: Sequence[int]) -> str:
    more = ", ..." if len(numbers) > _CAVES_LISTED else ""
    return ", ".join(map(str, numbers[:_CAVES_LISTED])) + more
