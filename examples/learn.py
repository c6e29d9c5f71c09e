"""Two miners learn to fetch tools and mine diamonds by policy gradient (REINFORCE).

Needs the `rl` extra.

python examples/learn.py [EPISODES]
"""

import sys
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from diamondmine.arena.envs import mine_v0

EPISODES = 3000
DISCOUNT, LEARNING_RATE = 0.98, 0.2
ACTIONS = len(mine_v0.Action)

# The policy that both miners share: for each feature, how much it speaks for each action.
Weights = defaultdict[tuple[object, ...], NDArray[np.float64]]
chance = np.random.default_rng(1)


def features(observation: list[int]) -> list[tuple[object, ...]]:
    seen = dict(zip(mine_v0.FIELDS, observation, strict=True))
    stage = seen["hammer"] > 0, seen["chisel"] > 0, seen["diamonds"] > 0
    place = seen["x"], seen["y"], seen["facing"]
    return [(place, stage, seen["diamonds"]), (place, stage), (seen["ahead"], stage)]


def play(env: mine_v0.MineEnv, weights: Weights, baseline: dict[object, float] | None) -> None:
    """One episode. With a `baseline`, the return expected in each situation, it learns from it."""
    observations, _ = env.reset()
    trails = defaultdict(list)
    while env.agents:
        choices, actions = {}, {}
        for agent in env.agents:
            keys = features(observations[agent]["observation"].tolist())
            odds = np.exp(sum(weights[key] for key in keys)) * observations[agent]["action_mask"]
            odds /= odds.sum()
            # A draw by these odds, several times quicker than `chance.choice`.
            actions[agent] = (odds / chance.exponential(size=ACTIONS)).argmax()
            choices[agent] = keys, odds, actions[agent]
        observations, rewards, *_ = env.step(actions)
        for agent, choice in choices.items():
            trails[agent].append((*choice, rewards[agent]))
    if baseline is None:
        return
    for trail in trails.values():
        future = 0.0
        for keys, odds, action, reward in reversed(trail):
            future = reward + DISCOUNT * future
            surprise = future - baseline.setdefault(keys[0], 0.0)
            baseline[keys[0]] += 0.05 * surprise
            odds[action] -= 1
            step = LEARNING_RATE * surprise * odds
            for key in keys:
                weights[key] -= step


def score(env: mine_v0.MineEnv, weights: Weights, games: int = 50) -> float:
    """The diamonds mined in an average game. Each policy gets the same games."""
    env.reset(seed=2)
    mined = 0
    for _ in range(games):
        play(env, weights, baseline=None)
        if result := env.result():
            mined += result["mined"]
    return mined / games


def main(episodes: int = EPISODES) -> None:
    # With pay for leaving, the first thing that they would learn is to run for the exit.
    env = mine_v0.parallel_env("first-shift", 2, minutes=0.25, exit_reward=0)
    weights: Weights = defaultdict(lambda: np.zeros(ACTIONS))
    baseline: dict[object, float] = {}
    print(f"Random play: {score(env, weights):.2f} of 4 diamonds a game")
    env.reset(seed=1)
    for _ in range(episodes):
        play(env, weights, baseline)
    print(f"After {episodes:,} episodes: {score(env, weights):.2f} of 4 diamonds a game")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]))
