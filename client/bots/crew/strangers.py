"""Miners who are not of the crew. They show only as moves that are refused."""

from itertools import islice
from random import Random

from diamondmine.client.bots.crew.chart import FLOOR, Chart
from diamondmine.client.bots.crew.claims import Claims
from diamondmine.client.bots.crew.member import Aside, Member
from diamondmine.client.bots.crew.search import THOUGHT
from diamondmine.client.bots.crew.traffic import Traffic

STRANGER_TOLL = 12
# The steps for which a stranger is supposed to stay where it was met.
MEMORY = 25


class Strangers:
    """Whoever heads away from the store gives way first, since the store always has room.

    Two crews that keep this rule agree without a word. Against anybody else, chance and ever
    longer waits break the tie.
    """

    def __init__(self, chart: Chart, claims: Claims, traffic: Traffic, dice: Random) -> None:
        self._chart = chart
        self._claims = claims
        self._traffic = traffic
        self._dice = dice
        self.met = False
        # How many mates have a move into each cell on its way.
        self.entering: dict[Member, int] = {}
        self._forget_at: dict[int, int] = {}

    def bumped(self, member: Member, cell: int) -> None:
        if member.behind_mate or cell in self._traffic.at:
            member.bumps = 0
            return
        moves = {(mate.rank, mate.steps) for mate, into in self.entering.items() if into == cell}
        member.suspects = member.suspects & moves if member.bumps else moves
        if not (member.bumps and member.suspects):
            member.bumps += 1

    def forget(self, step: int) -> None:
        for cell in [cell for cell, until in self._forget_at.items() if until <= step]:
            del self._forget_at[cell]
            if cell not in self._traffic.at:
                self._traffic.tolls.pop(cell, None)

    def meet(self, member: Member, step: int) -> bool:
        """A stranger stays on the member's next cell. Returns whether its plan changed."""
        self.met = True
        traffic, cell = self._traffic, member.route[0]
        stubborn = 1 + min(member.standoffs, 20)
        traffic.tolls[cell] = STRANGER_TOLL * stubborn
        self._forget_at[cell] = step + MEMORY * stubborn
        costs = self._chart.to_store.cost
        inward = costs.get(cell, 0) < costs.get(member.cell, 0)

        if member.bumps == 2 and member.job:
            detour = traffic.detour(member, min(60 * stubborn**2, THOUGHT))
            if detour and detour[0] < 8 * stubborn**2:
                member.job.route = detour[1]
                member.standoffs += 1
                member.bumps = 0
                return True
        if self._dice.random() > (1 / (12 + 4 * stubborn) if inward else 0.6):
            return False
        if inward and member.bumps < 8:
            return False

        member.standoffs += 1
        member.bumps = 0
        lane = member.aside.lane if member.aside else set()
        aside = traffic.refuge(member, None, cell, lane | self._lane(member, cell, stubborn))
        chart = self._chart
        if stubborn > 3 and member.cell in costs and self._dice.random() < 0.5:
            route = chart.to_store.route(member.cell)
            if cell not in route:
                aside = Aside(None, cell, {cell, member.cell, *route}, route, chart.store, member.cell, 0)
        if aside:
            aside.patience = 3 + self._dice.randrange(2 * stubborn + stubborn**2)
        traffic.step_aside(member, aside)
        self._claims.assign(member, None)
        return True

    def _lane(self, member: Member, stranger: int, stubborn: int) -> set[int]:
        """A guess at where the stranger wants to go: to the store, to the exit, or anywhere."""
        chart = self._chart
        lane = {stranger, member.cell}
        for field in (chart.to_store, chart.to_exit):
            if stranger in field.cost and member.cell in (route := field.route(stranger)):
                lane.update(islice(route, THOUGHT))
                return lane
        cell = member.cell
        for _ in range(self._dice.randrange(6 * stubborn)):
            onward = [cell + s for s in chart.steps if chart.grid[cell + s] == FLOOR]
            if not (onward := [c for c in onward if c not in lane]):
                lane.discard(cell if cell != member.cell else -1)
                break
            cell = self._dice.choice(onward)
            lane.add(cell)
        return lane
