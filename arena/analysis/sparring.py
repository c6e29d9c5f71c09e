"""Plays two bots through the same games, pair by pair, on every core."""

from collections import deque
from collections.abc import Callable, Generator, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, repeat
from typing import Any, NamedTuple

from diamondmine.arena.play.bots import Bot
from diamondmine.arena.play.hosted.faults import Fault
from diamondmine.arena.play.hosted.hosting import Hosting
from diamondmine.arena.play.playing import run_hunts, run_mine
from diamondmine.mazes.caves import CaveSystem
from diamondmine.mazes.generating import USUAL, Size
from diamondmine.mazes.loading import is_kind
from diamondmine.protocol.ladder import HeatTerms
from diamondmine.protocol.text import unique
from diamondmine.server.games.chance import next_seed
from diamondmine.server.games.terms import Series, Terms, named_maze
from diamondmine.system.pool import Pool

# Starting a hunter costs as much as many hunts.
_HUNTS_A_JOB = 50
_JOBS_AHEAD = 2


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
    # The ladder's diamonds may not fit in a maze of another size.
    diamonds = None if own.width or own.height else ladder["diamonds"]
    size = Size(ladder["width"], ladder["height"], diamonds) if is_kind(mazes[0]) else USUAL
    size = size._replace(**{name: given[name] for name in Size._fields if name in given})
    miners, minutes = given.get("miners", ladder["miners"]), given.get("minutes", ladder["minutes"])
    return Course(mazes, size, miners, minutes)


class Outcome(NamedTuple):
    """Of one bot in one game."""

    seed: int
    score: int
    fault: Fault | None
    # Equal for the same game.
    trace: object


Games = Callable[[Bot, int], list[Outcome]]


def mine_games(course: Course, rivals: Mapping[str, Bot], measure: str, how: Hosting) -> Games:
    return partial(_mine, course, rivals, measure, replace(how, scores_only=True))


def hunt_games(caves: CaveSystem, how: Hosting) -> Games:
    return partial(_hunts, caves, replace(how, scores_only=True, most_faults=_HUNTS_A_JOB))


def pairs(
    old: Bot, new: Bot, games: Games, seed: int, jobs: int, unrepeatable: Callable[[Bot], object]
) -> Generator[tuple[Outcome, Outcome], None, None]:
    """Without end, and in an order that no machine changes. Close it to end its workers."""
    with Pool(jobs) as pool:
        start = partial(_start, pool, games)
        first, *_ = waiting = deque([(start(old, seed), start(new, seed))])
        again = [
            (bot, once, start(bot, seed))
            for bot, once in zip((old, new), first, strict=True)
            if not bot.is_built_in
        ]
        while True:
            while len(waiting) < jobs * _JOBS_AHEAD:
                seed = _after(seed, _HUNTS_A_JOB if old.game == "wumpus" else 1)
                waiting.append((start(old, seed), start(new, seed)))
            while again:
                bot, once, twice = again.pop(0)
                if [one.trace for one in once.result()] != [one.trace for one in twice.result()]:
                    unrepeatable(bot)
            olds, news = waiting.popleft()
            yield from zip(olds.result(), news.result(), strict=True)


def _start(pool: Pool, games: Games, bot: Bot, seed: int) -> Future[list[Outcome]]:
    return pool.submit(partial(games, bot, seed))


def _after(seed: int, games: int) -> int:
    for _ in range(games):
        seed = next_seed(seed)
    return seed


def _mine(
    course: Course, rivals: Mapping[str, Bot], measure: str, how: Hosting, bot: Bot, seed: int
) -> list[Outcome]:
    team = unique("bot", rivals)
    played = run_mine({team: bot, **rivals}, course.terms(seed), how)
    own = [m for m in played.result["miners"] if m["team"] == team] if played.result else []
    score = sum(m["diamonds"] for m in own if measure == "mined" or m["state"] == "out")
    trace = [(m["x"], m["y"], m["facing"], m["diamonds"], m["actions"]) for m in own]
    fault = min(played.faults, key=lambda fault: fault.team != team, default=None)
    return [Outcome(seed, score, fault, trace)]


def _hunts(caves: CaveSystem, how: Hosting, bot: Bot, seed: int) -> list[Outcome]:
    played = run_hunts("bot", bot, series := Series(caves, seed, _HUNTS_A_JOB), how)
    fault, outcomes = next(iter(played.faults), None), []
    for deal, hunt in zip(series.deals(), chain(played.hunts, repeat(None)), strict=False):
        is_over = hunt is not None and hunt.outcome != "gave_up"
        won = int(hunt is not None and hunt.outcome == "won")
        outcomes.append(Outcome(deal, won, None if is_over else fault, hunt and hunt.actions))
    return outcomes
