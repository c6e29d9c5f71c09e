"""Other courses' mazes: grids of any two symbols, and drawings of posts and walls."""

import re
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from diamondmine.mazes import KINDS, MazeError, generate_maze, load_caves, read, read_maze
from tests.mazes.checks import assert_refused, cells
from tests.support import outside_files

PLAN = ["#######", "#.....#", "#.###.#", "#.#....", "#######"]
WHOLE = "#######\n#S..*.#\n#.###.#\n#.#...E\n#######\n"


def grid(rock="1", floor="0", between="", rows=PLAN):
    return "".join(between.join(rock if c == "#" else floor for c in row) + "\n" for row in rows)


CLEAN = read_maze(grid("#", "."))
FORMS = {
    "packed": grid(),
    "zero is rock": grid("0", "1"),
    "spaces": grid(between=" "),
    "aligned": grid("  1", " -1"),
    "tabs": grid(between="\t"),
    "commas": grid(between=","),
    "commas and spaces": grid(between=", "),
    "semicolons": grid(between=";"),
    "quoted": grid('"1"', '"0"', ","),
    "decimals": grid("1.000e+00", "0.000e+00", " "),
    "words": grid("wall", "open", ","),
    "empty cells": grid("X", "", ","),
    "a spreadsheet's margins": ",,,,,,,,\n"
    + grid(between=",").replace("\n", ",\n,")[:-1].join(",\n"),
    "a spreadsheet's empty rows": grid(between=",").replace("\n", "\n,,,,,,\n"),
    "a title in a spreadsheet": "Week 3,,,,,,\n" + grid("X", "", ","),
    "a header": "0,1,2,3,4,5,6\n" + grid(between=","),
    "a title and the size": "Maze 1\n\n5 7\n" + grid(between=" "),
    "a size of ones and noughts": "10 1\n" + grid(),
    "a comment": "# from the lecture\n" + grid(),
    "width and height": "width 7\nheight 5\n" + grid(),
    "letters and spaces": grid("X", " "),
    "spaces for floor and between": grid("X", " ", " "),
    "plus signs": grid("+", " "),
    "blocks": grid("█", " "),
    "indented": "  " + grid("W", "o").replace("\n", "\n  "),
    "pacman": "%%%%%%%\n%P. .o%\n%.%%%.%\n%.%G 1.\n%%%%%%%\n",
    "other marks": "#######\n#A    #\n# ### #\n# #   B\n#######\n",
    "our rock, their floor": grid("#", "-"),
    "+-+": "+-+-+-+\n|     |\n+ +-+ +\n| |\n+-+-+-+\n",
    "+--+": "+--+--+--+\n|        |\n+  +--+  +\n|  |      \n+--+--+--+\n",
    "few posts": "Maze\n+--------+\n|        |\n+  +--+  +\n|  |\n+--+-----+\n",
    "+----+": "+----+----+----+\n|              |\n+    +----+    +\n|    |\n+----+----+----+\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_maze(form):
    assert read_maze(FORMS[form]) == CLEAN


@settings(max_examples=60)
@given(
    st.sampled_from(KINDS),
    st.integers(7, 14),
    st.integers(7, 14),
    st.sampled_from(["10", "01", "X ", "% ", "W.", "@-"]),
    st.sampled_from(["", " ", "\t", ",", ";"]),
    st.sampled_from(["", "A maze\n", "{} {}\n", "{}\n{}\n", "{}x{}\n"]),
)
def test_any_grid_reads_as_its_plain_text(kind, width, height, symbols, between, top):
    rows = generate_maze(kind, width, height).rows
    text = top.format(height, width) + grid(*symbols, between, rows)
    assert read_maze(text) == read_maze(grid("#", ".", rows=rows))


def test_it_says_what_it_took_for_rock_and_what_it_left_out():
    left_out, taken = read(grid(between=" ") + "1 1\n3 6\n").warnings
    assert "left out line 6" in left_out
    assert "took '1' for rock" in taken and "'0' for floor" in taken and "--rock" in taken


@pytest.mark.parametrize("between", ["", ",", ";", "\t", " "])
def test_our_own_symbols_keep_their_meaning_under_a_title(between):
    text = "".join(between.join(row) + "\n" for row in WHOLE.split())
    assert read("# My maze\n" + text) == read(WHOLE)


def test_stars_stay_diamonds_with_a_warning_unless_they_are_named_as_rock():
    stars = WHOLE.replace("*", ".").replace("#", "*").replace(".", " ")
    reading = read(stars)
    assert not cells(reading.content.rows, "#")
    assert "no rock" in reading.warnings[0] and '--rock "*"' in reading.warnings[0]
    assert read(stars, rock="*") == read(WHOLE.replace("*", "."))


OPEN_BORDER = "0000000\n0100010\n0001000\n0100110\n0000000\n"
MIXED_BORDER = "1100000\n0000110\n0110001\n0000101\n1110001\n"


@pytest.mark.parametrize("text", [OPEN_BORDER, MIXED_BORDER, MIXED_BORDER.replace("0", ".")])
def test_where_the_rock_is_in_doubt_it_is_asked_for(text):
    assert_refused(text, 1, '--rock "1"')
    plain = text.replace("1", "#").replace("0", ".")
    assert read(text, rock="1") == read(plain)


@pytest.mark.parametrize(
    ("between", "labels"),
    [
        *product(",;\t ", ["01234", "12345", "ABCDE"]),
        *((",", [form.format(n) for n in range(5)]) for form in ("r{}", "{}.0")),
    ],
)
@pytest.mark.parametrize("header", ["", " 0123456"])
def test_a_column_that_numbers_the_rows_is_left_out(between, labels, header):
    rows = [[label, *row] for label, row in zip(labels, grid().split(), strict=True)]
    reading = read("".join(between.join(row) + "\n" for row in [header, *rows]))
    assert reading.content == CLEAN and "numbers the rows" in reading.warnings[0]


def test_the_header_of_a_narrow_sheet_is_no_row():
    sheet = ",0,1,2\n0,1,1,1\n1,1,0,1\n2,1,0,1\n3,1,0,1\n4,1,0,1\n5,1,1,1\n"
    assert read_maze(sheet) == read_maze("###\n" + "#.#\n" * 4 + "###\n")


@pytest.mark.parametrize(
    ("text", "rock", "size"),
    [
        ("*********\n*  @    *\n* *** *#*\n*********\n", "*", (9, 4)),
        ("########\n#  .$  #\n# #@ * #\n#      #\n########\n", "#", (8, 5)),
        ("; 1\n\n ####\n##  #\n# $ ####\n# .@   #\n#   ####\n#####\n", "#", (8, 6)),
        ("###\n# #######\n# $  .@ #\n#       #\n# #######\n###\n", "#", (9, 6)),
    ],
)
def test_a_refusal_for_an_unknown_symbol_names_the_rock_that_cures_it(text, rock, size):
    with pytest.raises(MazeError, match=re.escape(f'--rock "{rock}"')):
        read(text)
    maze = read(text, rock=rock).content
    assert (maze.width, maze.height) == size


def test_rock_is_not_offered_where_it_would_not_cure():
    with pytest.raises(MazeError) as refusal:
        read(WHOLE.replace("*", "X").replace("#.###.#", "#.###.##"))
    assert "--rock" not in str(refusal.value)


def test_rock_may_be_several_symbols():
    assert (
        read_maze("\n".join(PLAN))
        == read("┌─────┐\n│     │\n│ ┌── │\n│ │    \n└─┴───┘", rock="┌─┐│└┴┘").content
    )


@pytest.mark.parametrize(
    ("text", "rock", "line", "words"),
    [
        (grid().replace("1011101", "101101"), None, 3, "row 3 has 6 cells, but others have 7"),
        (grid(between=",").replace("1,0,1,1", "1,0,1,1,1"), None, 3, "row 3 has 8 cells"),
        ("Title\n" + WHOLE.replace("*", "X"), None, 3, "'X' as cell 5"),
        (grid(), "X", 1, "give --rock one of '1', '0'"),
        ("<maze/>", "#", 1, "only for rows of symbols"),
        ("+--+--+\n|  ?  |\n+--+--+", None, 2, "'?' at column 4"),
        ("1" * 1025 + "\n" + "10" * 512 + "1\n" + "1" * 1025, None, 1, "1025x3"),
        ("101\n" * 2000, None, 1, "cut it down"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_mistake_is_named_with_its_line(text, rock, line, words):
    assert_refused(text, line, words, rock=rock)


@pytest.mark.parametrize("path", outside_files("cases/files", "*.[ctl][sxa][vty]"))
def test_real_cases(path):
    sizes = {"zero-one": (6, 4), "zero-one-spaces": (6, 4), "posts": (7, 5), "pacman": (7, 5)}
    content = read(path.read_bytes()).content
    if path.stem in sizes:
        assert (content.width, content.height) == sizes[path.stem]
    elif path.stem.startswith("caves"):
        assert [cave.name for cave in load_caves(path).caves][::5] == ["Front Porch", "Bat Loft"]
    else:
        assert read(path.read_bytes()).all_warnings()
