"""Making for a place that is known, through maze that is not: A* that hopes for the best."""

from collections import deque
from heapq import heappop, heappush
from math import inf

from diamondmine.client.bots.crew.chart import TURNS, Chart
from diamondmine.client.bots.crew.member import Job, Member, Task
from diamondmine.client.bots.foresight.odds import FLOOR, UNKNOWN

# The cells searched. From afar the way is mostly guesswork, and a short search does as well.
MOST_CELLS = 70
AFAR = 30
CELLS_FROM_AFAR = 30
# An unknown cell costs this much more than floor, and this much again for each 1:1 odds of rock.
UNKNOWN_TOLL = 0.5
ROCK_TOLL = 4.0
MOST_ROCK = 0.95
# The steps to expect for each block as the crow flies.
WINDING = 2.8


def beeline(chart: Chart, member: Member, goal: int) -> Job | None:
    """A probe of the first unknown cell on the most hopeful way to the goal or its region."""
    way = _hopeful_way(chart, member, goal)
    for index, cell in enumerate(way):
        if chart.grid[cell] == UNKNOWN:
            return Job(Task.SCOUT, deque(way[:index]), cell)
    return None


def _hopeful_way(chart: Chart, member: Member, goal: int) -> list[int]:
    grid, region = chart.grid, chart.regions.get(goal)
    costs, came_from = {member.cell: 0.0}, {}
    heap = [(0.0, 0.0, member.cell, member.facing)]
    nearest = inf, member.cell
    for _ in range(CELLS_FROM_AFAR if chart.blocks(member.cell, goal) > AFAR else MOST_CELLS):
        if not heap:
            return []
        _, cost, cell, facing = heappop(heap)
        if cost > costs[cell]:
            continue
        left = chart.blocks(cell, goal)
        if left == 1 or (region and chart.regions.get(cell) is region):
            nearest = 0, cell
            break
        if grid[cell] == UNKNOWN:
            nearest = min(nearest, (left, cell))
        for way, beside in enumerate(chart.neighbours(cell)):
            offer = cost + 1 + TURNS[way - facing]
            if grid[beside] == UNKNOWN:
                rock = min(MOST_ROCK, chart.odds(beside).rock)
                offer += UNKNOWN_TOLL + ROCK_TOLL * rock / (1 - rock)
            elif grid[beside] != FLOOR:
                continue
            if offer < costs.get(beside, inf):
                costs[beside], came_from[beside] = offer, cell
                heappush(heap, (offer + WINDING * chart.blocks(beside, goal), offer, beside, way))
    way_back, cell = [], nearest[1]
    while cell != member.cell:
        way_back.append(cell)
        cell = came_from[cell]
    return way_back[::-1]
