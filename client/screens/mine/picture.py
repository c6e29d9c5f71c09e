"""Draws a maze and its miners at any zoom."""

from collections.abc import Callable, Container
from functools import cache, partial
from math import ceil

from diamondmine.client.screens.mine.camera import HALF_BLOCKS, NARROW, Camera, Cell, Zoom
from diamondmine.client.screens.mine.overlay import draw_overlay
from diamondmine.client.screens.parts.badges import ARROWS, Badge, has_broken_tool, marker
from diamondmine.client.screens.parts.canvas import Canvas
from diamondmine.client.screens.parts.palette import (
    ALARM,
    BLACK,
    CHIP,
    CYAN,
    FAINT,
    FLOOR,
    FOLLOWED,
    GOLD,
    GREEN,
    PAPER,
    RED,
    ROCK,
    SHADOW,
    SOFT,
    UNSEEN,
    UNSEEN_ROCK,
    WHITE,
    Style,
)
from diamondmine.protocol.replies import DrawingView, MinerView, MineView

# Beside the view's own cells: one of which a miner knows nothing, and a stranger that it has met.
UNKNOWN, STRANGER = "?", "m"

# Each cell as two characters, in a style, and as a dot of one colour.
_CELLS = {
    "#": ("██", Style(ROCK, ROCK), ROCK),
    ".": ("  ", Style(SOFT, FLOOR), FLOOR),
    "*": ("◆ ", Style(CYAN, FLOOR, True), CYAN),
    "S": ("S ", Style(BLACK, GOLD), GOLD),
    "E": ("E ", Style(BLACK, GREEN), GREEN),
    STRANGER: ("??", Style(BLACK, SOFT), SOFT),
    UNKNOWN: ("· ", Style(SHADOW, UNSEEN), UNSEEN),
}
_DIMMED = {cell: (text, Style(FAINT, UNSEEN), FAINT) for cell, (text, _, _) in _CELLS.items()} | {
    "#": ("░░", Style(SHADOW, UNSEEN_ROCK), UNSEEN_ROCK),
    ".": _CELLS[UNKNOWN],
}
_LARGE_DIAMONDS = {4: ("▗▟▙▖", "▝▜▛▘"), 6: ("  ▟▙  ", " ████ ", "  ▜▛  ")}
_LEGEND = {"*": "diamond", "S": "store", "E": "exit"}
_CROWD = Style(WHITE, CHIP, True)
_SHARING = "On one cell: "
_LANDMARKS = {cell: (_CELLS[cell][0][0], _CELLS[cell][1]) for cell in _LEGEND}

# The characters and styles of one row of one cell.
Strip = tuple[list[str], list[Style]]


def draw_maze(
    area: Canvas,
    view: MineView,
    camera: Camera,
    badges: dict[int, Badge],
    followed: int | None,
    seen: Container[Cell] | None,
    drawing: DrawingView | None,
    choose: Callable[[Cell], object],
) -> None:
    """Cells outside `seen` are dimmed. A click on a miner or on the drawing calls `choose`."""
    zoom = camera.zoom
    width, height = camera.across * zoom.columns, ceil(camera.down * zoom.rows)
    picture = area.part((area.width - width) // 2, (area.height - height) // 2, width, height)
    rows = [
        [
            (cell, seen is None or (x, y) in seen)
            for x, cell in enumerate(row[camera.left : camera.left + camera.across], camera.left)
        ]
        for y, row in enumerate(view["rows"][camera.top : camera.top + camera.down], camera.top)
    ]
    standing = {
        (x - camera.left, y - camera.top): sorted(miners, key=lambda m: m["player"] != followed)
        for (x, y), miners in places_of(view).items()
        if camera.shows((x, y))
    }
    if zoom == HALF_BLOCKS:
        _draw_dots(picture, rows, standing, badges, followed)
    else:
        _draw_tiles(picture, rows, zoom)
        if drawing:
            draw_overlay(picture, drawing, view["rows"], camera, _LANDMARKS)
        for (x, y), miners in standing.items():
            tile = picture.part(x * zoom.columns, y * int(zoom.rows), zoom.columns, int(zoom.rows))
            _draw_miners(tile, miners, rows[y][x][0], badges, zoom)
    drawn = [*drawing["cells"], *drawing["path"]] if drawing else []
    for cell in filter(camera.shows, [*((x, y) for x, y, *_ in drawn), *places_of(view)]):
        left, top = (cell[0] - camera.left) * zoom.columns, int((cell[1] - camera.top) * zoom.rows)
        picture.on_click(left, top, zoom.columns, partial(choose, cell), ceil(zoom.rows))
    _point_beyond(picture, view, camera)


def places_of(view: MineView) -> dict[Cell, list[MinerView]]:
    """Who stands where. Under fair play, rivals may share any cell."""
    places: dict[Cell, list[MinerView]] = {}
    for miner in view["miners"]:
        if miner["state"] == "in":
            places.setdefault((miner["x"], miner["y"]), []).append(miner)
    return places


def draw_sharing(line: Canvas, view: MineView, badges: dict[int, Badge]) -> int:
    """Who shares a cell with whom, at the right of the line. Returns its width."""
    store, room = (view["store"]["x"], view["store"]["y"]), line.width - len(_SHARING)
    groups = [group for at, group in places_of(view).items() if len(group) > 1 and at != store]
    if not groups:
        return 0
    width = min(sum(len(group) + 1 for group in groups), room)
    x = line.write(room - width, 0, _SHARING, SOFT)
    for group in sorted(groups, key=len, reverse=True):
        for badge in (badges[miner["player"]] for miner in group):
            x = line.write(x, 0, badge.letter, BLACK, badge.colour)
        x += 1
    return width + len(_SHARING)


def draw_legend(line: Canvas, zoom: Zoom) -> None:
    dots = zoom == HALF_BLOCKS
    entries = [
        ("■", Style(_CELLS[cell][2]), name) if dots else (*_CELLS[cell][:2], name)
        for cell, name in _LEGEND.items()
    ]
    if dots:
        entries += [("■", Style(WHITE), "miner"), ("■", Style(RED), "broken tool")]
    else:
        entries.append(("!►", Style(WHITE, ALARM, True), "broken tool"))
    x = 1
    for text, style, name in entries:
        if x + len(f"{text} {name}") > line.width:
            break
        x = line.write(line.write(x, 0, text, *style), 0, f" {name}  ", SOFT)


def _look(cell: str, lit: bool) -> tuple[str, Style, int]:
    looks = _CELLS if lit else _DIMMED
    return looks.get(cell) or looks[UNKNOWN]


def _draw_tiles(picture: Canvas, rows: list[list[tuple[str, bool]]], zoom: Zoom) -> None:
    for y, row in enumerate(rows):
        tiles = [_tile(cell, lit, zoom) for cell, lit in row]
        for line in range(int(zoom.rows)):
            chars = [char for tile in tiles for char in tile[line][0]]
            styles = [style for tile in tiles for style in tile[line][1]]
            picture.put(0, y * int(zoom.rows) + line, chars, styles)


@cache
def _tile(cell: str, lit: bool, zoom: Zoom) -> list[Strip]:
    text, style, _ = _look(cell, lit)
    styles = [style] * zoom.columns
    if cell == "#":
        return [([text[0]] * zoom.columns, styles)] * int(zoom.rows)
    if cell == "*" and zoom.columns in _LARGE_DIAMONDS:
        return [(list(line), styles) for line in _LARGE_DIAMONDS[zoom.columns]]
    if zoom.columns > 2:
        text = {"S": "STORE" if zoom.columns > 4 else "S", "E": "EXIT"}.get(cell, text)
    return _block(text, style, zoom)


def _block(text: str, style: Style, zoom: Zoom) -> list[Strip]:
    lines = [text if line == (zoom.rows - 1) // 2 else "" for line in range(int(zoom.rows))]
    size = zoom.columns
    return [(list(line[:size].center(size)), [style] * size) for line in lines]


def _draw_miners(
    tile: Canvas, miners: list[MinerView], cell: str, badges: dict[int, Badge], zoom: Zoom
) -> None:
    """Rivals get their markers side by side; or their letters; or those that fit, and a count."""
    count = str(len(miners)) if len(miners) < 10 else "+"
    signs = [marker(miner, badges[miner["player"]]) for miner in miners]
    if cell == "S":
        signs = [(f"S{count}", _CELLS["S"][1])]
    elif len(miners) == 1 and zoom == NARROW:
        signs = [("!" if has_broken_tool(miners[0]) else ARROWS[miners[0]["facing"]], signs[0][1])]
    if len(signs) == 1:
        for y, strip in enumerate(_block(*signs[0], zoom)):
            tile.put(0, y, *strip)
        return
    room = tile.width * tile.height
    if 2 * len(signs) > room:
        signs = [(badges[m["player"]].letter, s) for m, (_, s) in zip(miners, signs, strict=True)]
    if len(signs) > room:
        signs[room - 1 :] = [(count, _CROWD)]
    at = 0
    for text, style in signs:
        tile.write(at % tile.width, at // tile.width, text, *style)
        at += len(text)


def _draw_dots(
    picture: Canvas,
    rows: list[list[tuple[str, bool]]],
    standing: dict[Cell, list[MinerView]],
    badges: dict[int, Badge],
    followed: int | None,
) -> None:
    dots = [[_look(cell, lit)[2] for cell, lit in row] for row in rows]
    for (x, y), (miner, *_) in standing.items():
        if rows[y][x][0] != "S":
            usual = badges[miner["player"]].colour if miner["team"] else WHITE
            plain = FOLLOWED if miner["player"] == followed else usual
            dots[y][x] = RED if has_broken_tool(miner) else plain
    picture.dots(dots)


def _point_beyond(picture: Canvas, view: MineView, camera: Camera) -> None:
    """An arrow on each edge past which there is more."""
    right, bottom = picture.width - 1, picture.height - 1
    for more, x, y, arrow in (
        (camera.left, 0, bottom // 2, "←"),
        (camera.top, right // 2, 0, "↑"),
        (view["width"] - camera.left - camera.across, right, bottom // 2, "→"),
        (view["height"] - camera.top - camera.down, right // 2, bottom, "↓"),
    ):
        if more:
            picture.write(x, y, arrow, GOLD, PAPER, bold=True)
