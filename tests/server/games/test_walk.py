from collections import Counter
from math import sqrt
from random import Random
from statistics import fmean, stdev

import pytest

from diamondmine.protocol.errors import BadInput
from diamondmine.server.games.walk import Direction, DrunkWalker, Intersection, race

COMPASS = {
    Direction.NORTH: (0, 1),
    Direction.NORTHEAST: (-1, 1),
    Direction.EAST: (-1, 0),
    Direction.SOUTHEAST: (-1, -1),
    Direction.SOUTH: (0, -1),
    Direction.SOUTHWEST: (1, -1),
    Direction.WEST: (1, 0),
    Direction.NORTHWEST: (1, 1),
}


def walked(steps, seed, avenue=0, street=0):
    walker = DrunkWalker(avenue, street, seed)
    walker.fast_forward(steps)
    return walker


def retraced(start, path):
    """The end and the visits of a path, worked out the plain way."""
    (avenue, street), visits = start, Counter()
    for digit in path:
        avenues, streets = COMPASS[int(digit)]
        avenue, street = avenue + avenues, street + streets
        visits[avenue, street] += 1
    return (avenue, street), visits


@pytest.mark.parametrize(("direction", "offset"), COMPASS.items())
def test_east_lowers_the_avenue_and_a_diagonal_is_two_blocks(direction, offset):
    walker = DrunkWalker()
    assert walker.step(direction) is direction
    assert walker.location == Intersection().toward(direction) == offset
    assert walker.how_far() == (2 if all(offset) else 1)


def test_an_intersection_is_a_value():
    assert {Intersection(-3, 4): "inn"}[Intersection(-3, 4)] == "inn"
    assert Intersection(-3, 4).distance_to(Intersection(2, -1)) == 10
    with pytest.raises(AttributeError):
        Intersection().avenue = 1


def test_standing_at_the_start_is_not_a_visit():
    walker = walked(0, 1, 5, -7)
    assert (walker.location, walker.how_far(), walker.visits) == ((5, -7), 0, {})
    walker.step(Direction.NORTH)
    assert Intersection(5, -7) not in walker.visits
    walker.step(Direction.SOUTH)
    assert walker.visits == {(5, -7): 1, (5, -6): 1}


@pytest.mark.parametrize("start", [(0, 0), (-40, 31), (10**30, -(10**30))])
@pytest.mark.parametrize("steps", [1, 17, 40_000])
def test_the_details_agree_with_the_history(start, steps):
    walker = walked(steps, steps, *start)
    end, visits = retraced(start, walker.path)
    details = walker.details()
    assert "".join(str(int(direction)) for direction in walker.history()) == walker.path
    assert list(walker.visits.items()) == sorted(visits.items())
    assert sum(walker.visits.values()) == details.steps == steps
    assert (details.start, details.end, details.unique) == (start, end, len(visits))
    assert details.distance == abs(end[0] - start[0]) + abs(end[1] - start[1])
    assert list(details.repeats) == sorted((*where, n) for where, n in visits.items() if n > 1)


def test_details_print_and_do_not_change():
    walker = DrunkWalker(1, 2)
    for direction in Direction.EAST, Direction.WEST, Direction.EAST:
        walker.step(direction)
    details = walker.details()
    walker.fast_forward(50)
    assert str(details).splitlines() == [
        "Start: avenue 1, street 2",
        "End: avenue 0, street 2",
        "Distance: 1",
        "Steps taken: 3",
        "Unique intersections: 2",
        "Visited more than once: 1",
        "  avenue 0, street 2: 2 times",
    ]


def test_a_seed_gives_the_same_walk_however_it_is_split():
    walker = DrunkWalker(seed=3)
    for steps in 0, 1, 5, 16, 20_000, 31:
        walker.fast_forward(steps)
        walker.step()
    whole = walked(walker.steps, 3)
    assert (walker.path, walker.details()) == (whole.path, whole.details())
    assert walker.details() != walked(walker.steps, 4).details()


def test_a_negative_count_of_steps_is_refused():
    with pytest.raises(BadInput, match="0 or more"):
        DrunkWalker().fast_forward(-1)


def test_the_eight_directions_are_equally_likely():
    chance, steps = Random(1), 40_000
    even = dict.fromkeys(Direction, pytest.approx(steps / 8, abs=4 * sqrt(steps * 7 / 64)))
    assert Counter(walked(steps, 1).history()) == even
    assert Counter(Direction.random(chance) for _ in range(steps)) == even


@pytest.mark.parametrize(
    ("steps", "walks", "distance", "unique"),
    [(200, 2000, (19.540, 10.44), (110.16, 14.7)), (2000, 500, (61.803, 33.02), (870.51, 95.3))],
)
def test_the_mean_distance_and_unique_intersections(steps, walks, distance, unique):
    walkers = [walked(steps, seed) for seed in range(walks)]
    for values, (mean, spread) in (
        ([walker.how_far() for walker in walkers], distance),
        ([len(walker.visits) for walker in walkers], unique),
    ):
        assert fmean(values) == pytest.approx(mean, abs=4 * spread / sqrt(walks))
        assert stdev(values) == pytest.approx(spread, abs=4 * spread / sqrt(walks))


def test_a_race_reports_each_walker():
    result = race(["Billy", "Harvey"], 3, -4, 200, seed=9)
    assert result == race(["Billy", "Harvey"], 3, -4, 200, seed=9)
    billy, harvey = result["walkers"]
    assert billy["path"] != harvey["path"]
    end, visits = retraced((3, -4), harvey["path"])
    assert harvey == {
        "name": "Harvey",
        "start": [3, -4],
        "end": list(end),
        "distance": abs(end[0] - 3) + abs(end[1] + 4),
        "steps": 200,
        "unique": len(visits),
        "repeats": sorted([*where, count] for where, count in visits.items() if count > 1),
        "path": harvey["path"],
    }


def test_a_seeds_race_never_changes():
    assert race(["Billy"], 0, 0, 20, seed=1)["walkers"][0]["path"] == "24074322421604647077"


def test_the_farthest_walkers_share_the_win():
    result = race(list("abcdefghij"), 0, 0, 1, seed=1)
    diagonal = [each["name"] for each in result["walkers"] if each["path"] in "1357"]
    assert 1 < len(diagonal) < 10
    assert result["winners"] == diagonal
