from hypothesis import given
from hypothesis import strategies as st
from wcwidth import wcswidth

from diamondmine.client.screens.parts.canvas import Canvas, fitted, width_of, wrapped
from diamondmine.client.screens.parts.palette import (
    ALARM,
    GOLD,
    GREEN,
    MINERS,
    ROCK,
    basic,
    in_ascii,
)
from tests.client.screens.views import COLOUR

TEXTS = st.text("ab 鉱夫é\u0301\x1b\n\t\x9b\u202e◆", max_size=14)


@given(st.lists(st.tuples(st.integers(-6, 12), TEXTS), max_size=5))
def test_no_text_makes_a_row_wider_or_narrower_or_controls_the_terminal(writings):
    canvas = Canvas(12, 1, COLOUR)
    canvas.write(0, 0, "[鉱鉱鉱鉱鉱]")
    for x, text in writings:
        canvas.part(2, 0, 8, 1).write(x, 0, text)
    row = "".join(canvas.chars[0])
    assert row.isprintable() and wcswidth(row) == 12
    assert row[0] + row[-1] == "[]"


@given(TEXTS, st.integers(0, 12))
def test_fitted_text_has_exactly_the_width(text, width):
    assert width_of(fitted(text, width)) == width


@given(st.text("ab 鉱", max_size=40), st.integers(2, 12))
def test_wrapping_keeps_every_word_within_the_width(text, width):
    lines = wrapped(text, width)
    assert all(width_of(line) <= width for line in lines)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")


def test_a_click_goes_to_the_last_thing_drawn_there_and_not_past_its_part():
    canvas, clicks = Canvas(10, 3, COLOUR), []
    canvas.on_click(0, 1, 10, lambda: clicks.append("under"))
    canvas.part(2, 1, 3, 1).on_click(1, 0, 99, lambda: clicks.append("over"))
    for x, y in [(2, 1), (3, 1), (4, 1), (5, 1), (3, 0)]:
        canvas.click(x, y)
    assert clicks == ["under", "over", "over", "under"]


def test_ascii_has_a_stand_in_for_each_cell():
    assert "".join(map(in_ascii, ["◆", "█", "►", "é", "鉱", "", "⠢"])) == "*#>e??."


def test_with_eight_colours_no_miner_looks_like_anything_else():
    assert not set(map(basic, MINERS)) & set(map(basic, (ROCK, GOLD, GREEN, ALARM)))
