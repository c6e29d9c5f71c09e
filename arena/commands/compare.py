"""`mine-arena compare`: whether one bot is better than another."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from math import floor, log10
from pathlib import Path
from typing import Any

import click

from diamondmine.arena.analysis import sparring
from diamondmine.arena.analysis.sparring import Outcome
from diamondmine.arena.commands import options
from diamondmine.arena.play.bots import BOT_FILE, BUILT_INS, named_bot, read_bot_file
from diamondmine.arena.play.hosted.faults import check_started
from diamondmine.commandline.command import print_json, typed, warn, with_progress
from diamondmine.commandline.options import Minutes, json_option, seed_option, size_options
from diamondmine.mazes import load_caves
from diamondmine.protocol.errors import BadInput, MineError
from diamondmine.protocol.replies import Game
from diamondmine.protocol.text import counted, printable
from diamondmine.server.games.sequential import SequentialTest
from diamondmine.server.tokens import fresh_seed
from diamondmine.system.pool import cores

_USUAL_GAMES = {"mine": 300, "wumpus": 5000}
_ONLY_FOR_MINES = ("against", "alone", "ladder", "maze", "miners", "minutes")
# A bot that fails in so many first games is broken, and there is nothing to compare.
_HOPELESS = 3


@dataclass
class _Tally:
    names: tuple[str, str]
    test: SequentialTest
    totals: list[float]
    faults: Counter[int]
    # Where the new bot fell furthest behind.
    worst: tuple[Outcome, Outcome] | None = None


@click.command()
@click.argument("old")
@click.argument("new")
@options.against_option
@options.alone_option
@options.ladder_option
@click.option(
    "--measure",
    type=click.Choice(["carried_out", "mined", "wins"]),
    help="What counts: diamonds, or places as on a ladder.  [default: carried_out; hunters: wins]",
)
@click.option(
    "--within",
    type=float,
    metavar="N",
    help="Play on until the interval is at most N wide. For wins, 0.05 is 5 in 100.",
)
@click.option(
    "--games",
    type=click.IntRange(1),
    metavar="N",
    help="The most that each plays.  [default: 300 mines, 5,000 hunts, no limit with --within]",
)
@click.option("--maze", metavar="MAZE", help="A maze, or one kind, in place of the ladder's.")
@size_options
@click.option("--miners", type=click.IntRange(1, 1024), metavar="N", help="The size of each team.")
@click.option("--minutes", type=Minutes, metavar="M", help="The countdown.")
@click.option("--game", type=click.Choice([*BUILT_INS]), help="If the bots do not show which.")
@click.option("--caves", metavar="CAVES", help="For hunters: a bundled name, or a cave file.")
@click.option(
    "-j", "--jobs", type=click.IntRange(1, 1024), metavar="N", help="Games at once; one a core."
)
@options.timeout_option
@seed_option
@json_option
def compare(
    old: str,
    new: str,
    against: tuple[str, ...],
    alone: bool,
    ladder: str | None,
    measure: str | None,
    within: float | None,
    games: int | None,
    game: Game | None,
    caves: str | None,
    jobs: int | None,
    timeout: float,
    seed: int | None,
    as_json: bool,
    **changes: Any,
) -> None:
    """Find out whether NEW is better than OLD.

    Each is a built-in's name, file.py:Name or a bot's folder. Both play the same mazes, starts
    and rivals, on the terms of a new ladder, until the answer is clear. The rival is crew unless
    you say otherwise.

    \b
    Examples:
      mine-arena compare mybot-old mybot
      mine-arena compare solo team.py:Team --alone --measure mined
      mine-arena compare mybot-old mybot --measure wins --within 0.2
      mine-arena compare hunter myhunter --json
    """
    game = game or ("wumpus" if caves or _is_a_hunter(old) or _is_a_hunter(new) else "mine")
    measure = measure or ("wins" if game == "wumpus" else "carried_out")
    _check_measure(game, measure, alone, within)
    bots = [options.built(named_bot(word, game), word) for word in (old, new)]
    seed, how = fresh_seed() if seed is None else seed, options.own_hosting(timeout, False)
    if game == "mine":
        course = sparring.course_of(options.ladder_terms(ladder), **changes)
        rivals = options.sparring_rivals(against, alone)
        play = sparring.mine_games(course, options.rival_teams(rivals, ["bot"]), measure, how)
        most_score = course.most_score(measure)
    else:
        if wrong := next(filter(options.is_given, (*_ONLY_FOR_MINES, *changes)), None):
            raise BadInput(f"--{wrong} is for miners, and these are hunters")
        play = sparring.hunt_games(load_caves(caves, warn), how)
        most_score = 1

    def unrepeatable(bot: object) -> None:
        name = old if bot is bots[0] else new
        warn(f"{name} does not play the same game twice. Seed its random numbers, or use none.")

    test = SequentialTest(most_score)
    most_games = games or (None if within else _USUAL_GAMES[game])
    with closing(
        sparring.pairs(bots[0], bots[1], play, seed, jobs or cores(), unrepeatable)
    ) as pairs:
        tally = _tally((old, new), pairs, test, most_games, within)
    if within and not _is_settled(test, within):
        warn(f"The interval is still wider than {within:g}. Allow more --games.")
    command = None
    if tally.worst:
        at = tally.worst[1].seed
        words = ["hunt", "--games", "1", *(["--caves", caves] if caves else [])]
        if game == "mine":
            is_usual = not ladder and all(value is None for value in changes.values())
            words = ["run", "--like-ladder", *([] if is_usual else course.options(at)), "--watch"]
            words += [word for rival in against for word in ("--against", rival)]
            words += ["--alone"] if alone else []
        words += ["--seed", str(at), "--bot" if bots[1].directory else "--strategy", new]
        command = typed(["mine-arena", *words])
    if as_json:
        means = {
            name: total / test.games
            for name, total in zip(("old", "new"), tally.totals, strict=True)
        }
        figures = {"difference": test.mean, "interval": test.interval, "games": test.games, **means}
        return print_json({"verdict": test.verdict, **figures, "seed": seed, "worst": command})
    click.echo(printable(_sentence(tally, game, measure)))
    if tally.worst:
        was, now = (round(one.score, 2) for one in tally.worst)
        click.echo(f"It fell furthest behind, {now:g} to {was:g}, in this game:\n  {command}")


def _check_measure(game: Game, measure: str, alone: bool, within: float | None) -> None:
    if game == "wumpus" and measure != "wins":
        raise BadInput(f"--measure {measure} is for miners, and these are hunters")
    if game == "mine" and measure == "wins" and alone:
        raise BadInput("--measure wins needs a rival; leave out --alone")
    if within is None:
        return
    if not within > 0:
        raise BadInput("--within must be more than 0")
    if measure == "wins" and within >= 1:
        raise BadInput("for wins, --within is a share of the games: write 0.05 for 5 in 100")


def _is_a_hunter(word: str) -> bool:
    is_a_folder = (Path(word) / BOT_FILE).is_file()
    return (
        read_bot_file(Path(word)).game == "wumpus" if is_a_folder else word in BUILT_INS["wumpus"]
    )


def _tally(
    names: tuple[str, str],
    pairs: Iterator[tuple[Outcome, Outcome]],
    test: SequentialTest,
    most: int | None,
    within: float | None,
) -> _Tally:
    tally = _Tally(names, test, [0, 0], Counter())
    behind = 0.0
    for old, new in with_progress(islice(pairs, most), "Comparing", most):
        test.add(new.score - old.score)
        if old.score - new.score > behind:
            behind, tally.worst = old.score - new.score, (old, new)
        for side, one in enumerate((old, new)):
            tally.totals[side] += one.score
            tally.faults[side] += bool(one.fault)
            if one.fault and tally.faults[side] == 1:
                check_started([one.fault])
                warn(f"In a game of {names[side]}, with seed {one.seed}:")
                click.echo(one.fault.account(), err=True)
            if tally.faults[side] == test.games == min(_HOPELESS, most or _HOPELESS):
                raise MineError(f"every game of {names[side]} has a fault; mend that first")
        if _is_settled(test, within):
            break
    for side, count in (+tally.faults).items():
        warn(
            f"There was a fault in {counted(count, 'game')} of {names[side]}. They count as played."
        )
    return tally


def _is_settled(test: SequentialTest, within: float | None) -> bool:
    if within is None:
        return test.verdict != "unclear"
    low, high = test.interval
    return high - low <= within


def _signed(end: float) -> str:
    """With two decimals, or as many as show which side of 0 an end of the interval is on."""
    decimals = max(2, -floor(log10(abs(end)))) if end else 2
    return f"{end:+.{decimals}f}"


def _sentence(tally: _Tally, game: Game, measure: str) -> str:
    old, new = tally.names
    test = tally.test
    if measure == "wins":
        per, unit = 100, f"wins in 100 {'hunts' if game == 'wumpus' else 'games'}"
    else:
        per, unit = 1, f"diamonds {measure.replace('_', ' ')} a game"
    was, now = (per * total / test.games for total in tally.totals)
    low, high = (_signed(per * end) for end in test.interval)
    figures = f"{now:.1f} {unit}, against {was:.1f}"
    doubt = f"the true difference is between {low} and {high}"
    games = counted(test.games, "game")
    if test.verdict == "unclear":
        start = f"After {games} each, it is unclear whether {new} is better than {old}"
        return f"{start}: {figures}, and {doubt}."
    return f"{new} is {test.verdict} than {old}: {figures}, and after {games} each {doubt}."
