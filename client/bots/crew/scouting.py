"""Which unknown cell to try next."""

from diamondmine.client.bots.crew.chart import EDGE, TURNS, UNKNOWN, Chart
from diamondmine.client.bots.crew.claims import Claims
from diamondmine.client.bots.crew.member import Job, Member, Task, Thinking
from diamondmine.client.bots.crew.search import THOUGHT, Search
from diamondmine.client.bots.crew.traffic import Traffic

OPEN_W = 0.5
ROCK_W = 2.0
DULL_W = 0.0
DULL_LOST = 10.0
STORE_W = 1.0
FAR_W = 0.0
EDGE_W = 8.0
LOOK_ON = 30
SLACK = 4
STEAL = 3


class Scouting:
    def __init__(self, chart: Chart, claims: Claims, traffic: Traffic) -> None:
        self._chart = chart
        self._claims = claims
        self._traffic = traffic
        self.hurry = False
        self.seek_exit = False

    def plan(self, member: Member, reach: float = float("inf"), behind: bool = False) -> Thinking:
        chart, probes = self._chart, self._claims.probes
        grid, ways = chart.grid, tuple(enumerate(chart.steps))
        region = chart.regions[member.cell]
        if not region.frontier:
            return None
        free = len(region.frontier) > len(probes) or not region.frontier <= probes.keys()
        if not free:
            reach = min(reach, 6)
        lost = region is not chart.home
        search = Search(chart, member.cell, member.facing, self._traffic.tolls)
        best: tuple[float, int, int] | None = None
        count = since = 0
        for cost, cell, facing in search:
            count += 1
            if cost > reach:
                break
            if best:
                since += 1
                if since > LOOK_ON or cost > best[0] + SLACK:
                    break
            if count % THOUGHT == 0:
                yield
            if behind and cell not in chart.dug:
                continue
            for way, step in ways:
                if grid[target := cell + step] == UNKNOWN:
                    steps = cost + TURNS[way - facing]
                    if target in probes and len(probes[target].route) < steps + STEAL:
                        continue
                    score = steps + self._reluctance(member, cell, target, lost)
                    if best is None or score < best[0]:
                        best = score, cell, target
        if best is None:
            return None
        return Job(Task.SCOUT, search.route(best[1]), best[2], effort=count)

    def _reluctance(self, member: Member, cell: int, target: int, lost: bool) -> float:
        chart = self._chart
        family = chart.family(target)
        rockiness = chart.rockiness[family]
        score = OPEN_W * chart.around(target, UNKNOWN) + ROCK_W * (1 - rockiness)
        if self.seek_exit:
            if family == EDGE:
                return 0
            x, y = chart.place(target)
            score += EDGE_W + min(x, y, chart.width - 1 - x, chart.height - 1 - y)
        if rockiness > 0.9:
            score += DULL_LOST if lost or self.hurry else DULL_W
        if lost:
            score += STORE_W * (chart.blocks(target, chart.store) - chart.blocks(member.cell, chart.store))
        elif FAR_W:
            costs = chart.to_store.cost
            score -= FAR_W * (costs.get(cell, 0) - costs.get(member.cell, 0))
        return score
