"""`mine-arena hand-out`: the public parts of an assignment, for the students."""

from pathlib import Path

import click

from diamondmine.arena.marking.handing_out import hand_out_files, leaks
from diamondmine.arena.marking.plan import read_assignment
from diamondmine.commandline.command import warn
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.text import counted, printable
from diamondmine.system.files import write_files

_PATH = click.Path(path_type=Path, readable=False)


@click.command("hand-out")
@click.argument("file", metavar="FILE.toml", type=_PATH)
@click.option("-o", "--output", "out", type=_PATH, metavar="DIR", required=True, help="Where to.")
@click.option("-f", "--force", is_flag=True, help="Replace files in DIR that differ.")
def hand_out(file: Path, out: Path, force: bool) -> None:
    """Write the folder that students get for an assignment.

    It has assignment.toml with the public parts of FILE's [[marks]], their mazes, a README and the
    starter. Of a hidden part it has only the name and the points.

    \b
    Example:
      mine-arena hand-out week-5/contest.toml -o hand-out
    """
    plan = read_assignment(file)
    secrets = [file, *(part.source for part in plan.parts if part.hidden)]
    if any(isinstance(it, Path) and it.resolve().is_relative_to(out.resolve()) for it in secrets):
        raise BadInput(f"{out} holds what students must not get; give -o a folder of its own")
    files = hand_out_files(plan)
    hidden_mazes = {it.read_bytes() for it in secrets if isinstance(it, Path)} - {*files.values()}
    for old in out.glob("mazes/*"):
        if old.is_file() and old.read_bytes() in hidden_mazes:
            raise BadInput(f"{old} is the maze of a part that is now hidden; delete it first")
    write_files(out, files, overwrite=force)
    for warning in (*plan.warnings, *leaks(plan)):
        warn(warning)
    hidden = sum(part.hidden for part in plan.parts)
    public = counted(len(plan.parts) - hidden, "public part")
    click.echo(printable(f"Wrote {out}, with {public} and {hidden} hidden, out of {plan.out_of}."))
