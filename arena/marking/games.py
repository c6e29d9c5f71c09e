"""One game of a contest, and the terms on which entrants are run."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from msgspec import structs

from diamondmine.arena.marking.entrants import Entrant
from diamondmine.arena.marking.plan import Plan
from diamondmine.arena.play.bots import Bot, Command
from diamondmine.arena.play.hosted.building import build_bot
from diamondmine.arena.play.hosted.faults import Fault
from diamondmine.arena.play.hosted.hosting import Hosting, Patience
from diamondmine.arena.play.hosted.pythons import with_our_python
from diamondmine.arena.play.hosted.sandbox import Sandbox
from diamondmine.protocol import RELEASE
from diamondmine.protocol.replies import Game
from diamondmine.server.assignments.settings import Settings
from diamondmine.server.games.mine import duration_ms
from diamondmine.server.games.terms import Series, Terms

# The name under which the built-in crew or hunter plays every game, to measure the others by.
YARDSTICK = ""
HOUSE_STRATEGY = "solo"

_LEAST_BUDGET_MS, _BUDGET_MS_AN_ACTION, _BUDGET_MS_A_HUNT = 30_000, 5, 500
# A hunter that crashes loses that hunt and is started again, so many times in a series.
_MOST_CRASHES = 10


@dataclass(frozen=True)
class Conditions:
    # Without its entrants and its marks, since this goes with every job.
    settings: Settings
    # The contest's own file.
    file: Path
    sandbox: Sandbox | None

    @property
    def game(self) -> Game:
        return self.settings.game

    def runnable(self, bot: Bot) -> Bot:
        if self.sandbox and isinstance(bot.source, Command):
            bot = replace(bot, source=replace(bot.source, words=with_our_python(bot.source.words)))
        return replace(bot, build=with_our_python(bot.build)) if self.sandbox else bot

    def build(self, name: str, bot: Bot) -> Fault | None:
        """Raises MachineTrouble."""
        if not (bot := self.runnable(bot)).build:
            return None
        seconds = self.settings.build_timeout_ms / 1000
        return build_bot(bot, name, self._wrapper(bot, build=True), seconds)

    def patience(self, terms: Terms | Series | None) -> Patience:
        """Unless it is given, a game's budget grows with the actions that it can hold."""
        usual = _LEAST_BUDGET_MS
        if isinstance(terms, Series):
            usual = terms.games * _BUDGET_MS_A_HUNT
        elif terms:
            actions = terms.miners * duration_ms(terms.minutes) // terms.step_delay_ms
            usual = actions * _BUDGET_MS_AN_ACTION
        budget = self.settings.game_timeout_ms or max(_LEAST_BUDGET_MS, usual)
        return Patience(self.settings.join_timeout_ms / 1000, game=budget / 1000)

    def hosting(self, teams: Mapping[str, Bot], terms: Terms | Series | None) -> Hosting:
        wrappers = {team: self._wrapper(bot) for team, bot in teams.items() if not bot.is_built_in}
        has_doors = bool(self.sandbox and self.sandbox.strict)
        return Hosting(
            self.patience(terms), wrappers, most_faults=_MOST_CRASHES, has_doors=has_doors
        )

    def attempt(self, entrant: Entrant, files: str) -> str:
        """It changes with whatever could change how the entrant plays. `files` is their digest."""
        bot, settings = entrant.bot, self.settings
        parts: list[object] = [RELEASE, *([] if entrant.is_guessed else [bot.source, bot.build])]
        if not bot.is_built_in:
            parts += [files, entrant.problem, settings.wrapper, settings.join_timeout_ms]
            parts += [
                settings.game_timeout_ms,
                settings.sandbox,
                settings.sandbox and settings.memory_mb,
            ]
        return digest(parts)

    def _wrapper(self, bot: Bot, *, build: bool = False) -> tuple[str, ...]:
        wrapper = (self.settings.build_wrapper or ()) if build else self.settings.wrapper
        if self.sandbox and bot.directory:
            command = bot.build if build else bot.command.words
            wrapper += self.sandbox.wrapper(bot.directory, command, build=build)
        return wrapper


def conditions_of(plan: Plan, *, wrapped: bool = True) -> Conditions:
    """Our own bots, and a student's at home, are not `wrapped`."""
    bare = {} if wrapped else {"wrapper": (), "build_wrapper": ()}
    settings = structs.replace(plan.settings, entrants={}, marks=[], **bare)
    file = plan.file.absolute().parent.resolve() / plan.file.name
    return Conditions(settings, file, plan.sandbox if wrapped else None)


@dataclass(frozen=True)
class ContestGame:
    """An entrant alone, or a heat, which `house` teams fill."""

    entrants: tuple[Entrant, ...]
    attempts: tuple[str, ...]
    maze: str
    terms: Terms | Series
    # A digest of `terms`.
    task: str
    conditions: Conditions
    house: int = 0
    is_part: bool = False
    # Those that cannot play, by name.
    absent: Mapping[str, Fault] = field(default_factory=dict)

    def key(self, entrant: Entrant) -> tuple[str, str, int]:
        return entrant.name, self.maze, self.terms.seed

    @cached_property
    def fingerprint(self) -> str:
        """It changes with whatever could change the game."""
        names = [entrant.name for entrant in self.entrants]
        return digest([self.maze, self.task, names, self.attempts, self.house])


def task_of(terms: Terms | Series) -> str:
    if isinstance(terms, Series):
        return digest([terms.caves.caves, terms.seed, terms.games])
    return digest([*mine_parts(terms), terms.seed, terms.fair_play])


def mine_parts(terms: Terms) -> list[object]:
    maze = terms.maze
    starts = [(start.x, start.y, start.facing) for start in maze.starts]
    times = duration_ms(terms.minutes), terms.step_delay_ms
    return [maze.rows, maze.hammers, maze.chisels, starts, terms.miners, *times]


def digest(parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()
