"""`mine-arena run`: one mine, played by a strategy or by a bot's command."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from diamondmine.arena.analysis.explaining import explained, explanation_text, opened_recording
from diamondmine.arena.analysis.rematch import forfeited, set_up_rematch
from diamondmine.arena.analysis.scoreboard import scoreboard
from diamondmine.arena.analysis.sparring import course_of
from diamondmine.arena.commands import options
from diamondmine.arena.commands.options import (
    bot_options,
    chosen_bot,
    is_given,
    own_hosting,
)
from diamondmine.arena.play.hosted.faults import accounts, check_started
from diamondmine.arena.play.hosted.hosting import PlayedMine
from diamondmine.arena.play.playing import run_mine
from diamondmine.client.strategy_files import team_name
from diamondmine.commandline.command import print_json, warn
from diamondmine.commandline.options import fair_play_option, json_option, mine_options
from diamondmine.mazes.generating import Size
from diamondmine.protocol.errors import BadInput
from diamondmine.server.games.terms import Terms, named_maze
from diamondmine.server.tokens import fresh_seed
from diamondmine.system.files import check_writable, write_file

_MOST_OUTPUTS = 3


@click.command()
@mine_options(own_strategies=True)
@options.against_option
@click.option(
    "--like-ladder", is_flag=True, help="Play on a new ladder's terms, against crew unless told."
)
@options.ladder_option
@options.alone_option
@click.option(
    "--rematch", metavar="RECORDING", help="Play this file's game again, or a heat's link."
)
@click.option("--as", "as_team", metavar="TEAM", help="The team whose place your bot takes in it.")
@fair_play_option
@bot_options
@json_option
def run(
    strategy: str,
    rematch: str | None,
    as_team: str | None,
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
    **settings: Any,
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
      mine-arena run --bot mybot --like-ladder
      mine-arena run --bot mybot --rematch game.mine --as Ann
    """
    if record:
        check_writable(record, overwrite=force)
    is_own = bool(command or folder)
    named = None if is_own and not is_given("strategy") else strategy
    bot = chosen_bot(command, named, folder, "mine", crew)
    assert bot
    forfeits: dict[str, str] = {}
    if rematch:
        if given := next(filter(is_given, settings), None):
            option = given.removesuffix("_ms").replace("_", "-")
            raise BadInput(f"a rematch has the terms of its recording, so leave out --{option}")
        with opened_recording(rematch) as reader:
            teams, team, terms, forfeits = set_up_rematch(reader, as_team, bot)
    elif as_team:
        raise BadInput("--as is for --rematch")
    else:
        team = "bot" if is_own else team_name(strategy)
        settings["miners"] = 1 if is_own and not is_given("miners") else settings["miners"]
        against, terms = _new_game(**settings)
        teams = {team: bot, **options.rival_teams(against, [team])}
    played = forfeited(run_mine(teams, terms, own_hosting(timeout, debug, watch, web)), forfeits)
    _tell(played)
    # The built-in teams need no advice, and a large game takes long to go through again.
    is_advised = not (as_json or bot.is_built_in or played.faults)
    recording = played.recording() if played.recording and (record or is_advised) else None
    if as_json:
        print_json(played.result)
    elif played.result:
        click.echo(scoreboard(played.result, terms.maze.name))
    if recording and is_advised:
        best, *_ = explanations = explained(recording)["teams"]
        own = next(one for one in explanations if one["team"] in (team, None))
        click.echo(f"\n{explanation_text([own] if own is best else [own, best], advised=1)}")
    if record and recording:
        write_file(record, recording, overwrite=force)
    elif record:
        warn(f"The game never began, so {record} was not written.")
    return int(bool(played.faults))


def _new_game(
    against: tuple[str, ...],
    like_ladder: bool,
    ladder: str | None,
    alone: bool,
    seed: int | None,
    step_delay_ms: int,
    fair_play: bool,
    **mine: Any,
) -> tuple[tuple[str, ...], Terms]:
    """The rivals, and the terms."""
    seed = fresh_seed() if seed is None else seed
    if like_ladder or ladder:
        changes = {name: value for name, value in mine.items() if is_given(name)}
        terms = course_of(options.ladder_terms(ladder), **changes).terms(seed)
        return options.sparring_rivals(against, alone), replace(terms, step_delay_ms=step_delay_ms)
    size = Size(*(mine[name] for name in Size._fields))
    maze = named_maze(mine["maze"], seed, mine["miners"], warn, size)
    return against, Terms(maze, seed, mine["miners"], mine["minutes"], step_delay_ms, fair_play)


def _tell(played: PlayedMine) -> None:
    check_started(played.faults)
    if played.faults:
        click.echo(f"{accounts(played.faults)}\n", err=True)
        return
    printed = [(name, lines) for name, lines in played.outputs.items() if lines]
    for name, lines in printed[:_MOST_OUTPUTS]:
        heading = f"{name} printed this last (--debug shows it all):"
        click.echo("\n".join([heading, *(f"  {line}" for line in lines), ""]), err=True)
