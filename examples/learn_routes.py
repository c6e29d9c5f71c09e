"""All that is worked out by hand for learn.py's network: the ways to five kinds of place.

An observation shows 11x11 cells. This pieces a team's observations together, and measures how far
each miner is from the nearest of each of GOALS. Where to go, and every action, is the network's.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from diamondmine.arena.envs.mine_v0 import MEMORY_FIELDS, TEAM_MAP_SHAPE, TEAM_PLANES

Array = NDArray[Any]

# Until the exit is found, any untried cell on the edge stands in for it.
# A remote cell is one that no miner has stood next to, even at a corner.
GOALS = STORE, EXIT, DIAMOND, UNTRIED, REMOTE = range(5)
# What a cell adds to a distance. An untried one may be rock, and a mate may be in the way.
FLOOR_COST, UNTRIED_COST, MINER_COST = 1, 4, 5
# Out of reach. It is also the cost of a cell that cannot be entered.
FAR = 255
# The line and column of the miner on its map.
MIDDLE = TEAM_MAP_SHAPE[1] // 2
# How many cells a change in the distances spreads in a step.
SPREAD = 4
# For each goal, four directions and two scales of distance. Then from the store to the exit.
SIZE = 6 * len(GOALS) + 1


def field(seen: Array, name: str) -> Array:
    """That field of each observation."""
    return seen[:, MEMORY_FIELDS.index(name)]


def plane(seen: Array, name: str) -> Array:
    """That plane of each observation's map."""
    return seen[:, len(MEMORY_FIELDS) :].reshape(-1, *TEAM_MAP_SHAPE)[:, TEAM_PLANES.index(name)]


def count(scaled: Array, half: int) -> Array:
    """Undoes an observation's scaling of a count. `half` is the field's h in docs/learning.md."""
    return np.asarray(np.rint(half * scaled / (1 - abs(scaled))), int)


class Routes:
    """The distances in many teams' mazes. `seen` has observations, and `teams` their teams."""

    def __init__(self, teams: int, width: int, height: int) -> None:
        # A cell is one number, counted through all the mazes. Each maze has a border.
        self._shape = teams, height + 2, width + 2
        self._stride = width + 2
        self._steps = np.array([-self._stride, 1, self._stride, -1])
        self._square = np.add.outer([-self._stride, 0, self._stride], [-1, 0, 1]).ravel()
        cells = np.prod(self._shape)
        self._costs = np.full(cells, FAR, np.uint8)
        self._is_goal = np.zeros((len(GOALS), cells), bool)
        self._distances = np.full((len(GOALS), cells), FAR, np.uint8)
        self._stores = np.zeros(teams, int)
        self._knows_exit = np.zeros(teams, bool)

    def begin(self, team: int, seen: Array) -> None:
        """Starts a team on a new maze, from its first observations."""
        width, height = (count(field(seen, side), 16)[0] for side in ("width", "height"))
        costs, is_goal = self._by_team(self._costs)[team], self._by_team(self._is_goal)[:, team]
        inside = np.s_[..., 1 : height + 1, 1 : width + 1]
        costs[:] = FAR
        costs[inside] = UNTRIED_COST
        is_goal[:] = False
        is_goal[[EXIT, UNTRIED, REMOTE]] = costs == UNTRIED_COST
        is_goal[EXIT, 2:height, 2:width] = False
        self._by_team(self._distances)[:, team] = FAR
        self._knows_exit[team] = False
        self._stores[team] = store = self._cell_of("store", seen, team)[0]
        self._costs[store] = FLOOR_COST
        self._is_goal[:, store] = np.equal(GOALS, STORE)

    def __call__(self, seen: Array, teams: Array) -> tuple[Array, Array]:
        """Notes one step. Returns each miner's SIZE inputs, and its distance from each goal."""
        here, facing = self._place(seen, teams)
        around = here[:, None] + self._steps[(facing[:, None] + range(4)) % 4]
        self._note(seen, here, around[:, 0])
        self._note_exits(seen, teams)
        self._spread(here)
        # By goal, miner and direction: ahead, right, behind and left.
        ways = self._distances[:, around].astype(np.float32)
        exists = self._is_goal.reshape(len(GOALS), self._shape[0], -1).any(axis=2)
        ways[~exists[:, teams]] = FAR
        ahead, right, behind, left = ways.transpose(2, 0, 1)
        nearest = np.minimum(np.minimum(ahead, right), np.minimum(behind, left))
        # 1 for the shortest way, and less for a longer one.
        merits = (ways < FAR) / (1 + ways - nearest[..., None])
        store_to_exit = self._distances[EXIT, self._stores[teams]]
        inputs = [*merits, 8 / (8 + nearest.T), nearest.T / FAR, store_to_exit / np.float32(FAR)]
        return np.column_stack(inputs), nearest

    def _by_team(self, cells: Array) -> Array:
        return cells.reshape(*cells.shape[:-1], *self._shape)

    def _place(self, seen: Array, teams: Array | int) -> tuple[Array, Array]:
        """Each miner's cell and facing."""
        x = np.rint(field(seen, "x") * count(field(seen, "width"), 16)).astype(int)
        y = np.rint(field(seen, "y") * count(field(seen, "height"), 16)).astype(int)
        north = MEMORY_FIELDS.index("facing_north")
        facing = seen[:, north : north + 4].argmax(axis=1)
        return (teams * self._shape[1] + y + 1) * self._stride + x + 1, facing

    def _cell_of(self, door: str, seen: Array, teams: Array | int) -> Array:
        """The cell of the store or the exit, from its bearing."""
        here, facing = self._place(seen, teams)
        ahead, right = (count(field(seen, f"{door}_{way}"), 5) for way in ("ahead", "right"))
        forward, rightward = self._steps[facing], self._steps[(facing + 1) % 4]
        return np.asarray(here + ahead * forward + right * rightward)

    def _note(self, seen: Array, here: Array, ahead: Array) -> None:
        """All news is of a miner's own cell, or of the one ahead."""
        ground, diamond = (plane(seen, it)[:, MIDDLE - 1, MIDDLE] for it in ("ground", "diamond"))
        floor = np.concatenate([here, ahead[ground > 0]])
        solid = ahead[(ground < 0) | (diamond > 0)]
        self._costs[floor] = FLOOR_COST
        self._costs[solid] = FAR
        self._is_goal[EXIT:, floor] = self._is_goal[EXIT:, solid] = False
        self._is_goal[DIAMOND, ahead[diamond > 0]] = True
        self._is_goal[REMOTE, here[:, None] + self._square] = False

    def _note_exits(self, seen: Array, teams: Array) -> None:
        is_news = (field(seen, "exit_found") > 0) & ~self._knows_exit[teams]
        if is_news.any():
            finders = teams[is_news]
            exits = self._cell_of("exit", seen[is_news], finders)
            self._knows_exit[finders] = True
            self._costs[exits] = FAR
            self._by_team(self._is_goal)[EXIT, finders] = False
            self._is_goal[:, exits] = np.equal(GOALS, EXIT)[:, None]

    def _spread(self, miners: Array) -> None:
        """Sets a goal's distance to 0, and any other cell's to its cost plus the least nearby."""
        distances = self._distances
        stride = self._stride
        costs = self._costs.copy()
        costs[miners] = MINER_COST
        costs = costs[stride:-stride]
        most = FAR - costs
        is_plain = (~self._is_goal[:, stride:-stride]).view(np.uint8)
        for _ in range(SPREAD):
            least = np.minimum(distances[:, : -2 * stride], distances[:, 2 * stride :])
            np.minimum(least, distances[:, stride - 1 : -stride - 1], out=least)
            np.minimum(least, distances[:, stride + 1 : -stride + 1], out=least)
            # So that the sum fits in a byte.
            np.minimum(least, most, out=least)
            least += costs
            np.multiply(least, is_plain, out=distances[:, stride:-stride])
