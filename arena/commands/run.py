"""`mine-arena run`: one mine, played by a strategy in this process or by a bot's command."""

from __future__ import annotations

import sys
from contextlib import redirect_stdout
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

import click

from diamondmine.arena.commands.options import bot_options, chosen_bot, is_given, screen_of
from diamondmine.arena.scoreboard import scoreboard
from diamondmine.commandline.command import HELP_OPTIONS, print_json, version_option, warn
from diamondmine.commandline.files import check_writable, write_file
from diamondmine.commandline.options import fair_play_option, json_option, mine_options
from diamondmine.protocol import STRATEGIES
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.replies import MineResult

if TYPE_CHECKING:
    from diamondmine.arena.hosted.game import HostedGame

_MOST_OUTPUTS = 3


@click.command(context_settings=HELP_OPTIONS)
@mine_options(own_strategies=True)
@click.option(
    "--against",
    multiple=True,
    metavar="NAME",
    help="A rival team, under fair play: a strategy, or file.py:Name. Give it once for each.",
)
@fair_play_option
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
    against: tuple[str, ...],
    fair_play: bool,
    folder: Path | None,
    crew: bool,
    watch: bool,
    web: bool,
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
      mine-arena run --bot mybot --maze braid --against crew --against wall
    """
    from diamondmine.arena.headless import play_teams
    from diamondmine.arena.terms import Terms, named_maze
    from diamondmine.client.bots.catalog import BUILT_IN
    from diamondmine.client.strategy_files import guarded_strategy
    from diamondmine.server.games.names import unique
    from diamondmine.server.tokens import fresh_seed

    if record:
        check_writable(record, overwrite=force)
    own, screen = bool(command or folder), screen_of(watch, web)
    bot = chosen_bot(command, None if own and not is_given("strategy") else strategy, folder, crew)
    assert bot
    if bot.game != "mine":
        raise BadInput(f"{folder} holds a hunter; play it with mine-arena hunt --bot")
    bots = [bot]
    for name in against:
        rival = chosen_bot((), name, None)
        if rival is None:
            raise BadInput(f"--against takes {', '.join(STRATEGIES)} or file.py:Name")
        bots.append(replace(rival, team=unique(rival.team, [bot.team for bot in bots])))
    miners = 1 if own and not is_given("miners") else miners
    seed = fresh_seed() if seed is None else seed
    terms = Terms(
        named_maze(maze, seed, miners, warn), seed, miners, minutes, step_delay_ms, fair_play
    )
    result: MineResult | None = None
    mind, failed = None, False
    if not own:
        # A strategy's prints must not mix with the result.
        with (
            redirect_stdout(sys.stderr),
            guarded_strategy(strategy, inf if debug else timeout) as mind,
        ):
            # A rival's file gets a process of its own, so that it fails alone.
            if isinstance(mind, type) and not screen and all(b.is_built_in for b in bots[1:]):
                minds = {rival.team: BUILT_IN[str(rival.strategy)] for rival in bots[1:]}
                teams = {bot.team: mind, **minds}
                result, recording = play_teams(teams, terms, record=bool(record), strategy=strategy)
    if result is None:
        from diamondmine.arena.hosted.game import host_game
        from diamondmine.arena.hosted.runner import Patience

        played = host_game(bots, terms, Patience(timeout, timeout), watch=screen, debug=debug)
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
