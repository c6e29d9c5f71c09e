"""A contest's file: who plays, in which mazes, and on what terms."""

import re
import shutil
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta

from diamondmine.arena.terms import Terms
from diamondmine.mazes import bundled_mazes, load_maze
from diamondmine.mazes.maze import Maze
from diamondmine.protocol import (
    DEFAULT_MINUTES,
    DEFAULT_STEP_DELAY_MS,
    MAX_MINUTES,
    MAX_STEP_DELAY_MS,
    STRATEGIES,
)
from diamondmine.protocol.errors import BadInput, Refusal
from diamondmine.protocol.requests import Seed
from diamondmine.protocol.text import MAX_LABEL, printable
from diamondmine.server.games.mine import duration_ms

_Word = Annotated[str, Meta(pattern="^[^\0]*$")]
_Milliseconds = Annotated[int, Meta(gt=0, le=2**31 - 1)]
# Unless it is given, a game's budget grows with the actions that it can hold.
_LEAST_BUDGET_MS, _BUDGET_MS_AN_ACTION = 30_000, 5

_Table = TypeVar("_Table", bound=msgspec.Struct)


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    mazes: Annotated[tuple[_Word, ...], Meta(min_length=1)]
    seeds: Annotated[tuple[Seed, ...], Meta(min_length=1)] = (1, 2, 3)
    miners: Annotated[int, Meta(ge=1, le=1024)] = 1
    minutes: Annotated[float, Meta(gt=0, le=MAX_MINUTES)] = DEFAULT_MINUTES
    step_delay_ms: Annotated[int, Meta(ge=1, le=MAX_STEP_DELAY_MS)] = DEFAULT_STEP_DELAY_MS
    join_timeout_ms: _Milliseconds = 10_000
    game_timeout_ms: _Milliseconds | None = None
    build_timeout_ms: _Milliseconds = 300_000
    wrapper: tuple[_Word, ...] = ()
    build_wrapper: tuple[_Word, ...] | None = None
    title: str = ""
    entrants: Annotated[dict[str, Any], Meta(min_length=1)]


class _Entry(msgspec.Struct):
    strategy: _Word | None = None
    command: tuple[_Word, ...] = ()
    directory: _Word = "."
    build: tuple[_Word, ...] = ()
    crew: bool = False


@dataclass(frozen=True)
class Entrant:
    """It has a `strategy` or a `command`."""

    name: str
    directory: Path
    strategy: str | None = None
    command: tuple[str, ...] = ()
    build: tuple[str, ...] = ()
    crew: bool = False

    @property
    def is_built_in(self) -> bool:
        return self.strategy in STRATEGIES


@dataclass(frozen=True)
class Plan:
    file: Path
    settings: Settings
    entrants: list[Entrant]
    # Every entrant plays these, which are keyed by the maze as the file names it and the seed.
    games: dict[tuple[str, int], Terms]

    @property
    def title(self) -> str:
        return printable(self.settings.title or self.file.stem)

    @property
    def build_wrapper(self) -> tuple[str, ...]:
        own = self.settings.build_wrapper
        return self.settings.wrapper if own is None else own

    @property
    def game_timeout_ms(self) -> int:
        settings = self.settings
        actions = settings.miners * duration_ms(settings.minutes) // settings.step_delay_ms
        return settings.game_timeout_ms or max(_LEAST_BUDGET_MS, actions * _BUDGET_MS_AN_ACTION)


def read_plan(file: Path, warn: Callable[[str], None]) -> Plan:
    folder = file.absolute().parent
    try:
        fields = tomllib.loads(file.read_text(encoding="utf-8-sig"))
        settings = _table(fields, Settings, "")
        _check_distinct("mazes", settings.mazes)
        _check_distinct("seeds", settings.seeds)
        entrants = [_entrant(name, entry, folder) for name, entry in settings.entrants.items()]
        settings = msgspec.structs.replace(
            settings,
            wrapper=_located(settings.wrapper, folder),
            build_wrapper=settings.build_wrapper and _located(settings.build_wrapper, folder),
        )
    except OSError as error:
        raise BadInput(f"{file}: cannot read it: {error.strerror}") from None
    except UnicodeError:
        raise BadInput(f"{file}: it is not UTF-8 text; save it as that") from None
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{file}: {error}") from None
    games: dict[tuple[str, int], Terms] = {}
    for name in settings.mazes:
        path = None if name in bundled_mazes() else file.parent / name
        maze = load_maze(path or name, warn)
        for entrant in entrants if path and settings.wrapper else ():
            if not entrant.is_built_in and (folder / name).resolve().is_relative_to(
                entrant.directory
            ):
                warn(f"{file}: {entrant.name} can read {name}, which is inside its directory")
        try:
            games |= {(name, seed): _terms(maze, seed, settings) for seed in settings.seeds}
        except Refusal as refusal:
            raise BadInput(f"{file}: {name}: {refusal}") from None
    return Plan(file, settings, entrants, games)


def _terms(maze: Maze, seed: int, settings: Settings) -> Terms:
    return Terms(maze, seed, settings.miners, settings.minutes, settings.step_delay_ms)


def _entrant(name: str, fields: object, folder: Path) -> Entrant:
    where = f"entrant {printable(name, MAX_LABEL)}: "
    if not (name.strip() and len(name) <= MAX_LABEL and name.isprintable()):
        raise ValueError(f"{where}a name is 1 to {MAX_LABEL} printable characters")
    if not isinstance(fields, dict):
        raise ValueError(f'{where}it must be a table, such as {{ command = ["java", "Miner"] }}')
    entry = _table(fields, _Entry, where)
    if (entry.strategy is None) != bool(entry.command):
        raise ValueError(f"{where}give it either a strategy or a command")
    if entry.strategy not in (None, *STRATEGIES) and ".py:" not in str(entry.strategy):
        raise ValueError(f"{where}strategy must be {', '.join(STRATEGIES)} or file.py:Name")
    directory = (folder / entry.directory).resolve()
    return Entrant(name, directory, entry.strategy, entry.command, entry.build, entry.crew)


def _table(fields: dict[str, Any], kind: type[_Table], where: str) -> _Table:
    known = kind.__struct_fields__
    for key in fields:
        if key not in known:
            close = get_close_matches(key, known, n=1)
            cure = f"did you mean {close[0]}?" if close else f"there are {', '.join(known)}"
            raise ValueError(f"{where}there is no setting {printable(key, MAX_LABEL)!r}; {cure}")
    try:
        return msgspec.convert(fields, kind)
    except msgspec.ValidationError as error:
        if missing := re.match(r"Object missing required field `(\w+)`", str(error)):
            raise ValueError(f"{where}the setting {missing[1]} is missing") from None
        cause, _, key = str(error).replace("`", "").rpartition(" - at $.")
        cause = cause.replace(" | null", "").replace("Expected", "expected")
        if key in ("command", "build", "wrapper", "build_wrapper"):
            cause += '; write it as words, such as ["java", "Miner"]'
        raise ValueError(f"{where}{key} is wrong: {cause}") from None


def _check_distinct(name: str, values: tuple[object, ...]) -> None:
    if len(set(values)) < len(values):
        raise ValueError(f"{name} has one twice, which would count double")


def _located(wrapper: tuple[str, ...], folder: Path) -> tuple[str, ...]:
    """A wrapper runs in each entrant's directory, but its path is relative to the file."""
    if not wrapper:
        return wrapper
    program = str(folder / wrapper[0]) if "/" in wrapper[0] else wrapper[0]
    if not shutil.which(program):
        raise ValueError(f"the wrapper {wrapper[0]} is not a program that can be run here")
    return program, *wrapper[1:]
