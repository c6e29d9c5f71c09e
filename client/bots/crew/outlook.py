"""How much work and time are left, and so who should fetch tools and who must go.

The amounts of work are guesses that set prices. None of them decides that the work is done.
"""

from collections.abc import Callable, Collection
from itertools import islice
from math import ceil, inf, sqrt

from diamondmine.client.bots.charting.chart import DULL, Chart
from diamondmine.client.bots.charting.field import Field
from diamondmine.client.bots.charting.guesses import Guesses
from diamondmine.client.bots.crew.countdown import Countdown
from diamondmine.client.bots.crew.member import NO_PLACE, Member, Task
from diamondmine.client.bots.crew.shelf import Shelf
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
# The steps at the counter, with the turn to leave it.
COUNTER = 4
# The way to an exit that nobody has seen: in widths plus heights, and the steps for each
# place that a miner may have to try.
EXIT_WALK = 0.45
EXIT_SEARCH = 2.8
# A way that has yet to be found takes so much longer than it seems.
WRONG_TURNS = 1.25
# The margin on the way out: some steps, more for each mate in the queue, and more for each of the
# few who may be met on the way.
SPARE_STEPS = 5
QUEUE_STEPS = 3
PASSING_STEPS = 2
MOST_PASSED = 8
# In a maze of more cells the ways are long, and many haulers come to the store's door at once.
# The network has met no such maze, so the margin has a share of the walk, and more for each pair.
LARGE_CELLS = 1100
LARGE_MARGIN = 1.1
DOOR_STEPS = 4
# More is allowed for strangers, and for a slow thread in a corridor on the real clock.
MARGIN_AMONG_STRANGERS = 1.55
STRANGER_STEPS = 40
REAL_STEPS = 32
# A miner tries for the exit while it has this share of the steps that it needs: by a known way,
# by a guessed one, and to an exit that nobody has seen.
HOPE, GUESSED_HOPE, BLIND_HOPE = 0.9, 0.4, 0.15
# If the whole countdown is under this share of the search for the exit, the crew just mines.
LONG_SHOT = 0.45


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
        self.must_leave = self._wants_to_leave = must_leave
        self.is_crowd = len(members) > CROWD
        self.is_large = chart.width * chart.height > LARGE_CELLS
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
        self._vacancies = self._to_unseen_exit = 0

    @property
    def seeks_exit(self) -> bool:
        return self.must_leave and self.chart.exit is None

    def steps_home(self, cell: int) -> int:
        return self._steps_along(self.chart.to_store, cell)

    def steps_to_exit(self, cell: int) -> int:
        chart = self.chart
        return self._steps_along(chart.to_exit, cell) if chart.exit else self._to_unseen_exit

    def steps_out(self, cell: int, by_the_store: bool) -> int:
        """Returns the steps that it is likely to take to leave, or 0 if it need not."""
        if not self.must_leave:
            return 0
        if by_the_store:
            return self.steps_home(cell) + COUNTER + self.steps_to_exit(self.chart.store)
        return self.steps_to_exit(cell)

    def steps_to_spare(self, cell: int, by_the_store: bool) -> float:
        """Returns the steps left beyond the way out, or infinity if there is no getting out."""
        left, needed = self.countdown.steps_left, self.steps_out(cell, by_the_store)
        hope = BLIND_HOPE if self.chart.exit is None else GUESSED_HOPE
        return left - needed if self.must_leave and left > hope * needed else inf

    def steps_until_tools(self, member: Member) -> int:
        return self.shelf.steps_until(member.place + self._vacancies)

    def is_late(self, member: Member) -> bool:
        """Whether it knows a way out, and has just the time for it."""
        if not self.must_leave or member.cell not in self.chart.to_exit.cost:
            return False
        steps = self.steps_out(member.cell, member.laden)
        share = MARGIN_AMONG_STRANGERS if self.strangers else LARGE_MARGIN if self.is_large else 1
        needed = share * steps + member.margin
        if member.late:
            # Only added time sends it back to work.
            needed = 1.3 * needed + 20
        countdown = self.countdown
        return countdown.steps_left <= needed and countdown.steps_at_best >= HOPE * steps - COUNTER

    def waits_for_the_rest(self, member: Member) -> bool:
        """Whether, in a large maze, it stays in the store until the other late haulers are in."""
        if not (self.is_large and member.late and member.cell == self.chart.store):
            return False
        needed = LARGE_MARGIN * self.steps_to_exit(member.cell) + member.margin / 3
        coming = (mate.late and mate.cell != member.cell for mate in self.shelf.holders)
        return self.countdown.steps_left > needed and any(coming)

    def review(self) -> None:
        """Brings the guesses up to date, lines up the haulers, and sets each miner's margin."""
        chart = self.chart
        cells = chart.home.cells[:: len(chart.home.cells) // SAMPLE + 1]
        walks = sum([chart.to_store.cost.get(cell, 0) for cell in cells])
        blocks = sum([chart.blocks(cell, chart.store) for cell in cells])
        # Until much is known, it is about 2.
        self.winding = (walks + 50) / (blocks + 25)
        search = EXIT_SEARCH * len(chart.foresight.untried) / len(self.members)
        self._to_unseen_exit = int(search + EXIT_WALK * self.winding * (chart.width + chart.height))
        steps = self.countdown.step + self.countdown.steps_left
        is_long_shot = steps < LONG_SHOT * self._to_unseen_exit
        self.must_leave = self._wants_to_leave and (chart.exit is not None or not is_long_shot)
        self._line_up(self._measure_work(len(self.members)))
        self._set_margins()

    def _steps_along(self, field: Field, cell: int) -> int:
        known = field.cost.get(cell)
        return int(WRONG_TURNS * self.guesses.steps(field.root, cell)) if known is None else known

    def _set_margins(self) -> None:
        members = self.members
        margin = SPARE_STEPS + REAL_STEPS * self.countdown.real + STRANGER_STEPS * self.strangers
        margin += (QUEUE_STEPS + DOOR_STEPS * self.is_large) * (min(self.pairs, len(members)) - 1)
        margin += PASSING_STEPS * min(len(members) - 1, MOST_PASSED)
        # Whoever is nearer must be through the exit before those behind it arrive.
        queue = sorted(members, key=lambda m: self.steps_out(m.cell, m.laden), reverse=True)
        for behind, member in enumerate(queue):
            member.margin = margin if member.laden else margin + QUEUE_STEPS * behind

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
                walks[member] = self.steps_home(member.cell) - TENURE * (member.place < 0)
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
