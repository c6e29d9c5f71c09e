"""Finds a grid of symbols among a file's lines, whatever stands between its cells or around it."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from diamondmine.mazes.errors import Flaw
from diamondmine.mazes.formats.decoding import Line, shared_indent
from diamondmine.mazes.limits import MAX_SIDE, check_size
from diamondmine.mazes.maze import ROCK
from diamondmine.protocol.text import counted

BLANK = " "

_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]*(?:e[+-][0-9]+)?)?")
_LABEL = re.compile(r"[A-Za-z ]*([0-9]{1,4})(?:\.0+)?|[A-Za-z]")
_LINES_LOOKED_AT = 200
_MOST_LINES = MAX_SIDE + 100
_LEAST_SIDE = 3
_OUR_CELLS = "#.*SE"
# Of all cells, how many the two main symbols and blanks make up. The others are marks.
_MAIN_SHARE = 0.75


class Row(NamedTuple):
    line: int
    cells: Sequence[str]


def fields_of(text: str, delimiter: str) -> list[str]:
    return [
        field.strip()
        for field in next(
            csv.reader([text], delimiter=delimiter, skipinitialspace=delimiter != "\t")
        )
    ]


def find_grid(lines: Sequence[Line], rock: str, warnings: list[str]) -> list[Row] | None:
    """The rows, without the title or the size above them or any notes below. They may be ragged.

    Unless the symbols of `rock` are given, it takes two symbols to make up most of a grid.
    """
    rows = _split([line for line in lines if line.text.strip()][:_MOST_LINES])
    counts = Counter(chain.from_iterable(row.cells for row in rows))
    blanks = counts.pop(BLANK, 0)
    main = {symbol for symbol, count in counts.most_common(2) if 20 * count > counts.total()}
    main |= {rock, *rock, *(_OUR_CELLS if ROCK in main else ())}
    width = _commonest(len(row.cells) for row in rows)

    def is_row(cells: Sequence[str]) -> bool:
        drawn = [cell for cell in cells if cell != BLANK]
        is_airy = 10 * blanks >= counts.total()
        # Where the outline is not square, the first wall and the last may be short.
        if is_airy and len(drawn) >= _LEAST_SIDE and set(drawn) <= set(rock):
            return True
        # In a packed grid of digits, "10 10" is the size.
        is_gappy = len(drawn) < len(cells) < width and not is_airy
        is_long = len(cells) >= max(_LEAST_SIDE, width // 2 + 1)
        return is_long and not is_gappy and 2 * sum(c in main for c in drawn) > len(drawn)

    body = [index for index, row in enumerate(rows) if is_row(row.cells)]
    if len(body) < _LEAST_SIDE:
        return None
    above, rows, below = rows[: body[0]], rows[body[0] : body[-1] + 1], rows[body[-1] + 1 :]
    inside = Counter(chain.from_iterable(row.cells for row in rows))
    if not rock and sum(inside[s] for s in {*main, BLANK}) < _MAIN_SHARE * inside.total():
        return None
    check_size(width, len(rows), rows[0].line)
    doubtful = [row for row in above if main.issuperset(row.cells)] + list(filter(_is_drawn, below))
    if doubtful:
        warnings.append(f"left out line {doubtful[0].line}, which does not look like a row")
    rows = _without_margins(rows)
    if _counts_up(rows[0].cells):
        rows = rows[1:]
    if _counts_up([row.cells[0] for row in rows if row.cells]):
        warnings.append("left out the first column, which numbers the rows")
        rows = _without_margins([Row(line, cells[1:]) for line, cells in rows])
    # A spreadsheet's empty rows are floor only where its empty cells are.
    drawn_rows = list(filter(_is_drawn, rows))
    return rows if any(BLANK in row.cells for row in drawn_rows) else drawn_rows


def squared(rows: Sequence[Row], warnings: list[str], any_outline: bool) -> list[Row]:
    """Editors trim the spaces at the end of a line, so those are put back."""
    usual = _commonest(len(row.cells) for row in rows)
    has_blanks = any(BLANK in row.cells for row in rows)
    widest = max(len(row.cells) for row in (rows if any_outline else rows[:1]))
    width = max(usual, widest) if has_blanks else usual
    check_size(width, len(rows), rows[0].line)
    for index, (line, cells) in enumerate(rows, 1):
        if len(cells) > width or (len(cells) < width and not has_blanks):
            cause = f"row {index} has {counted(len(cells), 'cell')}, but others have {width}"
            raise Flaw(line, cause, "make all rows as long")
    if short := [line for line, cells in rows if len(cells) < width]:
        warnings.append(
            f"{counted(len(short), 'row ends', 'rows end')} early, the first on line {short[0]}, "
            "and the rest was taken for floor"
        )
    return [Row(line, [*cells, *BLANK * (width - len(cells))]) for line, cells in rows]


def _split(lines: Sequence[Line]) -> list[Row]:
    sample = [text for _, text in lines[:_LINES_LOOKED_AT]]
    for delimiter in "\t;,":
        if 2 * sum(_is_delimited(text, delimiter) for text in sample) > len(sample):
            return [Row(number, _delimited(text, delimiter)) for number, text in lines]
    if _are_spaced(sample):
        return [Row(number, text.split()) for number, text in lines]
    return [Row(number, _with_spaces_for_indent(text.rstrip())) for number, text in lines]


def _with_spaces_for_indent(text: str) -> str:
    cells = text.lstrip()
    return text.removesuffix(cells).expandtabs() + cells


def _is_delimited(text: str, delimiter: str) -> bool:
    return text.count(delimiter) > 1 and delimiter in text.strip()


def _delimited(text: str, delimiter: str) -> list[str]:
    return [field or BLANK for field in fields_of(text, delimiter)]


def _are_spaced(sample: Sequence[str]) -> bool:
    """Whether spaces part the cells. They may be cells themselves, between packed walls."""
    spaced: list[str] = []
    others: list[str] = []
    for text in sample:
        words = text.split()
        are_cells = all(len(word) == 1 or _NUMBER.fullmatch(word) for word in words)
        (spaced if are_cells and len(words) >= _LEAST_SIDE else others).append(text.strip())
    if len(spaced) <= len(others) / 2:
        return False
    width = _commonest(len(text.split()) for text in spaced)
    symbols, length = set("".join(spaced)), _commonest(map(len, spaced))
    packed_wall = any(len(text) == length and set(text) <= symbols for text in others)
    alike = sum(len(text.split()) == width for text in spaced)
    return not packed_wall and 3 * alike >= 2 * len(spaced)


def _without_margins(rows: Sequence[Row]) -> list[Row]:
    """Without indentation, a spreadsheet's empty columns, or a blank column after each cell."""
    outlines = [
        Line(line, "".join(BLANK if cell == BLANK else "#" for cell in cells).rstrip())
        for line, cells in rows
    ]
    drawn = [outline for outline in outlines if outline.text]
    left, right = len(shared_indent(drawn)), max(len(text) for _, text in drawn)
    step = 1 if any("#" in text[left + 1 :: 2] for _, text in drawn) else 2
    return [Row(line, cells[left:right:step]) for line, cells in rows]


def _counts_up(cells: Sequence[str]) -> bool:
    """Whether they are a spreadsheet's labels, such as 0 1 2, A B C or r1 r2 r3."""
    labels = [_LABEL.fullmatch(cell) for cell in cells if cell != BLANK]
    places = [int(label[1]) if label[1] else ord(label[0]) for label in labels if label]
    steps = {after - before for before, after in pairwise(places)}
    return len(places) == len(labels) >= _LEAST_SIDE and steps == {1}


def _is_drawn(row: Row) -> bool:
    return any(cell != BLANK for cell in row.cells)


def _commonest(sizes: Iterable[int]) -> int:
    counts = Counter(sizes)
    return max(counts, key=lambda size: (counts[size], size))
