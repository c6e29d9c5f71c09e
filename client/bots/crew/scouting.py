"""Which unknown cell to try next."""

from collections import deque
from heapq import heappop, heappush
from math import inf

from diamondmine.client.bots.crew.chart import FLOOR, ROCK, TURNS, UNKNOWN, Chart
from diamondmine.client.bots.crew.claims import Claims
from diamondmine.client.bots.crew.member import Job, Member, Task, Thinking
from diamondmine.client.bots.crew.odds import DULL, EDGE
from diamondmine.client.bots.crew.search import THOUGHT, Search
from diamondmine.client.bots.crew.traffic import Traffic

OPEN_W = 0.175
OPEN_R = 0.288
FLOOR_W = 0.16
ROCK_W = 1.082
SCRAP_W = 0.974
SCRAP_E = 0.023
TURN_W = 0.763
DULL_0 = -1.8
DULL_SCOUTS = 6.0
DULL_LADEN = 5.705
DULL_LOST = 4.0
DULL_LOST0 = -1.0
DULL_HURRY = 10.0
STORE_W = 0.626
FAR_W = 0.151
FAR_X = 0.075
EDGE_W = 4.0
EDGE_D = 0.5
LOOK_ON = 40
SLACK = 0.725
STEAL = 5.599
HOPE_CELLS = 200
HOPE_0 = 0.5
HOPE_W = 2.0
HOPE_H = 2.5
DUG_W = 2.221
DUG_L = 3.0
DUG_V = 15.0


class Scouting:
    def __init__(self, chart: Chart, claims: Claims, traffic: Traffic) -> None:
        self._chart = chart
        self._claims = claims
        self._traffic = traffic
        self.hurry = False
        self.seek_exit = False
        self.spare = 0.0
        self.vein = 0.0

    def plan(self, member: Member, reach: float = inf) -> Thinking:
        chart, probes = self._chart, self._claims.probes
        grid, ways = chart.grid, tuple(enumerate(chart.steps))
        region = chart.regions[member.cell]
        if not region.frontier:
            return None
        free = len(region.frontier) > len(probes) or not region.frontier <= probes.keys()
        if not free:
            reach = min(reach, 10)
        lost = region is not chart.home
        dull = DULL_0 + self.spare * (DULL_SCOUTS + DULL_LADEN * member.laden + DULL_LOST * lost) + DULL_LOST0 * lost + DULL_HURRY * self.hurry
        search = Search(chart, member.cell, member.facing, self._traffic.tolls)
        best: tuple[int, int] | None = None
        least = reach
        count = since = 0
        for cost, cell, facing in search:
            count += 1
            if cost > least + SLACK:
                break
            if best:
                since += 1
                if since > LOOK_ON:
                    break
            if count % THOUGHT == 0:
                yield
            unknown = [(way, cell + step) for way, step in ways if grid[cell + step] == UNKNOWN]
            if not unknown:
                continue
            base = cost + self._bearing(member, cell, lost) - DUG_W * (cell in chart.dug)
            rocks = [chart.odds.rock(*chart.place(target)) for _, target in unknown]
            walls = sum(rocks)
            for (way, target), rock in zip(unknown, rocks, strict=True):
                turns = TURNS[way - facing]
                if target in probes and len(probes[target].route) < cost + turns + STEAL:
                    continue
                score = base + TURN_W * turns + (OPEN_W * (1 - rock) + OPEN_R * rock) * chart.around(target, UNKNOWN) + FLOOR_W * (chart.around(target, FLOOR) - 1)
                score += (1 - rock) * (ROCK_W + SCRAP_W * (walls - rock) + SCRAP_E * (len(unknown) - 1))
                if rock > DULL:
                    score += dull
                elif member.uses and cell in chart.dug:
                    score -= DUG_L + DUG_V * self.vein
                if self.seek_exit:
                    x, y = chart.place(target)
                    inland = min(x, y, chart.width - 1 - x, chart.height - 1 - y)
                    score += EDGE_W + EDGE_D * inland if inland else -dull * (rock > DULL)
                if score < least:
                    least, best = score, (cell, target)
        if best is None:
            return None
        return Job(Task.SCOUT, search.route(best[0]), best[1], effort=count)

    def make_for(self, member: Member, goal: int) -> Job | None:
        """The next cell to try on the most hopeful way to a known cell in another region."""
        chart = self._chart
        grid, ways, regions = chart.grid, tuple(enumerate(chart.steps)), chart.regions
        there = regions.get(goal)
        costs, came_from = {member.cell: 0.0}, {member.cell: member.cell}
        heap = [(0.0, 0.0, member.cell, member.facing)]
        nearest = inf, member.cell
        for _ in range(HOPE_CELLS):
            if not heap:
                return None
            _, cost, cell, facing = heappop(heap)
            if cost > costs[cell]:
                continue
            left = chart.blocks(cell, goal)
            if left == 1 or (there and regions.get(cell) is there):
                nearest = 0, cell
                break
            if grid[cell] == UNKNOWN:
                nearest = min(nearest, (left, cell))
            for way, step in ways:
                beside = cell + step
                offer = cost + 1 + TURNS[way - facing]
                if grid[beside] == UNKNOWN:
                    rock = min(0.95, chart.odds.rock(*chart.place(beside)))
                    offer += HOPE_0 + HOPE_W * rock / (1 - rock)
                elif grid[beside] != FLOOR:
                    continue
                if offer < costs.get(beside, inf):
                    costs[beside], came_from[beside] = offer, cell
                    heappush(heap, (offer + HOPE_H * chart.blocks(beside, goal), offer, beside, way))
        way_back = [nearest[1]]
        while way_back[-1] != member.cell:
            way_back.append(came_from[way_back[-1]])
        route: deque[int] = deque()
        for cell in reversed(way_back[:-1]):
            if grid[cell] == UNKNOWN:
                probe = self._claims.probes.get(cell)
                return None if probe and len(probe.route) <= len(route) else Job(Task.SCOUT, route, cell)
            route.append(cell)
        return None

    def _bearing(self, member: Member, cell: int, lost: bool) -> float:
        chart = self._chart
        if lost:
            return STORE_W * (chart.blocks(cell, chart.store) - chart.blocks(member.cell, chart.store))
        home, out = chart.to_store.cost, chart.to_exit.cost
        return FAR_W * (home.get(member.cell, 0) - home.get(cell, 0)) + FAR_X * (out.get(member.cell, 0) - out.get(cell, 0))
