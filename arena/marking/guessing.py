"""Finds how a hand-in with no bot.toml starts, by building and playing each way that it might."""

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from dataclasses import replace
from enum import IntEnum, auto
from itertools import takewhile
from pathlib import PurePosixPath
from typing import NamedTuple

from msgspec import structs

from diamondmine.arena.hand_ins.archives import Files, folder_entries
from diamondmine.arena.hand_ins.folders import has_old_guess
from diamondmine.arena.hand_ins.languages import (
    Likelihood,
    Unclear,
    Way,
    may_be_a_crew,
    ways_to_start,
)
from diamondmine.arena.marking.entrants import Entrant
from diamondmine.arena.marking.games import Conditions
from diamondmine.arena.play.bots import Bot, Command, described_bot, read_bot_file
from diamondmine.arena.play.hosted.faults import Fault
from diamondmine.arena.play.playing import run_hunts, run_mine
from diamondmine.mazes import load_caves, load_maze
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.text import printable
from diamondmine.server.games.terms import TEAM, Series, Terms

_MOST_WAYS, _MOST_BYTES = 16, 2**24


class _Progress(IntEnum):
    FAILED = auto()
    GREETED = auto()
    PLAYED = auto()


class _Trial(NamedTuple):
    progress: _Progress
    way: Way
    bot: Bot


def guess(conditions: Conditions, entrant: Entrant) -> Entrant | Fault:
    """With its bot, built; or why there is none. Raises MachineTrouble."""
    try:
        return _Trials(conditions, entrant).best()
    except Unclear as unclear:
        cause = f"Its folder needs a bot.toml that says how to start it, as {unclear}."
        return Fault("start", entrant.name, printable(cause))


def how_started(bot: Bot) -> str:
    return bot.strategy or shlex.join(bot.command.words)


class _Trials:
    def __init__(self, conditions: Conditions, entrant: Entrant) -> None:
        folder = entrant.bot.directory
        assert folder
        self._conditions, self._entrant, self._folder = conditions, entrant, folder
        self._files: Files = {}
        for entry in folder_entries(folder, folder):
            with suppress(OSError), entry.open() as file:
                self._files[entry.name] = file.read(_MOST_BYTES)
        self._failures: list[tuple[str, Fault]] = []
        self._built: tuple[str, ...] = ()

    def best(self) -> Entrant | Fault:
        # Each program, the likeliest first, with the way in which it came furthest.
        tried: dict[str, _Trial] = {}
        for way in self._ways()[:_MOST_WAYS]:
            player = next((one for one in tried.values() if one.progress is _Progress.PLAYED), None)
            if player and not _is_a_rival(way, player.way):
                continue
            for bot in self._bots(way):
                trial = _Trial(self._try(bot), way, bot)
                if way.text not in tried or trial.progress > tried[way.text].progress:
                    tried[way.text] = trial
                if trial.progress is _Progress.PLAYED:
                    break
            tried.setdefault(way.text, _Trial(_Progress.FAILED, way, self._entrant.bot))
        best = max(tried.values(), key=lambda one: one.progress)
        failed = [one.way for one in takewhile(lambda one: one is not best, tried.values())]
        is_leftover = best.way.likelihood >= Likelihood.TEST_OR_COPY
        if best.progress is _Progress.FAILED or (is_leftover and any(map(_is_meant, failed))):
            return self._failure()
        rivals = [
            one.way for one in tried.values() if one.progress is best.progress and one is not best
        ]
        if (equal := next(filter(_is_meant, rivals), None)) and best.progress is _Progress.PLAYED:
            raise Unclear(
                f"{best.way.entry} and {equal.entry} are different programs that both play"
            )
        others = [f"{way.entry} failed" for way in failed if _is_meant(way)]
        others += [f"{way.entry} plays too" for way in rivals]
        doubt = f"It was started from {best.way.entry}; {', '.join(others)}." if others else None
        return self._build(best.bot) or replace(self._entrant, bot=best.bot, doubt=doubt)

    def _failure(self) -> Fault:
        if not self._failures:
            raise Unclear("its Makefile makes no program")
        tried, fault = self._failures[0]
        reason = "It has no bot.toml, and the way to start it was not found. "
        reason += f"With {printable(tried, 200)}: {fault.reason}"
        return replace(fault, kind="start", who=self._entrant.name, reason=reason)

    def _ways(self) -> list[Way]:
        if not has_old_guess(self._folder):
            return ways_to_start(self._files)
        ways = []
        with suppress(BadInput):
            file = structs.replace(read_bot_file(self._folder), game=None)
            ways.append(Way(Likelihood.WRITTEN, "its bot.toml", file, "bot.toml"))
        with suppress(Unclear) if ways else nullcontext():
            ways += ways_to_start(self._files)
        return ways

    def _bots(self, way: Way) -> Iterator[Bot]:
        """Each is built."""
        bot = described_bot(way.file, self._folder, self._conditions.game)
        before = self._programs()
        self._built = () if way.is_made else self._built
        if self._build(bot):
            return
        made = [path for path, time in self._programs().items() if before.get(path) != time]
        for source in (
            (Command((path,)) for path in sorted(made, key=len)) if way.is_made else [bot.source]
        ):
            if isinstance(source, Command) and bot.game == "mine" and may_be_a_crew(self._files):
                yield replace(bot, source=replace(source, crew=True))
            yield replace(bot, source=source)

    def _programs(self) -> dict[str, int]:
        """When each file that can be run was last written."""
        names = (
            "./" + "/".join(entry.name) for entry in folder_entries(self._folder, self._folder)
        )
        paths = {name: self._folder / name for name in sorted(names)}
        return {
            n: p.stat().st_mtime_ns
            for n, p in paths.items()
            if p.is_file() and os.access(p, os.X_OK)
        }

    def _build(self, bot: Bot) -> Fault | None:
        if bot.build == self._built:
            return None
        fault = self._conditions.build(self._entrant.name, bot)
        self._built = () if fault else bot.build
        self._failures += [(shlex.join(bot.build), fault)] if fault else []
        return fault

    def _try(self, bot: Bot) -> _Progress:
        """A few steps of a game. A crew must seat two miners."""
        is_crew = isinstance(bot.source, Command) and bot.source.crew
        teams = {TEAM: self._conditions.runnable(bot)}
        if bot.game == "mine":
            terms = Terms(load_maze("first-shift"), 1, 2 if is_crew else 1, minutes=0.02)
            played = run_mine(teams, terms, self._conditions.hosting(teams, terms))
            faults, has_played = played.faults, played.result is not None
        else:
            series = Series(load_caves(), 1, 1)
            how = self._conditions.hosting(teams, series)
            hunted = run_hunts(TEAM, teams[TEAM], series, how)
            faults, has_played = hunted.faults, any(hunt.actions for hunt in hunted.hunts)
        if has_played:
            return _Progress.PLAYED
        if is_crew:
            return _Progress.FAILED
        self._failures += [(how_started(bot), fault) for fault in faults[:1]]
        return _Progress.GREETED if any(fault.greeted for fault in faults) else _Progress.FAILED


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
