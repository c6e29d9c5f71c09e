import pytest

from benchmarks.soak import lockstep_play
from diamondmine.arena.play.headless import set_up
from diamondmine.client.bots.catalog import built_in
from diamondmine.client.strategy import Strategy
from diamondmine.mazes import generate_maze
from diamondmine.protocol.actions import MOVE
from diamondmine.protocol.annotation import Drawing, checked_draw

MAZE = generate_maze("braid", 13, 11, seed=1)


def steps_of(name, draw_routes):
    """Each action that was done, with where it left the miner and what it had drawn by then."""
    steps = []

    class Watched(Strategy):
        def __init__(self, briefings):
            self.mind = built_in(name, draw_routes)(briefings)
            self.drawings = {player: Drawing() for player in briefings}
            self.sent = {}

        def decide(self, player):
            action = self.mind.decide(player)
            self.sent[player] = draw = self.mind.draw(player)
            self.drawings[player].apply(checked_draw(draw or {}, MAZE.width, MAZE.height))
            return action

        def hear(self, player, action, percept):
            self.mind.hear(player, action, percept)
            if percept["ok"]:
                place = [percept["x"], percept["y"]]
                steps.append((action, place, self.sent[player], self.drawings[player].view()))

        def part(self, player):
            self.mind.part(player)

    mine = set_up(MAZE, [None] * 3, 1, minutes=1)
    list(lockstep_play(mine, [(Watched, [1, 2, 3])]))
    return steps


@pytest.mark.parametrize("name", ["crew", "rush", "solo"])
def test_drawing_is_asked_for_and_changes_nothing_in_the_play(name):
    plain, drawn = steps_of(name, False), steps_of(name, True)
    assert [step[:2] for step in plain] == [step[:2] for step in drawn]
    assert not any(sent for _, _, sent, _ in plain)
    assert 0 < sum(bool(sent) for _, _, sent, _ in drawn) < len(drawn) / 2


def test_a_miner_walks_the_route_that_it_drew_and_marks_its_diamond():
    steps = steps_of("crew", True)
    walks = [(place, view["path"]) for action, place, _, view in steps if action is MOVE]
    # The one step off a route is onto the cell that it went to try.
    assert all(
        place in path or abs(place[0] - path[-1][0]) + abs(place[1] - path[-1][1]) == 1
        for place, path in walks
        if path
    )
    assert sum(place in path for place, path in walks) > len(walks) / 2
    marked = {(x, y) for *_, view in steps for x, y, _, text in view["cells"] if text == "!"}
    assert marked
    assert all(MAZE.rows[y][x] == "*" for x, y in marked)


def test_a_strategy_with_no_routes_draws_nothing():
    assert not any(sent for _, _, sent, _ in steps_of("wall", True))
