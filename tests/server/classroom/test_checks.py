"""A check gives the marker's points for the public parts, and is no hand-in."""

import json
from concurrent.futures import CancelledError
from datetime import timedelta

import pytest

from diamondmine.arena.classroom.backlog import Backlog
from diamondmine.arena.classroom.checks import Checker, answer_check
from diamondmine.arena.classroom.marker import Marker
from diamondmine.arena.classroom.order import PATIENCE_SECONDS, may_begin_a_check
from diamondmine.server.classroom.checks import question_file
from diamondmine.server.classroom.published import News
from diamondmine.system.workers import Workers
from tests.arena.arena_support import need_a_sandbox
from tests.arena.marking.seam import digger, part, set_assignment
from tests.server.classroom.harness import HIDDEN, PUBLIC, TERMS, ClassServer, coded, zip_of
from tests.test_docs import validate


@pytest.fixture
def term(tmp_path):
    server = ClassServer(tmp_path, TERMS + PUBLIC + HIDDEN, limits={"hand_ins_an_hour": 3})
    yield server
    server.room.close()


def check(term, who, files):
    return term.ask(who, "check", zip=coded(zip_of(files)))


def answer(term, asked):
    """Does what the marker would with a check of Ann's, and returns what she is then told."""
    need_a_sandbox()
    backlog = Backlog(term.room.assignment("week"))
    answer_check(question_file(term.folder, "a1"), asked["check"], backlog, Workers())
    return term.visitor.ok("checked", key=term.keys["Ann"])


def test_it_has_the_points_of_a_hand_in_and_leaves_no_version_and_tells_no_secret(term):
    asked = check(term, "Ann", digger(2))
    waiter = term.connect()
    assert waiter.ask("checked", key=term.keys["Ann"], wait=True) is None
    validate(told := answer(term, asked), "ReplyToChecked")
    term.class_ops.hear(News("week", check=asked["check"]))
    term.wait(1)
    assert waiter.take() == told == check(term, "Ann", digger(2))
    assert [(one["name"], one["points"]) for one in told["parts"]] == [("Dig", 40)]
    assert "Deep" not in json.dumps(told) and told["parts"][0]["recording"]
    assert term.ok("Ann", "work")["versions"] == [] and term.mark() == {}
    assert term.visitor.error("checked", key=term.keys["Bob"]) == "no_version"

    term.send("Ann", 2)
    term.mark()
    assert term.ok("Ann", "version", version=1)["mark"] == told["points"] == 40
    set_assignment(term.folder / "week", TERMS + part(goal="mined = [0, 4]") + HIDDEN)
    assert answer(term, check(term, "Ann", digger(2)))["points"] == 50


@pytest.mark.parametrize(
    ("source", "line", "text"),
    [
        ("def dig(miner):\n    1 / 0", 2, "ZeroDivisionError: division by zero"),
        ("def dig(miner):\n    pass", 0, "Your function ended while the miner was still"),
        ("\ndef dig(miner:", 2, "Its source has a mistake: SyntaxError"),
    ],
)
def test_a_mistake_has_its_line_and_the_workshops_words(term, source, line, text):
    files = {"bot.py": source, "bot.toml": 'strategy = "bot.py:dig"'}
    told = answer(term, check(term, "Ann", files))
    mistake = told["mistake"] or told["parts"][0]["mistake"]
    assert not told["points"] and mistake["line"] == line and mistake["text"].startswith(text)

    term.ok("Ann", "handin", zip=coded(zip_of(files)))
    term.mark()
    validate(version := term.ok("Ann", "version", version=1), "ReplyToVersion")
    assert [one["explained"]["mistake"] for one in version["parts"]] == [mistake]


def test_checks_keep_to_the_students_rate_and_never_keep_a_hand_in_out(term):
    term.send("Ann", 0)
    assert [check(term, "Ann", digger(count))["ok"] for count in (1, 2, 2, 3)] == [1, 1, 1, 0]
    assert "Check again in 61 min" in check(term, "Ann", digger(3))["message"]
    assert term.send("Ann", 1)["ok"] and term.send("Ann", 2)["ok"]
    assert check(term, "Bob", digger(1))["ok"]
    term.now += timedelta(hours=1)
    assert check(term, "Ann", digger(3))["ok"]
    assert term.ask("Ann", "check", zip=coded(b"no zip"))["error"] == "bad_request"


def test_a_newer_check_takes_the_place_of_the_last_and_a_stalled_one_can_be_sent_again(term):
    older, newer = (check(term, "Ann", digger(count)) for count in (1, 2))
    with pytest.raises(CancelledError):
        answer(term, older)
    answer_check(question_file(term.folder, "a1"), newer["check"], None, Workers())
    assert term.visitor.ok("checked", key=term.keys["Ann"])["state"] == "stalled"
    assert check(term, "Ann", digger(2))["state"] == "waiting"


def test_a_check_waits_while_a_hand_in_does(term, monkeypatch):
    begun = []
    monkeypatch.setattr(Marker, "_in_a_thread", lambda *_: begun.append("marking"))
    monkeypatch.setattr(Checker, "begin_some", lambda *_: begun.append("checks"))
    monkeypatch.setattr("diamondmine.arena.classroom.marker.PATIENCE_SECONDS", 10**6)
    Marker(term.folder, Workers(), Workers(), 1, print)._look()
    assert begun[0] == "checks"
    begun.clear()
    term.send("Bob", 1)
    Marker(term.folder, Workers(), Workers(), 1, print)._look()
    assert begun == ["marking"]


def test_checks_that_hang_leave_room_for_others_but_not_without_end():
    brisk, hanging, own = (False, 0), (False, PATIENCE_SECONDS), (True, PATIENCE_SECONDS)
    assert may_begin_a_check([brisk, hanging, own], cores=2)
    for running in [brisk] * 2, [hanging] * 4, [own] * 2:
        assert not may_begin_a_check(running, cores=2)
