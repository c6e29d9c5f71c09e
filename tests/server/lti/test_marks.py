"""Marks on their way to the site's gradebook."""

import shutil
from datetime import timedelta

import pytest

from diamondmine.arena.reports.class_tables import sheet_text
from diamondmine.server.classroom.published import News
from diamondmine.server.lti.sending import LONGEST_SECONDS
from tests.arena.marking.seam import set_assignment
from tests.server.classroom.harness import DUE, PUBLIC, TERMS
from tests.server.lti.platform import CLAIM, ENDPOINT, SCOPE
from tests.server.lti.test_launches import hang
from tests.support import GOLDEN

SCORES = "/columns/week/scores"
SOON_MS = 1000


def mark(tool):
    tool.mark()
    tool.class_ops.hear(News("week"))
    tool.wait(SOON_MS)


def give(tool, **marks):
    for name, value in marks.items():
        tool.ok(None, "decide", name=name, mark=value)
    mark(tool)


def release(tool, released=True):
    tool.ok(None, "release", released=released)
    mark(tool)


def states(tool):
    return {id: one["state"] for id, one in tool.ok(None, "marks")["deliveries"].items()}


def grades(tool, column="week"):
    return [tool.platform.grade(person, column) for person in ("11", "12")]


@pytest.fixture
def marked(tool):
    """Ann has 60 and Bob 20, and both have followed the link."""
    tool.launch("11")
    tool.launch("12")
    give(tool, Ann=60, Bob=20)
    return tool


def test_a_mark_goes_on_release_and_at_each_change_but_never_twice(tool, platform):
    tool.launch("11")
    tool.send("Ann", 3)
    mark(tool)
    tool.wait(LONGEST_SECONDS * 2000)
    assert (platform.grades, states(tool)) == ({}, {})
    release(tool)
    assert (platform.grade("11"), states(tool)) == (0.6, {"a1": "arrived"})
    tool.ok(None, "decide", name="Ann", adjust=-10)
    tool.wait(SOON_MS)
    assert (platform.grade("11"), states(tool)) == (0.6, {})
    mark(tool)
    assert platform.grade("11") == 0.5
    set_assignment(tool.folder / "week", TERMS + PUBLIC.replace("points = 100", "points = 50"))
    mark(tool)
    assert platform.grade("11") == 0.4
    tool.ok(None, "decide", name="Ann", comment="Well dug.")
    mark(tool)
    tool.wait(LONGEST_SECONDS * 2000)
    assert platform.requests == ["/keys", "/token", SCORES, SCORES, SCORES]


def test_a_mark_that_its_student_may_not_see_is_not_on_the_site(marked):
    end = marked.now + timedelta(seconds=100)
    marked.ok(None, "decide", name="Bob", due=end.isoformat())
    release(marked)
    assert grades(marked) == [0.6, None] and len(marked.platform.grades) == 1
    marked.now += timedelta(seconds=101)
    marked.wait(101_000)
    assert grades(marked) == [0.6, 0.2]
    release(marked, False)
    assert (grades(marked), states(marked)) == ([None, None], {})
    release(marked)
    marked.ok(None, "decide", name="Ann", clear=["mark"])
    mark(marked)
    assert grades(marked) == [None, 0.2]


def test_taking_the_release_back_stops_the_marks_that_are_on_their_way(marked):
    marked.held = []
    release(marked)
    marked.held[0].callback(None)
    marked.ok(None, "release", released=False)
    (_, score), marked.held = marked.held, None
    score.callback(None)
    assert grades(marked) == [0.6, None]
    marked.wait(SOON_MS)
    assert grades(marked) == [None, None]


def test_a_mark_that_changes_while_it_is_sent_is_sent_again(marked):
    release(marked)
    marked.held = []
    give(marked, Ann=70)
    give(marked, Ann=80)
    (score,), marked.held = marked.held, None
    score.callback(None)
    assert (grades(marked)[0], states(marked)["a1"]) == (0.7, "sending")
    marked.wait(SOON_MS)
    assert (grades(marked)[0], states(marked)["a1"]) == (0.8, "arrived")


def test_a_mark_waits_for_a_link_and_for_its_student(tool):
    tool.launch("11", changes={f"{CLAIM}custom": None})
    give(tool, Ann=0, Bob=20)
    release(tool)
    assert states(tool) == {"a1": "no_link", "b2": "no_link"}
    tool.launch("90")
    tool.wait(SOON_MS)
    assert (grades(tool), states(tool)) == ([0, None], {"a1": "arrived", "b2": "no_account"})
    told = "site has 1 of 2 marks.\nBob: it waits until they follow one of the course's links"
    assert told in sheet_text(tool.ok(None, "marks"))
    tool.launch("12", changes={f"{CLAIM}custom": None, ENDPOINT: None})
    tool.wait(SOON_MS)
    assert grades(tool) == [0, 0.2]


@pytest.mark.parametrize(
    ("path", "fault", "why"),
    [
        ("/token", (400, b'{"error":\n"invalid_client"}'), '400: {"error": "invalid_client"}'),
        ("/token", (200, b"<html>"), "did not give a token"),
        ("/token", hang, "did not answer in 10 s"),
        (SCORES, hang, "did not answer in 10 s"),
        (SCORES, (500, b"<html>"), "answered 500"),
        (SCORES, (503, b""), "answered 503"),
        (SCORES, (302, b""), "answered 302"),
        (SCORES, (404, b""), "answered 404"),
    ],
)
@pytest.mark.parametrize("restarts", [False, True])
def test_a_mark_is_tried_until_it_arrives(start, marked, platform, path, fault, why, restarts):
    platform.faults[path] = fault
    release(marked)
    marked.wait(3_600_000)
    assert 10 < platform.requests.count(path) < 50
    tool = start() if restarts else marked
    deliveries = tool.ok(None, "marks")["deliveries"].values()
    assert [(it["state"], it["why"].endswith(why)) for it in deliveries] == [("failed", True)] * 2
    platform.faults.clear()
    tool.wait(LONGEST_SECONDS * 1000)
    assert (grades(tool), states(tool)) == ([0.6, 0.2], {"a1": "arrived", "b2": "arrived"})


@pytest.mark.parametrize("fault", [lambda: (400, b"Not in the course"), hang])
def test_one_students_trouble_holds_up_nobody_else(marked, platform, fault):
    answer = platform.answer
    platform.answer = lambda url, headers, body: (
        fault() if b'"userId":"11"' in body else answer(url, headers, body)
    )
    release(marked)
    marked.wait(10_000)
    assert states(marked) == {"a1": "failed", "b2": "arrived"}


def test_a_token_that_the_site_has_forgotten_is_replaced(marked, platform):
    release(marked)
    platform.tokens.clear()
    give(marked, Ann=70)
    marked.wait(10_000)
    assert grades(marked) == [0.7, 0.2]


def test_a_link_that_is_made_again_or_pointed_elsewhere_is_followed(marked, platform):
    release(marked)
    platform.faults[SCORES] = 404, b""
    again = {ENDPOINT: {"scope": [SCOPE], "lineitem": f"{platform.url}/columns/again/?type=1"}}
    marked.launch("90", changes=again)
    give(marked, Ann=70)
    assert grades(marked, "again") == [0.7, 0.2]
    assert states(marked) == {"a1": "arrived", "b2": "arrived"}
    platform.requests.clear()
    marked.wait(LONGEST_SECONDS * 2000)
    assert platform.requests == []
    platform.faults.clear()
    marked.launch("90")
    marked.wait(SOON_MS)
    assert grades(marked) == [0.7, 0.2]
    set_assignment(marked.folder / "next", TERMS + PUBLIC)
    marked.launch("90", "next", changes=again)
    marked.wait(SOON_MS)
    assert grades(marked, "again") == [None, None]


def test_a_decision_that_the_marker_has_just_missed_empties_no_grade(marked):
    release(marked)
    outdated = marked.room.assignment("week")
    marked.ok(None, "decide", name="Ann", mark=70)
    marked.mark(outdated)
    marked.wait(SOON_MS)
    assert grades(marked) == [0.6, 0.2] and not marked.ok(None, "marks")["current"]


def test_canvas_is_told_that_a_score_is_no_hand_in(tool, platform):
    platform.url = "https://canvas.instructure.com"
    tool.configure()
    tool.launch("11")
    give(tool, Ann=60)
    release(tool)
    assert platform.last_score[f"{platform.url}/lti/submission"] == {"new_submission": False}


def test_no_mark_goes_to_a_course_that_the_class_has_left(marked, platform):
    marked.configure(context_id="course-3")
    release(marked)
    assert (platform.grades, states(marked)) == ({}, {"a1": "no_link", "b2": "no_link"})


def test_a_stored_class_goes_on_where_it_was(start, platform, tmp_path):
    shutil.copytree(GOLDEN / "class-3", tmp_path / "term")
    tool = start(None)
    tool.now = DUE + timedelta(days=1)
    mark(tool)
    assert platform.requests == ["/token", SCORES] and platform.grade("12") == 0.2
    assert states(tool) == {"a1": "arrived", "b2": "arrived"}
    assert tool.student_of(tool.launch("11", changes={"email": None}))["id"] == "a1"
