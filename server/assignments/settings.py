"""The settings at the top of a contest's file, and the games that they make."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from diamondmine.mazes import KINDS, bundled_caves, bundled_mazes, load_caves, load_maze
from diamondmine.mazes.generating import MIN_SIDE, Size
from diamondmine.mazes.limits import MAX_SIDE
from diamondmine.mazes.loading import DEFAULT_CAVES, is_kind
from diamondmine.protocol import (
    DEFAULT_MINUTES,
    DEFAULT_STEP_DELAY_MS,
    MAX_MINUTES,
    MAX_STEP_DELAY_MS,
)
from diamondmine.protocol.amounts import Share
from diamondmine.protocol.replies import Game
from diamondmine.protocol.requests import Mark, Seed
from diamondmine.server.assignments.entries import Moment
from diamondmine.server.games.placement import roomy_maze
from diamondmine.server.games.terms import Series, Terms
from diamondmine.system.toml_files import Keys, TomlFile, Word

# A hand-out is written like a contest's file. From this version, it describes its hidden parts.
HAND_OUT_VERSION = 2

Seeds = Annotated[tuple[Seed, ...], Meta(min_length=1)]
Hunts = Annotated[int, Meta(ge=1, le=100_000)]
Miners = Annotated[int, Meta(ge=1, le=1024)]
Minutes = Annotated[float, Meta(gt=0, le=MAX_MINUTES)]
StepDelay = Annotated[int, Meta(ge=1, le=MAX_STEP_DELAY_MS)]
Side = Annotated[int, Meta(ge=MIN_SIDE, le=MAX_SIDE)]
Diamonds = Annotated[int, Meta(ge=0, le=MAX_SIDE**2)] | Share
_Mebibytes = Annotated[int, Meta(ge=64, le=2**20)]
_Milliseconds = Annotated[int, Meta(gt=0, le=2**31 - 1)]

_ONLY_FOR = {
    "mine": "maze mazes miners minutes step_delay_ms heat_size width height diamonds "
    "mined carried_out out",
    "wumpus": "caves hunts won",
}


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    game: Game = "mine"
    mazes: Annotated[tuple[Word, ...], Meta(min_length=1)] = ()
    caves: Annotated[tuple[Word, ...], Meta(min_length=1)] = ()
    seeds: Seeds = (1, 2, 3)
    hunts: Hunts = 100
    miners: Miners = 1
    minutes: Minutes = DEFAULT_MINUTES
    step_delay_ms: StepDelay = DEFAULT_STEP_DELAY_MS
    width: Side | None = None
    height: Side | None = None
    diamonds: Diamonds | None = None
    format: Literal["alone", "heats"] = "alone"
    heat_size: Annotated[int, Meta(ge=2, le=64)] = 4
    skills: bool = False
    keep: Literal["latest", "best"] = "latest"
    due: Moment | None = None
    late_penalty: Mark = 0
    join_timeout_ms: _Milliseconds = 10_000
    game_timeout_ms: _Milliseconds | None = None
    build_timeout_ms: _Milliseconds = 300_000
    sandbox: bool | Literal["strict"] = True
    memory_mb: _Mebibytes = 1024
    disk_mb: _Mebibytes = 512
    processes: Annotated[int, Meta(ge=16, le=2**20)] | None = None
    wrapper: tuple[Word, ...] = ()
    build_wrapper: tuple[Word, ...] | None = None
    title: str = ""
    starter: Word | None = None
    marks: list[Any] = []
    entrants: dict[str, Any] = {}

    @property
    def places(self) -> tuple[str, ...]:
        """The mazes or the caves in which the entrants are ranked."""
        if self.game == "mine":
            return self.mazes
        return self.caves or (() if self.marks else (DEFAULT_CAVES,))

    def source(self, place: str, folder: Path) -> str | Path:
        """A file, or the name of what is bundled or generated."""
        if self.game == "wumpus":
            return place if place in bundled_caves() else folder / place
        return place if is_kind(place, folder) or place in bundled_mazes() else folder / place

    def games(self, source: str | Path, warn: Callable[[str], None]) -> list[Terms | Series]:
        """One for each seed. Raises BadInput and Refusal."""
        if self.game == "wumpus":
            caves = load_caves(source, warn)
            return [Series(caves, seed, self.hunts) for seed in self.seeds]
        fixed = None if source in KINDS else load_maze(source, warn)
        size = Size(self.width, self.height, self.diamonds)
        rest = self.miners, self.minutes, self.step_delay_ms, self.format == "heats"
        return [
            Terms(fixed or roomy_maze(str(source), seed, self.miners, size), seed, *rest)
            for seed in self.seeds
        ]


def read_settings(toml: TomlFile) -> Settings:
    settings = toml.table(Settings)
    check_names(toml, toml.fields, settings.game)
    if not (settings.places or settings.marks):
        raise toml.mistake("the setting mazes is missing; give it, or some [[marks]]")
    if settings.format == "heats" and settings.game != "mine":
        raise toml.mistake("a hunter hunts alone, so there are no heats", ["format"])
    if settings.format == "heats" and not settings.places:
        raise toml.mistake("heats need mazes: marks are always earned alone", ["format"])
    if settings.format == "heats" and settings.keep == "best":
        cause = "a heat's score depends on the rivals of the day, so heats keep the latest"
        raise toml.mistake(cause, ["keep"])
    if settings.late_penalty and not (settings.due and settings.marks):
        raise toml.mistake("late_penalty needs due, and some [[marks]]", ["late_penalty"])
    return settings


def check_names(toml: TomlFile, fields: dict[str, Any], game: Game, keys: Keys = ()) -> None:
    """Of the file's settings, or of a part's."""
    for other, names in _ONLY_FOR.items():
        for name in names.split():
            if name in fields and other != game:
                raise toml.mistake(f'{name} is a setting of game = "{other}"', [*keys, name])
    for name in ("mazes", "caves", "seeds"):
        if isinstance(values := fields.get(name), list) and len(set(values)) < len(values):
            raise toml.mistake(f"{name} has one twice, which would count double", [*keys, name])
