"""Getting miners past each other in corridors that are one cell wide.

Mates who can do each other's job trade jobs instead of passing. Otherwise whoever loses least steps
into a refuge off the other's lane, pushing those behind it along. One of the two can always retreat
to the store, which holds any number, so there is always a refuge.
"""

from collections import deque
from collections.abc import Set
from dataclasses import replace
from itertools import islice, pairwise

from diamondmine.client.bots.charting.chart import Chart
from diamondmine.client.bots.charting.search import Search
from diamondmine.client.bots.crew.member import Job, Member, Task
from diamondmine.client.bots.foresight.odds import FLOOR

# What a search reckons that a mate in the way will cost.
MATE_TOLL = 3
# How much more a step counts when tools wait on it, or the miner is late.
URGENCY = 7
# What stepping aside and back costs, beyond the walk.
ASIDE_COST = 5
# After so many steps in a queue a miner thinks again.
QUEUE_STEPS = 16
# How much longer a way round a mate may be.
DETOUR_STEPS = 6
# How far a miner looks for a refuge, and down a corridor before it leaves the store.
REFUGE_CELLS = 300
CORRIDOR_CELLS = 30


class Traffic:
    def __init__(self, chart: Chart) -> None:
        self._chart = chart
        # Who is going to each unknown cell or diamond.
        self.claims: dict[int, Member] = {}
        # Who stands where outside the store, as of each miner's last reply.
        self.at: dict[int, Member] = {}
        self.tolls: dict[int, int] = {}

    def search(self, member: Member) -> Search:
        return Search(self._chart, member.cell, member.facing, self.tolls)

    def assign(self, member: Member, job: Job | None = None) -> None:
        """Gives it the job, and that job's target. With none, it chooses at its next step."""
        if self.claims.get(member.job.target) is member:
            del self.claims[member.job.target]
        member.waited = 0
        member.job = job = job or Job(Task.REST, deque())
        if job.task is Task.SCOUT or job.task is Task.DIG:
            self.claims[job.target] = member

    def enter(self, member: Member, cell: int) -> None:
        route = member.job.route
        if route and route[0] == cell:
            route.popleft()
        elif cell != member.cell and (route or member.job.target != cell):
            # The plan changed while the move was on its way.
            route.appendleft(member.cell)
        self.vacate(member)
        member.cell, member.waited = cell, 0
        if cell != self._chart.store:
            self.at[cell] = member
            self.tolls[cell] = MATE_TOLL

    def vacate(self, member: Member) -> None:
        # A mate may have been heard to enter the cell already.
        if self.at.get(member.cell) is member:
            del self.at[member.cell]
            self.tolls.pop(member.cell, None)

    def meet(self, member: Member, mate: Member) -> None:
        """Settles who does what, when the mate stands on the member's next cell."""
        member.waited += 1
        ours, theirs = member.job, mate.job
        head_on = bool(theirs.route) and theirs.route[0] == member.cell
        if member.waited % QUEUE_STEPS == 0 and ours.task is not Task.RETURN:
            member.setbacks += 1
            self.assign(member)
        elif not head_on and (theirs.route or theirs.task is Task.LEAVE):
            return
        elif Task.GIVE_WAY in (ours.task, theirs.task):
            self._squeeze(member, mate, head_on)
        elif _can_trade(member, mate):
            self._trade(member, mate, head_on)
        elif (not _is_urgent(member) or _is_urgent(mate)) and (
            around := self.detour(member, DETOUR_STEPS)
        ):
            ours.route = around
        else:
            self._contest(member, mate, head_on)

    def oncoming(self, member: Member) -> bool:
        """Whether a mate is coming down the corridor that the member is about to enter."""
        for before, cell in pairwise([member.cell, *islice(member.job.route, CORRIDOR_CELLS)]):
            if (mate := self.at.get(cell)) and mate.job.route and mate.job.route[0] == before:
                return True
            if self._chart.sides(cell).count(FLOOR) > 2:
                break
        return False

    def refuge(
        self, member: Member, leader: Member | None, origin: int, lane: Set[int]
    ) -> Job | None:
        """Returns the way to the nearest free cell off the lane, or to the store."""
        store, to_store = self._chart.store, self._chart.to_store
        search = self.search(member)
        for count, (_, cell, _) in enumerate(search.cells(0 if origin == store else origin)):
            if cell == store or not (cell in self.tolls or cell in lane):
                route = search.route(cell)
                break
            if count > REFUGE_CELLS and member.cell in to_store.cost:
                if origin in (route := to_store.route(member.cell)):
                    return None
                break
        else:
            return None
        mouth = next((c for c in reversed(route) if c in lane and c != store), member.cell)
        return Job(Task.GIVE_WAY, route, mouth, 12 + 4 * len(route), FLOOR, leader, lane, origin)

    def detour(self, member: Member, most_steps: int) -> deque[int] | None:
        """Returns a route round the next cell, if that adds fewer than so many steps."""
        route, search = member.job.route, self.search(member)
        rejoin = {cell: index for index, cell in enumerate(route) if cell not in self.at}
        for cost, cell, _ in islice(search.cells(barred=route[0]), 6 * most_steps):
            if cell in rejoin and cost - rejoin[cell] <= most_steps:
                around = search.route(cell)
                around.extend(islice(route, rejoin[cell] + 1, None))
                return around if around and around[0] not in self.at else None
        return None

    def is_needed(self, job: Job) -> bool:
        """Whether a miner should still give way: its leader has yet to pass the refuge's mouth."""
        if (leader := job.leader) is None:
            return True
        passing = job.target in leader.job.route or self.at.get(job.target) is leader
        return passing and leader.job.task is not Task.GIVE_WAY

    def _trade(self, member: Member, mate: Member, head_on: bool) -> None:
        ours, theirs = member.job, mate.job
        is_idle = theirs.task is Task.REST and not theirs.route
        if not theirs.route and len(ours.route) == 1 and not is_idle:
            # Both have work at the mate's cell, so a trade would gain nothing.
            return
        ours.route.popleft()
        if head_on:
            theirs.route.popleft()
        else:
            theirs.route.appendleft(mate.cell)
        if member.laden == mate.laden:
            member.place, mate.place = mate.place, member.place
        member.aim, mate.aim = mate.aim, member.aim
        for trader, job in (member, None if is_idle else theirs), (mate, ours):
            keeps_to_the_time = not trader.late or (job and job.task in (Task.LEAVE, Task.RETURN))
            self.assign(trader, job if keeps_to_the_time else None)

    def _contest(self, member: Member, mate: Member, head_on: bool) -> None:
        choices = []
        for loser, winner in (member, mate), (mate, member):
            must_wait = not head_on and (loser is member or _is_urgent(mate))
            if not must_wait and (job := self._give_way(loser, winner)):
                weight = (URGENCY if _is_urgent(loser) else 1) + loser.setbacks
                weight += loser.late * URGENCY * loser.diamonds
                choices.append((weight * (2 * len(job.route) + ASIDE_COST), loser, job))
        if choices:
            _, loser, job = min(choices, key=lambda choice: choice[0])
            loser.setbacks += 1
            self.assign(loser, job)

    def _give_way(self, member: Member, leader: Member) -> Job | None:
        return self.refuge(member, leader, leader.cell, {leader.cell, *leader.job.route})

    def _squeeze(self, member: Member, mate: Member, head_on: bool) -> None:
        """At least one of the two is giving way to somebody already."""
        first, second = member, mate
        if head_on and _right_of_way(mate) > _right_of_way(member):
            first, second = mate, member
        job = first.job
        if job.task is not Task.GIVE_WAY:
            if head_on:
                self.assign(second, self._give_way(second, first))
            return
        self.assign(first)
        if second is job.leader:
            return
        # The other is nearer to the refuge, so it takes that, and the first finds another.
        job.route.popleft()
        self.assign(second, job)
        lane = job.lane | {job.route[-1]} if job.route else job.lane
        if job.route and second.cell not in job.lane:
            own: Job | None = replace(job, route=deque([second.cell]))
        else:
            own = self.refuge(first, job.leader, job.origin, lane)
        if job.leader and not own:
            job.leader.setbacks += 1
        elif own and not job.leader:
            # Nothing tells when a stranger has gone, so only the time ends this job.
            own.steps = job.steps
        self.assign(first, own)


def _can_trade(one: Member, other: Member) -> bool:
    """Whether each can do the other's job."""
    both_scout = one.job.task is Task.SCOUT and other.job.task is Task.SCOUT
    return both_scout or (one.laden, one.uses > 0) == (other.laden, other.uses > 0)


def _is_urgent(member: Member) -> bool:
    return member.late or member.job.task in (Task.DIG, Task.FETCH, Task.RETURN)


def _right_of_way(member: Member) -> tuple[int, int]:
    """Strangers cannot be bargained with, so those who give way to one come first."""
    if member.job.task is not Task.GIVE_WAY:
        return 0, 0
    leader = member.job.leader
    return (2, 0) if leader is None else (1, -leader.rank)
