"""The built-in strategies in whole games on the lockstep clock."""

import os
import subprocess
import sys
from itertools import pairwise
from statistics import geometric_mean

import pytest

from benchmarks.soak import SETTINGS, shortfall
from benchmarks.strategies import score, suite_courses
from diamondmine.arena.play.headless import play, set_up
from diamondmine.client.bots.catalog import BUILT_IN
from diamondmine.client.bots.crew.mind import Crew
from diamondmine.client.bots.crew.outlook import CROWD
from diamondmine.client.strategy import Strategy
from diamondmine.mazes import generate_maze
from diamondmine.protocol.actions import Action
from tests.support import drawn, outside_files

RING = """
    #########
    #>..S...#
    #.#####.#
    #.#*..#.#
    #.###.#.#
    #.......E
    #########
"""


class Statue(Strategy):
    def decide(self, player):
        return Action.WAIT


def game(maze, miners=None, strategy=Crew, seed=0, minutes=10):
    mine = set_up(maze, [None] * (miners or len(maze.starts)), seed, minutes)
    return play(mine, [(strategy, mine.miners)])


@pytest.mark.parametrize(
    "picture",
    [
        pytest.param("E>>>S<<<***", id="one corridor with no border"),
        pytest.param("####### #*>>>S# #####*# #E<<*<# #######", id="miners to dig out"),
        pytest.param("#*### *>.S# #.*.# #...* #E#*#", id="diamonds in the border and the pillar"),
        pytest.param("..*.. .>.<. *.E.* .>S<. ..*..", id="the exit in the middle"),
        pytest.param("###### #vvvv# #vSvv# #vvv*# ##E**#", id="every cell taken"),
        pytest.param("####### E*>.S.# #######", id="a plugged exit"),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_the_crew_mines_everything_and_leaves(picture, seed):
    maze = drawn(picture)
    result = game(maze, seed=seed)
    assert (result["mined"], result["out"]) == (maze.diamonds, len(maze.starts))
    assert result["elapsed_ms"] < 60_000


def test_what_it_has_learned_of_the_maze_never_makes_it_skip_a_cell():
    rows = [list(row) for row in generate_maze("perfect", 15, 15, seed=2, diamonds=0).rows]
    for x, y in [(12, 12), (0, 13), (2, 2)]:
        rows[y][x] = "*"
    maze = drawn(" ".join(map("".join, rows)))
    assert game(maze, miners=3)["mined"] == 3


@pytest.mark.parametrize("tools", [(0, 0), (3, 0)])
def test_without_a_pair_of_tools_it_does_not_wait_for_the_countdown(tools):
    result = game(drawn(RING, *tools), miners=3)
    assert (result["mined"], result["out"]) == (0, 3)
    assert result["elapsed_ms"] < 60_000


def test_broken_tools_go_straight_to_the_store():
    background = []

    class Watched(Crew):
        def hear(self, player, action, percept):
            if self.percepts[player]["hammer"] == 0:
                background.append((action, percept["ok"]))
            super().hear(player, action, percept)

    game(generate_maze("rooms", 15, 15, seed=1, diamonds=12), miners=1, strategy=Watched)
    walking = {Action.MOVE, Action.LEFT, Action.RIGHT, Action.RETURN_HAMMER}
    assert set(background) == {(action, True) for action in walking}


@pytest.mark.parametrize("kind", ["braid", "rooms"])
def test_it_leaves_diamonds_behind_rather_than_miners(kind):
    maze = generate_maze(kind, 19, 19, seed=3, diamonds=40, tools=2)
    minutes = 0.6 * game(maze, miners=8)["elapsed_ms"] / 60_000
    result = game(maze, miners=8, minutes=minutes)
    assert result["out"] == 8
    assert 15 <= result["mined"] < 40


@pytest.mark.parametrize(
    ("picture", "mined"),
    [
        pytest.param(RING.replace("#.......E", "#.....<.E"), 1, id="a way round"),
        pytest.param("####### E>.S.<* #######", 0, id="before the diamond"),
        pytest.param("####### E>.*#.# ##^#### ##S####", 0, id="in the store's door"),
    ],
)
def test_a_stranger_who_never_moves_keeps_nobody_in(picture, mined):
    mine = set_up(drawn(picture), [None, None], 0, minutes=3)
    result = play(mine, [(Crew, [1]), (Statue, [2])])
    assert (result["mined"], result["miners"][0]["state"]) == (mined, "out")


def test_it_makes_way_for_a_stranger_who_only_walks_on():
    class Bull(Strategy):
        def decide(self, player):
            return Action.EXIT if self.percepts[player].get("ahead") == "exit" else Action.MOVE

    mine = set_up(drawn("########## E.>.>.S..< ######*###"), [None] * 3, 0, minutes=3)
    assert play(mine, [(Crew, [1, 2]), (Bull, [3])])["out"] == 3


@pytest.mark.parametrize(
    ("setting", "games"),
    [(name, 52 if name == "alone" else 5) for name in SETTINGS],
)
def test_a_sample_of_the_soak(setting, games):
    assert [fault for seed in range(games) if (fault := shortfall(seed, SETTINGS[setting]))] == []


@pytest.mark.parametrize(("setting", "seed"), [("alone", 323), ("alone", 752), ("two crews", 100)])
def test_a_jam_that_giving_way_does_not_clear_ends_in_a_muster(setting, seed):
    assert shortfall(seed, SETTINGS[setting]) is None


def test_mates_do_not_give_way_for_ever_to_a_stranger_who_has_gone():
    assert shortfall(6, SETTINGS["among drunkards"]) is None


def test_a_crowd_that_takes_turns_at_long_searches_still_mines_everything():
    maze = generate_maze("braid", 41, 41, seed=1)
    result = game(maze, miners=CROWD + 1)
    assert (result["mined"], result["out"]) == (maze.diamonds, CROWD + 1)


def test_a_miner_who_gave_up_finds_the_exit_that_a_stranger_dug_out():
    assert shortfall(171, SETTINGS["solo"]) is None


def test_the_strategies_rank_as_they_should():
    maze = generate_maze("perfect", 13, 13, seed=1)
    scores = {name: score(maze, 4, name, 2000, seeds=2) for name in BUILT_IN}
    assert scores["crew"].steps < scores["solo"].steps < scores["wall"].steps
    assert scores["solo"].mined == scores["solo"].out == 1
    assert scores["drunkard"].mined + scores["drunkard"].out < 2


def test_the_wall_follower_clears_a_maze_without_loops():
    maze = drawn("####### #>.S..# #.###*# #*#...E #######")
    result = game(maze, strategy=BUILT_IN["wall"], minutes=1)
    assert (result["mined"], result["out"]) == (2, 1)


@pytest.mark.parametrize("name", BUILT_IN)
def test_only_the_order_of_the_players_matters(name):
    def renumbered(briefings):
        mind = BUILT_IN[name]({7 * p + 100: briefing for p, briefing in briefings.items()})

        class Renumbered(Strategy):
            def decide(self, player):
                return mind.decide(7 * player + 100)

            def hear(self, player, action, percept):
                mind.hear(7 * player + 100, action, percept)

            def part(self, player):
                mind.part(7 * player + 100)

        return Renumbered(briefings)

    def trace(strategy):
        result = game(generate_maze("braid", 11, 11), 4, strategy, minutes=1)
        return [(m["x"], m["y"], m["diamonds"], m["actions"]) for m in result["miners"]]

    assert trace(renumbered) == trace(BUILT_IN[name])


def test_the_hash_seed_does_not_matter():
    script = """if True:
        from diamondmine.arena.play.headless import play
        from diamondmine.arena.play.headless import set_up
        from diamondmine.client.bots.catalog import BUILT_IN
        from diamondmine.mazes import generate_maze
        for strategy in BUILT_IN.values():
            mine = set_up(generate_maze("braid", 13, 13), [None] * 6, 1, minutes=1)
            print(play(mine, [(strategy, mine.miners)]))
    """
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": n}
        )
        for n in "12"
    )
    assert first == second


def test_it_says_what_a_miner_is_at_only_when_that_changes():
    said = []

    class Overheard(Crew):
        def say(self, player):
            said.append(super().say(player))
            return said[-1]

    game(drawn(RING), strategy=Overheard)
    words = [word for word in said if word]
    assert {"scouting", "leaving"} <= set(words)
    assert all(one != other for one, other in pairwise(words))


@pytest.mark.parametrize("table", outside_files("suite", "par.tsv"))
def test_it_clears_the_suite_faster_than_par(table):
    courses = suite_courses(table.parent)
    scores = [score(c.maze, c.miners, "crew", 5 * c.par_steps, seeds=1) for c in courses]
    assert all(s.mined == s.out == 1 for s in scores)
    assert geometric_mean(s.steps / c.par_steps for s, c in zip(scores, courses, strict=True)) < 1
