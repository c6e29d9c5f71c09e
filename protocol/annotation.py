"""What a miner shows its spectators beside an action: words and a drawing. The rules ignore it."""

from collections.abc import Mapping
from typing import Any, NamedTuple, NoReturn

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import DrawingView, Message
from diamondmine.protocol.text import printable

COLOURS = ("red", "green", "blue", "yellow", "orange", "purple", "grey", "white")
MAX_CELLS = 4096
MAX_PATH = 1024
MAX_TEXT = 8

_CELL_FORM = "each of its cells is [x, y, colour] or [x, y, colour, text]"
_PATH_FORM = "each point of its path is [x, y]"


class Annotation(NamedTuple):
    """`draw` has passed `checked_draw`."""

    say: str | None = None
    draw: Message | None = None


def checked_draw(draw: object, width: int, height: int) -> Message:
    """An action's `draw` in its plainest form. Raises Refusal."""
    if not isinstance(draw, Mapping):
        _refuse("it is a map with cells, path or clear")
    checked: Message = {}
    for key, value in draw.items():
        if key not in ("clear", "cells", "path"):
            _refuse(f"it has cells, path and clear, but no {_shown(key)}")
        if value is None:
            continue
        if key == "clear":
            checked[key] = value if type(value) is bool else _refuse("clear is true or false")
        elif not isinstance(value, list | tuple):
            _refuse(f"its {key} must be a list")
        elif key == "cells":
            checked[key] = [_cell(cell, width, height) for cell in value]
        elif len(value) > MAX_PATH:
            _refuse(f"a path has {MAX_PATH:,} points at most")
        else:
            checked[key] = [_place(point, (2,), _PATH_FORM, width, height) for point in value]
    return checked


def _place(entry: Any, sizes: tuple[int, ...], form: str, width: int, height: int) -> list[Any]:
    if not isinstance(entry, list | tuple) or len(entry) not in sizes:
        _refuse(f"{form}, not {_shown(entry)}")
    x, y = entry[:2]
    if type(x) is not int or type(y) is not int:
        _refuse(f"x and y are whole numbers, not {_shown([x, y])}")
    if not (0 <= x < width and 0 <= y < height):
        _refuse(f"{_shown([x, y])} is outside the maze, which is {width}x{height}")
    return [x, y]


def _cell(entry: Any, width: int, height: int) -> list[Any]:
    cell = _place(entry, (3, 4), _CELL_FORM, width, height)
    colour = "grey" if entry[2] == "gray" else entry[2]
    text = entry[3] if len(entry) == 4 else None
    if colour is not None and colour not in COLOURS:
        _refuse(f"{_shown(colour)} is no colour. Use {', '.join(COLOURS)}, or null to erase")
    if not (text is None or (type(text) is str and len(text) <= MAX_TEXT and text.isprintable())):
        _refuse(f"a cell's text is a string of up to {MAX_TEXT} printable characters")
    return [*cell, colour, text] if text and colour else [*cell, colour]


def _shown(value: object) -> str:
    return printable(repr(value), 30)


def _refuse(cause: str) -> NoReturn:
    raise Refusal("bad_request", f"The field draw is wrong: {cause}.")


class Drawing:
    """What one miner has drawn. When it is full, the cells that were drawn longest ago go."""

    def __init__(self, view: DrawingView | None = None) -> None:
        self._cells = {(cell[0], cell[1]): cell for cell in view["cells"]} if view else {}
        self._path = view["path"] if view else []
        # What `changes` has yet to tell.
        self._touched: dict[tuple[int, int], None] = {}
        self._cleared = self._rerouted = False

    @property
    def size(self) -> int:
        return len(self._cells) + len(self._path)

    def apply(self, draw: Message) -> None:
        cells, touched = self._cells, self._touched
        if draw.get("clear"):
            cells.clear()
            self._path, self._cleared = [], True
        for cell in draw.get("cells", ()):
            place = cell[0], cell[1]
            cells.pop(place, None)
            touched.pop(place, None)
            touched[place] = None
            if cell[2]:
                cells[place] = cell
        while len(cells) > MAX_CELLS:
            del cells[oldest := next(iter(cells))]
            touched[oldest] = None
        if len(touched) > 2 * MAX_CELLS:
            touched.clear()
            self._cleared = True
        if draw.get("path", self._path) != self._path:
            self._path, self._rerouted = draw["path"], True

    def view(self) -> DrawingView:
        return {"cells": list(self._cells.values()), "path": self._path}

    def changes(self) -> Message:
        """One `draw` that does what all those since the last call did."""
        draw: Message = {}
        if self._cleared:
            draw = {"clear": True, **self.view()}
        else:
            if self._touched:
                draw["cells"] = [self._cells.get(at) or [*at, None] for at in self._touched]
            if self._rerouted:
                draw["path"] = self._path
        self._touched.clear()
        self._cleared = self._rerouted = False
        return draw
