"""Who hauls, who looks for the store, who must go now, and who can be spared."""

from collections.abc import Collection
from itertools import islice

from diamondmine.client.bots.crew.chart import Chart
from diamondmine.client.bots.crew.claims import Claims
from diamondmine.client.bots.crew.deadline import Deadline
from diamondmine.client.bots.crew.member import Member, Task
from diamondmine.client.bots.crew.outlook import Outlook
from diamondmine.client.bots.crew.shelf import Shelf
from diamondmine.client.bots.crew.strangers import Strangers

# A hauler keeps its place unless a mate is this many steps nearer to the store.
TENURE = 10
# No trip takes fewer steps.
LEAST_TRIP = 12
# After so many tries that strangers have thwarted, a miner leaves: if a mate stays, or even if not.
CROWDED_OUT = 5
GIVES_UP = 25
# The steps to allow for each mate who will be behind it in the queue at the exit.
PLACE = 4.0
# A miner who was called out before it had a way goes back to work with so many steps in hand.
RELEASE = 10
# So many make for the store until one has got there; and in a race, so many for each pair of tools.
FIRST_SEEKERS = 2
RACERS = 2.5


class Rota:
    def __init__(
        self,
        members: Collection[Member],
        chart: Chart,
        claims: Claims,
        shelf: Shelf,
        strangers: Strangers,
        outlook: Outlook,
        deadline: Deadline,
    ) -> None:
        self._members = members
        self._chart = chart
        self._claims = claims
        self._shelf = shelf
        self._strangers = strangers
        self._outlook = outlook
        self._deadline = deadline
        # Those who make straight for the store, and how many there have no part in hauling.
        self.seekers: list[Member] = []
        self.scouts = 0

    def call_out(self) -> None:
        """Tell those who must set out now to be out in time, and release them if time is added."""
        outlook, deadline, miners = self._outlook, self._deadline, len(self._members)
        deadline.check(miners, outlook.pairs, self._strangers.met)
        walks = {member: deadline.steps_out(member) for member in self._members}
        # Whoever is nearer must be through the exit before those behind it arrive.
        for behind, member in enumerate(sorted(walks, key=walks.__getitem__, reverse=True)):
            steps, way_out = walks[member], member.cell in self._chart.to_exit.cost
            member.stays = deadline.stays(member, steps, outlook.spare)
            if member.late:
                steps += 0.3 * steps + 20 + 3 * miners if way_out else RELEASE
            if not member.laden:
                steps += PLACE * behind
            late = deadline.time < steps + 4 and not member.stays
            if late != member.late or (late and way_out and self._dawdles(member)):
                member.late = late
                self._claims.assign(member, None)

    def _dawdles(self, member: Member) -> bool:
        """Whether it is still looking for a way that has been found since."""
        return member.task is Task.SCOUT and not member.standoffs

    def revise(self) -> None:
        chart, outlook, costs = self._chart, self._outlook, self._chart.to_store.cost
        self._deadline.gauge()
        outlook.survey(self._members, self._strangers.met)
        at_home = [member for member in self._members if member.cell in costs and not member.late]
        reach = self._deadline.reach
        free = [m for m in at_home if not m.laden and costs[m.cell] + LEAST_TRIP < reach(m)]
        free.sort(key=lambda member: costs[member.cell] - TENURE * member.duty.hauler)
        vacancies = max(0, outlook.haulers - len(self._shelf.holders))
        chosen = set(free[:vacancies])
        for member in self._members:
            if not member.laden and (member in chosen) != member.duty.hauler:
                member.duty.hauler = member in chosen
                if member.task is not Task.SCOUT or len(member.route) > 3:
                    self._claims.assign(member, None)
        self.scouts = max(0, len(free) - vacancies)

        lost = [m for m in self._members if m.cell not in costs and chart.regions[m.cell].frontier]
        lost.sort(key=lambda member: chart.blocks(member.cell, chart.store))
        wanted = outlook.pairs if self._shelf.visited else max(outlook.pairs, FIRST_SEEKERS)
        if outlook.hurry_scouting and not outlook.pressed:
            wanted = round(RACERS * wanted)
        elif outlook.seek_exit:
            # The exit is found sooner from where they are than from the store.
            wanted //= 2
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
        elif (member.stays or not self._deadline.closing) and (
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
