import shutil
import sqlite3
from contextlib import closing

import pytest

from diamondmine.arena.contest.results import DATABASE, open_results
from diamondmine.arena.marking.scores import Score
from diamondmine.protocol.errors import BadInput, MineError
from tests.arena.contest.holding import hold_file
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


def latest(results):
    return {kept.slot.key: kept for kept in results.read("games")}


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_each_version_opens_with_every_row_in_its_table(tmp_path, version):
    shutil.copy(GOLDEN / f"results-{version}.sqlite", tmp_path / DATABASE)
    tables = ["games", "earlier", "replaced"][:version]
    before = [rows(tmp_path, table) for table in tables]
    with open_results(tmp_path), open_results(tmp_path / "new"):
        pass
    assert before[0] and [rows(tmp_path, table) for table in tables] == before
    assert schema(tmp_path) == schema(tmp_path / "new")


def test_version_1_is_read(golden):
    with open_results(golden) as results:
        assert latest(results)["wall", "first-shift", 1].score == Score(0, 0, 300000, 1)
        assert latest(results)["gone", "first-shift", 1].score.fault == "crash"


def test_a_game_of_the_first_release_is_kept_and_can_count_as_the_best(golden):
    before = rows(golden)
    with closing(sqlite3.connect(golden / DATABASE)) as database, database:
        database.execute("UPDATE games SET carried_out = 99 WHERE entrant = 'wall'")
    for keep, counted in (("best", 99), ("latest", 0)):
        (golden / "c.toml").write_text(
            f'mazes=["first-shift"]\nseeds=[1]\nkeep="{keep}"\nentrants.wall.strategy="wall"'
        )
        assert hold_file(golden / "c.toml", golden)[0].standings[0].carried_out == counted
    kept = {row[:4] for row in rows(golden) + rows(golden, "earlier")}
    assert kept > {row[:4] for row in before}


def test_version_2_is_read(tmp_path):
    shutil.copy(GOLDEN / "results-2.sqlite", tmp_path / DATABASE)
    with open_results(tmp_path) as results:
        kept = latest(results)["wall", "first-shift", 1]
        assert kept.score.notes.team == "wall" and len(kept.score.notes.house) == 1
        assert results.old_skills("wall", kept.slot.attempt)[0].passed


@pytest.mark.parametrize("version", [3, 4])
def test_a_fault_is_read_as_data(tmp_path, version):
    shutil.copy(GOLDEN / f"results-{version}.sqlite", tmp_path / DATABASE)
    with open_results(tmp_path) as results:
        (replaced,) = results.read("replaced")
        assert latest(results)["ada", "[Out]", 1].slot.fingerprint == replaced.slot.fingerprint
    (fault,) = replaced.score.faults
    assert (fault.kind, fault.line) == ("crash", "a.py, line 1: 1 / 0")
    assert fault.output[-1] == "ZeroDivisionError: division by zero"
    assert replaced.score.account == rows(tmp_path, "replaced")[0][10]


def test_a_newer_version_is_refused_by_name(golden):
    with closing(sqlite3.connect(golden / DATABASE)) as database:
        database.execute("PRAGMA user_version = 5")
    with pytest.raises(BadInput, match="version 5 is newer"), open_results(golden):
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
