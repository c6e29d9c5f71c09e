"""Puts mines into the kernel's arrays as the rules set them up, and reads their states back."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from diamondmine.arena.envs import features, observing
from diamondmine.arena.envs.kernel import MINE_RECORD, MINER_RECORD, Mines
from diamondmine.arena.envs.observing import ABSENT
from diamondmine.protocol.actions import TOOL_USES
from diamondmine.server.games.mine import Mine


def pool_of(mines: Sequence[Mine], remembers: bool) -> Mines:
    """The mines have not begun, and each has one team of the same size."""
    count, miners = len(mines), len(mines[0].miners)
    width, height = (max(getattr(m.maze, side) for m in mines) for side in ("width", "height"))
    tools = max(mine.maze.hammers + mine.maze.chisels for mine in mines)
    remembered = (height + 2 * features.REACH, width + 2 * features.REACH) if remembers else (0, 0)
    pool = Mines(
        np.array([_record(mine) for mine in mines], MINE_RECORD),
        np.zeros((count, miners), MINER_RECORD),
        np.full((count, height + 2, width + 2), features.ROCK, np.uint8),
        np.zeros((count, tools, 2), np.int32),
        np.zeros((count, 1, *remembered), np.uint8),
        np.full((count, miners, 2), ABSENT, np.int32),
    )
    pool.miners["tools"] = pool.miners["ahead"] = pool.miners["error"] = ABSENT
    pool.miners["inside"] = pool.miners["present"] = True
    for mine, records, grid, memory in zip(mines, *pool[1:3], pool.memories, strict=True):
        grid[1 : mine.maze.height + 1, 1 : mine.maze.width + 1] = observing.cells(mine)
        for who, miner in enumerate(mine.miners.values()):
            grid[miner.y + 1, miner.x + 1] = features.MINER
            records[["x", "y", "facing"]][who] = miner.x, miner.y, miner.facing
        if remembers:
            [(first, _)] = observing.read([mine.percept(miner)], observing.layout_of(mine.maze))
            memory[0] = features.blank_memory(first, width, height)
    return pool


def world_for(pool: Mines, copies: int, maps: int) -> Mines:
    """Room for so many copies of mines, with so many maps in each. They are yet to `begin`."""
    world = Mines._make(np.zeros((copies, *part.shape[1:]), part.dtype) for part in pool)
    return world._replace(memories=world.memories.repeat(maps, axis=1))


def begin(
    world: Mines,
    copies: NDArray[np.int64],
    pool: Mines,
    picks: NDArray[np.int64],
    chance: np.random.Generator,
) -> None:
    """Sets up each row of `copies` as its pick from the pool. A mine's teams have the same luck."""
    for part in Mines._fields:
        getattr(world, part)[copies] = getattr(pool, part)[picks, None]
    world.mines["chance"][copies] = chance.integers(2**64, size=(len(copies), 1), dtype=np.uint64)


def states(world: Mines, teams: int, width: int, height: int) -> NDArray[np.int32]:
    """A row for each mine, laid out as by `observing.state`. No maze is larger than this size."""
    mines, miners = world.mines, world.miners
    count = len(mines) // teams
    ms_left = (mines["duration_ms"] - mines["now"])[::teams]
    stores = np.column_stack([mines["shelves"][:, :, 0], mines["mending"]])
    people = np.dstack([miners[key] for key in ("x", "y", "facing", "diamonds", "tools", "inside")])
    cells = world.grids[::teams, 1:-1, 1:-1][:, :height, :width]
    grids = np.full((count, height, width), features.ROCK, np.uint8)
    grids[:, : cells.shape[1], : cells.shape[2]] = cells
    grids[grids == features.MINER] = features.EMPTY
    parts = ms_left, stores, people, grids
    return np.concatenate([part.reshape(count, -1) for part in parts], axis=1, dtype=np.int32)


def _record(mine: Mine) -> NDArray[np.void]:
    maze, record = mine.maze, np.zeros((), MINE_RECORD)
    record["width"], record["height"], record["diamonds"] = maze.width, maze.height, maze.diamonds
    record["store_x"], record["store_y"] = maze.store
    record["duration_ms"], record["step_delay_ms"] = mine.duration_ms, mine.step_delay_ms
    record["shelves"][:, 0] = record["shelves"][:, TOOL_USES] = maze.hammers, maze.chisels
    record["inside"] = mine.inside
    return record
