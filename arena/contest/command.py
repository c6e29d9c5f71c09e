"""`mine-arena contest`: plays every entrant through every maze and seed, and ranks them."""

from contextlib import ExitStack
from pathlib import Path

import click

from diamondmine.arena.contest import workers
from diamondmine.arena.contest.plan import read_plan
from diamondmine.arena.contest.reports import tables
from diamondmine.arena.contest.reports.feedback import feedback_pages
from diamondmine.arena.contest.reports.page import as_page
from diamondmine.arena.contest.reports.report import report_of
from diamondmine.arena.contest.results import open_results
from diamondmine.arena.contest.running import Contest
from diamondmine.commandline.command import print_json, warn
from diamondmine.commandline.files import check_writable, make_folder, write_file
from diamondmine.commandline.options import json_option
from diamondmine.commandline.pool import cores
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.text import counted

_PATH = click.Path(path_type=Path, readable=False)


@click.command()
@click.argument("file", metavar="FILE.toml", type=_PATH)
@click.option("--csv", type=_PATH, metavar="OUT", help="Write the standings for a spreadsheet.")
@click.option("--html", type=_PATH, metavar="OUT", help="Write a report with charts.")
@click.option(
    "--feedback", type=_PATH, metavar="DIR", help="Write a private page for each student."
)
@click.option("--show-mazes", is_flag=True, help="Let those pages show mazes that are not bundled.")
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
    show_mazes: bool,
    force: bool,
    folder: Path | None,
    jobs: int | None,
    scheduler: str | None,
    again: tuple[str, ...],
    retry_faults: bool,
    as_json: bool,
) -> None:
    """Rank entrants by playing each through every maze and seed, alone or in heats.

    Each game is saved as it ends. The same command later goes on where it stopped, and plays again
    only what has changed. Entrants run with your rights: set sandbox = true.

    \b
    FILE.toml:
      mazes = ["warren", "finals/big.xml"]
      seeds = [1, 2, 3]
      miners = 4
      [entrants]
      house = { strategy = "crew" }
      ada = { command = ["java", "Miner"], directory = "ada", build = ["javac", "Miner.java"] }
      bob = { directory = "bob" }    # it has a bot.toml

    \b
    Examples:
      mine-arena contest contest.toml --html report.html --csv marks.csv --feedback pages
      mine-arena contest contest.toml --scheduler tcp://lab-1:8786
    """
    plan = read_plan(file, warn)
    if strangers := set(again) - {entrant.name for entrant in plan.entrants}:
        raise BadInput(f"{file} has no entrant {min(strangers)!r}")
    outputs = [(out, write) for out, write in ((csv, tables.as_csv), (html, as_page)) if out]
    with ExitStack() as stack:
        results = stack.enter_context(
            open_results(folder or file.with_name(f"{file.stem}-results"))
        )
        for out, _ in outputs:
            check_writable(out, overwrite=force or results.wrote(out))
        if feedback:
            make_folder(feedback)
        players = scheduler and stack.enter_context(workers.cluster_workers(scheduler, warn))
        pool = workers.local_workers(jobs or cores())
        try:
            with Contest(plan, results) as under_way, pool as local:
                played = under_way.bring_up_to_date(local, players or local, {*again}, retry_faults)
        except KeyboardInterrupt:
            warn("Stopped. The finished games are kept, and the same command goes on from there.")
            raise
        finished = report_of(plan, results, under_way.originals())
        warn(f"This run played {counted(played, 'game')}.")
        if any(k.score.fault == "machine" for g in finished.games.values() for k in g.values()):
            warn("This machine failed in some games, so these are not the marks yet. Run it again.")
        if as_json:
            print_json(tables.as_document(finished) | {"played": played})
        else:
            click.echo(tables.as_table(finished))
        files = [(out, write(finished)) for out, write in outputs]
        if feedback:
            files += [
                (feedback / name, page) for name, page in feedback_pages(finished, show_mazes)
            ]
        for out, _ in files:
            check_writable(out, overwrite=force or results.wrote(out))
        results.note_written(data for _, data in files)
        for out, data in files:
            write_file(out, data, overwrite=True)
        if feedback:
            warn(f"Wrote {counted(len(files) - len(outputs), 'page')} in {feedback}.")
