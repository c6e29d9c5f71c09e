"""Duels: each house team against the one below, or the crew against a strategy's file.

python -m benchmarks.slope [DUELS [file.py:Name]]

The house plays on a new ladder's terms, and a file on those of a ladder from before 0.3.
"""

import sys
from itertools import pairwise
from multiprocessing import Pool
from statistics import fmean

from diamondmine.arena.analysis.sparring import Course, course_of
from diamondmine.arena.play.headless import play, set_up_teams
from diamondmine.client.strategy_files import load_strategy
from diamondmine.server.ladder.ratings import HOUSE
from diamondmine.server.ladder.settings import FirstSettings, LadderSettings

# Above the seeds that any weight was fitted on.
FIRST_SEED = 2_000_000


def duel(names: tuple[str, str], course: Course, seed: int) -> tuple[float, int, int]:
    """The first's share of the win, and what each mined."""
    mine, rosters = set_up_teams("ab", course.terms(seed))
    result = play(mine, zip(map(load_strategy, names), rosters, strict=True))
    a, b = sorted(result["teams"], key=lambda team: team["team"])
    return (1 + (a["rank"] < b["rank"]) - (a["rank"] > b["rank"])) / 2, a["mined"], b["mined"]


def main(duels: str = "200", rival: str | None = None) -> None:
    course = course_of((FirstSettings() if rival else LadderSettings()).terms)
    with Pool() as pool:
        for names in [("crew", rival)] if rival else pairwise(list(HOUSE)[:-1]):
            games = [(names, course, FIRST_SEED + number) for number in range(int(duels))]
            won, mined, theirs = map(fmean, zip(*pool.starmap(duel, games), strict=True))
            print(
                f"{names[0]} beats {names[1]} in {won:.0%}, and mines {mined:.1f} to {theirs:.1f}",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
