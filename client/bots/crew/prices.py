"""A small neural network that corrects the rough price of each offer, in plain Python.

`python -m benchmarks.prices` fits its weights. A fact has two inputs, which level off at different
sizes. What a value of a fact adds to all the hidden units is packed into one integer, so one
addition adds them all. The correction is the first half of the units less the second half.
"""

import json
from functools import cache
from operator import getitem
from pathlib import Path

from diamondmine.client.bots.crew.facts import CrewFacts, MinerFacts, OfferFacts

FILE = Path(__file__).with_name("weights.json")
# The typical size of each fact, by its name, in the order in which they are told.
SIZES = {
    f"{facts.__name__}.{name}": size
    for facts in (CrewFacts, MinerFacts, OfferFacts)
    for name, size in facts._field_defaults.items()
}
# A fact's inputs are half of their most at these multiples of its typical size.
REACHES = 1, 4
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

# For each fact, and for "bias": a row of weights to the units for each of its inputs.
Weights = dict[str, list[list[int]]]


def _packed(row: list[int]) -> int:
    return sum([weight << 24 * unit for unit, weight in enumerate(row)])


class _Fact(dict[int, int]):
    """What each value of one fact adds to the units. It is worked out when first needed."""

    def __init__(self, rows: list[list[int]], size: int) -> None:
        self._rows = {reach * size: _packed(row) for reach, row in zip(REACHES, rows, strict=True)}

    def __missing__(self, value: int) -> int:
        if abs(value) > MOST_VALUE:
            return self[MOST_VALUE if value > 0 else -MOST_VALUE]
        rows = self._rows.items()
        self[value] = sum([round(_ONE * value / (abs(value) + half)) * row for half, row in rows])
        return self[value]


def _added(facts: list[_Fact], values: tuple[int, ...], start: int) -> int:
    # Many facts are 0, and even adding that would copy the sum.
    return sum(filter(None, map(getitem, facts, values)), start)


class Network:
    def __init__(self, weights: Weights) -> None:
        facts = [_Fact(weights[name], size) for name, size in SIZES.items()]
        self._shared = facts[: -len(OfferFacts._fields)]
        self._own = facts[-len(OfferFacts._fields) :]
        self._bias = _ZERO + _ONE * _packed(weights["bias"][0])

    def corrections(
        self, crew: CrewFacts, miner: MinerFacts, offers: list[OfferFacts]
    ) -> list[float]:
        """Returns the steps to add to the price of each offer."""
        shared = _added(self._shared, crew + miner, self._bias)
        corrections = []
        for offer in offers:
            total = _added(self._own, offer, shared) & _ALL_UNITS
            units = total.to_bytes(3 * UNITS, "little")[2::3].translate(_RECTIFIED)
            corrections.append((sum(units[: UNITS // 2]) - sum(units[UNITS // 2 :])) / EIGHTHS)
        return corrections


@cache
def fitted_network() -> Network:
    return Network(json.loads(FILE.read_bytes()))
