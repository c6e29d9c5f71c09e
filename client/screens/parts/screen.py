"""What all screens share: a title bar, a message line, buttons, and one screen over another."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import ClassVar, NamedTuple

from diamondmine.client.screens.parts.canvas import Canvas, fitted, width_of, wrapped
from diamondmine.client.screens.parts.palette import (
    ALARM,
    BAR,
    BLACK,
    CHIP,
    CYAN,
    FAINT,
    GOLD,
    PAPER,
    SOFT,
    TEXT,
    WHITE,
)

_FLASH_SECONDS = 6
_LEAST_WIDTH, _LEAST_HEIGHT = 20, 6


class Button(NamedTuple):
    """`off` says why it cannot be used now. `keys` are others that do the same.

    One that `repeats` is meant to be clicked quickly; for the rest a double click is one click.
    """

    key: str
    label: str
    act: Callable[[], object]
    off: str | None = None
    keys: tuple[str, ...] = ()
    repeats: bool = False

    @property
    def cap(self) -> str:
        """The key as shown, with a space before any label. A button for the mouse has none."""
        name = "Space" if self.key == " " else self.key.title() if self.key[1:] else self.key
        return f"{name} " if name and self.label else name

    @property
    def width(self) -> int:
        return width_of(self.cap + self.label) + 2


class Note(NamedTuple):
    """A `tip` can be done without, so it never takes more than one line."""

    text: str
    urgent: bool = False
    tip: bool = False


class Screen(ABC):
    """Screens never wait: whatever is slow goes to another thread, and `tick` collects it."""

    # A dialog leaves the screen behind it in sight.
    is_dialog: ClassVar[bool] = False

    def __init__(self) -> None:
        self.left = False
        self._over: Screen | None = None
        self._first = self
        self._flash = Note(""), 0.0

    @abstractmethod
    def draw(self, canvas: Canvas) -> None: ...

    @abstractmethod
    def buttons(self) -> Sequence[Button]: ...

    def tick(self) -> bool:
        """Catches up with the world. True if there is something new to draw."""
        return False

    def press(self, key: str) -> None:
        for button in self.buttons():
            if key.lower() in (button.key, *button.keys):
                self.push(button)
                return

    def push(self, button: Button) -> None:
        self.flash(button.off or "")
        if not button.off:
            button.act()

    def leave(self) -> None:
        self.left = True
        if self._over:
            self._over.leave()

    def quit(self) -> None:
        """Leaves this screen and all behind it."""
        self._first.leave()

    def open(self, screen: "Screen") -> None:
        self.front._over, screen._first = screen, self._first

    def way_out(self) -> Button:
        return Button("q", "Quit" if self._first is self else "Lobby", self.leave)

    def flash(self, text: str, urgent: bool = False) -> None:
        self._flash = Note(text, urgent), time.monotonic() + _FLASH_SECONDS + len(text) / 30

    def complain(self, error: Exception) -> None:
        text = str(error)
        # A sentence may start with a file's name, which must stay as it is.
        self.flash(
            text[:1].upper() + text[1:] if text.partition(" ")[0].isalpha() else text, urgent=True
        )

    @property
    def front(self) -> "Screen":
        return self._layers()[-1]

    def advance(self) -> bool:
        return any([layer.tick() for layer in self._layers()])  # noqa: C419 (each must tick)

    def render(self, canvas: Canvas) -> None:
        if canvas.width < _LEAST_WIDTH or canvas.height < _LEAST_HEIGHT:
            canvas.paragraph(0, "Too small. q leaves.", SOFT)
            return
        layers = self._layers()
        hindmost = max((at for at, layer in enumerate(layers) if not layer.is_dialog), default=0)
        for layer in layers[hindmost:]:
            canvas.hotspots.clear()
            layer.draw(canvas)

    def draw_buttons(self, canvas: Canvas, rows: Sequence[Sequence[Button]]) -> int:
        """Along the bottom, as many as there is room for. Returns the row above them."""
        lines = [line for row in rows for line in _flowed(row, canvas.width)]
        if len(lines) > (room := max(canvas.height // 6, 1)):
            # The last row matters most. It ends with help, which tells of the rest, and a way out.
            *upper, (*last, help_, quit_) = rows
            lines = _flowed([help_, quit_, *last, *chain(*upper)], canvas.width)[:room]
        top = canvas.height - len(lines)
        for y, line in enumerate(lines, top):
            x = 1
            for button in line:
                x = self.draw_button(canvas, x, y, button) + 1
        return top - 1

    def draw_button(self, canvas: Canvas, x: int, y: int, button: Button) -> int:
        canvas.on_click(x, y, button.width, partial(self.push, button), repeats=button.repeats)
        if button.off:
            return canvas.write(x, y, f" {button.cap}{button.label} ", FAINT, BAR)
        x = canvas.write(x, y, f" {button.cap}", GOLD, CHIP, bold=True)
        return canvas.write(x, y, f"{button.label} ", WHITE, CHIP)

    def draw_note(self, canvas: Canvas, y: int, standing: Note | None) -> int:
        """The latest flash, or else the standing note, up from row `y`. Returns its first row."""
        note, until = self._flash
        shown = note if note.text and time.monotonic() < until else standing
        if shown is None:
            return y
        lines = wrapped(shown.text, canvas.width - 2)[: max(y // 3, 1)]
        lines = [fitted(shown.text, canvas.width - 2)] if shown.tip else lines
        paper = ALARM if shown.urgent else PAPER
        area = canvas.part(0, y + 1 - len(lines), canvas.width, len(lines), paper)
        for row, line in enumerate(lines):
            area.write(1, row, line, WHITE if shown.urgent else GOLD, bold=shown.urgent)
        return y + 1 - len(lines)

    def _layers(self) -> list["Screen"]:
        if self._over and self._over.left:
            self._over = None
        return [self, *(self._over._layers() if self._over else ())]


def draw_title(
    canvas: Canvas, title: str, detail: str, badge: str = "", colour: int = SOFT, gauge: str = ""
) -> None:
    """The top row. The `badge` and `gauge` at its right are the last to be squeezed out."""
    bar = canvas.part(0, 0, canvas.width, 1, BAR)
    badge, gauge = badge and f" {badge} ", gauge and f" {gauge} "
    right = bar.width - width_of(badge + gauge)
    bar.write(bar.write(right, 0, badge, BLACK, colour, bold=True), 0, gauge, WHITE, bold=True)
    words = bar.part(0, 0, right - 1, 1)
    x = words.write(words.write(1, 0, "◆ ", CYAN), 0, title, WHITE, bold=True) + 2
    words.write(x, 0, fitted(detail, words.width - x), TEXT)


def _flowed(buttons: Sequence[Button], width: int) -> list[list[Button]]:
    lines: list[list[Button]] = []
    room = 0
    for button in buttons:
        if button.width + 1 > room:
            lines.append([])
            room = width
        lines[-1].append(button)
        room -= button.width + 1
    return lines
