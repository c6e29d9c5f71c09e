"""Dijkstra's search over the known floor, counting turns."""

from collections import deque
from collections.abc import Container, Iterator, Mapping
from heapq import heappop, heappush

from diamondmine.client.bots.crew.chart import TURNS, Chart
from diamondmine.client.bots.foresight.odds import FLOOR

# The most cells that a miner searches in one step. A longer search goes on in the next.
THOUGHT = 2000


class Search:
    """Yields (cost, cell, facing on arrival), cheapest first, for as long as the caller reads on.

    `tolls` are added to the cost of entering a cell. `barred` cells are not entered.
    """

    def __init__(
        self,
        chart: Chart,
        start: int,
        facing: int,
        tolls: Mapping[int, int],
        barred: Container[int] = (),
    ) -> None:
        self._chart = chart
        self._start = start
        self._facing = facing
        self._tolls = tolls
        self._barred = barred
        self._came_from: dict[int, int] = {}

    def __iter__(self) -> Iterator[tuple[int, int, int]]:
        grid, tolls, barred = self._chart.grid, self._tolls, self._barred
        ways, came_from = tuple(enumerate(self._chart.steps)), self._came_from
        costs = {self._start: 0}
        heap = [(0, self._start, self._facing)]
        while heap:
            cost, cell, facing = reached = heappop(heap)
            if cost != costs[cell]:
                continue
            yield reached
            for way, step in ways:
                if grid[there := cell + step] == FLOOR and there not in barred:
                    offer = cost + 1 + TURNS[way - facing]
                    if there in tolls:
                        offer += tolls[there]
                    if there not in costs or offer < costs[there]:
                        costs[there], came_from[there] = offer, cell
                        heappush(heap, (offer, there, way))

    def route(self, cell: int) -> deque[int]:
        """The cells after the start, up to and including one that was yielded."""
        route: deque[int] = deque()
        while cell != self._start:
            route.appendleft(cell)
            cell = self._came_from[cell]
        return route
