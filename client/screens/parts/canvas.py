"""A grid of characters to draw on. It clips, and no text gets onto it without `printable`."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import cache
from itertools import starmap, zip_longest
from typing import NamedTuple, Self

from rich.cells import get_character_cell_size

from diamondmine.client.screens.parts.palette import PAPER, TEXT, Abilities, Style
from diamondmine.protocol.text import printable

# A variation selector would change the width of the character before it in some terminals.
_SELECTORS = dict.fromkeys(range(0xFE00, 0xFE10))
_dot_style = cache(Style)


class Hotspot(NamedTuple):
    left: int
    top: int
    width: int
    height: int
    act: Callable[[], object]
    repeats: bool


class Canvas:
    def __init__(self, width: int, height: int, abilities: Abilities) -> None:
        self.width, self.height, self.abilities = width, height, abilities
        # A wide character is followed by an empty string.
        self.chars = [[" "] * width for _ in range(height)]
        self.styles = [[Style()] * width for _ in range(height)]
        self.hotspots: list[Hotspot] = []
        self._left = self._top = 0
        self._paper = PAPER

    def part(self, x: int, y: int, width: int, height: int, paper: int | None = None) -> Self:
        """A rectangle of this canvas with coordinates of its own, wiped if `paper` is given."""
        part = copy(self)
        x, y = max(x, 0), max(y, 0)
        part._left, part._top = self._left + x, self._top + y
        part.width = max(min(width, self.width - x), 0)
        part.height = max(min(height, self.height - y), 0)
        if paper is not None:
            part._paper = paper
            for row in range(part.height):
                part.write(0, row, " " * part.width)
        return part

    def write(
        self, x: int, y: int, text: str, fg: int = TEXT, bg: int | None = None, bold: bool = False
    ) -> int:
        """Returns the column after the text."""
        chars = _cells(text)
        self.put(x, y, chars, [Style(fg, self._paper if bg is None else bg, bold)] * len(chars))
        return x + len(chars)

    def put(self, x: int, y: int, chars: Sequence[str], styles: Sequence[Style]) -> None:
        """A row of cells that are known to be harmless, each with its style."""
        first, last = max(-x, 0), min(len(chars), self.width - x)
        if first >= last or not 0 <= y < self.height:
            return
        row = self.chars[self._top + y]
        start, end = self._left + x + first, self._left + x + last
        if not row[start]:
            row[start - 1] = " "
        if end < len(row) and not row[end]:
            row[end] = " "
        row[start:end] = chars[first:last]
        self.styles[self._top + y][start:end] = styles[first:last]
        if not row[start]:
            row[start] = " "
        if last < len(chars) and not chars[last]:
            row[end - 1] = " "

    def dots(self, colours: Sequence[Sequence[int]]) -> None:
        """Square dots, two rows of them to each row of characters."""
        for y, (upper, lower) in enumerate(zip_longest(colours[::2], colours[1::2], fillvalue=())):
            styles = list(starmap(_dot_style, zip_longest(upper, lower, fillvalue=self._paper)))
            self.put(0, y, ["▀"] * len(styles), styles)

    def centre(self, y: int, text: str, fg: int = TEXT, bold: bool = False) -> None:
        self.write(max((self.width - width_of(text)) // 2, 0), y, text, fg, bold=bold)

    def paragraph(self, y: int, text: str, fg: int = TEXT, bold: bool = False) -> int:
        """Returns the row after the text."""
        for line in wrapped(text, self.width):
            self.write(0, y, line, fg, bold=bold)
            y += 1
        return y

    def gauge(self, x: int, y: int, width: int, share: float, fg: int, rest: int) -> None:
        filled = round(width * min(max(share, 0), 1))
        self.write(self.write(x, y, "━" * filled, fg), y, "─" * (width - filled), rest)

    def on_click(
        self,
        x: int,
        y: int,
        width: int,
        act: Callable[[], object],
        height: int = 1,
        repeats: bool = False,
    ) -> None:
        """Only what `repeats` takes the second click of a double click."""
        area = self.part(x, y, width + min(x, 0), height + min(y, 0))
        self.hotspots.append(Hotspot(area._left, area._top, area.width, area.height, act, repeats))

    def click(self, x: int, y: int, again: bool = False) -> None:
        for spot in reversed(self.hotspots):
            if 0 <= x - spot.left < spot.width and 0 <= y - spot.top < spot.height:
                if spot.repeats or not again:
                    spot.act()
                return


def width_of(text: str) -> int:
    return len(_cells(text))


def fitted(text: str, width: int) -> str:
    """The text cut or padded to exactly this many columns."""
    chars = _cells(text)
    if len(chars) <= width:
        return "".join(chars) + " " * (width - len(chars))
    if width <= 0:
        return ""
    return fitted("".join(chars[: width - (1 if chars[width - 1] else 2)]) + "…", width)


def wrapped(text: str, width: int) -> list[str]:
    """Lines broken at spaces where there are any, each indented like the first."""
    chars, width = _cells(text), max(width, 2)
    indent = min(len(text) - len(text.lstrip(" ")), width - 2)
    lines = []
    while len(chars) > width:
        spaces = (at for at in range(width, indent, -1) if chars[at] == " ")
        cut = next(spaces, width if chars[width] else width - 1)
        lines.append("".join(chars[:cut]))
        chars = [" "] * indent + chars[cut + (chars[cut] == " ") :]
    return [*lines, "".join(chars)]


def _cells(text: str) -> list[str]:
    text = printable(text)
    if text.isascii():
        return list(text)
    chars: list[str] = []
    for char in text.translate(_SELECTORS):
        if size := get_character_cell_size(char):
            chars += [char, ""][:size]
        elif chars:
            chars[-1 if chars[-1] else -2] += char
    return chars
