"""The `explain` request, and the size of a generated maze."""

import pytest

from tests.server.harness import Server


def test_a_round_is_explained_once_it_has_ended_to_those_who_may_watch():
    server = Server()
    table = server.mine(sealed=True, minutes=0.005, clock="lockstep")
    (miner,) = table.start()
    assert table.ask("explain")["error"] == "bad_state"
    assert server.connect().error("explain", match=table.name) == "forbidden"
    for _ in range(3):
        miner.ok("turn", to="left")
    (team,) = table.do("explain")["teams"]
    assert (team["steps"]["turning"], sum(team["steps"].values())) == (3, 3)


def test_a_kind_keeps_its_size_from_round_to_round():
    table = Server().mine(maze="rooms", width=25, height=11, diamonds=17)
    for _ in range(2):
        rows = table.view["rows"]
        assert (len(rows[0]), len(rows), "".join(rows).count("*")) == (25, 11, 17)
        table.do("configure", seed=5)


@pytest.mark.parametrize(
    "settings",
    [
        {"width": 9},
        {"maze": "warren", "width": 9},
        {"maze": "braid", "width": 64},
        {"maze": "braid", "width": 5, "height": 5, "diamonds": 900},
    ],
)
def test_a_size_that_cannot_be_is_refused(settings):
    refused = Server().connect().ask("create", game="mine", **settings)
    assert refused["error"] in ("bad_request", "bad_maze"), refused
    assert "width" in refused["message"] or "diamonds" in refused["message"]
