"""Diamonds that are given as a share of the floor, in each place that sizes a kind."""

from hashlib import sha256

import pytest
from click.testing import CliRunner

from diamondmine.arena.analysis.sparring import course_of
from diamondmine.mazes import KINDS, MazeError, generate_maze, read_maze
from diamondmine.mazes.cli import mine_maze
from diamondmine.mazes.generating import Size
from diamondmine.protocol.errors import BadInput
from diamondmine.server.assignments.settings import read_settings as read_assignment
from diamondmine.server.ladder.settings import LadderSettings, read_settings
from diamondmine.system.toml_files import open_toml
from tests.mazes.checks import assert_playable

NO_SHARES = ["35", "35 %", "-5%", "101%", "%", "nan%", "many"]


def covered(maze):
    return maze.diamonds / (maze.diamonds + maze.empty_cells)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("width", "height"), [(25, 17), (9, 9), (40, 12)])
def test_a_share_covers_that_much_floor_and_the_exit_is_on_the_edge(kind, width, height):
    for seed in range(60):
        maze = generate_maze(kind, width, height, seed=seed, diamonds="35%")
        assert_playable(maze)
        assert abs(maze.diamonds - 0.35 * (maze.diamonds + maze.empty_cells)) <= 0.51
        assert maze.diamonds <= Size(width, height, "35%").most_diamonds
        x, y = maze.exit
        assert x in (0, width - 1) or y in (0, height - 1)


def test_the_mazes_that_have_a_number_of_diamonds_are_those_of_release_0_3():
    mazes = [
        generate_maze(kind, 25, 17, seed=seed, diamonds=diamonds).rows
        for kind in KINDS
        for seed in range(25)
        for diamonds in (None, 30, 80)
    ]
    assert sha256(repr(mazes).encode()).hexdigest()[:16] == "7a483c57875ece0d"


@pytest.mark.parametrize("text", NO_SHARES)
def test_what_is_no_share_is_refused_in_plain_words(text, tmp_path):
    with pytest.raises(MazeError, match='such as "35%"'):
        generate_maze("braid", 15, 15, diamonds=text)
    (file := tmp_path / "ladder.toml").write_text(f'diamonds = "{text}"')
    with pytest.raises(BadInput, match='such as "35%"'):
        read_settings(file)


def test_mine_maze_takes_a_share():
    done = CliRunner().invoke(mine_maze, ["generate", "rooms", "--diamonds=12.5%", "--seed=1"])
    assert covered(read_maze(done.stdout)) == pytest.approx(0.125, abs=0.01)
    refused = CliRunner().invoke(mine_maze, ["generate", "rooms", "--diamonds=lots"])
    assert refused.exit_code == 2


def test_an_assignment_takes_a_share(tmp_path):
    (file := tmp_path / "contest.toml").write_text('mazes = ["braid"]\ndiamonds = "20%"')
    for terms in read_assignment(open_toml(file)).games("braid", print):
        assert covered(terms.maze) == pytest.approx(0.2, abs=0.01)


def test_sparring_plays_a_new_ladder_s_own_mazes():
    ladder = LadderSettings()
    assert ladder.terms["diamond_share"] == 0.35
    course = course_of(ladder.terms)
    for seed in range(8):
        maze = course.terms(seed).maze
        assert maze.rows == ladder.maze(KINDS[seed % len(KINDS)], seed).rows
        assert maze.diamonds <= course.most_score("mined")
    assert "--diamonds=35%" in course.options(0)
