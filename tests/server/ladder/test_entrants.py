"""Enrolling, the board, and what the owner can do."""

import csv
import io
import logging

import pytest

from diamondmine.protocol.requests import REQUESTS, OnLadder
from tests.server.harness import OWNER, Server
from tests.test_docs import validate


def test_a_new_board_has_the_house_and_an_entrant_is_provisional_for_ten_heats(server):
    assert [(one["name"], one["house"]) for one in server.board().values()] == [
        (name, True) for name in ("crew", "journeyman", "solo", "novice", "wall", "drunkard")
    ]
    for _ in range(9):
        server.play("Bob", "Ann")
    assert server.board()["Ann"]["provisional"]
    server.play("Bob", "Ann")
    ann, bob = map(server.board().get, ("Ann", "Bob"))
    assert not ann["provisional"] and ann["rank"] < bob["rank"] and ann["uncertainty"] < 120


@pytest.mark.parametrize("name", ["Zoë K", "zoË k", " Zoe\u0308  K ", "Ｚoë K", "CREW"])
def test_a_name_is_taken_once(server, name):
    server.ok("enrol", name="Zoë K")
    assert server.visitor.error("enrol", name=name) == "name_taken"


@pytest.mark.parametrize("name", ["", "  ", "a\x1b[2J", "a\u202e", "x" * 41])
def test_a_name_must_be_fit_to_show(server, name):
    server.ok("enrol", name="Ann")
    assert server.visitor.error("enrol", name=name) == "bad_request"
    assert server.visitor.error("rename", name="Ann", to=name, token=OWNER) == "bad_request"


def test_only_the_owner_enrols_on_a_locked_server_and_a_ladder_can_be_full(open_ladder):
    server = open_ladder(lobby={"locked": True}, entrants=1)
    for token in (None, "wrong"):
        assert server.visitor.error("enrol", name="Ann", token=token) == "forbidden"
    server.ok("enrol", name="Ann", token=OWNER)
    assert server.visitor.error("enrol", name="Bob", token=OWNER) == "limit"


def test_a_key_is_in_no_file_and_no_log(server, caplog):
    caplog.set_level(logging.DEBUG)
    server.play("Ann", "Bob")
    assert server.visitor.error("queue", key=server.keys["Ann"][:-1]) == "forbidden"
    files = b"".join(path.read_bytes() for path in server.folder.rglob("*") if path.is_file())
    assert b"Ann" in files and "Ann" in caplog.text
    assert server.keys["Ann"].encode() not in files and server.keys["Ann"][:-1] not in caplog.text


@pytest.mark.parametrize("op", ["rename", "rekey", "unenrol", "export"])
def test_the_owner_s_requests_take_the_token(server, op):
    key = server.ok("enrol", name="Ann")["key"]
    fields = {"rename": {"name": "Ann", "to": "Bob"}, "export": {}}.get(op, {"name": "Ann"})
    for token in (None, key):
        assert server.visitor.error(op, token=token, **fields) == "forbidden"
    if fields:
        assert server.visitor.error(op, token=OWNER, **fields | {"name": "crew"}) == "bad_request"
        assert server.visitor.error(op, token=OWNER, **fields | {"name": "Cy"}) == "no_entrant"


def test_a_renamed_entrant_keeps_its_key_its_past_and_the_heat_that_it_is_in(server):
    first = server.play("Bob", "Ann")
    match, miners = server.begin("Ann", "Bob")
    assert server.visitor.error("rename", name="Ann", to="bob", token=OWNER) == "name_taken"
    server.ok("rename", name="ann", to="Anna", token=OWNER)
    server.play_out(match, miners)
    assert set(server.places(first)) == set(server.places(match)) == {"Anna", "Bob"}
    assert server.ok("entrant", key=server.keys["Ann"])["standing"]["heats"] == 2


@pytest.mark.parametrize("op", ["rekey", "unenrol"])
def test_a_key_that_is_taken_away_stops_working_at_once(server, op):
    waiting = server.queue("Ann")
    reply = server.ok(op, name="Ann", token=OWNER)
    assert waiting.take()["error"] == server.queue("Ann").take()["error"] == "forbidden"
    server.keys["Ann"] = reply.get("key") or server.ok("enrol", name="Ann")["key"]
    assert server.calls("Ann", "Bob")[0]["team"] == "Ann"


def test_the_rivals_of_a_removed_entrant_keep_what_they_won(server):
    first = server.play("Ann", "Bob")
    bob = server.board()["Bob"]["rating"]
    match, miners = server.begin("Ann", "Bob")
    server.ok("unenrol", name="Ann", token=OWNER)
    server.ok("enrol", name="Ann")
    server.play_out(match, miners)
    assert set(server.places(first)) == {"Bob", None}
    assert server.visitor.error("heat", match=match) == "no_match"
    assert (server.board()["Bob"]["rating"], server.board()["Ann"]["heats"]) == (bob, 0)
    assert server.ok("entrant", name="Bob")["rivals"] == []


def test_the_export_keeps_names_as_text(server):
    for name in ("=1+1", 'a,"b";@c', "'); DROP TABLE heats; --"):
        server.ok("enrol", name=name)
    rows = list(csv.DictReader(io.StringIO(server.ok("export", token=OWNER)["csv"])))
    assert [row["name"] for row in rows if row["house"] == "False"] == [
        "'=1+1",
        'a,"b";\'@c',
        "'); DROP TABLE heats;' --",
    ]


def test_histories_and_pages_of_heats(server):
    for _ in range(21):
        server.play("Bob", "Ann")
    server.play("Ann", "Cy")
    server.play("Bob", "Cy")
    career = server.ok("entrant", name="ann")
    assert [moment["heat"] for moment in career["history"]] == list(range(1, 23))
    assert career["history"][-1]["rating"] == career["standing"]["rating"]
    records = {one["name"]: (one["won"], one["drawn"], one["lost"]) for one in career["rivals"]}
    assert records == {"Bob": (21, 0, 0), "Cy": (0, 0, 1)}

    def numbers(**fields):
        return [heat["heat"] for heat in server.ok("heats", **fields)["heats"]]

    assert numbers() == list(range(23, 3, -1)) and numbers(before=4) == [3, 2, 1]
    assert numbers(name="Cy") == [23, 22] and numbers(name="Cy", before=23) == [22]
    assert server.visitor.error("heat", heat=24) == "no_match"
    assert server.visitor.error("heat") == server.visitor.error("entrant") == "bad_request"


def test_the_replies_fit_the_schema(server):
    server.play("Ann", "Bob")
    validate(server.calls("Ann", "Bob")[0], "ReplyToQueue")
    for op, fields in {
        "enrol": {"name": "Cy"},
        "standings": {},
        "entrant": {"name": "Ann"},
        "heat": {"heat": 1},
        "heats": {},
        "rekey": {"name": "Cy", "token": OWNER},
        "export": {"token": OWNER},
    }.items():
        validate(server.ok(op, **fields), f"ReplyTo{op.title()}")


def test_a_server_without_a_ladder_says_so():
    client = Server().connect()
    assert not client.ok("hello", protocol=1)["ladder"]
    for op, kind in REQUESTS.items():
        if issubclass(kind, OnLadder):
            fields = {name: "x" for name in ("name", "key", "to") if name in kind.__struct_fields__}
            assert client.error(op, **fields) == "no_ladder"


def test_neither_a_connection_nor_an_address_takes_all_the_enrolments(open_ladder):
    server, names = open_ladder(entrants=240), map(str, range(999))

    def enrolled(address, **fields):
        client = server.connect(address=address)
        return sum(client.ask("enrol", name=next(names), **fields)["ok"] for _ in range(30))

    assert [enrolled("192.0.2.1") for _ in range(6)] == [24, 24, 24, 24, 24, 0]
    assert (enrolled("192.0.2.2"), enrolled("192.0.2.1", token=OWNER)) == (24, 30)


def test_one_lucky_heat_does_not_lead_the_settled(server):
    server.play("Bob", "Ann")
    for number in range(10):
        server.play(*("Bob", "Cy")[:: (-1) ** number])
    ann, bob, cy = map(server.board().get, ("Ann", "Bob", "Cy"))
    assert ann["rating"] > bob["rating"] and ann["rank"] > max(bob["rank"], cy["rank"])
    assert bob["at_least"] == bob["rating"] - 2 * bob["uncertainty"]
