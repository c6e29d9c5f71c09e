import re

import pytest

from diamondmine.client.screens.mine.lines import MineCommentary
from diamondmine.client.screens.mine.words import account, is_decided, lead
from tests.client.screens.views import (
    COLOUR,
    PLAINEST,
    SIZES,
    StillScreen,
    click,
    hall,
    mine_view,
    miner,
    press,
    rendered,
    result_of,
    text_of,
)

TEAMS = "red", "blue", "green", "gold", "pink", "grey"


def fair(miners, size=(25, 19), **fields):
    teams = dict.fromkeys(one["team"] for one in miners)
    shelves = [{"team": t, "hammers": n, "chisels": 2, "mending": 1} for n, t in enumerate(teams)]
    return mine_view(hall(*size), miners, shelves=shelves, **fields)


def six_teams():
    """They joined in turn. Each miner has as many diamonds as its number."""
    return [miner(n, n % 20, 1 + n // 20, team=TEAMS[n % 6], diamonds=n) for n in range(24)]


def totals_of(teams):
    usual = {"mined": 500, "out": 8, "time_ms": 1, "rounds": 2, "wins": 0}
    return [usual | {"team": t, "rank": n, "carried_out": 400 - n} for n, t in enumerate(teams, 1)]


def rivals(*names):
    return [miner(n, 3, 3, name=name, team=name) for n, name in enumerate(names)]


@pytest.mark.parametrize("abilities", [COLOUR, PLAINEST])
def test_rivals_on_one_cell_are_told_apart_by_letters(abilities):
    pair = text_of(StillScreen(fair(rivals("Xi", "Yu"))), 80, 24, abilities)
    assert re.search(r"^ +XY ", pair, re.MULTILINE)
    screen = StillScreen(fair(rivals("Xi", "Yu", "Zo", "Wen")))
    assert re.search(r"^ +X4 .*On one cell: XYZW", text_of(screen, 80, 24, abilities), re.S | re.M)
    press(screen, "z")
    assert re.search(r"X►Y►.*\n.*Z►W►", text_of(screen, 80, 24, abilities))


def test_each_click_on_a_shared_cell_follows_the_next_rival():
    screen = StillScreen(fair(rivals("Xi", "Yu", "Zo")))
    click(screen, "X3")
    click(screen, "X3")
    assert "Y3" in text_of(screen) and "facing east, with Xi, Zo" in text_of(screen)


def test_six_teams_their_shelves_their_sums_and_all_their_miners_fit_80x24():
    text = text_of(StillScreen(fair(six_teams(), totals=totals_of(TEAMS))), 80, 21)
    for n, team in enumerate(TEAMS):
        assert re.search(rf"{team} +{4 * n + 36} +0 +{n}h 2c +{399 - n}", text)
    assert sorted(map(int, re.findall(r"► (\d+)", text))) == [*range(24)]


def test_every_one_of_many_teams_is_on_some_page():
    miners = [miner(n, n % 20, 1 + n // 20, team=f"t{n}") for n in range(40)]
    screen, seen = StillScreen(fair(miners)), set()
    for _ in range(3):
        seen |= set(re.findall(r"■ (t\d+)", text_of(screen)))
        press(screen, "pgdn")
    assert len(seen) == 40


def test_the_result_leads_with_the_winning_team_and_lists_every_team():
    miners = [one | {"state": "out" if one["team"] == "blue" else "in"} for one in six_teams()]
    result, totals = result_of(miners), totals_of(TEAMS)
    lines = account(result, totals)
    assert result["winners"] == ["miner23"]
    assert lines[0] == "Team blue wins with 40 diamonds carried out."
    assert lines[1] == "  1. Team blue: 40 mined, 40 carried out, 4 of 4 miners out."
    assert {re.search(r"Team (\w+)", line)[1] for line in lines[1:7]} == set(TEAMS)
    assert lines[7] == "After 2 rounds, red leads with 399."
    screen = StillScreen(fair(miners, state="over", result=result, totals=totals))
    text = text_of(screen, 80, 21)
    assert "★ After 2 rounds, red" in text and "This round: Team blue" in text
    assert "★ red" in text and all(f" {team} " in text for team in TEAMS)
    for size in SIZES:
        assert {len(row) for row in rendered(screen, *size).chars} == {size[0]}


@pytest.mark.parametrize(
    ("second", "edge"),
    [
        ({"out": 7}, ", and more miners out."),
        ({"wins": 0}, ", and more rounds won."),
        ({"time_ms": 61_500}, ", on time: 60.0 s against 61.5 s."),
    ],
)
def test_a_final_that_has_had_its_rounds_says_who_won_and_why(second, edge):
    level = {"carried_out": 9, "wins": 1, "time_ms": 60_000}
    red, blue = (total | level for total in totals_of(["red", "blue"]))
    miners = rivals("red", "blue")
    view = fair(miners, state="over", result=result_of(miners), totals=[red, blue | second])
    for rounds, verb in (3, "leads"), (2, "wins the final"):
        view["settings"]["rounds"] = rounds
        assert lead(view["totals"], is_decided(view)) == f"After 2 rounds, red {verb} with 9{edge}"
    for size in (80, 24), (50, 12):
        assert "After 2 rounds, red" in text_of(StillScreen(view), *size)


def test_a_result_stays_in_sight_on_a_small_screen_while_a_miner_is_followed():
    miners = [miner(1, 1, 0, team="red", diamonds=2, state="out")]
    screen = StillScreen(fair(miners, state="over", result=result_of(miners)))
    press(screen, "f")
    assert "Team red wins" in text_of(screen, 40, 12)


@pytest.mark.parametrize(("state", "number"), [("over", 2), ("waiting", 3)])
def test_a_final_does_not_count_the_rounds_that_were_stopped(state, number):
    view, said = fair(six_teams(), totals=totals_of(TEAMS), state=state, round=5), []
    view["settings"]["final"] = True
    MineCommentary(said.append).hear(view)
    assert f"round {number}:" in said[0]


def test_a_miner_with_its_teams_name_does_not_pass_for_the_team():
    miners = [*rivals("red", "blue"), miner(3, 1, 1, name="red-2", team="red")]
    fates = {line.partition(":")[0].strip() for line in account(result_of(miners))}
    assert {"red (red)", "red-2 (red)", "blue"} <= fates


def test_lines_give_the_teams_totals():
    said = []
    MineCommentary(said.append).hear(fair(six_teams()[:2]))
    assert said[-1] == "  blue: 1 mined, 0 carried out; red: 0 mined, 0 carried out"
