"""`mine-arena hunt`: many games of Hunt the Wumpus with the built-in hunter."""

import secrets
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from math import sqrt
from typing import Protocol, get_args

import click

from diamondmine.client.bots.hunter import Adviser
from diamondmine.commandline.command import HELP_OPTIONS, print_json, version_option, warn
from diamondmine.commandline.options import json_option, seed_option
from diamondmine.mazes.caves import CaveSystem
from diamondmine.protocol import MAX_SEED
from diamondmine.protocol.replies import HuntPercept, Outcome
from diamondmine.protocol.text import counted, printable
from diamondmine.server.games.chance import next_seed
from diamondmine.server.games.wumpus import Hunt

_LABELS: dict[Outcome, str] = {
    "won": "Won",
    "pit": "Fell into the pit",
    "mauled": "Mauled",
    "out_of_grenades": "Out of grenades",
}


def play_hunts(
    caves: CaveSystem, games: int, seed: int, show_grenades: bool = False
) -> Iterator[Outcome]:
    """The outcome of each game, in the series that a server deals from this seed."""
    for _ in range(games):
        game = Hunt(caves, seed, show_grenades)
        yield _play(caves, game, game.percept())
        seed = next_seed(seed)


def play_remote_hunts(
    address: str, caves: CaveSystem, games: int, seed: int, show_grenades: bool = False
) -> list[Outcome]:
    """The same games over TCP, in a match of its own that others can watch."""
    from diamondmine.client import play_wumpus
    from diamondmine.mazes import write_caves

    outcomes: list[Outcome] = []
    play_wumpus(
        lambda seat: outcomes.append(_play(caves, seat, seat.percept)),
        address,
        name="built-in hunter",
        games=games,
        caves_text=write_caves(caves),
        seed=seed,
        show_grenades=show_grenades,
    )
    return outcomes


class _Game(Protocol):
    def move(self, tunnel: int) -> HuntPercept: ...
    def toss(self, tunnel: int) -> HuntPercept: ...


def _play(caves: CaveSystem, game: _Game, percept: HuntPercept) -> Outcome:
    actions = {"move": game.move, "toss": game.toss}
    return Adviser(caves).play(percept, lambda op, tunnel: actions[op](tunnel))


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
@seed_option
@json_option
@version_option
def hunt(
    games: int, caves: str, show_grenades: bool, server: str | None, seed: int | None, as_json: bool
) -> None:
    """Play Hunt the Wumpus with the built-in hunter, and count how the games end.

    \b
    Examples:
      mine-arena hunt --games 2000 --seed 1
      mine-arena hunt --caves caves.txt --json
      mine-arena hunt --server localhost:9000 --games 100
    """
    from diamondmine.mazes import load_caves

    system = load_caves(caves, warn)
    if seed is None:
        seed = secrets.randbelow(MAX_SEED + 1)
    if server is None:
        tally = Counter(_with_progress(play_hunts(system, games, seed, show_grenades), games))
    else:
        tally = Counter(play_remote_hunts(server, system, games, seed, show_grenades))
    if as_json:
        counts = {outcome: tally[outcome] for outcome in get_args(Outcome)}
        print_json({"games": games, **counts, "seed": seed})
        return
    click.echo(f"{counted(games, 'game')} in {printable(system.name or caves)}, seed {seed}")
    for outcome, label in _LABELS.items():
        click.echo(f"  {label:<18}{tally[outcome]:>9,}{tally[outcome] / games:>8.1%}")
    low, high = margin(tally["won"], games)
    click.echo(f"The long-run win rate is {low:.1%} to {high:.1%}, with 95% confidence.")


def _with_progress(outcomes: Iterable[Outcome], games: int) -> Iterable[Outcome]:
    if not sys.stderr.isatty():
        return outcomes
    from rich.console import Console
    from rich.progress import track

    return track(outcomes, "Hunting", games, console=Console(stderr=True), transient=True)
