"""How large things may be. maze.xsd and docs/files.md repeat these."""

from diamondmine.mazes.errors import Fault
from diamondmine.protocol.text import printable

MAX_BYTES = 4 * 1024 * 1024
MAX_SIDE = 1024
MAX_TOOLS = 1024
MIN_CAVES, MAX_CAVES = 6, 10_000
MAX_TUNNELS = 100
MAX_NAME = 100


def check_size(width: int, height: int, line: int) -> None:
    if max(width, height) > MAX_SIDE:
        raise Fault(
            line,
            f"the maze is {width}x{height} cells",
            f"cut it down to {MAX_SIDE}x{MAX_SIDE} at most",
        )


def tidy_name(name: str) -> str:
    """On one line, printable and of bounded length. Tidying it again changes nothing."""
    return printable(" ".join(name.split(maxsplit=MAX_NAME)), MAX_NAME)
