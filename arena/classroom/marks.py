"""Holds an assignment's whole contest, hidden parts too, and publishes the marks."""

from dataclasses import replace

import msgspec

from diamondmine.arena.classroom.points import machine_trouble, points_of
from diamondmine.arena.contest.entrants import Entrant
from diamondmine.arena.contest.ledger import Ledger
from diamondmine.arena.contest.plan import Plan
from diamondmine.arena.contest.report import Report, report_of
from diamondmine.arena.contest.running import bring_up_to_date
from diamondmine.arena.contest.standings import Standing
from diamondmine.arena.contest.uploads import Uploaded
from diamondmine.arena.marking.games import digest
from diamondmine.arena.reports.feedback import feedback_page
from diamondmine.arena.reports.remarks import remarks
from diamondmine.arena.reports.tables import as_csv
from diamondmine.protocol.classroom import FinalMark, MarkedGame
from diamondmine.protocol.errors import MineError
from diamondmine.server.classroom.posted import Posted
from diamondmine.server.classroom.published import OwnMark, Published, Table, page_of, read_record
from diamondmine.server.classroom.register import Roster, Student
from diamondmine.system.files import make_folder, write_file
from diamondmine.system.workers import Workers


def with_only(plan: Plan, marked: set[int]) -> Plan:
    """Returns the plan without the uploads whose public parts have yet to be played."""
    entrants = []
    for entrant in plan.entrants:
        uploads = tuple(upload for upload in entrant.uploads if upload.id in marked)
        if uploads or not entrant.uploads:
            entrants.append(replace(entrant, uploads=uploads))
    return replace(plan, entrants=tuple(entrants))


def publish_marks(
    posted: Posted, roster: Roster, ledger: Ledger, workers: Workers, basis: str
) -> None:
    """Publishes each student's mark, and then the table. Raises MineError if this machine fails."""
    outcomes = bring_up_to_date(ledger, workers)
    troubles = {
        name: trouble
        for name, own in outcomes.items()
        for outcome in own
        if (trouble := machine_trouble(outcome.marked))
    }
    report = report_of(ledger.plan, ledger.results, outcomes)
    published = Published(posted.folder)
    make_folder(published.folder)
    entrants = {
        entrant.name: entrant
        for entrant in report.plan.entrants
        if entrant.is_enrolled and entrant.name not in troubles
    }
    for standing in report.standings:
        if (entrant := entrants.get(standing.name)) and (
            student := roster.with_id(entrant.id or "")
        ):
            _publish_own(posted, report, student, entrant, standing)
    standings = [vars(standing) for standing in report.standings]
    table = Table(
        "" if troubles else basis, standings, [*remarks(report)], as_csv(report).decode("utf-8-sig")
    )
    write_file(published.table, msgspec.json.encode(table), overwrite=True)
    for name, trouble in troubles.items():
        raise MineError(f"{name}: {trouble}")


def _publish_own(
    posted: Posted, report: Report, student: Student, entrant: Entrant, standing: Standing
) -> None:
    file, games = Published(posted.folder).mark(student), report.games(entrant.name)
    # Pages are slow to draw, and another student's hand-in changes no more than the rank.
    unranked = replace(standing, rank=0, clear_of_next=None, could_rank=(0, 0), plays_like=None)
    page = digest([posted.terms, vars(unranked), [kept.id for kept in games.values()]])
    recordings = [kept.recording for kept in games.values()]
    basis = posted.basis_of_mark(student, entrant.uploads)
    own = OwnMark(basis, page, _final_mark(report, standing), recordings)
    before = read_record(file, OwnMark)
    if not (before and before.page == page):
        write_file(page_of(file), feedback_page(report, entrant, standing), overwrite=True)
    if own != before:
        write_file(file, msgspec.json.encode(own), overwrite=True)


def _final_mark(report: Report, standing: Standing) -> FinalMark:
    outcome = report.counting[standing.name]
    # Even after the release, what a bot printed in a hidden game could give that maze away.
    marked = outcome.marked.redacted({*report.plan.ranked})
    parts = {key: part.name for part in report.plan.parts for key in part.games}
    games: list[MarkedGame] = [
        {
            "part": parts.get(key),
            "maze": key[0],
            "seed": key[1],
            "fault": kept.score.account,
            "recorded": kept.recording is not None,
        }
        for key, kept in outcome.games.items()
    ]
    return {
        "mark": standing.mark,
        "version": standing.version if isinstance(outcome.version, Uploaded) else None,
        "parts": [*map(points_of, marked.parts)],
        "penalty": standing.penalty,
        "adjust": standing.adjust,
        "overridden": standing.overridden,
        "comment": standing.comment,
        "problem": marked.unplayed.reason if marked.unplayed else None,
        "games": games,
    }
