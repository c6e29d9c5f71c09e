"""Percepts and the whole mine as arrays. What a miner observes is made from its replies alone."""

from collections.abc import Iterable
from itertools import product
from typing import get_args

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from diamondmine.mazes.limits import MAX_TOOLS
from diamondmine.mazes.maze import DIAMOND, EMPTY, EXIT, ROCK, STORE, Maze
from diamondmine.protocol.actions import FACINGS, TOOL_USES, Action, Ahead
from diamondmine.protocol.replies import Percept
from diamondmine.server.games.mine import Mine
from diamondmine.server.games.store import Store

Observation = dict[str, NDArray[np.int32] | NDArray[np.int8]]
# A percept as the numbers of FIELDS, and its action mask.
Reading = tuple[tuple[int, ...], NDArray[np.int8]]
# What `ready` tells of the maze: its width and height, and the store's x and y.
Layout = tuple[int, int, int, int]

# Stands for whatever is absent from a percept, or null in it.
ABSENT = -1
AHEAD: tuple[Ahead, ...] = get_args(Ahead)
ERRORS = (
    "blocked",
    "no_diamond",
    "no_tools",
    "tool_broken",
    "not_in_store",
    "already_holding",
    "out_of_stock",
    "not_holding",
    "no_exit",
    "holding_tools",
)
FIELDS = (
    "x",
    "y",
    "facing",
    "ms_left",
    "step_delay_ms",
    "diamonds",
    "hammer",
    "chisel",
    "stock_hammers",
    "stock_chisels",
    "ahead",
    "error",
    "width",
    "height",
    "store_x",
    "store_y",
)

_FACINGS = {facing: number for number, facing in enumerate(FACINGS)}
_AHEAD = {None: ABSENT} | {name: number for number, name in enumerate(AHEAD)}
_ERRORS = {None: ABSENT} | {code: number for number, code in enumerate(ERRORS)}
_INT32 = np.dtype(np.int32)
_CELLS = bytes.maketrans(
    (EMPTY + ROCK + DIAMOND + STORE + EXIT).encode(),
    bytes(_AHEAD[name] for name in ("empty", "rock", "diamond", "store", "exit")),
)


def _mask(
    hammer: int | None, chisel: int | None, in_store: bool, ahead: Ahead | None
) -> NDArray[np.int8]:
    """0 for each action that the percept shows will be refused, whatever the others do."""
    possible = {
        # By the next tick a miner ahead may have moved on, and a diamond been mined.
        Action.MOVE: ahead not in ("rock", "exit"),
        Action.MINE: hammer and chisel and ahead in (None, "diamond"),
        Action.TAKE_HAMMER: in_store and hammer is None,
        Action.TAKE_CHISEL: in_store and chisel is None,
        Action.RETURN_HAMMER: in_store and hammer is not None,
        Action.RETURN_CHISEL: in_store and chisel is not None,
        Action.EXIT: hammer is None and chisel is None and ahead in (None, "exit"),
    }
    return np.array([bool(possible.get(action, True)) for action in Action], np.int8)


_USES = (None, *range(TOOL_USES + 1))
_MASKS = {key: _mask(*key) for key in product(_USES, _USES, (False, True), (None, *AHEAD))}
# For the kernel: by hammer + 1, chisel + 1, whether in the store, and ahead + 1.
MASKS = np.reshape([*_MASKS.values()], (len(_USES), len(_USES), 2, -1, len(Action)))


def layout_of(maze: Maze) -> Layout:
    return maze.width, maze.height, *maze.store


def read(percepts: Iterable[Percept], layout: Layout) -> list[Reading]:
    width, height, store_x, store_y = layout
    readings: list[Reading] = []
    for percept in percepts:
        hammer, chisel = percept["hammer"], percept["chisel"]
        stock, ahead = percept.get("stock"), percept.get("ahead")
        row = (
            percept["x"],
            percept["y"],
            _FACINGS[percept["facing"]],
            percept["ms_left"],
            percept["step_delay_ms"],
            percept["diamonds"],
            ABSENT if hammer is None else hammer,
            ABSENT if chisel is None else chisel,
            stock["hammers"] if stock else ABSENT,
            stock["chisels"] if stock else ABSENT,
            _AHEAD[ahead],
            _ERRORS[percept.get("error")],
            width,
            height,
            store_x,
            store_y,
        )
        readings.append((row, _MASKS[hammer, chisel, stock is not None, ahead].copy()))
    return readings


def raw(row: tuple[int, ...], mask: NDArray[np.int8]) -> Observation:
    return {"observation": np.fromiter(row, _INT32, len(row)), "action_mask": mask}


def observation_space(mine: Mine, width: int, height: int) -> spaces.Dict:
    """Its bounds give away neither the count of diamonds nor that of tools."""
    bounds = [
        *[(0, width), (0, height), (0, len(FACINGS) - 1)],
        *[(0, mine.duration_ms), (0, mine.step_delay_ms), (0, width * height)],
        *[(ABSENT, TOOL_USES)] * 2,
        *[(ABSENT, MAX_TOOLS)] * 2,
        *[(ABSENT, len(AHEAD) - 1), (ABSENT, len(ERRORS) - 1)],
        *[(0, width), (0, height)] * 2,
    ]
    mask = spaces.Box(0, 1, (len(Action),), np.int8)
    return spaces.Dict({"observation": _box(bounds), "action_mask": mask})


def cells(mine: Mine) -> NDArray[np.uint8]:
    """The maze as it is now, without the miners, as indices into AHEAD."""
    codes = "".join(mine.rows()).encode().translate(_CELLS)
    return np.frombuffer(codes, np.uint8).reshape(mine.maze.height, mine.maze.width)


def stores(mine: Mine) -> list[Store]:
    """Each team's store, in the order of the teams."""
    return [*dict.fromkeys(miner.side.store for miner in mine.miners.values())]


def state(mine: Mine, width: int, height: int) -> NDArray[np.int32]:
    """A smaller maze is filled out with rock."""
    numbers = [mine.ms_left]
    for store in stores(mine):
        numbers += *map(len, store.shelves), len(store.mending)
    for miner in mine.miners.values():
        tools = (ABSENT if uses is None else uses for uses in miner.tools)
        numbers += miner.x, miner.y, miner.facing, miner.diamonds, *tools, miner.state == "in"
    grid = np.full((height, width), _AHEAD["rock"], np.uint8)
    grid[: mine.maze.height, : mine.maze.width] = cells(mine)
    return np.concatenate((numbers, grid.ravel()), dtype=np.int32)


def state_space(mine: Mine, width: int, height: int) -> spaces.Box:
    store = [(0, MAX_TOOLS), (0, MAX_TOOLS), (0, 2 * MAX_TOOLS)]
    place = [(0, width), (0, height), (0, len(FACINGS) - 1), (0, width * height)]
    miner = [*place, (ABSENT, TOOL_USES), (ABSENT, TOOL_USES), (0, 1)]
    grid = [(0, len(AHEAD) - 1)] * width * height
    clock = [(0, mine.duration_ms)]
    return _box(clock + store * len(stores(mine)) + miner * len(mine.miners) + grid)


def _box(bounds: list[tuple[int, int]]) -> spaces.Box:
    low, high = np.array(bounds, np.int32).T
    return spaces.Box(low, high, dtype=np.int32)
