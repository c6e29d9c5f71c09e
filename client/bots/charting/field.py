"""The way to one place from everywhere, repaired as the chart grows."""

from collections import deque
from collections.abc import Container
from heapq import heappop, heappush

_ANY_WAY = -1


class Field:
    """A tree of cheapest known ways to a root, counting turns.

    Costs only ever fall, so the tree is sound at every moment and repairs can be put off.
    Miners who follow the same tree never meet head-on.
    """

    def __init__(self, steps: tuple[int, ...], floor: Container[int]) -> None:
        self.root = 0
        self.cost: dict[int, int] = {}
        self._steps = steps
        self._floor = floor
        # The facing with which to leave each cell.
        self._way: dict[int, int] = {}
        self._stale: list[tuple[int, int]] = []

    def plant(self, root: int) -> None:
        self.root, self.cost[root], self._way[root] = root, 0, _ANY_WAY
        self._stale.append((0, root))

    def add(self, cell: int) -> None:
        """The cell has turned out to be floor."""
        offers = [
            (self.cost[cell + step] + self._toll(way, cell + step), way)
            for way, step in enumerate(self._steps)
            if cell + step in self.cost
        ]
        if offers:
            self.cost[cell], self._way[cell] = min(offers)
            heappush(self._stale, (self.cost[cell], cell))

    def repair(self, effort: int) -> int:
        """Pass savings on through at most `effort` cells. Returns the effort left over."""
        costs, stale = self.cost, self._stale
        while stale and effort:
            effort -= 1
            cost, cell = heappop(stale)
            if cost != costs[cell]:
                continue
            for way, step in enumerate(self._steps):
                if (before := cell - step) in self._floor:
                    offer = cost + self._toll(way, cell)
                    if offer < costs.get(before, offer + 1):
                        costs[before], self._way[before] = offer, way
                        heappush(stale, (offer, before))
        return effort

    def route(self, cell: int) -> deque[int]:
        """The cells after this one, up to and including the root."""
        route: deque[int] = deque()
        while (way := self._way[cell]) != _ANY_WAY:
            cell += self._steps[way]
            route.append(cell)
        return route

    def beside(self, cell: int) -> int | None:
        """The neighbour of a cell that is nearest to the root, if the tree reaches any."""
        reached = [cell + step for step in self._steps if cell + step in self.cost]
        return min(reached, key=self.cost.__getitem__, default=None)

    def _toll(self, way: int, into: int) -> int:
        return 1 if self._way[into] in (way, _ANY_WAY) else 2
