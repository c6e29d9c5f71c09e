"""`mine-arena evaluate`: a strategy's score on the benchmark."""

import sys
from pathlib import Path

import click

from diamondmine.arena import benchmark
from diamondmine.arena.commands.options import chosen_bot, folder_option, is_given, timeout_option
from diamondmine.commandline.command import print_json
from diamondmine.commandline.options import json_option
from diamondmine.commandline.tables import table
from diamondmine.protocol import STRATEGIES
from diamondmine.protocol.text import printable


@click.command()
@click.option(
    "--strategy",
    default=STRATEGIES[0],
    show_default=True,
    metavar="NAME",
    help=f"{', '.join(STRATEGIES)}, or your own Strategy as file.py:Name.",
)
@folder_option
@click.option(
    "--track",
    "tracks",
    type=click.Choice(list(benchmark.TRACKS)),
    multiple=True,
    default=list(benchmark.TRACKS),
    help="Play only this track. Give it once for each.",
)
@click.option(
    "--games",
    type=click.IntRange(2, 100_000),
    default=benchmark.GAMES,
    show_default=True,
    metavar="N",
    help="Games on each track. Scores compare only at the same number.",
)
@click.option(
    "--jobs", type=click.IntRange(1), metavar="N", help="Games at once.  [default: one a core]"
)
@timeout_option
@json_option
def evaluate(
    strategy: str,
    folder: Path | None,
    tracks: tuple[str, ...],
    games: int,
    jobs: int | None,
    timeout: float,
    as_json: bool,
) -> None:
    """Score a strategy on the benchmark of generated mazes.

    A score is the share of the diamonds that were carried out, from 0 to 1. The tracks are a lone
    miner, a crew, scarce tools and a short countdown.

    \b
    Examples:
      mine-arena evaluate --strategy solo
      mine-arena evaluate --strategy mybot.py:Digger --track lone --json
      mine-arena evaluate --bot mybot --games 20
    """
    bot = folder and chosen_bot((), strategy if is_given("strategy") else None, folder, "mine")
    scored, strategy = bot or strategy, str(folder or strategy)
    total, hidden = games * len({*tracks}), not sys.stderr.isatty()
    with click.progressbar(length=total, show_pos=True, file=sys.stderr, hidden=hidden) as bar:
        result = benchmark.evaluate(
            scored, tracks=tracks, games=games, jobs=jobs, timeout=timeout, progress=bar.update
        )
    if as_json:
        print_json({"strategy": strategy, **result})
        return
    click.echo(f"{printable(strategy)} on {result['benchmark']}, {games:,} games a track\n")
    rows = [(name, track["score"], track["interval"]) for name, track in result["tracks"].items()]
    if len(rows) > 1:
        rows.append(("Mean", result["score"], result["interval"]))
    cells = [
        (name, f"{score:.3f}", f"{low:.3f} to {high:.3f}") for name, score, (low, high) in rows
    ]
    click.echo("\n".join(table([("Track", "Score", "95% interval"), *cells], {0, 2})))
