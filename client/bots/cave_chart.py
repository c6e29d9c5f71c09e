"""What a cave file alone tells a hunter: the tunnels, and which of them have no way back."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from diamondmine.mazes.caves import CaveSystem


class CaveChart:
    """A region is a set of caves that all lead to each other. A set of caves is a bit mask."""

    def __init__(self, caves: CaveSystem) -> None:
        self.tunnels = {cave.number: cave.tunnels for cave in caves.caves}
        self.region: dict[int, int] = {}
        self._places = {number: place for place, number in enumerate(self.tunnels)}
        self._reach: dict[int, int] = {}
        for region, members in enumerate(_regions(self.tunnels)):
            self.region |= dict.fromkeys(members, region)
            self._reach[region] = self.mask(members)
            for onward in {self.region[end] for cave in members for end in self.tunnels[cave]}:
                self._reach[region] |= self._reach[onward]

    def mask(self, caves: Iterable[int]) -> int:
        return sum(1 << self._places[cave] for cave in caves)

    def reach(self, cave: int) -> int:
        """The caves that tunnels lead to from this one, itself included."""
        return self._reach[self.region[cave]]


chart_of = lru_cache(maxsize=4)(CaveChart)


def _regions(tunnels: Mapping[int, Sequence[int]]) -> Iterator[list[int]]:
    """Kosaraju's algorithm. Each region comes after all those that it leads to."""
    inward: dict[int, list[int]] = {cave: [] for cave in tunnels}
    for cave, ends in tunnels.items():
        for end in ends:
            inward[end].append(cave)
    seen: set[int] = set()
    order = [cave for start in tunnels for cave in _depth_first(inward, start, seen)]
    seen.clear()
    for start in reversed(order):
        if members := list(_depth_first(tunnels, start, seen)):
            yield members


def _depth_first(tunnels: Mapping[int, Sequence[int]], start: int, seen: set[int]) -> Iterator[int]:
    """The unseen caves that `start` leads to, each when all of its tunnels have been followed."""
    stack = [] if start in seen else [(start, iter(tunnels[start]))]
    seen.add(start)
    while stack:
        end = next((end for end in stack[-1][1] if end not in seen), None)
        if end is None:
            yield stack.pop()[0]
        else:
            seen.add(end)
            stack.append((end, iter(tunnels[end])))
