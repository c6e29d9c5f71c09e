"""The flat, memory and team observations, made from raw observations and nothing else.

The kernel compiles the functions that take a Row, so they keep to what numba can do.
"""

from collections.abc import Mapping
from math import prod
from typing import Any, TypeVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from diamondmine.arena.envs.observing import ABSENT, AHEAD, ERRORS, FIELDS
from diamondmine.protocol.actions import FACINGS, TOOL_USES

FLAT_FIELDS = (
    "x",
    "y",
    "width",
    "height",
    "store_ahead",
    "store_right",
    "time_left",
    "steps_left",
    "diamonds",
    "holds_hammer",
    "hammer",
    "holds_chisel",
    "chisel",
    "in_store",
    "stock_hammers",
    "stock_chisels",
    *(f"facing_{facing}" for facing in FACINGS),
    *(f"ahead_{name}" for name in AHEAD),
    *(f"error_{code}" for code in ERRORS),
)
MEMORY_FIELDS = (*FLAT_FIELDS, "exit_found", "exit_ahead", "exit_right")
PLANES = ("ground", "diamond", "door", "trodden")
# How many cells the map shows on each side of the miner.
REACH = 5
SIDE = 2 * REACH + 1
MAP_SHAPE = (len(PLANES), SIDE, SIDE)
TEAM_PLANES = (*PLANES, "mates")
TEAM_MAP_SHAPE = (len(TEAM_PLANES), SIDE, SIDE)
SIZES = {
    "flat": len(FLAT_FIELDS),
    "memory": len(MEMORY_FIELDS) + prod(MAP_SHAPE),
    "team": len(MEMORY_FIELDS) + prod(TEAM_MAP_SHAPE),
}
# Where the plane of mates begins.
MATES = SIZES["memory"]

EMPTY, ROCK, DIAMOND, MINER, STORE, EXIT = range(len(AHEAD))
# What each plane before `trodden` shows as 1, and as -1. Sharing planes saves a third of the time.
SHOWN = ((EMPTY, ROCK), (DIAMOND, ABSENT), (EXIT, STORE))
# A remembered cell is one byte, since the kernel's speed hangs on the size of the memories.
# It is what is there, plus STEP for each step that the miner has spent there, up to MOST_STEPS.
UNKNOWN, STEP, MOST_STEPS = 7, 8, 31
# The steps at which `trodden` is 0.5.
HALF_TRODDEN = 4

DX, DY = (0, 1, 0, -1), (-1, 0, 1, 0)
X, Y, FACING, MS_LEFT, DELAY, DIAMONDS, HAMMER, CHISEL, HAMMERS, CHISELS = range(10)
SEEN, ERROR, WIDTH, HEIGHT, STORE_X, STORE_Y = range(10, len(FIELDS))
_FACINGS, _AHEAD, _ERRORS, _EXIT = (
    MEMORY_FIELDS.index(first)
    for first in ("facing_north", "ahead_empty", "error_blocked", "exit_found")
)

# A raw observation: a tuple in Python, and an array in the kernel.
Row = Any
# An agent's name or a player's number.
Name = TypeVar("Name")


def space(kind: str) -> spaces.Box:
    return spaces.Box(-1, 1, (SIZES[kind],), np.float32)


def squashed(number: float, half: float) -> float:
    """Between -1 and 1 for any number, and 0.5 at `half`."""
    return number / (abs(number) + half)


def offset(row: Row, x: int, y: int) -> tuple[int, int]:
    """How far a cell lies ahead of the miner, and how far to its right."""
    east, south, dx, dy = x - row[X], y - row[Y], DX[row[FACING]], DY[row[FACING]]
    return east * dx + south * dy, south * dx - east * dy


def bearing(row: Row, x: int, y: int) -> tuple[float, float]:
    ahead, right = offset(row, x, y)
    return squashed(ahead, REACH), squashed(right, REACH)


def scale(row: Row, duration_ms: int, out: Any) -> None:
    """Fills in FLAT_FIELDS, where `out` is all zeros."""
    out[0] = row[X] / row[WIDTH]
    out[1] = row[Y] / row[HEIGHT]
    out[2] = squashed(row[WIDTH], 16)
    out[3] = squashed(row[HEIGHT], 16)
    out[4], out[5] = bearing(row, row[STORE_X], row[STORE_Y])
    # A server's owner may add time during a round, and the real clock may have no delay.
    out[6] = min(1.0, row[MS_LEFT] / duration_ms)
    out[7] = squashed(row[MS_LEFT], 256 * max(1, row[DELAY]))
    out[8] = squashed(row[DIAMONDS], 2 * TOOL_USES)
    if row[HAMMER] != ABSENT:
        out[9], out[10] = 1, row[HAMMER] / TOOL_USES
    if row[CHISEL] != ABSENT:
        out[11], out[12] = 1, row[CHISEL] / TOOL_USES
    if row[HAMMERS] != ABSENT:
        out[13], out[14], out[15] = 1, squashed(row[HAMMERS], 1), squashed(row[CHISELS], 1)
    out[_FACINGS + row[FACING]] = 1
    if row[SEEN] != ABSENT:
        out[_AHEAD + row[SEEN]] = 1
    if row[ERROR] != ABSENT:
        out[_ERRORS + row[ERROR]] = 1


def blank_memory(row: Row, width: int, height: int) -> NDArray[np.uint8]:
    """What `ready` tells, with room for a maze of this size. Beyond the edge is rock."""
    memory = np.full((height + 2 * REACH, width + 2 * REACH), ROCK, np.uint8)
    memory[REACH : REACH + row[HEIGHT], REACH : REACH + row[WIDTH]] = UNKNOWN
    memory[REACH + row[STORE_Y], REACH + row[STORE_X]] = STORE
    return memory


def sighted(row: Row, mined: bool, left: bool) -> int:
    """What the last action showed the cell ahead to be, apart from any miner on it, or ABSENT."""
    if left:
        return EXIT
    return EMPTY if mined or row[SEEN] == MINER else int(row[SEEN])


def remember(row: Row, ahead: int, memory: NDArray[np.uint8], way_out: NDArray[np.int32]) -> None:
    """Notes the miner's cell, and what it has `sighted`. `way_out` is the exit's x and y."""
    x, y = row[X], row[Y]
    here = STORE if x == row[STORE_X] and y == row[STORE_Y] else EMPTY
    steps = min(memory[REACH + y, REACH + x] // STEP + 1, MOST_STEPS)
    memory[REACH + y, REACH + x] = steps * STEP + here
    if ahead != ABSENT:
        x, y = x + DX[row[FACING]], y + DY[row[FACING]]
        # A mate may have mined the diamond since, and have told of that first.
        if memory[REACH + y, REACH + x] % STEP != EMPTY:
            memory[REACH + y, REACH + x] = memory[REACH + y, REACH + x] // STEP * STEP + ahead
        if ahead == EXIT:
            way_out[0], way_out[1] = x, y


def locate_exit(row: Row, way_out: NDArray[np.int32], out: NDArray[np.float32]) -> None:
    if way_out[0] != ABSENT:
        out[_EXIT] = 1
        out[_EXIT + 1], out[_EXIT + 2] = bearing(row, way_out[0], way_out[1])


def _paint(remembered: int) -> list[float]:
    steps, cell = divmod(remembered, STEP)
    return [*((cell == a) - (cell == b) for a, b in SHOWN), squashed(steps, HALF_TRODDEN)]


_PAINTS = np.array([_paint(remembered) for remembered in range(256)], np.float32).T.copy()
# For each facing, the cells of the square about a miner, by rows with what is ahead at the top.
_TURNED = [np.rot90(np.arange(SIDE**2).reshape(SIDE, SIDE), turns).ravel() for turns in range(4)]


class Observer:
    """Makes one miner's observations of a kind in one round, from its raw ones."""

    def __init__(self, kind: str, first: Row, mate: "Observer | None" = None) -> None:
        """Begins with the miner's first raw observation. For `team`, it shares a `mate`'s map."""
        self._kind = kind
        self._duration_ms = max(1, first[MS_LEFT])
        self._diamonds = 0
        if kind == "team" and mate:
            self._memory: NDArray[np.uint8] = mate._memory
            self._way_out: NDArray[np.int32] = mate._way_out
            self._crowd: NDArray[np.int32] = mate._crowd
        elif kind != "flat":
            self._memory = blank_memory(first, first[WIDTH], first[HEIGHT])
            self._way_out = np.full(2, ABSENT, np.int32)
            # How many of the team stand on each cell.
            self._crowd = np.zeros(self._memory.shape if kind == "team" else 0, np.int32)
        # Where this miner is counted in the crowd.
        self._place: tuple[int, int] | None = None
        self.hear(first)

    def hear(self, row: Row, left: bool = False) -> None:
        """Takes each later raw observation, once and in order. `left` is by the exit, just now."""
        self._row = row
        if self._kind == "flat":
            return
        is_team = self._kind == "team"
        ahead = sighted(row, row[DIAMONDS] > self._diamonds, left and is_team)
        remember(row, ahead, self._memory, self._way_out)
        self._diamonds = row[DIAMONDS]
        if is_team:
            self._stand(None if left else (REACH + row[Y], REACH + row[X]))

    def part(self) -> None:
        """Takes the miner off its mates' map."""
        if self._kind == "team":
            self._stand(None)

    def observation(self) -> NDArray[np.float32]:
        """The observation now, with all that the miner's mates have heard so far."""
        row, out = self._row, np.zeros(SIZES[self._kind], np.float32)
        # Python sets the items of a memoryview more quickly than those of an array.
        scale(row, self._duration_ms, out.data)
        if self._kind == "flat":
            return out
        locate_exit(row, self._way_out, out)
        square = slice(row[Y], row[Y] + SIDE), slice(row[X], row[X] + SIDE)
        turned = _TURNED[row[FACING]]
        out[len(MEMORY_FIELDS) : MATES] = _PAINTS.take(self._memory[square].take(turned), 1).ravel()
        if self._kind == "team":
            others = self._crowd[square].take(turned)
            if self._place:
                others[len(others) // 2] -= 1
            out[MATES:] = others > 0
        return out

    def _stand(self, place: tuple[int, int] | None) -> None:
        if place != self._place:
            if self._place:
                self._crowd[self._place] -= 1
            if place:
                self._crowd[place] += 1
            self._place = place


def team_observers(kind: str, firsts: Mapping[Name, Row]) -> dict[Name, Observer]:
    """An observer for each miner of one team, from their first raw observations."""
    observers: dict[Name, Observer] = {}
    mate = None
    for name, first in firsts.items():
        observers[name] = mate = Observer(kind, first, mate)
    return observers
