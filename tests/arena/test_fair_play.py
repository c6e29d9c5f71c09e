"""The only way to hurt a rival is to mine faster."""

from collections import deque
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from diamondmine.arena.play.headless import play, set_up
from diamondmine.client.bots.catalog import BUILT_IN
from diamondmine.client.strategy import Strategy
from diamondmine.mazes import load_maze
from diamondmine.protocol.actions import FACINGS, OFFSETS, Action
from diamondmine.server.games.audit import audit
from diamondmine.server.games.terms import Terms
from tests.arena.arena_support import play_teams
from tests.recordings import unpack
from tests.support import drawn

CRAMPED = """
    ######
    #*.S*#
    #*..*E
    #*...#
    ######
"""
# Enough moves and takes that tools are fought over, break and are mended.
WEIGHTS = [1, 2, 3, 3, 6, 6, 4, 4, 1, 1, 0.2]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(0, 2**32), st.integers(1, 3), st.permutations(["us", "them", "others"]))
def test_whatever_a_team_does_a_rival_notices_only_the_diamonds_that_are_gone(seed, size, teams):
    maze, dice = drawn(CRAMPED), Random(seed)
    shared = set_up(maze, [team for team in teams for _ in range(size)], seed, 0.5, 100, True)
    alone = set_up(maze, ["us"] * size, seed, 0.5, 100, True)
    offset = teams.index("us") * size
    while alone.reason is None:
        inside = [player for player, miner in shared.miners.items() if miner.state == "in"]
        actions = {player: dice.choices(list(Action), WEIGHTS)[0] for player in inside}
        ours = {p - offset: action for p, action in actions.items() if 0 < p - offset <= size}
        if (victim := shared.miners[dice.choice(inside)]).team != "us" and dice.random() < 0.01:
            shared.remove(victim, "It crashed.")
            del actions[victim.player]
        replies, expected = shared.tick(actions), alone.tick(ours)
        for player in ours:
            if replies[player + offset] != expected[player]:
                miner = alone.miners[player]
                dx, dy = OFFSETS[FACINGS[miner.facing]]
                assert (miner.x + dx, miner.y + dy) in shared.dug
                assert any(m.diamonds for m in shared.miners.values() if m.team != "us")
                return


def rude(maze, goal, then=()):
    """A bot that knows the maze, walks to `goal`, and does `then` and nothing more."""

    class Rude(Strategy):
        def __init__(self, briefings):
            super().__init__(briefings)
            self.plans = {player: iter([*way(b), *then]) for player, b in briefings.items()}

        def decide(self, player):
            return next(self.plans[player], Action.WAIT)

    def way(start):
        queue = deque([((start["x"], start["y"], FACINGS.index(start["facing"])), ())])
        seen = set()
        while (state := queue.popleft())[0][:2] != goal:
            (x, y, facing), steps = state
            dx, dy = OFFSETS[FACINGS[facing]]
            moves = {(x, y, (facing + 1) % 4): Action.RIGHT}
            if maze.rows[y + dy][x + dx] in ".S":
                moves[x + dx, y + dy, facing] = Action.MOVE
            queue += [(place, (*steps, step)) for place, step in moves.items() if place not in seen]
            seen.update(moves)
        return state[1]

    return Rude


NARROW = drawn("""
    ############
    #.>.>......#
    #S########.#
    #.....*#*..E
    ###*########
    ############
""")
RUDE = {
    "squatter": rude(NARROW, (10, 3)),
    "plug": rude(NARROW, (7, 1)),
    "hoarder": rude(NARROW, (1, 2), [Action.TAKE_HAMMER, Action.TAKE_CHISEL]),
}


@pytest.mark.parametrize("name", RUDE)
def test_a_rude_bot_ruins_a_classic_game_and_changes_nothing_under_fair_play(name):
    def game(fair_play, teams):
        mine = set_up(NARROW, teams, 1, 1, 100, fair_play)
        minds = {name: RUDE[name], "crew": BUILT_IN["crew"]}
        result = play(mine, [(minds[team], [n]) for n, team in enumerate(teams, 1)])
        return next(team for team in result["teams"] if team["team"] == "crew") | {"rank": 0}

    alone = game(True, ["crew"])
    assert alone["carried_out"] == 3 and game(True, [name, "crew"]) == alone
    assert game(False, [name, "crew"])["carried_out"] < 3


def test_teams_start_alike_and_their_game_verifies():
    teams = {name: BUILT_IN[name] for name in ("crew", "solo", "wall")}
    result, data = play_teams(teams, Terms(load_maze("first-shift"), 3, 2, 0.5), record=True)
    recording = unpack(data, "heat")
    starts = [(m["x"], m["y"], m["facing"]) for m in recording.header["view"]["miners"]]
    assert starts == starts[:2] * 3 and starts[0] != starts[1]
    assert recording.header["version"] == 3 and result["winning_teams"] == [
        result["teams"][0]["team"]
    ]
    audit(recording, "heat")
