"""The places on the maze's edge where the exit may still be. It orders the search, no more."""

_UNTRIED = 1


class Edge:
    def __init__(self, width: int, height: int) -> None:
        self._width, self._height = width, height
        # North, south, west and east. No way leads to a corner of a walled maze.
        self._sides = [
            bytearray(0 < along < length - 1 for along in range(length))
            for length in (width, width, height, height)
        ]
        self.untried = sum(map(sum, self._sides))
        self._distances: dict[tuple[int, int], int] = {}

    def see(self, x: int, y: int, rock: bool) -> None:
        """A place is ruled out once it is seen, or once the cell before it is known to be rock."""
        for side, inland, along in self._bearings(x, y):
            if inland <= rock and side[along]:
                side[along] = 0
                self.untried -= 1
                self._distances.clear()

    def distance(self, x: int, y: int) -> int:
        """The blocks to the nearest such place."""
        if (x, y) not in self._distances:
            least = self._width + self._height
            for side, inland, along in self._bearings(x, y):
                if inland < least:
                    for place in (side.find(_UNTRIED, along), side.rfind(_UNTRIED, 0, along)):
                        if place >= 0:
                            least = min(least, inland + abs(place - along))
            self._distances[x, y] = least
        return self._distances[x, y]

    def _bearings(self, x: int, y: int) -> tuple[tuple[bytearray, int, int], ...]:
        """Each side, how far the cell is from it, and how far along it."""
        north, south, west, east = self._sides
        right, below = self._width - 1 - x, self._height - 1 - y
        return (north, y, x), (south, below, x), (west, x, y), (east, right, y)
