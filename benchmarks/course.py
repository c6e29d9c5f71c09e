"""How collecting and reporting grow from 30 entrants to 300, in CPU time.

Six games are played once, and then stand for every entrant's.
"""

import time
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.server import report
from diamondmine.arena.collect.collecting import CONTEST, collect
from diamondmine.arena.contest.report import report_of
from diamondmine.arena.contest.results import open_results
from diamondmine.arena.contest.running import Contest
from diamondmine.arena.hand_ins.starters import folder_files
from diamondmine.arena.marking import jobs
from diamondmine.arena.marking.plan import read_plan
from diamondmine.arena.reports.feedback import feedback_pages
from diamondmine.arena.reports.page import as_page
from diamondmine.arena.reports.tables import as_csv, as_document, as_table

_played: dict[tuple[str, int], jobs.Played] = {}


def canned(work: Callable[[Any], Any], games: Sequence[Any], lost: object) -> Iterator[Any]:
    for number, game in enumerate(games):
        if work is not jobs.play or not game.entrants[0].name:
            yield work(game)
            continue
        if (key := (game.maze, game.terms.seed)) not in _played:
            _played[key] = work(game)
        (score,) = _played[key].scores.values()
        scores = {game.entrants[0].name: replace(score, carried_out=number * 7 % 41)}
        yield replace(_played[key], game=game, scores=scores)


def timed(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def costs(count: int, folder: Path) -> tuple[float, float]:
    with zipfile.ZipFile(folder / "download.zip", "w", zipfile.ZIP_DEFLATED) as download:
        for number in range(count):
            for name, text in folder_files("python", "mine").items():
                download.writestr(f"Student {number}_{number}_assignsubmission_file_/{name}", text)
    outs = (folder / f"out{turn}" for turn in range(3))
    collecting = min(
        timed(lambda: collect(folder / "download.zip", next(outs), 2**20)) for _ in "123"
    )
    file = folder / "out0" / CONTEST
    file.write_text(file.read_text().replace("skills = true", "").replace(', "braid"', ""))
    plan = read_plan(file, print)
    with open_results(folder / "results") as results, Contest(plan, results) as contest:
        contest.bring_up_to_date(canned, canned, set(), False)

    def write_reports() -> None:
        with open_results(folder / "results") as results:
            finished = report_of(read_plan(file, print), results)
        for write in (as_table, as_document, as_csv, as_page):
            write(finished)
        assert len(list(feedback_pages(finished, show_mazes=True))) == count

    return collecting, timed(write_reports)


def main() -> None:
    with TemporaryDirectory() as few, TemporaryDirectory() as many:
        small, large = costs(30, Path(few)), costs(300, Path(many))
    for what, ours, baseline in zip(("Collecting", "Reporting"), large, small, strict=True):
        report(f"{what} 300 entrants, against 30", ours, baseline, "s", 12)


if __name__ == "__main__":
    main()
