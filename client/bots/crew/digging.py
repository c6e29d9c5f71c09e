"""Which diamonds make a trip, and in which order."""

from collections import deque
from itertools import islice, pairwise, permutations
from math import inf

from diamondmine.client.bots.crew.chart import DIAMOND, FLOOR, ROCK, TURNS, UNKNOWN, Chart
from diamondmine.client.bots.crew.claims import Claims
from diamondmine.client.bots.crew.member import Job, Member, Task, Thinking
from diamondmine.client.bots.crew.odds import DULL
from diamondmine.client.bots.crew.search import THOUGHT, Search
from diamondmine.client.bots.crew.traffic import Traffic

SAMPLE = 200
WORTH = 1.0
NEIGHBOURS = 12
HOME_W = 0.55
HOME_HURRY = 0.0
NEAR = 7.933
DOOR_BONUS = 5
DOOR_PRIZE = 2
BRIDGE_BONUS = 76.577
SEED_W = 1.0
ACCEPT = 1.7
ACCEPT_0 = 19.824
ORDER_FAR = 0.02
ORDER_DOOR = 2.553
LAST_W = 0.374
FULL = 0.271
STEAL = 13.932
OWN = 3
WORN = 2.5
BEYOND = 0.5
POCKET = 1.0


class Digging:
    def __init__(self, chart: Chart, claims: Claims, traffic: Traffic) -> None:
        self._chart = chart
        self._claims = claims
        self._traffic = traffic
        self.hurry = False
        self.horizon = inf
        self._doors = 0
        self._behind = 0

    @property
    def unclaimed(self) -> int:
        return len(self._chart.home.diamonds) - len(self._claims.diamonds)

    def found(self, cell: int, kind: int) -> None:
        """Learn how often a diamond hides another, rather than floor."""
        chart = self._chart
        if kind != ROCK and chart.around(cell, FLOOR) == 1 and any(cell + step in chart.dug for step in chart.steps):
            self._doors += 1
            self._behind += kind == DIAMOND

    @property
    def vein(self) -> float:
        return (self._behind + 1) / (self._doors + 2)

    def worth(self, diamond: int) -> float:
        """The diamonds to expect from it, counting those that it may hide."""
        chart, vein = self._chart, self.vein
        chances = {diamond: 1.0}
        queue = [diamond]
        for cell in queue:
            if len(queue) > 8:
                break
            for step in chart.steps:
                if (behind := cell + step) in chances or behind in chart.home.diamonds:
                    continue
                if chart.grid[behind] == DIAMOND:
                    chance = 1.0
                elif chart.grid[behind] == UNKNOWN and not chart.around(behind, FLOOR):
                    chance = vein * (1 - chart.odds.rock(*chart.place(behind)))
                else:
                    continue
                chances[behind] = chance = chance * chances[cell]
                if chance > 0.1:
                    queue.append(behind)
        beyond = {r: None for s in chart.steps if (r := chart.regions.get(diamond + s)) and r is not chart.home}
        return 1 + WORTH * (sum(chances.values()) - 1) + BEYOND * sum(min(4, len(r.diamonds) - 1) for r in beyond) + POCKET * (self._pocket(diamond) > 25)

    def _pocket(self, diamond: int) -> int:
        chart = self._chart
        pocket = [diamond]
        if chart.around(diamond, ROCK) + chart.around(diamond, FLOOR) < 4:
            for cell in pocket:
                if len(pocket) > 25:
                    break
                pocket += [c for s in chart.steps if chart.grid[c := cell + s] == UNKNOWN and c not in pocket and not chart.around(c, FLOOR)]
        return len(pocket)

    def nearest(self, member: Member, reach: float, limit: float) -> tuple[int, float] | None:
        chart, owners = self._chart, self._claims.diamonds
        if not self.unclaimed and not member.trip:
            limit = min(limit, NEAR)
        for cost, cell, facing in islice(Search(chart, member.cell, member.facing, {}), THOUGHT):
            if cost > limit:
                break
            for way, step in enumerate(chart.steps):
                if chart.grid[diamond := cell + step] == DIAMOND and cost + self.depth(diamond) < reach:
                    owner = owners.get(diamond, member)
                    if owner is member or cost + STEAL < max(len(owner.route), chart.blocks(owner.cell, diamond)):
                        return diamond, cost + TURNS[way - facing]
        return None

    def hides(self, diamond: int) -> bool:
        chart = self._chart
        return any(chart.grid[c := diamond + s] == UNKNOWN and chart.odds.rock(*chart.place(c)) <= DULL for s in chart.steps)

    def depth(self, diamond: int) -> float:
        field = self._chart.to_store
        stand = field.beside(diamond)
        return inf if stand is None else field.cost[stand]

    def _prize(self, diamond: int) -> float:
        chart = self._chart
        if any(chart.regions.get(diamond + s, chart.home) is not chart.home for s in chart.steps):
            return BRIDGE_BONUS
        return DOOR_BONUS * self.hides(diamond)

    def first(self, reach: float, uses: int = 5) -> int | None:
        """The diamond to build a trip round."""
        free = (d for d in self._chart.home.diamonds if d not in self._claims.diamonds)
        sign = -1 if self.hurry or (uses < WORN and self.unclaimed > uses + 2) else 1
        scores = [(sign * depth + self._prize(d), d) for d in islice(free, SAMPLE) if 2 * (depth := self.depth(d)) < reach]
        return max(scores)[1] if scores else None

    def _near(self, member: Member, cell: int, facing: int) -> dict[int, float]:
        """The steps from a cell to the nearest diamonds that the member might have."""
        chart, owners = self._chart, self._claims.diamonds
        grid, ways = chart.grid, tuple(enumerate(chart.steps))
        near: dict[int, float] = {}
        wanted = min(NEIGHBOURS, self.unclaimed + len(member.trip))
        for cost, cell, facing in islice(Search(chart, cell, facing, {}), THOUGHT // 2):
            for way, step in ways:
                if grid[diamond := cell + step] == DIAMOND and diamond not in near:
                    near[diamond] = cost + TURNS[way - facing]
                    wanted -= owners.get(diamond, member) is member
            if wanted <= 0 and cost > 10:
                break
        return near

    def book(self, member: Member, reach: float) -> float:
        """Plan the rest of the trip. Returns the steps that its first diamond adds."""
        chart, owners = self._chart, self._claims.diamonds
        here, store = member.cell, chart.store
        member.planned_at = chart.diamonds_seen
        seed = max(member.trip, key=self.depth, default=None)
        if here == store:
            self._claims.book(member, [])
            seed = self.first(reach, member.uses)
        rows = {here: self._near(member, here, member.facing)} if here != store else {here: {}}
        depths = {store: 0.0, here: chart.to_store.cost.get(here, 0)}

        def depth(cell: int) -> float:
            if cell not in depths:
                depths[cell] = self.depth(cell)
            return depths[cell]

        def gap(a: int, b: int) -> float:
            if b in rows.get(a, ()):
                return rows[a][b]
            if a in rows.get(b, ()):
                return rows[b][a]
            return depth(a) + depth(b)

        if seed is not None and gap(here, seed) + depth(seed) > reach:
            seed = None
        tour, load, length = [here, store], 0.0, depth(here)
        beta = HOME_HURRY if self.hurry else HOME_W
        choice = None if seed is None else (gap(here, seed) + depth(seed) - length, 1, seed)
        while True:
            if choice:
                extra, index, diamond = choice
                tour.insert(index, diamond)
                length += extra + 2
                load += self.worth(diamond)
                stand = chart.to_store.beside(diamond)
                assert stand is not None
                rows[diamond] = self._near(member, stand, chart.steps.index(diamond - stand))
                if load > member.uses - FULL or len(tour) - 2 == member.uses:
                    break
            choice, least = None, inf
            for diamond in dict.fromkeys(d for row in rows.values() for d in row):
                if diamond in tour:
                    continue
                owner = owners.get(diamond)
                if owner and owner is not member:
                    theirs = len(owner.route) if owner.job and owner.job.target == diamond else max(len(owner.route), chart.blocks(owner.cell, diamond))
                    if rows[here].get(diamond, inf) > min(NEAR, theirs - STEAL):
                        continue
                extra, index = min((gap(a, diamond) + gap(diamond, b) - gap(a, b), i) for i, (a, b) in enumerate(pairwise(tour), 1))
                if length + extra > reach or extra > ACCEPT * depth(diamond) + ACCEPT_0:
                    continue
                if length + extra > self.horizon and extra > NEAR:
                    continue
                score = extra - beta * depth(diamond) - DOOR_PRIZE * self.hides(diamond) - OWN * (owner is member)
                if score < least:
                    least, choice = score, (extra, index, diamond)
            if not choice:
                break

        urgency = {d: ORDER_FAR * depth(d) + ORDER_DOOR * self.hides(d) for d in tour[1:-1]}
        gaps = {(a, b): gap(a, b) for a in tour for b in tour}

        def cost(order: tuple[int, ...]) -> float:
            steps = sum(gaps[leg] for leg in pairwise((here, *order, store)))
            if len(order) == member.uses and chart.around(order[-1], UNKNOWN):
                steps += LAST_W * depth(order[-1])
            return steps + sum(i * urgency[d] for i, d in enumerate(order))

        trip = list(min(permutations(tour[1:-1]), key=cost))
        self._claims.book(member, trip)
        member.trip_steps = member.steps + int(length)
        return gap(here, trip[0]) if trip else inf

    def head_for(self, member: Member, diamond: int) -> Thinking:
        chart = self._chart
        stand = chart.to_store.beside(diamond)
        if stand is not None and member.cell == chart.store and not member.standoffs:
            route = chart.to_store.route(stand)
            route.appendleft(stand)
            route.reverse()
            route.popleft()
            return Job(Task.DIG, route, diamond)
        search = Search(chart, member.cell, member.facing, self._traffic.tolls)
        for count, (_, cell, _) in enumerate(search, 1):
            if diamond - cell in chart.steps:
                return Job(Task.DIG, search.route(cell), diamond)
            if count % THOUGHT == 0:
                yield
        return None
