"""Gives a bare floor plan its store, exit, diamonds and tools."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import sqrt
from random import Random

from diamondmine.mazes.errors import Flaw, quoted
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
from diamondmine.mazes.veins import check_laid, lay_diamonds
from diamondmine.protocol.amounts import SHARE_WORDS, Amount, count_of
from diamondmine.protocol.chance import pick, stream
from diamondmine.protocol.text import counted

# Trying a goal costs a flood of the whole maze.
_GOALS_TRIED = 4


@dataclass(frozen=True)
class FloorPlan:
    """Rows that may lack a store, an exit or diamonds. `goals` are good places for the exit."""

    rows: Sequence[str]
    goals: Sequence[tuple[int, int]] = ()
    exit_on_edge: bool = False


def furnish(
    plan: FloorPlan, seed: int, diamonds: Amount | None, tools: int | None, warnings: list[str]
) -> Maze:
    grid = Grid(plan.rows)
    dice = stream(seed, "furnishing")
    area = _keep_largest_area(grid, warnings)
    if diamonds is not None:
        grid.cells = grid.cells.replace(DIAMOND.encode(), EMPTY.encode())
    store = grid.find(STORE_BYTE) or _place_store(grid, dice)
    goals = [grid.at(x, y) for x, y in plan.goals]
    exit_is_free = not grid.find(EXIT_BYTE)
    if plan.exit_on_edge:
        _dig_to_edge(grid, store)
    bare = grid.cells.copy()
    if exit_is_free:
        grid.cells[_exit_place(grid, store, goals, plan.exit_on_edge, dice)] = EXIT_BYTE
    if not grid.find(EMPTY_BYTE):
        raise _too_small()
    if not grid.find(DIAMOND_BYTE):
        wanted = None if diamonds is None else _count(diamonds, grid)
        laid = lay_diamonds(grid, wanted, (), dice)
        # In a plan that is one long corridor, diamonds can lie only beyond the exit.
        if laid < (1 if wanted is None else wanted) and exit_is_free:
            grid.cells = bare
            grid.cells[_nearest_exit_place(grid, store, plan.exit_on_edge)] = EXIT_BYTE
            laid = max(laid, lay_diamonds(grid, wanted, (), dice))
            if goals:
                warnings.append("the exit is not at G, which would leave no room for the diamonds")
        check_laid(laid, wanted)
    sets = usual_tools(area)
    return restock(Maze(grid.rows(), sets, sets), seed, None, tools)


def restock(maze: Maze, seed: int, diamonds: Amount | None, tools: int | None) -> Maze:
    """A whole maze with other numbers of diamonds or tools, where they are given."""
    if tools is not None:
        if not 0 <= tools <= MAX_TOOLS:
            raise Flaw(None, f"cannot have {tools} tools", f"ask for 0 to {MAX_TOOLS}")
        maze = replace(maze, hammers=tools, chisels=tools)
    if diamonds is not None:
        grid = Grid([row.replace(DIAMOND, EMPTY) for row in maze.rows])
        starts = [grid.at(start.x, start.y) for start in maze.starts]
        wanted = _count(diamonds, grid)
        check_laid(lay_diamonds(grid, wanted, starts, stream(seed, "furnishing")), wanted)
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


def _place_store(grid: Grid, dice: Random) -> int:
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

    central = sorted((pick(dice, floor) for _ in range(32)), key=off_centre)[:8]
    store = max(central, key=ways_in)
    grid.cells[store] = STORE_BYTE
    return store


def _exit_place(grid: Grid, store: int, goals: Sequence[int], on_edge: bool, dice: Random) -> int:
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
            edge = [rock for rock in rocks if _is_on_edge(grid, rock)]
            if edge or not on_edge:
                return pick(dice, edge or rocks)
    if len(floor) < 2:
        raise _too_small()
    # No cell's shortest way to the store leads through the one farthest from it.
    return floor[-1]


def _nearest_exit_place(grid: Grid, store: int, on_edge: bool) -> int:
    floor = grid.flood(store, grid.mask(WALKABLE))
    beside = (door + step for door in floor for step in grid.steps)
    rocks = (cell for cell in beside if grid.cells[cell] == ROCK_BYTE)
    return next((rock for rock in rocks if not on_edge or _is_on_edge(grid, rock)), floor[-1])


def _is_on_edge(grid: Grid, cell: int) -> bool:
    return any(grid.cells[beside] == OUTSIDE_BYTE for beside in grid.around(cell))


def _dig_to_edge(grid: Grid, store: int) -> None:
    """Digs the shortest straight tunnel that brings the floor up to the wall round the maze."""
    shortest: range | None = None
    # Of equal tunnels, the one farthest from the store is kept.
    for cell in reversed(grid.flood(store, grid.mask(WALKABLE))):
        x, y = grid.position(cell)
        to_wall = y, grid.width - 1 - x, grid.height - 1 - y, x
        for step, length in zip(grid.steps, to_wall, strict=True):
            tunnel = range(cell + step, cell + length * step, step)
            if not tunnel:
                return
            if shortest is None or len(tunnel) < len(shortest):
                shortest = tunnel
    grid.fill(shortest or (), EMPTY_BYTE)


def _count(diamonds: Amount, grid: Grid) -> int:
    """Returns how many diamonds to lay on a bare floor."""
    try:
        return count_of(diamonds, grid.cells.count(EMPTY_BYTE))
    except ValueError:
        cause = f"cannot lay {quoted(str(diamonds))} diamonds"
        raise Flaw(None, cause, f"give {SHARE_WORDS}") from None


def _too_small() -> Flaw:
    return Flaw(
        None,
        "no open area has room for a store, an exit and a miner",
        "join at least three empty cells",
    )
