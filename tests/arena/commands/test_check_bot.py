import json

import pytest
from click.testing import CliRunner

from diamondmine.arena.cli import mine_arena
from diamondmine.client.bots.catalog import BUILT_IN
from diamondmine.server.assignments.lessons import LESSONS
from tests.arena.arena_support import STARTER, bot, play_strategy, scripted
from tests.support import ROOT


def check_bot(*arguments):
    words = ["check-bot", "--timeout", "60", *arguments]
    return CliRunner().invoke(mine_arena, words, standalone_mode=False, catch_exceptions=False)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_every_mine_can_be_passed_and_is_in_the_manual(lesson):
    result, _ = play_strategy(BUILT_IN["crew"], "crew", lesson.terms, record=False)
    assert result["out"] == lesson.terms.miners and result["carried_out"] >= lesson.diamonds
    assert f"| `{lesson.name}` |" in (ROOT / "docs/reference/commands.md").read_text()


def test_the_starter_passes_the_basic_mines_and_has_more_to_learn():
    checked = check_bot("--json", "--", *STARTER)
    report = json.loads(checked.stdout)
    assert report["passed"] and checked.return_value == 0
    assert not all(mine["passed"] for mine in report["mines"])


def test_a_bot_that_keeps_its_tools_is_shown_where_it_is_stuck():
    code = """
wire = playing()
for op in "move", "move": wire.ask(op)
wire.ask("pickup", item="hammer")
while wire.ask("move")["ok"]: pass
while "x" in wire.ask("exit"): pass"""
    checked = check_bot("--only", "corridor", "--", *scripted(code))
    assert checked.return_value == 1
    assert "Time ran out while it held tools" in checked.stdout
    assert "times with: Return your tools to the store" in checked.stdout
    assert "# . . S . . > E" in checked.stdout
    assert "mine-arena check-bot --only corridor --watch -- " in checked.stdout


def test_a_bot_that_breaks_down_is_not_tried_again_and_again():
    checked = check_bot("--json", "--", *bot("crashes_in_the_maze"))
    first, *rest = json.loads(checked.stdout)["mines"]
    assert first["passed"] is False and "KeyError" in first["account"]
    assert {mine["passed"] for mine in rest} == {None}
    assert checked.return_value == 1
