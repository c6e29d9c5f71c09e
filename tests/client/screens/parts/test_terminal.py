"""Pythons whose curses is missing, or lacks a part."""

import pytest

NO_CURSES = "import sys; sys.modules['curses'] = None"
NO_GET_WCH = """
import curses

class Narrow:
    def __init__(self, window):
        self.window = window

    def __getattr__(self, name):
        if name == "get_wch":
            raise AttributeError(name)
        return getattr(self.window, name)

initscr = curses.initscr
curses.initscr = lambda: Narrow(initscr())
"""


@pytest.mark.parametrize(
    ("lack", "shown", "keys", "told"),
    [
        (NO_CURSES, "Tunnel 1: unknown", "q\r", b"has no curses"),
        (NO_GET_WCH, "HUNTING", "q", b"has no get_wch"),
    ],
)
def test_it_plays_on_and_says_in_one_line_what_to_do(client, tmp_path, lack, shown, keys, told):
    (tmp_path / "sitecustomize.py").write_text(lack)
    terminal = client("play", "wumpus", PYTHONPATH=str(tmp_path))
    terminal.expect(shown)
    assert terminal.finish(keys) == 0
    (line,) = (line for line in terminal.output.splitlines() if told in line)
    assert b"mine-client play --web" in line
