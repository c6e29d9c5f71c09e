"""The marks of a class: lateness, groups, decisions, and hand-ins by mail."""

import json
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from diamondmine.arena.collect.collecting import collect
from tests.arena.arena_support import invoke
from tests.arena.marking.seam import digger, put, set_assignment
from tests.server.classroom.harness import DUE, HIDDEN, PUBLIC, TERMS

DAY = timedelta(days=1)


@pytest.mark.parametrize(
    "keep, marks",
    [("latest", {"Ann": 50, "Bob": 70}), ("best", {"Ann": 60, "Bob": 70})],
)
def test_the_best_is_the_best_after_its_penalty(start, keep, marks):
    server = start(f'keep = "{keep}"\n' + TERMS + PUBLIC)
    server.send("Ann", 3)
    server.send("Bob", 3)
    server.now = DUE + 1.5 * DAY
    server.send("Ann", 4)
    server.send("Bob", 5)
    assert server.mark() == marks
    server.ok(None, "release")
    assert server.ok("Ann", "work")["marks"]["version"] == (1 if keep == "best" else 2)
    assert "2 days late, which costs 30 points" in server.page("Bob")


def test_going_back_to_an_early_version_keeps_it_on_time(start):
    server = start('keep = "best"\n' + TERMS + PUBLIC)
    server.send("Ann", 3)
    server.send("Ann", 1)
    server.now = DUE + DAY
    server.send("Ann", 3)
    assert server.mark() == {"Ann": 60} and server.played == 2


def test_a_group_plays_once_and_is_no_copy_of_itself(start):
    server = start(PUBLIC + HIDDEN)
    own = "\n".join(
        f"def f{n}(a): return [a {'+-*'[n % 3]} {'(' * n}1{')' * n}]" for n in range(30)
    )
    server.send("Cy", digger(2, first=own))
    assert server.mark() == {"Cy": 80, "Dee": 80} and server.played == 2
    assert not any(one["plays_like"] for one in server.ok(None, "marks")["standings"])
    server.send("Ann", digger(2, first=own))
    server.mark()
    copies = {one["name"]: one["plays_like"] for one in server.ok(None, "marks")["standings"]}
    assert copies["Cy"] == "Ann" and "Cy" in copies["Ann"]


@pytest.mark.parametrize("ending", ["due", "release"])
def test_the_next_assignments_groups_change_no_mark_of_this_one(start, ending):
    server = start(TERMS + PUBLIC)
    server.ok(None, "decide", name="Cy", due=(DUE + 9 * DAY).isoformat())
    server.send("Ann", 1)
    if ending == "release":
        server.ok(None, "release")
    server.now = DUE + DAY if ending == "due" else DUE
    server.enrol("name,id,group\nAnn,a1,red\nDee,d4,\n")
    server.now = DUE + 2 * DAY
    server.send("Cy", 5)
    assert server.mark() == {"Ann": 20, "Cy": 100, "Dee": 100}
    work = server.ok("Ann", "work")
    assert not work["extension"] and work["student"]["group"] is None
    set_assignment(server.folder / "next", PUBLIC)
    server.send("Cy", 1, assignment="next")
    assert server.ok("Ann", "work", assignment="next")["versions"]


def test_a_decision_wins_over_the_file_and_contest_reads_it(start):
    tables = (
        "[entrants.Ann]\nadjust = -1\ndue = 2030-03-05T00:00:00Z\n[entrants.Nobody]\nmark = 1\n"
    )
    server = start(TERMS + PUBLIC + tables)
    server.now = DUE + DAY
    server.send("Ann", 3)
    server.send("Cy", 1)
    assert server.mark() == {"Ann": 59, "Cy": 5, "Dee": 5}
    server.ok(None, "decide", name="Ann", adjust=0, due=DUE.isoformat())
    server.ok(None, "decide", name="Bob", mark=12.5)
    server.ok(None, "decide", name="Cy", adjust=10)
    assert not server.ok(None, "marks")["current"]
    marks = server.mark()
    assert marks == {"Ann": 45, "Bob": 12.5, "Cy": 15, "Dee": 5} and server.played == 0
    told = json.loads(invoke("contest", server.file, "--json").stdout)
    assert told["standings"] == server.ok(None, "marks")["standings"] and told["played"] == 0
    assert any("Nobody has no effect" in remark for remark in told["remarks"])

    server.ok(None, "decide", name="Ann", clear=["adjust", "due"])
    assert server.mark()["Ann"] == 59
    assert {one["at"] for one in server.ok(None, "marks")["decisions"]} == {server.now.isoformat()}
    assert "more than the full 100" in server.ask(None, "decide", name="Ann", mark=101)["message"]


def test_an_empty_class_has_empty_reports(start, tmp_path):
    server = start()
    assert server.mark() == {}
    outputs = "--csv", tmp_path / "marks.csv", "--html", tmp_path / "report.html"
    told = invoke("contest", server.file, *outputs, "--feedback", tmp_path / "pages")
    assert "Nothing has come from: Ann; Bob; Cy; Dee" in told.stdout


def test_a_hand_in_by_mail_joins_the_students_versions(start, tmp_path):
    server = start(TERMS + PUBLIC + "[entrants.Ann]\nadjust = 1\n")
    server.now = DUE.replace(year=2020)
    server.send("Ann", 1)
    for name, count in {"Ann": 3, "c3": 2, "Stranger": 5}.items():
        put(tmp_path / "mail" / name, digger(count))
    collect(tmp_path / "mail", server.file.parent, 2**20)
    assert server.mark() == {"Ann": 61, "Cy": 40, "Dee": 40, "Stranger": 100}
    assert "Stranger: nobody on the roster" in str(server.ok(None, "marks")["remarks"])
    server.now = DUE.replace(year=2100)
    server.ok(None, "decide", name="Ann", due=server.now.isoformat())
    server.send("Ann", 4)
    assert server.mark()["Ann"] == 81


def test_a_mend_of_a_mailed_hand_in_does_not_displace_a_later_upload(start, tmp_path):
    server = start(PUBLIC)
    put(tmp_path / "mail" / "Ann", digger(1))
    collect(tmp_path / "mail", server.file.parent, 2**20)
    with closing(sqlite3.connect(server.file.parent / ".versions/versions.sqlite")) as kept, kept:
        kept.execute("UPDATE versions SET kept_at = '2020-01-01T00:00:00+00:00'")
    server.now = DUE.replace(year=2021)
    server.send("Ann", 5)
    put(server.file.parent / "ann", digger(2))
    assert server.mark() == {"Ann": 100}


def test_a_bot_that_cannot_be_played_has_no_mark_and_its_author_sees_why(start):
    server = start()
    server.send("Ann", {"miner.py": "def (", "bot.toml": 'command = ["python3", "miner.py"]'})
    assert server.mark() == {"Ann": None}
    version = server.ok("Ann", "version", version=1)
    assert version["mark"] is None and "SyntaxError" in version["problem"]
    assert server.ok("Ann", "source", version=1)["files"]["miner.py"] == "def ("


@pytest.mark.parametrize(
    "files, cause",
    [
        ({"a": "", "a/b.py": ""}, "both a file and a folder"),
        ({"/".join(["x" * 110] * 39): "", "a.py": ""}, "too long"),
        ({"a.py": " " * 51 * 2**20}, "more than 50 MiB"),
        ({}, "bot.toml"),
    ],
    ids=["clash", "long", "bomb", "empty"],
)
def test_a_zip_that_cannot_be_laid_out_is_its_senders_problem_alone(start, files, cause):
    server = start()
    server.send("Ann", files)
    assert server.mark() == {"Ann": None}
    assert cause in server.ok("Ann", "version", version=1)["problem"]


def test_a_bot_cannot_read_the_class(start):
    server = start()
    spy = f"import os\nassert not os.path.exists({str(server.folder / '.hand-ins')!r})"
    server.send("Ann", digger(5, first=spy))
    assert server.mark() == {"Ann": 100}
