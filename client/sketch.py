"""What a miner has drawn and not yet sent. A large drawing goes out over several actions."""

from collections.abc import Iterable, Mapping
from typing import Any

import msgpack

from diamondmine.protocol import SMALL_REQUEST
from diamondmine.protocol.annotation import MAX_TEXT, checked_draw
from diamondmine.protocol.replies import Message
from diamondmine.protocol.text import printable

# What a request has left beside its action and the longest `say`.
_ROOM = SMALL_REQUEST - 400
# At 7 bytes a point, this leaves room for cells too.
_MOST_POINTS = 400


class Sketch:
    def __init__(self, width: int, height: int) -> None:
        self.is_pending = False
        self._size = width, height
        self._cells: dict[tuple[int, int], list[Any]] = {}
        self._rest: Message = {}

    def add(self, draw: Any) -> None:
        """Raises Refusal as a server would, but for what is only too long or outside the maze."""
        if isinstance(draw, Mapping):
            draw = dict(draw)
            if isinstance(cells := draw.get("cells"), Iterable):
                draw["cells"] = [_shortened(cell) for cell in cells if not self._is_outside(cell)]
            if isinstance(path := draw.get("path"), Iterable):
                draw["path"] = [point for point in path if not self._is_outside(point)]
                del draw["path"][_MOST_POINTS:]
        draw = checked_draw(draw, *self._size)
        if draw.get("clear"):
            self._cells, self._rest = {}, {"clear": True}
        if "path" in draw:
            self._rest["path"] = draw["path"]
        self._cells.update({(cell[0], cell[1]): cell for cell in draw.get("cells", ())})
        self.is_pending = bool(self._cells or self._rest)

    def take(self) -> Message | None:
        """The `draw` of the next action."""
        if not self.is_pending:
            return None
        draw, self._rest = self._rest, {}
        room, cells = _ROOM - len(msgpack.packb(draw)), []
        for cell in self._cells.values():
            if (room := room - len(msgpack.packb(cell))) < 0:
                break
            cells.append(cell)
        for cell in cells:
            del self._cells[cell[0], cell[1]]
        self.is_pending = bool(self._cells)
        return draw | {"cells": cells} if cells else draw

    def _is_outside(self, entry: Any) -> bool:
        """A map has rock beyond a maze's edge, and to draw it must not end the game."""
        match entry:
            case [int(x), int(y), *_]:
                return not (0 <= x < self._size[0] and 0 <= y < self._size[1])
        return False


def _shortened(cell: Any) -> Any:
    match cell:
        case [x, y, colour, text] if text is not None:
            return x, y, colour, printable(str(text)[:MAX_TEXT])
    return cell
