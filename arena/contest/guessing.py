"""Finds how a hand-in with no bot.toml starts, by building and playing each way that it might."""

import os
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from enum import IntEnum, auto
from itertools import groupby
from pathlib import Path

from msgspec import structs

from diamondmine.arena.bots import Bot, Command, described_bot, read_bot_file
from diamondmine.arena.contest.entrants import Entrant
from diamondmine.arena.contest.games import PART_TEAM, Conditions
from diamondmine.arena.course.archives import Files, folder_entries
from diamondmine.arena.course.languages import (
    Likelihood,
    Unclear,
    Way,
    may_be_a_crew,
    ways_to_start,
)
from diamondmine.arena.hosted.faults import Fault
from diamondmine.arena.hunting import Series
from diamondmine.arena.playing import run_hunts, run_mine
from diamondmine.arena.terms import Terms
from diamondmine.mazes import load_caves, load_maze
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.text import printable

_MOST_WAYS, _MOST_BYTES = 16, 2**24


class _Progress(IntEnum):
    FAILED = auto()
    GREETED = auto()
    PLAYED = auto()


def guess(conditions: Conditions, entrant: Entrant) -> Bot | Fault:
    """The bot, built; or why there is none. Raises MachineTrouble."""
    assert entrant.bot.directory
    try:
        return _Trials(conditions, entrant.name, entrant.bot.directory).best()
    except Unclear as unclear:
        cause = f"Its folder needs a bot.toml that says how to start it, as {unclear}."
        return Fault("start", entrant.name, cause)


def how_started(bot: Bot) -> str:
    return bot.strategy or shlex.join(bot.command.words)


class _Trials:
    def __init__(self, conditions: Conditions, name: str, folder: Path) -> None:
        self._conditions, self._name, self._folder = conditions, name, folder
        self._files: Files = {}
        for entry in folder_entries(folder, folder):
            with suppress(OSError), entry.open() as file:
                self._files[entry.name] = file.read(_MOST_BYTES)
        self._failures: list[tuple[str, Fault]] = []
        self._built: tuple[str, ...] = ()

    def best(self) -> Bot | Fault:
        greeter = None
        for _, ways in groupby(self._ways()[:_MOST_WAYS], key=lambda way: way.likelihood):
            players: dict[str, tuple[str, Bot]] = {}
            for way in ways:
                for text, entry, bot in () if way.text in players else self._bots(way):
                    if text not in players and (progress := self._try(bot)) is _Progress.PLAYED:
                        players[text] = entry, bot
                    elif text not in players and progress is _Progress.GREETED:
                        greeter = greeter or bot
            if len(players) > 1:
                entries = " and ".join(entry for entry, _ in players.values())
                raise Unclear(f"{entries} are different programs, and each of them plays")
            for _, bot in players.values():
                return self._build(bot) or bot
        if greeter:
            return self._build(greeter) or greeter
        if not self._failures:
            raise Unclear("its Makefile makes no program")
        tried, fault = self._failures[0]
        reason = "It has no bot.toml, and no way of starting it said hello. "
        reason += f"With {printable(tried, 200)}: {fault.reason}"
        return replace(fault, kind="start", who=self._name, reason=reason)

    def _ways(self) -> list[Way]:
        with suppress(BadInput):
            written = structs.replace(read_bot_file(self._folder), game=None)
            ways = []
            with suppress(Unclear):
                ways = ways_to_start(self._files)
            # The teacher may have edited what `collect` wrote.
            is_ours = written == next((way.file for way in ways if not way.is_made), None)
            return ways if is_ours else [Way(Likelihood.WRITTEN, "bot.toml", written), *ways]
        return ways_to_start(self._files)

    def _bots(self, way: Way) -> Iterator[tuple[str, str, Bot]]:
        """Each is built, and comes with what tells it from others and what to call it."""
        bot = described_bot(way.file, self._folder, self._conditions.game)
        before = self._programs()
        self._built = () if way.is_made else self._built
        if self._build(bot):
            return
        found = [(way.text, way.entry, bot)]
        if way.is_made:
            made = (path for path, time in self._programs().items() if before.get(path) != time)
            found = [(path, path, replace(bot, source=Command((path,)))) for path in made]
        for text, entry, bot in found:
            if (
                isinstance(bot.source, Command)
                and bot.game == "mine"
                and may_be_a_crew(self._files)
            ):
                yield text, entry, replace(bot, source=replace(bot.source, crew=True))
                bot = replace(bot, source=replace(bot.source, crew=False))
            yield text, entry, bot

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
        fault = self._conditions.build(self._name, bot)
        self._built = () if fault else bot.build
        self._failures += [(shlex.join(bot.build), fault)] if fault else []
        return fault

    def _try(self, bot: Bot) -> _Progress:
        """A few steps of a game. A crew must seat two miners."""
        is_crew = isinstance(bot.source, Command) and bot.source.crew
        teams = {PART_TEAM: self._conditions.runnable(bot)}
        if bot.game == "mine":
            terms = Terms(load_maze("first-shift"), 1, 2 if is_crew else 1, minutes=0.02)
            played = run_mine(teams, terms, self._conditions.hosting(teams, terms))
            faults, has_played = played.faults, played.result is not None
        else:
            series = Series(load_caves(), 1, 1)
            how = self._conditions.hosting(teams, series)
            hunted = run_hunts(PART_TEAM, teams[PART_TEAM], series, how)
            faults, has_played = hunted.faults, any(hunt.actions for hunt in hunted.hunts)
        if has_played:
            return _Progress.PLAYED
        if is_crew:
            return _Progress.FAILED
        self._failures += [(how_started(bot), fault) for fault in faults[:1]]
        return _Progress.GREETED if any(fault.greeted for fault in faults) else _Progress.FAILED
