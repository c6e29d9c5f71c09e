"""A small neural network in plain Python. benchmarks/foresight.py fits its weights.

Each input is a fact that holds or does not. A fact's weights to all the hidden units are packed
into one integer, so one addition adds them all. Each output is one group of units less another.
"""

import json
from functools import cache
from pathlib import Path

FILE = Path(__file__).with_name("weights.json")
# Where the groups of units start and end. A unit has 16 bits, and its top byte counts in twelfths.
GROUPS = 0, 24, 48, 56, 64, 72, 80, 92, 104
TWELFTHS = 12
# What each output is when no unit is active.
USUAL = 0, -2, -3, -4.5

# Adding this makes every unit positive, with its zero at a top byte of 128, rounded to the nearest.
_ZERO = int.from_bytes(b"\x80\x80" * GROUPS[-1] + b"\x01", "little")
_BYTES = 2 * GROUPS[-1] + 1
# For each top byte, the unit's value, or 0 if that is negative.
_RECTIFIED = bytes(128) + bytes(range(128))


@cache
def weights() -> list[int]:
    """For each fact. The file has them in sixteenths of a twelfth."""
    rows = json.loads(FILE.read_bytes())
    return [sum(weight << 16 * unit + 4 for unit, weight in enumerate(row)) for row in rows]


def outputs(total: int) -> tuple[float, float, float, float]:
    """From the sum of the weights of the facts that hold. It spells out GROUPS, for speed."""
    packed = (total + _ZERO).to_bytes(_BYTES, "little")
    top_bytes = packed[1::2]
    units = top_bytes.translate(_RECTIFIED)
    return (
        (sum(units[:24]) - sum(units[24:48])) / TWELFTHS,
        (sum(units[48:56]) - sum(units[56:64])) / TWELFTHS + USUAL[1],
        (sum(units[64:72]) - sum(units[72:80])) / TWELFTHS + USUAL[2],
        (sum(units[80:92]) - sum(units[92:])) / TWELFTHS + USUAL[3],
    )
