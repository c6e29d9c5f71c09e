"""Dijkstra's search over the known floor, counting turns."""

from collections import deque
from collections.abc import Callable, Iterator
from heapq import heappop, heappush

from diamondmine.client.bots.charting.chart import TURNS, Chart
from diamondmine.client.bots.foresight.odds import FLOOR


class Search:
    """Spreads from a cell. `tolls` are added to the cost of entering a cell."""

    def __init__(self, chart: Chart, start: int, facing: int, tolls: dict[int, int]) -> None:
        self._chart = chart
        self._start = start
        self._facing = facing
        self._tolls = tolls
        self._came_from: dict[int, int] = {}

    def cells(
        self, barred: int = 0, onward: Callable[[int], int] | None = None
    ) -> Iterator[tuple[int, int, int]]:
        """Yields (cost, cell, facing on arrival), cheapest first, and never enters `barred`.

        With a guess at the cost `onward` from a cell, the order is that of the two together.
        """
        grid, tolls, came_from = self._chart.grid, self._tolls, self._came_from
        ways, costs = self._chart.ways, {self._start: 0}
        heap = [(0, self._start, self._facing, 0)]
        while heap:
            _, cell, facing, cost = heappop(heap)
            if cost != costs[cell]:
                continue
            yield cost, cell, facing
            for way, step in ways:
                if grid[there := cell + step] == FLOOR and there != barred:
                    offer = cost + 1 + TURNS[way - facing]
                    if there in tolls:
                        offer += tolls[there]
                    if there not in costs or offer < costs[there]:
                        costs[there], came_from[there] = offer, cell
                        order = offer + onward(there) if onward else offer
                        heappush(heap, (order, there, way, offer))

    def has_reached(self, cell: int) -> bool:
        return cell in self._came_from

    def route(self, cell: int) -> deque[int]:
        """The cells after the start, up to and including one that was yielded."""
        route: deque[int] = deque()
        while cell != self._start:
            route.appendleft(cell)
            cell = self._came_from[cell]
        return route
