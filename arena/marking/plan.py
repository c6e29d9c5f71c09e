"""A contest's file: who plays, in which mazes, and for what marks."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import msgspec

from diamondmine.arena.hand_ins.starters import LANGUAGES
from diamondmine.arena.marking.entrants import Entrant, read_entrants
from diamondmine.arena.play.hosted.sandbox import Sandbox, check_sandbox
from diamondmine.mazes import bundled_caves, bundled_mazes
from diamondmine.protocol.errors import BadInput, Refusal
from diamondmine.protocol.text import plain, printable
from diamondmine.server.assignments.parts import Fixture, Part, read_parts
from diamondmine.server.assignments.settings import Settings, read_settings
from diamondmine.server.games.terms import Series, Terms
from diamondmine.system.toml_files import TomlFile, open_toml


@dataclass(frozen=True)
class Plan:
    file: Path
    settings: Settings
    # The entrants are ranked by these. They go seed by seed, so that a new seed moves no heat.
    ranked: dict[Fixture, Terms | Series]
    parts: list[Part]
    warnings: list[str]
    entrants: tuple[Entrant, ...] = ()
    sandbox: Sandbox | None = None

    @cached_property
    def games(self) -> dict[Fixture, Terms | Series]:
        """Every entrant plays these."""
        return self.ranked | {key: game for part in self.parts for key, game in part.games.items()}

    @property
    def title(self) -> str:
        return printable(self.settings.title or self.file.stem)

    @property
    def out_of(self) -> float | None:
        return plain(sum(part.points for part in self.parts)) or None

    @property
    def has_heats(self) -> bool:
        return self.settings.format == "heats"

    @property
    def has_hunts(self) -> bool:
        return self.settings.game == "wumpus"

    @property
    def starter(self) -> str | Path | None:
        """The language of one of ours, or the teacher's own file or folder."""
        if (name := self.settings.starter) is None:
            return None
        path = self.file.absolute().parent / name
        return name if name in LANGUAGES and not path.exists() else path

    def is_public(self, place: str) -> bool:
        return place in (bundled_caves() if self.has_hunts else bundled_mazes())


def read_assignment(file: Path) -> Plan:
    """Its parts, without its entrants or what they are run in."""
    plan = _games(open_toml(file))
    if not plan.parts:
        raise BadInput(f"{file} has no [[marks]], so it is no assignment")
    return replace(plan, ranked={})


def read_plan(file: Path, warn: Callable[[str], None]) -> Plan:
    plan = _games(toml := open_toml(file))
    if blank := next((part.name for part in plan.parts if not part.games), None):
        raise BadInput(f"{file}: part {blank} has no maze; mark with your own file, not a hand-out")
    settings, entrants = _for_this_machine(toml, plan.settings), read_entrants(toml, plan.settings)
    sources = [settings.source(place, file.parent) for place in settings.places]
    secrets = {file.absolute().parent.resolve()}
    for source in (*sources, *(part.source for part in plan.parts)):
        if isinstance(source, Path) and (settings.wrapper or settings.sandbox):
            secrets.add((path := source.resolve()).parent)
            for entrant in (one for one in entrants if one.bot.directory in path.parents):
                warn(
                    f"{file}: {entrant.name} can read {source.name}, which is inside its directory"
                )
    for warning in plan.warnings:
        warn(warning)
    sandbox = Sandbox(settings.memory_mb, (*sorted(secrets),), settings.sandbox == "strict")
    return replace(
        plan, settings=settings, entrants=entrants, sandbox=sandbox if settings.sandbox else None
    )


def _games(toml: TomlFile) -> Plan:
    file, settings, warnings = toml.path, read_settings(toml), list[str]()
    games: dict[Fixture, Terms | Series] = {}
    for name in settings.places:
        source, found = settings.source(name, file.parent), list[str]()
        try:
            games |= {(name, game.seed): game for game in settings.games(source, found.append)}
        except Refusal as refusal:
            raise BadInput(f"{file}: {name}: {refusal}") from None
        warnings += [warning.replace(str(source), name, 1) for warning in found]
    ranked = {(p, seed): games[p, seed] for seed in settings.seeds for p in settings.places}
    parts = read_parts(toml, settings, warnings.append)
    plan = Plan(file, settings, ranked, parts, [*dict.fromkeys(warnings)])
    if isinstance(plan.starter, Path) and not plan.starter.exists():
        cure = f"give a folder, a file or one of {', '.join(LANGUAGES)}"
        raise toml.mistake(f"there is no such starter; {cure}", ["starter"])
    return plan


def _for_this_machine(toml: TomlFile, settings: Settings) -> Settings:
    """With its wrappers found. Raises BadInput if entrants cannot be run here as it asks."""
    if settings.sandbox:
        try:
            check_sandbox()
        except BadInput as error:
            raise toml.mistake(str(error), ["sandbox"]) from None
    wrapper, own = _located(toml, settings.wrapper), settings.build_wrapper
    build_wrapper = wrapper if own is None else _located(toml, own)
    return msgspec.structs.replace(settings, wrapper=wrapper, build_wrapper=build_wrapper)


def _located(toml: TomlFile, wrapper: tuple[str, ...]) -> tuple[str, ...]:
    """A wrapper runs in each entrant's directory, but its path is relative to the file."""
    if not wrapper:
        return wrapper
    program = str(toml.path.absolute().parent / wrapper[0]) if "/" in wrapper[0] else wrapper[0]
    if not shutil.which(program):
        raise toml.mistake(f"the wrapper {wrapper[0]} is not a program that can be run here")
    return program, *wrapper[1:]
