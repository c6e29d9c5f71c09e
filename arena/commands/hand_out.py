"""`mine-arena hand-out`: the public parts of an assignment, for the students."""

from pathlib import Path

import click

from diamondmine.arena.hand_ins.archives import Files
from diamondmine.arena.hand_ins.folders import arranged
from diamondmine.arena.hand_ins.starters import folder_files
from diamondmine.arena.hand_ins.versions import Start
from diamondmine.arena.marking.assignment import Assignment, read_assignment
from diamondmine.arena.marking.builds import HandIn
from diamondmine.arena.marking.handing_out import hand_out_files, leaks, starter_files
from diamondmine.arena.marking.luck import lucky_parts
from diamondmine.arena.marking.marker import Marked, mark
from diamondmine.arena.play.bots import BUILT_INS
from diamondmine.commandline.command import warn, with_progress
from diamondmine.commandline.tables import table
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.text import counted, plain, printable
from diamondmine.system.files import write_files
from diamondmine.system.pool import cores
from diamondmine.system.workers import Workers, local_workers

_PATH = click.Path(path_type=Path, readable=False)


@click.command("hand-out")
@click.argument("file", metavar="FILE.toml", type=_PATH)
@click.option("-o", "--output", "out", type=_PATH, metavar="DIR", required=True, help="Where to.")
@click.option("-f", "--force", is_flag=True, help="Replace files in DIR that differ.")
def hand_out(file: Path, out: Path, force: bool) -> None:
    """Write the folder that students get for an assignment.

    It has assignment.toml with the public parts of FILE's [[marks]], their mazes, a README and the
    starter. Of a hidden part it has the measure, but no maze or seed. You are told what the
    starter and the best built-in player earn, and of any part that luck decides.

    \b
    Example:
      mine-arena hand-out week-5/contest.toml -o hand-out
    """
    assignment = read_assignment(file)
    secrets = [file, *(part.source for part in assignment.parts if part.hidden)]
    if any(isinstance(it, Path) and it.resolve().is_relative_to(out.resolve()) for it in secrets):
        raise BadInput(f"{out} holds what students must not get; give -o a folder of its own")
    if not all(part.games for part in assignment.parts):
        raise BadInput(f"{file} is a hand-out already; give your own file")
    files = hand_out_files(assignment)
    hidden_mazes = {it.read_bytes() for it in secrets if isinstance(it, Path)} - {*files.values()}
    for old in out.glob("mazes/*"):
        if old.is_file() and old.read_bytes() in hidden_mazes:
            raise BadInput(f"{old} is the maze of a part that is now hidden; delete it first")
    write_files(out, files, overwrite=force)
    for warning in (*assignment.warnings, *leaks(assignment)):
        warn(warning)
    hidden = sum(part.hidden for part in assignment.parts)
    public = counted(len(assignment.parts) - hidden, "public part")
    click.echo(
        printable(f"Wrote {out}, with {public} and {hidden} hidden, out of {assignment.out_of}.")
    )
    with local_workers(cores()) as workers:
        marked = _mark_known_bots(assignment, workers)
        click.echo("\n".join(["", *_earnings(assignment, marked)]))
        for warning in lucky_parts(assignment.parts, marked, workers):
            warn(warning)


def _mark_known_bots(assignment: Assignment, workers: Workers) -> dict[str, Marked]:
    """The starter, or with none our Python one; and the strongest built-in player."""
    game = assignment.settings.game
    ours: Files = {(name,): text.encode() for name, text in folder_files("python", game).items()}
    best = BUILT_INS[game][0]
    hand_ins = {
        "the starter": HandIn(arranged(starter_files(assignment) or ours).files),
        best: HandIn({}, start=Start(strategy=best)),
    }
    marking = workers.side_by_side(
        lambda who: (who, mark(assignment, hand_ins[who], workers=workers)), [*hand_ins]
    )
    marked = dict(with_progress(marking, "Trying it", len(hand_ins)))
    return {who: marked[who] for who in hand_ins}


def _earnings(assignment: Assignment, marked: dict[str, Marked]) -> list[str]:
    def shown(points: float | None) -> str:
        return "none" if points is None else str(plain(points))

    rows = [["What each earns", "Out of", *marked]]
    for index, part in enumerate(assignment.parts):
        earned = (shown(one.parts[index].points) for one in marked.values())
        rows.append([part.name, shown(part.points), *earned])
    rows.append(["Mark", shown(assignment.out_of), *(shown(one.mark) for one in marked.values())])
    problems = [
        printable(f"{who.capitalize()} has no mark. {one.unplayed.reason}")
        for who, one in marked.items()
        if one.unplayed
    ]
    return [*table(rows, {0}), *problems]
