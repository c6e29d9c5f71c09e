"""How large things may be. maze.xsd and docs/reference/files.md repeat these."""

import re

from diamondmine.mazes.errors import Flaw
from diamondmine.protocol.text import printable

MAX_BYTES = 4 * 1024 * 1024
MAX_SIDE = 1024
MAX_TOOLS = 1024
MIN_CAVES, MAX_CAVES = 6, 10_000
MAX_TUNNELS = 100
MAX_NAME = 100

# Soft hyphens, joiners and direction marks belong to ordinary text, so they leave no `?` behind.
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\ufeff]")


def check_size(width: int, height: int, line: int) -> None:
    if max(width, height) > MAX_SIDE:
        raise Flaw(
            line,
            f"the maze is {width}x{height} cells",
            f"cut it down to {MAX_SIDE}x{MAX_SIDE} at most",
        )


def tidy_name(name: str) -> str:
    """On one line, printable and of bounded length. Tidying it again changes nothing."""
    words = _INVISIBLE.sub("", name[: 10 * MAX_NAME]).split()
    return printable(" ".join(words), MAX_NAME)
