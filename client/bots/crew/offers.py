"""What a miner might do next, each with a rough price in steps.

Only what is safe is offered, so that the assignment's rule holds whichever offer is taken: work
is never given up while there is time for it, and a miner who is late is offered only the way out.
"""

from itertools import islice
from math import inf

from diamondmine.client.bots.charting.search import Search
from diamondmine.client.bots.crew.member import Member, Offer, Task
from diamondmine.client.bots.crew.outlook import Outlook
from diamondmine.client.bots.crew.scouting import Scouting, Wishes, crowding

# With fewer frontier cells than this for each scout at work, one more goes only so far for one.
CELLS_A_SCOUT = 1.5
SHORT_WALK = 24
# In a crowd, one scout in so many steps may look farther, or the crew would do little but think.
LONG_SEARCH_STEPS = 6
# With fewer steps to spare than these, a miner may give up work to find its way out, and has no
# time for another trip.
SHORT_OF_TIME = 150
TRIP = 30
# A price is in steps above that of the cheapest cell. These are nearly always best, and seldom.
CHEAP, DEAR = -8, 13
# A miner would as soon go as stay with so many steps to spare. Each more adds this to the price,
# as does each step that it would have to wait for tools.
LAST_CALL = 20
SPARE_STEP = 0.5
# When time is short, so many more may make for the store than there are tools for.
QUEUE = 4
# An unseen way is offered beside a known one if it may save so many steps.
SHORT_CUT = 8
# The price of scouting with tools while a known diamond waits, if no mate has any.
TOOLS_IDLE = 30
# In a hurry, the price of a poor cell while there is a lead, for each step that a block takes
# beyond so many. The more a maze winds, the farther off its leads are.
LEAD_WAITS = 25
STRAIGHT = 1.5
# For each step away from the store. With time to spare far cells come first, since the near ones
# are on the way back. In a hurry a miner heads for home as its tools wear out.
FAR_FIRST, LAST_USE = -0.3, 0.4
# A trip that begins far away is for tools with so many uses. So many diamonds are compared for it.
FRESH_USES = 3
COMPARED = 50


class Offers:
    def __init__(self, outlook: Outlook, claims: dict[int, Member]) -> None:
        self._chart = outlook.chart
        self._outlook = outlook
        self._way_out = outlook.way_out
        self._claims = claims
        self._scouting = Scouting(outlook.chart, claims)
        self._next_long_search = 0

    def gather(self, member: Member, search: Search) -> list[Offer]:
        """Returns at least one offer."""
        if member.laden and (member.late or not member.uses):
            return [self.known_way(member, Task.RETURN)]
        if member.late:
            return [self.known_way(member, Task.LEAVE)]
        spare = self._way_out.steps_to_spare(member.cell, member.laden)
        offers = self._scouting.offers(member, search, self._wishes(member))
        if self._outlook.is_crowd and not member.laden and offers and offers[0].steps > SHORT_WALK:
            self._next_long_search = self._outlook.countdown.step + LONG_SEARCH_STEPS
        offers += self._far_diamond(member) if member.laden else self._fetch(member)
        if spare < SHORT_OF_TIME and (member.laden or self._chart.exit is not None):
            price = min(max(SPARE_STEP * (spare - LAST_CALL), CHEAP), DEAR)
            offers += self._errand(member, Task.RETURN if member.laden else Task.LEAVE, price)
        if offers:
            return offers
        if member.laden:
            return [self.known_way(member, Task.RETURN)]
        may_leave = member.cell in self._chart.to_exit.cost and self.can_be_spared(member)
        return [self.known_way(member, Task.LEAVE if may_leave else Task.REST)]

    def known_way(self, member: Member, task: Task, price: float = 0) -> Offer:
        """Returns the offer to go to the exit if the task is to leave, or else to the store."""
        field = self._chart.to_exit if task is Task.LEAVE else self._chart.to_store
        return Offer(price, task, field.root, field.root, field.cost.get(member.cell, 0))

    def can_be_spared(self, member: Member, keep: int | None = None) -> bool:
        """Whether it may leave. While there is work in a region, somebody stays to do it."""
        chart = self._chart
        region = chart.regions[member.cell]
        can_dig = region is chart.home and region.diamonds and not self._outlook.no_tools
        if not (region.frontier or can_dig):
            return True
        keep = keep or (self._outlook.keep if region is chart.home else len(region.frontier))
        here = (mate for mate in self._outlook.members if chart.regions[mate.cell] is region)
        staying = (mate for mate in here if mate is not member and mate.job.task is not Task.LEAVE)
        return len(list(islice(staying, keep))) == keep

    def _errand(self, member: Member, task: Task, price: float) -> list[Offer]:
        """Returns the offers to go to the store or the exit: by a known way, and by a guess."""
        chart = self._chart
        field = chart.to_exit if task is Task.LEAVE else chart.to_store
        known = field.cost.get(member.cell, inf)
        offers = [self.known_way(member, task, price)] if known < inf else []
        guess = self._outlook.guesses.steps(field.root, member.cell)
        if guess + SHORT_CUT < known and chart.regions[member.cell].frontier:
            offers.append(Offer(price + 2 * len(offers), task, 0, field.root, guess))
        return offers

    def _far_diamond(self, member: Member) -> list[Offer]:
        """With time to spare a trip begins at the far end, since the rest is on the way back."""
        chart = self._chart
        if member.cell != chart.store or self._outlook.hurry or member.uses < FRESH_USES:
            return []
        free = islice((cell for cell in chart.home.diamonds if cell not in self._claims), COMPARED)
        others = [holder.job.target for holder in self._outlook.shelf.holders]
        depths = {cell: chart.depth(cell) / (1 + crowding(chart, cell, others)) for cell in free}
        diamond = max(depths, key=depths.__getitem__, default=0)
        if (stand := chart.to_store.beside(diamond)) is None:
            return []
        return [Offer(CHEAP, Task.DIG, stand, diamond, chart.depth(diamond))]

    def _fetch(self, member: Member) -> list[Offer]:
        """Returns the offers to get tools. It is best to come just as they are mended."""
        outlook = self._outlook
        if member.place >= (QUEUE if outlook.is_pressed else 0):
            return []
        spare = self._way_out.steps_to_spare(member.cell, by_the_store=True)
        if member.has_downed_tools and spare < SHORT_OF_TIME:
            return []
        lacking = max(TRIP - spare, 0)
        wait = max(outlook.steps_until_tools(member) - self._way_out.steps_home(member.cell), 0)
        price = CHEAP + SPARE_STEP * (wait + lacking) if member.place < 0 else DEAR / 2 + lacking
        return self._errand(member, Task.FETCH, min(price, DEAR))

    def _wishes(self, member: Member) -> Wishes:
        chart, outlook, hurry = self._chart, self._outlook, self._outlook.hurry
        mates = outlook.shelf.holders if member.laden else member.neighbours
        jobs = [mate.job for mate in mates if mate is not member and mate.laden == member.laden]
        seeks_exit = hurry and self._way_out.seeks_exit
        has_diamond = member.laden and self._has_unclaimed(chart.home.diamonds)
        has_lead = hurry and outlook.winding > STRAIGHT and self._has_lead(member)
        return Wishes(
            hurry=hurry,
            seeks_exit=seeks_exit,
            crowd=[job.target for job in jobs if job.task is Task.SCOUT or job.task is Task.DIG],
            depth=FAR_FIRST if not hurry else LAST_USE / member.uses if member.uses else 0,
            scouting=1 + TOOLS_IDLE * outlook.spare if has_diamond else 0,
            poor=LEAD_WAITS * (outlook.winding - STRAIGHT) if has_lead else 0,
            limit=inf if member.laden else self._longest_walk(member, seeks_exit),
        )

    def _has_lead(self, member: Member) -> bool:
        """Whether it can reach an unknown cell that may well be open, and that no mate claims."""
        frontier = self._chart.regions[member.cell].frontier
        leads = self._outlook.guesses.leads
        return any(cell in frontier and self._claims.get(cell, member) is member for cell in leads)

    def _has_unclaimed(self, cells: set[int]) -> bool:
        return len(cells) > len(self._claims) or not cells <= self._claims.keys()

    def _longest_walk(self, member: Member, seeks_exit: bool) -> float:
        """Returns how far it is worth going to scout."""
        if self._outlook.countdown.step < self._next_long_search:
            return SHORT_WALK
        if seeks_exit:
            return inf
        region = self._chart.regions[member.cell]
        if not self._has_unclaimed(region.frontier):
            return SHORT_WALK / 2 if region.frontier else 0
        scouts = len(self._claims) - len(self._outlook.shelf.holders)
        must_stay_near = member.place < 0 or len(region.frontier) < CELLS_A_SCOUT * scouts
        return SHORT_WALK if region is self._chart.home and must_stay_near else inf
