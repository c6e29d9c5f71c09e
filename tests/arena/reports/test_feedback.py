import sys

import pytest
from lxml import html

from diamondmine.arena.hand_ins.starters import EXAMPLES, starter
from diamondmine.arena.reports.feedback import feedback_pages
from diamondmine.arena.reports.tables import as_csv, as_document, as_table
from diamondmine.mazes import load_maze, write_maze
from tests.arena.arena_support import STARTER, scripted
from tests.arena.contest.holding import hold

IDLER = 'wire = playing()\nwhile wire.ask("turn", to="left")["ok"]: pass'
WALKER = """
wire = playing()
while wire.ask("look")["ok"]: wire.ask("move")["ok"] or wire.ask("turn", to="left")"""


def pages(report, show_mazes=False):
    return {name: html.fromstring(page) for name, page in feedback_pages(report, show_mazes)}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marked")
    (folder / "hidden.xml").write_text(write_maze(load_maze("first-shift")))
    entrants = {
        "Zoë": {"command": STARTER, "id": "=42"},
        "<b>Crasher": {"command": scripted('playing(); print("<img src=x>"); 1 / 0')},
        "Mapper": {"command": [sys.executable, str(EXAMPLES / "mapping_miner.py")]},
        "Idler": {"command": scripted(IDLER)},
        "Twin": {"command": scripted(WALKER)},
        "twin": {"command": scripted(WALKER)},
        "house": {"strategy": "crew"},
    }
    return hold(folder, entrants, 'mazes = ["hidden.xml"]\nseeds = [4711]\nminers = 2')[0]


def test_copies_are_flagged_for_the_teacher_alone(report):
    flagged = {s.name: s.plays_like for s in report.standings if s.plays_like}
    assert flagged == {"Zoë": "the starter", "Mapper": "the example mapping_miner.py"}
    assert all("much like" not in page.text_content() for page in pages(report).values())


def test_each_student_gets_a_page_of_text_that_names_no_other(report):
    found = pages(report, show_mazes=True)
    names = [entrant.name for entrant in report.plan.entrants[:-1]]
    assert len({file.lower() for file in found}) == len(names)
    for name, page in zip(names, found.values(), strict=True):
        assert [other for other in names if other in page.text_content()] == [name]
        assert not page.xpath("//script | //img | //*[@src or @href]")
    assert "<img src=x>" in found["_b_crasher.html"].text_content()
    assert "2 miners: Time ran out" in found["idler.html"].text_content()
    assert b"'=42" in as_csv(report)


def test_a_secret_maze_is_shown_only_if_the_teacher_says_so(report):
    for shown in (False, True):
        page = pages(report, shown)["zoë.html"]
        told = [word in page.text_content() for word in ("hidden.xml", "4711")]
        assert told == [shown] * 2 and bool(page.xpath("//svg")) is shown
        assert ("Walking known ground" in page.text_content()) is shown
        assert ("<img src=x>" in pages(report, shown)["_b_crasher.html"].text_content()) is shown


def test_a_rivals_name_that_a_bot_printed_is_left_out(tmp_path):
    entrants = {"Ann": {"command": ["echo", "Ann lost to Anna"]}, "Anna": {"strategy": "wall"}}
    report, _ = hold(tmp_path, entrants, 'seeds = [1]\nformat = "heats"\nheat_size = 2')
    assert "Ann lost to a rival" in pages(report)["ann.html"].text_content()


def test_skills_are_a_rubric_with_advice(tmp_path):
    report, _ = hold(tmp_path, {"ada": {"command": STARTER}}, "seeds = [1]\nskills = true")
    (ada,) = as_document(report)["standings"]
    assert ada["skills"][:4] == ["corridor", "corners", "dead-ends", "tools"]
    assert "mending" not in ada["skills"] and b"corridor corners" in as_csv(report)
    assert "Advice: A tool breaks" in pages(report)["ada.html"].text_content()


def test_hunters_are_ranked_by_wins_and_shown_their_losses(tmp_path):
    hunter = [sys.executable, "-S", str(starter("python", "wumpus"))]
    entrants = {
        "ada": {"command": hunter},
        "miner": {"command": STARTER},
        "house": {"strategy": "hunter"},
    }
    report, _ = hold(tmp_path, entrants, 'game = "wumpus"\nseeds = [1]\nhunts = 40')
    house, ada, miner = report.standings
    assert (house.won, house.share, ada.name, miner.won) == (report.par, 1, "ada", 0)
    assert ada.could_rank == (2, 2) and ada.plays_like == "the starter"
    assert f"{ada.won} of 40" in as_table(report)
    told = pages(report)["ada.html"].text_content()
    assert "As dealt: wumpi in" in told and "seed 1" not in told
