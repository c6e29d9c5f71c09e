"""The last resort in a jam: everyone goes back to the store, and starts afresh from there."""

from collections.abc import Collection
from random import Random

from diamondmine.client.bots.charting.chart import Chart
from diamondmine.client.bots.crew.member import Member, Task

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

    def __init__(self, chart: Chart, dice: Random) -> None:
        self._depths = chart.to_store.cost
        self._dice = dice
        # The steps of jostling since anything was done, and those that are left of a muster.
        self.jostled = self._left = 0
        self._reluctance = 1

    def calls(self, member: Member) -> bool:
        return self._left > 0 and member.cell in self._depths

    def review(self, members: Collection[Member], steps: int) -> None:
        """Begins or ends a muster, now that so many steps have passed."""
        at_home = [member for member in members if member.cell in self._depths]
        farthest = max([0, *(self._depths[member.cell] for member in at_home)])
        if any(member.late for member in at_home):
            self._left = 0
        elif self._left > 0 and any(member.bumps > BLOCKED for member in at_home):
            self._left = 0
            self._reluctance *= PUT_OFF
        elif self._left > 0:
            self._left -= steps
            if self._left > MOST_REST and not farthest:
                self._left = self._dice.randrange(MOST_REST)
        elif any(m.waited or m.bumps or m.job.task is Task.GIVE_WAY for m in at_home):
            self.jostled += steps
            if self.jostled > self._reluctance * (PATIENCE + PATIENCE_A_CELL * farthest):
                self.jostled = 0
                # Strangers may hold it up for ever, so it ends even if not everyone has come.
                self._left = PATIENCE + 2 * (farthest + len(at_home))
