"""`mine-arena hunt`: many games of Hunt the Wumpus with the built-in hunter or your own."""

from collections import Counter
from pathlib import Path
from typing import get_args

import click

from diamondmine.arena.analysis.intervals import rate_interval
from diamondmine.arena.commands import options
from diamondmine.arena.play.bots import Bot
from diamondmine.arena.play.hosted.faults import accounts, check_started
from diamondmine.arena.play.hunting import ENDINGS, hunter_of
from diamondmine.arena.play.playing import run_hunts
from diamondmine.client import play_wumpus
from diamondmine.commandline.command import print_json, warn
from diamondmine.commandline.options import json_option, seed_option
from diamondmine.mazes import load_caves, write_caves
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.replies import Outcome
from diamondmine.protocol.text import counted, printable
from diamondmine.server.games.terms import Series
from diamondmine.server.tokens import fresh_seed


@click.command()
@click.option(
    "--games",
    type=click.IntRange(min=1),
    default=1000,
    show_default=True,
    metavar="N",
    help="How many games.",
)
@click.option(
    "--caves",
    default="dodecahedron",
    show_default=True,
    metavar="CAVES",
    help="A bundled cave system's name, or a cave file.",
)
@click.option("--show-grenades", is_flag=True, help="Tell the hunter how many grenades are left.")
@click.option("--server", metavar="HOST[:PORT]", help="Play over TCP, on this server.")
@click.option("--strategy", metavar="NAME", help="hunter, or your function as file.py:name.")
@options.folder_option
@options.debug_option
@options.timeout_option
@seed_option
@json_option
@options.command_argument
def hunt(
    games: int,
    caves: str,
    show_grenades: bool,
    server: str | None,
    strategy: str | None,
    folder: Path | None,
    debug: bool,
    timeout: float,
    seed: int | None,
    as_json: bool,
    command: tuple[str, ...],
) -> int:
    """Play Hunt the Wumpus many times, and count how the games end.

    The built-in hunter plays, unless you give your own. A COMMAND gets MINE_HOST, MINE_PORT,
    MINE_MATCH, MINE_KEY and MINE_ROUNDS. If it fails you are told why, and the status is 1.

    \b
    Examples:
      mine-arena hunt --games 2000 --seed 1
      mine-arena hunt --games 200 -- python3 hunter.py
      mine-arena hunt --strategy myhunter.py:hunt --caves caves.txt --json
      mine-arena hunt --server localhost:9000 --games 100
    """
    named = strategy or (None if command or folder else "hunter")
    bot = options.chosen_bot(command, named, folder, "wumpus")
    assert bot
    seed = fresh_seed() if seed is None else seed
    series = Series(load_caves(caves, warn), seed, games, show_grenades)
    how, faults = options.own_hosting(timeout, debug), []
    if server:
        tally = _play_remotely(server, bot, series, how.patience.action)
    else:
        played = run_hunts("bot", bot, series, how)
        tally, faults = Counter[str](hunt.outcome for hunt in played.hunts), played.faults
        if games == 1 and played.hunts and not as_json:
            click.echo("\n".join([*played.hunts[0].transcript(series.caves), ""]))
    if faults:
        check_started(faults)
        click.echo(f"{accounts(faults)}\n", err=True)
    if as_json:
        counts = {outcome: tally[outcome] for outcome in (*get_args(Outcome), *tally)}
        print_json({"games": tally.total(), **counts, "seed": seed})
    elif tally:
        _print(tally, f"{printable(series.caves.name or caves)}, seed {seed}")
    return int(bool(faults))


def _play_remotely(address: str, bot: Bot, series: Series, timeout: float) -> Counter[str]:
    """The same games over TCP, in a match of its own that others can watch."""
    if bot.directory or not bot.strategy:
        raise BadInput("--server is not for a command: set MINE_HOST, and start the bot yourself")
    with hunter_of(bot.strategy, series.caves, timeout) as hunt:
        results = play_wumpus(
            hunt,
            address,
            name="built-in hunter" if bot.is_built_in else None,
            games=series.games,
            caves_text=write_caves(series.caves),
            seed=series.seed,
            show_grenades=series.show_grenades,
        )
    return Counter(str(result["outcome"]) for result in results)


def _print(tally: Counter[str], where: str) -> None:
    games = tally.total()
    click.echo(f"{counted(games, 'game')} in {where}")
    for outcome, label in ENDINGS.items():
        if tally[outcome] or outcome != "gave_up":
            click.echo(f"  {label:<18}{tally[outcome]:>9,}{tally[outcome] / games:>8.1%}")
    low, high = rate_interval(tally["won"], games)
    click.echo(f"The long-run win rate is {low:.1%} to {high:.1%}, with 95% confidence.")
