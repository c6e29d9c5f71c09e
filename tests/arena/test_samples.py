"""The crew on the bundled mazes, and on other people's once they are furnished."""

from statistics import median

import pytest

from diamondmine.arena.play.headless import play, set_up
from diamondmine.client.bots.catalog import BUILT_IN
from diamondmine.mazes import load_maze
from diamondmine.protocol import DEFAULT_MINERS, DEFAULT_MINUTES
from tests.support import outside_files

# A micromouse maze of 32x32 squares.
LARGEST_SIDE = 65


def seconds_to_clear(maze, seed=0, minutes=DEFAULT_MINUTES):
    miners = min(DEFAULT_MINERS, maze.empty_cells)
    mine = set_up(maze, [None] * miners, seed, minutes)
    result = play(mine, [(BUILT_IN["crew"], range(1, miners + 1))])
    assert (result["mined"], result["out"]) == (maze.diamonds, miners)
    return result["elapsed_ms"] / 1000


def test_the_default_game_takes_about_a_minute():
    assert 45 <= median(seconds_to_clear(load_maze(), seed) for seed in range(5)) <= 75


@pytest.mark.parametrize("name", ["first-shift", "warren", "ammonite", "colliery"])
def test_the_crew_clears_a_bundled_maze_in_the_usual_time(name):
    seconds_to_clear(load_maze(name))


@pytest.mark.parametrize(
    "path", outside_files("samples/movingai") + outside_files("samples/micromouse")
)
def test_the_crew_clears_a_converted_maze(path):
    maze = load_maze(path)
    if max(maze.width, maze.height) > LARGEST_SIDE:
        pytest.skip("too large to play in a test")
    assert maze.diamonds
    seconds_to_clear(maze, minutes=60)
