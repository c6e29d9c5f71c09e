"""What the critic is shown of a game: the true state, and how much of it the crew knew."""

from typing import NamedTuple

import numpy as np

from benchmarks.prices.witness import MinerNote, TeamNote, Witness
from diamondmine.client.bots.foresight.odds import DIAMOND, EDGE, UNKNOWN

# The distance to a cell that cannot be reached.
FAR = 200
# With the turns.
STEPS_A_MOVE = 1.4


class Moments(NamedTuple):
    # A row for each miner who is inside, at each moment: the critic's inputs, and what is at stake.
    # That is its pay for leaving, its share of the diamonds that remain, and of a unit of pay.
    inputs: np.ndarray
    stakes: np.ndarray
    # For each moment: its number of rows, and the team's pay until the next.
    counts: np.ndarray
    earned: np.ndarray


class Truth:
    """Is made when the game is over. Its notes have an array for each field."""

    def __init__(self, witness: Witness) -> None:
        self._witness = witness
        self._maze, self._chart = maze, chart = witness.mine.maze, witness.crew.chart
        self._team = team = TeamNote(*np.array(witness.team_notes).T)
        self._own = MinerNote(*np.array(witness.miner_notes).T)
        # The moment of each row.
        self._at = np.arange(len(team.miners)).repeat(team.miners.astype(int))

        cells = np.full(len(chart.grid), "#")
        for y, row in enumerate(maze.rows):
            cells[chart.cell(0, y) : chart.cell(maze.width, y)] = list(row)
        self._diamonds = diamonds = np.flatnonzero(cells == "*")
        far = _distances(cells, chart.stride, [chart.store, chart.cell(*maze.exit), *diamonds])
        self._from_store, self._from_exit, self._from_diamonds = far[0], far[1], far[2:]
        self._crossing = self._from_exit[chart.store]

        # For each moment: which diamonds are left, which of those the crew knows of, and which
        # cells it has yet to try.
        charts = np.frombuffer(b"".join(witness.charts), np.uint8).reshape(len(team.miners), -1)
        order = {chart.cell(*place): index for index, place in enumerate(witness.mine.dug)}
        self._remains = np.array([order.get(d, 10**6) for d in diamonds]) >= team.dug[:, None]
        self._remains &= self._from_store[diamonds] < FAR
        self._known = self._remains & (charts[:, diamonds] == DIAMOND)
        self._unseen = charts == UNKNOWN
        self._to_try = self._unseen & _spread(self._from_store < FAR, chart.stride)
        self._work = self._measure_work()
        self._shallowest = _smallest(np.where(self._remains, self._from_store[diamonds], FAR))
        # How near to the exit it has come, and the cells of the edge that it may yet try in vain.
        self._near_exit = np.where(self._unseen, FAR, self._from_exit).min(1)
        edge = np.frombuffer(chart.foresight.families, np.uint8) == EDGE
        self._decoys = (self._to_try & edge).sum(1) * (1 - team.exit_seen)

    def moments(self) -> Moments:
        witness, pay, count, at = self._witness, self._witness.pay, self._team.miners, self._at
        inputs = np.hstack([np.float32(self._of_team()).T[at], np.float32(self._of_miners()).T])
        # Every game is brought to about the same scale.
        scale = (pay.carried_out + pay.mined or 1) * np.sqrt(self._maze.diamonds + 4)
        earned = np.diff([*witness.earned, witness.pay_so_far()]) / scale
        in_play = (pay.carried_out + pay.mined) * self._remains.sum(1)
        in_play = in_play - pay.step * (sum(self._work) + 50)
        held = pay.out + pay.carried_out * self._own.diamonds
        stakes = np.float32([held, (in_play / count)[at], (scale / count)[at]]).T
        return Moments(inputs, stakes / np.float32(scale), count.astype(int), earned)

    def _measure_work(self) -> tuple[np.ndarray, ...]:
        """Returns each miner's cells to try and to walk, the hauling, and the farthest work."""
        chart, from_store, count = self._chart, self._from_store, self._team.miners
        has_work = _spread(self._to_try, chart.stride) & (from_store < FAR)
        has_work[:, self._diamonds] |= self._remains
        to_walk = _on_the_way(has_work, from_store, chart.steps).sum(1)
        haulers = min(self._maze.hammers, len(self._witness.miners))
        haul = self._remains @ from_store[self._diamonds] / haulers
        deepest = (has_work * from_store).max(1)
        return self._to_try.sum(1) / count, to_walk / count, haul / 3, deepest

    def _of_team(self) -> list[np.ndarray]:
        """Returns the inputs that are the same for all the miners of a moment."""
        team, pay, maze = self._team, self._witness.pay, self._maze
        always = np.ones(len(team.miners))
        depths = self._from_store[self._diamonds]
        shallowest_known = _smallest(np.where(self._known, depths, FAR))
        gap = (self._unseen & (self._from_store + self._from_exit == self._crossing)).sum(1)
        return [
            *(always * value for value in (*pay[:3], pay.step < 0, self._witness.mine.fair_play)),
            *_levels(team.miners, 2),
            *_levels(maze.hammers / team.miners, 0.5),
            *_levels(team.steps_left, 30, 100),
            *_levels(self._remains.sum(1), 4, 30),
            *_levels(self._known.sum(1), 4),
            *_levels(always * maze.diamonds, 30),
            *_levels(always * (depths.sum() / (len(depths) or 1)), 20),
            *(amount * (pay.step < 0) / 300 for amount in self._work),
            *_levels(np.array(self._work), 60)[0],
            *_levels(team.pairs_on_shelf, 1),
            *_levels(team.steps_of_mending, 20),
            *_levels(team.known_crossing, 40),
            *_levels(always * self._crossing, 30),
            *_levels(gap, 2, 12),
            *_levels(self._near_exit, 8),
            *_levels(self._decoys, 8, 40),
            *_levels(team.frontier, 20),
            *_levels(np.array([*self._shallowest, *shallowest_known]), 20)[0],
            *_levels(team.rival_uses, 5),
            team.knows_crossing,
            team.exit_seen,
        ]

    def _of_miners(self) -> list[np.ndarray]:
        team, own, at, cell = self._team, self._own, self._at, self._own.cell.astype(int)
        left, mending, home = team.steps_left[at], team.steps_of_mending[at], self._from_store[cell]
        to_diamonds = self._from_diamonds[:, cell].T
        nearest = _smallest(np.where(self._remains[at], to_diamonds, FAR))
        nearest_known = _smallest(np.where(self._known[at], to_diamonds, FAR))
        way_out = np.where(own.laden, home + self._crossing, self._from_exit[cell])
        slack = left - STEPS_A_MOVE * way_out
        search = 4 * (self._decoys + self._near_exit) / team.miners
        # The steps until it can next mine. A step saved is worth about as much as one more to play.
        fetching = np.maximum(mending * (team.pairs_on_shelf[at] == 0), STEPS_A_MOVE * home)
        fetching += STEPS_A_MOVE * self._shallowest[0][at]
        delay = np.where(own.uses > 0, STEPS_A_MOVE * nearest[0], fetching).clip(0, 150)
        crossing = STEPS_A_MOVE * self._crossing * bool(self._witness.pay.out)
        return [
            own.knows_way_home,
            own.knows_way_out,
            own.laden,
            own.hauler,
            own.uses / 5,
            own.uses > 0,
            *_levels(own.diamonds, 5),
            *_levels(own.route, 10),
            *_levels(own.known_way_home, 8, 40),
            *_levels(home, 6, 30),
            *_levels(way_out, 6, 30),
            *_levels(slack, 15, 80),
            *_levels(slack - search[at], 50, 250),
            *_levels(left - delay - crossing, 100, 500),
            *_levels((left - own.known_way_out) * (own.known_way_out > 0), 10, 60),
            *_levels(left - STEPS_A_MOVE * (home + self._crossing), 60),
            *_levels(mending - STEPS_A_MOVE * home, 10),
            *_levels(self._from_exit[cell], 15),
            *_levels(np.array([*nearest, *nearest_known]), 10)[0],
        ]


def _levels(values: np.ndarray, *sizes: float) -> list[np.ndarray]:
    """Returns the values squeezed between -1 and 1, once for each typical size."""
    return [values / (abs(values) + size) for size in sizes]


def _smallest(distances: np.ndarray) -> list[np.ndarray]:
    """Returns each row's least, and the mean of its five least: the diamonds of one trip."""
    padded = np.pad(distances, ((0, 0), (0, 5)), constant_values=FAR)
    least = np.partition(padded, 4, axis=1)[:, :5]
    return [least.min(1), least.mean(1)]


def _spread(cells: np.ndarray, stride: int) -> np.ndarray:
    """Returns the cells and their neighbours. The last axis is a chart's grid."""
    wider = cells.copy()
    for step in 1, stride:
        wider[..., step:] |= cells[..., :-step]
        wider[..., :-step] |= cells[..., step:]
    return wider


def _distances(truth: np.ndarray, stride: int, starts: list[int]) -> np.ndarray:
    """Returns the moves from each start to each cell, through diamonds too."""
    is_open = np.isin(truth, list(".S*"))
    reached = np.zeros((len(starts), len(truth)), bool)
    reached[np.arange(len(starts)), starts] = True
    far = np.zeros(reached.shape, np.uint8)
    for _ in range(FAR - 1):
        far += ~reached
        wider = reached | _spread(reached, stride) & is_open
        if np.array_equal(wider, reached):
            break
        reached = wider
    return np.where(reached, far, FAR).astype(np.int16)


def _on_the_way(has_work: np.ndarray, from_store: np.ndarray, steps: tuple[int, ...]) -> np.ndarray:
    """Returns, for each moment, the cells that lie on a way from the store to some work."""
    needed = has_work.T.copy()
    depths = from_store.tolist()
    for cell in np.argsort(-from_store).tolist():
        if 0 < depths[cell] < FAR:
            parent = next(cell + step for step in steps if depths[cell + step] < depths[cell])
            needed[parent] |= needed[cell]
    return needed.T
