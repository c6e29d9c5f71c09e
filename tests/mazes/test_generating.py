from hashlib import sha256
from random import Random

import pytest

from diamondmine.mazes import (
    KINDS,
    MazeError,
    generate_caves,
    generate_maze,
    read,
    write_caves,
    write_maze,
)
from tests.mazes.checks import assert_playable, beside, cells


def many(kind, count):
    for seed in range(count):
        sizes = Random(seed)
        width, height = (sizes.choice([5, 6, 7, sizes.randint(8, 40)]) for _ in "xy")
        maze = generate_maze(kind, width, height, seed=seed)
        assert (maze.width, maze.height) == (width, height)
        yield maze


def doors(maze):
    """How many open cells are beside each open cell."""
    floor = cells(maze.rows, ".*S")
    return [len(beside(cell) & floor) for cell in floor]


@pytest.mark.parametrize("kind", KINDS)
def test_every_maze_is_playable_and_walled_in(kind):
    for maze in many(kind, 400):
        assert_playable(maze)
        assert maze.diamonds
        rim = maze.rows[0] + maze.rows[-1] + "".join(row[0] + row[-1] for row in maze.rows)
        assert set(rim) <= set("#E")


def test_a_perfect_maze_has_no_loop():
    for maze in many("perfect", 60):
        assert sum(doors(maze)) == 2 * (len(doors(maze)) - 1)


def test_a_braid_has_no_dead_end():
    for maze in many("braid", 60):
        assert min(doors(maze)) == 2


@pytest.mark.parametrize("kind", KINDS)
def test_another_seed_gives_another_maze_under_the_same_name(kind):
    one, other = (generate_maze(kind, 21, 15, seed=seed) for seed in (1, 2))
    assert one.rows != other.rows and one.name == other.name


def test_a_seed_gives_the_same_file_in_every_release():
    files = [write_maze(generate_maze(kind, 30, 21, seed=7)) for kind in KINDS]
    files.append(write_caves(generate_caves(seed=7)))
    assert sha256("".join(files).encode()).hexdigest()[:16] == "9d7de9606472574a"


@pytest.mark.parametrize(
    ("kind", "side", "options", "words"),
    [
        ("spiral", 9, {}, "use perfect, braid"),
        ("rooms", 4, {}, "5 to 1024"),
        ("rooms", 1025, {}, "5 to 1024"),
        ("rooms", 9, {"diamonds": 49}, "no room for 49 diamonds"),
        ("rooms", 9, {"tools": 0}, "without tools"),
        ("rooms", 9, {"tools": 1025}, "0 to 1024"),
    ],
)
def test_what_cannot_be_generated(kind, side, options, words):
    with pytest.raises(MazeError, match=words):
        generate_maze(kind, side, side, **options)


def test_caves_are_all_joined_both_ways():
    for seed in range(200):
        count = 6 + seed % 25
        system = generate_caves(count, seed=seed)
        tunnels = {(cave.number, end) for cave in system.caves for end in cave.tunnels}
        assert len(tunnels) == 3 * count - count % 2
        assert all(one != other and (other, one) in tunnels for one, other in tunnels)
        reading = read(write_caves(system))
        assert (reading.content, reading.warnings) == (system, ())
