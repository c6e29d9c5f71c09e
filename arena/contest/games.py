"""One game of a contest, and the terms on which entrants are run."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from diamondmine.arena.bots import Bot, Command
from diamondmine.arena.contest.entrants import Entrant
from diamondmine.arena.contest.plan import Plan
from diamondmine.arena.hosted.faults import Fault
from diamondmine.arena.hosted.hosting import Hosting, Patience
from diamondmine.arena.hosted.pythons import with_our_python
from diamondmine.arena.hosted.sandbox import Sandbox
from diamondmine.arena.hunting import Series
from diamondmine.arena.terms import Terms
from diamondmine.protocol import RELEASE
from diamondmine.protocol.replies import Game
from diamondmine.server.games.mine import duration_ms

# The name under which the built-in crew or hunter plays every game, to measure the others by.
YARDSTICK = ""
HOUSE_STRATEGY = "solo"


@dataclass(frozen=True)
class Conditions:
    game: Game
    # The contest's own.
    folder: Path
    patience: Patience
    build_seconds: float
    wrapper: tuple[str, ...]
    build_wrapper: tuple[str, ...]
    sandbox: Sandbox | None

    def bot(self, entrant: Entrant) -> Bot:
        bot = entrant.bot
        if self.sandbox and isinstance(bot.source, Command):
            bot = replace(bot, source=replace(bot.source, words=with_our_python(bot.source.words)))
        return replace(bot, build=with_our_python(bot.build)) if self.sandbox else bot

    def wrapper_of(self, bot: Bot, *, build: bool = False) -> tuple[str, ...]:
        wrapper = self.build_wrapper if build else self.wrapper
        if self.sandbox and bot.directory:
            command = bot.build if build else bot.command.words
            wrapper += self.sandbox.wrapper(bot.directory, command, build=build)
        return () if bot.is_built_in else wrapper

    def hosting(self, teams: Mapping[str, Bot]) -> Hosting:
        return Hosting(self.patience, {team: self.wrapper_of(bot) for team, bot in teams.items()})

    def attempt(self, entrant: Entrant, files: str) -> str:
        """It changes with whatever could change how the entrant plays. `files` is their digest."""
        parts: list[object] = [RELEASE, entrant.bot.source]
        if not entrant.bot.is_built_in:
            parts += [entrant.bot.build, files, self.wrapper, self.patience]
            parts += [self.sandbox and self.sandbox.memory_mb]
        return digest(parts)


def conditions_of(plan: Plan) -> Conditions:
    settings = plan.settings
    return Conditions(
        settings.game,
        plan.file.absolute().parent.resolve(),
        Patience(settings.join_timeout_ms / 1000, game=plan.game_timeout_ms / 1000),
        settings.build_timeout_ms / 1000,
        settings.wrapper,
        plan.build_wrapper,
        plan.sandbox,
    )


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
