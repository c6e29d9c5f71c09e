"""`fast_forward` and the details of a long walk, against a list of tuples and a Counter.

python -m benchmarks.walk [STEPS]
"""

import resource
import sys
import time
from collections import Counter
from collections.abc import Callable
from multiprocessing import get_context
from random import Random

from diamondmine.server.games.walk import Direction, DrunkWalker

STEPS = 10_000_000


def library(steps: int) -> int:
    walker = DrunkWalker(seed=1)
    walker.fast_forward(steps)
    return len(walker.details().repeats)


def tuples_and_counter(steps: int) -> int:
    choose, offsets = Random(1).choice, [direction.offset for direction in Direction]
    avenue = street = 0
    history = []
    for _ in range(steps):
        avenues, streets = choose(offsets)
        avenue += avenues
        street += streets
        history.append((avenue, street))
    visits = Counter(history)
    return len(sorted((*where, count) for where, count in visits.items() if count > 1))


def measure(walk: Callable[[int], int], steps: int) -> tuple[float, float, int]:
    """CPU seconds, this process's peak memory in MB, and the number of repeats."""
    began = time.process_time()
    repeats = walk(steps)
    seconds = time.process_time() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024), repeats


def main(steps: int = STEPS) -> None:
    print(f"{steps:,} steps and their details")
    figures = []
    for name, walk in ("DrunkWalker", library), ("tuples and Counter", tuples_and_counter):
        # A process each, since peak memory never falls.
        with get_context("spawn").Pool(1) as pool:
            seconds, megabytes, repeats = pool.apply(measure, (walk, steps))
        print(f"  {name:<20}{seconds:7.2f} s{megabytes:8.0f} MB{repeats:12,} repeats")
        figures.append((seconds, megabytes))
    (seconds, megabytes), (plain_seconds, plain_megabytes) = figures
    print(f"Speed: {plain_seconds / seconds:.1f} times the baseline (target: at least 5)")
    print(f"Memory: {megabytes / plain_megabytes:.2f} of the baseline (target: at most 0.25)")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]))
