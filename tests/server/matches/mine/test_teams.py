"""Teams, fair play and the final, as a server holds them."""

from dataclasses import replace

import pytest

from diamondmine.mazes.generating import maze_of_kind
from diamondmine.server.matches.mine.totals import Totals


def seated(table, teams):
    clients = [table.join(team=team) for team in teams]
    table.do("start")
    return clients, [client.ok("ready") for client in clients]


def test_names_that_differ_in_case_or_outer_spaces_are_one_team(server):
    table = server.mine(team_size=2)
    for team in ("Red", " red ", "Zoë", "ZOE\u0308"):
        table.join(team=team)
    assert server.connect().error("join", match=table.name, team="RED") == "limit"
    assert [miner["team"] for miner in table.view["miners"]] == ["Red", "Red", "Zoë", "Zoë"]


def test_each_team_has_the_same_starts_and_a_shelf_whoever_came_and_went(server):
    table = server.mine(fair_play=True, step_delay_ms=0)
    quitter = table.join(team="a")
    table.join(team="a")
    quitter.ok("leave")
    clients, _ = seated(table, ["b", "b", None, None])
    starts = [(miner["x"], miner["y"]) for miner in table.view["miners"]]
    assert starts == [(1, 1), (1, 1), (1, 2), (1, 1), (1, 1)]
    for client in (clients[0], clients[2]):
        client.ok("move")
        assert client.ok("pickup", item="hammer")["stock"] == {"hammers": 0, "chisels": 1}
    assert [shelf["hammers"] for shelf in table.view["shelves"]] == [1, 0, 0, 1]


def test_nobody_joins_a_lone_miners_team_by_typing_its_name(server):
    table = server.mine(fair_play=True)
    table.join(name="ann")
    table.join(team="ann")
    assert len({miner["team"] for miner in table.view["miners"]}) == 2


def test_teams_rank_by_carried_out_then_out_then_time(server):
    table = server.mine(">ES ...", fair_play=True, clock="lockstep", minutes=0.01)
    clients, _ = seated(table, ["slow", "stays", "quick"])
    for client, ops in zip(clients, (["wait", "exit"], ["wait"] * 6, ["exit"]), strict=True):
        for op in ops:
            client.send(op)
    server.wait(1)
    result = table.view["result"]
    assert [(team["team"], team["time_ms"]) for team in result["teams"]] == [
        ("quick", 100),
        ("slow", 200),
        ("stays", 600),
    ]
    assert (result["winning_teams"], result["winners"]) == (["quick"], [])


def test_start_with_no_miners_keeps_the_last_result(server):
    table = server.mine(">ES ...")
    (miner,) = table.start()
    miner.ok("exit")
    miner.drop()
    assert table.ask("start")["error"] == "no_miners" and table.view["result"]["out"] == 1


def test_a_watcher_is_sent_away_when_a_sealed_match_closes_again(server):
    table = server.mine(">ES ...", sealed=True)
    table.start()[0].ok("exit")
    watcher = table.watch()
    table.do("stop")
    assert [(event["event"], event["sealed"]) for event in watcher.events] == [("closed", True)]


def test_a_final_wants_teams_and_totals_only_the_rounds_that_end(server):
    table = server.mine(">ES ...", fair_play=True)
    match = server.lobby.matches[table.name]
    match.settings = replace(match.settings, final=True)
    assert server.connect().error("join", match=table.name, team=" ") == "bad_request"
    (miner,), _ = seated(table, ["a"])
    for leaves in (True, False, True):
        miner.ok("exit") if leaves else table.do("stop")
        assert server.connect().error("snapshot", match=table.name) == "forbidden"
        table.do("start")
        miner.ok("ready")
    (total,) = table.view["totals"]
    assert (total["rounds"], total["wins"], total["out"]) == (2, 2, 2)


@pytest.mark.parametrize("kind", ["braid", "rooms"])
def test_a_kind_is_the_maze_of_the_seed(server, kind):
    assert tuple(server.mine(maze=kind, seed=7).view["rows"]) == maze_of_kind(kind, 7).rows


def test_a_round_that_a_team_missed_wins_it_no_tie():
    def round_of(*teams):
        scores = {"mined": 0, "carried_out": 0, "out": 0, "time_ms": 600}
        return {"teams": [{"team": team, **scores} for team in teams], "winning_teams": []}

    totals = Totals()
    totals.add(round_of("early", "steady"), 600)
    totals.add(round_of("steady", "late"), 600)
    assert [(row["rank"], row["time_ms"]) for row in totals.rows] == [(1, 1200)] * 3
