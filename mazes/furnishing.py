"""Gives a bare floor plan its store, exit, diamonds and tools."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import sqrt

from diamondmine.mazes.dice import Dice
from diamondmine.mazes.errors import Fault
from diamondmine.mazes.grid import (
    DIAMOND_BYTE,
    EMPTY_BYTE,
    EXIT_BYTE,
    MINABLE,
    OUTSIDE_BYTE,
    ROCK_BYTE,
    STORE_BYTE,
    WALKABLE,
    Grid,
)
from diamondmine.mazes.limits import MAX_TOOLS
from diamondmine.mazes.maze import DIAMOND, EMPTY, Maze
from diamondmine.protocol.text import counted

_CELLS_A_DIAMOND = 12
_VEIN_GOES_ON = 0.7
# Trying a goal costs a flood of the whole maze.
_GOALS_TRIED = 4


@dataclass(frozen=True)
class Plan:
    """Rows that may lack a store, an exit or diamonds. `goals` are good places for the exit."""

    rows: Sequence[str]
    goals: Sequence[tuple[int, int]] = ()


def furnish(
    plan: Plan, seed: int, diamonds: int | None, tools: int | None, warnings: list[str]
) -> Maze:
    grid = Grid(plan.rows)
    dice = Dice(seed, "furnishing")
    area = _keep_largest_area(grid, warnings)
    if diamonds is not None:
        grid.cells = grid.cells.replace(DIAMOND.encode(), EMPTY.encode())
    store = grid.find(STORE_BYTE) or _place_store(grid, dice)
    if not grid.find(EXIT_BYTE):
        goals = [grid.at(x, y) for x, y in plan.goals]
        grid.cells[_exit_place(grid, store, goals, dice)] = EXIT_BYTE
    if not grid.find(EMPTY_BYTE):
        raise _too_small()
    if not grid.find(DIAMOND_BYTE):
        _lay_diamonds(grid, diamonds, (), dice)
    sets = usual_tools(area)
    return restock(Maze(grid.rows(), sets, sets), seed, None, tools)


def restock(maze: Maze, seed: int, diamonds: int | None, tools: int | None) -> Maze:
    """A whole maze with other numbers of diamonds or tools, where they are given."""
    if tools is not None:
        if not 0 <= tools <= MAX_TOOLS:
            raise Fault(None, f"cannot have {tools} tools", f"ask for 0 to {MAX_TOOLS}")
        maze = replace(maze, hammers=tools, chisels=tools)
    if diamonds is not None:
        grid = Grid([row.replace(DIAMOND, EMPTY) for row in maze.rows])
        starts = [grid.at(start.x, start.y) for start in maze.starts]
        _lay_diamonds(grid, diamonds, starts, Dice(seed, "furnishing"))
        maze = replace(maze, rows=grid.rows())
    return maze


def usual_tools(open_cells: int) -> int:
    return max(1, round(sqrt(open_cells) / 5))


def _keep_largest_area(grid: Grid, warnings: list[str]) -> int:
    """Fills the others with rock, and returns its size."""
    area = max(grid.areas(MINABLE), key=len, default=())
    if len(area) < 2:
        raise _too_small()
    filled = grid.mask(MINABLE).count(1) - len(area)
    store, way_out = grid.find(STORE_BYTE), grid.find(EXIT_BYTE)
    if filled:
        before = grid.cells
        grid.cells = before.translate(bytes.maketrans(MINABLE.encode(), b"###"))
        for cell in area:
            grid.cells[cell] = before[cell]
        warnings.append(
            f"filled {counted(filled, 'open cell')} with rock, "
            f"for not being joined to the largest open area ({len(area):,} cells)"
        )
    if store and not grid.find(STORE_BYTE):
        warnings.append("moved the store, since S was outside the largest open area")
    if way_out and not any(chr(grid.cells[cell]) in MINABLE for cell in grid.around(way_out)):
        grid.cells[way_out] = ROCK_BYTE
        warnings.append("moved the exit, since E was outside the largest open area")
    return len(area)


def _place_store(grid: Grid, dice: Dice) -> int:
    """Near the middle. Where the plan's own diamonds divide the floor, on the exit's side."""
    way_out = grid.find(EXIT_BYTE)
    doors = set(grid.around(way_out) if way_out else ())
    floor = max(
        grid.areas(WALKABLE), key=lambda area: (not doors.isdisjoint(area), len(area)), default=()
    )
    if not floor:
        raise _too_small()

    def off_centre(cell: int) -> int:
        x, y = grid.position(cell)
        return abs(2 * x - grid.width) + abs(2 * y - grid.height)

    # A store with several doors has shorter queues.
    def ways_in(cell: int) -> int:
        return sum(grid.cells[beside] == EMPTY_BYTE for beside in grid.around(cell))

    central = sorted((dice.pick(floor) for _ in range(32)), key=off_centre)[:8]
    store = max(central, key=ways_in)
    grid.cells[store] = STORE_BYTE
    return store


def _exit_place(grid: Grid, store: int, goals: Sequence[int], dice: Dice) -> int:
    """A goal, else a rock (beside a goal, or on the edge, or any), else the farthest cell."""
    floor = grid.flood(store, grid.mask(WALKABLE))
    goals = [goal for goal in goals if grid.cells[goal] == EMPTY_BYTE]
    for goal in goals[:_GOALS_TRIED]:
        without = grid.mask(WALKABLE)
        without[goal] = 0
        if len(grid.flood(store, without)) == len(floor) - 1 > 1:
            return goal
    cells = grid.cells
    for doors in (goals, floor[len(floor) // 2 :], floor):
        beside = (door + step for door in doors for step in grid.steps)
        if rocks := array("i", (cell for cell in beside if cells[cell] == ROCK_BYTE)):
            edge = [
                rock
                for rock in rocks
                if OUTSIDE_BYTE in (cells[rock + step] for step in grid.steps)
            ]
            return dice.pick(edge or rocks)
    if len(floor) < 2:
        raise _too_small()
    # No cell's shortest way to the store leads through the one farthest from it.
    return floor[-1]


def _lay_diamonds(grid: Grid, wanted: int | None, starts: Sequence[int], dice: Dice) -> None:
    """Diamonds take the leaves of a tree grown from the store, so they never cut anyone off."""
    cells, store = grid.cells, grid.cells.index(STORE_BYTE)
    floor, parents, children = _random_tree(grid, store, dice)
    doors = [cell for cell in grid.around(cells.index(EXIT_BYTE)) if parents[cell]]
    # A cell with a child that never goes stays empty, and so does its way to the store.
    for cell in (store, *doors[:1], *floor[1:2], *starts):
        children[cell] += 1

    def is_leaf(cell: int) -> bool:
        return bool(parents[cell]) and not children[cell] and cells[cell] == EMPTY_BYTE

    count = max(1, len(floor) // _CELLS_A_DIAMOND) if wanted is None else wanted
    leaves = [cell for cell in floor if not children[cell]]
    laid = 0
    vein: list[int] = []
    while laid < count and (vein or leaves):
        if not is_leaf(cell := dice.take(vein or leaves)):
            continue
        cells[cell] = DIAMOND_BYTE
        laid += 1
        children[parents[cell]] -= 1
        if is_leaf(parents[cell]):
            leaves.append(parents[cell])
        vein = list(filter(is_leaf, grid.around(cell))) if dice.random() < _VEIN_GOES_ON else []
    if wanted is not None and laid != wanted:
        raise Fault(
            None,
            f"there is no room for {counted(wanted, 'diamond')} with the way out kept clear",
            f"ask for 0 to {laid}",
        )


def _random_tree(
    grid: Grid, root: int, dice: Dice
) -> tuple[Sequence[int], Sequence[int], bytearray]:
    """Its cells, root first; each cell's parent (0 if not in the tree); its number of children."""
    unseen = grid.mask(WALKABLE)
    parents = array("i", [0]) * len(unseen)
    children = bytearray(len(unseen))
    unseen[root], parents[root] = 0, root
    floor, growing = array("i", [root]), [root]
    while growing:
        cell = dice.take(growing)
        for step in grid.steps:
            if unseen[beside := cell + step]:
                unseen[beside] = 0
                parents[beside] = cell
                children[cell] += 1
                floor.append(beside)
                growing.append(beside)
    return floor, parents, children


def _too_small() -> Fault:
    return Fault(
        None,
        "no open area has room for a store, an exit and a miner",
        "join at least three empty cells",
    )
