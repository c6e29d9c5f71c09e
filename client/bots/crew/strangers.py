"""Miners who are not of the crew. They show only as moves that are refused."""

from collections import deque
from itertools import islice
from random import Random

from diamondmine.client.bots.crew.chart import Chart
from diamondmine.client.bots.crew.claims import Claims
from diamondmine.client.bots.crew.member import Aside, Member
from diamondmine.client.bots.crew.search import THOUGHT
from diamondmine.client.bots.crew.traffic import Traffic
from diamondmine.client.bots.foresight.odds import FLOOR

# What a search reckons that a stranger will cost, and the steps for which it is remembered.
# These and all waits grow with each standoff in a row, up to the most stubborn.
TOLL = 12
MEMORY = 25
MOST_STUBBORN = 20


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
        # The whole crew's, since any of it last got anything done.
        self.standoffs = 0
        # Each move whose reply is still to come: its cell, and whether a mate stood there.
        self._moves: dict[Member, tuple[int, bool]] = {}
        # Mates' moves, by rank and step, that could explain why a member is being refused.
        self._suspects: dict[Member, set[tuple[int, int]]] = {}
        self._forget_at: dict[int, int] = {}

    def sent(self, member: Member, cell: int) -> None:
        self._moves[member] = cell, cell in self._traffic.at

    def answered(self, member: Member, bumped: bool) -> None:
        """Count a move that a miner blocked, unless that may have been a mate not yet heard."""
        cell, behind_mate = self._moves.pop(member, (0, False))
        if not bumped or behind_mate or cell in self._traffic.at:
            member.bumps = 0
            return
        suspects = {(m.rank, m.steps) for m, (into, _) in self._moves.items() if into == cell}
        if member.bumps:
            suspects &= self._suspects[member]
        self._suspects[member] = suspects
        if not (member.bumps and suspects):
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
        stubborn = min(1 + member.standoffs, MOST_STUBBORN)
        traffic.tolls[cell] = TOLL * stubborn
        self._forget_at[cell] = step + MEMORY * stubborn
        detour = None
        if member.bumps == 2 and member.job:
            detour = traffic.detour(member, min(60 * stubborn**2, THOUGHT))
        if member.job and detour and detour[0] < 8 * stubborn**2:
            member.job.route = detour[1]
        elif self._stands_firm(member, cell, stubborn):
            return False
        else:
            traffic.step_aside(member, self._retreat(member, cell, stubborn))
            self._claims.assign(member, None)
        member.standoffs += 1
        self.standoffs += 1
        member.bumps = 0
        return True

    def _stands_firm(self, member: Member, stranger: int, stubborn: int) -> bool:
        """The exit stands in for the store where no way to that is known."""
        chart = self._chart
        costs = (chart.to_store if member.cell in chart.to_store.cost else chart.to_exit).cost
        if costs.get(stranger, 0) < costs.get(member.cell, 0):
            return member.bumps < 8 or self._dice.random() > 1 / (12 + 4 * stubborn)
        return self._dice.random() > 0.6

    def _retreat(self, member: Member, stranger: int, stubborn: int) -> Aside | None:
        """To a refuge; or, as that keeps failing, to the store or one step at random."""
        chart, dice, here = self._chart, self._dice, member.cell
        lane = self._lane(member, stranger, stubborn) | (
            member.aside.lane if member.aside else set()
        )
        aside = self._traffic.refuge(member, None, stranger, lane)
        if stubborn > 3 and here in chart.to_store.cost and dice.random() < 0.5:
            route = chart.to_store.route(here)
            if stranger not in route:
                aside = Aside(None, stranger, lane | set(route), route, chart.store, here, 0)
        if not aside or (stubborn > 3 and aside.refuge != chart.store and dice.random() < 0.5):
            ways = [c for c in chart.neighbours(here) if chart.grid[c] == FLOOR and c != stranger]
            if ways:
                way = dice.choice(ways)
                aside = Aside(None, stranger, {stranger, here}, deque([way]), way, here, 0)
        if aside:
            # Only in the store is a miner sure to be in nobody's way.
            longest = stubborn**2 if aside.refuge == chart.store else stubborn
            aside.patience = 3 + dice.randrange(3 + longest)
        return aside

    def _lane(self, member: Member, stranger: int, stubborn: int) -> set[int]:
        """A guess at where the stranger wants to go: to the store, to the exit, or anywhere."""
        chart, dice = self._chart, self._dice
        lane = {stranger, member.cell}
        for field in (chart.to_store, chart.to_exit):
            if stranger in field.cost and (stubborn < 3 or dice.random() < 0.6):
                route = field.route(stranger)
                if member.cell in route:
                    return lane | set(islice(route, THOUGHT))
        cell = member.cell
        walked: set[int] = set()
        for _ in range(dice.randrange(6 * stubborn)):
            lane |= walked
            onward = [c for c in chart.neighbours(cell) if chart.grid[c] == FLOOR and c not in lane]
            if not onward:
                return lane - walked
            cell = dice.choice(onward)
            walked = {cell}
        return lane
