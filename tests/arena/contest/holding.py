"""Contests played in this process, one game after another."""

import json

from diamondmine.arena.contest.plan import read_plan
from diamondmine.arena.contest.reports.report import report_of
from diamondmine.arena.contest.results import open_results
from diamondmine.arena.contest.running import Contest
from tests.arena.arena_support import in_turn


def hold(folder, entrants, settings="seeds = [1]", again=(), retry_faults=False):
    """The report, and who played."""
    usual = [] if "wumpus" in settings else ['mazes = ["first-shift"]', "minutes = 1"]
    lines = [*usual[("mazes" in settings) :], settings, "[entrants]"]
    for name, fields in entrants.items():
        lines += [f"{json.dumps(name)}.{key} = {json.dumps(v)}" for key, v in fields.items()]
    (folder / "contest.toml").write_text("\n".join(lines))
    plan, players = read_plan(folder / "contest.toml", print), []

    def noting(work, jobs, lost):
        players.extend(e.name for job in jobs for e in getattr(job, "entrants", ()) if e.name)
        return map(work, jobs)

    with open_results(folder / "results") as results, Contest(plan, results) as contest:
        contest.bring_up_to_date(in_turn, noting, set(again), retry_faults)
        return report_of(plan, results, contest.originals()), players


def score(report, name):
    return report.games[name]["first-shift", 1].score
