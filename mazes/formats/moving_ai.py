"""Reads the maps of the Moving AI pathfinding benchmarks."""

import re
from collections.abc import Sequence

from diamondmine.mazes.errors import Flaw, quoted
from diamondmine.mazes.formats.decoding import Line
from diamondmine.mazes.furnishing import FloorPlan
from diamondmine.mazes.limits import MAX_SIDE
from diamondmine.protocol.text import counted

HEADING = re.compile(r"\s*+(?:type\s++\S++|(height|width)\s++(\S++))\s*+", re.IGNORECASE)

# G is ground and S is swamp: they are not a goal and a start.
_CELLS = str.maketrans(".GS@OTW", "...####")
_NOT_A_CELL = re.compile(r"[^.GS@OTW]", re.IGNORECASE | re.ASCII)


def read_moving_ai(lines: Sequence[Line]) -> FloorPlan:
    lines = [Line(number, text.strip()) for number, text in lines if text.strip()]
    width, height, top = _heading(lines)
    rows = lines[top:]
    if len(rows) != height:
        raise Flaw(
            rows[height].number if len(rows) > height else lines[-1].number,
            f"the map has {counted(len(rows), 'row')}, but height is {height}",
            "make them agree",
        )
    for index, (number, row) in enumerate(rows, 1):
        if stranger := _NOT_A_CELL.search(row):
            raise Flaw(
                number,
                f"row {index} has {quoted(stranger[0])} as cell {stranger.start() + 1}",
                "in a Moving AI map, use . G S for open cells and @ O T W for rock",
            )
        if len(row) != width:
            cause = f"row {index} has {counted(len(row), 'cell')}, but width is {width}"
            raise Flaw(number, cause, "make them agree")
    return FloorPlan([row.text.upper().translate(_CELLS) for row in rows])


def _heading(lines: Sequence[Line]) -> tuple[int, int, int]:
    """The width, the height and the index of the first row."""
    sizes: dict[str, int] = {}
    cure = "start a Moving AI map with the lines 'height N', 'width N' and 'map'"
    for index, (number, text) in enumerate(lines):
        if text.lower() == "map":
            if missing := [key for key in ("height", "width") if key not in sizes]:
                raise Flaw(number, f"the {missing[0]} is missing", cure)
            return sizes["width"], sizes["height"], index + 1
        if not (match := HEADING.fullmatch(text)):
            raise Flaw(number, f"found {quoted(text)} before the line 'map'", cure)
        if match[1]:
            key, value = match[1].lower(), match[2]
            if key in sizes:
                raise Flaw(number, f"the {key} is given twice", "keep only one")
            if not re.fullmatch("[0-9]{1,9}", value) or not 1 <= int(value) <= MAX_SIDE:
                wanted = f"give a whole number from 1 to {MAX_SIDE}"
                raise Flaw(number, f"{key} is {quoted(value)}", wanted)
            sizes[key] = int(value)
    raise Flaw(lines[-1].number, "the line 'map' is missing", cure)
