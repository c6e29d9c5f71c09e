"""`due` and `late_penalty`, for hand-ins that were collected."""

import pytest

from diamondmine.arena.collect.collecting import collect
from diamondmine.arena.reports.remarks import remarks
from tests.arena.contest.holding import hold_file
from tests.arena.marking.seam import digger, hand_in, marks, part, put, set_assignment

TERMS = "sandbox = false\ndue = 2030-03-01T17:00:00-08:00\nlate_penalty = 10\n"


def test_a_sites_own_time_is_read_by_the_clock_of_due(tmp_path):
    file = set_assignment(tmp_path / "week", TERMS + part())
    for who, at in {"ann": "01-17-00-00", "bob": "01-17-00-01", "cy": "03-18-00-00"}.items():
        files = {f"Week_{who}_attempt_2030-03-{at}_{name}": it for name, it in digger(5).items()}
        put(tmp_path / "download", files)
    collect(tmp_path / "download", file.parent, 2**20)
    report, _ = hold_file(file, tmp_path / "results")
    assert marks(report) == {"ann": 100, "bob": 90, "cy": 70}
    file.write_text(file.read_text() + "due = 2030-03-03T17:30:00-08:00\n")
    report, played = hold_file(file, tmp_path / "results")
    assert marks(report)["cy"] == 90 and not played


@pytest.mark.parametrize("at, mark", [("00:30:00.000 Z", 100), ("00:30:00.000 -08:00", 90)])
def test_gradescopes_offset_is_heeded(tmp_path, at, mark):
    file = set_assignment(tmp_path / "week", TERMS + part())
    told = f"one:\n  :submitters:\n  - :name: Ann\n  :created_at: 2030-03-02 {at}\n"
    put(tmp_path / "download", {"submission_metadata.yml": told})
    put(tmp_path / "download" / "one", digger(5))
    collect(tmp_path / "download", file.parent, 2**20)
    assert marks(hold_file(file, tmp_path / "results")[0]) == {"Ann": mark}


def test_a_download_that_tells_no_time_costs_nothing_and_the_teacher_is_told(tmp_path):
    file = set_assignment(tmp_path / "week", TERMS + part())
    hand_in(file.parent, Ann=digger(5))
    report, _ = hold_file(file, tmp_path / "results")
    assert marks(report) == {"Ann": 100}
    assert "does not tell the time of 1 hand-in (Ann)" in " ".join(remarks(report))


def test_an_earlier_version_that_could_not_be_played_is_told_of(tmp_path):
    file = set_assignment(tmp_path / "week", 'sandbox = false\nkeep = "best"\n' + part())
    hand_in(file.parent, Ann=digger(5, first="import no_such_package"))
    hand_in(file.parent, Ann=digger(1))
    report, _ = hold_file(file, tmp_path / "results")
    assert marks(report) == {"Ann": 20}
    assert "version 1 has no mark, and so could not count" in " ".join(remarks(report))
