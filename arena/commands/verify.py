"""`mine-arena verify`: confirms a recording's result."""

from collections import Counter
from pathlib import Path

import click

from diamondmine.arena.analysis.explaining import unfinished
from diamondmine.arena.analysis.scoreboard import scoreboard
from diamondmine.commandline.command import print_json, warn
from diamondmine.commandline.options import json_option, size_options
from diamondmine.mazes.generating import Size
from diamondmine.protocol.errors import BadInput, MineError
from diamondmine.protocol.recording import Reader
from diamondmine.protocol.text import counted, seconds
from diamondmine.server.games.audit import Altered, audit
from diamondmine.server.games.result import result_of
from diamondmine.server.games.terms import named_maze


@click.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option("--maze", metavar="MAZE", help="Also confirm that this is the maze that was played.")
@size_options
@json_option
def verify(file: Path, maze: str | None, as_json: bool, **size: int | None) -> None:
    """Play a recording's actions again, and confirm its result.

    The status is 0 only for a whole game in which every reply, every change to the view and the
    result are what the rules give.

    \b
    Examples:
      mine-arena verify game.mine
      mine-arena verify game.mine --maze finals/big.xml --json
    """
    try:
        with file.open("rb") as stream:
            recording = Reader(stream, str(file))
            mine = audit(recording, str(file))
    except OSError as error:
        raise BadInput(f"{file}: cannot read it: {error.strerror}") from None
    if maze is not None:
        largest = max(Counter(id(miner.side) for miner in mine.miners.values()).values(), default=1)
        meant, played = named_maze(maze, mine.seed, largest, warn, Size(**size)), mine.maze
        if any(getattr(meant, p) != getattr(played, p) for p in ("rows", "hammers", "chisels")):
            raise Altered(f"{file}:1: the recording's maze is not {maze}")
    miners = mine.miners.values()
    actions = counted(sum(miner.actions for miner in miners), "action")
    if fate := unfinished(recording):
        if as_json:
            print_json(None)
        out = sum(miner.state == "out" for miner in miners)
        raise MineError(
            f"{file}: {fate} at {seconds(mine.now)}, so it has no result. Up to there it follows "
            f"the rules: {actions}, {len(mine.dug):,} of {counted(mine.maze.diamonds, 'diamond')} "
            f"mined, {out:,} of {counted(len(miners), 'miner')} out"
        )
    if as_json:
        print_json(result_of(mine))
    else:
        click.echo(scoreboard(result_of(mine), recording.header["view"]["settings"]["maze"]))
        click.echo(f"Verified: the rules give this result from the {actions} recorded.")
