"""How long the way out will take, and who has no hope of it and may as well go on mining."""

from math import inf

from diamondmine.client.bots.crew.chart import Chart
from diamondmine.client.bots.crew.countdown import Countdown
from diamondmine.client.bots.crew.member import Member

SAMPLE = 24
# The margin on the way out: a share of the walk, some steps, and more for each pair of tools.
MARGIN = 1.06
SLACK = 2.0
QUEUE = 3.0
# On the real clock, one slow thread in a corridor holds up all who are behind it.
REAL_SLACK = 20.0
# The steps at the counter, to take a pair of tools or hand one in.
COUNTER = 4
# The way to an exit that nobody has seen: in widths plus heights, and for each place it may be in.
EXIT_GUESS = 0.38
EXIT_SEARCH = 2.0
# What finding the way adds, to an exit that has been seen from another part of the maze.
LINK = 10.0
# A miner tries for the exit while it has this share of the steps that it seems to need:
# by a known way, and by one that it has yet to find.
HOPE = 0.9
HOPE_UNCHARTED = 0.5
# With fewer steps than this for each place that it has to try, a search is a long shot.
LONG_SHOT = 0.9
# With this share of the crew free to search, the haulers leave it to them.
ENOUGH_SCOUTS = 0.45
# With fewer steps to spare than this, nothing is worth staying for.
LAST_CALL = 20.0


class Deadline:
    def __init__(self, chart: Chart, countdown: Countdown, must_leave: bool) -> None:
        self.must_leave = must_leave
        self._chart = chart
        self._countdown = countdown
        # The steps that can be counted on, and those that it takes from the store to the exit.
        self.time = inf
        self._way_out = 0.0
        self._steps_left = inf
        # The places that each miner would have to try, to be sure of finding the exit.
        self._places = 0.0
        # The steps for each block as the crow flies.
        self._winding = 2.0

    def check(self, miners: int, pairs: int, strangers: bool) -> None:
        chart = self._chart
        self._steps_left = self._countdown.steps_left
        steps = self._steps_left - SLACK - QUEUE * min(pairs, miners)
        steps -= REAL_SLACK * self._countdown.real
        self.time = (steps - 40) / (MARGIN + 0.5) if strangers else steps / MARGIN
        self._places = len(chart.foresight.untried) / miners
        self._way_out = self._walk(chart.store)

    def gauge(self) -> None:
        """Learn how much this maze winds."""
        chart, costs = self._chart, self._chart.to_store.cost
        cells = chart.home.cells[:: len(chart.home.cells) // SAMPLE + 1]
        walks = sum(costs.get(cell, 0) for cell in cells)
        blocks = sum(chart.blocks(cell, chart.store) for cell in cells)
        self._winding = (walks + 100) / (blocks + 50)

    @property
    def working_time(self) -> float:
        """The steps until the tools must be back in the store, or else until the end."""
        return self.time - self._way_out if self.must_leave else self._steps_left

    @property
    def closing(self) -> bool:
        return self.must_leave and self.working_time < LAST_CALL

    def reach(self, member: Member) -> float:
        """The steps that there is time for in this member's trip."""
        return self._steps_left if member.stays else self.working_time - 2 * COUNTER

    def steps_out(self, member: Member) -> float:
        if member.laden:
            return self._chart.to_store.cost.get(member.cell, 0) + COUNTER + self._way_out
        return self._walk(member.cell)

    def stays(self, member: Member, steps: float, spare: float) -> bool:
        """Whether it should work to the end, being so many steps from out.

        `spare` is the share of the crew for whom there are no tools.
        """
        chart, left = self._chart, self._countdown.steps_at_best
        if not self.must_leave:
            return True
        if member.cell in chart.to_exit.cost:
            return left < HOPE * steps - COUNTER
        if not chart.regions[member.cell].frontier:
            return True
        if chart.exit is not None:
            return left < HOPE_UNCHARTED * steps
        return (member.hauls and spare > ENOUGH_SCOUTS) or left < LONG_SHOT * self._places

    def _walk(self, cell: int) -> float:
        chart = self._chart
        if cell in chart.to_exit.cost:
            return chart.to_exit.cost[cell]
        if chart.exit is not None:
            return self._winding * chart.blocks(cell, chart.exit) + LINK
        span = chart.width + chart.height
        return EXIT_GUESS * self._winding * span + EXIT_SEARCH * self._places
