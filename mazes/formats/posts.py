"""Reads mazes drawn like +--+--+, as for micromouse. Each post, wall and square is one cell."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import dropwhile, pairwise

from diamondmine.mazes.errors import Flaw, quoted
from diamondmine.mazes.formats.decoding import Line, shared_indent
from diamondmine.mazes.furnishing import FloorPlan
from diamondmine.mazes.limits import check_size
from diamondmine.mazes.maze import EMPTY, ROCK, STORE

TOP_WALL = re.compile(r"\s*+[oO+](?:-++| \. | ++)[oO+]")

_GOAL = "G"
_POST = re.compile("[oO+]")
# Where there might be a post, a wall may run on without one.
_POSTS = dict.fromkeys("oO+-", ROCK)
_UPRIGHT = {"|": ROCK, ".": ROCK, " ": EMPTY}
_MARKS = {"": EMPTY, "S": STORE} | dict.fromkeys("GEF", _GOAL)


def read_posts(lines: Sequence[Line]) -> FloorPlan:
    drawn = dropwhile(_is_title, lines)
    lines = [Line(number, text.expandtabs()) for number, text in drawn if text.strip()]
    indent = len(shared_indent(lines))
    length = len(lines[0].text.rstrip()) - indent
    pitch = _pitch(lines)
    check_size(2 * (length // pitch) + 1, len(lines), lines[0].number)
    if length % pitch != 1:
        raise Flaw(
            lines[0].number,
            f"the top wall has {length} characters",
            f"draw it with {pitch} to a square and a last post, as in {'+'.ljust(pitch, '-') * 2}+",
        )
    rows = [_row(line, indent, length, pitch, index % 2 == 0) for index, line in enumerate(lines)]
    if len(rows) < 3 or len(rows) % 2 == 0:
        raise Flaw(lines[-1].number, "the bottom wall is missing", "end with a line of posts")
    goals = [(mark.start(), y) for y, row in enumerate(rows) for mark in re.finditer(_GOAL, row)]
    # Of several starts, the first is the store.
    before, store, after = "\n".join(rows).replace(_GOAL, EMPTY).partition(STORE)
    return FloorPlan((before + store + after.replace(STORE, EMPTY)).split("\n"), goals)


def _is_title(line: Line) -> bool:
    return not (TOP_WALL.match(line.text) or "|" in line.text or "--" in line.text)


def _pitch(lines: Sequence[Line]) -> int:
    """The usual distance from one post to the next."""
    posts = ([post.start() for post in _POST.finditer(text)] for _, text in lines[:20])
    gaps = Counter(b - a for columns in posts for a, b in pairwise(columns) if b - a > 1)
    return max(gaps, key=lambda gap: gaps[gap] / gap, default=2)


def _row(line: Line, indent: int, length: int, pitch: int, has_posts: bool) -> str:
    wall = "-" * (pitch - 1)
    if has_posts:
        narrow, wide = _POSTS, {wall: ROCK, ".": ROCK, "": EMPTY}
        cure = f"between posts (o or +), write '{wall}' for a wall or as many spaces for none"
    else:
        narrow, wide = _UPRIGHT, _MARKS
        cure = "write | or a space under each post, and between them only S or G"
    text = line.text[indent:].rstrip()
    # Editors trim the spaces that stand for a gap in the right-hand wall.
    padded = text.ljust(length)
    cells = []
    for x in range(2 * (length // pitch) + 1):
        start = x // 2 * pitch + x % 2
        piece = padded[start : start + pitch - 1] if x % 2 else padded[start]
        if not (cell := wide.get(piece.strip().upper()) if x % 2 else narrow.get(piece)):
            raise Flaw(line.number, f"found {quoted(piece)} at column {indent + start + 1}", cure)
        cells.append(cell)
    if len(text) > length:
        cause = f"the line has {len(text)} characters, but the top wall has {length}"
        raise Flaw(line.number, cause, "make them agree")
    return "".join(cells)
