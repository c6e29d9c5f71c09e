"""Miners who are not of the crew. They show only as refused moves and missing diamonds."""

from collections import deque
from random import Random

from diamondmine.client.bots.charting.chart import Chart
from diamondmine.client.bots.crew.member import Job, Member, Task
from diamondmine.client.bots.crew.traffic import Traffic
from diamondmine.client.bots.foresight.odds import DIAMOND, FLOOR
from diamondmine.protocol.actions import MINE, MOVE, Action, Ahead

# What a search reckons that a stranger will cost, and the steps for which it is remembered.
# These and all waits grow with each setback in a row, up to the most stubborn.
TOLL = 12
MEMORY = 25
MOST_STUBBORN = 20


class Strangers:
    """Whoever heads away from the store gives way first, since the store always has room.

    Two crews that keep this rule agree without a word. Against anybody else, chance and ever
    longer waits break the tie.
    """

    def __init__(self, chart: Chart, traffic: Traffic, dice: Random) -> None:
        self._chart = chart
        self._traffic = traffic
        self._dice = dice
        self._forget_at: dict[int, int] = {}
        # The moves and digs whose replies are still to come, with the cell of each.
        self._unanswered: dict[Member, tuple[Action, int]] = {}

    def expect(self, member: Member, action: Action, cell: int) -> None:
        """Notes a move or a dig that has been sent, so as not to blame a stranger for it."""
        self._unanswered[member] = action, cell
        member.is_behind_mate = cell in self._traffic.at

    def hear(self, member: Member, action: Action, cell: int, seen: Ahead | None) -> None:
        """Counts the moves that a stranger blocked, and notes the diamonds that one took."""
        self._unanswered.pop(member, None)
        before, member.suspects = member.suspects, None
        is_gone = seen == "empty" and self._chart.grid[cell] == DIAMOND
        if is_gone and (MINE, cell) not in self._unanswered.values():
            self._chart.robbed |= 1 << cell
        if action is not MOVE:
            return
        if seen != "miner" or member.is_behind_mate or cell in self._traffic.at:
            member.bumps = 0
            return
        # A mate whose move is not yet answered may be there. If it had to try again, it was not.
        suspects = {(m, m.steps) for m, sent in self._unanswered.items() if sent == (MOVE, cell)}
        still_suspected = suspects & before if before else suspects
        if not still_suspected:
            member.bumps += 1
        member.suspects = suspects

    def part(self, member: Member) -> None:
        self._unanswered.pop(member, None)

    def forget(self, step: int) -> None:
        for cell in [cell for cell, until in self._forget_at.items() if until <= step]:
            del self._forget_at[cell]
            if cell not in self._traffic.at:
                self._traffic.tolls.pop(cell, None)

    def meet(self, member: Member, step: int) -> None:
        """Settles what the member does, when a stranger stays on its next cell."""
        traffic, cell = self._traffic, member.job.route[0]
        stubborn = min(1 + member.setbacks, MOST_STUBBORN)
        traffic.tolls[cell] = TOLL * stubborn
        self._forget_at[cell] = step + MEMORY * stubborn
        if member.bumps == 2 and (detour := traffic.detour(member, 8 * stubborn**2)):
            member.job.route = detour
        elif self._stands_firm(member, cell, stubborn):
            return
        else:
            traffic.assign(member, self._retreat(member, cell, stubborn))
        member.setbacks += 1
        member.bumps = 0

    def _stands_firm(self, member: Member, stranger: int, stubborn: int) -> bool:
        """The exit stands in for the store where no way to that is known."""
        chart = self._chart
        costs = (chart.to_store if member.cell in chart.to_store.cost else chart.to_exit).cost
        if costs.get(stranger, 0) < costs.get(member.cell, 0):
            return member.bumps < 8 or self._dice.random() > 1 / (12 + stubborn**2)
        return self._dice.random() > 0.6

    def _retreat(self, member: Member, stranger: int, stubborn: int) -> Job | None:
        """Goes to a refuge; or, as that keeps failing, to the store or one step at random."""
        chart, dice, here = self._chart, self._dice, member.cell
        lane = self._lane(member, stranger, stubborn) | member.job.lane
        job = self._traffic.refuge(member, None, stranger, lane)
        if stubborn > 3 and here in chart.to_store.cost and dice.random() < 0.5:
            route = chart.to_store.route(here)
            if stranger not in route:
                job = Job(Task.GIVE_WAY, route, lane=lane | set(route), origin=stranger)
        is_safe = job and chart.store in (here, *job.route)
        if not job or (stubborn > 3 and not is_safe and dice.random() < 0.5):
            ways = [c for c in chart.neighbours(here) if chart.grid[c] == FLOOR and c != stranger]
            if ways:
                route = deque([dice.choice(ways)])
                job = Job(Task.GIVE_WAY, route, lane={stranger, here}, origin=stranger)
        if job:
            # Only in the store is a miner sure to be in nobody's way.
            longest = stubborn**2 if is_safe else stubborn
            job.steps = 2 * len(job.route) + 3 + dice.randrange(3 if member.late else 3 + longest)
        return job

    def _lane(self, member: Member, stranger: int, stubborn: int) -> set[int]:
        """Guesses where the stranger wants to go: to the store, to the exit, or anywhere."""
        chart, dice = self._chart, self._dice
        lane = {stranger, member.cell}
        for field in (chart.to_store, chart.to_exit):
            is_likely = stranger in field.cost and (stubborn < 3 or dice.random() < 0.6)
            if is_likely and member.cell in (route := field.route(stranger)):
                return lane | set(route)
        cell = member.cell
        for _ in range(dice.randrange(6 * stubborn)):
            onward = [c for c in chart.neighbours(cell) if chart.grid[c] == FLOOR and c not in lane]
            if not onward:
                break
            lane.add(cell)
            cell = dice.choice(onward)
        return lane
