"""How much work is left, and whether there is time for it. These are guesses that set priorities.

Nothing here decides that the work is done: only an empty frontier and no diamonds in reach do.
"""

from collections.abc import Collection
from itertools import islice
from math import ceil, inf
from statistics import fmean

from diamondmine.client.bots.crew.chart import Chart
from diamondmine.client.bots.crew.claims import Claims
from diamondmine.client.bots.crew.countdown import Countdown
from diamondmine.client.bots.crew.deadline import Deadline
from diamondmine.client.bots.crew.member import Member
from diamondmine.client.bots.crew.shelf import MENDING_MS, Shelf
from diamondmine.client.bots.crew.veins import Veins
from diamondmine.protocol.actions import TOOL_USES

SAMPLE = 24
# The unknown cells to expect behind each frontier cell that is not dull.
BEHIND_EACH = 40.0
# The steps that it takes to chart a cell, and to get from one diamond of a trip to the next.
STEPS_A_CELL = 1.7
HOP = 8.0
# A hauler is called up for every so many diamonds, and a scout kept for so many unknown cells.
DIAMONDS_A_HAULER = 2.2
HIDDEN_SHARE = 1.0
CELLS_A_SCOUT = 50.0
# How much longer than a fair share of the work one trip may be.
HORIZON = 1.6
# How much longer than the time left the work must seem, before the crew cuts corners.
HURRY_DIG = 1.2
HURRY_SCOUT = 4.8
HURRY_EXIT = 2.7
# The share of a maze that is scouted in a hurry, since there may be rivals that nobody has noticed.
OPENING = 0.17
# In a hurry, scouting counts for so much more of the work: haulers mine what they come across.
HURRIED_SCOUTING = 5.5


class Outlook:
    def __init__(
        self,
        chart: Chart,
        claims: Claims,
        countdown: Countdown,
        shelf: Shelf,
        veins: Veins,
        deadline: Deadline,
    ) -> None:
        self._deadline = deadline
        self._chart = chart
        self._claims = claims
        self._countdown = countdown
        self._shelf = shelf
        self._veins = veins
        # Whether a diamond has gone that no mate took, so that what is left is a race.
        self.rivals = False
        # The mean steps from the store to a known diamond.
        self.depth = 0.0
        # The pairs of tools, and whether the crew has given up on getting any.
        self.pairs = 1
        self.no_tools = False
        # The diamonds to expect in what is yet to be scouted.
        self.hidden = 0.0
        # The miners who should haul, and those who should stay in the mine.
        self.haulers = 0
        self.keep = 0
        # The share of the crew for whom there are no tools.
        self.spare = 0.0
        # Whether scouting is the slower half of the work, so that haulers should help with it.
        self.scouting_lags = False
        # The longest that a trip should be, so that all the haulers finish together.
        self.horizon = inf
        self.hurry_digging = self.hurry_scouting = False
        # Whether getting out is in doubt, and whether that calls for a search for the exit.
        self.pressed = self.seek_exit = False
        # The steps that it would take to see everything, for each step that is left.
        self.urgency = 1.0

    def survey(self, members: Collection[Member], strangers: bool) -> None:
        chart, shelf, veins, odds = self._chart, self._shelf, self._veins, self._chart.foresight
        home = chart.home
        diamonds, frontier = (
            list(islice(home.diamonds, SAMPLE)),
            list(islice(home.frontier, SAMPLE)),
        )
        known = doors = depth = lively = 0.0
        if diamonds:
            known = len(home.diamonds) * fmean(map(veins.worth, diamonds))
            doors = len(home.diamonds) * fmean(map(veins.hides, diamonds))
            depth = fmean(min(chart.depth(d), len(home.cells)) for d in diamonds)
        self.depth = depth
        if frontier:
            lively = len(home.frontier) * (1 - fmean(map(chart.dull, frontier)))
        unclaimed = known * (1 - len(self._claims.diamonds) / (len(home.diamonds) or 1))
        to_scout = min(odds.unseen, BEHIND_EACH * lively + len(home.frontier))
        self.hidden = min(odds.unseen_diamonds, BEHIND_EACH * lively * odds.density)

        # Strangers may be out with the tools for as long as a walk round the mine takes.
        patience = 200 + 4 * len(chart.regions) if strangers or shelf.pairs else 0
        self.no_tools = shelf.bare_for(patience)
        self.pairs = pairs = max(1, shelf.pairs if shelf.visited else ceil(len(members) / 2.5))
        self.spare = max(0, 1 - pairs / len(members))
        spent = sum(not member.uses for member in shelf.holders)
        haulers = ceil((known + int(HIDDEN_SHARE * self.hidden)) / DIAMONDS_A_HAULER) + spent // 2
        if unclaimed:
            haulers = max(haulers, len(shelf.holders) + 1)
        self.haulers = 0 if self.no_tools else min(haulers, pairs)
        self.keep = min(pairs, ceil((known + self.hidden) / DIAMONDS_A_HAULER))
        self.keep += ceil(min(odds.unseen, to_scout + BEHIND_EACH * doors) / CELLS_A_SCOUT)

        at_home = sum(chart.regions[member.cell] is home for member in members)
        hands = max(1, min(pairs, at_home))
        step, costs = self._countdown.step, chart.to_store.cost
        busy = [max(m.duty.back_at - step, costs.get(m.cell, 0)) for m in shelf.holders]
        each = (2 * depth + MENDING_MS / self._countdown.pace) / TOOL_USES + HOP
        hauling = (sum(busy) + (unclaimed + self.hidden) * each) / hands
        steps = STEPS_A_CELL * to_scout * (HURRIED_SCOUTING if self.hurry_scouting else 1)
        self.scouting_lags = steps > hauling * max(0, at_home - pairs)
        self.horizon = max([HORIZON * hauling, *busy]) if hands > 1 else inf

        left = self._deadline.working_time
        scouting = STEPS_A_CELL * odds.unseen / len(members)
        self.hurry_digging = self.rivals or HURRY_DIG * hauling > left
        work = scouting + hauling * (1 - self.spare)
        is_opening = odds.unseen > (1 - OPENING) * chart.width * chart.height
        self.hurry_scouting = self.rivals or is_opening or HURRY_SCOUT * work > left
        self.pressed = self._deadline.must_leave and HURRY_EXIT * scouting > left
        self.urgency = min(3, scouting / max(left, 1) + 0.01)
        self.seek_exit = self.pressed and chart.exit is None
