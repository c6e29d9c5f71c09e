"""The workshop's requests."""

import pytest

from diamondmine.protocol.errors import BadInput
from diamondmine.server.assignments.lessons import LESSONS
from diamondmine.server.assignments.parts import read_for_a_server
from diamondmine.server.requests.ops import Ops
from diamondmine.server.requests.practice import practice_handlers
from tests.server.harness import OWNER, Server
from tests.support import GOLDEN
from tests.test_docs import validate


def workshop(assignment=None, **options):
    server = Server(**options)
    server.ops = Ops(practice_handlers(assignment))
    return server


def test_a_practice_mine_keeps_its_seats_and_is_sealed():
    server = workshop()
    call = (client := server.connect()).ok("practice", maze="braid", miners=2, rivals=["wall"] * 2)
    validate(call, "ReplyToPractice")
    assert client.error("join", match=call["match"]) == "forbidden"
    assert client.error("snapshot", match=call["match"]) == "forbidden"
    view = client.ok("snapshot", match=call["match"], token=call["token"])["view"]
    assert [miner["team"] for miner in view["miners"]][::2] == ["bot", "wall", "wall-2"]


def test_practice_counts_within_a_guests_share():
    greedy = (server := workshop(limits={"crews": 4, "guest_miners": 6})).connect()
    assert greedy.error("practice", miners=4, rivals=["crew"] * 2) == "limit"
    assert [greedy.error("practice", rivals=["crew"]) for _ in range(5)] == [None] * 4 + ["limit"]
    assert server.connect(address="192.0.2.1").ok("practice", rivals=["crew"])
    locked = workshop(locked=True).connect()
    assert locked.error("practice") == "forbidden" and locked.ok("practice", token=OWNER)


def test_without_an_assignment_the_parts_are_the_skills():
    client = workshop().connect()
    assert [part["name"] for part in client.ok("parts")["parts"]] == [one.name for one in LESSONS]
    games = ([{"mined": 7, "carried_out": count, "out": 1}] for count in (6, 7))
    assert [client.ok("points", part="mending", games=one)["points"] for one in games] == [0, 1]


def test_a_hidden_part_cannot_be_seen_or_played(tmp_path):
    client = workshop(read_for_a_server(GOLDEN / "hand-out-1/assignment.toml", print)).connect()
    validate(listing := client.ok("parts"), "ReplyToParts")
    assert [part["name"] for part in listing["parts"]] == ["The U-bend", "Mending"]
    assert listing["hidden_points"] == 40
    for op, fields in [
        ("practice", {"part": "Haul"}),
        ("practice", {"part": "Mending", "seed": 9}),
        ("practice", {"rivals": ["mine.py:Own"]}),
        ("points", {"part": "Mending", "games": []}),
    ]:
        assert client.error(op, **fields) == "bad_request"
    (file := tmp_path / "hunts.toml").write_text('game = "wumpus"')
    with pytest.raises(BadInput, match="for miners"):
        read_for_a_server(file, print)
