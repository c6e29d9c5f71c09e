"""Contests played in this process, one game after another."""

import json

from diamondmine.arena.contest.ledger import Ledger
from diamondmine.arena.contest.plan import read_plan
from diamondmine.arena.contest.report import report_of
from diamondmine.arena.contest.results import open_results
from diamondmine.arena.contest.running import bring_up_to_date
from diamondmine.system.workers import Workers


def hold(folder, entrants, settings="seeds = [1]", again=(), retry_faults=False):
    """The report, and who played. There is no sandbox unless the settings ask for one."""
    lines = [] if "sandbox" in settings else ["sandbox = false"]
    if "wumpus" not in settings and "[[marks]]" not in settings:
        lines += (
            ["minutes = 1"] if "mazes" in settings else ['mazes = ["first-shift"]', "minutes = 1"]
        )
    lines += [settings, "[entrants]"]
    for name, fields in entrants.items():
        lines += [f"{json.dumps(name)}.{key} = {json.dumps(v)}" for key, v in fields.items()]
    (folder / "contest.toml").write_text("\n".join(lines))
    return hold_file(folder / "contest.toml", folder / "results", again, retry_faults)


def hold_file(file, results_folder, again=(), retry_faults=False, workers=None):
    plan = read_plan(file, print)
    with open_results(results_folder) as results:
        ledger = Ledger(plan, results, set(again), retry_faults)
        report = report_of(plan, results, bring_up_to_date(ledger, workers or Workers()))
    return report, [name for names in ledger.played for name in names]


def score(report, name):
    return report.games(name)["first-shift", 1].score
