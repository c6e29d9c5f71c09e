"""Agent-steps a second of `mine_v0.parallel_env`, against rware and Minigrid. Needs `bench`.

Every environment gets random actions that were drawn beforehand, and its resets are counted in.

python -m benchmarks.envs
"""

import time
from collections.abc import Iterator
from itertools import cycle, islice
from typing import Any

import gymnasium
import numpy as np

from diamondmine.arena.envs import mine_v0

ROUNDS = 5
SECONDS = 0.6


def mine(**settings: Any) -> Iterator[int]:
    """Takes a step each time, and gives how many agents acted in it."""
    env = mine_v0.parallel_env(**settings)
    draws = np.random.default_rng(1).integers(len(mine_v0.Action), size=(9973, env.max_num_agents))
    env.reset(seed=1)
    for actions in cycle([dict(zip(env.possible_agents, row, strict=True)) for row in draws]):
        yield len(env.step(actions)[0])
        if not env.agents:
            env.reset()


def baseline(name: str, agents: int) -> Iterator[int]:
    """Without Gymnasium's wrappers, which would only slow it down."""
    env = gymnasium.make(name, disable_env_checker=True).unwrapped
    env.action_space.seed(1)
    env.reset(seed=1)
    for action in cycle([env.action_space.sample() for _ in range(9973)]):
        _, _, terminated, truncated, _ = env.step(action)
        yield agents
        if terminated or truncated:
            env.reset()


def rate(steps: Iterator[int]) -> float:
    began, done = time.process_time(), 0
    while (seconds := time.process_time() - began) < SECONDS:
        done += sum(islice(steps, 100))
    return done / seconds


def main() -> None:
    baselines = {
        "rware tiny, 4 agents": baseline("rware:rware-tiny-4ag-v2", 4),
        "Minigrid FourRooms": baseline("minigrid:MiniGrid-FourRooms-v0", 1),
    }
    trials = {
        **baselines,
        "mine_v0, 1 miner": mine(miners=1),
        "mine_v0, 4 miners": mine(miners=4),
        "mine_v0, 16 miners": mine(miners=16),
        "mine_v0, 4, fresh mazes": mine(maze="braid", width=21, height=21, miners=4),
    }
    for steps in trials.values():
        next(steps)
    # Taking turns gives each the same share of a busy machine.
    rounds = [{name: rate(steps) for name, steps in trials.items()} for _ in range(ROUNDS)]
    rates = {name: float(np.median([each[name] for each in rounds])) for name in trials}
    print(f"{'':<26}{'Agent-steps/s':>14}{'x rware':>10}{'x Minigrid':>12}")
    for name, each in rates.items():
        to_rware, to_minigrid = (each / rates[other] for other in baselines)
        print(f"{name:<26}{each:>14,.0f}{to_rware:>10.1f}{to_minigrid:>12.1f}")
    print("Target: at least 5 times both.")


if __name__ == "__main__":
    main()
