"""Which of an entrant's attempts counts."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import astuple
from functools import partial

from diamondmine.arena.contest.results import Kept, Results
from diamondmine.arena.marking.games import YARDSTICK, ContestGame, digest, mine_parts, task_of
from diamondmine.arena.marking.marks import Earned, earned, mark_of
from diamondmine.arena.marking.plan import Plan
from diamondmine.arena.marking.sources import digest_of
from diamondmine.server.assignments.parts import Fixture
from diamondmine.server.games.terms import Terms

# The only release that wrote results of version 1.
_FIRST_RELEASE = "0.1.0"


def counting_games(plan: Plan, results: Results) -> dict[str, dict[Fixture, Kept]]:
    """By entrant, the yardstick too. An earlier attempt can count if it played all these games."""
    names = [entrant.name for entrant in plan.entrants]
    games = {name: {key: results.games[name, *key] for key in plan.games} for name in names}
    games[YARDSTICK] = {key: results.games[YARDSTICK, *key] for key in plan.ranked}
    if plan.settings.keep == "latest":
        return games
    earlier, tasks = results.earlier(), {key: task_of(terms) for key, terms in plan.games.items()}
    for name in names:
        attempts = defaultdict[str | None, dict[Fixture, Kept]](dict)
        for key, task in tasks.items():
            for kept in (*earlier.get((name, *key), ()), games[name][key]):
                if kept.task == task:
                    attempts[kept.attempt][key] = kept
        whole = (attempt for attempt in attempts.values() if len(attempt) == len(tasks))
        games[name] = max([games[name], *whole], key=partial(_merit, plan))
    return games


def identify_first_release(games: Iterable[ContestGame], results: Results) -> None:
    """Version 1 kept only a digest of a game's terms. Where that fits today's, it is an attempt."""
    for game in games:
        entrant, conditions = game.entrants[0], game.conditions
        kept = results.games.get(key := game.key(entrant))
        if kept and not kept.task and isinstance(game.terms, Terms) and not game.terms.fair_play:
            bot = entrant.bot
            parts = [_FIRST_RELEASE, key, *mine_parts(game.terms), bot.strategy]
            if not bot.is_built_in:
                files = digest_of(results.inventory(entrant.name)[0])
                words, crew = ((), False) if bot.strategy else astuple(bot.command)
                parts += [words, bot.build, crew, files, conditions.settings.wrapper]
                parts += [(patience := conditions.patience(game.terms)).join, patience.game]
            if digest(parts) == kept.fingerprint:
                results.identify(key, _FIRST_RELEASE, game.task)


def parts_earned(plan: Plan, games: dict[Fixture, Kept]) -> list[Earned]:
    scores = {key: kept.score for key, kept in games.items()}
    return [earned(part, scores) for part in plan.parts]


def _merit(plan: Plan, games: dict[Fixture, Kept]) -> list[float]:
    mark, merits = mark_of(parts_earned(plan, games)), (games[k].score.merit for k in plan.ranked)
    return [-1 if mark is None else mark, *map(sum, zip(*merits, strict=True))]
