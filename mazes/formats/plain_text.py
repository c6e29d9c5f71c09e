"""Reads rows typed by hand, where a space may be indentation, an empty cell or nothing."""

from collections import Counter
from collections.abc import Sequence

from diamondmine.mazes.errors import Flaw
from diamondmine.mazes.formats.decoding import Line, shared_indent
from diamondmine.mazes.formats.rows import (
    LANDMARKS,
    border_symbol,
    cells_of,
    check_complete,
    check_no_second,
    rock_cure,
)
from diamondmine.mazes.furnishing import FloorPlan, usual_tools
from diamondmine.mazes.limits import check_size
from diamondmine.mazes.maze import DIAMOND, EMPTY, ROCK, Maze
from diamondmine.protocol.text import counted


def read_plain_text(lines: Sequence[Line], warnings: list[str]) -> Maze | FloorPlan:
    drawn = [line for line in lines if line.text.strip()]
    rows = _from_spreadsheet(lines, drawn) or _from_editor(lines, drawn)
    check_size(len(rows[0].text), len(rows), rows[0].number)
    if len(rows[0].text) > 4 and not any(text[1::2].strip() for _, text in rows):
        warnings.append(
            "every second column is spaces, which were read as empty cells; "
            f"if they only separate the cells, remove them or {rock_cure(ROCK)}"
        )
    rows = [
        cells_of(Line(number, text.replace(" ", EMPTY)), index)
        for index, (number, text) in enumerate(rows)
    ]
    cells = [text for _, text in rows]
    if not any(ROCK in row for row in cells) and border_symbol(cells) == DIAMOND:
        warnings.append(
            "there is no rock, and every * was read as a diamond; "
            f"if * is meant as wall, {rock_cure(DIAMOND)}"
        )
    return whole_or_bare(rows)


def whole_or_bare(rows: Sequence[Line]) -> Maze | FloorPlan:
    """From rows of our own symbols: a maze if they have both a store and an exit."""
    check_no_second(rows)
    cells = tuple(row.text for row in rows)
    if not all(any(landmark in row for row in cells) for landmark in LANDMARKS):
        return FloorPlan(cells)
    check_complete(rows)
    tools = usual_tools(sum(len(row) - row.count(ROCK) for row in cells))
    return Maze(cells, tools, tools)


def _from_spreadsheet(lines: Sequence[Line], drawn: Sequence[Line]) -> list[Line] | None:
    """Cells with a tab between each two."""
    if not any("\t" in text.strip() for _, text in drawn):
        return None
    width = drawn[0].text.count("\t") + 1
    rows = []
    for number, text in lines:
        fields = text.split("\t")
        if len(fields) == width and max(map(len, fields)) <= 1:
            rows.append(Line(number, "".join(field or " " for field in fields)))
        elif text.strip():
            return None
    return rows


def _from_editor(lines: Sequence[Line], drawn: Sequence[Line]) -> list[Line]:
    indent = shared_indent(drawn)
    tabbed = any("\t" in text[len(indent) :].rstrip() for _, text in drawn)
    if tabbed and len({len(text.strip()) for _, text in drawn}) == 1:
        # How wide a tab is does not matter when only one way of lining up the rows fits.
        return [Line(number, text.strip()) for number, text in drawn]
    end = max(len(text.rstrip()) for _, text in drawn)
    # A line of spaces that is exactly as long as the rows is one of them.
    open_row = indent.ljust(end)
    rows = [
        Line(number, text[len(indent) : end])
        for number, text in lines
        if text.strip() or text == open_row
    ]
    if any(len(text) < end - len(indent) for _, text in rows):
        raise _ragged(rows)
    return rows


def _ragged(rows: Sequence[Line]) -> Flaw:
    """Blames the row that differs from most, which need not be the shorter."""
    for index, (number, text) in enumerate(rows):
        cells_of(Line(number, text.rstrip().replace(" ", EMPTY)), index)
    widths = Counter(len(text.rstrip()) for _, text in rows if text.strip())
    [(usual, _)] = widths.most_common(1)
    index, row = next(
        (index, row)
        for index, row in enumerate(rows)
        if not len(row.text.rstrip()) <= usual <= len(row.text)
    )
    return Flaw(
        row.number,
        f"row {index + 1} has {counted(len(row.text.rstrip()), 'cell')}, but others have {usual}",
        "make all rows as long, with . for an empty cell at the end of one",
    )
