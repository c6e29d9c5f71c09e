"""Plays one game of built hand-ins, in whichever process is given it."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from hashlib import sha256
from typing import Literal, TypeVar

from diamondmine.arena.marking.builds import Built, Enclosed, enclosed
from diamondmine.arena.marking.conditions import Conditions
from diamondmine.arena.marking.diagnosis import excused
from diamondmine.arena.marking.limits import Limits, limits_of
from diamondmine.arena.marking.scores import Score, absent_score, hunt_score, mine_score
from diamondmine.arena.marking.skills import ending_of
from diamondmine.arena.play.bots import Bot, BuiltIn
from diamondmine.arena.play.hosted.faults import Fault
from diamondmine.arena.play.hosted.hosting import Hosting, Thinking
from diamondmine.arena.play.hosted.machine import MachineTrouble
from diamondmine.arena.play.playing import run_hunts, run_mine
from diamondmine.protocol.text import unique
from diamondmine.server.assignments.parts import Fixture, scale_of
from diamondmine.server.games.mine import duration_ms
from diamondmine.server.games.terms import Series, Terms
from diamondmine.system.workers import Workers

_Value = TypeVar("_Value")

_HOUSE_STRATEGY = "solo"
# A hunter that crashes loses that hunt and is started again, so many times in a series.
_MOST_CRASHES = 10
_TRIES = 3
_PAUSE_SECONDS = 1


@dataclass(frozen=True)
class Game:
    """One mine, or one series of hunts."""

    terms: Terms | Series
    purpose: Literal["part", "skill", "rank"]
    # How many house teams fill it, if it is a heat.
    house: int = 0
    is_recorded: bool = True

    @property
    def task(self) -> str:
        """A digest of its terms."""
        terms = self.terms
        if isinstance(terms, Series):
            return digest([terms.caves.caves, terms.seed, terms.games])
        return digest([*mine_terms(terms), terms.seed, terms.fair_play])

    def limits(self, conditions: Conditions) -> Limits:
        return limits_of(conditions.settings, scale_of(self.terms))


@dataclass(frozen=True)
class Played:
    # By team.
    scores: dict[str, Score]
    recording: bytes | None = None


@dataclass(frozen=True)
class Job:
    """A game with its players, as it goes to a worker."""

    fixture: Fixture
    game: Game
    teams: Mapping[str, Built]


def do_games(
    conditions: Conditions, jobs: Sequence[Job], workers: Workers
) -> Iterator[tuple[Job, Played]]:
    """Has the workers play these games, and yields each as it ends."""
    return workers.do(partial(_play, conditions), jobs, _spoilt)


def play_once(conditions: Conditions, teams: Mapping[str, Built], game: Game) -> Played:
    """Plays the game, each team in a fresh copy. Raises MachineTrouble."""
    limits = game.limits(conditions)
    with ExitStack() as stack:
        inside = {
            team: stack.enter_context(enclosed(conditions, built, limits, game.purpose == "part"))
            for team, built in teams.items()
        }
        how = Hosting(
            conditions.patience or limits.patience,
            {team: one.enclosure for team, one in inside.items()},
            conditions.watch,
            conditions.debug,
            # One crash is enough to fail a skill.
            most_faults=1 if game.purpose == "skill" else _MOST_CRASHES,
        )
        if isinstance(game.terms, Series):
            played = _hunt(inside, game.terms, how)
        else:
            played = _mine(inside, game.terms, game, how)
    scores = {team: _finished(played.scores[team], teams[team], game) for team in teams}
    return replace(played, scores=scores)


def machine_fault(who: str, trouble: Exception) -> Fault:
    return Fault("machine", who, f"It was not played, as {trouble}. The next run tries again.")


def persisting(work: Callable[[], _Value]) -> _Value:
    """Does the work, up to three times if it raises MachineTrouble."""
    for _ in range(_TRIES - 1):
        try:
            return work()
        except MachineTrouble:
            time.sleep(_PAUSE_SECONDS)
    return work()


def mine_terms(terms: Terms) -> list[object]:
    """Returns what decides a mine's game, but for its seed. Stored digests are made of this."""
    maze = terms.maze
    starts = [(start.x, start.y, start.facing) for start in maze.starts]
    times = duration_ms(terms.minutes), terms.step_delay_ms
    return [maze.rows, maze.hammers, maze.chisels, starts, terms.miners, *times]


def digest(parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()


def _play(conditions: Conditions, job: Job) -> Played:
    play = partial(play_once, conditions, job.teams, job.game)
    try:
        played = persisting(play)
        faults = (fault for score in played.scores.values() for fault in score.faults)
        # A kill from outside is not the bot's fault. One of its own making will come again.
        is_in_doubt = any(fault.kind == "crash" and fault.was_killed for fault in faults)
        return persisting(play) if is_in_doubt else played
    except MachineTrouble as trouble:
        return _spoilt(job, trouble)


def _spoilt(job: Job, trouble: Exception) -> Played:
    """Scores a game that was lost to the machine."""
    terms = job.game.terms
    return Played({team: absent_score(terms, machine_fault(team, trouble)) for team in job.teams})


def _hunt(inside: Mapping[str, Enclosed], series: Series, how: Hosting) -> Played:
    ((team, hunter),) = inside.items()
    played = run_hunts(team, hunter.bot, series, how)
    score = hunt_score(series, played.hunts, hunter.judged(played.faults, team))
    has_played = any(hunt.actions for hunt in played.hunts)
    score = score.noted(has_played=has_played, thinking=played.thinking, turns=len(played.hunts))
    return Played({team: score})


def _mine(inside: Mapping[str, Enclosed], terms: Terms, game: Game, how: Hosting) -> Played:
    bots = {team: one.bot for team, one in inside.items()}
    for _ in range(game.house):
        bots[unique("house", bots)] = Bot(BuiltIn(_HOUSE_STRATEGY))
    played = run_mine(bots, terms, how)
    result = played.result
    house = tuple(mine_score(terms, result, team, []).merit for team in bots if team not in inside)
    scores = {}
    for team, one in inside.items():
        side = team if terms.fair_play else None
        faults = one.judged([fault for fault in played.faults if fault.team == team], team)
        scores[team] = mine_score(terms, result, side, faults).noted(
            team=side,
            house=house,
            has_played=result is not None,
            ending=ending_of(played) if game.purpose == "skill" and not faults else None,
            thinking=played.thinking.get(team, Thinking()),
            turns=result["elapsed_ms"] // terms.step_delay_ms if result else 0,
        )
    return Played(scores, played.recording() if played.recording and game.is_recorded else None)


def _finished(score: Score, built: Built, game: Game) -> Score:
    """Adds what is known of how the bot was started, and of what it lacked in a part."""
    is_crew = not built.bot.is_built_in and built.bot.command.crew
    score = score.noted(started_by=built.started_by, doubt=built.doubt, is_crew=is_crew)
    if game.purpose != "part":
        return score
    faults = sorted(map(excused, score.faults), key=lambda fault: fault.kind != "start")
    return replace(score, faults=tuple(faults))
