"""A fixed set of generated mines on which to compare strategies. See docs/learning.md.

Whatever changes a test game, be it here, in the generators or in the rules, needs a new NAME.
"""

import sys
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from math import inf
from statistics import fmean
from typing import Any, TypedDict

import cloudpickle  # type: ignore[import-untyped]

from diamondmine.arena.analysis.intervals import mean_interval
from diamondmine.arena.play.bots import Bot
from diamondmine.arena.play.headless import play, set_up_teams, strategy_class
from diamondmine.arena.play.hosted.hosting import Hosting, Patience
from diamondmine.arena.play.playing import run_mine
from diamondmine.client.strategy import MakeStrategy
from diamondmine.client.strategy_files import check_strategy, guarded_strategy
from diamondmine.mazes import Maze, generate_maze
from diamondmine.protocol import STRATEGIES
from diamondmine.protocol.errors import BadInput, MineError
from diamondmine.server.games.terms import Terms
from diamondmine.system.pool import Pool, cores

__all__ = ["GAMES", "NAME", "TRACKS", "Track", "evaluate"]

NAME = "shifts-v1"
GAMES = 200
_KINDS = ("perfect", "braid", "rooms", "cavern")
_STEP_DELAY_MS = 100
# Above every seed that a server or an environment draws.
_FIRST_TEST_SEED = 2**53
_GAMES_A_JOB = 10


@dataclass(frozen=True)
class Track:
    side: int
    diamonds: int
    tools: int
    miners: int
    minutes: float

    def maze(self, seed: int) -> Maze:
        """A training maze, whatever the seed."""
        return self._generate(seed % _FIRST_TEST_SEED)

    def test_maze(self, game: int) -> Maze:
        """That of game 0, 1..., which is played with its number as the seed."""
        return self._generate(_FIRST_TEST_SEED + game)

    @property
    def settings(self) -> dict[str, Any]:
        """For `parallel_env` or `vector_env`, to train for this track."""
        clock = {"minutes": self.minutes, "step_delay_ms": _STEP_DELAY_MS}
        return {"maze": self.maze, "miners": self.miners, **clock}

    def _generate(self, seed: int) -> Maze:
        kind, side = _KINDS[seed % len(_KINDS)], self.side
        return generate_maze(kind, side, side, seed=seed, diamonds=self.diamonds, tools=self.tools)


TRACKS = {
    "lone": Track(side=15, diamonds=12, tools=1, miners=1, minutes=0.75),
    "crew": Track(side=31, diamonds=40, tools=4, miners=6, minutes=1.5),
    "scarce": Track(side=21, diamonds=30, tools=1, miners=4, minutes=1),
    "short": Track(side=21, diamonds=16, tools=4, miners=4, minutes=0.5),
}


class TrackScore(TypedDict):
    score: float
    interval: list[float]
    # Each game's score, for paired tests.
    scores: list[float]


class Evaluation(TypedDict):
    benchmark: str
    games: int
    score: float
    interval: list[float]
    tracks: dict[str, TrackScore]


def evaluate(
    strategy: str | MakeStrategy | Bot,
    *,
    tracks: Iterable[str] = TRACKS,
    games: int = GAMES,
    jobs: int | None = None,
    timeout: float = inf,
    progress: Callable[[int], object] = lambda games: None,
) -> Evaluation:
    """`strategy` is a built-in's name, `file.py:Name` or a Strategy class.

    `timeout` is a file's seconds for an action. `progress` is told of games as they end.
    """
    names = list(dict.fromkeys([tracks] if isinstance(tracks, str) else tracks))
    if not names or not TRACKS.keys() >= {*names}:
        raise BadInput(f"tracks must be some of {', '.join(TRACKS)}, not {names}")
    if games < 2:
        raise BadInput(f"games must be 2 or more, to give an interval, not {games}")
    if jobs is not None and jobs < 1:
        raise BadInput(f"jobs must be 1 or more, not {jobs}")
    if isinstance(strategy, str) and strategy not in STRATEGIES:
        check_strategy(strategy)
    # By value, since a worker cannot import a class from a script or a notebook.
    job = partial(_play, cloudpickle.dumps(strategy), sys.path, timeout)
    batches = [range(games)[at : at + _GAMES_A_JOB] for at in range(0, games, _GAMES_A_JOB)]
    scores: dict[str, list[float]] = {name: [] for name in names}
    with Pool(min(jobs or cores(), len(names) * len(batches))) as pool:
        futures = [(n, pool.submit(partial(job, TRACKS[n], b))) for n in names for b in batches]
        for name, future in futures:
            scores[name] += future.result()
            progress(len(future.result()))
    return {
        "benchmark": NAME,
        "games": games,
        "score": fmean(map(fmean, scores.values())),
        "interval": [*mean_interval([*map(fmean, zip(*scores.values(), strict=True))])],
        "tracks": {
            name: {"score": fmean(each), "interval": [*mean_interval(each)], "scores": each}
            for name, each in scores.items()
        },
    }


def _play(
    pickled: bytes, path: list[str], timeout: float, track: Track, games: range
) -> list[float]:
    sys.path[:] = path
    strategy = cloudpickle.loads(pickled)
    if isinstance(strategy, Bot):
        return [_folders_score(strategy, timeout, track, game) for game in games]
    # A file is loaded once for all these games, as it may hold a large model.
    is_named = isinstance(strategy, str)
    with guarded_strategy(strategy, timeout) if is_named else nullcontext(strategy) as mind:
        make = strategy_class(mind, strategy) if is_named else strategy
        return [_score(make, track, game) for game in games]


def _score(make: MakeStrategy, track: Track, game: int) -> float:
    mine, (players,) = set_up_teams(["bot"], _terms(track, game))
    return play(mine, [(make, players)])["carried_out"] / track.diamonds


def _folders_score(bot: Bot, timeout: float, track: Track, game: int) -> float:
    how = Hosting(Patience(timeout, timeout), trusted=True, scores_only=True)
    played = run_mine({"bot": bot}, _terms(track, game), how)
    if played.faults or not played.result:
        raise MineError(f"in game {game}: {played.faults[0].reason} Try it with mine-arena run.")
    return played.result["carried_out"] / track.diamonds


def _terms(track: Track, game: int) -> Terms:
    return Terms(track.test_maze(game), game, track.miners, track.minutes, _STEP_DELAY_MS)
