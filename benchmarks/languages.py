"""The CPU that `mine-arena run --bot` takes for each starter, with its build, against Python's."""

import os
import subprocess
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.marking import ARENA
from benchmarks.server import report
from diamondmine.arena.hand_ins.starters import LANGUAGES

SEEDS = range(1, 12)


def cpu_seconds(folder: str, *words: str) -> float:
    before = sum(os.times()[2:4])
    subprocess.run([ARENA, *words], cwd=folder, check=True, capture_output=True)
    return sum(os.times()[2:4]) - before


def main() -> None:
    times: dict[str, list[float]] = {language: [] for language in LANGUAGES}
    with TemporaryDirectory() as folder:
        for language in LANGUAGES:
            cpu_seconds(folder, "new", language, language)
        for seed in SEEDS:
            for language, own in times.items():
                own.append(cpu_seconds(folder, "run", "--bot", language, "--seed", str(seed)))
    python = median(times.pop("python"))
    for language, own in times.items():
        report(f"The starter in {language}, against Python's", median(own), python, "s", 2)


if __name__ == "__main__":
    main()
