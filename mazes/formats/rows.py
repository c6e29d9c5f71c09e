"""What the formats ask of their rows alike."""

import re
from collections import Counter
from collections.abc import Sequence

from diamondmine.mazes.errors import Flaw, quoted
from diamondmine.mazes.formats.decoding import Line
from diamondmine.mazes.maze import EMPTY, EXIT, STORE

LANDMARKS = {STORE: "store", EXIT: "exit"}
_NOT_A_CELL = re.compile(r"[^#.*SEse]")
# The rest of a border may be its gaps and marks.
_BORDER_SHARE = 0.75


def cells_of(row: Line, index: int) -> Line:
    """The row with `s` and `e` in upper case."""
    if stranger := _NOT_A_CELL.search(row.text):
        raise Flaw(
            row.number,
            f"row {index + 1} has {quoted(stranger[0])} as cell {stranger.start() + 1}",
            "use # for rock, . for empty, * for a diamond, S for the store and E for the exit",
        )
    return Line(row.number, row.text.upper())


def border_symbol(rows: Sequence[Sequence[str]]) -> str | None:
    """The symbol that makes up the border, if one does."""
    sides = (cell for row in rows[1:-1] for cell in (row[0], row[-1]))
    border = Counter([*rows[0], *sides, *rows[-1]])
    [(symbol, count)] = border.most_common(1)
    return symbol if count >= _BORDER_SHARE * border.total() else None


def rock_cure(symbol: str) -> str:
    # Double quotes suit the shells of every system.
    return f'name the rock, as in: mine-maze convert FILE --rock "{symbol[:30]}" -o maze.xml'


def check_no_second(rows: Sequence[Line]) -> None:
    for cell, name in LANDMARKS.items():
        lines = [row.number for row in rows for _ in range(min(row.text.count(cell), 2))]
        if len(lines) > 1:
            raise Flaw(
                lines[1],
                f"there is a second {name} ({cell}), after the one on line {lines[0]}",
                "keep only one",
            )


def check_complete(rows: Sequence[Line]) -> None:
    for cell, name in (LANDMARKS | {EMPTY: "empty cell"}).items():
        if not any(cell in row.text for row in rows):
            raise Flaw(rows[0].number, f"the maze has no {name}", f"put one '{cell}' in a row")
