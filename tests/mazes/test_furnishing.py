"""Plain text, Moving AI maps and micromouse text, and how they are furnished."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from diamondmine.mazes import MazeError, read, read_maze, survey, write_maze
from tests.mazes.checks import assert_playable, assert_refused, beside, cells, largest_area
from tests.support import drawn, outside_files

MAP = "type octile\nheight 3\nwidth 5\nmap\n.GS@.\n..OTW\n....T\n"
MOUSE = """\
+---+---+---+
|     G   G |
+   +   +   +
|   | G   G |
+   + . +---+
| S     |   |
+---+---+---+
"""
HALL = "\n".join(["." * 12] * 12)


def assert_keeps(maze, area):
    assert cells(maze.rows, ".*SE") == area | {maze.exit}
    assert_playable(maze)


@pytest.mark.parametrize(
    "text",
    [
        "#####\n#S.#*\n.....\n##E##",
        "  #####\n  #s #*\n       \n  ##e##",
        "\t#####\n        #S.#*\n    .....\n\t##E##",
        "#\t#\t#\t#\t#\n#\tS\t\t#\t*\n\t\t\t\t\n#\t#\tE\t#\t#",
    ],
)
def test_plain_text_with_a_store_and_an_exit_is_kept_as_it_is(text):
    assert read_maze(text).rows == ("#####", "#S.#*", ".....", "##E##")


def test_a_kept_maze_gets_no_diamonds_and_loses_no_cells():
    assert read_maze("S.E#.").rows == ("S.E#.",)


def test_spaces_on_the_edge_are_cells():
    assert read_maze("##E#\n  S \n####").rows == ("##E#", "..S.", "####")


def test_spaces_between_all_cells_get_a_warning():
    assert "every second column" in read("# # #\nS . E\n# # #").warnings[0]


def test_only_what_is_missing_is_furnished():
    maze = read_maze("#######\n#S...*#\n#######")
    assert (maze.store, cells(maze.rows, "*")) == ((1, 1), {(5, 1)})
    assert_playable(maze)
    maze = read_maze("#######\nE.....#\n#.....#\n#######")
    assert maze.exit == (0, 1) and maze.diamonds
    assert_playable(maze)


@pytest.mark.parametrize(("mark", "words"), [("S", "moved the store"), ("E", "moved the exit")])
def test_a_mark_outside_the_largest_area_is_moved_with_a_warning(mark, words):
    reading = read(f"{mark}.#......")
    assert words in reading.warnings[1]
    assert_keeps(reading.content, {(x, 0) for x in range(3, 9)})


def test_moving_ai_letters_are_ground_and_rock():
    reading = read(MAP)
    assert_keeps(reading.content, cells(["...", "..", "...."], "."))
    assert "filled 1 open cell" in reading.warnings[0]
    assert read(MAP.partition("\n")[2]) == reading


def test_micromouse_marks_become_the_store_and_the_exit():
    maze = read_maze(MOUSE)
    plan = ["#######", "#.....#", "#.#.#.#", "#.#...#", "#.#####", "#...###", "#######"]
    assert_keeps(maze, cells(plan, "."))
    assert maze.store == (1, 5) and maze.exit in {(5, 1), (3, 3), (5, 3)}
    assert read_maze("Final, 2024\n\n" + MOUSE.replace("+", "o")) == maze


def test_a_goal_in_a_corridor_gets_the_exit_beside_it():
    maze = read_maze("+---+---+---+\n| S   G     |\n+---+---+---+")
    assert maze.exit in beside((3, 1))
    assert_keeps(maze, {(x, 1) for x in range(1, 6)})


def test_a_goal_that_leaves_no_room_for_diamonds_is_given_up():
    reading = read("+---+---+---+\n| S       G |\n+---+---+---+")
    assert reading.content.diamonds and "not at G" in reading.warnings[0]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("#####\n#..#\n#####", 2, "row 2 has 4 cells, but others have 5"),
        ("#####\n\n#....#\n#####", 3, "row 2 has 6 cells, but others have 5"),
        ("#####\n#.x.#\n#####", 2, "'x' as cell 3"),
        ("#####\n#\t.#\n#####", 2, "U+0009"),
        ("#S###\n#..S#\n#####", 2, "second store"),
        ("#####\n#1..#\n#####", 2, "'1'"),
        ("." * 1025, 1, "1025x1"),
        (".\n" * 1025, 1, "1x1025"),
        ("###\n#.#\n###", None, "no open area has room"),
        (MAP.replace("..OTW", "..OT"), 6, "row 2 has 4 cells, but width is 5"),
        (MAP.replace("O", "#"), 6, "'#' as cell 3"),
        (MAP.replace("height 3", "height 4"), 7, "3 rows, but height is 4"),
        (MAP.replace("height 3", "height 2"), 7, "3 rows, but height is 2"),
        (MAP.replace("height 3", "height 99999"), 2, "1 to 1024"),
        (MAP.replace("width 5\n", ""), 3, "width is missing"),
        (MAP.replace("map\n", ""), 4, "before the line 'map'"),
        (MOUSE.replace("+ . +", "+-- +"), 5, "'-- ' at column 6"),
        (MOUSE.replace("| S  ", "| S |  "), 6, "column"),
        (MOUSE.replace("|   | G   G |\n", ""), 4, "column 1"),
        (MOUSE[:-14], 6, "bottom wall"),
        ("+--+---+\n|     |\n+--+--+", 1, "3 to a square"),
        ("+---" * 512 + "+", 1, "1025x1"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_mistake_is_named_with_its_line(text, line, words):
    assert_refused(text, line, words)


def test_the_seed_decides_and_is_0_unless_given():
    assert read(HALL) == read(HALL, seed=0) != read(HALL, seed=1)


def test_the_counts_grow_with_the_area():
    small, large = read_maze(HALL), read_maze("\n".join(["." * 40] * 40))
    assert 0 < small.diamonds < large.diamonds and 0 < small.hammers < large.hammers


@pytest.mark.parametrize("diamonds", [0, 1, 100])
@pytest.mark.parametrize("text", [HALL, write_maze(read_maze(HALL))], ids=["bare", "whole"])
def test_counts_that_are_given_are_met_exactly(text, diamonds):
    maze = read(text, diamonds=diamonds, tools=7).content
    assert (maze.diamonds, maze.hammers, maze.chisels) == (diamonds, 7, 7)
    assert_playable(maze)


def test_too_many_diamonds_are_refused_with_a_number_that_fits():
    assert_refused("#S.....", None, "ask for 0 to 4", diamonds=5)
    assert read("#S.....", diamonds=4).content.diamonds == 4


def test_new_diamonds_keep_off_the_start_points():
    maze = read(write_maze(drawn("ES.>..")), diamonds=2).content
    assert maze.rows == ("ES..**",)


@settings(max_examples=300)
@given(st.integers(1, 8), st.text("#...", min_size=8, max_size=64), st.integers(0, 9))
def test_any_floor_plan_becomes_playable(width, text, seed):
    rows = [text[start : start + width] for start in range(0, len(text) - width + 1, width)]
    area = largest_area(cells(rows, "."))
    try:
        maze = read("\n".join(rows), seed=seed).content
    except MazeError:
        assert len(area) < 2
        return
    assert_playable(maze)
    assert len(cells(maze.rows, ".*SE") & cells(rows, ".")) >= len(area)
    assert cells(maze.rows, ".*S") <= cells(rows, ".")
    assert maze.diamonds or len(area) < 5


@pytest.mark.parametrize("path", outside_files("samples/movingai"))
def test_real_maps_keep_their_largest_area(path):
    rows = path.read_text().partition("map\n")[2].split()
    maze = read_maze(path.read_bytes())
    assert_keeps(maze, largest_area(cells(rows, ".GS")))
    assert survey(maze).warnings == ()


@pytest.mark.parametrize("path", outside_files("samples/micromouse"))
def test_real_micromouse_mazes_keep_their_largest_area(path):
    rows = [line[::2] for line in path.read_text().splitlines() if line]
    maze = read_maze(path.read_bytes())
    assert_keeps(maze, largest_area(cells(rows, " SG")))
    assert survey(maze).warnings == ()
