import re

import pytest

from diamondmine.client.screens.mine.camera import HALF_BLOCKS, NARROW, SQUARE, Zoom
from diamondmine.client.screens.mine.lines import MineCommentary
from diamondmine.client.screens.mine.words import verdict
from diamondmine.client.screens.parts.badges import badges_of
from diamondmine.client.screens.parts.palette import ALARM, FOLLOWED, GOLD, GREEN
from tests.client.screens.views import (
    COLOUR,
    PLAINEST,
    SIZES,
    StillScreen,
    hall,
    mine_view,
    miner,
    press,
    rendered,
    text_of,
)


def colours(canvas):
    """Those in the maze's half of the screen, above the legend."""
    return {colour for row in canvas.styles[:-1] for style in row[:53] for colour in style[:2]}


def test_it_shows_facing_diamonds_tools_and_the_shelf():
    rows = ["S.*#" + "." * 16, *hall(20, 14)[1:]]
    miners = [
        miner(1, 1, 0, name="Ann", diamonds=7, hammer=3, chisel=5, say="digging"),
        miner(2, 4, 0, name="Bob", facing="west", hammer=0, chisel=2),
        miner(3, 0, 0, name="Cy", facing="north"),
        miner(4, 5, 0, name="Di", state="out", diamonds=1),
    ]
    screen = StillScreen(mine_view(rows, miners))
    text = text_of(screen)
    assert "S1A►◆ ██◄!  " in text
    assert re.search(r"A► Ann +7 ●●●·· +●●●●● +digging", text)
    assert re.search(r"◄B Bob +0 BROKEN ●●···", text)
    assert re.search(r"C▲ Cy +0 - +-", text) and re.search(r"D  Di +1 out", text)
    assert "2 hammers 1 chisel" in text and "Mined 8 of 9" in text and "Out 1 of 4" in text
    assert ALARM in colours(rendered(screen))


@pytest.mark.parametrize(
    ("size", "abilities", "zoom", "scrolls"),
    [
        ((13, 9), COLOUR, Zoom(4, 2), False),
        ((26, 23), COLOUR, SQUARE, False),
        ((27, 23), COLOUR, HALF_BLOCKS, False),
        ((52, 46), COLOUR, HALF_BLOCKS, False),
        ((52, 47), COLOUR, HALF_BLOCKS, True),
        ((52, 23), PLAINEST, NARROW, False),
        ((52, 24), PLAINEST, NARROW, True),
    ],
)
def test_the_whole_maze_is_shown_whenever_it_can_be(size, abilities, zoom, scrolls):
    screen = StillScreen(mine_view(hall(*size), []))
    shown = colours(rendered(screen, abilities=abilities))
    assert (screen.camera.zoom, screen.camera.scrolls) == (zoom, scrolls)
    assert GOLD in shown and (GREEN in shown) != scrolls


def test_a_large_maze_scrolls_and_follows_a_miner():
    screen = StillScreen(mine_view(hall(200, 200), [miner(1, 198, 199)]))
    assert GREEN not in colours(rendered(screen))
    press(screen, "f")
    assert {GREEN, FOLLOWED} <= colours(rendered(screen))
    screen.view = mine_view(hall(200, 200), [miner(1, 100, 3)])
    assert FOLLOWED in colours(rendered(screen))
    for _ in range(6):
        press(screen, "down")
        shown = colours(rendered(screen))
    assert FOLLOWED not in shown


def test_a_new_maze_is_shown_whole_whatever_the_zoom_was():
    screen = StillScreen(mine_view(hall(25, 19), []))
    rendered(screen)
    press(screen, "z")
    assert GREEN not in colours(rendered(screen))
    screen.view = mine_view(hall(24, 19), [])
    assert GREEN in colours(rendered(screen))


def test_a_click_on_a_miner_follows_it():
    screen = StillScreen(mine_view(hall(20, 15), [miner(1, 3, 3), miner(2, 9, 9, name="Zed")]))
    canvas = rendered(screen)
    canvas.click(
        *next((row.index("Z"), y) for y, row in enumerate(canvas.chars) if "Z" in row[:50])
    )
    assert "Zed, at 9, 9, facing east" in text_of(screen)


def test_every_one_of_a_crowd_is_on_some_page():
    miners = [miner(n, n % 20, 1 + n // 20, diamonds=100 + n) for n in range(1, 91)]
    screen, seen = StillScreen(mine_view(hall(26, 15), miners)), set()
    for _ in range(3):
        seen |= set(re.findall(r"►[• ]+(1\d\d) ", text_of(screen)))
        press(screen, "pgdn")
    assert len(seen) == 90


def test_miners_get_their_own_letters_and_their_team_s_colour():
    names = [("bot", "red"), ("bot-2", "red"), ("鉱夫", "blue"), ("\x1b", None)]
    miners = [miner(n, 0, 0, name=name, team=team) for n, (name, team) in enumerate(names)]
    badges = badges_of({"miners": miners})
    assert [badge.letter for badge in badges.values()] == list("BACD")
    assert badges[0].colour == badges[1].colour != badges[2].colour != badges[3].colour
    without_red = badges_of({"miners": miners[2:3], "team_order": ["red", "blue"]})
    assert without_red[2].colour == badges[2].colour


@pytest.mark.parametrize("abilities", [COLOUR, PLAINEST])
@pytest.mark.parametrize("maze", [(2, 2), (25, 19), (90, 70)])
def test_any_size_of_terminal_at_any_zoom_gets_a_picture(maze, abilities):
    miners = [miner(n, 1, 0, name="鉱" * 40, say="\x1b[2J" * 8, hammer=0) for n in range(30)]
    screen = StillScreen(mine_view(hall(*maze), miners))
    for size in SIZES:
        for _ in range(4):
            canvas = rendered(screen, *size, abilities)
            assert {len(row) for row in canvas.chars} == {size[0]}
            assert all("".join(row).isprintable() for row in canvas.chars)
            press(screen, "z", "tab")


@pytest.mark.parametrize(
    ("winners", "words"),
    [
        ("", "Nobody wins: no diamond was mined."),
        ("A", "A wins with 2 diamonds."),
        ("ABC", "A, B and C win with 2 diamonds each."),
        ("ABCDEF", "A, B, C and 3 others win with 2 diamonds each."),
    ],
)
def test_the_verdict_names_the_winners(winners, words):
    assert verdict({"winners": list(winners), "teams": [], "miners": [{"diamonds": 2}]}) == words


def test_lines_tell_of_each_change_of_state_a_notice_and_every_five_seconds():
    said = []
    commentary = MineCommentary(said.append)
    for fields in [
        {"state": "waiting"},
        {"state": "waiting"},
        {},
        {"ms_left": 57_000},
        {"ms_left": 54_900, "notice": "The disk is\x1b full."},
        {"ms_left": 54_000, "notice": "The disk is\x1b full.", "state": "paused"},
    ]:
        commentary.hear(mine_view(["S*.E"], [miner(1, 2, 0)], **fields))
    assert said == [
        "Mine, round 1: test, 4x1, 1 diamond.",
        "Waiting for the start.",
        "60 s left: 0 of 1 mined, 0 of 1 out",
        "Notice: The disk is? full.",
        "55 s left: 0 of 1 mined, 0 of 1 out",
        "54 s left: 0 of 1 mined, 0 of 1 out (paused)",
    ]
