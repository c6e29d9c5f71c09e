"""`mine-arena hunt`: many games of Hunt the Wumpus with the built-in hunter or your own."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import ExitStack, redirect_stdout
from math import inf, sqrt
from pathlib import Path
from typing import cast, get_args

import click

from diamondmine.arena.commands import options
from diamondmine.arena.hunting import ENDINGS, Series, built_in_hunts, function_hunts, play_advised
from diamondmine.client import Hunter, play_wumpus
from diamondmine.client.strategy_files import guarded_strategy
from diamondmine.commandline.command import HELP_OPTIONS, print_json, version_option, warn
from diamondmine.commandline.options import json_option, seed_option
from diamondmine.mazes import load_caves, write_caves
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.replies import Outcome
from diamondmine.protocol.text import counted, printable
from diamondmine.server.tokens import fresh_seed


def play_remote_hunts(
    address: str, series: Series, bot: Callable[[Hunter], object] | None
) -> list[Outcome]:
    """The same games over TCP, in a match of its own that others can watch."""
    results = play_wumpus(
        bot or (lambda seat: play_advised(series.caves, seat, seat.percept)),
        address,
        name=None if bot else "built-in hunter",
        games=series.games,
        caves_text=write_caves(series.caves),
        seed=series.seed,
        show_grenades=series.show_grenades,
    )
    return [cast(Outcome, result["outcome"]) for result in results]


def margin(won: int, games: int) -> tuple[float, float]:
    """Wilson's 95% interval for a win rate, which stays sound for few games and near 100%."""
    z = 1.96
    middle = won + z * z / 2
    reach = z * sqrt(won * (games - won) / games + z * z / 4)
    return max(0.0, middle - reach) / (games + z * z), (middle + reach) / (games + z * z)


@click.command(context_settings=HELP_OPTIONS)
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
@click.option("--strategy", metavar="FILE.py:NAME", help="Your function of a Hunter.")
@options.folder_option
@options.debug_option
@options.timeout_option
@seed_option
@json_option
@version_option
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
    if strategy and ".py:" not in strategy:
        raise BadInput("--strategy is file.py:function; leave it out for the built-in hunter")
    bot = options.chosen_bot(command, strategy, folder)
    if bot and server and not strategy:
        raise BadInput("--server is not for a command: set MINE_HOST, and start the bot yourself")
    seed = fresh_seed() if seed is None else seed
    series = Series(load_caves(caves, warn), seed, games, show_grenades)
    failed = False
    if bot and not strategy:
        from diamondmine.arena.hosted.faults import accounts, check_started
        from diamondmine.arena.hosted.hunts import host_hunts
        from diamondmine.arena.hosted.runner import Patience

        played = host_hunts(bot, series, Patience(timeout, timeout), debug=debug)
        check_started(played.faults)
        if failed := bool(played.faults):
            click.echo(f"{accounts(played.faults)}\n", err=True)
        tally = Counter[str](hunt.outcome for hunt in played.hunts)
    else:
        tally = _play_here(series, strategy, server, inf if debug else timeout)
    if as_json:
        counts = {outcome: tally[outcome] for outcome in (*get_args(Outcome), *tally)}
        print_json({"games": tally.total(), **counts, "seed": seed})
    elif tally:
        _print(tally, f"{printable(series.caves.name or caves)}, seed {seed}")
    return int(failed)


def _play_here(
    series: Series, strategy: str | None, server: str | None, timeout: float
) -> Counter[str]:
    with ExitStack() as stack:
        # A strategy's prints must not mix with the result.
        stack.enter_context(redirect_stdout(sys.stderr))
        mind = stack.enter_context(guarded_strategy(strategy, timeout)) if strategy else None
        if isinstance(mind, type):
            raise BadInput(f"{strategy} steers miners; a hunter is a function of a Hunter")
        if server:
            return Counter(play_remote_hunts(server, series, mind))
        outcomes: Iterable[str] = (hunt.outcome for hunt in built_in_hunts(series))
        return Counter(
            _with_progress(function_hunts(mind, series) if mind else outcomes, series.games)
        )


def _print(tally: Counter[str], where: str) -> None:
    games = tally.total()
    click.echo(f"{counted(games, 'game')} in {where}")
    for outcome, label in ENDINGS.items():
        if tally[outcome] or outcome != "gave_up":
            click.echo(f"  {label:<18}{tally[outcome]:>9,}{tally[outcome] / games:>8.1%}")
    low, high = margin(tally["won"], games)
    click.echo(f"The long-run win rate is {low:.1%} to {high:.1%}, with 95% confidence.")


def _with_progress(outcomes: Iterable[str], games: int) -> Iterable[str]:
    if not sys.stderr.isatty():
        return outcomes
    from rich.console import Console
    from rich.progress import track

    return track(outcomes, "Hunting", games, console=Console(stderr=True), transient=True)
