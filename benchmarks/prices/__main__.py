"""The rounds of the fit. The package's docstring tells how it works."""

import json
import sys
import time
from collections import defaultdict
from multiprocessing import Pool
from multiprocessing.pool import AsyncResult
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.prices.critic import Critic
from benchmarks.prices.games import Pay
from benchmarks.prices.policy import Policy
from benchmarks.prices.trainee import Choices, Episode, episodes
from diamondmine.client.bots.crew.prices import FILE, Network, Weights
from diamondmine.system.pool import cores

ROUNDS = 700
JOBS_A_ROUND = 6
GAMES_A_JOB = 10
# The critic learns alone for so many rounds. Both learn at half the pace after so many.
WARM_UP = 8
SLOWING = 250
CRITIC_BATCHES = 60
STEPS_A_ROUND = 6
REPORT_ROUNDS = 20

NO_CORRECTION: Weights = {"situation": {}, "offer": {}}


def job(weights: Weights, name: str) -> list[Episode]:
    network = Network(weights)
    return [each for game in range(GAMES_A_JOB) for each in episodes(network, f"{name} {game}")]


def joined(played: list[Episode]) -> Choices:
    return Choices(*map(np.concatenate, zip(*(each.choices for each in played), strict=True)))


def write(weights: Weights, file: Path) -> None:
    """Writes a line for each fact."""
    file.write_text(json.dumps(weights, separators=(",", ":")).replace("]],", "]],\n") + "\n")


def fit(seed: int, rounds: int, file: Path) -> None:
    """Writes the weights at every report. They are those of a fit with just so many rounds."""
    chance, weights = np.random.default_rng(seed), NO_CORRECTION
    pay: defaultdict[Pay, list[float]] = defaultdict(list)
    began = time.monotonic()
    with Pool(cores()) as pool:

        def begin(number: int) -> AsyncResult:
            jobs = [(weights, f"prices {seed} {number} {n}") for n in range(JOBS_A_ROUND)]
            return pool.starmap_async(job, jobs, chunksize=1)

        # The next round is played while this one is learned from, so that no core stands idle.
        playing = begin(0)
        for done in range(rounds):
            results, playing = playing, begin(done + 1)
            played = [each for part in results.get() for each in part]
            if not done:
                critic = Critic(played[0].moments.inputs.shape[1], chance)
                policy = Policy(joined(played), chance)
            pace = 1 / (1 + done / SLOWING)
            advantages = []
            for each in played:
                advantages.append(critic.advantages(each.moments)[each.before])
                pay[each.pay].append(each.earned / (each.diamonds or 1))
            critic.learn(CRITIC_BATCHES, pace)
            if done >= WARM_UP:
                for step in range(STEPS_A_ROUND):
                    some = slice(step, None, STEPS_A_ROUND)
                    policy.learn(joined(played[some]), np.concatenate(advantages[some]), pace)
                weights = policy.weights(played[0].names, settled=False)
            if (done + 1) % REPORT_ROUNDS == 0 or done + 1 == rounds:
                write(policy.weights(played[0].names, settled=True), file)
                means = ", ".join(f"{fmean(pay[kind]):.3f}" for kind in sorted(pay))
                minutes = (time.monotonic() - began) / 60
                print(f"Round {done + 1}, {minutes:.1f} min. Pay a diamond: {means}", flush=True)
                pay.clear()


def main(seed: str = "0", rounds: str = str(ROUNDS), file: str = str(FILE)) -> None:
    fit(int(seed), int(rounds), Path(file))


if __name__ == "__main__":
    main(*sys.argv[1:])
