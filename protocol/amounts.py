"""How many diamonds a generated maze gets: a number, or a share of its floor such as "35%"."""

import re
from typing import Annotated

from msgspec import Meta

SHARE_PATTERN = r"^([0-9]{1,2}(\.[0-9]{1,4})?|100)%$"
SHARE_WORDS = 'a whole number, or a share of the floor such as "35%"'

Share = Annotated[str, Meta(pattern=SHARE_PATTERN)]
Amount = int | str


def fraction_of(share: str) -> float:
    """Returns 0.35 for "35%". Raises ValueError if the text is no share."""
    if not re.match(SHARE_PATTERN, share):
        raise ValueError(f"it must be {SHARE_WORDS}")
    return round(float(share.strip().removesuffix("%")) / 100, 6)


def share_of(fraction: float) -> str:
    """Returns "35%" for 0.35."""
    return f"{round(100 * fraction, 4):g}%"


def count_of(amount: Amount, floor_cells: int) -> int:
    """Returns the diamonds for a floor of this size. A share above 0% gives at least one."""
    if not isinstance(amount, str):
        return amount
    fraction = fraction_of(amount)
    return max(1, round(fraction * floor_cells)) if fraction else 0
