"""The panel beside the maze: the tally, the shelf, each miner, and the result."""

from collections.abc import Callable
from functools import partial
from math import ceil

from diamondmine.client.screens.mine.words import ending, is_decided, lead, tally, verdict
from diamondmine.client.screens.parts.badges import Badge, marker
from diamondmine.client.screens.parts.canvas import Canvas, fitted, width_of, wrapped
from diamondmine.client.screens.parts.palette import (
    ALARM,
    BAR,
    CYAN,
    FAINT,
    GOLD,
    GREEN,
    RED,
    SOFT,
    TEXT,
    WHITE,
)
from diamondmine.protocol.actions import TOOL_USES
from diamondmine.protocol.replies import MinerView, MineView
from diamondmine.protocol.text import counted

LEAST_WIDTH, MOST_WIDTH = 26, 52
# A miner's row without its name: in full, and with each tool as one digit.
_FULL, _BRIEF = 20, 10
# A miner's marker and its diamonds alone.
_TINY = 5
_LEAST_SAY, _GAP = 12, 2


def draw_tally(area: Canvas, view: MineView) -> int:
    """The diamonds, the miners out and the shelf. Returns the row after them."""
    mined, diamonds, out = tally(view)
    miners, store, roomy = len(view["miners"]), view["store"], area.height >= 14
    of = " of " if len(f"{mined}{diamonds}{out}{miners}") + 20 <= area.width else "/"
    area.write(area.write(0, 0, "Mined ", SOFT), 0, f"{mined}{of}{diamonds}", CYAN, bold=True)
    share = f"{out}{of}{miners}"
    x = area.write(area.width - len(share) - 4, 0, "Out ", SOFT)
    area.write(x, 0, share, GREEN, bold=True)
    if roomy:
        area.gauge(0, 1, area.width, mined / max(diamonds, 1), CYAN, FAINT)
    y = 2 if roomy else 1
    if "shelves" in view:
        return y
    shelf = f"{counted(store['hammers'], 'hammer')} {counted(store['chisels'], 'chisel')}"
    x = area.write(0, y, "Shelf ", SOFT)
    if x + len(shelf) > area.width:
        shelf = f"{store['hammers']} ham. {store['chisels']} chis."
    area.write(x, y, shelf, GOLD)
    if store["mending"] and area.height >= 8:
        area.write(x, y + 1, f"{store['mending']} being mended", SOFT)
    return y + 1 + (area.height >= 8) + (area.height >= 18)


def draw_result(area: Canvas, view: MineView) -> int:
    """At the bottom. Returns its height."""
    if not (result := view["result"]):
        return 0
    news, sequel = verdict(result), ending(result)
    if totals := view.get("totals"):
        news, sequel = lead(totals, is_decided(view)), f"This round: {news}"
    lines = [
        (line, colour)
        for text, colour in ((f"★ {news}", GOLD), (sequel, WHITE))
        for line in wrapped(text, area.width - 2)
    ]
    box = area.part(0, area.height - len(lines), area.width, len(lines), BAR)
    for y, (line, colour) in enumerate(lines):
        box.write(1, y, line, colour, bold=colour == GOLD)
    return len(lines)


class MinerList:
    """The miners, in as much detail as there is room for, and on pages if need be."""

    def __init__(self, follow: Callable[[int], object]) -> None:
        self._follow = follow
        self.page = 0

    def turn(self, pages: int) -> None:
        self.page += pages

    def draw(
        self, area: Canvas, miners: list[MinerView], badges: dict[int, Badge], followed: int | None
    ) -> None:
        rows = area.height - 1
        if rows < 1 or not miners:
            return
        columns = max(min(ceil(len(miners) / rows), (area.width + _GAP) // (_BRIEF + 1 + _GAP)), 1)
        if len(miners) > rows * columns and any(miner["team"] for miner in miners):
            self._draw_tiny(area, miners, badges, followed)
            return
        if len(miners) > rows * columns and rows > 1:
            rows -= 1
            miners = self._turn_to(area, miners, rows * columns, followed)
        rows = min(rows, ceil(len(miners) / columns))
        width = (area.width + _GAP) // columns - _GAP
        full = width >= LEAST_WIDTH
        spare = width - (_FULL if full else _BRIEF + 1)
        longest = max(width_of(miner["name"]) for miner in miners)
        say_beside = full and spare - min(longest, 14) > _LEAST_SAY
        name_width = max(min(longest, 14), 5) if say_beside else spare * (spare > 3)
        pitch = 2 if full and not say_beside and 2 * rows < area.height else 1
        for column in range(columns):
            block = area.part(column * (width + _GAP), 0, width, area.height)
            heading = "Miner" if name_width >= 5 else ""
            tools = "  ◆ Hammer Chisel" if full else "   ◆ H C"
            block.write(3, 0, fitted(heading, name_width) + tools, SOFT)
            for index, miner in enumerate(miners[column * rows : (column + 1) * rows]):
                player = miner["player"]
                row = block.part(0, 1 + index * pitch, width, pitch)
                row.on_click(0, 0, width, partial(self._follow, player), pitch)
                x = _draw_miner(row, miner, badges[player], name_width, full, player == followed)
                if miner["say"] and miner["state"] == "in" and (say_beside or pitch == 2):
                    x, y = (x + 1, 0) if say_beside else (3, 1)
                    row.write(x, y, fitted(miner["say"], width - x), SOFT)

    def _draw_tiny(
        self, area: Canvas, miners: list[MinerView], badges: dict[int, Badge], followed: int | None
    ) -> None:
        """Under the teams, it matters more to see every miner than to see its tools."""
        across = max((area.width + _GAP) // (_TINY + _GAP), 1)
        if len(miners) > across * area.height:
            miners = self._turn_to(area, miners, across * (area.height - 1), followed)
        for index, miner in enumerate(miners):
            player = miner["player"]
            row = area.part(index % across * (_TINY + _GAP), index // across, _TINY + 1, 1)
            row.on_click(0, 0, row.width, partial(self._follow, player))
            _draw_marker(row, miner, badges[player])
            row.write(2, 0, "•" if player == followed else " ", GOLD, bold=True)
            row.write(3, 0, str(miner["diamonds"]), CYAN, bold=True)

    def _turn_to(
        self, area: Canvas, miners: list[MinerView], size: int, followed: int | None
    ) -> list[MinerView]:
        players = [miner["player"] for miner in miners]
        pages = ceil(len(miners) / size)
        page = players.index(followed) // size if followed in players else self.page % pages
        area.write(0, area.height - 1, f"Page {page + 1} of {pages}: PgUp PgDn", SOFT)
        area.on_click(0, area.height - 1, area.width, partial(self.turn, 1))
        return miners[page * size : (page + 1) * size]


def _draw_miner(
    row: Canvas, miner: MinerView, badge: Badge, name_width: int, full: bool, followed: bool
) -> int:
    inside = miner["state"] == "in"
    _draw_marker(row, miner, badge)
    row.write(2, 0, "•" if followed else " ", GOLD, bold=True)
    colour = GOLD if followed else TEXT if inside else SOFT
    x = row.write(3, 0, fitted(miner["name"], name_width), colour, bold=followed)
    x = row.write(x, 0, f"{miner['diamonds']:{3 if full else 4}}", CYAN, bold=True) + 1
    if miner["state"] == "out":
        return row.write(x, 0, "out", GREEN)
    if miner["state"] == "removed":
        return row.write(x, 0, "removed" if full else "rem", RED)
    return _draw_tool(row, _draw_tool(row, x, miner["hammer"], full) + 1, miner["chisel"], full)


def _draw_marker(row: Canvas, miner: MinerView, badge: Badge) -> None:
    if miner["state"] == "in":
        text, style = marker(miner, badge)
        row.write(0, 0, text.replace("!", badge.letter), *style)
    else:
        row.write(0, 0, badge.letter, badge.colour)


def _draw_tool(row: Canvas, x: int, uses: int | None, full: bool) -> int:
    if uses is None:
        row.write(x, 0, "-", FAINT)
    elif uses == 0:
        row.write(x, 0, "BROKEN" if full else "!", WHITE, ALARM, bold=True)
    elif full:
        uses = min(uses, TOOL_USES)
        row.write(row.write(x, 0, "●" * uses, GOLD), 0, "·" * (TOOL_USES - max(uses, 0)), FAINT)
    else:
        row.write(x, 0, str(uses), GOLD)
    return x + (6 if full else 1)
