"""What a ladder keeps on the disk, through restarts and failures."""

import errno
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import pytest

from diamondmine.protocol.errors import BadInput
from diamondmine.server.ladder.database import open_ladder_file
from diamondmine.server.ladder.first_terms import keep_first_terms
from diamondmine.server.ladder.ladder import Ladder
from diamondmine.server.ladder.rating_queue import RETRY_SECONDS
from diamondmine.server.ladder.settings import read_settings
from diamondmine.server.matches.jobs import work_at_once
from tests.server.harness import OWNER, Server
from tests.server.ladder.harness import LadderServer
from tests.support import GOLDEN


class Mortal:
    """A worker whose process is killed before so many jobs are done, or just after the last."""

    def __init__(self):
        self.halves = 10**6

    def __call__(self, job, done):
        self.halves -= 2
        if self.halves >= -1:
            value = job()
            if self.halves >= 0:
                done(lambda: value)


@pytest.mark.parametrize("halves", range(7))
def test_a_kill_at_any_step_loses_no_heat_and_rates_none_twice(open_ladder, halves):
    worker = Mortal()
    server = open_ladder(disk=worker, lobby={"worker": worker})
    match, miners = server.begin("Ann", "Bob")
    miners[0].send("wait", say="hi", draw={"cells": [[1, 1, "red"]]})
    miners[1].send("wait")
    worker.halves = halves
    server.play_out(match, miners)

    server = open_ladder()
    assert server.board()["Ann"]["heats"] == server.ok("standings")["rated"] == 1
    assert server.ok("recording", match=match)["recording"]
    assert not list(server.folder.glob("spool/*"))


def test_the_board_waits_for_a_heat_that_has_ended(open_ladder):
    jobs = []
    slow = False
    server = open_ladder(disk=lambda job, done: jobs.append((job, done)) if slow else done(job))
    match, miners = server.begin("Ann", "Bob")
    slow = True
    server.play_out(match, miners)
    assert server.visitor.ask("standings") is None
    job, done = jobs.pop()
    done(job)
    assert server.visitor.take()["rated"] == 1


def test_a_spool_file_that_was_cut_short_is_dropped(open_ladder, tmp_path):
    (tmp_path / "spool").mkdir()
    (tmp_path / "spool" / "heat-1.heat").write_bytes(b"")
    assert open_ladder().ok("standings")["rated"] == 0
    assert not list(tmp_path.glob("spool/*"))


@pytest.mark.parametrize("full_for", ["spool", "database", "recording"])
def test_a_full_disk_pauses_rating_and_nothing_else(server, monkeypatch, full_for):
    match, miners = server.begin("Ann", "Bob")
    other, later = server.begin("Cy", "Di", ms=3000)
    (outsider,) = server.mine(clock="lockstep").start()

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    database = server.ladder.rating_queue.store.database
    if full_for == "database":
        database.execute("PRAGMA query_only = ON")
    else:
        monkeypatch.setattr(Path, "write_bytes" if full_for == "spool" else "replace", full)
    server.play_out(match, miners)
    server.play_out(other, later)
    assert "Rating is paused" in server.ok("standings")["notice"]
    assert server.visitor.error("recording", match=match) == "limit"
    waiting = [server.queue("Ann"), server.queue("Bob")]
    assert outsider.ok("wait")
    server.wait(20_000)
    assert [client.take() for client in waiting] == [None, None]

    monkeypatch.undo()
    database.execute("PRAGMA query_only = OFF")
    server.wait(RETRY_SECONDS * 1000)
    assert server.ok("standings")["notice"] is None
    assert [heat["match"] for heat in server.ok("heats")["heats"]] == [other, match]
    assert server.ok("recording", match=match) and all(client.take() for client in waiting)


@pytest.mark.parametrize("has_room", [True, False])
def test_a_clean_stop_saves_a_waiting_heat_or_logs_it(
    open_ladder, monkeypatch, faults, caplog, has_room
):
    server = open_ladder()
    heat = server.begin("Ann", "Bob")
    monkeypatch.setattr(Path, "write_bytes", Mock(side_effect=OSError(errno.ENOSPC, "Full")))
    server.play_out(*heat)
    if has_room:
        monkeypatch.undo()
    server.ladder.close()
    monkeypatch.undo()
    assert open_ladder().ok("standings")["rated"] == has_room
    assert ("is lost" in caplog.text and "'Ann'" in caplog.text) != has_room


def test_the_oldest_recordings_make_way_and_their_heats_stay(open_ladder):
    server = open_ladder(recordings_mb=0.004)
    first, *_, last = [server.play("Ann", "Bob") for _ in range(8)]
    sizes = [path.stat().st_size for path in server.folder.glob("recordings/*")]
    assert 4000 - max(sizes) - 200 < sum(sizes) <= 4000
    assert sum(heat["recorded"] for heat in server.ok("heats")["heats"]) == len(sizes) < 8
    assert server.visitor.error("recording", match=first) == "no_match"
    assert server.ok("recording", match=last) and server.places(first)


def test_the_first_version_s_folder_opens_whole(open_ladder, tmp_path):
    """It has a removed entrant, a renamed one, and a heat that is still in the spool."""
    shutil.copytree(GOLDEN / "ladder-1", tmp_path, dirs_exist_ok=True)
    server = open_ladder()
    board = {name: (one["rating"], one["heats"]) for name, one in server.board().items()}
    assert (board["Ann"], board["Zoë"]) == ((1537, 3), (1501, 2))
    career = server.ok("entrant", key="2b38b4ed23ca048c2aac01deba35c7c9")
    assert [(one["name"], one["won"], one["lost"]) for one in career["rivals"]] == [("Ann", 1, 1)]
    heats = server.ok("heats")["heats"]
    assert [place["name"] for place in heats[-1]["places"]] == ["Ann", None]
    assert server.ok("recording", match=heats[0]["match"])
    server.ok("rename", name="Ann", to="Anna", token=OWNER)


@pytest.mark.parametrize(("version", "terms"), [(1, [21, 15, 39, 2]), (2, [25, 17, 106, 1])])
def test_a_folder_keeps_the_terms_of_the_release_that_made_it(tmp_path, version, terms):
    shutil.copytree(GOLDEN / f"ladder-{version}", tmp_path, dirs_exist_ok=True)
    for _ in range(2):
        server = Server()
        ladder = Ladder(server.lobby, tmp_path, work_at_once)
        board = ladder.board()
        ladder.store.database.close()
        ladder._lock.close()
        assert [
            board["terms"][name] for name in ("width", "height", "diamonds", "minutes")
        ] == terms
        assert board["terms"]["diamond_share"] is None
        assert any(one["name"] == "Ann" and one["heats"] > 1 for one in board["standings"])


def test_the_fourth_versions_folder_keeps_its_share(tmp_path):
    shutil.copytree(GOLDEN / "ladder-4", tmp_path, dirs_exist_ok=True)
    board = LadderServer(tmp_path).ok("standings")
    assert board["terms"]["diamond_share"] == 0.35
    assert any(one["name"] == "Ann" and one["heats"] for one in board["standings"])


def test_an_old_ladder_doubts_the_house_teams_that_have_changed(tmp_path):
    shutil.copytree(GOLDEN / "ladder-2", tmp_path, dirs_exist_ok=True)
    with closing(sqlite3.connect(tmp_path / "ladder.sqlite")) as database, database:
        database.execute("UPDATE entrants SET sigma = 30")
    with closing(open_ladder_file(tmp_path)) as database:
        doubted = database.execute("SELECT name FROM entrants WHERE sigma > 30").fetchall()
    assert sorted(doubted) == [("crew",), ("journeyman",), ("novice",), ("solo",)]


def test_an_old_ladder_of_another_size_keeps_its_diamonds(tmp_path):
    shutil.copytree(GOLDEN / "ladder-3" / "ladder", tmp_path, dirs_exist_ok=True)
    (file := tmp_path / "ladder.toml").write_text("width = 31")
    keep_first_terms(tmp_path)
    assert read_settings(file).diamonds == 31 * 17 // 4


def test_the_first_terms_are_written_once_beside_the_teacher_s_own(tmp_path):
    shutil.copytree(GOLDEN / "ladder-1", tmp_path, dirs_exist_ok=True)
    file = tmp_path / "ladder.toml"
    file.write_text("width = 31  # wider")
    keep_first_terms(tmp_path)
    settings = read_settings(file)
    assert (settings.width, settings.height, settings.diamonds, settings.minutes) == (31, 15, 58, 2)
    assert file.read_text().endswith("width = 31  # wider")
    file.unlink()
    keep_first_terms(tmp_path)
    assert not file.exists()


def test_a_folder_that_cannot_be_used_is_named_with_the_cause(server, tmp_path):
    def refusal():
        with pytest.raises(BadInput) as error:
            LadderServer(tmp_path)
        return str(error.value)

    assert "another server is using it" in refusal()
    server.kill()
    file = tmp_path / "ladder.sqlite"
    for change, cause in (("user_version = 99", "upgrade"), ("application_id = 0", "not a ladder")):
        with closing(sqlite3.connect(file)) as database:
            database.execute(f"PRAGMA {change}")
        assert cause in refusal()
    file.write_text("rank,name\n" * 100)
    assert "not a ladder" in refusal() and file.read_text() == "rank,name\n" * 100


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("minuets = 3", "minutes"),
        ("heat_size = 1", "heat_size"),
        ('kinds = ["braid", "spiral"]', "no kind of maze 'spiral'"),
        ("width = 9\nheight = 9\ndiamonds = 500", "diamonds"),
        ("miners = ", "toml:1"),
        ("version = 2", "newer release"),
        ('version = "1"', "write version = 1"),
    ],
)
def test_a_mistake_in_the_settings_is_named(tmp_path, text, cause):
    (path := tmp_path / "ladder.toml").write_text(text)
    with pytest.raises(BadInput, match=cause):
        read_settings(path)


def test_the_settings_may_give_their_version(tmp_path):
    (path := tmp_path / "ladder.toml").write_text("version = 1\nminers = 2")
    assert read_settings(path).miners == 2
