"""Boxes over a screen: a page to read, a menu, a question, and a field to fill in."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from diamondmine.client.screens.parts.canvas import Canvas, fitted, width_of, wrapped
from diamondmine.client.screens.parts.palette import (
    BAR,
    BLACK,
    FAINT,
    GOLD,
    PAPER,
    RED,
    SOFT,
    WHITE,
)
from diamondmine.client.screens.parts.screen import Button, Screen
from diamondmine.protocol.errors import BadInput

_SCROLLS = {"up": -1, "down": 1, "pgup": -10, "pgdn": 10, " ": 10, "home": -(10**9), "end": 10**9}
_MOST_CHOICES = 10


class Dialog(Screen):
    is_dialog = True

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title

    def buttons(self) -> Sequence[Button]:
        return [Button("esc", "Close", self.leave, keys=("q",))]

    def frame(self, canvas: Canvas, width: int, height: int) -> Canvas:
        """Draws the box with its buttons, and returns as much of the inside as fits."""
        canvas.on_click(0, 0, canvas.width, self.leave, canvas.height)
        width, height = min(width + 4, canvas.width), min(height + 2, canvas.height)
        left, top = (canvas.width - width) // 2, (canvas.height - height) // 2
        box = canvas.part(left, top, width, height, BAR)
        box.on_click(0, 0, width, lambda: None, height)
        for y in range(height):
            ends = "┌─┐" if y == 0 else "└─┘" if y == height - 1 else "│ │"
            box.write(0, y, ends[0] + ends[1] * (width - 2) + ends[2], SOFT)
        box.part(2, 0, width - 4, 1).write(0, 0, f" {self._title} ", WHITE, bold=True)
        x = max(width - 1 - sum(button.width + 1 for button in self.buttons()), 0)
        for button in self.buttons():
            x = self.draw_button(box, x, height - 1, button) + 1
        return box.part(2, 1, width - 4, height - 2)


class Page(Dialog):
    """Text that scrolls. What comes before a tab in a line is a key, and stands out."""

    def __init__(self, title: str, lines: Sequence[str]) -> None:
        super().__init__(title)
        self._entries = [line.rpartition("\t")[::2] for line in lines]
        self._margin = max(width_of(key) for key, _ in self._entries) + 2
        self._widest = max(self._indent(key) + width_of(text) for key, text in self._entries)
        self._laid_out: dict[int, list[tuple[str, int, str]]] = {}
        self._top = 0

    def buttons(self) -> Sequence[Button]:
        return [Button("esc", "Close", self.leave, keys=("q", "enter", "?"))]

    def press(self, key: str) -> None:
        self._top = max(self._top + _SCROLLS.get(key, 0), 0)
        super().press(key)

    def draw(self, canvas: Canvas) -> None:
        width = min(max(self._widest, 30), 92, canvas.width - 4)
        if width not in self._laid_out:
            self._laid_out[width] = [
                ("" if index else key, self._indent(key), line)
                for key, text in self._entries
                for index, line in enumerate(wrapped(text, width - self._indent(key)))
            ]
        rows = self._laid_out[width]
        inside = self.frame(canvas, width, len(rows))
        room = inside.height - (len(rows) > inside.height)
        self._top = min(self._top, len(rows) - room)
        for y, (key, x, line) in enumerate(rows[self._top : self._top + room]):
            inside.write(0, y, key, GOLD, bold=True)
            inside.write(x, y, line)
        inside.write(0, room, f"↑↓ {self._top + room} of {len(rows)} lines", SOFT)

    def _indent(self, key: str) -> int:
        return self._margin if key else 0


class Menu(Dialog):
    def __init__(self, title: str, items: Sequence[Button]) -> None:
        super().__init__(title)
        self._items = items
        self._at = 0

    def press(self, key: str) -> None:
        if key in ("up", "down"):
            self._at = (self._at + _SCROLLS[key]) % len(self._items)
        for at, item in enumerate(self._items):
            if key.lower() == item.key or (key == "enter" and at == self._at):
                self._choose(at)
        super().press(key)

    def draw(self, canvas: Canvas) -> None:
        inside = self.frame(canvas, 52, len(self._items) + 2)
        top = max(self._at + 1 - inside.height, 0)
        for at, item in enumerate(self._items):
            inside.write(0, at - top, "►" if at == self._at else " ", GOLD)
            inside.write(2, at - top, item.cap, FAINT if item.off else GOLD, bold=not item.off)
            inside.write(5, at - top, item.label, FAINT if item.off else WHITE)
            inside.on_click(0, at - top, inside.width, partial(self._choose, at))
        inside.paragraph(len(self._items), self._items[self._at].off or "", SOFT)

    def _choose(self, at: int) -> None:
        self._at = at
        if not self._items[at].off:
            self.leave()
            self._items[at].act()


class Question(Dialog):
    """For what cannot be undone. Enter does not mean yes."""

    def __init__(self, title: str, text: str, act: Callable[[], object]) -> None:
        super().__init__(title)
        self._text, self._act = text, act

    def buttons(self) -> Sequence[Button]:
        return [Button("y", "Yes", self._agree), Button("n", "No", self.leave, keys=("esc", "q"))]

    def draw(self, canvas: Canvas) -> None:
        width = min(50, canvas.width - 4)
        self.frame(canvas, width, len(wrapped(self._text, width)) + 2).paragraph(1, self._text)

    def _agree(self) -> None:
        self.leave()
        self._act()


class Prompt(Dialog):
    """A field. `accept` may raise BadInput to have it mended; `offer` lists what fits the text."""

    def __init__(
        self,
        title: str,
        advice: str,
        accept: Callable[[str], object],
        text: str = "",
        offer: Callable[[str], list[str]] | None = None,
        secret: bool = False,
    ) -> None:
        super().__init__(title)
        self._advice, self._accept, self._offer, self._secret = advice, accept, offer, secret
        self._at: int | None = None
        self._enter(text)
        # As in any form, typing replaces what was there at first.
        self._untouched = True

    def buttons(self) -> Sequence[Button]:
        return [Button("enter", "OK", self._submit), Button("esc", "Cancel", self.leave)]

    def press(self, key: str) -> None:
        if len(key) == 1:
            self._enter(key if self._untouched else self._text + key)
        elif key in ("backspace", "wipe"):
            self._enter(self._text[:-1] if key == "backspace" else "")
        elif key in ("right", "end"):
            self._untouched = False
        elif key == "tab" and self._choices:
            chosen = self._choices if self._at is None else [self._choices[self._at]]
            self._enter(os.path.commonprefix(chosen))  # noqa: RUF071
        elif key in ("up", "down") and self._choices:
            start = self._at if self._at is not None else 0 if key == "up" else -1
            self._at = (start + _SCROLLS[key]) % len(self._choices)
        else:
            super().press(key)

    def draw(self, canvas: Canvas) -> None:
        width = min(56, canvas.width - 4)
        advice = wrapped(self._fault or self._advice, width)[: max(canvas.height - 5, 1)]
        inside = self.frame(canvas, width, len(advice) + 3 + _MOST_CHOICES * bool(self._offer))
        for y, line in enumerate(advice):
            inside.write(0, y, line, RED if self._fault else SOFT, bold=bool(self._fault))
        field = inside.part(0, len(advice) + 1, width, 1, PAPER)
        text = "•" * len(self._text) if self._secret else self._text
        fg, bg = (BLACK, SOFT) if self._untouched else (WHITE, PAPER)
        x = field.write(min(1, width - 1 - width_of(text)), 0, text, fg, bg, bold=True)
        field.write(x, 0, " ", BLACK, GOLD)
        self._draw_choices(inside.part(0, len(advice) + 2, width, _MOST_CHOICES))

    def _draw_choices(self, area: Canvas) -> None:
        top = max((self._at or 0) + 1 - area.height, 0)
        for y, choice in enumerate(self._choices[top : top + area.height]):
            fg, bg = (BLACK, GOLD) if top + y == self._at else (WHITE, None)
            area.write(0, y, fitted(f" {choice}", area.width), fg, bg)
            area.on_click(0, y, area.width, partial(self._take, choice))
        if (more := len(self._choices) - top - area.height) > 0:
            area.write(area.width - 12, area.height - 1, f" ↓ {more} more".rjust(12), SOFT)

    def _enter(self, text: str) -> None:
        self._text, self._untouched, self._fault = text, False, ""
        self._choices = self._offer(text) if self._offer else []
        self._at = None

    def _submit(self) -> None:
        self._take(self._text if self._at is None else self._choices[self._at])

    def _take(self, text: str) -> None:
        if self._offer and text.endswith(os.sep):
            self._enter(text)
            return
        # It leaves first, so that `accept` can open the next dialog in its place.
        self.left = True
        try:
            self._accept(text.strip())
        except BadInput as error:
            self.left, self._fault, self._untouched = False, str(error), True


def token_prompt(match: str, accept: Callable[[str], object]) -> Prompt:
    def check(token: str) -> None:
        if not token:
            raise BadInput("Paste or type the token.")
        # Whoever pastes the owner's whole link means the token in it.
        accept(token.rpartition("token=")[2])

    advice = "The match's own token, or the owner's link that mine-server printed."
    return Prompt(f"The token for {match}", advice, check, secret=True)


def names_and_files(names: Sequence[str], fits: Callable[[Path], bool], typed: str) -> list[str]:
    """The names, folders and fitting files that start as typed. A folder ends with a separator."""
    folder, start = os.path.split(typed)
    paths = []
    with suppress(OSError, ValueError):
        paths = [
            os.path.join(folder, path.name) + os.sep * path.is_dir()
            for path in Path(os.path.expanduser(folder)).iterdir()
            if path.name.startswith(start) and (start or not path.name.startswith("."))
            if os.path.isdir(path) or fits(path)
        ]
    return [name for name in names if name.startswith(typed)] + sorted(paths)


def whole_number(text: str, least: int, most: int) -> int:
    with suppress(ValueError):
        if least <= (number := int(text)) <= most:
            return number
    raise BadInput(f"Give a whole number from {least:,} to {most:,}.")
