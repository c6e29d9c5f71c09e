import json
import subprocess

import click
import pytest

from diamondmine.mazes import generate_maze, load_maze, read_caves, read_maze
from diamondmine.mazes.drawing import maze_in_colour
from tests.support import GOLDEN, command


@pytest.fixture
def mine_maze(tmp_path):
    def run(*arguments, text=""):
        line = [command("mine-maze"), *map(str, arguments)]
        return subprocess.run(line, input=text, capture_output=True, encoding="utf-8", cwd=tmp_path)

    return run


def test_check_reports_on_a_maze(mine_maze):
    done = mine_maze("check", "-", "--json", text="ES.*#*")
    assert json.loads(done.stdout) == {
        "width": 6,
        "height": 1,
        "diamonds": 2,
        "reachable_diamonds": 1,
        "exit_reachable": True,
        "hammers": 1,
        "chisels": 1,
        "warnings": [
            "1 diamond cannot be reached from the store, the first at (5, 0); "
            "open a way through the rock"
        ],
    }
    done = mine_maze("check", "-", text="ES.*#*")
    assert done.returncode == 0 and "Warning: 1 diamond cannot" in done.stdout


def test_check_reports_on_caves(mine_maze):
    report = json.loads(mine_maze("check", GOLDEN / "caves-v1.txt", "--json").stdout)
    assert report.pop("names")[:2] == ["Echo Hall", "Tinker's Nook"]
    assert report == {"caves": 6, "tunnels": 14, "warnings": []}


def test_show_in_a_pipe_prints_the_rows_or_the_tunnels(mine_maze):
    assert tuple(mine_maze("show", "warren").stdout.split()) == load_maze("warren").rows
    assert "5 (one way)" in mine_maze("show", "one-way-lattice").stdout


@pytest.mark.parametrize(
    ("columns", "width", "height"), [(94, 94, 27), (93, 47, 14), (46, 24, 7), (10, 10, 3)]
)
def test_a_drawing_fits_the_terminal(columns, width, height):
    lines = map(click.unstyle, maze_in_colour(load_maze("warren"), columns))
    assert [len(line) for line in lines][:height] == [width] * height


def test_convert_furnishes_and_says_what_it_filled(mine_maze):
    done = mine_maze("convert", "-", "--diamonds", 2, "--tools", 3, text=".......#.")
    maze = read_maze(done.stdout)
    assert (maze.diamonds, maze.hammers) == (2, 3) and "filled 1 open cell" in done.stderr


def test_generate_without_a_seed_tells_how_to_repeat_it(mine_maze):
    first = mine_maze("generate", "caves", "--caves", 12)
    assert len(read_caves(first.stdout).caves) == 12
    again = mine_maze("generate", "caves", "--caves", 12, *first.stderr.split()[-2:])
    assert again.stdout == first.stdout


def test_a_file_is_replaced_only_when_asked(mine_maze, tmp_path):
    out = tmp_path / "out.xml"
    out.write_text("mine")
    line = ["generate", "rooms", "--width", 12, "--height", 9, "--seed", 4, "-o", out]
    refused = mine_maze(*line)
    assert (refused.returncode, out.read_text()) == (2, "mine") and "--force" in refused.stderr
    assert mine_maze(*line, "--force").returncode == 0
    assert load_maze(out) == generate_maze("rooms", 12, 9, seed=4)
    assert list(tmp_path.iterdir()) == [out]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("check nowhere.xml --json", "nowhere.xml: there is no such file"),
        ("convert - -o out.xml", "-:1: the file is empty"),
        ("convert warren -o no/out.xml", "no folder no"),
        ("convert dendrite --tools 2", "--tools does not apply"),
        ("generate braid --width 2000", "1024"),
        ("generate braid --diamonds 999 -o out.xml", "no room for 999 diamonds"),
    ],
)
def test_a_mistake_is_one_line_and_leaves_no_file(mine_maze, tmp_path, line, words):
    done = mine_maze(*line.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert words in done.stderr and not list(tmp_path.iterdir())
