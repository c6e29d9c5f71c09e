"""Which diamonds make a trip, and which of them comes next."""

from itertools import islice

from diamondmine.client.bots.crew.chart import DIAMOND, TURNS, UNKNOWN, Chart
from diamondmine.client.bots.crew.claims import Claims
from diamondmine.client.bots.crew.member import Job, Member, Task, Thinking
from diamondmine.client.bots.crew.search import THOUGHT, Search
from diamondmine.client.bots.crew.traffic import Traffic

SAMPLE = 200
HOME_W = 0.3
STEAL = 10
NEAR = 6
DOOR_BONUS = 0
BRIDGE_BONUS = 1000
LAST_W = 0.5


class Digging:
    def __init__(self, chart: Chart, claims: Claims, traffic: Traffic) -> None:
        self._chart = chart
        self._claims = claims
        self._traffic = traffic
        self.hurry = False
        self.share = 5
        self._doors = 0
        self._behind = 0

    @property
    def unclaimed(self) -> int:
        return len(self._chart.home.diamonds) - len(self._claims.diamonds)

    def mined(self, cell: int) -> None:
        self._doors += self._chart.around(cell, UNKNOWN) > 0

    def found(self, cell: int) -> None:
        chart = self._chart
        self._behind += any(cell + step in chart.dug for step in chart.steps)

    def worth(self, diamond: int) -> float:
        """The diamonds to expect from it, counting those that it may hide."""
        if not self._chart.around(diamond, UNKNOWN):
            return 1
        return 1 / (1 - min(0.75, (self._behind + 0.5) / (self._doors + 2)))

    def first(self, reach: float) -> tuple[int, int] | None:
        """The diamond to begin a trip with, and the cell to mine it from."""
        chart = self._chart
        best: tuple[float, int, int] | None = None
        free = (d for d in chart.home.diamonds if d not in self._claims.diamonds)
        for diamond in islice(free, SAMPLE):
            stand = chart.to_store.beside(diamond)
            if stand is None or 2 * (cost := chart.to_store.cost[stand]) > reach:
                continue
            score = -cost if self.hurry else cost
            if any(chart.regions.get(diamond + s, chart.home) is not chart.home for s in chart.steps):
                score += BRIDGE_BONUS
            if chart.around(diamond, UNKNOWN):
                score += DOOR_BONUS
            if best is None or score > best[0]:
                best = score, diamond, stand
        return best and best[1:]

    def plan(self, member: Member, reach: float) -> Thinking:
        """`reach` is the steps that there is time for, until it is back in the store."""
        chart = self._chart
        if member.cell == chart.store and not self._traffic_jammed(member):
            self._claims.book(member, [])
            if not (first := self.first(reach)):
                return None
            diamond, stand = first
            self._claims.book(member, self._trip(member, diamond, stand))
            route = chart.to_store.route(stand)
            route.appendleft(stand)
            route.reverse()
            route.popleft()
            member.outbound = True
            return Job(Task.DIG, route, diamond)
        return (yield from self._next(member, reach))

    def _traffic_jammed(self, member: Member) -> bool:
        return member.standoffs > 1

    def _trip(self, member: Member, first: int, stand: int) -> list[int]:
        chart = self._chart
        trip, load = [first], self.worth(first)
        for cost, cell, _ in islice(Search(chart, stand, 0, {}), THOUGHT // 4):
            if load > member.uses - 0.5 or (load >= self.share and cost > NEAR):
                break
            for step in chart.steps:
                diamond = cell + step
                if chart.grid[diamond] == DIAMOND and diamond not in self._claims.diamonds:
                    if diamond not in trip and len(trip) < member.uses:
                        trip.append(diamond)
                        load += self.worth(diamond)
        return trip

    def _next(self, member: Member, reach: float) -> Thinking:
        chart, owners = self._chart, self._claims.diamonds
        if not chart.home.diamonds:
            return None
        limit = float("inf") if self.unclaimed or member.trip else 30
        only = member.trip[0] if member.outbound and member.trip and not member.standoffs else None
        grid, ways, home = chart.grid, tuple(enumerate(chart.steps)), chart.to_store.cost
        search = Search(chart, member.cell, member.facing, self._traffic.tolls)
        best: tuple[float, int, int] | None = None
        count = 0
        here = home.get(member.cell, 0)
        for cost, cell, facing in search:
            count += 1
            if cost > min(reach, limit) or (best and cost * (1 - HOME_W) > best[0]):
                break
            if count % THOUGHT == 0:
                if best:
                    break
                yield
            for way, step in ways:
                if grid[diamond := cell + step] != DIAMOND or only not in (None, diamond):
                    continue
                steps = cost + TURNS[way - facing]
                back = home.get(cell, here)
                if steps + back > reach:
                    continue
                score = steps + HOME_W * (back - here)
                owner = owners.get(diamond, member)
                if owner is not member:
                    if max(len(owner.route), chart.blocks(owner.cell, diamond)) < steps + STEAL:
                        continue
                if member.uses == 1 and chart.around(diamond, UNKNOWN):
                    score += min(LAST_W * back, 20)
                if best is None or score < best[0]:
                    best = score, cell, diamond
        if best is None or grid[best[2]] != DIAMOND:
            self._claims.book(member, [])
            return None
        _, stand, diamond = best
        if diamond not in member.trip:
            self._claims.book(member, self._trip(member, diamond, stand) if not member.trip else [diamond, *member.trip][: member.uses])
        return Job(Task.DIG, search.route(stand), diamond, effort=count)
