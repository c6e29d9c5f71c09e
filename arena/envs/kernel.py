"""The rules of server/games/mine.py again, compiled by numba, for many mines at once.

Under fair play teams share only the diamonds. So each team plays in a copy of its mine, and a
diamond that is mined in one copy is cleared from the others.

A test holds the two together. Numba's cache notices changes to this file only: delete the
`kernel.*` files in __pycache__ after changing a function or a constant that it imports.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numba import njit
from numba.extending import register_jitable
from numpy.typing import NDArray

from diamondmine.arena.envs import features
from diamondmine.arena.envs.features import (
    DIAMOND,
    DX,
    DY,
    EMPTY,
    EXIT,
    HALF_TRODDEN,
    MATES,
    MINER,
    REACH,
    SHOWN,
    SIDE,
    STEP,
    STORE,
)
from diamondmine.arena.envs.observing import ABSENT, ERRORS, MASKS
from diamondmine.protocol.actions import MAX_MENDING_MS, TOOL_USES, Action

HAMMER, CHISEL = 0, 1
DONE = ABSENT
BLOCKED, NO_DIAMOND, NO_TOOLS, TOOL_BROKEN, NOT_IN_STORE = range(5)
ALREADY_HOLDING, OUT_OF_STOCK, NOT_HOLDING, NO_EXIT, HOLDING_TOOLS = range(5, len(ERRORS))

_AREA, _MAP = SIDE * SIDE, len(features.MEMORY_FIELDS)

MINER_RECORD = np.dtype(
    [
        *((name, np.int32) for name in ("x", "y", "facing", "diamonds")),
        # The uses left of the hammer and of the chisel.
        ("tools", np.int32, 2),
        # What its last action told it, and why it was refused.
        ("ahead", np.int32),
        ("error", np.int32),
        ("inside", np.bool_),
        # Whether the last tick had a percept for it, and whether it mined in that tick.
        ("present", np.bool_),
        ("mined", np.bool_),
        # Room for `tick` to sort in: this miner's lot, and who acts in this miner's place.
        ("lot", np.float64),
        ("turn", np.int32),
    ],
    align=True,
)
MINE_RECORD = np.dtype(
    [
        *((name, np.int32) for name in ("width", "height", "store_x", "store_y", "diamonds")),
        *((name, np.int32) for name in ("now", "inside", "carried_out", "mending")),
        ("duration_ms", np.int32),
        ("step_delay_ms", np.int32),
        # For each kind of tool, how many are on the shelf with 1, 2... uses left. 0 has their sum.
        ("shelves", np.int32, (2, TOOL_USES + 1)),
        ("over", np.bool_),
        ("chance", np.uint64),
    ],
    align=True,
)


class Mines(NamedTuple):
    """Each array has an entry for each team's copy of each mine. A pool has one for each mine."""

    mines: NDArray[np.void]
    miners: NDArray[np.void]
    # Indices into AHEAD, with the miners marked, inside a border of rock.
    grids: NDArray[np.uint8]
    # The first `mending` rows are the broken tools in the store: when each is mended, and its kind.
    benches: NDArray[np.int32]
    # As in features.py: for each miner, or one for all in a team or a pool. Empty if not observed.
    memories: NDArray[np.uint8]
    ways_out: NDArray[np.int32]


# One entry of an array of MINE_RECORD or MINER_RECORD.
Record = Any
Function = TypeVar("Function", bound=Callable[..., Any])


# Without numba's runtime nothing can be allocated, and no time goes on counting references.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}


def _compiled(function: Function) -> Function:
    try:
        return cast(Function, njit(cache=True, nogil=True, **_OPTIONS)(function))
    except RuntimeError:
        # Numba has found no folder that it may write to, as in a read-only container.
        return cast(Function, njit(nogil=True, **_OPTIONS)(function))


def _part(function: Function) -> Function:
    """Compiled into its callers."""
    register_jitable(forceinline=True, **_OPTIONS)(function)
    return function


for _shared in "squashed", "offset", "bearing", "scale", "sighted", "remember", "locate_exit":
    _part(getattr(features, _shared))


@_part
def _draw(mine: Record) -> float:
    """From 0 up to 1, by SplitMix64."""
    mine.chance += np.uint64(0x9E3779B97F4A7C15)
    bits = (mine.chance ^ mine.chance >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return float(np.int64((bits ^ bits >> np.uint64(31)) >> np.uint64(11)) * 2.0**-53)


@_part
def _in_store(mine: Record, miner: Record) -> bool:
    return bool(miner.x == mine.store_x and miner.y == mine.store_y)


@_part
def _shelve(mine: Record, kind: int, uses: int, count: int) -> None:
    mine.shelves[kind, uses] += count
    mine.shelves[kind, 0] += count


@_part
def _mend(mine: Record, bench: NDArray[np.int32]) -> None:
    for place in range(mine.mending - 1, -1, -1):
        if bench[place, 0] <= mine.now:
            _shelve(mine, bench[place, 1], TOOL_USES, 1)
            mine.mending -= 1
            bench[place, 0], bench[place, 1] = bench[mine.mending, 0], bench[mine.mending, 1]


@_part
def _take(mine: Record, miner: Record, kind: int) -> int:
    if not _in_store(mine, miner):
        return NOT_IN_STORE
    if miner.tools[kind] != ABSENT:
        return ALREADY_HOLDING
    for uses in range(TOOL_USES, 0, -1):
        if mine.shelves[kind, uses]:
            _shelve(mine, kind, uses, -1)
            miner.tools[kind] = uses
            return DONE
    return OUT_OF_STOCK


@_part
def _return(mine: Record, miner: Record, kind: int, bench: NDArray[np.int32]) -> int:
    if not _in_store(mine, miner):
        return NOT_IN_STORE
    uses = miner.tools[kind]
    if uses == ABSENT:
        return NOT_HOLDING
    miner.tools[kind] = ABSENT
    if uses:
        _shelve(mine, kind, uses, 1)
    else:
        bench[mine.mending, 0] = mine.now + int(_draw(mine) * (MAX_MENDING_MS + 1))
        bench[mine.mending, 1] = kind
        mine.mending += 1
        _mend(mine, bench)
    return DONE


@_part
def _vacate(miner: Record, grid: NDArray[np.uint8]) -> None:
    if grid[miner.y + 1, miner.x + 1] == MINER:
        grid[miner.y + 1, miner.x + 1] = EMPTY


@_part
def _move(miner: Record, grid: NDArray[np.uint8], x: int, y: int) -> int:
    if miner.ahead == EMPTY:
        grid[y + 1, x + 1] = MINER
    elif miner.ahead != STORE:
        return BLOCKED
    _vacate(miner, grid)
    miner.x, miner.y = x, y
    return DONE


@_part
def _mine(miner: Record, grid: NDArray[np.uint8], x: int, y: int) -> int:
    if miner.ahead != DIAMOND:
        return NO_DIAMOND
    if miner.tools[HAMMER] == ABSENT or miner.tools[CHISEL] == ABSENT:
        return NO_TOOLS
    if not (miner.tools[HAMMER] and miner.tools[CHISEL]):
        return TOOL_BROKEN
    miner.tools[HAMMER] -= 1
    miner.tools[CHISEL] -= 1
    miner.diamonds += 1
    miner.mined = True
    grid[y + 1, x + 1] = EMPTY
    return DONE


@_part
def _exit(mine: Record, miner: Record, grid: NDArray[np.uint8]) -> int:
    if miner.ahead != EXIT:
        return NO_EXIT
    if miner.tools[HAMMER] != ABSENT or miner.tools[CHISEL] != ABSENT:
        return HOLDING_TOOLS
    _vacate(miner, grid)
    miner.inside = False
    mine.inside -= 1
    mine.carried_out += miner.diamonds
    return DONE


@_part
def _perform(
    mine: Record, miner: Record, action: int, grid: NDArray[np.uint8], bench: NDArray[np.int32]
) -> None:
    miner.ahead, miner.error = ABSENT, DONE
    if action == Action.LEFT or action == Action.RIGHT:
        miner.facing = (miner.facing + (1 if action == Action.RIGHT else 3)) % 4
    elif action == Action.TAKE_HAMMER or action == Action.TAKE_CHISEL:
        miner.error = _take(mine, miner, HAMMER if action == Action.TAKE_HAMMER else CHISEL)
    elif action == Action.RETURN_HAMMER or action == Action.RETURN_CHISEL:
        kind = HAMMER if action == Action.RETURN_HAMMER else CHISEL
        miner.error = _return(mine, miner, kind, bench)
    elif action != Action.WAIT:
        x, y = miner.x + DX[miner.facing], miner.y + DY[miner.facing]
        miner.ahead = grid[y + 1, x + 1]
        if action == Action.MOVE:
            miner.error = _move(miner, grid, x, y)
        elif action == Action.MINE:
            miner.error = _mine(miner, grid, x, y)
        elif action == Action.EXIT:
            miner.error = _exit(mine, miner, grid)
        if action != Action.LOOK and miner.error == DONE:
            miner.ahead = ABSENT


@_part
def _draw_turns(mine: Record, miners: Record) -> None:
    """Those inside act in the order of their lots. Counting is quicker than sorting a few."""
    for who in range(len(miners)):
        miners[who].lot = _draw(mine) if miners[who].inside else 1.0
    for who in range(len(miners)):
        lot, earlier = miners[who].lot, 0
        for other in range(who):
            earlier += miners[other].lot <= lot
        for other in range(who + 1, len(miners)):
            earlier += miners[other].lot < lot
        miners[earlier].turn = who


@_part
def _play(
    world: Mines,
    copy: int,
    actions: NDArray[np.int64],
    pay: tuple[float, float, float],
    is_shared: bool,
    rewards: NDArray[np.float64],
) -> None:
    """One team acts, and is paid."""
    for_diamond, for_exit, for_carrying = pay
    mine: Record = world.mines[copy]
    miners: Record = world.miners[copy]
    _draw_turns(mine, miners)
    total = 0.0
    for place in range(len(miners)):
        who = miners[place].turn
        miner = miners[who]
        miner.present, miner.mined = miner.inside, False
        if miner.inside:
            _perform(mine, miner, actions[copy, who], world.grids[copy], world.benches[copy])
            left = for_exit + for_carrying * miner.diamonds
            rewards[copy, who] = for_diamond * miner.mined if miner.inside else left
            total += rewards[copy, who]
    if is_shared:
        for who in range(len(miners)):
            rewards[copy, who] = total * miners[who].present


@_part
def _clear_mined(miners: Record, grids: NDArray[np.uint8]) -> None:
    """Takes the diamonds that a team has just mined out of every copy of its mine."""
    for who in range(len(miners)):
        miner = miners[who]
        if miner.mined:
            x, y = miner.x + DX[miner.facing], miner.y + DY[miner.facing]
            for team in range(len(grids)):
                # In the team's own copy, a mate may stand there by now.
                if grids[team, y + 1, x + 1] == DIAMOND:
                    grids[team, y + 1, x + 1] = EMPTY


@_compiled
def tick(
    world: Mines,
    actions: NDArray[np.int64],
    orders: NDArray[np.int64],
    pay: tuple[float, float, float],
    is_shared: bool,
    rewards: NDArray[np.float64],
) -> int:
    """One tick in each mine that is not over. Returns how many mines it ended.

    `orders` has each mine's teams in the order of play. Actions and rewards are by copy and miner.
    """
    teams, ended = orders.shape[1], 0
    for m in range(len(orders)):
        first, inside = m * teams, 0
        if world.mines[first].over:
            continue
        for place in range(teams):
            copy = first + orders[m, place]
            _play(world, copy, actions, pay, is_shared, rewards)
            if teams > 1:
                _clear_mined(world.miners[copy], world.grids[first : first + teams])
            inside += world.mines[copy].inside
        for copy in range(first, first + teams):
            mine: Record = world.mines[copy]
            mine.now = min(mine.now + mine.step_delay_ms, mine.duration_ms)
            mine.over = mine.now == mine.duration_ms or not inside
            _mend(mine, world.benches[copy])
        ended += world.mines[first].over
    return ended


@_part
def _perceive(mine: Record, miner: Record, row: NDArray[np.int32]) -> None:
    """The raw observation, in the order of FIELDS."""
    row[0], row[1], row[2] = miner.x, miner.y, miner.facing
    row[3], row[4], row[5] = mine.duration_ms - mine.now, mine.step_delay_ms, miner.diamonds
    row[6], row[7] = miner.tools[HAMMER], miner.tools[CHISEL]
    row[8] = row[9] = ABSENT
    if miner.inside and _in_store(mine, miner):
        row[8], row[9] = mine.shelves[HAMMER, 0], mine.shelves[CHISEL, 0]
    row[10], row[11] = miner.ahead, miner.error
    row[12], row[13], row[14], row[15] = mine.width, mine.height, mine.store_x, mine.store_y


@_compiled
def perceive(
    world: Mines,
    which: NDArray[np.int64],
    rows: NDArray[np.int32],
    masks: NDArray[np.int8],
    playing: NDArray[np.bool_],
) -> None:
    """Fills in the raw observations and masks of these copies, and who acts next."""
    for m in which:
        mine: Record = world.mines[m]
        for who in range(rows.shape[1]):
            miner: Record = world.miners[m, who]
            row, mask = rows[m, who], masks[m, who]
            playing[m, who] = miner.inside and not mine.over
            if miner.present:
                _perceive(mine, miner, row)
                allowed = MASKS[row[6] + 1, row[7] + 1, int(row[8] != ABSENT), row[10] + 1]
                for action in range(MASKS.shape[-1]):
                    mask[action] = allowed[action]
            else:
                _clear(row)
                _clear(mask)
                mask[Action.WAIT.value] = 1


@_part
def _clear(numbers: NDArray[Any]) -> None:
    for place in range(len(numbers)):
        numbers[place] = 0


@_part
def _recall(miner: Record, memory: NDArray[np.uint8], around: NDArray[np.int32]) -> None:
    """The square about the miner, by rows, with what is ahead of it at the top."""
    dx, dy, stride = DX[miner.facing], DY[miner.facing], memory.shape[1]
    forward, right = dy * stride + dx, dx * stride - dy
    cell = (miner.y + REACH) * stride + miner.x + REACH + REACH * (forward - right)
    for line in range(SIDE):
        for column in range(SIDE):
            at = np.uint64(cell - line * forward + column * right)
            around[line * SIDE + column] = memory.flat[at]


@_part
def _show(around: NDArray[np.int32], planes: NDArray[np.float32]) -> None:
    """Each loop is kept simple, and to 32 bits, so that it compiles to vector instructions."""
    zero, one = np.float32(0), np.float32(1)
    for number in range(len(SHOWN)):
        plane = planes[number * _AREA :]
        plus, minus = np.int32(SHOWN[number][0]), np.int32(SHOWN[number][1])
        for cell in range(_AREA):
            kind = np.int32(around[cell] & STEP - 1)
            plane[cell] = one if kind == plus else -one if kind == minus else zero
    trodden = planes[len(SHOWN) * _AREA :]
    for cell in range(_AREA):
        steps = np.float32(np.int32(around[cell] // STEP))
        trodden[cell] = steps / (steps + np.float32(HALF_TRODDEN))


@_part
def _show_mates(miners: Record, who: int, row: NDArray[np.int32], plane: NDArray[Any]) -> None:
    _clear(plane)
    for other in range(len(miners)):
        if other != who and miners[other].inside:
            ahead, right = features.offset(row, miners[other].x, miners[other].y)
            if abs(ahead) <= REACH and abs(right) <= REACH:
                plane[(REACH - ahead) * SIDE + REACH + right] = 1


@_part
def _remember(world: Mines, copy: int, rows: NDArray[np.int32], is_team: bool) -> None:
    for who in range(len(rows)):
        miner: Record = world.miners[copy, who]
        if miner.present:
            keeper = 0 if is_team else who
            ahead = features.sighted(rows[who], miner.mined, is_team and not miner.inside)
            memory, way_out = world.memories[copy, keeper], world.ways_out[copy, keeper]
            features.remember(rows[who], ahead, memory, way_out)


@_compiled
def describe(
    world: Mines,
    which: NDArray[np.int64],
    rows: NDArray[np.int32],
    outs: NDArray[np.float32],
    around: NDArray[np.int32],
) -> None:
    """Fills in these copies' observations, of the kind that fits. `around` is room to work in."""
    has_map, is_team = outs.shape[2] > _MAP, outs.shape[2] > MATES
    for m in which:
        mine: Record = world.mines[m]
        if has_map:
            _remember(world, m, rows[m], is_team)
        for who in range(rows.shape[1]):
            miner: Record = world.miners[m, who]
            row, out = rows[m, who], outs[m, who]
            _clear(out[:_MAP] if miner.present else out)
            if not miner.present:
                continue
            features.scale(row, mine.duration_ms, out)
            if has_map:
                keeper = 0 if is_team else who
                features.locate_exit(row, world.ways_out[m, keeper], out)
                _recall(miner, world.memories[m, keeper], around)
                _show(around, out[_MAP:])
            if is_team:
                _show_mates(world.miners[m], who, row, out[MATES:])
