"""A final's latecomers, its totals and its teams' order."""

import logging
from dataclasses import replace

import pytest

from diamondmine.server.matches.mine.starter import NEWCOMERS_SECONDS
from diamondmine.server.matches.mine.totals import Totals


@pytest.fixture
def final(server):
    """Owls have crashed in the first round, which Moles are still playing."""
    table = server.mine(">ES ...", fair_play=True, team_size=2, key="hush", grace_ms=0)
    match = server.lobby.matches[table.name]
    match.settings = replace(match.settings, final=True, rounds=2)
    owls, table.moles = (table.join(team=team, key="hush") for team in ("Owls", "Moles"))
    table.do("start")
    table.moles.ok("ready")
    owls.drop()
    server.wait(1)
    return table


def asking_to_join(table, team="Owls"):
    client = table.server.connect()
    assert client.ask("join", match=table.name, team=team, key="hush") is None
    return client


def end_the_round(table):
    table.moles.ok("exit")
    assert table.moles.ask("ready", wait=True) is None


def view_of(table):
    return table.server.connect().ok("snapshot", match=table.name, token=table.token)["view"]


@pytest.mark.parametrize("is_over", [False, True])
def test_start_takes_in_a_mended_team_that_joins_one_miner_after_another(final, is_over):
    if is_over:
        end_the_round(final)
    first = asking_to_join(final)
    assert final.view["notice"] == "Waiting to join the next round: Owls."
    if not is_over:
        end_the_round(final)
    assert final.ask("start") is None and first.take()["ok"]
    second = final.join(team="Owls", key="hush")
    assert first.ask("ready") is None
    assert second.ok("ready")["round"] == 2 and final.owner.take()["ok"]
    view = final.view
    assert [miner["team"] for miner in view["miners"]] == ["Moles", "Owls", "Owls"]
    assert (view["team_order"], view["notice"]) == (["Owls", "Moles"], None)


def test_a_latecomer_that_never_gets_ready_holds_the_room_up_only_briefly(final, server):
    asking_to_join(final)
    end_the_round(final)
    final.ask("start")
    assert view_of(final)["state"] == "waiting"
    server.wait(NEWCOMERS_SECONDS * 1000)
    assert view_of(final)["state"] == "running"


def test_start_needs_nobody_but_latecomers(final):
    final.moles.ok("leave")
    late = asking_to_join(final)
    final.ask("start")
    assert late.take()["ok"] and late.ok("ready")


def test_a_latecomer_is_answered_whatever_happens(final, server):
    assert server.connect().error("join", match=final.name, team="Owls") == "forbidden"
    assert server.connect().error("join", match=final.name, key="hush") == "bad_request"
    asking_to_join(final, "Gone").drop()
    assert final.view["notice"] is None
    three = [asking_to_join(final) for _ in range(3)]
    final.do("stop")
    assert [client.take().get("error") for client in three] == [None, None, "limit"]
    final.ask("start")
    server.wait(NEWCOMERS_SECONDS * 1000)
    assert final.owner.take()["ok"]
    last = asking_to_join(final, "Picks")
    final.do("close")
    assert last.take()["error"] == "no_match"


def test_the_log_names_the_winner_after_the_last_round(final, caplog):
    caplog.set_level(logging.INFO)
    end_the_round(final)
    assert "won by" not in caplog.text
    final.do("start")
    assert final.moles.take()["ok"]
    end_the_round(final)
    assert "the final is won by 'Moles'" in caplog.text


def test_teams_that_are_level_are_told_apart_by_rounds_won_before_time():
    totals = Totals()
    for hauls, winner in ((2, 1), "slow"), ((2, 1), "slow"), ((1, 3), "quick"):
        teams = [
            {"team": team, "mined": haul, "carried_out": haul, "out": 1, "time_ms": time}
            for team, haul, time in zip(("slow", "quick"), hauls, (500, 100), strict=True)
        ]
        totals.add({"teams": teams, "winning_teams": [winner]}, 600)
    assert [(row["team"], row["rank"]) for row in totals.rows] == [("slow", 1), ("quick", 2)]
