"""Guesses about the unseen part of a maze: how far a way through it is, and what a cell leads to.

A set of cells is one integer here, so a wave spreads through the whole maze in a few shifts for
each of its rings.
"""

from bisect import bisect, bisect_left
from functools import partial
from typing import NamedTuple

from diamondmine.client.bots.charting.chart import DULL, TURNS, Chart, cells_with
from diamondmine.client.bots.charting.search import Search
from diamondmine.client.bots.foresight.odds import DIAMOND, EDGE, FLOOR, UNKNOWN, Odds

# A cell of known floor takes a wave one ring, which stands for a step and some turning.
STEPS_A_RING = 1.4
# The rings that an unseen cell takes, and the odds of its being blocked at which those change.
TOLLS = 2, 4, 9, 17, 30
BLOCKED = 0.3, 0.6, 0.8, 0.92
# In a larger maze, a way is guessed as the crow flies. One that must be dug takes so much longer.
MOST_CELLS = 100 * 100
STEPS_A_BLOCK = 4
NO_WAY = 150
# The guesses are made again when one cell in so many has been news.
STALE_SHARE = 60
# Until then, a guess may be so many steps too long.
STALE_STEPS = 4
# A step back over known floor counts for more than one ahead, or a miner would dither.
WALK = 1.5
# How far a pocket reaches, and the square that counts as nearby.
POCKET_RINGS = 6
NEARBY = 3


class Pocket(NamedTuple):
    """Counts of what a cell may lead to without crossing known floor, and of what lies round it."""

    unseen: int
    edge_cells: int
    unseen_nearby: int
    diamonds_nearby: int
    robbed_nearby: int


def gamble(odds: Odds) -> float:
    """Returns the steps that it is likely to cost to count on an unseen cell being floor."""
    blocked = odds.rock + odds.diamond
    return 1 + 7 * blocked / (1.12 - blocked)


class _Wave:
    """Spreads from a goal, only as far as it is asked about."""

    def __init__(self, goal: int, stride: int, ground: list[tuple[int, int]]) -> None:
        self._stride = stride
        self._ground = ground
        self._reached = 1 << goal
        # For each ring, all the cells that lie beside those that were reached by then.
        self._beside = [0] * TOLLS[-1]
        self.steps = {goal: 0}

    def ring(self, cell: int) -> int | None:
        """Returns the first ring that touches the cell, or None if none does."""
        beside, reached, stride, bit = self._beside, self._reached, self._stride, 1 << cell
        while not beside[-1] & bit:
            if beside[-1] and beside[-1] == beside[-TOLLS[-1]]:
                return None
            beside.append(reached << 1 | reached >> 1 | reached << stride | reached >> stride)
            for toll, cells in self._ground:
                reached |= beside[-toll] & cells
            self._reached = reached
        return bisect_left(beside, bit, key=bit.__and__) - TOLLS[-1] + 1


class Guesses:
    def __init__(self, chart: Chart) -> None:
        self._chart = chart
        self._has_waves = chart.width * chart.height <= MOST_CELLS
        self._edge = cells_with(chart.foresight.families, EDGE)
        # A pocket is looked for in the rows round its cell. This is that cell's bit in them.
        self._centre = (POCKET_RINGS + 1) * (chart.stride + 1)
        self._rows = (1 << 2 * self._centre) - 1
        square = range(-NEARBY, NEARBY + 1)
        self._nearby = sum(1 << self._centre + x + y * chart.stride for x in square for y in square)
        # The rings that a cell takes, and the cells that take so many.
        self._ground: list[tuple[int, int]] = []
        # The unseen cells that may well be open.
        self._likely = 0
        # The cells of the frontier that are not dull.
        self.leads: list[int] = []
        self._fresh_until = 0
        self._waves: dict[int, _Wave] = {}
        self.refresh()

    def refresh(self) -> None:
        """Takes in what the chart has learned, if that is enough to be worth the time."""
        chart, foresight = self._chart, self._chart.foresight
        if chart.news < self._fresh_until:
            return
        self._fresh_until = chart.news + 2 + chart.width * chart.height // STALE_SHARE
        by_family = bytes([bisect(BLOCKED, share) for share in foresight.blocked_shares()])
        ranks = foresight.families.translate(by_family.ljust(256))
        self.leads = []
        for region in chart.all_regions if self._has_waves else ():
            for cell in region.frontier:
                odds = chart.odds(cell)
                ranks[cell] = bisect(BLOCKED, odds.rock + odds.diamond)
                if odds.rock < DULL:
                    self.leads.append(cell)
        unseen = [cells_with(ranks, rank) & chart.sets[UNKNOWN] for rank in range(len(TOLLS))]
        self._ground = [(1, chart.sets[FLOOR]), *zip(TOLLS, unseen, strict=True)]
        self._likely = unseen[0] | unseen[1] | unseen[2]
        self._waves.clear()

    def steps(self, goal: int, cell: int) -> int:
        """Returns the likely steps to the goal, for a miner who has got into the cell."""
        chart = self._chart
        if not self._has_waves:
            return STEPS_A_BLOCK * chart.blocks(cell, goal)
        if (wave := self._waves.get(goal)) is None:
            wave = self._waves[goal] = _Wave(goal, chart.stride, self._ground)
        if (steps := wave.steps.get(cell)) is None:
            ring = wave.ring(cell)
            dug = NO_WAY + STEPS_A_BLOCK * chart.blocks(cell, goal)
            steps = wave.steps[cell] = dug if ring is None else int(STEPS_A_RING * ring)
        return steps

    def first_gamble(self, search: Search, goal: int, least: float) -> tuple[int, int] | None:
        """Returns where to stand and which unseen cell to try, on the likeliest way to the goal.

        Returns None if no such way is likely to take fewer steps than `least`.
        """
        chart, best = self._chart, None
        for cost, cell, facing in search.cells(onward=partial(self.steps, goal)):
            if cost + self.steps(goal, cell) > least + STALE_STEPS:
                break
            for way, step in chart.ways:
                if chart.grid[target := cell + step] == UNKNOWN:
                    steps = WALK * cost + TURNS[way - facing] + gamble(chart.odds(target))
                    if (steps := steps + self.steps(goal, target)) < least:
                        best, least = (cell, target), steps
        return best

    def pocket(self, cell: int) -> Pocket:
        chart, stride, nearby = self._chart, self._chart.stride, self._nearby
        # Only the rows round the cell are kept, since a whole maze may have many bits.
        shift, rows = cell - self._centre, self._rows
        sets = chart.sets[UNKNOWN], chart.sets[DIAMOND], chart.robbed, self._edge, self._likely
        unseen, diamonds, robbed, edge, likely = [
            (cells >> shift if shift > 0 else cells << -shift) & rows for cells in sets
        ]
        edge &= unseen
        ways = likely & unseen | diamonds
        pocket = beside = 1 << self._centre
        for _ in range(0 if pocket & edge else POCKET_RINGS):
            beside = pocket | pocket << 1 | pocket >> 1 | pocket << stride | pocket >> stride
            if (wider := pocket | beside & ways) == pocket:
                break
            pocket = wider
        return Pocket(
            (pocket & unseen).bit_count(),
            (beside & edge).bit_count(),
            (nearby & unseen).bit_count(),
            (nearby & diamonds).bit_count(),
            (nearby & robbed).bit_count(),
        )
