"""What the server keeps of a hand-in, and when it refuses one."""

import errno
import shutil
import sqlite3
from base64 import b64decode
from contextlib import closing
from datetime import timedelta
from unittest.mock import patch

import pytest

from diamondmine.protocol.errors import BadInput
from diamondmine.server.classroom.published import News
from tests.arena.marking.seam import digger, part, set_assignment
from tests.server.classroom.harness import DUE, PUBLIC, TERMS, ClassServer, coded, zip_of
from tests.server.harness import OWNER
from tests.support import GOLDEN


@pytest.mark.parametrize(
    "seconds, penalty", [(-1, 0), (0, 0), (1, 15), (86_400, 15), (86_401, 30), (864_000, 150)]
)
def test_each_day_begun_costs_the_penalty(start, seconds, penalty):
    server = start()
    server.now = DUE + timedelta(seconds=seconds)
    version = server.send("Ann", 1)
    assert (version["late"], version["penalty"]) == (penalty > 0, penalty)


def test_its_time_is_that_of_its_arrival(start):
    keys, jobs = start().keys, []
    server = start(disk=lambda job, done: jobs.append((job, done)))
    server.keys, server.now = keys, DUE
    assert server.send("Ann", 1) is None, "nothing is acknowledged before it is on the disk"
    server.now += timedelta(hours=1)
    ((job, done),) = jobs
    done(job)
    assert server.visitor.take()["late"] is False


def test_one_student_cannot_fill_the_disks_queue(start):
    keys = start().keys
    server = start(disk=lambda job, done: None)
    replies = [server.connect().ask("class", key=keys["Ann"]) for _ in range(10)]
    assert [reply and reply["error"] for reply in replies] == [None] * 8 + ["limit"] * 2
    assert server.connect().ask("class", key=keys["Bob"]) is None


def test_versions_outlast_a_restart_and_come_back_as_they_were_sent(start):
    server = start()
    assert [server.send("Ann", count)["version"] for count in (1, 2, 1)] == [1, 2, 3]
    keys, server = server.keys, start(None)
    server.keys = keys
    assert b64decode(server.ok("Ann", "download", version=2)["zip"]) == zip_of(digger(2))


def test_the_same_zip_again_is_the_same_version_and_stays_on_time(start):
    server = start()
    first = server.send("Cy", 1)
    server.now = DUE + timedelta(days=1)
    assert server.send("Dee", 1) == first


def test_size_rate_and_disk_are_bounded_for_each_student(start):
    limits = {"hand_in_bytes": 5000, "hand_ins_an_hour": 2, "student_bytes": 3 * 256 * 1024}
    server = start(limits=limits)
    assert "may have 5,000 bytes" in server.ask("Ann", "handin", zip=coded(bytes(5001)))["message"]
    assert server.send("Ann", 1)["ok"] and server.send("Ann", 2)["ok"]
    server.now += timedelta(minutes=20)
    assert "2 times an hour. Try again in 41 min" in server.send("Ann", 3)["message"]
    server.now += timedelta(minutes=41)
    assert server.send("Ann", 3)["ok"]
    assert "filled your" in server.send("Ann", 4)["message"]
    assert server.send("Bob", 4)["ok"]
    assert len(server.ok("Ann", "work")["versions"]) == 3


@pytest.mark.parametrize("data", [b"", b"print('hello')", zip_of(digger(1))[:-30]])
def test_what_is_not_a_whole_zip_does_not_replace_a_version(start, data):
    server = start()
    assert "not a whole zip" in server.ask("Ann", "handin", zip=coded(data))["message"]
    assert server.ok("Ann", "work")["versions"] == []


def test_a_disk_that_fails_is_a_refusal_that_keeps_nothing(start, caplog):
    server = start()
    with patch("os.fsync", side_effect=OSError(errno.ENOSPC, "No space left on device")):
        assert "nothing was kept" in server.send("Ann", 1)["message"]
    assert "No space left" in caplog.text
    caplog.clear()
    assert server.send("Ann", 2)["version"] == 1


def test_an_edit_and_a_new_assignment_need_no_restart(start):
    server = start()
    server.send("Ann", 5)
    server.mark()
    set_assignment(server.folder / "week", "due = 2020-01-01T00:00:00Z\n" + PUBLIC)
    set_assignment(server.folder / "later", PUBLIC)
    set_assignment(server.folder / "ranking", 'mazes = ["warren"]')
    later, week = server.visitor.ok("class", key=server.keys["Ann"])["assignments"]
    assert later["assignment"] == "later"
    assert [(it["late"], it["mark"]) for it in week["versions"]] == [(True, 100)]
    set_assignment(server.folder / "week", part(goal="mined = [0, 10]"))
    assert server.ok("Ann", "version", version=1)["state"] == "waiting"
    assert server.mark() == {"Ann": 50} and server.played == 0


@pytest.mark.parametrize(
    "text, cause",
    [
        ("due = tomorrow\n" + PUBLIC, "contest.toml:1"),
        ("due = 2030-03-01T17:00:00\n" + PUBLIC, "with its UTC offset"),
        ("due = 2030-03-01T17:00+01:00\n" + PUBLIC, "needs its seconds"),
        ("due = 2030-03-01\n" + PUBLIC, "with its UTC offset"),
        ("late_penalty = 5\n" + PUBLIC, "late_penalty needs due"),
        ("sandbox = false\n" + PUBLIC, "only in the sandbox"),
        (PUBLIC + '[entrants.Ann]\nid = "b2"', "b2 is that of Bob"),
    ],
)
def test_a_broken_file_is_told_to_the_teacher_and_loses_no_hand_in(start, text, cause):
    server = start()
    server.ok("Ann", "work")
    server.file.write_text(text)
    assert server.send("Ann", 1)["state"] == "stalled"
    assert cause in server.ok(None, "marks")["problem"]
    assert cause not in str(server.ok("Ann", "work"))
    server.file.write_text(TERMS + PUBLIC)
    assert server.ok("Ann", "version", version=1)["state"] == "waiting"


def test_a_server_refuses_to_start_without_the_sandbox_setting(start):
    with pytest.raises(BadInput, match="only in the sandbox"):
        start("sandbox = false\n" + PUBLIC)


def test_an_assignments_own_folder_is_no_class(tmp_path):
    set_assignment(tmp_path, PUBLIC)
    with pytest.raises(BadInput, match="the folder above it"):
        ClassServer(tmp_path)


def test_a_restart_with_a_broken_file_still_lists_what_is_in_use(start):
    server = start()
    server.send("Ann", 1)
    server.file.write_text("oops =")
    set_assignment(server.folder / "draft", "oops =")
    works = start(None).visitor.ok("class", key=server.keys["Bob"])["assignments"]
    assert [(work["assignment"], work["open"]) for work in works] == [("week", True)]


def test_a_copied_or_renamed_folder_is_not_taken_for_the_old_one(start):
    server = start()
    server.send("Ann", 1)
    server.ok(None, "release")
    (server.folder / "week").rename(server.folder / "next")
    next, week = server.visitor.ok("class", token=OWNER)["assignments"]
    assert "is that of the assignment 'week'" in next["problem"] and not next["released"]
    assert "There are hand-ins for week" in week["problem"]


def test_a_wait_ends_with_the_markers_news(start):
    server = start()
    server.send("Ann", 1)
    assert server.ask("Ann", "version", version=1, wait=True) is None
    server.class_ops.hear(News("week", 2, 0))
    server.wait(10)
    assert server.visitor.take() is None
    server.class_ops.hear(News("week", 1, 0))
    server.wait(10)
    assert server.visitor.take()["state"] == "marking"
    assert server.ask("Ann", "version", version=1, wait=True) is None
    server.wait(5000)
    assert server.visitor.take()["state"] == "marking"


def test_trouble_with_one_hand_in_stalls_no_other(start):
    server = start()
    server.send("Ann", 1)
    server.send("Bob", 1)
    server.class_ops.hear(News("week", 1, trouble="its worker died"))
    states = [server.ok(who, "version", version=1)["state"] for who in ("Ann", "Bob")]
    assert states == ["stalled", "waiting"]
    assert server.ok(None, "marks")["problem"] == "its worker died"
    server.class_ops.hear(News("week", 1))
    assert server.ok(None, "marks")["problem"] is None


def test_a_reader_that_stands_still_holds_up_no_hand_in(start):
    server = start()
    with closing(sqlite3.connect(server.folder / "class.sqlite")) as reader:
        rows = reader.execute("SELECT * FROM students")
        assert rows.fetchone() and server.send("Ann", 1)["ok"]


def test_a_class_of_this_release_opens_whole(start, tmp_path):
    shutil.copytree(GOLDEN / "class-1", tmp_path / "term")
    server = start(None)
    server.keys = {"Ann": "a" * 32}
    server.now = DUE + timedelta(days=30)
    assert server.mark() == {"Ann": 65, "Bob": 7, "Cy": 100, "Dee": 95}
    work = server.ok("Ann", "work")
    assert [(it["mark"], it["penalty"]) for it in work["versions"]] == [(40, 0), (80, 15)]
    assert work["marks"]["comment"] == "Zoë says: well dug"
    assert len(server.visitor.ok("class", token=OWNER)["students"]) == 4
