"""`crew` and `rush` when time is short, and when rivals take the diamonds."""

from pathlib import Path

import pytest

from benchmarks.rivals import crew_of
from benchmarks.slope import duel
from diamondmine.arena.play.headless import play, set_up, set_up_teams
from diamondmine.client.bots.crew.mind import Crew, Rush
from diamondmine.client.bots.drunkard import Drunkard
from diamondmine.mazes import KINDS, generate_maze, load_maze
from diamondmine.server.games.terms import Terms
from tests.support import drawn


def game(maze, miners, strategy, minutes, seed=0):
    mine = set_up(maze, [None] * miners, seed, minutes)
    return play(mine, [(strategy, mine.miners)])


def test_the_haulers_go_on_while_the_scouts_look_for_the_exit():
    rows = [row.replace("E", "#") for row in generate_maze("rooms", 31, 31, seed=1).rows]
    rows[0] = "E" + rows[0][1:]
    maze = drawn(" ".join(rows), 2, 2)
    crew, rush = (game(maze, 8, strategy, 0.5) for strategy in (Crew, Rush))
    assert crew["out"] == 0
    assert crew["mined"] >= 0.6 * rush["mined"] > 5


def test_a_miner_who_cannot_get_out_in_time_mines_instead():
    maze = drawn(f"{'#' * 49} #>S*****{'.' * 40}E {'#' * 49}")
    result = game(maze, 1, Crew, minutes=0.07)
    assert result["out"] == 0
    assert result["mined"] >= 3


def test_with_no_hope_of_finding_the_exit_the_crew_plays_as_rush_does():
    mazes = [generate_maze("rooms", 41, 41, seed=seed, diamonds="20%") for seed in range(4)]
    crew, rush = ([game(maze, 1, s, 0.3)["mined"] for maze in mazes] for s in (Crew, Rush))
    assert crew == rush
    assert sum(crew) > 0


def test_many_haulers_who_come_to_the_store_at_once_all_get_out():
    maze = generate_maze("cavern", 61, 61, seed=3, diamonds="20%", tools=16)
    result = game(maze, 24, Crew, minutes=1.5)
    assert result["out"] == 24
    assert 0 < result["mined"] < maze.diamonds


@pytest.mark.parametrize("seed", range(12))
def test_the_last_haulers_get_past_those_who_leave_the_store(seed):
    maze = generate_maze(KINDS[seed % len(KINDS)], 19, 19, seed=seed, diamonds=60, tools=2)
    result = game(maze, 8, Crew, minutes=0.75)
    assert result["out"] == 8
    assert 0 < result["mined"] < maze.diamonds


def test_half_a_minute_in_the_warren_is_not_the_worst_of_both():
    maze = load_maze("warren")
    results = [game(maze, 4, Crew, 0.5, seed) for seed in range(4)]
    assert all(r["out"] or r["mined"] > 4 for r in results)


def test_rush_mines_more_and_the_crew_gets_more_out():
    mazes = [generate_maze(kind, 21, 21, seed=7, diamonds=50, tools=2) for kind in KINDS]
    crew, rush = ([game(maze, 6, s, 0.5) for maze in mazes] for s in (Crew, Rush))
    assert sum(r["mined"] for r in rush) > 1.2 * sum(r["mined"] for r in crew)
    assert sum(r["out"] for r in crew) >= 18
    assert all(r["reason"] == "time" for r in rush)


@pytest.mark.parametrize("kind", KINDS)
def test_rush_leaves_when_there_is_no_work(kind):
    maze = generate_maze(kind, 15, 15, seed=4)
    result = game(maze, 3, Rush, minutes=10)
    assert (result["carried_out"], result["out"], result["reason"]) == (maze.diamonds, 3, "empty")


@pytest.mark.parametrize("seed", range(len(KINDS)))
def test_rivals_share_out_the_diamonds_and_all_get_out(seed):
    maze = generate_maze(KINDS[seed], 21, 15, seed=seed, diamonds=40)
    mine, rosters = set_up_teams("ab", Terms(maze, seed, miners=3, minutes=2))
    hauls = [team["carried_out"] for team in play(mine, [(Crew, r) for r in rosters])["teams"]]
    assert sum(hauls) == 40
    assert min(hauls) >= 10


def test_only_a_diamond_that_no_mate_took_tells_of_rivals():
    def suspects_rivals(teams):
        minds = []

        def make(briefings):
            minds.append(Crew(briefings))
            return minds[-1]

        names = [team for team in teams for _ in range(4)]
        maze = generate_maze("rooms", 15, 15, seed=1, diamonds=40)
        mine = set_up(maze, names, 1, fair_play=True)
        play(mine, [(make, [p for p, m in mine.miners.items() if m.team == t]) for t in teams])
        return [bool(mind.chart.robbed) for mind in minds]

    assert suspects_rivals(["alone"]) == [False]
    assert suspects_rivals(["one", "other"]) == [True, True]


def test_a_duel_on_the_ladder_s_game_goes_to_the_team_that_carries_out_more():
    won, ours, theirs = duel((Crew, Drunkard), seed=2)
    assert won == 1 and ours > theirs
    assert duel((Drunkard, Crew), seed=2)[0] == 0


def test_the_crew_of_a_checkout_is_loaded_apart_from_ours():
    theirs = crew_of(Path(__file__).parents[2])
    assert theirs is not Crew
    maze = generate_maze("braid", 11, 11)
    assert game(maze, 2, theirs, 1) == game(maze, 2, Crew, 1)
