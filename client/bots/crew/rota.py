"""Who hauls, who looks for the store, who must go now, and who can be spared."""

from collections.abc import Collection
from itertools import islice

from diamondmine.client.bots.crew.chart import Chart
from diamondmine.client.bots.crew.claims import Claims
from diamondmine.client.bots.crew.member import Member, Task
from diamondmine.client.bots.crew.outlook import Outlook
from diamondmine.client.bots.crew.shelf import Shelf
from diamondmine.client.bots.crew.strangers import Strangers

# A hauler keeps its place unless a mate is this many steps nearer to the store.
TENURE = 10
# After so many tries that strangers have thwarted, a miner leaves: if a mate stays, or even if not.
CROWDED_OUT = 5
GIVES_UP = 25


class Rota:
    def __init__(
        self,
        members: Collection[Member],
        chart: Chart,
        claims: Claims,
        shelf: Shelf,
        strangers: Strangers,
        outlook: Outlook,
    ) -> None:
        self._members = members
        self._chart = chart
        self._claims = claims
        self._shelf = shelf
        self._strangers = strangers
        self._outlook = outlook
        # Those who make straight for the store, and how many there have no part in hauling.
        self.seekers: list[Member] = []
        self.scouts = 0

    def call_out(self) -> None:
        """Tell those who must set out now to be out in time, and release them if time is added."""
        outlook = self._outlook
        outlook.check_time(len(self._members), self._strangers.met)
        for member in self._members:
            steps = outlook.steps_out(member)
            if member.late:
                steps = 1.3 * steps + 20 + 3 * len(self._members)
            if (outlook.time < steps + 4) != member.late:
                member.late = not member.late
                self._claims.assign(member, None)

    def revise(self) -> None:
        chart, outlook, costs = self._chart, self._outlook, self._chart.to_store.cost
        outlook.survey(self._members, self._strangers.met)
        at_home = [member for member in self._members if member.cell in costs and not member.late]
        free = [member for member in at_home if not member.laden]
        free.sort(key=lambda member: costs[member.cell] - TENURE * member.duty.hauler)
        vacancies = max(0, outlook.haulers - len(self._shelf.holders))
        for index, member in enumerate(free):
            if (index < vacancies) != member.duty.hauler:
                member.duty.hauler = index < vacancies
                if member.task is not Task.SCOUT or len(member.route) > 3:
                    self._claims.assign(member, None)
        self.scouts = max(0, len(free) - vacancies)

        lost = [m for m in self._members if m.cell not in costs and chart.regions[m.cell].frontier]
        lost.sort(key=lambda member: chart.blocks(member.cell, chart.store))
        wanted = outlook.pairs if self._shelf.visited else max(outlook.pairs, 2)
        self.seekers = lost[: max(0, wanted - len(at_home))]

    def thwarted(self, member: Member) -> int:
        """Its failed tries in a mine with strangers, who may be what holds up the mates ahead."""
        if not self._strangers.met:
            return 0
        return max(
            member.standoffs + member.setbacks, self._strangers.standoffs // len(self._members)
        )

    def gives_up(self, member: Member) -> bool:
        at_home = member.cell in self._chart.to_store.cost
        return self.thwarted(member) > (GIVES_UP if at_home else GIVES_UP / 2)

    def may_leave(self, member: Member) -> bool:
        """While there is work in a region, somebody stays to do it."""
        chart, outlook = self._chart, self._outlook
        region = chart.regions[member.cell]
        if member.late or self.gives_up(member):
            return True
        if region is not chart.home:
            keep = len(region.frontier)
        elif not outlook.closing and (
            region.frontier or (region.diamonds and not outlook.no_tools)
        ):
            keep = max(1, outlook.keep)
        else:
            keep = 0
        if self.thwarted(member) > CROWDED_OUT:
            keep = min(keep, 1)
        staying = (
            mate
            for mate in self._members
            if mate is not member
            and mate.task is not Task.LEAVE
            and chart.regions[mate.cell] is region
        )
        return len(list(islice(staying, keep))) == keep
