"""A seed and its terms give the maze and the starts of `mine-arena run`, in every environment."""

from itertools import count

import numpy as np
import pytest

from diamondmine.arena.analysis.sparring import course_of
from diamondmine.arena.commands.options import ladder_terms
from diamondmine.arena.envs import mine_v0, observing
from diamondmine.arena.play.headless import set_up_teams
from diamondmine.mazes import KINDS, generate_maze, load_maze, write_maze
from diamondmine.mazes.errors import MazeError
from diamondmine.mazes.generating import Size
from diamondmine.server.games.terms import Terms, named_maze


def check(terms, maze, **size):
    """Both environments begin as two teams do on these terms."""
    mine, _ = set_up_teams(["one", "other"], terms)
    expected = observing.state(mine, terms.maze.width, terms.maze.height)
    settings = {"miners": terms.miners, "teams": 2, "minutes": terms.minutes, **size}
    for env in (
        mine_v0.parallel_env(maze, **settings),
        mine_v0.vector_env(1, maze, pool=1, **settings),
    ):
        env.reset(seed=terms.seed)
        assert np.array_equal(env.state().ravel(), expected)


@pytest.mark.parametrize("diamonds", [None, 106], ids=["today", "0.3.0"])
def test_the_ladders_terms(diamonds):
    course = course_of(ladder_terms(None), diamonds=diamonds)
    for seed in range(12):
        check(course.terms(seed), course.mazes, **course.size._asdict())


@pytest.mark.parametrize("kind", KINDS)
def test_a_share_of_the_floor(kind):
    size = Size(12, 9, "20%")
    check(Terms(named_maze(kind, 5, 2, print, size), 5, 2), kind, **size._asdict())


def has_room(seed, diamonds, miners):
    try:
        return generate_maze("cavern", 25, 17, seed=seed, diamonds=diamonds).empty_cells >= miners
    except MazeError:
        return False


@pytest.mark.parametrize(("diamonds", "miners"), [(106, 3), (150, 1), (100, 50)])
def test_a_maze_without_room_for_the_diamonds_or_the_miners_is_passed_over(diamonds, miners):
    seed = next(seed for seed in count() if not has_room(seed, diamonds, miners))
    size = Size(25, 17, diamonds)
    maze = named_maze("cavern", seed, miners, print, size)
    check(Terms(maze, seed, miners), "cavern", **size._asdict())


def test_a_file_that_is_named_like_a_kind_comes_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rooms").write_text(write_maze(load_maze("warren")))
    check(Terms(named_maze("rooms", 1, 2, print), 1, 2), "rooms")
