"""The steps that it takes a miner to get out, and so when it must set off."""

from collections.abc import Collection, Iterable
from math import inf

from diamondmine.client.bots.charting.chart import Chart
from diamondmine.client.bots.charting.field import Field
from diamondmine.client.bots.charting.guesses import Guesses
from diamondmine.client.bots.crew.countdown import Countdown
from diamondmine.client.bots.crew.member import Member

# The steps at the counter, with the turn to leave it.
COUNTER = 4
# The way to an exit that nobody has seen: in widths plus heights, and the steps for each
# place that a miner may have to try.
EXIT_WALK = 0.45
EXIT_SEARCH = 2.8
# A way that has yet to be found takes so much longer than it seems.
WRONG_TURNS = 1.25
# The margin on the way out: some steps, more for each mate in the queue, and more for each who may
# be met on the way.
SPARE_STEPS = 5
QUEUE_STEPS = 3
PASSING_STEPS = 2
MOST_PASSED = 16
# In a maze of more cells many haulers come to the store's door at once, and each adds some steps.
LARGE_CELLS = 1100
DOOR_STEPS = 4
# The walk itself takes so much longer among mates, and among strangers.
AMONG_MATES, AMONG_STRANGERS = 1.1, 1.55
# More is allowed for strangers, and for a slow thread in a corridor on the real clock.
STRANGER_STEPS = 40
REAL_STEPS = 32
# A miner tries for the exit while it has this share of the steps that it needs: by a known way,
# by a guessed one, and to an exit that nobody has seen.
HOPE, GUESSED_HOPE, BLIND_HOPE = 0.9, 0.4, 0.15
# If the whole countdown is under this share of the search for the exit, the crew just mines.
LONG_SHOT = 0.45


class WayOut:
    def __init__(
        self, chart: Chart, guesses: Guesses, countdown: Countdown, must_leave: bool
    ) -> None:
        self._chart = chart
        self._guesses = guesses
        self._countdown = countdown
        self.must_leave = self._wants_to_leave = must_leave
        self.is_large = chart.width * chart.height > LARGE_CELLS
        self._to_unseen_exit = 0
        self._slowing = 1.0

    @property
    def seeks_exit(self) -> bool:
        return self.must_leave and self._chart.exit is None

    def steps_home(self, cell: int) -> int:
        return self._steps_along(self._chart.to_store, cell)

    def steps(self, cell: int, by_the_store: bool) -> int:
        """Returns the steps that it is likely to take to leave, or 0 if it need not."""
        chart = self._chart
        if not self.must_leave:
            return 0
        if by_the_store:
            return self.steps_home(cell) + COUNTER + self.steps(chart.store, by_the_store=False)
        return self._steps_along(chart.to_exit, cell) if chart.exit else self._to_unseen_exit

    def steps_to_spare(self, cell: int, by_the_store: bool) -> float:
        """Returns the steps left beyond the way out, or infinity if there is no getting out."""
        left, needed = self._countdown.steps_left, self.steps(cell, by_the_store)
        hope = BLIND_HOPE if self._chart.exit is None else GUESSED_HOPE
        return left - needed if self.must_leave and left > hope * needed else inf

    def is_late(self, member: Member) -> bool:
        """Whether it knows a way out, and has just the time for it."""
        if not self.must_leave or member.cell not in self._chart.to_exit.cost:
            return False
        steps = self.steps(member.cell, member.laden)
        needed = self._slowing * steps + member.margin
        if member.late:
            # Only added time sends it back to work.
            needed = 1.3 * needed + 20
        countdown = self._countdown
        return countdown.steps_left <= needed and countdown.steps_at_best >= HOPE * steps - COUNTER

    def waits_for(self, member: Member, haulers: Iterable[Member]) -> bool:
        """Whether it stays in the store until the late haulers are in, so as not to meet them."""
        if not (member.late and member.cell == self._chart.store):
            return False
        needed = AMONG_MATES * self.steps(member.cell, by_the_store=False) + member.margin / 2
        coming = (mate.late and mate.cell != member.cell for mate in haulers)
        return self._countdown.steps_left > needed and any(coming)

    def review(self, miners: int, winding: float) -> None:
        """Guesses how long the search for an unseen exit will take, and whether to give it up."""
        chart = self._chart
        search = EXIT_SEARCH * len(chart.foresight.untried) / miners
        self._to_unseen_exit = int(search + EXIT_WALK * winding * (chart.width + chart.height))
        steps = self._countdown.step + self._countdown.steps_left
        is_long_shot = steps < LONG_SHOT * self._to_unseen_exit
        self.must_leave = self._wants_to_leave and (chart.exit is not None or not is_long_shot)

    def set_margins(self, members: Collection[Member], pairs: int, strangers: bool) -> None:
        """Decides how much each miner allows for traffic on its way out."""
        own_slowing = AMONG_MATES if len(members) > 1 else 1
        self._slowing = AMONG_STRANGERS if strangers else own_slowing
        other_haulers = min(pairs, len(members)) - 1
        margin = SPARE_STEPS + REAL_STEPS * self._countdown.real + STRANGER_STEPS * strangers
        margin += (QUEUE_STEPS + DOOR_STEPS * self.is_large) * other_haulers
        margin += PASSING_STEPS * min(len(members) - 1, MOST_PASSED)
        # Whoever is nearer must be through the exit before those behind it arrive.
        queue = sorted(members, key=lambda m: self.steps(m.cell, m.laden), reverse=True)
        for behind, member in enumerate(queue):
            member.margin = margin if member.laden else margin + QUEUE_STEPS * behind

    def _steps_along(self, field: Field, cell: int) -> int:
        known = field.cost.get(cell)
        return int(WRONG_TURNS * self._guesses.steps(field.root, cell)) if known is None else known
