"""A round of a few diamonds, from where a miner stands. All but the last end at the store."""

from collections.abc import Callable
from itertools import pairwise, permutations

from diamondmine.client.bots.crew.chart import Chart


class Tour:
    """Grown by cheapest insertion. Distances come from a short search round each stop."""

    def __init__(self, chart: Chart, start: int, near: dict[int, int], returns: bool) -> None:
        self.returns = returns
        self._chart = chart
        self._start = start
        self._near = {start: near}
        self._depths: dict[int, float] = {
            chart.store: 0,
            start: chart.to_store.cost.get(start, 0),
        }
        self.stops: list[int] = []
        self.steps = self._depths[start] if returns else 0

    def depth(self, cell: int) -> float:
        """The steps from a stop to the store."""
        if cell not in self._depths:
            self._depths[cell] = self._chart.depth(cell)
        return self._depths[cell]

    def gap(self, one: int, other: int) -> float:
        """What no search has measured is taken to be by way of the store."""
        if other == self._chart.store and not self.returns:
            return 0
        if other in self._near.get(one, ()):
            return self._near[one][other]
        if one in self._near.get(other, ()):
            return self._near[other][one]
        return self.depth(one) + self.depth(other)

    def candidates(self) -> list[int]:
        found = dict.fromkeys(diamond for near in self._near.values() for diamond in near)
        return [diamond for diamond in found if diamond not in self.stops]

    def detour(self, diamond: int) -> tuple[float, int]:
        """The steps that this diamond would add, and where in the tour."""
        legs = pairwise((self._start, *self.stops, self._chart.store))
        return min(
            (self.gap(a, diamond) + self.gap(diamond, b) - self.gap(a, b), index)
            for index, (a, b) in enumerate(legs)
        )

    def add(self, diamond: int, near: dict[int, int]) -> None:
        extra, index = self.detour(diamond)
        self.stops.insert(index, diamond)
        self.steps += extra + 2
        self._near[diamond] = near

    def best_order(self, regret: Callable[[int, int], float]) -> list[int]:
        """`regret` is the cost, beyond the walk, of having a diamond at a place in the order."""
        ends = self._start, self._chart.store
        gaps = {(a, b): self.gap(a, b) for a in (*ends, *self.stops) for b in (*ends, *self.stops)}
        regrets = {(i, d): regret(i, d) for i in range(len(self.stops)) for d in self.stops}

        def cost(order: tuple[int, ...]) -> float:
            walk = sum(map(gaps.__getitem__, pairwise((ends[0], *order, ends[1]))))
            return walk + sum(map(regrets.__getitem__, enumerate(order)))

        return list(min(permutations(self.stops), key=cost))
