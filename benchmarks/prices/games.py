"""The games that the crew learns from. No benchmark's or test's maze is among them."""

from contextlib import suppress
from dataclasses import replace
from math import sqrt
from random import Random
from typing import NamedTuple

from benchmarks.strategies import STEPS_A_MINUTE
from benchmarks.training_mazes import training_maze
from diamondmine.client.bots.crew.way_out import LARGE_CELLS
from diamondmine.mazes import KINDS, Maze, MazeError, generate_maze
from diamondmine.protocol.errors import Refusal
from diamondmine.server.games.terms import Terms

# Far from the small seeds that people choose, and below those of `shifts-v1`.
SEEDS = range(2**40, 2**41)
OTHER_KINDS = 0.3
SIDES = 13, 15, 15, 17, 19, 21, 21, 21, 25, 31


class Pay(NamedTuple):
    """What a team earns for a diamond mined, one carried out, a miner out, and a step."""

    mined: float
    carried_out: float
    out: float
    step: float


SHIFT = Pay(mined=0.05, carried_out=0.95, out=0.3, step=0)
# A diamond that is mined is also one that the rival cannot have.
DUEL = Pay(mined=0.2, carried_out=0.8, out=0.2, step=0)
RUSH = Pay(mined=1, carried_out=0, out=0, step=0)
# The rules see to it that everything is carried out, so only the time is in doubt.
AMPLE = Pay(mined=0, carried_out=0, out=0, step=-0.03)
PAYS = [SHIFT] * 11 + [DUEL] * 7 + [RUSH] * 5 + [AMPLE] * 1


class Game(NamedTuple):
    terms: Terms
    pay: Pay


def training_game(dice: Random) -> Game:
    pay = dice.choice(PAYS)
    while True:
        with suppress(MazeError, Refusal):
            return Game(_duel(dice) if pay is DUEL else _alone(pay, dice), pay)


def _duel(dice: Random) -> Terms:
    width, height = dice.choice(((25, 17), (25, 17), (21, 15), (21, 21)))
    share = dice.choice(("20%", "35%", "35%", "50%"))
    maze = generate_maze(dice.choice(KINDS), width, height, seed=dice.choice(SEEDS), diamonds=share)
    miners = dice.choice((2, 3, 3, 3, 4))
    return Terms(maze, dice.choice(SEEDS), miners, dice.uniform(0.7, 1.3), fair_play=True)


def _alone(pay: Pay, dice: Random) -> Terms:
    maze = _maze(dice, SIDES if pay is SHIFT else SIDES[3:])
    area = maze.width * maze.height
    miners = max(1, round(area / 120 * dice.lognormvariate(-0.1, 0.5)))
    if pay is not SHIFT and dice.random() < 0.5:
        miners *= 2
    tools = dice.choice((1, miners, max(1, miners // 2), max(1, round(sqrt(area / 50)))))
    if pay is AMPLE:
        tools = max(tools, 1 + miners // 5)
    steps = 100 + dice.uniform(0.8, 3.6) * area / miners**0.7
    if pay is RUSH:
        steps *= dice.uniform(0.4, 1)
    if pay is AMPLE:
        steps = dice.uniform(5, 12) * steps
    maze = replace(maze, hammers=tools, chisels=tools)
    return Terms(maze, dice.choice(SEEDS), miners, steps / STEPS_A_MINUTE)


def _maze(dice: Random, sides: tuple[int, ...]) -> Maze:
    if dice.random() < OTHER_KINDS:
        maze = Maze(tuple(training_maze(dice)), 1, 1)
        if maze.width * maze.height > LARGE_CELLS:
            raise MazeError("it would take too long")
        return maze
    side = dice.choice(sides)
    diamonds = max(5, round(side * side * dice.uniform(0.025, 0.08)))
    return generate_maze(dice.choice(KINDS), side, side, seed=dice.choice(SEEDS), diamonds=diamonds)
