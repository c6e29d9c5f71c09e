"""The crew on a ragged real clock, with an owner who meddles."""

from random import Random

import pytest

from benchmarks.ragged import ragged_play
from diamondmine.arena.play.headless import set_up
from diamondmine.client.bots.crew.mind import Crew
from diamondmine.mazes import generate_maze

MINERS = 6


def begin(seed, minutes=10):
    maze = generate_maze("perfect", 13, 13, seed=seed, diamonds=12, tools=2)
    mine = set_up(maze, [None] * MINERS, seed, minutes)
    return mine, ragged_play(mine, [(Crew, mine.miners)], Random(seed))


def until(game, condition):
    assert any(condition() for _ in game)


def finish(mine, game):
    list(game)
    return len(mine.dug), sum(miner.state == "out" for miner in mine.miners.values())


@pytest.mark.parametrize("delay", [0, 2, 500])
def test_any_step_delay_will_do(delay):
    mine, game = begin(1, minutes=30)
    until(game, lambda: mine.dug)
    mine.retime(mine.duration_ms, delay)
    assert finish(mine, game) == (12, MINERS)
    assert mine.now < mine.duration_ms / 2


@pytest.mark.parametrize("seed", range(8))
def test_the_others_finish_the_work_of_those_who_are_kicked(seed):
    mine, game = begin(seed)
    for dug in (0, 1, 3):

        def holders():
            return [miner for miner in mine.miners.values() if miner.tools[0] is not None]

        until(game, lambda dug=dug: len(mine.dug) >= dug and holders())
        mine.remove(holders()[0], "kicked")
    assert finish(mine, game) == (12, MINERS - 3)


@pytest.mark.parametrize("seed", range(4))
def test_it_gets_out_when_the_countdown_is_cut(seed):
    mine, game = begin(seed)
    until(game, lambda: len(mine.dug) >= 3 and any(map(mine.found_exit, mine.miners.values())))
    mine.retime(mine.now + 25_000, mine.step_delay_ms)
    assert finish(mine, game)[1] == MINERS


def test_it_goes_back_to_work_when_time_is_added():
    mine, game = begin(2)
    until(game, lambda: mine.dug)
    mine.retime(mine.now + 1000, mine.step_delay_ms)
    until(game, lambda: mine.ms_left < 300)
    mine.retime(600_000, mine.step_delay_ms)
    assert finish(mine, game) == (12, MINERS)
