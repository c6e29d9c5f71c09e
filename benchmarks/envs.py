"""Agent-steps a second of the learning environments on one core, beside POGEMA. Needs `bench`.

Every environment gets random actions that were drawn beforehand, and its resets are counted in.
POGEMA pins an old Gymnasium, so it runs under a Python of its own, which `make bench` sets up.
With the Python of an earlier release, it also times that release's environments.

python -m benchmarks.envs [POGEMA'S PYTHON [AN EARLIER RELEASE'S PYTHON]]
"""

import sys
import time
from collections.abc import Iterator
from functools import partial
from itertools import cycle
from pathlib import Path
from subprocess import PIPE, Popen

import numpy as np

ROUNDS = 5
MINES, MINERS = 1024, 4
# A whole episode, so that each round has its share of resets.
STEPS = 3000
TARGETS = {"flat": 80, "memory": 25}
# What `team` with two teams may cost for each agent-step, against `memory` with one.
TEAM_TARGET = 1.5
POGEMA_PYTHON = Path(__file__).parents[1] / ".venv" / "pogema" / "bin" / "python"


def draws(actions: int, agents: int) -> np.ndarray:
    return np.random.default_rng(1).integers(actions, size=(997, agents))


def parallel(observation: str, **settings: int) -> Iterator[int]:
    """Takes a step each time, and gives how many agents acted in it."""
    from diamondmine.arena.envs import mine_v0

    env = mine_v0.parallel_env("rooms", MINERS, observation=observation, **settings)
    env.reset(seed=1)
    rows = draws(len(mine_v0.Action), len(env.possible_agents))
    for actions in cycle([dict(zip(env.possible_agents, row, strict=True)) for row in rows]):
        yield len(env.step(actions)[0])
        if not env.agents:
            env.reset()


def vector(observation: str, **settings: int) -> Iterator[int]:
    """The slot of a miner who has left does not count."""
    from diamondmine.arena.envs import mine_v0

    mines = MINES // settings.get("teams", 1)
    env = mine_v0.vector_env(mines, "rooms", MINERS, observation=observation, **settings)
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


ONE_TEAM = {
    **{f"parallel_env, {kind}": partial(parallel, kind) for kind in ("raw", *TARGETS)},
    **{f"vector_env, {kind}": partial(vector, kind) for kind in TARGETS},
}
TWO_TEAMS = {
    "parallel_env, team": partial(parallel, "team", teams=2),
    "vector_env, team": partial(vector, "team", teams=2),
}
TRIALS = {"POGEMA": pogema, **ONE_TEAM, **TWO_TEAMS}


def rates_under(python: str | Path, trial: str) -> Iterator[float]:
    command = [python, __file__, "--trial", trial]
    with Popen(command, stdin=PIPE, stdout=PIPE, text=True) as process:
        while True:
            print(file=process.stdin, flush=True)
            yield float(process.stdout.readline())


def main(pogema_python: str | Path = POGEMA_PYTHON, earlier_python: str | None = None) -> None:
    if not Path(pogema_python).is_file():
        sys.exit(f"There is no {pogema_python}. Run `make bench`, or name a Python with pogema.")
    trials = {"POGEMA": rates_under(pogema_python, "POGEMA")}
    for name in ONE_TEAM | TWO_TEAMS:
        trials[name] = rates_under(sys.executable, name)
        if earlier_python and name in ONE_TEAM:
            trials[f"{name}, earlier"] = rates_under(earlier_python, name)
    # Taking turns gives each the same share of a busy machine.
    rounds = [[next(each) for each in trials.values()] for _ in range(ROUNDS)]
    report(dict(zip(trials, np.median(rounds, axis=0), strict=True)))


def report(medians: dict[str, float]) -> None:
    print(
        f"{'':<22}{'Agent-steps/s':>14}{'x POGEMA':>10}{'x raw':>8}{'x same':>8}{'x earlier':>11}"
    )
    for name in TRIALS:
        rate = medians[name]
        line = f"{name:<22}{rate:>14,.0f}{rate / medians['POGEMA']:>10.1f}"
        line += f"{rate / medians['parallel_env, raw']:>8.1f}"
        line += f"{rate / medians[name.replace('vector', 'parallel')]:>8.0f}"
        if earlier := medians.get(f"{name}, earlier"):
            line += f"{rate / earlier:>11.2f}"
        print(line)
    print("Raw is parallel_env at its quickest, and same is it with the same observations.")
    print("Targets: {flat} times parallel_env with flat, {memory} with memory.".format(**TARGETS))
    for name in TWO_TEAMS:
        cost = medians[name.replace("team", "memory")] / medians[name]
        print(f"{name}, with two teams: {cost:.2f} times memory's cost. Target: {TEAM_TARGET}.")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--trial"]:
        for _, rate in zip(sys.stdin, rates(TRIALS[sys.argv[2]]()), strict=False):
            print(rate, flush=True)
    else:
        main(*sys.argv[1:3])
