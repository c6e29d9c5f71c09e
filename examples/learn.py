"""A team learns the whole job by PPO, takes the benchmark, and plays over TCP.

Needs the `vector` extra. It writes learnt.npz in the working folder, for learn_bot.py.
learn_weights.npz is that file, from a run with the defaults.

python examples/learn.py [--seed N] [--steps N] [--games N]
"""

import argparse
import subprocess
import sys
from pathlib import Path

import numpy as np
from learn_bot import WEIGHTS
from learn_network import Adam, Network, sample
from learn_practice import GAMES, SLOTS, Practice
from learn_routes import Array

from diamondmine.arena import benchmark

STEPS = 40_000_000
HORIZON, BATCH = 32, 512
DISCOUNT, TRACE, CLIP = 0.997, 0.85, 0.2
LEARNING_RATE, ENTROPY = 1e-3, 0.02
# Some beginners learn not to leave early, and then never try it. Such a one carries out less than
# this share after so many steps, and does not recover.
TRIAL_STEPS, LEAST_SHARE = 10_000_000, 0.05
ATTEMPTS = 8

BOT = f"{Path(__file__).with_name('learn_bot.py')}:Learnt"


def consult(network: Network, games: list[Practice]) -> tuple[Array, ...]:
    """The slots in play, their inputs, masks and odds, and the reward that every slot expects."""
    playing = np.concatenate([game.playing for game in games])
    inputs = np.concatenate([game.inputs for game in games])
    masks = np.concatenate([game.masks for game in games])[playing]
    values = np.zeros(len(playing))
    odds, values[playing] = network(inputs, masks)
    return playing, inputs, masks, odds, values


def play(
    network: Network, games: list[Practice], hint_weight: float, chance: np.random.Generator
) -> list[Array]:
    """For each action taken: the inputs, mask, action, its probability, advantage and return."""
    steps, outcomes = [], []
    for _ in range(HORIZON):
        playing, inputs, masks, odds, values = consult(network, games)
        actions = np.zeros(len(playing), int)
        actions[playing] = chosen = sample(odds, chance)
        by_game = zip(games, actions.reshape(-1, SLOTS), strict=True)
        results = [game.step(its_actions, hint_weight) for game, its_actions in by_game]
        rewards, goes_on = map(np.concatenate, zip(*results, strict=True))
        steps.append((inputs, masks, chosen, odds[np.arange(len(chosen)), chosen]))
        outcomes.append((playing, rewards, values, DISCOUNT * goes_on))
    later = consult(network, games)[-1]
    advantage = np.zeros(len(later))
    for step, (playing, rewards, values, discount) in reversed(list(enumerate(outcomes))):
        advantage = rewards + discount * (later + TRACE * advantage) - values
        steps[step] += advantage[playing], (advantage + values)[playing]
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


def train(steps: int, seed: int) -> Network:
    chance = np.random.default_rng(seed)
    for _ in range(ATTEMPTS):
        if network := attempt(steps, chance):
            return network
        print("This team has not learnt to leave. Starting again with a new one.", flush=True)
    sys.exit(f"None of {ATTEMPTS} teams learnt to leave. Try another --seed.")


def attempt(steps: int, chance: np.random.Generator) -> Network | None:
    """Trains a new network, or gives up on it after TRIAL_STEPS."""
    steps_a_round = len(GAMES) * SLOTS * HORIZON
    rounds = max(1, steps // steps_a_round)
    pool = min(2 * rounds, 2048)
    games = [Practice(game, pool, int(chance.integers(2**32))) for game in GAMES.values()]
    network = Network.untrained(chance)
    adam = Adam(network.parameters)
    for done in range(1, rounds + 1):
        to_go = 1 - (done - 1) / rounds
        # The hints fade, or the team would come to play for them and not for diamonds.
        hint_weight = float(np.interp(done / rounds, [0.2, 0.6], [1, 0.25]))
        played = play(network, games, hint_weight, chance)
        order = chance.permutation(len(played[0]))
        for rows in np.array_split(order, len(order) // BATCH):
            batch = [part[rows] for part in played]
            adam.climb(gradients(network, batch, ENTROPY * to_go), LEARNING_RATE * to_go)
        shares = [float(np.mean(game.scores)) for game in games]
        if done % max(1, rounds // 20) == 0:
            words = [f"{name} {share:.0%}" for name, share in zip(GAMES, shares, strict=True)]
            print(f"{done * steps_a_round:>11,} steps: carries out {', '.join(words)}", flush=True)
        if done == TRIAL_STEPS // steps_a_round and np.mean(shares) < LEAST_SHARE:
            return None
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=1, help="fixes the whole of the training")
    parser.add_argument("--steps", type=int, default=STEPS, help="how long to train")
    parser.add_argument("--games", type=int, default=benchmark.GAMES, help="test games a track")
    options = parser.parse_args()
    if options.seed < 0 or options.games < 2:
        parser.error("--seed must be 0 or more, and --games 2 or more")
    train(options.steps, options.seed).save(WEIGHTS)

    print(f"\n{benchmark.NAME}, on mazes that it has not seen:", flush=True)
    result = benchmark.evaluate(BOT, games=options.games)
    for name, each in [*result["tracks"].items(), ("score", result)]:
        print("{:<7}{:.3f} ({:.3f} to {:.3f})".format(name, each["score"], *each["interval"]))

    print("\nOver TCP:", flush=True)
    # `run` starts a server, and the command after `--` joins it as a whole team.
    game = ["run", "--maze", "rooms", "--seed", "1", "--miners", "3", "--minutes", "0.75"]
    arena = [sys.executable, "-c", "from diamondmine.arena.cli import main; main()"]
    bot = [sys.executable, "-m", "diamondmine.client", "bot", "--strategy", BOT]
    sys.exit(subprocess.call([*arena, *game, "--crew", "--", *bot]))


if __name__ == "__main__":
    main()
