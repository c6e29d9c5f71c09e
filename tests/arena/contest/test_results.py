import shutil
import sqlite3
from contextlib import closing

import pytest

from diamondmine.arena.contest.report import report_of
from diamondmine.arena.contest.results import DATABASE, open_results
from diamondmine.arena.contest.running import Contest
from diamondmine.arena.marking.plan import read_plan
from diamondmine.arena.marking.scores import Score
from diamondmine.protocol.errors import BadInput, MineError
from tests.arena.arena_support import in_turn
from tests.support import GOLDEN


@pytest.fixture
def golden(tmp_path):
    shutil.copy(GOLDEN / "results-1.sqlite", tmp_path / DATABASE)
    return tmp_path


def rows(folder, table="games"):
    with closing(sqlite3.connect(folder / DATABASE)) as database:
        return sorted(row[:12] for row in database.execute(f"SELECT * FROM {table}"))


def schema(folder):
    with closing(sqlite3.connect(folder / DATABASE)) as database:
        return database.execute("SELECT sql FROM sqlite_master ORDER BY name").fetchall()


def test_version_1_opens_whole(golden):
    before = rows(golden)
    with open_results(golden) as results, open_results(golden / "new"):
        assert results.games["wall", "first-shift", 1].score == Score(0, 0, 300000, 1)
        assert results.games["gone", "first-shift", 1].score.fault == "crash"
        inventory, playing = results.inventory("gone")
        assert [seen.is_source for seen in inventory.values()] == [True] and not playing
    assert rows(golden) == before and schema(golden) == schema(golden / "new")


def test_a_game_of_the_first_release_is_kept_and_can_count_as_the_best(golden):
    before = rows(golden)
    with closing(sqlite3.connect(golden / DATABASE)) as database, database:
        database.execute("UPDATE games SET carried_out = 99 WHERE entrant = 'wall'")
    for keep, counted in (("best", 99), ("latest", 0)):
        (golden / "c.toml").write_text(
            f'mazes=["first-shift"]\nseeds=[1]\nkeep="{keep}"\nentrants.wall.strategy="wall"'
        )
        plan = read_plan(golden / "c.toml", print)
        with open_results(golden) as results, Contest(plan, results) as contest:
            contest.bring_up_to_date(in_turn, in_turn, set(), False)
            assert report_of(plan, results).standings[0].carried_out == counted
    kept = {row[:4] for row in rows(golden) + rows(golden, "earlier")}
    assert kept > {row[:4] for row in before}


def test_version_2_opens_whole(tmp_path):
    shutil.copy(GOLDEN / "results-2.sqlite", tmp_path / DATABASE)
    with open_results(tmp_path) as results, open_results(tmp_path / "new"):
        kept = results.games["wall", "first-shift", 1]
        assert kept.score.notes.team == "wall" and len(kept.score.notes.house) == 1
        assert results.skills("wall", kept.attempt)[0].passed
        assert len(results.earlier()["wall", "first-shift", 1]) == 1
    assert schema(tmp_path) == schema(tmp_path / "new")


def test_version_3_is_read_and_is_what_is_written(tmp_path):
    shutil.copy(GOLDEN / "results-3.sqlite", tmp_path / DATABASE)
    with open_results(tmp_path) as results, open_results(tmp_path / "new"):
        ((key, replaced),) = results.replaced()
        assert key == ("ada", "[Out]", 1) and replaced.score.notes.line == "a.py, line 1: 1 / 0"
        assert results.games[key].fingerprint == replaced.fingerprint
    assert schema(tmp_path) == schema(tmp_path / "new")


def test_a_newer_version_is_refused_by_name(golden):
    with closing(sqlite3.connect(golden / DATABASE)) as database:
        database.execute("PRAGMA user_version = 4")
    with pytest.raises(BadInput, match="version 4 is newer"), open_results(golden):
        pass


def test_another_file_is_left_alone(tmp_path):
    (tmp_path / DATABASE).write_text("marks\n" * 100)
    with pytest.raises(BadInput, match="not a contest's results"), open_results(tmp_path):
        pass
    assert (tmp_path / DATABASE).read_text() == "marks\n" * 100


def test_two_runs_cannot_share_the_results(tmp_path):
    with open_results(tmp_path), pytest.raises(MineError, match="another run"):  # noqa: SIM117
        with open_results(tmp_path):
            pass
