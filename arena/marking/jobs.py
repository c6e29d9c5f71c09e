"""The work of a contest, one build, game or trial at a time, in whichever process is given it."""

import os
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from socket import gethostname
from typing import Any, TypeVar

from diamondmine.arena.marking import sources
from diamondmine.arena.marking.entrants import Entrant
from diamondmine.arena.marking.games import HOUSE_STRATEGY, Conditions, ContestGame
from diamondmine.arena.marking.guessing import guess, how_started
from diamondmine.arena.marking.likeness import hunt_actions, mine_actions
from diamondmine.arena.marking.own_line import own_line
from diamondmine.arena.marking.scores import Score, hunt_score, lost_score, mine_score
from diamondmine.arena.marking.skills import Skill, skill_hunts, try_skills
from diamondmine.arena.play.bots import Bot, BuiltIn
from diamondmine.arena.play.hosted.faults import Fault
from diamondmine.arena.play.hosted.hosting import Hosting
from diamondmine.arena.play.hosted.machine import MachineTrouble
from diamondmine.arena.play.playing import run_hunts, run_mine
from diamondmine.protocol.errors import MineError
from diamondmine.protocol.text import printable, unique
from diamondmine.server.games.terms import TEAM, Series

_Value = TypeVar("_Value")

_TRIES, _PAUSE_SECONDS = 3, 1
# How Python, Node and Java tell of a missing package or file, or of being too old.
_LACKING = re.compile(
    r".*(ModuleNotFoundError|ImportError|No such file|Cannot find (module|package)|ENOENT"
    r"|ClassNotFound|NoClassDefFound|NoSuchFile|UnsupportedClassVersion|Read-only file).*"
)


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
    skills: list[Skill] | None
    products: set[str] = field(default_factory=set)


def build(conditions: Conditions, entrants: Sequence[Entrant]) -> dict[str, Entrant | Fault]:
    """Each one, ready to play; or why it cannot."""

    def built(entrant: Entrant) -> Entrant | Fault:
        if entrant.problem:
            return Fault("start", entrant.name, printable(entrant.problem))
        if entrant.is_guessed:
            return guess(conditions, entrant)
        return conditions.build(entrant.name, entrant.bot) or entrant

    found: dict[str, Entrant | Fault] = {}
    for entrant in entrants:
        try:
            found[entrant.name] = _persisting(partial(built, entrant))
        except MachineTrouble as trouble:
            found[entrant.name] = machine_fault(entrant, trouble)
    return found


def play(game: ContestGame) -> Played:
    present = [entrant for entrant in game.entrants if entrant.name not in game.absent]
    for directory in (entrant.bot.directory for entrant in present):
        if directory and not os.path.isdir(directory):
            raise MineError(
                f"{gethostname()} has no folder {directory}; "
                f"every worker needs the entrants' folders, at the same paths"
            )
    with sources.products_of(present, game.conditions.file) as products:
        try:
            played = _persisting(partial(play_once, game))
        except MachineTrouble as trouble:
            played = spoilt(game, trouble)
    return replace(played, scores=played.scores | forfeited(game).scores, products=products)


def play_once(game: ContestGame, adapt: Callable[[Hosting], Hosting] = lambda how: how) -> Played:
    """Raises MachineTrouble. At home, `adapt` lets the bot's author watch or debug it."""
    terms, conditions = game.terms, game.conditions
    present = [entrant for entrant in game.entrants if entrant.name not in game.absent]
    entrants = {TEAM if game.is_part else one.name or "crew": one for one in present}
    teams = {team: conditions.runnable(entrant.bot) for team, entrant in entrants.items()}
    for _ in range(game.house):
        teams[unique("house", [*teams, *game.absent])] = Bot(BuiltIn(HOUSE_STRATEGY))
    how, recording = adapt(conditions.hosting(teams, terms)), None
    if isinstance(terms, Series):
        ((team, bot),) = teams.items()
        hunted = run_hunts(team, bot, terms, how)
        faults, scores = hunted.faults, {team: hunt_score(terms, hunted.hunts, hunted.faults)}
        scores[team] = _noted(scores[team], actions=hunt_actions(hunted.hunts))
    else:
        played = run_mine(teams, terms, how)
        faults, recording = played.faults, played.recording() if played.recording else None
        sides = {team: team if terms.fair_play else None for team in teams}
        scores = {
            team: mine_score(terms, played.result, side, [f for f in faults if f.team == team])
            for team, side in sides.items()
        }
        house = tuple(scores[team].merit for team in teams if team not in entrants)
        for team, side in ((team, sides[team]) for team in entrants):
            actions = mine_actions(recording, side) if recording else None
            scores[team] = _noted(scores[team], team=side, house=house, actions=actions)
    kept = {}
    for team, entrant in entrants.items():
        fault = next((fault for fault in faults if fault.team == team), None)
        kept[entrant.name] = _explained(scores[team], game, entrant, fault)
    return Played(game, kept, recording)


def forfeited(game: ContestGame) -> Played:
    """The scores of the absent."""
    absent = ((one, game.absent[one.name]) for one in game.entrants if one.name in game.absent)
    return Played(
        game, {one.name: _explained(lost_score(game.terms, f), game, one, f) for one, f in absent}
    )


def spoilt(game: ContestGame, trouble: Exception) -> Played:
    faults = [machine_fault(entrant, trouble) for entrant in game.entrants]
    return Played(game, {fault.who: lost_score(game.terms, fault) for fault in faults})


def machine_fault(entrant: Entrant, trouble: Exception) -> Fault:
    reason = f"It was not played, as {trouble}. The next run tries again."
    return Fault("machine", entrant.name, reason)


def try_entrant(conditions: Conditions, entrant: Entrant) -> Tried:
    team, bot = entrant.name, conditions.runnable(entrant.bot)
    hunts = skill_hunts() if bot.game == "wumpus" else None
    how = replace(conditions.hosting({team: bot}, hunts), most_faults=1)
    with sources.products_of([entrant], conditions.file) as products:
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


def _explained(score: Score, game: ContestGame, entrant: Entrant, fault: Fault | None) -> Score:
    bot = entrant.bot
    if entrant.is_guessed and not score.is_unplayed:
        score = _noted(score, started_by=how_started(bot), doubt=entrant.doubt)
    if not (fault and bot.directory):
        return score
    # A bot that plays and then misses a file of its own has a bug, unless we chose how it starts.
    lacks = (entrant.is_guessed or not fault.greeted) and _LACKING.search("\n".join(fault.output))
    if game.is_part and fault.kind == "crash" and lacks:
        reason = f"It lacks something that it may have had at home: {lacks[0].strip()}"
        score = _noted(replace(score, reason=reason), lacks=True)
    return _noted(score, line=own_line(fault.output, bot.directory))


def _noted(score: Score, **notes: Any) -> Score:
    return replace(score, notes=replace(score.notes, **notes))
