"""Each built-in strategy, with ample time and with too little.

python -m benchmarks.strategies [SUITE [SEEDS [STRATEGY...]]]

SUITE is a folder of mazes with a par.tsv (maze, miners, par_steps, map_steps), or - for none.
Without one, the bundled and some generated mazes are played, par is the crew's own time, and the
longest countdown is 0.8 of that. With one strategy named, each maze has a line of its own.
"""

import csv
import sys
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from statistics import fmean, geometric_mean

from diamondmine.arena.play.headless import play, set_up
from diamondmine.client.bots.catalog import BUILT_IN
from diamondmine.mazes import KINDS, Maze, bundled_mazes, generate_maze, load_maze
from diamondmine.protocol import DEFAULT_STEP_DELAY_MS

STEPS_A_MINUTE = 60_000 / DEFAULT_STEP_DELAY_MS
# Ample time, as a multiple of par; and tight time, where no suite gives it.
AMPLE = 3
TIGHT = 0.8
COUNTDOWNS = ("quarter of par", "half of par", "tight", f"{AMPLE} times par")


@dataclass(frozen=True)
class Course:
    name: str
    maze: Maze
    miners: int
    par_steps: float
    tight_steps: float

    @property
    def countdowns(self) -> tuple[float, ...]:
        return self.par_steps // 4, self.par_steps // 2, self.tight_steps, AMPLE * self.par_steps


@dataclass(frozen=True)
class Score:
    """Means over the seeds: the steps taken, and the shares mined, out and carried out."""

    steps: float
    mined: float
    out: float
    carried: float


def score(maze: Maze, miners: int, strategy: str, steps: float, seeds: int) -> Score:
    mines = [set_up(maze, [None] * miners, seed, steps / STEPS_A_MINUTE) for seed in range(seeds)]
    results = [play(mine, [(BUILT_IN[strategy], mine.miners)]) for mine in mines]
    return Score(
        geometric_mean(result["elapsed_ms"] / DEFAULT_STEP_DELAY_MS for result in results),
        fmean(result["mined"] / maze.diamonds if maze.diamonds else 1 for result in results),
        fmean(result["out"] / miners for result in results),
        fmean(result["carried_out"] / (maze.diamonds or 1) for result in results),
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


def print_row(name: str, scores: Sequence[Score], pace: float) -> None:
    shares = "".join(f"{s.mined:10.1%}{s.out:7.1%}{s.carried:7.1%}" for s in scores)
    print(f"{name:22}{shares}{pace:8.3f}", flush=True)


def mean(scores: Sequence[Score]) -> Score:
    return Score(*map(fmean, zip(*map(astuple, scores), strict=True)))


def main(suite: str = "-", seeds: str = "1", *strategies: str) -> None:
    count = int(seeds)
    courses = own_courses(count) if suite == "-" else suite_courses(Path(suite))
    print(f"{'Countdown':22}" + "".join(f"{name:>24}" for name in COUNTDOWNS) + f"{'time,':>8}")
    print(" " * 22 + f"{'mined, out, carried':>24}" * len(COUNTDOWNS) + f"{'of par':>8}")
    for strategy in strategies or BUILT_IN:
        rows, paces = [], []
        for course in courses:
            game = course.maze, course.miners, strategy
            rows.append([score(*game, steps, count) for steps in course.countdowns])
            paces.append(rows[-1][-1].steps / course.par_steps)
            if len(strategies) == 1:
                print_row(course.name, rows[-1], paces[-1])
        means = [mean(column) for column in zip(*rows, strict=True)]
        print_row(strategy, means, geometric_mean(paces))


if __name__ == "__main__":
    main(*sys.argv[1:])
