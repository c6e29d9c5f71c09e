"""A contest's file: who plays, in which mazes, and on what terms."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from diamondmine.arena.bots import Word
from diamondmine.arena.contest.entrants import Entrant, read_entrant
from diamondmine.arena.course.collecting import never_entered
from diamondmine.arena.hosted.sandbox import Sandbox, check_sandbox
from diamondmine.arena.hunting import Series
from diamondmine.arena.terms import Terms
from diamondmine.commandline.toml_files import TomlFile, open_toml
from diamondmine.mazes import KINDS, bundled_caves, bundled_mazes, load_caves, load_maze
from diamondmine.mazes.loading import DEFAULT_CAVES, is_kind
from diamondmine.protocol import (
    DEFAULT_MINUTES,
    DEFAULT_STEP_DELAY_MS,
    MAX_MINUTES,
    MAX_STEP_DELAY_MS,
)
from diamondmine.protocol.errors import BadInput, Refusal
from diamondmine.protocol.replies import Game
from diamondmine.protocol.requests import Seed
from diamondmine.protocol.text import printable
from diamondmine.server.games.mine import duration_ms
from diamondmine.server.games.placement import roomy_maze

_Milliseconds = Annotated[int, Meta(gt=0, le=2**31 - 1)]
# Unless it is given, a game's budget grows with the actions that it can hold.
_LEAST_BUDGET_MS, _BUDGET_MS_AN_ACTION, _BUDGET_MS_A_HUNT = 30_000, 5, 500
_ONLY_FOR = {
    "mine": ("mazes", "miners", "minutes", "step_delay_ms", "heat_size"),
    "wumpus": ("caves", "hunts"),
}

# The maze or the caves as the file names them, and the seed.
Fixture = tuple[str, int]


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    game: Game = "mine"
    mazes: Annotated[tuple[Word, ...], Meta(min_length=1)] = ()
    caves: Annotated[tuple[Word, ...], Meta(min_length=1)] = (DEFAULT_CAVES,)
    seeds: Annotated[tuple[Seed, ...], Meta(min_length=1)] = (1, 2, 3)
    hunts: Annotated[int, Meta(ge=1, le=100_000)] = 100
    miners: Annotated[int, Meta(ge=1, le=1024)] = 1
    minutes: Annotated[float, Meta(gt=0, le=MAX_MINUTES)] = DEFAULT_MINUTES
    step_delay_ms: Annotated[int, Meta(ge=1, le=MAX_STEP_DELAY_MS)] = DEFAULT_STEP_DELAY_MS
    format: Literal["alone", "heats"] = "alone"
    heat_size: Annotated[int, Meta(ge=2, le=64)] = 4
    skills: bool = False
    keep: Literal["latest", "best"] = "latest"
    join_timeout_ms: _Milliseconds = 10_000
    game_timeout_ms: _Milliseconds | None = None
    build_timeout_ms: _Milliseconds = 300_000
    sandbox: bool = False
    memory_mb: Annotated[int, Meta(ge=64, le=2**20)] = 1024
    wrapper: tuple[Word, ...] = ()
    build_wrapper: tuple[Word, ...] | None = None
    title: str = ""
    entrants: Annotated[dict[str, Any], Meta(min_length=1)]

    @property
    def places(self) -> tuple[str, ...]:
        return self.mazes if self.game == "mine" else self.caves


@dataclass(frozen=True)
class Plan:
    file: Path
    settings: Settings
    entrants: list[Entrant]
    # Every entrant plays these. They go seed by seed, so that a new seed moves no heat.
    games: dict[Fixture, Terms | Series]
    warnings: list[str]
    sandbox: Sandbox | None

    @property
    def title(self) -> str:
        return printable(self.settings.title or self.file.stem)

    @property
    def has_heats(self) -> bool:
        return self.settings.format == "heats"

    @property
    def has_hunts(self) -> bool:
        return self.settings.game == "wumpus"

    @property
    def build_wrapper(self) -> tuple[str, ...]:
        own = self.settings.build_wrapper
        return self.settings.wrapper if own is None else own

    @property
    def game_timeout_ms(self) -> int:
        settings = self.settings
        actions = settings.miners * duration_ms(settings.minutes) // settings.step_delay_ms
        usual = (
            settings.hunts * _BUDGET_MS_A_HUNT if self.has_hunts else actions * _BUDGET_MS_AN_ACTION
        )
        return settings.game_timeout_ms or max(_LEAST_BUDGET_MS, usual)

    def is_public(self, place: str) -> bool:
        return place in (bundled_caves() if self.has_hunts else bundled_mazes())


def read_plan(file: Path, warn: Callable[[str], None]) -> Plan:
    toml, folder = open_toml(file), file.absolute().parent
    settings = _settings(toml, folder)
    entrants = [read_entrant(toml, name, folder, settings.game) for name in settings.entrants]
    games: dict[Fixture, Terms | Series] = {}
    warnings: list[str] = []
    secrets = {folder.resolve()}
    for name in settings.places:
        source = _source(name, file.parent, settings.game)
        found: list[str] = []
        try:
            games |= dict(_games(name, source, settings, found.append))
        except Refusal as refusal:
            raise BadInput(f"{file}: {name}: {refusal}") from None
        warnings += [warning.replace(str(source), name, 1) for warning in found]
        if isinstance(source, Path) and (settings.wrapper or settings.sandbox):
            secrets.add((path := source.resolve()).parent)
            for entrant in entrants:
                if entrant.bot.directory and path.is_relative_to(entrant.bot.directory):
                    warn(f"{file}: {entrant.name} can read {name}, which is inside its directory")
    entered = {entrant.bot.directory for entrant in entrants}
    if left := [
        n for at, n in never_entered(folder).items() if folder.resolve() / at not in entered
    ]:
        warnings.append(f"These handed in, but have no mark; collect says why: {', '.join(left)}")
    for warning in warnings:
        warn(warning)
    games = {(p, seed): games[p, seed] for seed in settings.seeds for p in settings.places}
    sandbox = Sandbox(settings.memory_mb, (*sorted(secrets),)) if settings.sandbox else None
    return Plan(file, settings, entrants, games, warnings, sandbox)


def _settings(toml: TomlFile, folder: Path) -> Settings:
    settings = toml.table(Settings)
    for game, names in _ONLY_FOR.items():
        for name in names:
            if name in toml.fields and game != settings.game:
                raise toml.mistake(f'{name} is a setting of game = "{game}"', [name])
    if not settings.places:
        raise toml.mistake("the setting mazes is missing")
    for name in ("mazes", "caves", "seeds"):
        if len(set(values := getattr(settings, name))) < len(values):
            raise toml.mistake(f"{name} has one twice, which would count double", [name])
    if settings.format == "heats" and settings.game != "mine":
        raise toml.mistake("a hunter hunts alone, so there are no heats", ["format"])
    if settings.format == "heats" and settings.keep == "best":
        cause = "a heat's score depends on the rivals of the day, so heats keep the latest"
        raise toml.mistake(cause, ["keep"])
    if settings.sandbox:
        try:
            check_sandbox()
        except BadInput as error:
            raise toml.mistake(str(error), ["sandbox"]) from None
    return msgspec.structs.replace(
        settings,
        wrapper=_located(toml, settings.wrapper, folder),
        build_wrapper=settings.build_wrapper and _located(toml, settings.build_wrapper, folder),
    )


def _source(name: str, folder: Path, game: Game) -> str | Path:
    """A file, or the name of what is bundled or generated."""
    if game == "wumpus":
        return name if name in bundled_caves() else folder / name
    return name if is_kind(name, folder) or name in bundled_mazes() else folder / name


def _games(
    name: str, source: str | Path, settings: Settings, warn: Callable[[str], None]
) -> Iterator[tuple[Fixture, Terms | Series]]:
    if settings.game == "wumpus":
        caves = load_caves(source, warn)
        yield from (((name, seed), Series(caves, seed, settings.hunts)) for seed in settings.seeds)
        return
    fixed = None if source in KINDS else load_maze(source, warn)
    times = settings.minutes, settings.step_delay_ms
    for seed in settings.seeds:
        maze = fixed or roomy_maze(name, seed, settings.miners)
        yield (name, seed), Terms(maze, seed, settings.miners, *times, settings.format == "heats")


def _located(toml: TomlFile, wrapper: tuple[str, ...], folder: Path) -> tuple[str, ...]:
    """A wrapper runs in each entrant's directory, but its path is relative to the file."""
    if not wrapper:
        return wrapper
    program = str(folder / wrapper[0]) if "/" in wrapper[0] else wrapper[0]
    if not shutil.which(program):
        raise toml.mistake(f"the wrapper {wrapper[0]} is not a program that can be run here")
    return program, *wrapper[1:]
