"""A miner's drawing, over the maze. Each colour also has a sign, and the maze stays readable."""

from itertools import pairwise
from typing import NamedTuple

from diamondmine.client.screens.mine.camera import Camera, Cell
from diamondmine.client.screens.parts.canvas import Canvas, width_of, wrapped
from diamondmine.client.screens.parts.palette import FLOOR, ROCK, SOFT, WHITE, Style
from diamondmine.protocol.replies import DrawingView


class _Ink(NamedTuple):
    sign: str
    bright: int
    dark: int


_INKS = {
    "red": _Ink("x", 210, 52),
    "green": _Ink("+", 120, 22),
    "blue": _Ink("~", 117, 18),
    "yellow": _Ink("=", 226, 58),
    "orange": _Ink("%", 208, 237),
    "purple": _Ink("&", 177, 54),
    "grey": _Ink(":", SOFT, 236),
    "white": _Ink("o", WHITE, 239),
}
_ONWARD = {(0, -1): "↑", (1, 0): "→", (0, 1): "↓", (-1, 0): "←"}
_WAYPOINT, _GOAL = "•", "●"


def draw_overlay(
    picture: Canvas,
    drawing: DrawingView,
    rows: list[str],
    camera: Camera,
    landmarks: dict[str, tuple[str, Style]],
) -> None:
    """`landmarks` has the sign of each kind of cell that must not be painted over."""
    cells = {(x, y): (_INKS[colour], "".join(text)) for x, y, colour, *text in drawing["cells"]}
    path = _arrows(drawing["path"])
    columns, lines = camera.zoom.columns, int(camera.zoom.rows)
    for x, y in filter(camera.shows, cells.keys() | path.keys()):
        ink, text = cells.get((x, y), (None, ""))
        style = _style(picture, ink, rows[y][x])
        left, top = (x - camera.left) * columns, (y - camera.top) * lines
        tile = picture.part(left, top, columns, lines, style.bg)
        signs = [landmarks[rows[y][x]]] if rows[y][x] in landmarks else []
        signs += [(ink.sign, style)] if ink else []
        signs += [(path[x, y], style._replace(fg=WHITE))] if (x, y) in path else []
        if text and lines > 1:
            for line, words in enumerate(wrapped(text, columns), 1):
                tile.write(0, line, words, *style)
        elif text and len(signs) == 1:
            # A text that was cut could read as another: 12 for 123.
            room = columns - width_of(text)
            signs = [(text, style)] if room == 0 else [*signs, (text if room > 0 else "…", style)]
        at = max(columns - len(signs), 0) // 2
        for sign, look in signs:
            at = tile.write(at, 0, sign, *look)


def draw_key(line: Canvas, drawing: DrawingView) -> int:
    """The signs of the colours in use, at the right of the line. Returns their width."""
    used = {cell[2] for cell in drawing["cells"]}
    entries = [
        (ink.sign, _style(line, ink, "."), name) for name, ink in _INKS.items() if name in used
    ]
    if drawing["path"]:
        entries.append(("→", Style(WHITE, FLOOR, True), "path"))
    width = sum(len(name) + 3 for _, _, name in entries)
    x = max(line.width - width, 0)
    for sign, style, name in entries:
        x = line.write(line.write(x, 0, sign, *style), 0, f" {name} ", SOFT)
    return width


def drawn_at(drawing: DrawingView, cell: Cell) -> str:
    """In words, for a cell whose text is too long for it."""
    found = [
        " ".join([colour, *(f'"{words}"' for words in text)])
        for x, y, colour, *text in drawing["cells"]
        if (x, y) == cell
    ]
    if [*cell] in drawing["path"]:
        found.append(f"point {drawing['path'].index([*cell]) + 1} of the path")
    return ", ".join(found) or "nothing is drawn"


def _style(canvas: Canvas, ink: _Ink | None, ground: str) -> Style:
    shaded = canvas.abilities.shades
    if ground == "#":
        return Style(ink.bright if ink and shaded else WHITE, ROCK, True)
    return Style(ink.bright if ink else WHITE, ink.dark if ink and shaded else FLOOR, True)


def _arrows(path: list[list[int]]) -> dict[Cell, str]:
    """Where a path crosses itself, its earlier way is shown."""
    arrows = {(path[-1][0], path[-1][1]): _GOAL} if path else {}
    for (x, y), (to_x, to_y) in pairwise(path):
        if (x, y) != (to_x, to_y):
            arrows.setdefault((x, y), _ONWARD.get((to_x - x, to_y - y), _WAYPOINT))
    return arrows
