"""Mazes of many sorts for the crew's foresight to learn from. No test maze is among them."""

from collections.abc import Callable
from contextlib import suppress
from random import Random

from diamondmine.mazes import MazeError
from diamondmine.mazes.digging import DIGGERS
from diamondmine.mazes.errors import Flaw
from diamondmine.mazes.furnishing import FloorPlan, furnish

Plan = list[list[str]]
STEPS = (0, -1), (1, 0), (0, 1), (-1, 0)


def ours(width: int, height: int, dice: Random) -> Plan:
    return list(map(list, dice.choice(list(DIGGERS.values()))(width, height, dice)))


def growing_tree(width: int, height: int, dice: Random) -> Plan:
    """From long corridors to Prim's short ones, straight or winding, with some loops or none."""
    width, height = width | 1, height | 1
    plan = [["#"] * width for _ in range(height)]
    newest, straight = dice.choice((0, 0.5, 0.9, 1)), dice.choice((0, 0, 0.6))
    plan[1][1], growing = ".", [(1, 1, STEPS[1])]
    while growing:
        x, y, came = growing[at := -1 if dice.random() < newest else dice.randrange(len(growing))]
        inside = [
            (dx, dy) for dx, dy in STEPS if 0 < x + 2 * dx < width and 0 < y + 2 * dy < height
        ]
        if not (ways := [(dx, dy) for dx, dy in inside if plan[y + 2 * dy][x + 2 * dx] == "#"]):
            growing.pop(at)
            continue
        dx, dy = came if came in ways and dice.random() < straight else dice.choice(ways)
        plan[y + dy][x + dx] = plan[y + 2 * dy][x + 2 * dx] = "."
        growing.append((x + 2 * dx, y + 2 * dy, (dx, dy)))
    loops = dice.choice((0, 0, 0.05, 0.15, 0.3))
    for x, y in _inside(plan):
        if (x + y) % 2 and dice.random() < loops:
            plan[y][x] = "."
    return plan


def boulders(width: int, height: int, dice: Random) -> Plan:
    """A hall with rocks at random. Some are smoothed into caves."""
    smoothings = dice.choice((0, 0, 0, 2))
    share = 0.4 if smoothings else dice.uniform(0, 0.33)
    plan = [["#"] * width for _ in range(height)]
    for x, y in _inside(plan):
        plan[y][x] = ".#"[dice.random() < share]
    for x, y in _inside(plan) * smoothings:
        plan[y][x] = ".#"[sum(row[x - 1 : x + 2].count("#") for row in plan[y - 1 : y + 2]) > 4]
    return plan


def offices(width: int, height: int, dice: Random) -> Plan:
    """Rooms of one size, with doors anywhere."""
    across, down = dice.randint(3, 8), dice.randint(3, 8)
    plan = [["#"] * width for _ in range(height)]
    for x, y in _inside(plan):
        doors = 1.5 / (across if x % across else down) if x % across or y % down else 0
        plan[y][x] = "." if (x % across and y % down) or dice.random() < doors else "#"
    return plan


def stretched(width: int, height: int, dice: Random) -> Plan:
    """Thick walls, wide corridors, or lines that are doubled here and there."""
    plan = dice.choice((ours, growing_tree))(max(2 * width // 3, 9), max(2 * height // 3, 9), dice)
    chances = dice.choice(((1, 0), (0, 1), (1, 1), (0.2, 0.2), (0.1, 0)))
    for _ in range(2):
        lines = enumerate(zip(*plan, strict=True))
        plan = [
            list(line) for n, line in lines for _ in range(1 + (dice.random() < chances[n % 2]))
        ]
    return plan


SORTS: list[Callable[[int, int, Random], Plan]] = [
    *[ours] * 8,
    *[growing_tree] * 3,
    boulders,
    boulders,
    offices,
    stretched,
    stretched,
]


def training_maze(dice: Random) -> list[str]:
    while True:
        side = dice.choice((11, 15, 15, 19, 21, 21, 25, 31, 31, 41))
        sides = (side + dice.choice((0, 0, 0, 0, 0, 0, 1, -4, 6)) for _ in "xy")
        with suppress(Flaw, MazeError):
            return _furnished(dice.choice(SORTS)(*sides, dice), dice)


def _furnished(plan: Plan, dice: Random) -> list[str]:
    if (chance := dice.random()) < 0.04:
        plan = [row[1:-1] for row in plan[1:-1]]
    elif chance < 0.08:
        plan = [["#", *row] for row in (plan[0], *plan)]
    floor = [(x, y) for x, y in _inside(plan) if plan[y][x] == "."]
    if len(floor) < 20:
        raise MazeError("it has no room")
    # Some have the store anywhere, or the exit inland.
    for symbol, share in ("S", 0.3), ("E", 0.1):
        if dice.random() < share:
            x, y = dice.choice(floor)
            plan[y][x] = symbol
    diamonds = round(len(floor) * dice.choice((0.04, 0.08, 0.08, 0.12, 0.12, 0.25, 0.45)))
    veins = diamonds if dice.random() < 0.75 else diamonds // 4
    maze = furnish(FloorPlan(list(map("".join, plan))), dice.getrandbits(40), veins, 1, [])
    plan = list(map(list, maze.rows))
    # The rest lie anywhere: in the way, or in the walls.
    spots = dice.choice((".", ".", ".#"))
    for x, y in dice.sample(_inside(plan), diamonds - veins):
        plan[y][x] = "*" if plan[y][x] in spots else plan[y][x]
    if dice.random() < 0.25:
        doors = [
            (x + dx, y + dy) for x, y in _inside(plan) if plan[y][x] == "." for dx, dy in STEPS
        ]
        edge = [
            (x, y)
            for x, y in doors
            if plan[y][x] == "#" and (x % (maze.width - 1)) * (y % (maze.height - 1)) == 0
        ]
        for x, y in dice.sample(edge, bool(edge)):
            plan[maze.exit[1]][maze.exit[0]], plan[y][x] = "#", "E"
    return list(map("".join, plan))


def _inside(plan: Plan) -> list[tuple[int, int]]:
    return [(x, y) for y in range(1, len(plan) - 1) for x in range(1, len(plan[0]) - 1)]
