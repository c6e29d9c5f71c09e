import re

import pytest

from diamondmine.client.screens.mine.camera import HALF_BLOCKS, NARROW
from diamondmine.client.screens.mine.words import drawing_in_words
from diamondmine.protocol.annotation import COLOURS
from tests.client.screens.views import (
    COLOUR,
    PLAINEST,
    SIZES,
    StillScreen,
    click,
    hall,
    mine_view,
    miner,
    press,
    rendered,
    text_of,
)

ROWS = ["S*#E" + "." * 21, *["." * 25] * 18]


def showing(cells=(), path=(), rows=ROWS):
    drawing = {"cells": list(cells), "path": list(path)}
    miners = [miner(1, 9, 9, name="Ann"), miner(2, 8, 9, name="Bob", drawing=drawing)]
    screen = StillScreen(mine_view(rows, miners))
    press(screen, "e")
    return screen


@pytest.mark.parametrize("abilities", [COLOUR, PLAINEST])
def test_each_colour_has_a_sign_of_its_own_and_the_key_names_it(abilities):
    screen = showing([[x, 2, colour] for x, colour in enumerate(COLOURS)])
    lines = text_of(screen, 100, 20, abilities).splitlines()
    signs = lines[2][:30].split()
    assert len(set(signs)) == len(COLOURS)
    assert all(f"{sign} {colour}" in lines[-1] for sign, colour in zip(signs, COLOURS, strict=True))


def test_only_the_followed_miner_s_drawing_is_shown_and_it_can_be_hidden():
    screen = showing(path=[[4, 4], [5, 4], [5, 5], [7, 7]])
    assert "→ ↓" in text_of(screen) and "•" in text_of(screen)
    for keys in (["e"], ["e", "backtab"]):
        press(screen, *keys)
        assert "→" not in text_of(screen)
    press(screen, "esc")
    assert "e: Bob's drawing" in text_of(screen)


def test_a_drawing_never_hides_the_store_a_diamond_the_exit_or_a_miner():
    screen = showing([[x, y, "red"] for x in range(25) for y in range(19)])
    assert "Sx◆xx Ex" in text_of(screen) and "B►A►" in text_of(screen)
    canvas = rendered(screen, 80, 20, COLOUR)
    left = canvas.chars[0].index("S")
    assert canvas.styles[0][left + 4].bg != canvas.styles[0][left + 8].bg


def test_a_text_is_never_cut_and_is_read_by_a_click_or_by_zooming():
    cells = [[6, 8, "red", "7"], [7, 8, "red", "12"], [8, 8, "blue", "12345678"]]
    screen = showing(cells)
    assert "x712~…" in text_of(screen)
    click(screen, "~…")
    assert 'At 8, 8: blue "12345678".' in text_of(screen)
    press(screen, "z", "z")
    assert re.search(r"123456.*\n.* 78 ", text_of(screen))


def test_a_large_maze_gives_up_its_dots_while_a_drawing_is_shown():
    screen = showing([[7, 9, "red"]], rows=hall(50, 40))
    assert "x►►" in text_of(screen) and screen.camera.zoom == NARROW
    press(screen, "e")
    rendered(screen)
    assert screen.camera.zoom == HALF_BLOCKS


def test_any_drawing_fits_any_terminal():
    screen = showing([[x, 9, "red", "鉱" * (x % 9)] for x in range(25)], [[0, 0], [0, 0], [24, 18]])
    for size in SIZES:
        for _ in range(4):
            assert {len(row) for row in rendered(screen, *size).chars} == {size[0]}
            press(screen, "z")


def test_a_drawing_in_words():
    screen = showing([[1, 2, "red", "go"], [0, 2, "red"], [3, 3, "blue"]], [[1, 1], [2, 1]])
    words = ['red: 0,2 1,2 "go"', "blue: 3,3", "path: 1,1 2,1"]
    assert drawing_in_words(screen.followed_miner) == words
