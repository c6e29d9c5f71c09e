"""Which diamonds a miner with tools goes for."""

from itertools import islice
from math import inf

from diamondmine.client.bots.crew.chart import TURNS, Chart
from diamondmine.client.bots.crew.claims import Claims
from diamondmine.client.bots.crew.deadline import Deadline
from diamondmine.client.bots.crew.member import Job, Member, Task, Thinking
from diamondmine.client.bots.crew.outlook import Outlook
from diamondmine.client.bots.crew.search import THOUGHT, Search
from diamondmine.client.bots.crew.tour import Tour
from diamondmine.client.bots.crew.traffic import Traffic
from diamondmine.client.bots.crew.veins import Veins
from diamondmine.client.bots.foresight.odds import UNKNOWN
from diamondmine.protocol.actions import TOOL_USES

# How many diamonds are compared for the first of a trip, and round each one for the next.
SAMPLE = 100
NEIGHBOURS = 8
# A diamond this few steps away is at hand. It is taken from a mate who is so much farther off.
AT_HAND = 8.0
STEAL = 14.0
# Tools with so few uses left are used up on the nearest diamonds.
WORN = 2
# What it is worth, in steps, to begin with a diamond that seals off known floor.
UNSEAL = 60.0
# What a diamond saves some later trip, for each step that it is from the store.
SAVING = 0.75
HURRIED_SAVING = 0.0
# What it costs, likewise, to leave the end of a vein for a later trip.
SPILL = 0.6
# The order within a trip: the far ones first, and those that may hide something.
FAR_FIRST = 0.04
HIDING_FIRST = 2.0
# Broken tools go straight home, so nobody looks behind the last diamond.
BLIND_LAST = 0.3
# One who stays to the end does not plan the way back, once there is no time for another trip:
# so many steps, and the walk to a diamond and back.
LAST_TRIP = 70.0


class Digging:
    def __init__(
        self,
        chart: Chart,
        claims: Claims,
        traffic: Traffic,
        veins: Veins,
        outlook: Outlook,
        deadline: Deadline,
    ) -> None:
        self._chart = chart
        self._claims = claims
        self._traffic = traffic
        self._veins = veins
        self._outlook = outlook
        self._deadline = deadline

    @property
    def unclaimed(self) -> int:
        return len(self._chart.home.diamonds) - len(self._claims.diamonds)

    def first(self, member: Member) -> int | None:
        """The diamond to build a trip round: the farthest, unless time or uses are short."""
        chart, reach = self._chart, self._deadline.reach(member)
        uses, walks = member.uses or TOOL_USES, 1 if member.stays else 2
        sign = -1 if self._outlook.hurry_digging or uses <= WORN else 1
        free = (d for d in chart.home.diamonds if d not in self._claims.diamonds)
        scores = [
            (sign * depth + UNSEAL * self._veins.seals(diamond), diamond)
            for diamond in islice(free, SAMPLE)
            if walks * (depth := chart.depth(diamond)) < reach
        ]
        return max(scores)[1] if scores else None

    def nearest(self, member: Member, within: float) -> tuple[int, int] | None:
        """The steps to the nearest diamond that the member may have, and that diamond."""
        near = self._near(member, member.cell, member.facing, 1, within).items()
        reach, depth = self._deadline.reach(member), self._chart.depth
        offers = [(n, d) for d, n in near if (n if member.stays else n + depth(d)) < reach]
        return min(offers, default=None)

    def book(self, member: Member, step: int) -> None:
        """Plan the rest of the member's trip."""
        chart, veins = self._chart, self._veins
        near = {}
        if member.cell == chart.store:
            self._claims.book(member, [])
        else:
            near = self._near(member, member.cell, member.facing, NEIGHBOURS)
        reach = self._deadline.reach(member)
        last = member.stays and reach < LAST_TRIP + 2 * self._outlook.depth
        tour = Tour(chart, member.cell, near, returns=not last)
        diamond = self._anchor(member, near)
        # One who stays need only get there.
        limit = 2 * reach if member.stays and not last else reach
        if diamond is None or tour.steps + tour.detour(diamond)[0] > limit:
            diamond = self._next(tour, member.uses, reach)
        room = float(member.uses)
        while diamond is not None and (stand := chart.to_store.beside(diamond)) is not None:
            room -= veins.worth(diamond)
            if room < 0.5:
                tour.add(diamond, {})
                break
            facing = chart.steps.index(diamond - stand)
            tour.add(diamond, self._near(member, stand, facing, NEIGHBOURS, afar=True))
            diamond = self._next(tour, room, reach)

        def regret(index: int, diamond: int) -> float:
            if last:
                return 0
            hides, depth = veins.hides(diamond), tour.depth(diamond)
            blind = index == member.uses - 1 and chart.around(diamond, UNKNOWN) > 0
            return index * (FAR_FIRST * depth + HIDING_FIRST * hides) + BLIND_LAST * depth * blind

        self._claims.book(member, tour.best_order(regret))
        member.duty.back_at = step + tour.steps

    def head_for(self, member: Member, diamond: int) -> Thinking:
        job = Job(Task.DIG, target=diamond)
        return self._traffic.walk_to(member, self._chart.neighbours(diamond), job)

    def _anchor(self, member: Member, near: dict[int, int]) -> int | None:
        """The diamond that the trip must include. A vein that is begun is finished."""
        chart = self._chart
        for diamond, steps in near.items():
            if steps < 4 and chart.by_dug(diamond):
                return diamond
        if member.trip:
            return max(member.trip, key=chart.depth)
        fresh = member.cell == chart.store or member.uses == TOOL_USES
        return self.first(member) if fresh else None

    def _next(self, tour: Tour, room: float, reach: float) -> int | None:
        """The diamond that adds least to the tour, for what it would cost a later one."""
        outlook = self._outlook
        saving = HURRIED_SAVING if outlook.hurry_digging else SAVING
        best, least = None, inf
        for diamond in tour.candidates():
            extra, depth = tour.detour(diamond)[0], tour.depth(diamond)
            if tour.steps + extra > (reach if extra <= AT_HAND else min(reach, outlook.horizon)):
                continue
            spill = min(1, max(0, min(self._veins.worth(diamond), 3) - room))
            # Beyond these, a fresh trip from the store does as well.
            if tour.returns and (extra > 20 + 1.7 * depth or spill * extra > 15 + 0.4 * depth):
                continue
            if (score := extra + (SPILL * spill - saving) * depth) < least:
                best, least = diamond, score
        return best

    def _near(
        self,
        member: Member,
        cell: int,
        facing: int,
        count: int,
        within: float = inf,
        afar: bool = False,
    ) -> dict[int, int]:
        """The steps from a cell to the nearest diamonds that the member may have.

        Unless it is planning from `afar`, that includes a mate's which are at hand.
        """
        chart, owners = self._chart, self._claims.diamonds
        diamonds, ways = chart.home.diamonds, tuple(enumerate(chart.steps))
        count = min(count, self.unclaimed + len(member.trip))
        near: dict[int, int] = {}
        for cost, stand, faced in islice(Search(chart, cell, facing, {}), THOUGHT // 2):
            if cost > within or (len(near) >= count and (afar or near or cost > AT_HAND)):
                break
            for way, step in ways:
                if (diamond := stand + step) in diamonds and diamond not in near:
                    owner = owners.get(diamond, member)
                    theirs = max(len(owner.route), chart.blocks(owner.cell, diamond))
                    if owner is member or (not afar and cost <= min(AT_HAND, theirs - STEAL)):
                        near[diamond] = cost + TURNS[way - faced]
        return near
