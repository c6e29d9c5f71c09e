"""Reads micromouse mazes drawn in text. Each post, wall and square becomes one cell."""

import re
from collections.abc import Sequence
from itertools import dropwhile

from diamondmine.mazes.errors import Flaw, quoted
from diamondmine.mazes.formats.decoding import Line, shared_indent
from diamondmine.mazes.furnishing import FloorPlan
from diamondmine.mazes.limits import check_size
from diamondmine.mazes.maze import EMPTY, ROCK, STORE

TOP_WALL = re.compile(r"\s*+[oO+](?:-++| \. |   )[oO+]")

_GOAL = "G"
_POSTS = dict.fromkeys("oO+", ROCK)
_ACROSS = {"---": ROCK, " . ": ROCK, "   ": EMPTY}
_UPRIGHT = {"|": ROCK, ".": ROCK, " ": EMPTY}
_SQUARES = {"   ": EMPTY} | {
    f"{letter:{side}3}": mark
    for mark in (STORE, _GOAL)
    for letter in (mark, mark.lower())
    for side in "<^>"
}
# For lines of posts and lines of squares: the narrow pieces, the wide ones and how to write them.
_PIECES = (
    (_POSTS, _ACROSS, "between posts (o or +), write '---' for a wall or three spaces for none"),
    (_UPRIGHT, _SQUARES, "write | or a space under each post, and between them only S or G"),
)


def read_micromouse(lines: Sequence[Line]) -> FloorPlan:
    drawn = dropwhile(_is_title, lines)
    lines = [Line(number, text.expandtabs()) for number, text in drawn if text.strip()]
    indent = len(shared_indent(lines))
    length = len(lines[0].text.rstrip()) - indent
    check_size(length // 2 + 1, len(lines), lines[0].number)
    if length % 4 != 1:
        raise Flaw(
            lines[0].number,
            f"the top wall has {length} characters",
            "draw a micromouse maze with four to a square and a last post, as in +---+---+",
        )
    rows = [_row(line, indent, length, index) for index, line in enumerate(lines)]
    if len(rows) < 3 or len(rows) % 2 == 0:
        raise Flaw(lines[-1].number, "the bottom wall is missing", "end with a line of posts")
    goals = [(mark.start(), y) for y, row in enumerate(rows) for mark in re.finditer(_GOAL, row)]
    # Of several starts, the first is the store.
    before, store, after = "\n".join(rows).replace(_GOAL, EMPTY).partition(STORE)
    return FloorPlan((before + store + after.replace(STORE, EMPTY)).split("\n"), goals)


def _is_title(line: Line) -> bool:
    return not (TOP_WALL.match(line.text) or "|" in line.text or "--" in line.text)


def _row(line: Line, indent: int, length: int, index: int) -> str:
    narrow, wide, cure = _PIECES[index % 2]
    text = line.text[indent:].rstrip()
    # Editors trim the spaces that stand for a gap in the right-hand wall.
    padded = text.ljust(length)
    cells = []
    for x in range(length // 2 + 1):
        start, size, pieces = (2 * x - 1, 3, wide) if x % 2 else (2 * x, 1, narrow)
        if (piece := padded[start : start + size]) not in pieces:
            raise Flaw(line.number, f"found {quoted(piece)} at column {indent + start + 1}", cure)
        cells.append(pieces[piece])
    if len(text) > length:
        cause = f"the line has {len(text)} characters, but the top wall has {length}"
        raise Flaw(line.number, cause, "make them agree")
    return "".join(cells)
