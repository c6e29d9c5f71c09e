"""`mine-arena run`: one mine, played by a strategy or by a bot's command."""

from pathlib import Path
from typing import Any

import click

from diamondmine.arena.bots import named_bot
from diamondmine.arena.commands.options import (
    bot_options,
    built,
    chosen_bot,
    is_given,
    own_hosting,
    size_options,
)
from diamondmine.arena.hosted.faults import accounts, check_started
from diamondmine.arena.hosted.hosting import PlayedMine
from diamondmine.arena.playing import run_mine
from diamondmine.arena.scoreboard import scoreboard
from diamondmine.arena.terms import Size, Terms, named_maze
from diamondmine.client.strategy_files import team_name
from diamondmine.commandline.command import print_json, warn
from diamondmine.commandline.files import check_writable, write_file
from diamondmine.commandline.options import fair_play_option, json_option, mine_options
from diamondmine.server.games.names import unique
from diamondmine.server.tokens import fresh_seed

_MOST_OUTPUTS = 3


@click.command()
@mine_options(own_strategies=True)
@size_options
@click.option(
    "--against",
    multiple=True,
    metavar="NAME",
    help="A rival team: a strategy, file.py:Name or a bot's folder. Give it once for each.",
)
@fair_play_option
@bot_options
@json_option
def run(
    maze: str | None,
    miners: int,
    strategy: str,
    minutes: float,
    step_delay_ms: int,
    seed: int | None,
    width: int | None,
    height: int | None,
    diamonds: int | None,
    against: tuple[str, ...],
    fair_play: bool,
    folder: Path | None,
    crew: bool,
    record: Path | None,
    force: bool,
    command: tuple[str, ...],
    as_json: bool,
    **hosting: Any,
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
    if record:
        check_writable(record, overwrite=force)
    own = bool(command or folder)
    named = None if own and not is_given("strategy") else strategy
    bot = chosen_bot(command, named, folder, "mine", crew)
    assert bot
    teams = {"bot" if own else team_name(strategy): bot}
    for word in against:
        rival = named_bot(word, "mine")
        team = unique(team_name(rival.directory.name if rival.directory else word), teams)
        teams[team] = built(rival, team)
    miners = 1 if own and not is_given("miners") else miners
    seed = fresh_seed() if seed is None else seed
    chosen = named_maze(maze, seed, miners, warn, Size(width, height, diamonds))
    terms = Terms(chosen, seed, miners, minutes, step_delay_ms, fair_play)
    played = run_mine(teams, terms, own_hosting(**hosting))
    _tell(played)
    if as_json:
        print_json(played.result)
    elif played.result:
        click.echo(scoreboard(played.result, chosen.name))
    if record and played.recording:
        write_file(record, played.recording(), overwrite=force)
    elif record:
        warn(f"The game never began, so {record} was not written.")
    return int(bool(played.faults))


def _tell(played: PlayedMine) -> None:
    check_started(played.faults)
    if played.faults:
        click.echo(f"{accounts(played.faults)}\n", err=True)
        return
    printed = [(name, lines) for name, lines in played.outputs.items() if lines]
    for name, lines in printed[:_MOST_OUTPUTS]:
        heading = f"{name} printed this last (--debug shows it all):"
        click.echo("\n".join([heading, *(f"  {line}" for line in lines), ""]), err=True)
