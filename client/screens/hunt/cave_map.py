"""The map of the caves that are known: drawn while they fit, and listed when they do not."""

from collections.abc import Mapping
from functools import lru_cache
from math import dist

from diamondmine.client.screens.parts.canvas import Canvas, fitted, width_of
from diamondmine.client.screens.parts.palette import (
    BLACK,
    CHIP,
    CYAN,
    FAINT,
    GOLD,
    GREEN,
    SOFT,
    TEXT,
    VIOLET,
    WHITE,
)
from diamondmine.protocol.replies import CaveWarning, VisitedCave

WARNINGS: dict[CaveWarning, int] = {"stench": GREEN, "draft": CYAN, "bats": VIOLET}
DWELLERS = {"wumpus": GREEN, "pit": CYAN, "bats": VIOLET}
# Past this many a drawing is a tangle.
_MOST_DRAWN = 30
# Beside its number, a label has two brackets and "wumpus", or three warnings and three "?".
_LABEL_MARKS = 8
# A braille character has 2x4 dots, which are square.
_DOTS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))

Spot = tuple[int, int]


def draw_map(
    area: Canvas,
    visited: list[VisitedCave],
    here: int | None,
    listed: bool,
    found: Mapping[int, str],
) -> None:
    """`found` has what began in each cave."""
    drawing = area.part(0, 0, area.width, area.height - 1)
    digits = max([2, *(len(str(cave["number"])) for cave in visited)])
    slots = _slots(drawing.width, drawing.height, digits + _LABEL_MARKS)
    if listed or len(visited) > min(len(slots), _MOST_DRAWN):
        _draw_list(area, visited, here, found)
        return
    order = {cave["number"]: index for index, cave in enumerate(visited)}
    tunnels = {
        (order[cave["number"]], order[end["number"]])
        for cave in visited
        for end in cave["tunnels"]
        if end["number"] is not None
    }
    spots = _lay_out(len(visited), frozenset(tunnels), slots)
    for from_here in (False, True):
        chosen = (pair for pair in tunnels if (visited[pair[0]]["number"] == here) == from_here)
        lines = [(spots[start], spots[end]) for start, end in chosen]
        _draw_lines(drawing, lines, GOLD if from_here else FAINT)
    for cave, spot in zip(visited, spots, strict=True):
        _draw_cave(drawing, cave, spot, cave["number"] == here, found.get(cave["number"]))
    x = 0
    for warning, colour in WARNINGS.items():
        x = area.write(x, area.height - 1, warning[0].upper(), BLACK, colour)
        x = area.write(x, area.height - 1, f" {warning} ", SOFT)
    if not found:
        area.write(area.write(x, area.height - 1, "?", WHITE), area.height - 1, " unexplored", SOFT)


def _draw_cave(
    area: Canvas, cave: VisitedCave, spot: Spot, is_here: bool, dweller: str | None
) -> None:
    number = f"[{cave['number']}]" if is_here else f" {cave['number']} "
    unexplored = sum(end["number"] is None for end in cave["tunnels"])
    pieces = [
        (number, BLACK, GOLD) if is_here else (number, WHITE, CHIP),
        *((warning[0].upper(), BLACK, WARNINGS[warning]) for warning in cave["warnings"]),
        ("?" * min(unexplored, 3), SOFT, CHIP) if cave["tunnels"] else ("bats", VIOLET, CHIP),
    ]
    if dweller:
        pieces[1:] = [(dweller, BLACK, DWELLERS[dweller])]
    x, y = spot
    x -= sum(len(text) for text, _, _ in pieces) // 2
    for text, fg, bg in pieces:
        x = area.write(x, y, text, fg, bg)


def _draw_lines(area: Canvas, lines: list[tuple[Spot, Spot]], colour: int) -> None:
    patterns: dict[Spot, int] = {}
    for line in lines:
        (x0, y0), (x1, y1) = sorted((2 * x, 4 * y + 1) for x, y in line)
        length = max(abs(x1 - x0), abs(y1 - y0))
        for at in range(length):
            x, y = x0 + round((x1 - x0) * at / length), y0 + round((y1 - y0) * at / length)
            patterns[x // 2, y // 4] = patterns.get((x // 2, y // 4), 0) | _DOTS[x % 2][y % 4]
    for (x, y), pattern in patterns.items():
        area.write(x, y, chr(0x2800 + pattern), colour)


def _slots(width: int, height: int, label_width: int) -> tuple[Spot, ...]:
    """Where a cave may be put: staggered rows, so that few tunnels run through other caves."""
    across, down = max(width // 5, label_width), min(max(height // 6, 2), 4)
    half = label_width // 2
    last = width - (label_width - half)
    return tuple(
        (x, y)
        for row, y in enumerate(range((height - 1) % down // 2, height, down))
        for x in range(half + row % 2 * across // 2, last + 1, across)
    )


@lru_cache(maxsize=2)
def _lay_out(
    count: int, tunnels: frozenset[tuple[int, int]], slots: tuple[Spot, ...]
) -> list[Spot]:
    """In the order of visits, each near those it is joined to, so that none ever moves."""
    middle = sum(x for x, _ in slots) // len(slots), sum(y for _, y in slots) // len(slots)
    spots: list[Spot] = []
    lines: list[tuple[Spot, Spot]] = []
    for cave in range(count):
        joined = [spots[n] for n in range(cave) if (n, cave) in tunnels or (cave, n) in tunnels]
        free = (slot for slot in slots if slot not in spots)
        costs = (
            (
                sum(_apart(slot, other) for other in joined)
                + 0.3 * _apart(slot, middle)
                + sum(30 / _apart(slot, other) for other in spots)
                + 40 * sum(_hides(slot, *line) for line in lines)
                + 40 * sum(_hides(spot, slot, other) for other in joined for spot in spots),
                slot,
            )
            for slot in free
        )
        spots.append(min(costs)[1])
        lines += ((spots[-1], other) for other in joined)
    return spots


def _apart(one: Spot, other: Spot) -> float:
    return dist((one[0], 2 * one[1]), (other[0], 2 * other[1]))


def _hides(spot: Spot, start: Spot, end: Spot) -> bool:
    """Whether a cave at `spot` would lie on the line."""
    detour = _apart(start, spot) + _apart(spot, end) - _apart(start, end)
    return spot not in (start, end) and detour < 1


def _draw_list(
    area: Canvas, visited: list[VisitedCave], here: int | None, found: Mapping[int, str]
) -> None:
    """The latest that fit, and always the hunter's own."""
    room = max(area.height - 1, 1)
    at = next((n for n, cave in enumerate(visited) if cave["number"] == here), len(visited))
    first = max(min(at, len(visited) - room), 0)
    shown = visited[first : first + room]
    ends = [
        " ".join("?" if end["number"] is None else str(end["number"]) for end in cave["tunnels"])
        + (f" {found[cave['number']]}" if cave["number"] in found else "")
        for cave in shown
    ]
    names = [f"{cave['number']:>2} {cave['name']}" for cave in shown]
    widest = max(map(len, [*ends, "Tunnels"]))
    margin = max(min(max(map(width_of, [*names, "Cave"])), area.width - widest - 5), 4)
    area.write(0, 0, f"{'Cave':{margin}} Met Tunnels", SOFT)
    for y, (cave, name, tunnels) in enumerate(zip(shown, names, ends, strict=True), 1):
        is_here = cave["number"] == here
        x = area.write(0, y, fitted(name, margin), GOLD if is_here else TEXT, bold=is_here) + 1
        for warning in cave["warnings"]:
            x = area.write(x, y, warning[0].upper(), BLACK, WARNINGS[warning])
        area.write(margin + 5, y, tunnels or "bats", TEXT if tunnels else VIOLET)
