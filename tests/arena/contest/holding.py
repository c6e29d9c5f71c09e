"""Contests played in this process, one game after another."""

import json

from diamondmine.arena.contest.originals import play_original
from diamondmine.arena.contest.report import report_of
from diamondmine.arena.contest.results import open_results
from diamondmine.arena.contest.running import Contest
from diamondmine.arena.marking.plan import read_plan


def hold(folder, entrants, settings="seeds = [1]", again=(), retry_faults=False, compare=False):
    """The report, and who played. Only to `compare` are the bots that anyone has played too."""
    usual = (
        []
        if "wumpus" in settings or "[[marks]]" in settings
        else ['mazes = ["first-shift"]', "minutes = 1"]
    )
    lines = [*usual[("mazes" in settings) :], settings, "[entrants]"]
    for name, fields in entrants.items():
        lines += [f"{json.dumps(name)}.{key} = {json.dumps(v)}" for key, v in fields.items()]
    (folder / "contest.toml").write_text("\n".join(lines))
    plan, players = read_plan(folder / "contest.toml", print), []

    def noting(work, jobs, lost):
        players.extend(e.name for job in jobs for e in getattr(job, "entrants", ()) if e.name)
        return map(work, jobs)

    def local(work, jobs, lost):
        return map(work, jobs if compare or work is not play_original else [])

    with open_results(folder / "results") as results, Contest(plan, results) as contest:
        contest.bring_up_to_date(local, noting, set(again), retry_faults)
        return report_of(plan, results), players


def score(report, name):
    return report.games[name]["first-shift", 1].score
