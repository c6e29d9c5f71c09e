import re

import pytest

from diamondmine.client.screens.walk.screen import WalkScreen
from diamondmine.client.screens.walk.trails import Trails
from diamondmine.client.screens.wire.access import Access
from diamondmine.client.seat import Server
from tests.client.screens.views import COLOUR, PLAINEST, SIZES, press, rendered, text_of


@pytest.fixture
def finished(server):
    screens = []

    def finished(result):
        screens.append(WalkScreen(Access(Server("127.0.0.1", server.port)), {}, result))
        press(screens[-1], "e")
        return screens[-1]

    yield finished
    for screen in screens:
        screen.leave()


def test_trails_agree_with_the_server_and_have_west_to_the_left(ask):
    result = ask("walk", avenue=6, street=-2, steps=300, seed=4)["result"]
    trails = Trails(result)
    for steps in (120, 7, 299, 300):
        trails.walk_to(steps, (1, 1))
    for walker, (x, y), visits in zip(result["walkers"], trails.spots, trails.visits, strict=True):
        assert [6 - x, -2 - y] == walker["end"] and len(visits) == walker["unique"]
        for avenue, street, count in walker["repeats"]:
            assert visits[trails.plot((6 - avenue, -2 - street))] == count


def test_a_trail_is_shaded_by_visits(finished):
    walker = {"name": "Ann", "start": [0, 0], "distance": 5, "steps": 9, "path": "666262666"}
    screen = finished({"winners": ["Ann"], "walkers": [walker]})
    assert "A ░░▓▓▓▓░░+ " in text_of(screen, 80, 24, PLAINEST)
    assert "avenue 5, street 0" in text_of(screen)


@pytest.mark.parametrize("abilities", [COLOUR, PLAINEST])
@pytest.mark.parametrize(("steps", "walkers"), [(0, 1), (200, 2), (500, 30)])
def test_any_race_fits_any_terminal(ask, finished, steps, walkers, abilities):
    names = [f"W{n}" for n in range(walkers)]
    screen = finished(ask("walk", steps=steps, walkers=names, seed=1)["result"])
    for size in SIZES:
        assert {len(row) for row in rendered(screen, *size, abilities).chars} == {size[0]}


def test_the_start_is_asked_for_and_the_details_stay_after_the_race(client):
    terminal = client("play", "walk", "--seed", 5)
    terminal.expect("Starting avenue")
    terminal.type("six\r6\r-23\r")
    terminal.expect("from avenue 6, street -23")
    terminal.type("e")
    terminal.expect("step 200 of 200", "blocks from the start.")
    verdict = re.search(r"\w+ wins, \d+ blocks", terminal.text)[0]
    assert terminal.finish("q") == 0
    before, _, after = terminal.output.decode().partition("\x1b[?1049l")
    assert "Give a whole number" in before
    assert verdict in after and "Start: avenue 6, street -23" in after
    assert after.count(" times") == 20 and after.count("more; --all-repeats") == 2
