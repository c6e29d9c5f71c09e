"""A class's students on the ladder: one key, and the name that they choose."""

import csv
import gzip
import io
import shutil
from base64 import b64decode

import pytest

from tests.server.harness import OWNER
from tests.support import GOLDEN


def entrants(server):
    return {name for name, one in server.board().items() if not one["house"]}


def exported(server):
    rows = csv.DictReader(io.StringIO(server.ok("export", token=OWNER)["csv"]))
    return {row["name"]: row for row in rows}


def test_a_roster_key_plays_on_a_locked_and_full_ladder(open_class):
    server = open_class(lobby={"locked": True}, entrants=1)
    server.ok("enrol", name="Guest", token=OWNER)
    server.take_roster()
    standing = server.ok("entrant", key=server.keys["Ann Lee"])["standing"]
    assert (standing["name"], standing["heats"]) == ("Ann Lee", 0)
    assert entrants(server) == {"Guest"}
    match = server.play("Ann Lee", "Bob Ek")
    assert [*server.places(match)] == ["Bob Ek", "Ann Lee"]
    assert server.ok("entrant", key=server.keys["Ann Lee"])["rivals"][0]["name"] == "Bob Ek"
    stored = (server.folder / "ladder.sqlite").read_bytes()
    assert b"Ann Lee" not in stored
    assert server.room.roster.named("Ann Lee").key_sha256.encode() not in stored


def test_a_new_key_ends_the_old_one_and_its_wait(term):
    old, waiter = term.keys["Ann Lee"], term.queue("Ann Lee")
    assert term.visitor.ask("rekey", name="Ann Lee", token=OWNER)["error"] == "bad_request"
    (student,) = term.ok("newkey", name="Ann Lee", token=OWNER)["students"]
    assert waiter.take()["error"] == "forbidden"
    for op in ("queue", "entrant", "keep", "unkeep"):
        assert term.visitor.ask(op, key=old)["error"] == "forbidden"
    assert term.ok("entrant", key=student["key"])["standing"]["name"] == "Ann Lee"


def test_enrolling_gives_no_rights_in_the_class(term):
    key = term.ok("enrol", name="Guest")["key"]
    for op, fields in {"class": {}, "keep": {}, "rename": {"to": "Other"}}.items():
        assert term.visitor.ask(op, key=key, **fields)["error"] == "forbidden"
    assert len(term.ok("class", token=OWNER)["students"]) == 3


def test_nobody_takes_a_students_name_before_or_after_them(term):
    term.ok("rename", key=term.keys["Ann Lee"], to="Mole")
    for name in ("ann  lee", "Cy Oh", "Mole"):
        assert term.visitor.ask("enrol", name=name)["error"] == "name_taken"
        assert term.visitor.ask("rename", key=term.keys["Bob Ek"], to=name)["error"] == "name_taken"
    early = term.ok("enrol", name="Di Fu")["key"]
    term.take_roster("name,id\nDi Fu,s1004\ncrew,s1005\n")
    term.play("Di Fu", "crew")
    assert entrants(term) == {"Mole", "Di Fu", "Di Fu-2", "crew-2"}
    assert term.ok("entrant", key=early)["standing"]["name"] == "Di Fu-2"
    term.ok("rename", key=term.keys["Ann Lee"], to="Ann Lee")


def test_a_chosen_name_hides_the_own_one_in_earlier_heats_too(open_class):
    server = open_class()
    server.take_roster()
    matches = [server.play("Ann Lee", "Bob Ek")]
    server.ok("rename", key=server.keys["Ann Lee"], to="Mole")
    server = open_class()
    matches.append(server.play("Ann Lee", "Bob Ek"))
    public = [server.ok("standings"), server.ok("heats"), server.ok("entrant", name="Bob Ek")]
    for match in matches:
        public.append(gzip.decompress(b64decode(server.ok("recording", match=match)["recording"])))
        public.append(server.ok("explain", match=match))
    assert "Mole" in str(public) and "Ann Lee" not in str(public) and "s1001" not in str(public)
    assert server.visitor.ask("entrant", name="Ann Lee")["error"] == "no_entrant"
    row = exported(server)["Mole"]
    assert (row["id"], row["student"], row["heats"]) == ("s1001", "Ann Lee", "2")


def test_the_board_follows_a_name_that_the_roster_mends(term):
    term.play("Ann Lee", "Bob Ek")
    term.take_roster("name,id\nAnne Lee,s1001\n")
    assert entrants(term) == {"Anne Lee", "Bob Ek"}


@pytest.mark.parametrize("version", [1, 2])
def test_an_earlier_folder_takes_students(open_class, tmp_path, version):
    shutil.copytree(GOLDEN / f"ladder-{version}", tmp_path / "ladder")
    server = open_class()
    before = server.board()["Ann"]["heats"]
    server.take_roster()
    server.play("Ann Lee", "Bob Ek")
    assert (server.board()["Ann"]["heats"], server.board()["Ann Lee"]["heats"]) == (before, 1)


def test_the_third_versions_folder_opens_with_its_class(open_class, tmp_path):
    shutil.copytree(GOLDEN / "ladder-3", tmp_path, dirs_exist_ok=True)
    server = open_class()
    rows = [(name, row["id"], row["kept"]) for name, row in exported(server).items() if row["id"]]
    assert rows == [("Bob Ek", "s1002", "resting"), ("Mole", "s1001", "waiting")]
    assert server.ok("keep", token=OWNER, name="s1002")["kept"]["why"] == "Its build failed."


def test_that_folder_opens_without_its_class(open_ladder, tmp_path):
    shutil.copytree(GOLDEN / "ladder-3" / "ladder", tmp_path, dirs_exist_ok=True)
    assert {name.split()[0] for name in entrants(open_ladder())} == {"Mole", "Entrant"}
