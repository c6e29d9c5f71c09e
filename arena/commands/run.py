"""`mine-arena run`: one mine, played by a strategy in this process or by a bot's command."""

from __future__ import annotations

import sys
from contextlib import redirect_stdout
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

import click

from diamondmine.arena.commands.options import bot_options, chosen_bot, is_given
from diamondmine.arena.scoreboard import scoreboard
from diamondmine.commandline.command import HELP_OPTIONS, print_json, version_option, warn
from diamondmine.commandline.files import check_writable, write_file
from diamondmine.commandline.options import json_option, mine_options
from diamondmine.protocol.replies import MineResult

if TYPE_CHECKING:
    from diamondmine.arena.hosted.game import HostedGame

_MOST_OUTPUTS = 3


@click.command(context_settings=HELP_OPTIONS)
@mine_options(own_strategies=True)
@bot_options
@json_option
@version_option
def run(
    maze: str | None,
    miners: int,
    strategy: str,
    minutes: float,
    step_delay_ms: int,
    seed: int | None,
    folder: Path | None,
    crew: bool,
    watch: bool,
    debug: bool,
    timeout: float,
    record: Path | None,
    force: bool,
    command: tuple[str, ...],
    as_json: bool,
) -> int:
    """Play one mine on the lockstep clock, as fast as it goes.

    With a COMMAND, your own bot plays, in any language. It runs one miner unless --miners is
    given, and is started once for each, with MINE_HOST, MINE_PORT, MINE_MATCH, MINE_KEY and
    MINE_TEAM set. If it fails you are told why, and the status is 1.

    \b
    Examples:
      mine-arena run --maze warren --miners 4 --seed 1 --record game.mine
      mine-arena run --strategy mybot.py:Digger
      mine-arena run --maze first-shift --watch -- python3 miner.py
      mine-arena run --miners 4 --crew -- java Crew
    """
    from diamondmine.arena.headless import play_strategy
    from diamondmine.arena.terms import Terms
    from diamondmine.client.strategy_files import guarded_strategy
    from diamondmine.mazes import load_maze
    from diamondmine.server.tokens import fresh_seed

    if record:
        check_writable(record, overwrite=force)
    own = bool(command or folder)
    bot = chosen_bot(command, None if own and not is_given("strategy") else strategy, folder, crew)
    assert bot
    miners = 1 if own and not is_given("miners") else miners
    seed = fresh_seed() if seed is None else seed
    terms = Terms(load_maze(maze, warn), seed, miners, minutes, step_delay_ms)
    result: MineResult | None = None
    mind, failed = None, False
    if not own:
        # A strategy's prints must not mix with the result.
        with (
            redirect_stdout(sys.stderr),
            guarded_strategy(strategy, inf if debug else timeout) as mind,
        ):
            if isinstance(mind, type) and not watch:
                result, recording = play_strategy(mind, strategy, terms, record=bool(record))
    if result is None:
        from diamondmine.arena.hosted.game import host_game
        from diamondmine.arena.hosted.referee import Patience

        played = host_game(bot, terms, Patience(timeout, timeout), watch=watch, debug=debug)
        if played.faults or not isinstance(mind, type):
            _tell(played)
        result, failed = played.result, bool(played.faults)
        recording = played.recording() if record and played.recording else None
    if as_json:
        print_json(result)
    elif result:
        click.echo(scoreboard(result, terms.maze.name))
    if record and recording:
        write_file(record, recording, overwrite=force)
    elif record:
        warn(f"The game never began, so {record} was not written.")
    return int(failed)


def _tell(played: HostedGame) -> None:
    from diamondmine.arena.hosted.faults import accounts, check_started

    check_started(played.faults)
    if played.faults:
        click.echo(f"{accounts(played.faults)}\n", err=True)
        return
    printed = [(name, lines) for name, lines in played.outputs.items() if lines]
    for name, lines in printed[:_MOST_OUTPUTS]:
        heading = f"{name} printed this last (--debug shows it all):"
        click.echo("\n".join([heading, *(f"  {line}" for line in lines), ""]), err=True)
