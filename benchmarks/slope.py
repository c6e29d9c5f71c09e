"""Duels: each house team against the one below, or the crew against a strategy's file.

python -m benchmarks.slope [DUELS [file.py:Name]]

They are played on a new ladder's terms.
"""

import sys
from collections.abc import Iterable
from itertools import pairwise
from multiprocessing import Pool
from statistics import fmean

from diamondmine.arena.analysis.sparring import course_of
from diamondmine.arena.play.headless import play, set_up_teams
from diamondmine.client.strategy import MakeStrategy
from diamondmine.client.strategy_files import load_strategy
from diamondmine.server.ladder.ratings import HOUSE
from diamondmine.server.ladder.settings import LadderSettings

# Above the seeds that any weight was fitted on.
FIRST_SEED = 2_000_000
COURSE = course_of(LadderSettings().terms)


def duel(teams: Iterable[MakeStrategy], seed: int) -> tuple[float, int, int]:
    """Returns the first team's share of the win, and what each carried out."""
    mine, rosters = set_up_teams("ab", COURSE.terms(seed))
    result = play(mine, zip(teams, rosters, strict=True))
    a, b = sorted(result["teams"], key=lambda team: team["team"])
    share = (1 + (a["rank"] < b["rank"]) - (a["rank"] > b["rank"])) / 2
    return share, a["carried_out"], b["carried_out"]


def named_duel(names: tuple[str, str], seed: int) -> tuple[float, int, int]:
    return duel(map(load_strategy, names), seed)


def main(duels: str = "200", rival: str | None = None) -> None:
    with Pool() as pool:
        for names in [("crew", rival)] if rival else pairwise(list(HOUSE)[:-1]):
            games = [(names, FIRST_SEED + number) for number in range(int(duels))]
            won, ours, theirs = map(fmean, zip(*pool.starmap(named_duel, games), strict=True))
            print(
                f"{names[0]} beats {names[1]} in {won:.0%}, "
                f"and carries out {ours:.1f} to {theirs:.1f}",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
