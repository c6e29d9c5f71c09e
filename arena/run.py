"""`mine-arena run`: one mine, played by a strategy in this process."""

import sys
from contextlib import redirect_stdout
from pathlib import Path

import click

from diamondmine.commandline.command import HELP_OPTIONS, print_json, version_option, warn
from diamondmine.commandline.files import check_writable, write_file
from diamondmine.commandline.options import json_option, mine_options
from diamondmine.protocol.errors import BadInput


@click.command(context_settings=HELP_OPTIONS)
@mine_options(own_strategies=True)
@click.option("--record", type=click.Path(path_type=Path), metavar="FILE", help="Save a recording.")
@click.option("-f", "--force", is_flag=True, help="Replace the recording's file if it exists.")
@json_option
@version_option
def run(
    maze: str | None,
    miners: int,
    strategy: str,
    minutes: float,
    step_delay_ms: int,
    seed: int | None,
    record: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Play one mine on the lockstep clock, as fast as it goes."""
    from diamondmine.arena import headless
    from diamondmine.arena.scoreboard import scoreboard
    from diamondmine.client.bot_command import blaming, load_strategy
    from diamondmine.mazes import load_maze
    from diamondmine.server.games.transcript import pack
    from diamondmine.server.tokens import fresh_seed

    if record:
        check_writable(record, overwrite=force)
    seed = fresh_seed() if seed is None else seed
    mine = headless.set_up(load_maze(maze, warn), [None] * miners, seed, minutes, step_delay_ms)
    taping = headless.start_recording(mine, strategy) if record else None
    with redirect_stdout(sys.stderr), blaming(strategy):
        mind = load_strategy(strategy)
        if not isinstance(mind, type):
            raise BadInput(f"{strategy} is a function; run it with mine-client bot")
        result = headless.play(mine, [(mind, mine.miners)])
    if record and taping:
        write_file(record, pack(*taping), overwrite=force)
    if as_json:
        print_json(result)
    else:
        click.echo(scoreboard(result, mine.maze.name))
