"""Who may ask for what, and what a student can learn before the release."""

import json
from datetime import timedelta
from pathlib import Path

import pytest

from diamondmine.protocol.requests import REQUESTS, InClass
from tests.arena.marking.seam import digger
from tests.server.classroom.harness import (
    DUE,
    HIDDEN,
    PUBLIC,
    ROSTER,
    TERMS,
    ClassServer,
    coded,
    zip_of,
)
from tests.server.harness import OWNER, Server

WEEK = {"assignment": "week"}
FIRST = WEEK | {"version": 1}
ANNS = WEEK | {"name": "Ann"}
# The fields of each request, and who may make it about Ann's work.
RIGHTS = {
    "class": ({}, "Ann, teacher"),
    "handin": (WEEK | {"zip": coded(zip_of(digger(3)))}, "Ann"),
    "check": (WEEK | {"zip": coded(zip_of(digger(3)))}, "Ann"),
    "checked": ({}, "Ann"),
    "work": (WEEK, "Ann, teacher"),
    "version": (FIRST, "Ann, teacher"),
    "source": (FIRST, "Ann, teacher"),
    "download": (FIRST, "Ann, teacher"),
    "feedback": (FIRST, "Ann, teacher"),
    "roster": ({"sheet": coded(ROSTER.encode())}, "teacher"),
    "newkey": ({"name": "Dee"}, "teacher"),
    "marks": (WEEK, "teacher"),
    "replay": (ANNS | {"game": 0}, "teacher"),
    "decide": (ANNS | {"adjust": 0}, "teacher"),
    "release": (WEEK | {"released": False}, "teacher"),
}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    server = ClassServer(tmp_path_factory.mktemp("term"))
    server.send("Ann", 3)
    server.ok("Ann", "check", **RIGHTS["check"][0])
    server.mark()
    yield server
    server.room.close()


def test_the_table_has_every_request():
    assert RIGHTS.keys() == {op for op, kind in REQUESTS.items() if issubclass(kind, InClass)} - {
        "keep",
        "unkeep",
    }


@pytest.mark.parametrize("op", RIGHTS)
def test_who_may_ask_for_what(marked, op):
    fields, allowed = RIGHTS[op]
    whose = {"name": "Ann"} if {"key", "name"} <= {*REQUESTS[op].__struct_fields__} else {}
    match_token = marked.mine().token
    askers = {
        "Ann": {"key": marked.keys["Ann"]},
        "teacher": {"token": OWNER, **whose},
        "a stranger": whose,
        "a wrong key": {"key": "0" * 32},
        "an empty key": {"key": ""},
        "Bob, by Ann's name": {"key": marked.keys["Bob"], "name": "Ann"},
        "Bob, by her id": {"key": marked.keys["Bob"], "name": "a1"},
        "a key as the token": {"token": marked.keys["Ann"], **whose},
        "the token as a key": {"key": OWNER},
        "a match's token": {"token": match_token, **whose},
        "the stored hash": {"key": marked.room.roster.named("Ann").key_sha256},
    }
    answered = [who for who, it in askers.items() if marked.connect().ask(op, **fields | it)["ok"]]
    assert ", ".join(answered) == allowed


@pytest.mark.parametrize("op", RIGHTS)
def test_a_server_without_a_class_says_so(op):
    key = {"key": "k"} if op in ("handin", "check", "checked") else {}
    assert Server().connect().error(op, **RIGHTS[op][0], **key) == "no_class"


@pytest.mark.parametrize("op", ["version", "source", "download", "feedback"])
def test_version_numbers_are_each_students_own(marked, op):
    assert marked.ask("Bob", op, version=1)["error"] == "no_version"
    assert marked.ask("Ann", op, version=0)["error"] == "no_version"


@pytest.mark.parametrize("name", ["", ".", "..", "../term/week", "week/", ".marker", "a\0b"])
def test_an_assignments_name_is_no_path(marked, name):
    assert marked.ask("Ann", "work", assignment=name)["error"] == "no_assignment"


def everything_told(server, who):
    versions = range(1, len(server.ok(who, "work")["versions"]) + 1)
    replies = [server.visitor.ok("class", key=server.keys[who]), server.ask(who, "feedback")]
    replies += [server.page(who, version=number) for number in versions]
    replies += [server.ok(who, "version", version=number) for number in versions]
    return json.dumps(replies)


def test_until_the_release_nothing_tells_how_the_hidden_part_went(start):
    server = start('keep = "best"\n' + TERMS + PUBLIC + HIDDEN.replace("0.03", "0.04"))
    # Only the hidden game is long enough to reach the crash.
    crash = 'for _ in range(12): wire.ask("wait")\nif wire.ask("wait")["ok"]: sys.exit("SECRET")'
    server.send("Ann", digger(2, first="import sys", then=crash))
    server.send("Ann", 1)
    server.mark()
    assert "SECRET" in json.dumps(server.ok(None, "work", name="Ann"))
    told = everything_told(server, "Ann")
    assert not any(word in told for word in ("SECRET", "Deep", "7001"))
    assert server.ok("Ann", "work")["marks"] is None
    # Nor does any decision show.
    server.ok(None, "decide", name="Ann", adjust=-7, comment="See me")
    server.mark()
    assert everything_told(server, "Ann") == told

    server.ok(None, "release")
    marks = server.ok("Ann", "work")["marks"]
    assert [one["name"] for one in marks["parts"]] == ["Dig", "Deep"]
    assert marks["comment"] == "See me" and "See me" in server.page("Ann")
    afterwards = everything_told(server, "Ann") + server.page("Ann")
    assert "SECRET" not in afterwards and "7001" not in afterwards


def test_the_release_closes_hand_ins_but_an_extensions_holder_waits(start):
    server = start()
    for who in ("Ann", "Bob", "Cy"):
        server.send(who, 1)
    server.ok(None, "decide", name="Dee", due=(DUE + timedelta(days=3)).isoformat())
    server.now = DUE + timedelta(days=2)
    server.mark()
    server.ok(None, "release")
    assert server.send("Ann", 2)["error"] == "closed"
    assert server.ok("Ann", "work")["marks"]["mark"] == 20
    # Dee's extension is her partner's too.
    for who in ("Cy", "Dee"):
        work = server.ok(who, "work")
        assert work["open"] and work["extension"] and not (work["released"] or work["marks"])
        assert server.ask(who, "feedback")["error"] == "forbidden"
    assert server.send("Cy", 4)["late"] is False

    server.now += timedelta(days=1, seconds=1)
    assert server.send("Dee", 5)["error"] == "closed"
    assert server.ok("Dee", "work")["marks"] is None, "the mark of the version before is not it"
    server.mark()
    assert server.ok("Dee", "work")["marks"]["mark"] == 80

    server.ok(None, "release", released=False)
    assert server.ok("Ann", "work")["marks"] is None and server.send("Ann", 2)["ok"]


def test_a_new_key_ends_the_old_one(start):
    server = start()
    server.send("Ann", 1)
    (ann,) = server.visitor.ok("newkey", token=OWNER, name="A1")["students"]
    assert server.ask("Ann", "work")["error"] == "forbidden"
    server.keys["Ann"] = ann["key"]
    assert len(server.ok("Ann", "work")["versions"]) == 1
    assert ann["key"].encode() not in b"".join(
        map(Path.read_bytes, server.folder.glob("*.sqlite*"))
    )


def test_a_new_partner_gets_nothing_that_was_handed_in_before(start):
    server = start()
    server.send("Cy", 1)
    server.enrol("name,id,group\nAnn,a1,red\nDee,d4,\n")
    server.send("Cy", 2)
    counts = {who: len(server.ok(who, "work")["versions"]) for who in server.keys}
    assert counts == {"Ann": 1, "Bob": 0, "Cy": 2, "Dee": 1}
