"""Four ways to dig a floor plan. Each leaves one connected area inside a wall of rock."""

from collections.abc import Callable, Iterator
from random import Random

from diamondmine.mazes.grid import EMPTY_BYTE, ROCK_BYTE, Grid
from diamondmine.mazes.maze import EMPTY, ROCK
from diamondmine.protocol.chance import below, pick

Rows = tuple[str, ...]

_LARGEST_ROOM = 9
_CAVERN_SPACING = 7
_SOBER_STEPS = 0.2


def perfect(width: int, height: int, dice: Random) -> Rows:
    """Corridors with exactly one way between any two cells."""
    return _stretched(_corridors(width, height, dice), width, height, dice)


def braid(width: int, height: int, dice: Random) -> Rows:
    """Corridors with loops, and no dead ends."""
    grid = _corridors(width, height, dice)
    cells = grid.cells
    for y in range(1, grid.height, 2):
        for cell in range(grid.at(1, y), grid.at(grid.width, y), 2):
            walls = [step for step in grid.steps if cells[cell + step] == ROCK_BYTE]
            if len(walls) == 3:
                inner = [step for step in walls if cells[cell + 2 * step] == EMPTY_BYTE]
                cells[cell + pick(dice, inner)] = EMPTY_BYTE
    return _stretched(grid, width, height, dice)


def rooms(width: int, height: int, dice: Random) -> Rows:
    """One hall, divided again and again by walls with doors in them."""
    across, down = _odd(width) - 2, _odd(height) - 2
    wall = ROCK * (across + 2)
    grid = Grid([wall, *[ROCK + EMPTY * across + ROCK] * down, wall])
    halls = [(grid.at(1, 1), across, 1, down, grid.stride)]
    while halls:
        corner, length, along, breadth, sideways = halls.pop()
        if breadth > length:
            length, along, breadth, sideways = breadth, sideways, length, along
        if length <= _LARGEST_ROOM - 2 * below(dice, 2):
            continue
        # Walls lie on even lines and doors on odd ones, so no wall ever blocks a door.
        cut = 3 + 2 * below(dice, (length - 5) // 2)
        start = corner + cut * along
        line = range(start, start + breadth * sideways, sideways)
        grid.fill(line, ROCK_BYTE)
        grid.fill((pick(dice, line[::2]) for _ in range(1 + breadth // 7)), EMPTY_BYTE)
        halls.append((corner, cut, along, breadth, sideways))
        halls.append((start + along, length - cut - 1, along, breadth, sideways))
    return _stretched(grid, width, height, dice)


def cavern(width: int, height: int, dice: Random) -> Rows:
    """A drunkard digs from one spot to the next. Left alone, he would not cover a large maze."""
    grid = Grid([ROCK * width] * height)
    across, down = (max(2, side // _CAVERN_SPACING) for side in (width, height))
    route = Grid([ROCK * (2 * across + 1)] * (2 * down + 1))

    def spot(cell: int) -> tuple[int, int]:
        x, y = route.position(cell)
        return 1 + (width - 2) * x // (2 * across), 1 + (height - 2) * y // (2 * down)

    for here, there in _spanning_tree(route, dice):
        (x, y), (goal_x, goal_y) = spot(here), spot(there)
        grid.cells[grid.at(x, y)] = EMPTY_BYTE
        while (x, y) != (goal_x, goal_y):
            if dice.random() >= _SOBER_STEPS:
                dx, dy = pick(dice, ((0, -1), (1, 0), (0, 1), (-1, 0)))
            elif abs(goal_x - x) > abs(goal_y - y):
                dx, dy = (1 if goal_x > x else -1), 0
            else:
                dx, dy = 0, (1 if goal_y > y else -1)
            if 0 < x + dx < width - 1 and 0 < y + dy < height - 1:
                x, y = x + dx, y + dy
                grid.cells[grid.at(x, y)] = EMPTY_BYTE
    return grid.rows()


DIGGERS: dict[str, Callable[[int, int, Random], Rows]] = {
    "perfect": perfect,
    "braid": braid,
    "rooms": rooms,
    "cavern": cavern,
}


def _corridors(width: int, height: int, dice: Random) -> Grid:
    grid = Grid([ROCK * _odd(width)] * _odd(height))
    for here, there in _spanning_tree(grid, dice):
        grid.cells[(here + there) // 2] = EMPTY_BYTE
    return grid


def _spanning_tree(grid: Grid, dice: Random) -> Iterator[tuple[int, int]]:
    """Opens every cell at odd x and y, depth first, and yields the pairs to join."""
    cells = grid.cells
    leaps = [2 * step for step in grid.steps]
    trail = [grid.at(1 + 2 * below(dice, grid.width // 2), 1 + 2 * below(dice, grid.height // 2))]
    cells[trail[0]] = EMPTY_BYTE
    while trail:
        here = trail[-1]
        if ahead := [here + leap for leap in leaps if cells[here + leap] == ROCK_BYTE]:
            there = pick(dice, ahead)
            cells[there] = EMPTY_BYTE
            trail.append(there)
            yield here, there
        else:
            trail.pop()


def _odd(side: int) -> int:
    return side - 1 + side % 2


def _stretched(grid: Grid, width: int, height: int, dice: Random) -> Rows:
    """Reaches an even size by doubling one of the lines that walls lie on."""
    rows = grid.rows()
    if width > grid.width:
        x = 2 + 2 * below(dice, grid.width // 2 - 1)
        rows = tuple(row[: x + 1] + row[x:] for row in rows)
    if height > grid.height:
        y = 2 + 2 * below(dice, grid.height // 2 - 1)
        rows = rows[: y + 1] + rows[y:]
    return rows
