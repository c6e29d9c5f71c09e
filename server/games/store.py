"""The tool store: its shelf, and the mending of broken tools."""

from heapq import heappop, heappush
from random import Random

from diamondmine.protocol.actions import MAX_MENDING_MS, TOOL_USES
from diamondmine.protocol.chance import below

HAMMER, CHISEL = 0, 1


class Store:
    """A tool is its number of uses left, and its kind is HAMMER or CHISEL."""

    def __init__(self, hammers: int, chisels: int, chance: Random) -> None:
        # Sorted, so that the least worn is last.
        self.shelves = ([TOOL_USES] * hammers, [TOOL_USES] * chisels)
        # A heap of (the time it is mended, its kind).
        self.mending: list[tuple[int, int]] = []
        self._chance = chance

    def take_back(self, kind: int, uses: int, now: int) -> None:
        if uses:
            self.shelves[kind].append(uses)
            self.shelves[kind].sort()
        else:
            heappush(self.mending, (now + below(self._chance, MAX_MENDING_MS + 1), kind))
            self.mend_until(now)

    def mend_until(self, now: int) -> None:
        while self.mending and self.mending[0][0] <= now:
            self.shelves[heappop(self.mending)[1]].append(TOOL_USES)
