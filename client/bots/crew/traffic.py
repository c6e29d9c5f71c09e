"""Getting mates past each other in corridors that are one cell wide.

Miners with the same tools trade jobs instead of passing. Otherwise whoever loses least goes round,
or steps into a refuge off the other's lane, pushing those behind it along. One of the two can
always retreat to the store, which holds any number, so there is always a refuge.
"""

from collections import deque
from collections.abc import Collection, Container
from dataclasses import replace
from itertools import islice

from diamondmine.client.bots.crew.chart import Chart
from diamondmine.client.bots.crew.claims import Claims
from diamondmine.client.bots.crew.member import Aside, Job, Member, Task, Thinking
from diamondmine.client.bots.crew.search import THOUGHT, Search
from diamondmine.client.bots.foresight.odds import FLOOR
from diamondmine.protocol.actions import EXIT

# What a search reckons that a mate in the way will cost.
MATE_TOLL = 3
# How much more a step counts when tools wait on it, or the miner is late.
URGENCY = 7
# What stepping aside and back costs, beyond the walk.
ASIDE_COST = 5
# A scout this many cells ahead of some tools steps aside early, if it has a refuge this near.
WARNING_CELLS = 5
WARNING_WALK = 13
# After so many steps in a queue a miner thinks again.
QUEUE_STEPS = 32
DETOUR_CELLS = 60
REFUGE_CELLS = 300


class Traffic:
    def __init__(self, chart: Chart, claims: Claims) -> None:
        self._chart = chart
        self._claims = claims
        # Who stands where outside the store, as of each miner's last reply.
        self.at: dict[int, Member] = {}
        self.tolls: dict[int, int] = {}
        self._refuges: dict[int, Member] = {}

    def search(self, member: Member, barred: Container[int] = ()) -> Search:
        return Search(self._chart, member.cell, member.facing, self.tolls, barred)

    def walk_to(self, member: Member, ends: Collection[int], job: Job) -> Thinking:
        """The job, with a route to one of these cells. Far ones are reached along the ways home."""
        tree, search = self._chart.to_store, self.search(member)
        on_tree = [end for end in ends if end in tree.cost and member.cell in tree.cost]
        for count, (_, cell, _) in enumerate(search, 1):
            if cell in ends:
                job.route = search.route(cell)
                return job
            far = member.cell == self._chart.store or count > THOUGHT // 2
            if far and on_tree and not member.standoffs:
                job.route = tree.route_between(member.cell, min(on_tree, key=tree.cost.__getitem__))
                return job
            if count % THOUGHT == 0:
                yield
        return None

    def enter(self, member: Member) -> None:
        if member.cell != self._chart.store:
            self.at[member.cell] = member
            self.tolls[member.cell] = MATE_TOLL

    def vacate(self, member: Member) -> None:
        # A mate may have been heard to enter the cell already.
        if self.at.get(member.cell) is member:
            del self.at[member.cell]
            self.tolls.pop(member.cell, None)

    def moved(self, member: Member, cell: int) -> None:
        route = member.route
        if route and route[0] == cell:
            route.popleft()
        elif route or member.aside or (member.job and member.job.target != cell):
            # The plan changed while the move was on its way.
            route.appendleft(member.cell)
        self.vacate(member)
        member.came_from, member.cell = member.cell, cell
        member.thinking, member.waited = None, 0
        self.enter(member)

    def meet(self, member: Member, mate: Member) -> bool:
        """The mate stands on the member's next cell. Returns whether the member's plan changed."""
        member.waited += 1
        if member.waited % QUEUE_STEPS == 0 and member.task not in (None, Task.RETURN):
            member.setbacks += 1
            self._claims.assign(member, None)
            return True
        theirs = mate.route
        head_on = bool(theirs) and theirs[0] == member.cell
        if theirs and not head_on:
            if member.waited % 4 == 0 and self._in_ring(member):
                return self._break_ring(member, mate)
            # Follow it, unless it is about to stop and work where the member wants to pass.
            if mate.task is not Task.SCOUT or theirs[-1] not in islice(member.route, 1, 4):
                return False
        if mate.doing is EXIT or (member.task is mate.task is Task.LEAVE and not head_on):
            return False
        if member.aside or mate.aside:
            return self._squeeze(member, mate, head_on)
        if (member.hammer, member.chisel) == (mate.hammer, mate.chisel):
            return self._trade(member, mate, head_on)
        return self._contest(member, mate, head_on)

    def clear_ahead(self, member: Member) -> None:
        """Have a scout step aside in good time, so that the tools need not stop."""
        before = member.cell
        for cell in islice(member.route, WARNING_CELLS):
            if mate := self.at.get(cell):
                exempt = mate.urgent or mate.aside or mate.task is Task.LEAVE
                in_the_way = not mate.route or mate.route[0] == before
                if in_the_way and before != member.cell and not exempt:
                    aside = self.refuge(mate, member, before, {member.cell, *member.route})
                    if aside and len(aside.route) <= WARNING_WALK:
                        self.step_aside(mate, aside)
                return
            before = cell

    def oncoming(self, member: Member) -> bool:
        """Whether a mate is coming down the corridor that the member is about to enter."""
        before = member.cell
        for cell in islice(member.route, 30):
            if (mate := self.at.get(cell)) and mate.route and mate.route[0] == before:
                return True
            if self._chart.around(cell, FLOOR) > 2:
                break
            before = cell
        return False

    def step_aside(self, member: Member, aside: Aside | None) -> None:
        if member.aside and self._refuges.get(member.aside.refuge) is member:
            del self._refuges[member.aside.refuge]
        member.aside, member.waited = aside, 0
        if aside:
            self._claims.assign(member, None)
            self._refuges[aside.refuge] = member

    def still_aside(self, member: Member, aside: Aside) -> bool:
        """It ends when the leader has passed or changed its mind, or patience runs out."""
        if not aside.route or member.waited or member.bumps:
            aside.patience -= 1
        leader = aside.leader
        if member.late and leader is None:
            aside.patience = min(aside.patience, 8)
        needed = leader is None or (
            leader.aside is None
            and (aside.mouth in leader.route or self.at.get(aside.mouth) is leader)
        )
        if not needed or aside.patience <= 0:
            self.step_aside(member, None)
        return member.aside is not None

    def refuge(
        self, member: Member, leader: Member | None, origin: int, lane: set[int]
    ) -> Aside | None:
        """The nearest free cell off the lane, or the store, without passing `origin`."""
        store, to_store = self._chart.store, self._chart.to_store
        barred = () if origin == store else (origin,)
        search = self.search(member, barred)
        for count, (_, cell, _) in enumerate(search):
            taken = cell in self.tolls or self._refuges.get(cell, member) is not member
            if cell == store or not (taken or cell in lane):
                route = search.route(cell)
                break
            if count > REFUGE_CELLS:
                if member.cell not in to_store.cost:
                    return None
                route, cell = to_store.route(member.cell), store
                if barred and origin in route:
                    return None
                break
        else:
            return None
        mouth = next((c for c in reversed(route) if c in lane and c != store), member.cell)
        return Aside(leader, origin, lane, route, cell, mouth, 12 + 2 * len(route))

    def detour(self, member: Member, cells: int) -> tuple[int, deque[int]] | None:
        """The steps that it adds to go round the next cell and rejoin the route, and that route."""
        route = member.route
        rejoin = {cell: index for index, cell in enumerate(islice(route, cells)) if index}
        search = self.search(member, barred=(route[0],))
        offers = [
            (cost - rejoin[cell] - 1, -rejoin[cell], cell)
            for cost, cell, _ in islice(search, cells)
            if cell in rejoin and cell not in self.at
        ]
        if not offers:
            return None
        extra, _, cell = min(offers)
        around = search.route(cell)
        if around and around[0] in self.at:
            return None
        around.extend(islice(route, rejoin[cell] + 1, None))
        return extra, around

    def _in_ring(self, member: Member) -> bool:
        """Whether a queue leads back to its own tail."""
        queue: set[Member] = set()
        ahead: Member | None = member
        while ahead and ahead.route and ahead not in queue:
            queue.add(ahead)
            ahead = self.at.get(ahead.route[0])
        return ahead is member

    def _break_ring(self, member: Member, mate: Member) -> bool:
        if member.aside or mate.aside or not self._contest(member, mate, head_on=True):
            self.step_aside(member, None)
            self._claims.assign(member, None)
        return True

    def _trade(self, member: Member, mate: Member, head_on: bool) -> bool:
        if not mate.route and len(member.route) == 1 and not mate.idle:
            # Both have work at the mate's cell, so a trade would gain nothing.
            return False
        member.route.popleft()
        if head_on:
            mate.route.popleft()
        elif mate.idle:
            self._claims.assign(mate, None)
        else:
            mate.route.appendleft(mate.cell)
        self._claims.swap(member, mate)
        for trader in (member, mate):
            if trader.late and trader.task not in (Task.LEAVE, Task.RETURN):
                self._claims.assign(trader, None)
        return True

    def _contest(self, member: Member, mate: Member, head_on: bool) -> bool:
        busy = mate.urgent or mate.task is Task.LEAVE
        offers: list[tuple[int, Member, Aside | deque[int]]] = []
        for loser, winner in ((member, mate), (mate, member)):
            if loser.fed_up and not winner.fed_up:
                continue
            weight = (URGENCY if loser.urgent else 1) + loser.setbacks
            if (head_on or loser is member) and (detour := self.detour(loser, DETOUR_CELLS)):
                offers.append((weight * detour[0], loser, detour[1]))
            if (head_on or (loser is mate and not busy)) and (aside := self._yield(loser, winner)):
                offers.append((weight * (2 * len(aside.route) + ASIDE_COST), loser, aside))
        if not offers:
            member.setbacks += member.waited % 16 == 0
            if mate.idle and mate.cell in self._chart.to_store.cost:
                mate.setbacks += 1
                self._claims.assign(mate, Job(Task.REST, self._chart.to_store.route(mate.cell)))
            return False
        cost, loser, plan = min(offers, key=lambda offer: offer[0])
        if not head_on and loser is member and cost > 3 * URGENCY + member.waited:
            # The mate will most likely be done sooner.
            return False
        loser.setbacks += 1
        if isinstance(plan, Aside):
            self.step_aside(loser, plan)
        elif loser.job:
            loser.job.route = plan
        return loser is member

    def _yield(self, member: Member, leader: Member) -> Aside | None:
        return self.refuge(member, leader, leader.cell, {leader.cell, *leader.route})

    def _squeeze(self, member: Member, mate: Member, head_on: bool) -> bool:
        """At least one of the two is giving way to somebody already."""
        first, second = member, mate
        if head_on and _right_of_way(mate) > _right_of_way(member):
            first, second = mate, member
        if first.aside:
            self._push(first, first.aside, second)
        elif head_on:
            self.step_aside(second, self._yield(second, first))
        return head_on or first.aside is not None or first.job is None

    def _push(self, pusher: Member, aside: Aside, mate: Member) -> None:
        """The mate is nearer to the refuge, so it takes it, and the pusher finds another."""
        self.step_aside(pusher, None)
        if mate is aside.leader:
            return
        aside.route.popleft()
        if aside.route:
            self.step_aside(mate, aside)
        if aside.route and mate.cell not in aside.lane:
            own: Aside | None = replace(aside, route=deque([mate.cell]), refuge=mate.cell)
        else:
            own = self.refuge(pusher, aside.leader, aside.origin, aside.lane)
        if own and not aside.leader:
            own.patience = aside.patience = aside.patience - 1
        if aside.leader and not own:
            aside.leader.setbacks += 1
        self.step_aside(pusher, own)


def _right_of_way(member: Member) -> tuple[int, int]:
    """Strangers cannot be bargained with, so they come first; then those who are fed up."""
    if member.aside is None:
        return 2 if member.fed_up else 0, 0
    leader = member.aside.leader
    if leader is None:
        return 4, 0
    return 3 if leader.fed_up else 1, -leader.rank
