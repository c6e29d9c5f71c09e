import shutil
import sqlite3
from contextlib import closing

import pytest

from diamondmine.arena.contest.games import Score
from diamondmine.arena.contest.results import DATABASE, open_results
from diamondmine.protocol.errors import BadInput, MineError
from tests.support import GOLDEN


@pytest.fixture
def golden(tmp_path):
    shutil.copy(GOLDEN / "results-1.sqlite", tmp_path / DATABASE)
    return tmp_path


def schema(folder):
    with closing(sqlite3.connect(folder / DATABASE)) as database:
        return database.execute("SELECT sql FROM sqlite_master ORDER BY name").fetchall()


def test_version_1_is_read_and_is_what_is_written(golden):
    with open_results(golden) as results, open_results(golden / "new"):
        assert results.games["wall", "first-shift", 1].score == Score(0, 0, 300000, 1)
        assert results.games["gone", "first-shift", 1].score.fault == "crash"
        inventory, playing = results.inventory("gone")
        assert [seen.is_source for seen in inventory.values()] == [True] and not playing
    assert schema(golden) == schema(golden / "new")


def test_a_newer_version_is_refused_by_name(golden):
    with closing(sqlite3.connect(golden / DATABASE)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(BadInput, match="version 2 is newer"), open_results(golden):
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
