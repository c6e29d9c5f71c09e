"""A small neural network that corrects the rough price of each offer, in plain Python.

`python -m benchmarks.prices` fits its weights. A fact has several inputs, which level off at
different sizes. What a value of a fact adds to all the hidden units is packed into one integer, so
one addition adds them all. The correction is the first half of the units less the second half.
"""

import json
from functools import cache
from operator import getitem
from pathlib import Path

FILE = Path(__file__).with_name("weights.json")
# A fact's inputs are half of their most at these values.
REACHES = 3, 12, 50, 200
UNITS = 64
# A unit has three bytes. Its top byte counts in eighths of a step, and the file in 512ths.
EIGHTHS = 8
FILE_SCALE = 512
# A larger value counts as this, or a long countdown would fill the memory.
MOST_VALUE = 1000

# What an input of 1 multiplies a weight by.
_ONE = (EIGHTHS << 16) // FILE_SCALE
# Adding this makes every unit positive, with its zero at a top byte of 128, rounded to the nearest.
_ZERO = int.from_bytes(b"\x00\x80\x80" * UNITS, "little")
_ALL_UNITS = (1 << 24 * UNITS) - 1
# For each top byte, the unit's value, or 0 if that is negative.
_RECTIFIED = bytes(128) + bytes(range(128))

Facts = dict[str, int]
# For each fact of the "situation" and of an "offer", in the order in which they are told: a row of
# weights to the units for each of its inputs.
Weights = dict[str, dict[str, list[list[int]]]]


class _Fact(dict[int, int]):
    """What each value of one fact adds to the units. It is worked out when first needed."""

    def __init__(self, rows: list[list[int]]) -> None:
        packed = [sum([weight << 24 * unit for unit, weight in enumerate(row)]) for row in rows]
        self._rows = list(zip(REACHES, packed, strict=True))

    def __missing__(self, value: int) -> int:
        if abs(value) > MOST_VALUE:
            return self[MOST_VALUE if value > 0 else -MOST_VALUE]
        size = abs(value)
        self[value] = sum([round(_ONE * value / (size + half)) * row for half, row in self._rows])
        return self[value]


def _added(tables: list[_Fact], facts: Facts, start: int) -> int:
    # Many facts are 0, and even adding that would copy the sum.
    return sum(filter(None, map(getitem, tables, facts.values())), start)


class Network:
    def __init__(self, weights: Weights) -> None:
        self._situation = [_Fact(rows) for rows in weights["situation"].values()]
        self._offer = [_Fact(rows) for rows in weights["offer"].values()]

    def corrections(self, situation: Facts, offers: list[Facts]) -> list[float]:
        """Returns the steps to add to the price of each offer."""
        shared = _added(self._situation, situation, _ZERO)
        corrections = []
        for offer in offers:
            total = _added(self._offer, offer, shared) & _ALL_UNITS
            units = total.to_bytes(3 * UNITS, "little")[2::3].translate(_RECTIFIED)
            corrections.append((sum(units[: UNITS // 2]) - sum(units[UNITS // 2 :])) / EIGHTHS)
        return corrections


@cache
def fitted_network() -> Network:
    return Network(json.loads(FILE.read_bytes()))
