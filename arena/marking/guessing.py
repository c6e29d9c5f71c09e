"""Finds how a hand-in with no bot.toml starts, by building and playing each way that it might."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from enum import IntEnum, auto
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from msgspec import structs

from diamondmine.arena.hand_ins.languages import (
    Likelihood,
    Unclear,
    Way,
    may_be_a_crew,
    ways_to_start,
)
from diamondmine.arena.marking.builds import Built, HandIn, build_as
from diamondmine.arena.marking.conditions import Conditions
from diamondmine.arena.marking.games import Game, play_once
from diamondmine.arena.play.bots import BotFile, Command, described_bot
from diamondmine.arena.play.hosted.faults import Fault, Kind
from diamondmine.mazes import load_caves, load_maze
from diamondmine.protocol.text import printable
from diamondmine.server.games.terms import TEAM, Series, Terms

_MOST_WAYS = 16


class _Progress(IntEnum):
    FAILED = auto()
    GREETED = auto()
    PLAYED = auto()


class _Trial(NamedTuple):
    progress: _Progress
    way: Way
    built: Built | None = None


def guess(conditions: Conditions, hand_in: HandIn) -> Built | Fault:
    """Builds the hand-in in the way that works, or says why none does. Raises MachineTrouble."""
    try:
        return _Trials(conditions, hand_in).best()
    except Unclear as unclear:
        cause = f"Its folder needs a bot.toml that says how to start it, as {unclear}."
        return Fault("start", hand_in.name, printable(cause))


class _Trials:
    def __init__(self, conditions: Conditions, hand_in: HandIn) -> None:
        # Nobody watches a trial.
        self._conditions = replace(conditions, watch=None, debug=False)
        self._hand_in = hand_in
        # Each command that failed, and how.
        self._failures: list[tuple[str, Fault]] = []
        self._builds: dict[tuple[str, ...], Built | Fault] = {}

    def best(self) -> Built | Fault:
        trials = self._try_each_program()
        best = max(trials, key=lambda one: one.progress)
        failed = [one.way for one in takewhile(lambda one: one is not best, trials)]
        meant = [way for way in failed if _is_meant(way)]
        is_leftover = best.way.likelihood >= Likelihood.TEST_OR_COPY
        if not best.built or best.progress is _Progress.FAILED or (is_leftover and meant):
            return self._failure()
        rivals = [one.way for one in trials if one.progress is best.progress and one is not best]
        if (equal := next(filter(_is_meant, rivals), None)) and best.progress is _Progress.PLAYED:
            raise Unclear(
                f"{best.way.entry} and {equal.entry} are different programs that both play"
            )
        others = [f"{way.entry} failed" for way in meant]
        others += [f"{way.entry} plays too" for way in rivals]
        doubt = f"It was started from {best.way.entry}; {', '.join(others)}." if others else None
        return replace(best.built, started_by=_how_started(best.built), doubt=doubt)

    def _try_each_program(self) -> list[_Trial]:
        """Returns each program, the likeliest first, with the way in which it came furthest."""
        tried: dict[str, _Trial] = {}
        for way in ways_to_start(self._hand_in.files)[:_MOST_WAYS]:
            player = next((one for one in tried.values() if one.progress is _Progress.PLAYED), None)
            if player and not _is_a_rival(way, player.way):
                continue
            tried.setdefault(way.text, _Trial(_Progress.FAILED, way))
            for built in self._candidates(way):
                progress = self._try(built)
                if progress > tried[way.text].progress:
                    tried[way.text] = _Trial(progress, way, built)
                if progress is _Progress.PLAYED:
                    break
        return [*tried.values()]

    def _failure(self) -> Fault:
        if not self._failures:
            raise Unclear("its build makes no program")
        tried, fault = self._failures[0]
        reason = "It has no bot.toml, and the way to start it was not found. "
        reason += f"With {printable(tried, 200)}: {fault.reason}"
        kind: Kind = "build" if fault.kind == "build" else "start"
        return replace(fault, kind=kind, who=self._hand_in.name, reason=reason)

    def _candidates(self, way: Way) -> Iterator[Built]:
        """Yields each bot that this way may give, built."""
        start = self._hand_in.start
        file = start.over(way.file)
        built = self._build(file)
        if isinstance(built, Fault):
            return
        files = (
            [structs.replace(file, command=(it,)) for it in built.made] if way.is_made else [file]
        )
        for one in files:
            bot = described_bot(one, Path(), built.bot.game)
            may_be_either = start.crew is None and may_be_a_crew(self._hand_in.files)
            if isinstance(bot.source, Command) and bot.game == "mine" and may_be_either:
                yield replace(built, bot=replace(bot, source=replace(bot.source, crew=True)))
            yield replace(built, bot=bot)

    def _build(self, file: BotFile) -> Built | Fault:
        """Ways that are built alike share one build."""
        if file.build not in self._builds:
            built = self._builds[file.build] = build_as(self._conditions, self._hand_in, file)
            if isinstance(built, Fault):
                self._failures.append((shlex.join(file.build), built))
        return self._builds[file.build]

    def _try(self, built: Built) -> _Progress:
        """Plays a few steps of a game. A crew must seat two miners."""
        source = built.bot.source
        is_crew = isinstance(source, Command) and source.crew
        terms: Terms | Series = Series(load_caves(), 1, 1)
        if built.bot.game == "mine":
            terms = Terms(load_maze("first-shift"), 1, 2 if is_crew else 1, minutes=0.02)
        game = Game(terms, "skill", is_recorded=False)
        score = play_once(self._conditions, {TEAM: built}, game).scores[TEAM]
        if score.notes.has_played:
            return _Progress.PLAYED
        if is_crew and self._hand_in.start.crew is None:
            return _Progress.FAILED
        self._failures += [(_how_started(built), fault) for fault in score.faults[:1]]
        return _Progress.GREETED if any(it.greeted for it in score.faults) else _Progress.FAILED


def _how_started(built: Built) -> str:
    return built.bot.strategy or shlex.join(built.bot.command.words)


def _is_meant(way: Way) -> bool:
    """Whether it looks like the program that the student meant to hand in."""
    return way.likelihood in (Likelihood.NAMED_MAIN, Likelihood.PROGRAM)


def _is_a_rival(way: Way, player: Way) -> bool:
    """Whether it may be another bot than the one that plays, and not a part or a test of that."""
    if player.likelihood <= Likelihood.MAKEFILE or way.text == player.text:
        return False
    pairs = (way, player), (player, way)
    is_related = any(_is_used(PurePosixPath(one.entry).stem, other.text) for one, other in pairs)
    return not is_related and (_is_meant(way) or way.likelihood is Likelihood.TEST_OR_COPY)


def _is_used(name: str, text: str) -> bool:
    name = re.escape(name)
    return bool(re.search(rf"(import|from|require)\W+([\w.]*\.)?{name}\b|\b{name}\.main\(", text))
