"""`mine-arena evaluate`: a strategy's score on the benchmark."""

import sys

import click

from diamondmine.arena import benchmark
from diamondmine.arena.commands.options import timeout_option
from diamondmine.commandline.command import HELP_OPTIONS, print_json, version_option
from diamondmine.commandline.options import json_option
from diamondmine.protocol import STRATEGIES
from diamondmine.protocol.text import printable


@click.command(context_settings=HELP_OPTIONS)
@click.option(
    "--strategy",
    default=STRATEGIES[0],
    show_default=True,
    metavar="NAME",
    help=f"{', '.join(STRATEGIES)}, or your own Strategy as file.py:Name.",
)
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
@version_option
def evaluate(
    strategy: str,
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
    """
    total, hidden = games * len({*tracks}), not sys.stderr.isatty()
    with click.progressbar(length=total, show_pos=True, file=sys.stderr, hidden=hidden) as bar:
        result = benchmark.evaluate(
            strategy, tracks=tracks, games=games, jobs=jobs, timeout=timeout, progress=bar.update
        )
    if as_json:
        print_json({"strategy": strategy, **result})
        return
    click.echo(f"{printable(strategy)} on {result['benchmark']}, {games:,} games a track\n")
    click.echo("Track   Score  95% interval")
    rows = [(name, track["score"], track["interval"]) for name, track in result["tracks"].items()]
    if len(rows) > 1:
        rows.append(("Mean", result["score"], result["interval"]))
    for name, score, (low, high) in rows:
        click.echo(f"{name:<8}{score:.3f}  {low:.3f} to {high:.3f}")
