"""How collecting and reporting grow from 30 entrants to 300, in CPU time.

Six games are played once, and then stand for every entrant's.
"""

import time
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.server import report
from diamondmine.arena.collect.collecting import CONTEST, collect
from diamondmine.arena.contest.ledger import Ledger
from diamondmine.arena.contest.plan import read_plan
from diamondmine.arena.contest.report import Report, report_of
from diamondmine.arena.contest.results import open_results
from diamondmine.arena.contest.running import bring_up_to_date
from diamondmine.arena.hand_ins.starters import folder_files
from diamondmine.arena.marking.games import Job, Played
from diamondmine.arena.reports.feedback import feedback_pages
from diamondmine.arena.reports.page import as_page
from diamondmine.arena.reports.tables import as_csv, as_document, as_table
from diamondmine.system.workers import Workers


class Canned(Workers):
    """Plays each game once, and gives every entrant that game with a haul of its own."""

    def __init__(self) -> None:
        self._played: dict[tuple[str, int], Played] = {}
        self._hauls = (number * 7 % 41 for number in count())

    def do(self, work: Callable[[Any], Any], jobs: Sequence[Any], lost: object) -> Iterator[Any]:
        for job in jobs:
            if not isinstance(job, Job) or "crew" in job.teams:
                yield job, work(job)
                continue
            played = self._played[job.fixture] = self._played.get(job.fixture) or work(job)
            (score,) = played.scores.values()
            scores = dict.fromkeys(job.teams, replace(score, carried_out=next(self._hauls)))
            yield job, replace(played, scores=scores)


def timed(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def costs(entrants: int, folder: Path) -> tuple[float, float]:
    with zipfile.ZipFile(folder / "download.zip", "w", zipfile.ZIP_DEFLATED) as download:
        for number in range(entrants):
            for name, text in folder_files("python", "mine").items():
                download.writestr(f"Student {number}_{number}_assignsubmission_file_/{name}", text)
    outs = (folder / f"out{turn}" for turn in range(3))
    collecting = min(
        timed(lambda: collect(folder / "download.zip", next(outs), 2**20)) for _ in "123"
    )
    file = folder / "out0" / CONTEST
    file.write_text(file.read_text().replace("skills = true", "").replace(', "braid"', ""))

    def finish() -> Report:
        plan = read_plan(file, print)
        with open_results(folder / "results") as results:
            return report_of(plan, results, bring_up_to_date(Ledger(plan, results), Canned()))

    finish()

    def write_reports() -> None:
        finished = finish()
        for write in (as_table, as_document, as_csv, as_page):
            write(finished)
        assert len(list(feedback_pages(finished, show_mazes=True))) == entrants

    return collecting, timed(write_reports)


def main() -> None:
    with TemporaryDirectory() as few, TemporaryDirectory() as many:
        small, large = costs(30, Path(few)), costs(300, Path(many))
    for what, ours, baseline in zip(("Collecting", "Reporting"), large, small, strict=True):
        report(f"{what} 300 entrants, against 30", ours, baseline, "s", 12)


if __name__ == "__main__":
    main()
