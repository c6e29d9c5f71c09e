"""Each built-in strategy, with ample time and with too little.

python -m benchmarks.strategies [SUITE [SEEDS [STRATEGY...]]]

SUITE is a folder of mazes with a par.tsv (maze, miners, par_steps, map_steps), or - for none.
Without one, the bundled and some generated mazes are played, and par is the crew's own time.
"""

import csv
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, geometric_mean

from diamondmine.arena.headless import play, set_up
from diamondmine.client.bots.catalog import BUILT_IN
from diamondmine.mazes import KINDS, Maze, bundled_mazes, generate_maze, load_maze
from diamondmine.protocol import DEFAULT_STEP_DELAY_MS

STEPS_A_MINUTE = 60_000 / DEFAULT_STEP_DELAY_MS
# Ample time, as a multiple of par; and tight time, where no suite gives it.
AMPLE = 3
TIGHT = 0.8


@dataclass(frozen=True)
class Course:
    name: str
    maze: Maze
    miners: int
    par_steps: float
    tight_steps: float


@dataclass(frozen=True)
class Score:
    """Means over the seeds: the steps taken, and the shares mined and out."""

    steps: float
    mined: float
    out: float


def score(maze: Maze, miners: int, strategy: str, steps: float, seeds: int) -> Score:
    mines = [set_up(maze, [None] * miners, seed, steps / STEPS_A_MINUTE) for seed in range(seeds)]
    results = [play(mine, [(BUILT_IN[strategy], mine.miners)]) for mine in mines]
    return Score(
        geometric_mean(result["elapsed_ms"] / DEFAULT_STEP_DELAY_MS for result in results),
        fmean(result["mined"] / maze.diamonds if maze.diamonds else 1 for result in results),
        fmean(result["out"] / miners for result in results),
    )


def suite_courses(folder: Path) -> list[Course]:
    with (folder / "par.tsv").open(encoding="utf-8") as table:
        return [
            Course(
                Path(row["maze"]).stem,
                load_maze(str(folder / row["maze"])),
                int(row["miners"]),
                int(row["par_steps"]),
                int(row["map_steps"]),
            )
            for row in csv.DictReader(table, delimiter="\t")
        ]


def own_courses(seeds: int) -> list[Course]:
    mazes = {name: load_maze(name) for name in bundled_mazes()}
    mazes |= {kind: generate_maze(kind, 25, 25, seed=1) for kind in KINDS}
    courses = []
    for name, maze in mazes.items():
        if maze.width * maze.height <= 1000:
            miners = min(8, maze.empty_cells // 10 + 1)
            par = score(maze, miners, "crew", 60 * STEPS_A_MINUTE, seeds).steps
            courses.append(Course(name, maze, miners, par, TIGHT * par))
    return courses


def print_row(name: str, pace: float, ample: Score, tight: Score) -> None:
    shares = (ample.mined, ample.out, tight.mined, tight.out)
    print(f"  {name:24}{pace:8.2f}" + "".join(f"{share:8.0%}" for share in shares), flush=True)


def mean(scores: list[Score]) -> Score:
    return Score(0, fmean(s.mined for s in scores), fmean(s.out for s in scores))


def main(suite: str = "-", seeds: str = "1", *strategies: str) -> None:
    count = int(seeds)
    courses = own_courses(count) if suite == "-" else suite_courses(Path(suite))
    print(f"Ample time is {AMPLE} times par, so that is the most that the first column can be.")
    for strategy in strategies or BUILT_IN:
        print(f"\n{strategy:26}{'of par':>8}{'mined':>8}{'out':>8}{'tight':>8}{'out':>8}")
        paces, amples, tights = [], [], []
        for course in courses:
            game = course.maze, course.miners, strategy
            amples.append(score(*game, AMPLE * course.par_steps, count))
            tights.append(score(*game, course.tight_steps, count))
            paces.append(amples[-1].steps / course.par_steps)
            print_row(course.name, paces[-1], amples[-1], tights[-1])
        print_row("all", geometric_mean(paces), mean(amples), mean(tights))


if __name__ == "__main__":
    main(*sys.argv[1:])
