"""A miner learns the whole job by PPO, takes the benchmark's lone track, and plays over TCP.

Needs the `vector` extra. It writes learnt.npz in the working folder, for learn_bot.py.

python examples/learn.py [--steps N] [--games N]
"""

import argparse
import subprocess
import sys
from collections import deque
from pathlib import Path

import numpy as np
from learn_bot import WEIGHTS
from learn_network import INPUTS, Adam, Array, Network, sample

from diamondmine.arena.benchmark import GAMES, TRACKS, evaluate
from diamondmine.arena.envs import mine_v0
from diamondmine.mazes import KINDS, Maze, generate_maze

STEPS = 60_000_000
MINES, HORIZON, BATCH = 512, 64, 1024
DISCOUNT, TRACE, CLIP = 0.995, 0.9, 0.2
LEARNING_RATE, ENTROPY = 2e-3, 0.02
PAY = {"diamond_reward": 0.1, "carry_reward": 0.4, "exit_reward": 0.3}
NEW_CELL_PAY = 0.004

LONE = TRACKS["lone"]
BOT = f"{Path(__file__).with_name('learn_bot.py')}:Learnt"
# The middle of the last plane: how long the miner has stood on its cell. It is 0.2 at first.
TRODDEN = -(mine_v0.MAP_SHAPE[1] ** 2 + 1) // 2

chance = np.random.default_rng(1)


def training_maze(seed: int) -> Maze:
    """Half are like the track's. In the small ones, a beginner can stumble through the job."""
    rest, size = divmod(seed, 6)
    if size >= 3:
        return LONE.maze(rest)
    side = 7 + 2 * size
    return generate_maze(KINDS[rest % len(KINDS)], side, side, seed=seed)


def promise(seen: Array) -> Array:
    """How well placed each miner is. It is paid for a rise: luck alone would seldom get it out."""
    field = dict(zip(mine_v0.MEMORY_FIELDS, seen.T, strict=False))
    held = field["holds_hammer"] + field["holds_chisel"]
    working = np.sign(field["hammer"]) + np.sign(field["chisel"])
    found = field["exit_found"]
    to_store = abs(field["store_ahead"]) + abs(field["store_right"])
    to_exit = abs(field["exit_ahead"]) + abs(field["exit_right"])
    at_work = 0.1 * working - 0.1 * (held - working) - 0.2 * to_store * (working < 2)
    leaving = np.where(held, -0.2 * (held + to_store), 0.1 + 0.3 * found - 0.2 * to_exit)
    return np.asarray(0.3 * found + np.where(field["time_left"] < 0.45, leaving, at_work))


class Practice:
    """The mines in which it trains."""

    def __init__(self, pool: int) -> None:
        settings = LONE.settings | PAY | {"maze": training_maze, "observation": "memory"}
        self._env = mine_v0.vector_env(MINES, pool=pool, autoreset_mode="SameStep", **settings)
        self._inputs = self._env.reset(seed=1)[0][:, INPUTS]
        self.scores = deque([0.0], maxlen=2000)

    def play(self, network: Network) -> list[Array]:
        """For each step: the inputs, mask, action, its probability, advantage and return."""
        steps, outcomes = [], []
        for _ in range(HORIZON):
            inputs, masks = self._inputs, self._env.action_masks()
            odds, values = network(inputs, masks)
            actions = sample(odds, chance)
            seen, rewards, left, stranded, infos = self._env.step(actions)
            if (ended := left | stranded).any():
                self.scores.extend(infos["score"][ended])
            is_new_cell = seen[:, TRODDEN] < 0.25
            rewards += ~ended * (promise(seen) - promise(inputs) + NEW_CELL_PAY * is_new_cell)
            self._inputs = seen.take(INPUTS, axis=1)
            steps.append((inputs, masks, actions, odds[np.arange(MINES), actions]))
            outcomes.append((rewards, values, DISCOUNT * ~ended))
        _, later = network(self._inputs, self._env.action_masks())
        advantage = np.zeros(MINES)
        for step, (rewards, values, discount) in reversed(list(enumerate(outcomes))):
            advantage = rewards + discount * (later + TRACE * advantage) - values
            steps[step] += advantage, advantage + values
            later = values
        return [np.concatenate(part) for part in zip(*steps, strict=True)]


def gradients(network: Network, batch: list[Array], entropy: float) -> list[Array]:
    """Of PPO's objective: the clipped advantage, plus entropy, less the error of the values."""
    inputs, masks, actions, old_odds, advantages, returns = batch
    odds, values = network(inputs, masks)
    rows = np.arange(len(actions))
    advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
    ratios = odds[rows, actions] / old_odds
    pull = advantages * ratios * (np.sign(advantages) * (ratios - 1) < CLIP)
    logs = np.log(odds + 1e-12)
    slope = -odds * (pull[:, None] + entropy * (logs - (odds * logs).sum(axis=1, keepdims=True)))
    slope[rows, actions] += pull
    return network.gradients(np.column_stack([slope, returns - values]).astype(np.float32))


def train(steps: int) -> Network:
    rounds = max(1, steps // (MINES * HORIZON))
    network, practice = Network.untrained(chance), Practice(pool=min(8 * rounds, 8192))
    adam = Adam(network.parameters)
    for done in range(1, rounds + 1):
        played, to_go = practice.play(network), 1 - (done - 1) / rounds
        for rows in chance.permutation(MINES * HORIZON).reshape(-1, BATCH):
            batch = [part[rows] for part in played]
            adam.climb(gradients(network, batch, ENTROPY * to_go), LEARNING_RATE * to_go)
        if done % max(1, rounds // 20) == 0:
            share = np.mean(practice.scores)
            print(f"{done * MINES * HORIZON:>11,} steps: carries out {share:.1%}", flush=True)
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=STEPS, help="how long to train")
    parser.add_argument("--games", type=int, default=GAMES, help="how many test mazes to play")
    options = parser.parse_args()
    train(options.steps).save(WEIGHTS)

    print("\nThe lone track, on mazes that it has not seen:")
    for name, strategy in ("learnt", BOT), ("wall", "wall"):
        result = evaluate(strategy, tracks=["lone"], games=options.games)
        print("{:<7}{:.3f} ({:.3f} to {:.3f})".format(name, result["score"], *result["interval"]))

    print("\nOver TCP:", flush=True)
    # `run` starts a server, and the command after `--` joins it as any bot would.
    game = f"run --maze rooms --seed 1 --minutes {LONE.minutes} --".split()
    arena = [sys.executable, "-c", "from diamondmine.arena.cli import main; main()"]
    bot = [sys.executable, "-m", "diamondmine.client", "bot", "--strategy", BOT]
    sys.exit(subprocess.call([*arena, *game, *bot]))


if __name__ == "__main__":
    main()
