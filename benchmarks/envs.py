"""Agent-steps a second of the learning environments on one core, beside POGEMA. Needs `bench`.

Every environment gets random actions that were drawn beforehand, and its resets are counted in.
POGEMA pins an old Gymnasium, so it runs under a Python of its own, which `make bench` sets up.

python -m benchmarks.envs [POGEMA'S PYTHON]
"""

import sys
import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from subprocess import PIPE, Popen

import numpy as np

ROUNDS = 5
MINES, MINERS = 1024, 4
# A whole episode, so that each round has its share of resets.
STEPS = 3000
TARGETS = {"flat": 80, "memory": 25}
POGEMA_PYTHON = Path(__file__).parents[1] / ".venv" / "pogema" / "bin" / "python"


def draws(actions: int, agents: int) -> np.ndarray:
    return np.random.default_rng(1).integers(actions, size=(997, agents))


def parallel(observation: str) -> Iterator[int]:
    """Takes a step each time, and gives how many agents acted in it."""
    from diamondmine.arena.envs import mine_v0

    env = mine_v0.parallel_env("rooms", MINERS, observation=observation)
    env.reset(seed=1)
    rows = draws(len(mine_v0.Action), MINERS)
    for actions in cycle([dict(zip(env.possible_agents, row, strict=True)) for row in rows]):
        yield len(env.step(actions)[0])
        if not env.agents:
            env.reset()


def vector(observation: str) -> Iterator[int]:
    """The slot of a miner who has left does not count."""
    from diamondmine.arena.envs import mine_v0

    env = mine_v0.vector_env(MINES, "rooms", MINERS, observation=observation)
    _, infos = env.reset(seed=1)
    for actions in cycle(draws(len(mine_v0.Action), env.num_envs)):
        acting = np.count_nonzero(infos["playing"])
        infos = env.step(actions)[-1]
        yield acting


def pogema() -> Iterator[int]:
    """With an 11x11 view, and agents who stay in play."""
    from pogema import GridConfig, pogema_v0

    settings = {"size": 15, "obs_radius": 5, "max_episode_steps": STEPS, "on_target": "restart"}
    env = pogema_v0(GridConfig(num_agents=MINERS, seed=1, **settings))
    env.reset()
    for actions in cycle(draws(env.action_space.n, MINERS).tolist()):
        _, _, terminated, truncated, _ = env.step(actions)
        yield MINERS
        if all(terminated) or all(truncated):
            env.reset()


def rates(steps: Iterator[int]) -> Iterator[float]:
    next(steps)
    while True:
        began = time.process_time()
        done = sum(next(steps) for _ in range(STEPS))
        yield done / (time.process_time() - began)


def pogema_rates(python: str | Path) -> Iterator[float]:
    with Popen([python, __file__, "--pogema"], stdin=PIPE, stdout=PIPE, text=True) as process:
        while True:
            print(file=process.stdin, flush=True)
            yield float(process.stdout.readline())


def main(python: str | Path = POGEMA_PYTHON) -> None:
    if not Path(python).is_file():
        sys.exit(f"There is no {python}. Run `make bench`, or name a Python that has pogema.")
    trials = {"POGEMA": pogema_rates(python)}
    for kind in "raw", *TARGETS:
        trials[f"parallel_env, {kind}"] = rates(parallel(kind))
    for kind in TARGETS:
        trials[f"vector_env, {kind}"] = rates(vector(kind))
    # Taking turns gives each the same share of a busy machine.
    rounds = [[next(each) for each in trials.values()] for _ in range(ROUNDS)]
    medians = dict(zip(trials, np.median(rounds, axis=0), strict=True))
    print(f"{'':<22}{'Agent-steps/s':>14}{'x POGEMA':>10}{'x raw':>8}{'x same':>8}")
    for name, rate in medians.items():
        line = f"{name:<22}{rate:>14,.0f}{rate / medians['POGEMA']:>10.1f}"
        line += f"{rate / medians['parallel_env, raw']:>8.1f}"
        if name.startswith("vector"):
            line += f"{rate / medians[name.replace('vector', 'parallel')]:>8.0f}"
        print(line)
    print("Raw is parallel_env at its quickest, and same is it with the same observations.")
    print("Targets: {flat} times parallel_env with flat, {memory} with memory.".format(**TARGETS))


if __name__ == "__main__":
    if sys.argv[1:] == ["--pogema"]:
        for _, rate in zip(sys.stdin, rates(pogema()), strict=False):
            print(rate, flush=True)
    else:
        main(*sys.argv[1:2])
