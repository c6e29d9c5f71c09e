"""Plays two bots through the same games, pair by pair, on every core."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, repeat
from math import inf
from statistics import fmean
from typing import Any, NamedTuple

from diamondmine.arena.play.bots import Bot
from diamondmine.arena.play.hosted.faults import Fault
from diamondmine.arena.play.hosted.hosting import Hosting, PlayedMine
from diamondmine.arena.play.playing import run_hunts, run_mine
from diamondmine.mazes.caves import CaveSystem
from diamondmine.mazes.generating import USUAL, Size
from diamondmine.mazes.loading import is_kind
from diamondmine.protocol.amounts import Amount, share_of
from diamondmine.protocol.ladder import HeatTerms
from diamondmine.protocol.text import unique
from diamondmine.server.games.chance import next_seed
from diamondmine.server.games.terms import Series, Terms, named_maze
from diamondmine.system.pool import Pool

# Starting a hunter costs as much as many hunts.
_HUNTS_A_JOB = 50
# How many jobs a core may be ahead of the one that is waited for.
_JOBS_AHEAD = 4


@dataclass(frozen=True)
class Course:
    """The mines that are played: one for each seed."""

    mazes: tuple[str, ...]
    size: Size
    miners: int
    minutes: float

    def maze_name(self, seed: int) -> str:
        return self.mazes[seed % len(self.mazes)]

    def terms(self, seed: int) -> Terms:
        maze = named_maze(self.maze_name(seed), seed, self.miners, lambda _: None, self.size)
        return Terms(maze, seed, self.miners, self.minutes, fair_play=True)

    def most_score(self, measure: str) -> int:
        """What no team can pass with any seed. A bound for one seed would not do for `compare`."""
        if measure == "wins":
            return 1
        return self.terms(0).most_score(self.size if is_kind(self.mazes[0]) else None)

    def options(self, seed: int) -> list[str]:
        """Those with which `run` plays that game."""
        values = {"maze": self.maze_name(seed), **self.size._asdict()}
        values |= {"miners": self.miners, "minutes": f"{self.minutes:g}"}
        return [f"--{name}={value}" for name, value in values.items() if value is not None]


def course_of(ladder: HeatTerms, **changes: Any) -> Course:
    """A ladder's, but for the changes that are not None. They have the names of the options."""
    given = {name: value for name, value in changes.items() if value is not None}
    mazes = (given["maze"],) if "maze" in given else tuple(ladder["kinds"])
    own = Size(*map(given.get, Size._fields))
    # A ladder's number of diamonds may not fit in a maze of another size, but a share does.
    diamonds: Amount | None = None if own.width or own.height else ladder["diamonds"]
    if share := ladder.get("diamond_share"):
        diamonds = share_of(share)
    size = Size(ladder["width"], ladder["height"], diamonds) if is_kind(mazes[0]) else USUAL
    size = size._replace(**{name: given[name] for name in Size._fields if name in given})
    miners, minutes = given.get("miners", ladder["miners"]), given.get("minutes", ladder["minutes"])
    return Course(mazes, size, miners, minutes)


class Outcome(NamedTuple):
    """Of one bot in one game."""

    seed: int
    score: float
    fault: Fault | None
    # Equal for the same game.
    trace: object


Games = Callable[[Bot, int], list[Outcome]]
_Order = tuple[Pool, Callable[[], list[Outcome]]]


def mine_games(course: Course, rivals: Mapping[str, Bot], measure: str, how: Hosting) -> Games:
    return partial(_mine, course, rivals, measure, replace(how, scores_only=True))


def hunt_games(caves: CaveSystem, how: Hosting) -> Games:
    return partial(_hunts, caves, replace(how, scores_only=True, most_faults=_HUNTS_A_JOB))


def pairs(
    old: Bot, new: Bot, games: Games, seed: int, jobs: int, unrepeatable: Callable[[Bot], object]
) -> Generator[tuple[Outcome, Outcome], None, None]:
    """Without end, and in an order that no machine changes. Close it to end its workers."""
    # No process plays both bots, so nothing that one imports or changes can reach the other.
    with Pool(jobs) as old_pool, Pool(jobs) as new_pool:
        sides = (old, old_pool), (new, new_pool)
        checked = [(bot, pool) for bot, pool in sides if not bot.is_built_in]

        def orders() -> Iterator[_Order]:
            for bot, pool in checked:
                yield pool, partial(games, bot, seed)
            for first in _first_seeds(seed, _HUNTS_A_JOB if old.game == "wumpus" else 1):
                for bot, pool in sides:
                    yield pool, partial(games, bot, first)

        results = _in_order(orders(), jobs)
        rehearsals = {pool: next(results) for _, pool in checked}
        while True:
            both = next(results), next(results)
            for (bot, pool), outcomes in zip(sides, both, strict=True):
                if _traces(rehearsals.pop(pool, outcomes)) != _traces(outcomes):
                    unrepeatable(bot)
            yield from zip(*both, strict=True)


def _in_order(orders: Iterator[_Order], at_once: int) -> Iterator[list[Outcome]]:
    """Runs jobs in their pools, only `at_once` in all, and gives their values in order."""
    started: deque[Future[list[Outcome]]] = deque()
    while True:
        running = [future for future in started if not future.done()]
        if len(running) < at_once and len(started) < at_once * _JOBS_AHEAD:
            pool, job = next(orders)
            started.append(pool.submit(job))
        elif started[0] in running:
            wait(running, return_when=FIRST_COMPLETED)
        else:
            yield started.popleft().result()


def _traces(outcomes: list[Outcome]) -> list[object]:
    return [outcome.trace for outcome in outcomes]


def _first_seeds(seed: int, games_a_job: int) -> Iterator[int]:
    while True:
        yield seed
        for _ in range(games_a_job):
            seed = next_seed(seed)


def _mine(
    course: Course, rivals: Mapping[str, Bot], measure: str, how: Hosting, bot: Bot, seed: int
) -> list[Outcome]:
    team = unique("bot", rivals)
    played = run_mine({team: bot, **rivals}, course.terms(seed), how)
    own = [m for m in played.result["miners"] if m["team"] == team] if played.result else []
    diamonds = sum(m["diamonds"] for m in own if measure == "mined" or m["state"] == "out")
    score = share_won(played, team, rivals) if measure == "wins" else diamonds
    trace = [(m["x"], m["y"], m["facing"], m["diamonds"], m["actions"]) for m in own]
    fault = min(played.faults, key=lambda fault: fault.team != team, default=None)
    return [Outcome(seed, score, fault, trace)]


def share_won(played: PlayedMine, team: str, rivals: Iterable[str]) -> float:
    """The share of its rivals that the team is placed above, with half for a tie.

    As on a ladder, the teams with a fault share the last place.
    """
    rows = played.result["teams"] if played.result else []
    places: dict[str, float] = {row["team"]: row["rank"] for row in rows}
    places |= {fault.team: inf for fault in played.faults}
    own, *others = (places.get(name, 1) for name in (team, *rivals))
    return fmean(0.5 if own == other else float(own < other) for other in others)


def _hunts(caves: CaveSystem, how: Hosting, bot: Bot, seed: int) -> list[Outcome]:
    played = run_hunts("bot", bot, series := Series(caves, seed, _HUNTS_A_JOB), how)
    fault, outcomes = next(iter(played.faults), None), []
    for deal, hunt in zip(series.deals(), chain(played.hunts, repeat(None)), strict=False):
        is_over = hunt is not None and hunt.outcome != "gave_up"
        won = int(hunt is not None and hunt.outcome == "won")
        outcomes.append(Outcome(deal, won, None if is_over else fault, hunt and hunt.actions))
    return outcomes
