"""Where the walkers of a race have been so far, on a map with west to the left."""

from collections import Counter
from itertools import accumulate
from math import ceil

from diamondmine.protocol.replies import WalkResult

# By the digits of a path, clockwise from north: to the right, and down.
_RIGHT = dict(zip("01234567", (0, 1, 1, 1, 0, -1, -1, -1), strict=True))
_DOWN = dict(zip("01234567", (-1, -1, 0, 1, 1, 1, 0, -1), strict=True))

Spot = tuple[int, int]


class Trails:
    """A spot is blocks right of and down from the start. A plot is a spot on the map."""

    def __init__(self, result: WalkResult) -> None:
        self._paths = [walker["path"] for walker in result["walkers"]]
        self._left, self.across = self._reach(_RIGHT)
        self._top, self.down = self._reach(_DOWN)
        self._scale, self._steps = (1, 1), 0
        self._rewind()

    def scale_for(self, width: int, height: int) -> int:
        """The fewest blocks to a plot at which the whole race fits that many plots."""
        return max(ceil(self.across / max(width, 1)), ceil(self.down / max(height, 1)))

    def plot(self, spot: Spot) -> Spot:
        return (spot[0] - self._left) // self._scale[0], (spot[1] - self._top) // self._scale[1]

    def walk_to(self, steps: int, scale: tuple[int, int]) -> None:
        """`scale` is the blocks across and down one plot."""
        if steps < self._steps or scale != self._scale:
            self._scale = scale
            self._rewind()
        for walker, path in enumerate(self._paths):
            (x, y), part = self.spots[walker], path[self._steps : steps]
            xs = list(accumulate(map(_RIGHT.__getitem__, part), initial=x))
            ys = list(accumulate(map(_DOWN.__getitem__, part), initial=y))
            self.spots[walker] = xs[-1], ys[-1]
            self.visits[walker].update(map(self.plot, zip(xs[1:], ys[1:], strict=True)))
        self._steps = steps

    def _rewind(self) -> None:
        self._steps = 0
        self.spots: list[Spot] = [(0, 0)] * len(self._paths)
        self.visits: list[Counter[Spot]] = [Counter() for _ in self._paths]

    def _reach(self, moves: dict[str, int]) -> tuple[int, int]:
        """The least that any walker reaches one way, and the blocks from there to the most."""
        reached = {0}
        for path in self._paths:
            reached.update(accumulate(map(moves.__getitem__, path)))
        return min(reached), max(reached) - min(reached) + 1
