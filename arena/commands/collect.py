"""`mine-arena collect`: from a course site's download to a contest."""

from pathlib import Path

import click

from diamondmine.arena.collect import collecting
from diamondmine.arena.hand_ins.archives import USUAL_MB
from diamondmine.commandline.command import print_json
from diamondmine.commandline.options import json_option
from diamondmine.commandline.tables import table
from diamondmine.protocol.text import counted, printable

_PATH = click.Path(path_type=Path, readable=False)


@click.command()
@click.argument("source", type=_PATH)
@click.option("-o", "--output", "out", type=_PATH, metavar="DIR", required=True, help="Where to.")
@click.option(
    "--max-mb",
    type=click.IntRange(1, 4096),
    default=USUAL_MB,
    show_default=True,
    metavar="N",
    help="Refuse a hand-in that unpacks to more MiB than this.",
)
@json_option
def collect(source: Path, out: Path, max_mb: int, as_json: bool) -> None:
    """Unpack hand-ins into a folder each, and write their contest.toml. Nothing is run.

    SOURCE is a zip or a folder from Moodle, Canvas, Blackboard, Brightspace, Gradescope, GitHub
    Classroom or Classroom 50, or one with a folder or a zip for each student. If DIR has your own
    contest.toml, the students are added to it. Run it again on a later download: a new hand-in
    takes its folder's place, and every version is kept.

    \b
    Example:
      mine-arena collect submissions.zip -o week-5
    """
    found = collecting.collect(source, out, max_mb * 2**20)
    if as_json:
        return print_json({"entrants": found.entrants, "unclear": found.unclear})
    changed = set(found.changed)
    rows = [
        (
            one["name"],
            one["language"],
            "new files" if one["name"] in changed else "no change",
            " ".join(filter(None, (one["handed_in"], *(k for k in ("late", "group") if one[k])))),
        )
        for one in found.entrants
    ]
    lines = [f"{source} has {counted(len(rows), 'entrant')} for {out / collecting.CONTEST}:"]
    lines += table(rows, range(4), "  ")
    if found.unclear:
        lines += ["", f"{len(found.unclear)} to look into:"]
        lines += [f"  {one['name']}: {one['why']}" for one in found.unclear]
    lines += ["", "Check the settings in that file, and then run mine-arena contest."]
    click.echo("\n".join(map(printable, lines)))
