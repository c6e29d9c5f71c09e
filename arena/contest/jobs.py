"""The work of a contest, one build, game or trial at a time, in whichever process is given it."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from socket import gethostname
from typing import TypeVar

from diamondmine.arena.bots import Bot, BuiltIn
from diamondmine.arena.contest import sources
from diamondmine.arena.contest.entrants import Entrant
from diamondmine.arena.contest.games import HOUSE_STRATEGY, Conditions, ContestGame
from diamondmine.arena.contest.likeness import hunt_actions, mine_actions
from diamondmine.arena.contest.scores import Score, hunt_score, lost_score, mine_score
from diamondmine.arena.course.skills import Mark, try_skills
from diamondmine.arena.hosted.building import build_bot
from diamondmine.arena.hosted.faults import Fault
from diamondmine.arena.hosted.machine import MachineTrouble
from diamondmine.arena.hunting import Series
from diamondmine.arena.playing import run_hunts, run_mine
from diamondmine.arena.terms import Terms
from diamondmine.protocol.errors import MineError
from diamondmine.server.games.names import unique

_Value = TypeVar("_Value")

_TRIES, _PAUSE_SECONDS = 3, 1
# A hunter that crashes loses that hunt and is started again, so many times in a series.
_MOST_CRASHES = 10
_SKILL_SECONDS = 30


@dataclass(frozen=True)
class Played:
    game: ContestGame
    # By entrant.
    scores: dict[str, Score]
    recording: bytes | None = None
    # The files that turned up in the entrants' directories meanwhile.
    products: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Tried:
    entrant: Entrant
    # None if the machine failed.
    marks: list[Mark] | None
    products: set[str] = field(default_factory=set)


def build(conditions: Conditions, entrants: Sequence[Entrant]) -> list[Fault]:
    """The faults of those that could not be built."""
    faults = []
    for entrant in (entrant for entrant in entrants if entrant.bot.build):
        bot = conditions.bot(entrant)
        wrapper, seconds = conditions.wrapper_of(bot, build=True), conditions.build_seconds
        try:
            fault = _persisting(partial(build_bot, bot, entrant.name, wrapper, seconds))
        except MachineTrouble as trouble:
            fault = machine_fault(entrant, trouble)
        faults += [fault] if fault else []
    return faults


def play(game: ContestGame) -> Played:
    present = [entrant for entrant in game.entrants if entrant.name not in game.absent]
    for directory in (entrant.bot.directory for entrant in present):
        if directory and not os.path.isdir(directory):
            raise MineError(
                f"{gethostname()} has no folder {directory}; "
                f"every worker needs the entrants' folders, at the same paths"
            )
    terms = game.terms
    with sources.products_of(present, game.conditions.folder) as products:
        try:
            if isinstance(terms, Series):
                played = _persisting(lambda: _hunt(game, terms))
            else:
                played = _persisting(lambda: _dig(game, terms, present))
        except MachineTrouble as trouble:
            played = spoilt(game, trouble)
    return replace(played, scores=played.scores | forfeited(game).scores, products=products)


def forfeited(game: ContestGame) -> Played:
    """The scores of the absent."""
    return Played(game, {name: lost_score(game.terms, f) for name, f in game.absent.items()})


def spoilt(game: ContestGame, trouble: Exception) -> Played:
    faults = [machine_fault(entrant, trouble) for entrant in game.entrants]
    return Played(game, {fault.who: lost_score(game.terms, fault) for fault in faults})


def machine_fault(entrant: Entrant, trouble: Exception) -> Fault:
    reason = f"It was not played, as {trouble}. The next run tries again."
    return Fault("machine", entrant.name, reason)


def try_entrant(conditions: Conditions, entrant: Entrant) -> Tried:
    team, bot = entrant.name, conditions.bot(entrant)
    how = conditions.hosting({team: bot})
    if bot.game == "mine":
        how = replace(how, patience=replace(how.patience, game=_SKILL_SECONDS))
    with sources.products_of([entrant], conditions.folder) as products:
        try:
            return Tried(entrant, _persisting(lambda: try_skills(team, bot, how)), products)
        except MachineTrouble:
            return Tried(entrant, None, products)


def _persisting(work: Callable[[], _Value]) -> _Value:
    for _ in range(_TRIES - 1):
        try:
            return work()
        except MachineTrouble:
            time.sleep(_PAUSE_SECONDS)
    return work()


def _dig(game: ContestGame, terms: Terms, present: list[Entrant]) -> Played:
    teams = {entrant.name or "crew": game.conditions.bot(entrant) for entrant in present}
    for _ in range(game.house):
        teams[unique("house", [*teams, *game.absent])] = Bot(BuiltIn(HOUSE_STRATEGY))
    played = run_mine(teams, terms, game.conditions.hosting(teams))
    recording = played.recording() if played.recording else None
    scores = []
    for name in teams:
        team, own = name if terms.fair_play else None, [f for f in played.faults if f.team == name]
        scores.append((team, mine_score(terms, played.result, team, own)))
    house, kept = tuple(score.merit for _, score in scores[len(present) :]), {}
    for entrant, (team, score) in zip(present, scores, strict=False):
        actions = mine_actions(recording, team) if recording else None
        notes = replace(score.notes, team=team, house=house, actions=actions)
        kept[entrant.name] = replace(score, notes=notes)
    return Played(game, kept, recording)


def _hunt(game: ContestGame, series: Series) -> Played:
    team, bot = game.entrants[0].name, game.conditions.bot(game.entrants[0])
    how = replace(game.conditions.hosting({team: bot}), most_faults=_MOST_CRASHES)
    played = run_hunts(team, bot, series, how)
    score = hunt_score(series, played.hunts, played.faults)
    notes = replace(score.notes, actions=hunt_actions(played.hunts))
    return Played(game, {team: replace(score, notes=notes)})
