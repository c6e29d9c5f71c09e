"""Which terms tell `crew` from a crew that idles a tenth of its steps, for the least CPU time."""

import sys
import time
from itertools import product
from multiprocessing import Pool
from statistics import mean, variance

from benchmarks.heats import idler
from diamondmine.arena.analysis.sparring import Course
from diamondmine.arena.play.headless import play, set_up_teams
from diamondmine.client.bots.crew.mind import Crew
from diamondmine.mazes import KINDS
from diamondmine.mazes.generating import Size

# Width, height, diamonds, miners and minutes. The first are those of a ladder from before 0.3.
CANDIDATES = [
    (21, 15, 39, 3, 2),
    (21, 15, 39, 3, 0.5),
    (21, 15, 78, 3, 1),
    (25, 17, "35%", 3, 1),
    (25, 17, 106, 3, 1),
    (27, 19, 128, 3, 1),
    (31, 21, 162, 3, 1),
]


def heat(course: Course, seed: int) -> tuple[float, float, bool]:
    """Two crews meet two idlers: the crews' lead in places, CPU time, and if diamonds are left."""
    start = time.process_time()
    teams = {"a": Crew, "b": idler(0.1, f"b{seed}"), "c": idler(0.1, f"c{seed}"), "d": Crew}
    mine, rosters = set_up_teams(teams, course.terms(seed))
    result = play(mine, zip(teams.values(), rosters, strict=True))
    ranks = {team["team"]: team["rank"] for team in result["teams"]}
    lead = mean((ranks[x] < ranks[y]) - (ranks[x] > ranks[y]) for x, y in product("ad", "bc"))
    return lead, time.process_time() - start, result["mined"] < result["diamonds"]


def main() -> None:
    count = int(sys.argv[1]) if sys.argv[1:] and sys.argv[1].isdecimal() else 100
    with Pool() as pool:
        for *size, miners, minutes in CANDIDATES:
            course = Course(KINDS, Size(*size), miners, minutes)
            leads, costs, left = zip(
                *pool.starmap(heat, [(course, seed) for seed in range(count)]), strict=True
            )
            # So many put the lead two standard errors from 0.
            needed = 4 * variance(leads) / mean(leads) ** 2
            print(
                f"{size[0]}x{size[1]}, {size[2]} diamonds, {miners} miners, {minutes} min: "
                f"the crew wins {(1 + mean(leads)) / 2:.0%}; {needed:.0f} heats and "
                f"{needed * mean(costs):.1f} s of CPU tell; diamonds are left in {mean(left):.0%}",
                flush=True,
            )


if __name__ == "__main__":
    main()
