"""A bot that is killed while it is marked."""

import pytest

from tests.arena.contest.holding import hold_file
from tests.arena.marking.seam import digger, hand_in, marks, part, set_assignment


@pytest.mark.parametrize("kills, mark", [(1, 100), (9, 0)])
def test_one_kill_costs_no_mark_and_a_bot_that_always_dies_gets_its_zero(tmp_path, kills, mark):
    file = set_assignment(tmp_path / "week", "sandbox = false\n" + part())
    dying = f"""import os
with open({str(tmp_path / "starts")!r}, "a") as starts:
    starts.write("x")
    is_doomed = starts.tell() <= {kills}
if is_doomed:
    playing()
    os.kill(os.getpid(), 9)"""
    hand_in(file.parent, Ann=digger(5, first=dying))
    assert marks(hold_file(file, tmp_path / "results")[0]) == {"Ann": mark}
    assert (tmp_path / "starts").read_text() == "xx"
