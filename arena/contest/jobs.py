"""The work of a contest, one build, game or trial at a time, in whichever process is given it."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from socket import gethostname
from typing import TypeVar

from diamondmine.arena.bots import strategy_bot
from diamondmine.arena.contest import sources
from diamondmine.arena.contest.entrants import Entrant
from diamondmine.arena.contest.games import HOUSE_STRATEGY, Conditions, ContestGame
from diamondmine.arena.contest.likeness import hunt_actions, mine_actions
from diamondmine.arena.contest.scores import Score, hunt_score, lost_score, mine_score
from diamondmine.arena.course.skills import Mark, try_skills
from diamondmine.arena.headless import play_teams
from diamondmine.arena.hosted.building import build_bot
from diamondmine.arena.hosted.faults import Fault
from diamondmine.arena.hosted.game import host_game
from diamondmine.arena.hosted.hunts import host_hunts
from diamondmine.arena.hosted.machine import MachineTrouble
from diamondmine.arena.hunting import Series, built_in_hunts
from diamondmine.arena.terms import Terms
from diamondmine.client.bots.catalog import BUILT_IN
from diamondmine.protocol.errors import MineError
from diamondmine.protocol.replies import MineResult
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
    for entrant in entrants:
        bot = conditions.bot(entrant, entrant.name, build=True)
        try:
            fault = _persisting(lambda: build_bot(bot, conditions.build_seconds))  # noqa: B023
        except MachineTrouble as trouble:
            fault = machine_fault(entrant, trouble)
        faults += [fault] if fault else []
    return faults


def play(game: ContestGame) -> Played:
    present = [entrant for entrant in game.entrants if entrant.name not in game.absent]
    for entrant in present:
        if not (entrant.is_built_in or os.path.isdir(entrant.directory)):
            raise MineError(
                f"{gethostname()} has no folder {entrant.directory}; "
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
    bot = conditions.bot(entrant, entrant.name)
    patience = conditions.patience
    patience = replace(patience, game=_SKILL_SECONDS) if bot.game == "mine" else patience
    with sources.products_of([entrant], conditions.folder) as products:
        try:
            return Tried(entrant, _persisting(lambda: try_skills(bot, patience)), products)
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
    bots = [game.conditions.bot(entrant, entrant.name or "crew") for entrant in present]
    for _ in range(game.house):
        taken = [*(bot.team for bot in bots), *game.absent]
        bots.append(strategy_bot(HOUSE_STRATEGY, unique("house", taken)))
    found: list[Fault] = []
    result: MineResult | None
    recording: bytes | None
    if all(bot.is_built_in for bot in bots):
        teams = {bot.team: BUILT_IN[str(bot.strategy)] for bot in bots}
        result, recording = play_teams(teams, terms, record=True, strategy=str(bots[0].strategy))
    else:
        hosted = host_game(bots, terms, game.conditions.patience)
        result, found = hosted.result, hosted.faults
        recording = hosted.recording() if hosted.recording else None
    scores = []
    for bot in bots:
        own = [fault for fault in found if fault.team == bot.team]
        scores.append(mine_score(terms, result, bot.team if terms.fair_play else None, own))
    house = tuple(score.merit for score in scores[len(present) :])
    kept = {}
    for entrant, bot, score in zip(present, bots, scores, strict=False):
        team = bot.team if terms.fair_play else None
        actions = mine_actions(recording, team) if recording else None
        notes = replace(score.notes, team=team, house=house, actions=actions)
        kept[entrant.name] = replace(score, notes=notes)
    return Played(game, kept, recording)


def _hunt(game: ContestGame, series: Series) -> Played:
    (entrant,), found = game.entrants, []
    if entrant.is_built_in:
        hunts = list(built_in_hunts(series))
    else:
        bot, patience = game.conditions.bot(entrant, entrant.name), game.conditions.patience
        hosted = host_hunts(bot, series, patience, most_faults=_MOST_CRASHES)
        hunts, found = hosted.hunts, hosted.faults
    score = hunt_score(series, hunts, found)
    notes = replace(score.notes, actions=hunt_actions(hunts))
    return Played(game, {entrant.name: replace(score, notes=notes)})
