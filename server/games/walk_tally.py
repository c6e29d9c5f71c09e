"""Counts a walker's visits in square tiles, at a fraction of the cost of a key for each."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import compress, groupby

# A tile is a list of counts by avenue and then street. It has a rim, whose counts stay 0, so that
# a step is one addition to an index and one look to see whether it has left the tile.
_SIDE = 64
_WIDTH = _SIDE + 2
_IS_RIM = [not (0 < a <= _SIDE and 0 < s <= _SIDE) for a in range(_WIDTH) for s in range(_WIDTH)]
# The start is in the middle of a tile, where most short walks stay.
_MIDDLE = _SIDE // 2


class Tally:
    """Avenues and streets are counted from the start. A step is an index into `offsets`."""

    def __init__(self, offsets: Sequence[tuple[int, int]]) -> None:
        self._strides = [avenues * _WIDTH + streets for avenues, streets in offsets]
        self._tiles: dict[tuple[int, int], list[int]] = {}
        self._corner, self._index = _locate(0, 0)

    def follow(self, steps: bytes) -> None:
        strides, is_rim, tile, index = self._strides, _IS_RIM, self._tile(), self._index
        for step in steps:
            index += strides[step]
            if is_rim[index]:
                self._index = index
                self._corner, index = _locate(*self.end())
                tile = self._tile()
            tile[index] += 1
        self._index = index

    def end(self) -> tuple[int, int]:
        (avenue, street), index = self._corner, self._index
        return avenue + index // _WIDTH, street + index % _WIDTH

    def count(self, avenue: int, street: int) -> int:
        corner, index = _locate(avenue, street)
        return self._tiles[corner][index] if corner in self._tiles else 0

    def unique(self) -> int:
        return sum(len(tile) - tile.count(0) for tile in self._tiles.values())

    def avenues(self, least: int) -> Iterator[tuple[int, "array[int]", "array[int]"]]:
        """Each avenue in order, its streets visited `least` times or more, and their counts."""
        for first_avenue, corners in groupby(sorted(self._tiles), key=lambda corner: corner[0]):
            band = [(corner[1], self._tiles[corner]) for corner in corners]
            streets = [street for first, _ in band for street in range(first, first + _WIDTH)]
            for row in range(1, _SIDE + 1):
                counts: list[int] = []
                for _, tile in band:
                    counts += tile[row * _WIDTH : (row + 1) * _WIDTH]
                if any(counts):
                    kept = [count >= least for count in counts]
                    found = array("q", compress(streets, kept)), array("q", compress(counts, kept))
                    yield first_avenue + row, *found

    def _tile(self) -> list[int]:
        if self._corner not in self._tiles:
            self._tiles[self._corner] = [0] * len(_IS_RIM)
        return self._tiles[self._corner]


def _locate(avenue: int, street: int) -> tuple[tuple[int, int], int]:
    """The intersection at index 0 of the tile that holds this one, and this one's index."""
    row, column = (avenue + _MIDDLE) % _SIDE + 1, (street + _MIDDLE) % _SIDE + 1
    return (avenue - row, street - column), row * _WIDTH + column
