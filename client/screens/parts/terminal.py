"""The only module that knows curses: it paints canvases, and reads keys and clicks."""

import curses
import locale
import os
import sys
import time
from contextlib import suppress
from itertools import groupby
from typing import Self

from diamondmine.client.screens.parts.canvas import Canvas
from diamondmine.client.screens.parts.palette import (
    FAINT,
    SHADOW,
    Abilities,
    Style,
    basic,
    in_ascii,
)
from diamondmine.client.screens.parts.screen import Screen
from diamondmine.commandline.command import warn

_FRAME_MS = 40
# Even a still screen is drawn this often, so that messages go when their time is up.
_STILL_SECONDS = 0.5
_DOUBLE_CLICK_SECONDS = 0.35
# The curses of Windows gives the keypad codes of its own, and in some terminals the arrows too.
_KEYPAD = {
    "KEY_A2": "up",
    "KEY_C2": "down",
    "KEY_B1": "left",
    "KEY_B3": "right",
    "KEY_A1": "home",
    "KEY_C1": "end",
    "KEY_A3": "pgup",
    "KEY_C3": "pgdn",
    "PADENTER": "enter",
    "PADPLUS": "+",
    "PADMINUS": "-",
}
_KEYS: dict[int | str, str] = {
    **{getattr(curses, name): key for name, key in _KEYPAD.items() if hasattr(curses, name)},
    curses.KEY_UP: "up",
    curses.KEY_DOWN: "down",
    curses.KEY_LEFT: "left",
    curses.KEY_RIGHT: "right",
    curses.KEY_HOME: "home",
    curses.KEY_END: "end",
    curses.KEY_PPAGE: "pgup",
    curses.KEY_NPAGE: "pgdn",
    curses.KEY_BTAB: "backtab",
    curses.KEY_F1: "?",
    **dict.fromkeys((curses.KEY_ENTER, "\n", "\r"), "enter"),
    **dict.fromkeys((curses.KEY_BACKSPACE, "\b", "\x7f"), "backspace"),
    "\t": "tab",
    "\x15": "wipe",
    "\x1b": "esc",
}
_WHEEL = {curses.BUTTON4_PRESSED: "up", getattr(curses, "BUTTON5_PRESSED", 0): "down"}
_CLICKS = (
    curses.BUTTON1_PRESSED
    | curses.BUTTON1_CLICKED
    | curses.BUTTON1_DOUBLE_CLICKED
    | curses.BUTTON1_TRIPLE_CLICKED
)
# The curses of Windows has no queue: it gives the same event for ever.
_MOUSE_QUEUE = 1 if sys.platform == "win32" else 8
_REPAINT = (curses.KEY_RESIZE, "\f")
# In the order of `basic`. Windows numbers them otherwise.
_BASIC = [
    getattr(curses, f"COLOR_{name}")
    for name in ("BLACK", "RED", "GREEN", "YELLOW", "BLUE", "MAGENTA", "CYAN", "WHITE")
]
_NARROW = (
    "This Python's curses has no get_wch, so the screen is in ASCII. "
    "For the full one, use Python from python.org, or the browser: mine-client play --web"
)


def show(screen: Screen) -> None:
    """Until the screen is left. However that happens, the terminal is put back as it was."""
    with suppress(locale.Error):
        locale.setlocale(locale.LC_CTYPE, "")
    os.environ.setdefault("ESCDELAY", "50")
    try:
        if not curses.wrapper(lambda window: _Terminal(window).run(screen)).is_wide:
            warn(_NARROW)
    except curses.error:
        # A terminal that has hung up cannot be put back.
        if sys.stdin.isatty():
            raise
    finally:
        screen.leave()


class _Terminal:
    def __init__(self, window: "curses.window") -> None:
        self._window = window
        coloured = curses.has_colors() and not os.environ.get("NO_COLOR")
        unicode = sys.platform == "win32" or locale.getencoding().upper() in ("UTF-8", "UTF8")
        self.is_wide = hasattr(window, "get_wch")
        self._abilities = Abilities(curses.COLORS if coloured else 0, unicode and self.is_wide)
        self._clicked = 0, 0, 0.0
        self._pairs: dict[tuple[int, int], int] = {}
        self._painted: dict[int, tuple[list[str], list[Style]]] = {}
        with suppress(curses.error):
            curses.use_default_colors()
        with suppress(curses.error):
            curses.curs_set(0)
        # After an event that is not in the mask, curses waits for a key, time-out or not.
        curses.mousemask(curses.ALL_MOUSE_EVENTS | curses.REPORT_MOUSE_POSITION)
        curses.mouseinterval(0)
        window.timeout(_FRAME_MS)

    def run(self, screen: Screen) -> Self:
        changed, drawn_at = True, 0.0
        while not screen.left and sys.stdin.isatty():
            if screen.advance() or changed or time.monotonic() - drawn_at > _STILL_SECONDS:
                height, width = self._window.getmaxyx()
                canvas = Canvas(width, height, self._abilities)
                screen.render(canvas)
                self._paint(canvas)
                drawn_at = time.monotonic()
            changed = self._listen(screen, canvas)
        return self

    def _read_key(self) -> int | str | None:
        if not self.is_wide:
            code = self._window.getch()
            return None if code < 0 else chr(code) if code < 128 else code
        try:
            return self._window.get_wch()
        except curses.error:
            return None

    def _listen(self, screen: Screen, canvas: Canvas) -> bool:
        if (key := self._read_key()) is None:
            return False
        # On Windows it may come as a key, and not as a signal.
        if key == "\x03":
            raise KeyboardInterrupt
        if key != curses.KEY_MOUSE:
            self._clicked = 0, 0, 0.0
        if key in _REPAINT:
            self._painted.clear()
            self._window.clear()
        elif key == curses.KEY_MOUSE:
            self._point(screen, canvas)
        elif key in _KEYS:
            screen.front.press(_KEYS[key])
        elif isinstance(key, str) and key.isprintable():
            screen.front.press(key)
        return True

    def _point(self, screen: Screen, canvas: Canvas) -> None:
        """Events that come together are announced once, and handed over the latest first."""
        events = []
        with suppress(curses.error):
            for _ in range(_MOUSE_QUEUE):
                events.append(curses.getmouse())
        for _, x, y, _, buttons in reversed(events):
            if buttons & _CLICKS:
                (last_x, last_y, then), now = self._clicked, time.monotonic()
                near = y == last_y and abs(x - last_x) <= 1
                self._clicked = x, y, now
                canvas.click(x, y, again=near and now - then < _DOUBLE_CLICK_SECONDS)
            for button, key in _WHEEL.items():
                if buttons & button:
                    screen.front.press(key)

    def _paint(self, canvas: Canvas) -> None:
        for y, (chars, styles) in enumerate(zip(canvas.chars, canvas.styles, strict=True)):
            if self._painted.get(y) == (chars, styles):
                continue
            self._painted[y] = chars, styles
            if not self._abilities.unicode:
                chars = list(map(in_ascii, chars))
            x = 0
            for style, run in groupby(styles):
                end = x + len(list(run))
                # Writing the last cell of the screen works, but is reported as an error.
                with suppress(curses.error):
                    self._window.addstr(y, x, "".join(chars[x:end]), self._attribute(style))
                x = end
        self._window.refresh()

    def _attribute(self, style: Style) -> int:
        fg, bg, bold = style
        weight = curses.A_BOLD if bold else curses.A_NORMAL
        if self._abilities.colours >= 256:
            return weight | self._pair(fg, bg)
        if SHADOW <= fg <= FAINT:
            weight |= curses.A_DIM
        if self._abilities.colours >= 8:
            return weight | self._pair(_BASIC[basic(fg)], _BASIC[basic(bg)])
        return weight | (curses.A_REVERSE if basic(bg) and fg != bg else 0)

    def _pair(self, fg: int, bg: int) -> int:
        if (fg, bg) not in self._pairs:
            # An attribute has room for 255 pairs. Past that, start again with the next frame.
            if len(self._pairs) + 1 >= min(curses.COLOR_PAIRS, 256):
                self._pairs.clear()
                self._painted.clear()
            self._pairs[fg, bg] = len(self._pairs) + 1
            curses.init_pair(self._pairs[fg, bg], fg, bg)
        return curses.color_pair(self._pairs[fg, bg])
