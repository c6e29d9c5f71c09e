"""The crew as threads over TCP on the real clock, against the same game on lockstep.

python -m benchmarks.real_clock [SUITE [SEEDS]]

SUITE is as for benchmarks.strategies. Each game takes its real time, some 20 seconds.
"""

import json
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

from benchmarks.strategies import Course, own_courses, suite_courses
from diamondmine.arena.play.headless import play, set_up
from diamondmine.client.bots.crew.mind import Crew
from diamondmine.mazes import write_maze
from diamondmine.protocol.replies import MineResult

STEP_DELAY_MS = 20
MINUTES = 10


def live(course: Course, seed: int) -> MineResult:
    with TemporaryDirectory() as folder:
        maze = Path(folder, "maze.xml")
        maze.write_text(write_maze(course.maze), encoding="utf-8")
        options = f"--miners {course.miners} --step-delay {STEP_DELAY_MS} --minutes {MINUTES}"
        command = f"-m diamondmine.client play mine --json --seed {seed} {options} --maze".split()
        result: MineResult = json.loads(subprocess.check_output([sys.executable, *command, maze]))
    return result


def lockstep(course: Course, seed: int) -> MineResult:
    mine = set_up(course.maze, [None] * course.miners, seed, MINUTES, STEP_DELAY_MS)
    return play(mine, [(Crew, mine.miners)])


def main(suite: str = "-", seeds: str = "1") -> None:
    print(f"{'':26}{'of lockstep':>12}{'mined':>8}{'out':>8}")
    ratios = []
    for course in own_courses(1) if suite == "-" else suite_courses(Path(suite)):
        for seed in range(int(seeds)):
            result = live(course, seed)
            ratios.append(result["elapsed_ms"] / lockstep(course, seed)["elapsed_ms"])
            shares = result["mined"] / course.maze.diamonds, result["out"] / course.miners
            row = f"  {course.name:24}{ratios[-1]:12.2f}"
            print(row + "".join(f"{share:8.0%}" for share in shares), flush=True)
    print(f"  {'all':24}{geometric_mean(ratios):12.2f}, at most 1.15 wanted")


if __name__ == "__main__":
    main(*sys.argv[1:])
