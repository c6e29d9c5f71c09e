"""How much work is left, and so whether to hurry and who should fetch tools.

The amounts of work are guesses that set prices. None of them decides that the work is done.
"""

from collections.abc import Callable, Collection
from itertools import islice
from math import ceil, sqrt

from diamondmine.client.bots.charting.chart import DULL, Chart
from diamondmine.client.bots.charting.guesses import Guesses
from diamondmine.client.bots.crew.countdown import Countdown
from diamondmine.client.bots.crew.member import NO_PLACE, Member, Task
from diamondmine.client.bots.crew.shelf import Shelf
from diamondmine.client.bots.crew.way_out import WayOut
from diamondmine.protocol.actions import TOOL_USES

SAMPLE = 8
# A crew of more is a crowd.
CROWD = 64
# The unknown cells to expect behind each frontier cell that is not dull, and behind each diamond.
BEHIND_EACH, BEHIND_A_DIAMOND = 40, 10
# The diamonds to expect for each that is in sight.
VEIN = 2.5
# The steps that it takes to chart a cell, and to get from one diamond of a trip to the next.
STEPS_A_CELL = 1.7
HOP = 8
# A hauler is called up for every so many diamonds, and a scout kept for so many unknown cells.
DIAMONDS_A_HAULER = 2.2
CELLS_A_SCOUT = 50
# A hauler keeps its place unless a mate is this many steps nearer to the store.
TENURE = 10
# For each pair of tools, so many miners who know no way to the store look for one.
RACERS = 2
# Time is short if the work may take this share of it. The crew also hurries at first, since there
# may be rivals that nobody has noticed: until this share of the maze has been seen.
PRESSED = 0.3
OPENING = 0.12


def _total(cells: set[int], measure: Callable[[int], float]) -> float:
    """Estimates the sum of a measure of the cells, from a few of them."""
    sample = [measure(cell) for cell in islice(cells, SAMPLE)]
    return len(cells) * sum(sample, 0.0) / (len(sample) or 1)


class Outlook:
    def __init__(
        self, members: Collection[Member], chart: Chart, countdown: Countdown, must_leave: bool
    ) -> None:
        self.members = members
        self.chart = chart
        self.guesses = Guesses(chart)
        self.countdown = countdown
        self.shelf = Shelf(countdown)
        self.way_out = WayOut(chart, self.guesses, countdown, must_leave)
        self.is_crowd = len(members) > CROWD
        self.strangers = False
        # The pairs of tools, and whether the crew has given up on getting any.
        self.pairs = 1
        self.no_tools = False
        # The share of the crew for whom there are no tools, and the miners who should stay.
        self.spare = 0.0
        self.keep = 1
        # The steps to a known diamond, and for each block as the crow flies.
        self.depth = 0.0
        self.winding = 2.0
        # The share of the time left that all the work would take.
        self.pressure = 0.0
        self.is_pressed = False
        self.hurry = True
        self._vacancies = 0

    def steps_until_tools(self, member: Member) -> int:
        return self.shelf.steps_until(member.place + self._vacancies)

    def review(self) -> None:
        """Brings the guesses up to date, lines up the haulers, and sets each miner's margin."""
        chart = self.chart
        cells = chart.home.cells[:: len(chart.home.cells) // SAMPLE + 1]
        walks = sum([chart.to_store.cost.get(cell, 0) for cell in cells])
        blocks = sum([chart.blocks(cell, chart.store) for cell in cells])
        # Until much is known, it is about 2.
        self.winding = (walks + 50) / (blocks + 25)
        self.way_out.review(len(self.members), self.winding)
        self._line_up(self._measure_work(len(self.members)))
        self.way_out.set_margins(self.members, self.pairs, self.strangers)

    def _measure_work(self, miners: int) -> int:
        """Returns the haulers that there is work for."""
        chart, shelf, foresight = self.chart, self.shelf, self.chart.foresight
        home, area = chart.home, chart.width * chart.height
        # Until it has seen the shelf, it expects as many as a generated maze of this size has.
        self.pairs = max(1, shelf.pairs if shelf.visited else round(sqrt(area / 50)))
        self.spare = max(0.0, 1 - self.pairs / miners)
        # Strangers may be out with the tools for as long as a walk round the mine takes.
        patience = 200 + 4 * len(chart.regions) if self.strangers or shelf.pairs else 0
        self.no_tools = shelf.bare_for(patience)

        behind = BEHIND_EACH * _total(home.frontier, lambda cell: chart.odds(cell).rock < DULL)
        in_sight = len(home.diamonds) + _total(home.frontier, lambda c: chart.odds(c).diamond)
        diamonds = VEIN * in_sight + min(foresight.unseen_diamonds, behind * foresight.density)
        haulers = min(self.pairs, ceil(diamonds / DIAMONDS_A_HAULER - 0.2))
        to_scout = behind + len(home.frontier) + BEHIND_A_DIAMOND * len(home.diamonds)
        self.keep = max(1, haulers + ceil(min(foresight.unseen, to_scout) / CELLS_A_SCOUT))

        self.depth = _total(home.diamonds, chart.depth) / (len(home.diamonds) or 1)
        each = (2 * self.depth + shelf.mending_steps) / TOOL_USES + HOP
        work = STEPS_A_CELL * foresight.unseen / miners + diamonds * each / min(self.pairs, miners)
        self.pressure = work / max(self.countdown.steps_left, 1.0)
        self.is_pressed = self.pressure > PRESSED
        self.hurry = self.is_pressed or chart.robbed > 0 or foresight.unseen > (1 - OPENING) * area
        return haulers if shelf.visited else self.pairs

    def _line_up(self, haulers: int) -> None:
        """Gives each miner its place in the queue for tools. There are tools for those below 0."""
        chart, holders = self.chart, self.shelf.holders
        # Tools that are broken are on their way back, and do no work.
        haulers = min(haulers + sum([not holder.uses for holder in holders]), self.pairs)
        self._vacancies = max(0, haulers - len(holders))
        walks = {}
        for member in self.members:
            region = chart.regions[member.cell]
            can_go = (region is chart.home or region.frontier) and not (member.laden or member.late)
            if can_go and not self.no_tools:
                walks[member] = self.way_out.steps_home(member.cell) - TENURE * (member.place < 0)
            elif not member.laden:
                member.place = NO_PLACE
        ahead = 0.0
        for member in sorted(walks, key=walks.__getitem__):
            place = int(ahead) - self._vacancies
            if (place < 0) != (member.place < 0) and member.job.task is not Task.GIVE_WAY:
                member.job.steps = 0
            member.place = place
            # It is a race between those who have yet to find the way.
            ahead += 1 if member.cell in chart.to_store.cost else 1 / RACERS
