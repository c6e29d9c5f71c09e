"""Getting miners past each other in corridors that are one cell wide."""

from collections import deque
from dataclasses import replace
from itertools import islice

from diamondmine.client.bots.crew.chart import FLOOR, Chart
from diamondmine.client.bots.crew.claims import Claims
from diamondmine.client.bots.crew.member import Aside, Job, Member, Task
from diamondmine.client.bots.crew.search import Search
from diamondmine.protocol.actions import EXIT

# After this many setbacks a miner with tools makes for the store, and all give way to it.
FED_UP = 6
# What a search reckons that a mate in the way will cost.
MATE_TOLL = 2.644
# How much more a step counts when tools are held up by it.
LADEN_WEIGHT = 3.359
# What stepping aside and back costs, beyond the walk.
ASIDE_COST = 5.052
HORN = 5.458
HORN_WALK = 10.693
DETOUR_CELLS = 60
REFUGE_CELLS = 300


def fed_up(member: Member) -> bool:
    return member.setbacks >= FED_UP and member.laden


class Traffic:
    def __init__(self, chart: Chart, claims: Claims) -> None:
        self._chart = chart
        self._claims = claims
        # Who stands where, as of each miner's last reply. The store holds any number.
        self.at: dict[int, Member] = {}
        self.tolls: dict[int, int] = {}
        self._refuges: dict[int, Member] = {}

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
        elif member.aside or (member.job and member.job.target != cell):
            # The plan changed while the move was on its way.
            route.appendleft(member.cell)
        self.vacate(member)
        member.cell, member.thinking = cell, None
        member.waited = member.bumps = 0
        self.enter(member)

    def meet(self, member: Member, mate: Member) -> bool:
        """The mate stands on the member's next cell. Returns whether the member's plan changed."""
        member.waited += 1
        ahead = mate.route
        head_on = bool(ahead) and ahead[0] == member.cell
        if member.waited % 32 == 0 and member.job and member.task is not Task.RETURN:
            member.setbacks += 1
            self._claims.assign(member, None)
            return True
        if ahead and not head_on:
            if member.waited % 4 == 0 and self._in_ring(member):
                return self._break_ring(member, mate)
            if not self._dawdles(mate, member):
                return False
        if mate.doing is EXIT:
            return False
        if member.aside or mate.aside:
            return self._squeeze(member, mate, head_on)
        if member.task is mate.task is Task.LEAVE and not head_on:
            return False
        if (member.hammer, member.chisel) == (mate.hammer, mate.chisel):
            if not ahead and len(member.route) == 1 and not mate.idle:
                return False
            self._swap(member, mate, head_on)
            return True
        return self._contest(member, mate, head_on)

    def clear_ahead(self, member: Member) -> None:
        """Have a mate without tools step aside in good time, so that the tools need not stop."""
        behind = member.cell
        for cell in islice(member.route, round(HORN)):
            if mate := self.at.get(cell):
                route = mate.route
                in_the_way = not route or route[0] == behind
                if in_the_way and behind != member.cell and not (mate.laden or mate.aside or mate.late or mate.task is Task.LEAVE):
                    aside = self.refuge(mate, member, behind, {member.cell, *member.route})
                    if aside and len(aside.route) < HORN_WALK:
                        self.step_aside(mate, aside)
                return
            behind = cell

    def oncoming(self, member: Member) -> bool:
        """Whether a mate is coming down the corridor that the member is about to enter."""
        behind = member.cell
        for cell in islice(member.route, 30):
            if (mate := self.at.get(cell)) and mate.route and mate.route[0] == behind:
                return True
            if self._chart.around(cell, FLOOR) > 2:
                break
            behind = cell
        return False

    def still_aside(self, member: Member, aside: Aside) -> bool:
        if not aside.route or member.waited or member.bumps:
            aside.patience -= 1
        leader = aside.leader
        needed = leader is None or (
            leader.aside is None
            and (aside.mouth in leader.route or self.at.get(aside.mouth) is leader)
        )
        if needed and aside.patience > 0:
            return True
        self.step_aside(member, None)
        return False

    def step_aside(self, member: Member, aside: Aside | None) -> None:
        if member.aside and self._refuges.get(member.aside.refuge) is member:
            del self._refuges[member.aside.refuge]
        member.aside, member.waited = aside, 0
        if aside:
            self._claims.assign(member, None)
            if aside.refuge != self._chart.store:
                self._refuges[aside.refuge] = member

    def refuge(
        self, member: Member, leader: Member | None, origin: int, lane: set[int]
    ) -> Aside | None:
        """The nearest free cell off the lane, or the store, without passing `origin`."""
        chart = self._chart
        barred = () if origin == chart.store else (origin,)
        search = Search(chart, member.cell, member.facing, self.tolls, barred)
        for count, (_, cell, _) in enumerate(search):
            taken = self.at.get(cell, member) is not member
            taken = taken or self._refuges.get(cell, member) is not member
            if cell == chart.store or not (taken or cell in lane or cell in self.tolls):
                route = search.route(cell)
                break
            if count > REFUGE_CELLS and member.cell in chart.to_store.cost:
                route, cell = chart.to_store.route(member.cell), chart.store
                if barred and origin in route:
                    return None
                break
        else:
            return None
        mouth = next((c for c in reversed(route) if c in lane and c != chart.store), member.cell)
        return Aside(leader, origin, lane, route, cell, mouth, 12 + 2 * len(route))

    def detour(self, member: Member, cells: int) -> tuple[int, deque[int]] | None:
        """A route round the next cell that rejoins the old one, and the steps that it adds."""
        route = member.route
        rejoin = {cell: index for index, cell in enumerate(islice(route, cells)) if index}
        search = Search(self._chart, member.cell, member.facing, self.tolls, (route[0],))
        best: tuple[int, int] | None = None
        for cost, cell, _ in islice(search, cells):
            if cell in rejoin and cell not in self.at:
                # Rejoining late is best: it saves the turns back into line.
                extra = cost - rejoin[cell] - 1
                if best is None or extra <= best[0]:
                    best = extra, cell
        if best is None:
            return None
        extra, cell = best
        around = search.route(cell)
        if around and around[0] in self.at:
            return None
        around.extend(islice(route, rejoin[cell] + 1, None))
        return extra, around

    def _dawdles(self, mate: Member, member: Member) -> bool:
        """Whether the mate is only going a little way, to work where the member wants to pass."""
        return mate.task is Task.SCOUT and mate.route[-1] in islice(member.route, 1, 4)

    def _in_ring(self, member: Member) -> bool:
        """Whether a queue leads back to its own tail."""
        queue: set[Member] = set()
        ahead: Member | None = member
        while ahead and ahead.route and ahead not in queue:
            queue.add(ahead)
            ahead = self.at.get(ahead.route[0])
        return ahead is member

    def _break_ring(self, member: Member, mate: Member) -> bool:
        if not member.aside and self._contest(member, mate, head_on=True):
            return True
        self.step_aside(member, None)
        self._claims.assign(member, None)
        return True

    def _swap(self, member: Member, mate: Member, head_on: bool) -> None:
        """Miners with the same tools need not pass each other: they trade jobs."""
        member.route.popleft()
        if head_on:
            mate.route.popleft()
        elif mate.idle:
            self._claims.assign(mate, None)
        else:
            mate.route.appendleft(mate.cell)
        self._claims.swap(member, mate)
        member.waited = mate.waited = 0

    def _contest(self, member: Member, mate: Member, head_on: bool) -> bool:
        """Whoever loses least goes round or steps aside."""
        busy = mate.task in (Task.DIG, Task.LEAVE) or (mate.laden and not mate.idle)
        options: list[tuple[int, Member, Aside | deque[int]]] = []
        for loser, winner in ((member, mate), (mate, member)):
            weight = (LADEN_WEIGHT if loser.laden or loser.late else 1) + loser.setbacks
            if fed_up(loser):
                if not fed_up(winner):
                    continue
                weight = 1
            if (head_on or loser is member) and (detour := self.detour(loser, DETOUR_CELLS)):
                options.append((weight * detour[0], loser, detour[1]))
            if head_on or (loser is mate and not busy):
                lane = {winner.cell, *winner.route}
                if aside := self.refuge(loser, winner, winner.cell, lane):
                    options.append((weight * (2 * len(aside.route) + ASIDE_COST), loser, aside))
        if not options:
            member.setbacks += member.waited % 16 == 0
            if mate.idle and mate.cell in self._chart.to_store.cost:
                mate.setbacks += 1
                self._claims.assign(mate, Job(Task.REST, self._chart.to_store.route(mate.cell)))
            return False
        cost, loser, plan = min(options, key=lambda option: option[0])
        if not head_on and loser is member and cost > 3 * LADEN_WEIGHT + member.waited:
            return False
        loser.setbacks += 1
        if isinstance(plan, Aside):
            self.step_aside(loser, plan)
        elif loser.job:
            loser.job.route = plan
        return loser is member

    def _squeeze(self, member: Member, mate: Member, head_on: bool) -> bool:
        """At least one of the two is giving way to somebody already."""
        if member.aside and not (head_on and _right_of_way(mate) > _right_of_way(member)):
            self._push(member, member.aside, mate)
            return True
        if head_on and mate.aside and _right_of_way(mate) >= _right_of_way(member):
            self._push(mate, mate.aside, member)
            return True
        if head_on:
            yielder, leader = (member, mate) if member.aside else (mate, member)
            lane = {leader.cell, *leader.route}
            self.step_aside(yielder, self.refuge(yielder, leader, leader.cell, lane))
            return yielder is member
        return False

    def _push(self, pusher: Member, aside: Aside, mate: Member) -> None:
        """The mate is nearer to the refuge, so it takes it, and the pusher finds another."""
        self.step_aside(pusher, None)
        if mate is aside.leader:
            return
        aside.route.popleft()
        if not aside.route:
            # The mate has wandered into the refuge itself.
            own = self.refuge(pusher, aside.leader, aside.origin, aside.lane)
        else:
            self.step_aside(mate, aside)
            if mate.cell in aside.lane:
                own = self.refuge(pusher, aside.leader, aside.origin, aside.lane)
            else:
                own = replace(aside, route=deque([mate.cell]), refuge=mate.cell)
        if aside.leader and not own:
            aside.leader.setbacks += 1
        self.step_aside(pusher, own)


def _right_of_way(member: Member) -> tuple[int, int]:
    """Strangers cannot be bargained with, so they come first; then those who are fed up."""
    if member.aside is None:
        return (2, 0) if fed_up(member) else (0, 0)
    leader = member.aside.leader
    if leader is None:
        return 4, 0
    return 3 if fed_up(leader) else 1, -leader.rank
