"""A ladder's board, as the lobby shows it."""

from diamondmine.client.screens.parts.canvas import Canvas, fitted
from diamondmine.client.screens.parts.palette import GOLD, GREEN, RED, SOFT, TEXT, WHITE
from diamondmine.protocol.ladder import Board
from diamondmine.protocol.text import counted

_NAME_WIDTH = 40
_FIGURES_WIDTH, _RATING_WIDTH, _ROOMY = 37, 13, 70


def draw_board(area: Canvas, board: Board, page: int) -> None:
    """A long board is shown a page at a time. After its last page comes the first."""
    standings, room = board["standings"], max(area.height - 1 - bool(board["notice"]), 1)
    pages = -(-len(standings) // room)
    first = page % pages * room
    roomy = area.width >= _ROOMY
    width = max(min(area.width - _FIGURES_WIDTH - _RATING_WIDTH * roomy, _NAME_WIDTH), 8)
    title = f"Ladder, {counted(board['rated'], 'heat')}" + f" ({page % pages + 1}/{pages})" * (
        pages > 1
    )
    x = area.write(0, 0, fitted(title, width + 7), GOLD, bold=True)
    area.write(x, 0, f"At least{' Rating      ' * roomy} Last  Heats", SOFT)
    for y, one in enumerate(standings[first : first + room], 1):
        x = area.write(0, y, f"{one['rank']:4} ", TEXT)
        moved = f"{'↑' if one['moved'] > 0 else '↓'}{abs(one['moved'])}" if one["moved"] else ""
        x = area.write(x, y, fitted(moved, 4), GREEN if one["moved"] > 0 else RED)
        x = area.write(x, y, fitted(one["name"], width), SOFT if one["house"] else WHITE)
        x = area.write(x, y, f"{one.get('at_least', one['rating']):6}", WHITE, bold=True)
        x = area.write(x, y, f"{one['rating']:7} ±{one['uncertainty']:<4}" * roomy, SOFT)
        change = f"{one['change']:+}" if one["change"] else ""
        x = area.write(x, y, f"{change:>5}", GREEN if one["change"] > 0 else RED)
        x = area.write(x, y, f"{one['heats']:7} ", TEXT)
        if one["name"] in board["playing"]:
            area.write(x, y, "playing", GREEN)
        else:
            area.write(x, y, "house" if one["house"] else "new" * one["provisional"], SOFT)
    if board["notice"]:
        area.write(
            0, min(len(standings) - first, room) + 1, fitted(board["notice"], area.width), RED
        )
