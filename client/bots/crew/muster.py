"""The last resort in a jam: everyone goes back to the store, and starts afresh from there."""

from collections.abc import Collection
from random import Random

from diamondmine.client.bots.crew.chart import Chart
from diamondmine.client.bots.crew.claims import Claims
from diamondmine.client.bots.crew.member import Member
from diamondmine.client.bots.crew.traffic import Traffic

# A jam is so many steps of jostling with nothing done, plus some a cell of the longest walk.
PATIENCE = 100
PATIENCE_A_CELL = 3
# The longest stay in the store. It is random, so that two crews do not set out together again.
MOST_REST = 60
# A stranger who blocks the way home for so many steps ends a muster, and puts the next one off.
BLOCKED = 40
PUT_OFF = 4


class Muster:
    """The ways home form a tree, so mates who all follow them cannot block each other for good."""

    def __init__(
        self,
        members: Collection[Member],
        chart: Chart,
        claims: Claims,
        traffic: Traffic,
        dice: Random,
    ) -> None:
        self._members = members
        self._chart = chart
        self._claims = claims
        self._traffic = traffic
        self._dice = dice
        self._jostled = self._longest = 0
        # The steps that are left of a muster that has been called.
        self._left = 0
        self._reluctance = 1

    def calls(self, member: Member) -> bool:
        return self._left > 0 and member.cell in self._chart.to_store.cost

    def note_progress(self) -> None:
        self._jostled = self._longest = 0

    def review(self, steps: int) -> None:
        """So many steps have passed."""
        costs = self._chart.to_store.cost
        at_home = [member for member in self._members if member.cell in costs]
        if any(member.late for member in at_home):
            self._left = 0
        elif self._left > 0 and any(member.bumps > BLOCKED for member in at_home):
            self._left = 0
            self._reluctance *= PUT_OFF
        elif self._left > 0:
            self._left -= steps
            if self._left > MOST_REST and not any(costs[member.cell] for member in at_home):
                self._left = self._dice.randrange(MOST_REST)
        elif any(member.waited or member.bumps or member.aside for member in at_home):
            self._jostled += steps
            self._longest = max(self._longest, *(len(member.route) for member in at_home))
            if self._jostled > self._reluctance * (PATIENCE + PATIENCE_A_CELL * self._longest):
                self._call(at_home)

    def _call(self, members: list[Member]) -> None:
        self.note_progress()
        # Strangers may hold it up for ever, so it ends even if not everyone has come.
        farthest = max(self._chart.to_store.cost[member.cell] for member in members)
        self._left = PATIENCE + 2 * (farthest + len(members))
        for member in members:
            self._traffic.step_aside(member, None)
            self._claims.assign(member, None)
            self._claims.book(member, [])
            member.setbacks = 0
