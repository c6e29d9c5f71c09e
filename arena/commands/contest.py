"""`mine-arena contest`: plays every entrant through every maze and seed, and ranks them."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from itertools import count
from pathlib import Path

import click

from diamondmine.arena.contest.changes import changes, note_marks
from diamondmine.arena.contest.ledger import Ledger
from diamondmine.arena.contest.plan import Plan, read_plan
from diamondmine.arena.contest.report import Report, report_of
from diamondmine.arena.contest.results import LAST_RUN, Busy, Results, open_results
from diamondmine.arena.contest.running import bring_up_to_date
from diamondmine.arena.hand_ins.archives import zipped
from diamondmine.arena.reports import tables
from diamondmine.arena.reports.feedback import feedback_pages, site_names
from diamondmine.arena.reports.gradebook import Gradebook
from diamondmine.arena.reports.page import as_page
from diamondmine.commandline.command import print_json, warn
from diamondmine.commandline.options import json_option
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.text import counted
from diamondmine.system.files import check_writable, make_folder, write_file
from diamondmine.system.pool import cores
from diamondmine.system.workers import Workers, cluster_workers, local_workers

_PATH = click.Path(path_type=Path, readable=False)


@click.command()
@click.argument("file", metavar="FILE.toml", type=_PATH)
@click.option("--csv", type=_PATH, metavar="OUT", help="Write the standings for a spreadsheet.")
@click.option("--html", type=_PATH, metavar="OUT", help="Write a report with charts.")
@click.option(
    "--feedback",
    type=_PATH,
    metavar="DIR",
    help="Write a private page for each student. OUT.zip names them for the course's site.",
)
@click.option(
    "--gradebook",
    type=_PATH,
    metavar="SHEET.csv",
    help="Fill in Moodle's worksheet or Canvas's export, as SHEET-marked.csv.",
)
@click.option("--column", metavar="HEADING", help="The gradebook's column for the marks.")
@click.option("--show-mazes", is_flag=True, help="Let those pages show hidden and secret games.")
@click.option("-f", "--force", is_flag=True, help="Replace an OUT that this command did not write.")
@click.option(
    "--results",
    "folder",
    type=_PATH,
    metavar="DIR",
    help="Where results and recordings are kept. Default: FILE-results, beside the file.",
)
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, 1024),
    metavar="N",
    help="How many games at once. Default: one a core.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
@click.option("--again", multiple=True, metavar="NAME", help="Play this entrant's games afresh.")
@click.option("--retry-faults", is_flag=True, help="Play again each game that had a fault.")
@json_option
def contest(
    file: Path,
    csv: Path | None,
    html: Path | None,
    feedback: Path | None,
    gradebook: Path | None,
    column: str | None,
    show_mazes: bool,
    force: bool,
    folder: Path | None,
    jobs: int | None,
    scheduler: str | None,
    again: tuple[str, ...],
    retry_faults: bool,
    as_json: bool,
) -> None:
    """Mark an assignment, or rank entrants through mazes and seeds, alone or in heats.

    Each game is saved as it ends. The same command later goes on where it stopped, and plays again
    only what has changed. It ends with the marks that have changed. Entrants run in a sandbox,
    unless the file says sandbox = false.

    \b
    FILE.toml:
      mazes = ["warren", "finals/big.xml"]
      seeds = [1, 2, 3]
      miners = 4
      [[marks]]
      name = "Tools"
      points = 10
      skill = "tools"
      [entrants]
      crew = { strategy = "crew" }
      ada = { command = ["java", "Miner"], directory = "ada", build = ["javac", "Miner.java"] }
      bob = { directory = "bob" }    # it has a bot.toml

    \b
    Examples:
      mine-arena contest contest.toml --html report.html --csv marks.csv --feedback pages
      mine-arena contest contest.toml --gradebook grades.csv --feedback feedback.zip
      mine-arena contest contest.toml --scheduler tcp://lab-1:8786
    """
    plan = read_plan(file, warn)
    if strangers := set(again) - {entrant.name for entrant in plan.entrants}:
        raise BadInput(f"{file} has no entrant {min(strangers)!r}")
    if column and not gradebook:
        raise BadInput("--column is for --gradebook")
    if gradebook and not plan.parts:
        raise BadInput(f"{file} has no [[marks]], so there are none for the gradebook")
    sheet = Gradebook(gradebook, column, plan.title) if gradebook else None
    packet = feedback if feedback and feedback.suffix == ".zip" and not feedback.is_dir() else None
    if not scheduler:
        plan.check_machine()
    with _results(plan, folder or file.with_name(f"{file.stem}-results")) as results:
        for out in filter(None, (csv, html, packet, sheet.marked if sheet else None)):
            check_writable(out, overwrite=force or results.wrote(out))
        if feedback and not packet:
            make_folder(feedback)
        # A group's games are kept under the name of whoever sent its hand-in.
        senders = (it.sender for one in plan.entrants if one.name in again for it in one.uploads)
        ledger = Ledger(plan, results, {*again, *senders}, retry_faults)
        pool = cluster_workers(scheduler, warn) if scheduler else local_workers(jobs or cores())
        report = _hold(ledger, pool)
        changed = changes(report, results)
        if as_json:
            news = {"played": len(ledger.played), "changed": [*map(vars, changed or ())]}
            print_json(tables.as_document(report) | news)
        else:
            click.echo(tables.as_table(report))
        files = {
            out: write(report) for out, write in ((csv, tables.as_csv), (html, as_page)) if out
        }
        notes = []
        if feedback:
            pages = dict(feedback_pages(report, show_mazes, bool(packet), sheet))
            if packet:
                files[packet] = zipped(pages.items())
            else:
                files |= {feedback / name: page for name, page in pages.items()}
            notes.append(f"Wrote {counted(len(pages), 'page')} in {feedback}.")
        if packet:
            notes += _pages_not_taken(plan, sheet)
        filled = None
        if sheet and plan.out_of:
            marks = {standing.name: standing.mark for standing in report.standings}
            students = [one for one in plan.entrants if one.id or not one.is_built_in]
            filled = sheet.filled(students, marks, plan.out_of)
            if filled.data:
                files[sheet.marked] = filled.data
            notes += filled.notes
        _write(files, results, force)
        if changed is not None:
            click.echo(f"\n{tables.changes_text(changed)}", err=as_json)
        # Only now, so that a run that is cut short leaves its changes for the next to tell.
        note_marks(report, results)
        for note in notes:
            warn(note)
        if sheet and filled:
            sheet.check(filled)


def _pages_not_taken(plan: Plan, sheet: Gradebook | None) -> list[str]:
    """Returns a note of those whose pages the site will drop, if it takes the others'."""
    taken = site_names(plan.entrants, sheet)
    rest = [one.name for one in plan.entrants if not one.is_built_in and one.name not in taken]
    if not (taken and rest):
        return []
    return [f"The site will not take these pages, so send them yourself: {'; '.join(rest)}"]


@contextmanager
def _results(plan: Plan, folder: Path) -> Iterator[Results]:
    """Opens the results. In a class, it waits its turn with the server's marker."""
    with ExitStack() as stack:
        for tries in count():
            try:
                results = stack.enter_context(open_results(folder))
                break
            except Busy:
                if not plan.register:
                    raise
                if not tries:
                    warn("Waiting until the server's marker has a free moment.")
        yield results
        if plan.register:
            (folder / LAST_RUN).touch()


def _hold(ledger: Ledger, pool: AbstractContextManager[Workers]) -> Report:
    try:
        with pool as workers:
            outcomes = bring_up_to_date(ledger, workers)
    except KeyboardInterrupt:
        warn("Stopped. The finished games are kept, and the same command goes on from there.")
        raise
    warn(f"This run played {counted(len(ledger.played), 'game')}.")
    games = (kept for own in outcomes.values() for one in own for kept in one.games.values())
    if any(kept.score.fault == "machine" for kept in games):
        warn("This machine failed in some games, so these are not the marks yet. Run it again.")
    return report_of(ledger.plan, ledger.results, outcomes)


def _write(files: dict[Path, bytes], results: Results, force: bool) -> None:
    """All or none. A file that the teacher has edited is replaced only by force."""
    for out in files:
        check_writable(out, overwrite=force or results.wrote(out))
    results.note_written(files.values())
    for out, data in files.items():
        write_file(out, data, overwrite=True)
