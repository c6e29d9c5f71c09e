"""Reads a grid in other people's symbols: what makes up the border is rock, and the rest floor."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import chain

from diamondmine.mazes.errors import Flaw, quoted
from diamondmine.mazes.formats.decoding import Line
from diamondmine.mazes.formats.plain_text import read_plain_text, whole_or_bare
from diamondmine.mazes.formats.rows import LANDMARKS, border_symbol, rock_cure
from diamondmine.mazes.formats.tables import BLANK, Row, find_grid, squared
from diamondmine.mazes.furnishing import FloorPlan
from diamondmine.mazes.grid import Grid
from diamondmine.mazes.maze import DIAMOND, EMPTY, ROCK, Maze

_OURS = {*"#.*SEse", BLANK}
_NEVER_ROCK = (BLANK, EMPTY)
_OFTEN_ROCK = set("#1X%")
_SYMBOLS_LISTED = 8


def read_symbols(rows: Sequence[Row], rock: str, warnings: list[str]) -> Maze | FloorPlan:
    """`rock` is one cell's text, or several symbols. If it is empty, the border decides."""
    counts = Counter(chain.from_iterable(row.cells for row in rows))
    if not rock and _is_ours(counts):
        return read_plain_text([Line(line, "".join(cells)) for line, cells in rows], warnings)
    rows = squared(rows, warnings, any_outline=bool(rock))
    if rock:
        walls = {rock} if rock in counts else set(rock)
        if walls.isdisjoint(counts):
            cause = f"no cell is {quoted(rock)}"
            raise Flaw(rows[0].line, cause, f"give --rock one of {_listed(counts)}")
        return whole_or_bare(_translated(rows, walls, counts))
    wall = border_symbol([row.cells for row in rows])
    if wall and wall not in _NEVER_ROCK and (wall == ROCK or ROCK not in counts):
        plan = _translated(rows, {wall}, counts)
        if _hangs_together(plan):
            others = Counter({symbol: n for symbol, n in counts.items() if symbol != wall})
            warnings.append(
                f"took {quoted(wall)} for rock, since it makes up the border, and "
                f"{_listed(others)} for floor; to choose another, use mine-maze convert --rock"
            )
            return whole_or_bare(plan)
    likely = [symbol for symbol, _ in counts.most_common() if symbol not in (*_NEVER_ROCK, wall)]
    likely.sort(key=lambda symbol: symbol not in _OFTEN_ROCK)
    raise Flaw(
        rows[0].line,
        f"the border does not show which of {_listed(counts)} is rock",
        rock_cure(next(iter(likely), wall or ROCK)),
    )


def with_rock_cure(flaw: Flaw, lines: Sequence[Line]) -> Flaw:
    """Adds `--rock` to the cure, if there are unknown symbols and naming the rock would do."""
    drawn = [text for _, line in lines if (text := line.strip())]
    [(wall, _)] = Counter(end for text in drawn for end in (text[0], text[-1])).most_common(1)
    if "--rock" in flaw.cure or _OURS.issuperset("".join(drawn)):
        return flaw
    with suppress(Flaw):
        if rows := find_grid(lines, wall, []):
            read_symbols(rows, wall, [])
            cure = f"{flaw.cure}; or, for other symbols to be floor, {rock_cure(wall)}"
            return Flaw(flaw.line, flaw.cause, cure)
    return flaw


def _is_ours(counts: Counter[str]) -> bool:
    """Our own rows, perhaps with a slip, which must be named and not be taken for floor."""
    strangers = counts.keys() - _OURS
    if ROCK not in counts or 10 * sum(counts[symbol] for symbol in strangers) > counts.total():
        return False
    # Other courses mark the start and the goal with capitals of their own.
    are_marks = strangers and all(symbol.isupper() for symbol in strangers)
    return not are_marks or counts.keys() >= LANDMARKS.keys()


def _translated(rows: Sequence[Row], walls: Collection[str], counts: Counter[str]) -> list[Line]:
    """A single S and a single E keep their meaning, and so do diamonds among our own rock."""
    meanings = {mark: mark for mark in LANDMARKS if counts[mark] == 1}
    if ROCK in walls and counts[DIAMOND] < counts[EMPTY] + counts[BLANK]:
        meanings[DIAMOND] = DIAMOND
    meanings |= dict.fromkeys(walls, ROCK)
    return [Line(line, "".join(meanings.get(c, EMPTY) for c in cells)) for line, cells in rows]


def _hangs_together(plan: Sequence[Line]) -> bool:
    """In a map with an open border, the supposed floor is the obstacles, which lie apart."""
    sizes = [len(area) for area in Grid([text for _, text in plan]).areas(".*SE")]
    return 3 * max(sizes, default=0) > max(sum(sizes), 6)


def _listed(counts: Counter[str]) -> str:
    names = ["blank" if s == BLANK else quoted(s) for s, _ in counts.most_common(_SYMBOLS_LISTED)]
    return ", ".join(names) + (", ..." if len(counts) > _SYMBOLS_LISTED else "")
