"""A hand-in's files, their build, and the throwaway copy in which a build or a game is run."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from diamondmine.arena.hand_ins.archives import Files, Name, folder_entries
from diamondmine.arena.hand_ins.folders import lay_out
from diamondmine.arena.hand_ins.versions import Start
from diamondmine.arena.marking.conditions import Conditions
from diamondmine.arena.marking.diagnosis import diagnosed
from diamondmine.arena.marking.limits import Limits, limits_of
from diamondmine.arena.play.bots import BOT_FILE, BUILT_INS, Bot, BotFile, Command, described_bot
from diamondmine.arena.play.hosted.building import build_bot
from diamondmine.arena.play.hosted.confinement import capped_variables
from diamondmine.arena.play.hosted.faults import Fault
from diamondmine.arena.play.hosted.hosting import Enclosure
from diamondmine.arena.play.hosted.machine import blaming_the_machine
from diamondmine.arena.play.hosted.meter import Meter
from diamondmine.arena.play.hosted.pythons import with_this_python
from diamondmine.arena.play.hosted.throwaway import Packed, Throwaway, throwaway
from diamondmine.protocol import NO_BUILT_INS_VARIABLE
from diamondmine.protocol.replies import Game
from diamondmine.server.games.terms import TEAM


@dataclass(frozen=True)
class HandIn:
    """All that marking knows of an entrant."""

    files: Files
    # Its team's name in the games by which it is ranked.
    name: str = TEAM
    start: Start = field(default_factory=Start)
    # The teacher's own entrants may use the built-in players.
    is_teachers: bool = False
    # Why its files could not be had.
    problem: str | None = None
    # In place of files: a bot that its author has built, and that plays where it stands.
    in_place: Bot | None = None

    @property
    def bot_file(self) -> bytes | None:
        return self.files.get((*self.start.home, BOT_FILE))

    def is_built_in(self, game: Game) -> bool:
        return self.start.strategy in BUILT_INS[game]


@dataclass(frozen=True)
class Built:
    """A bot that is ready to play, on any machine."""

    bot: Bot
    is_teachers: bool = False
    # None for one that is built in, or plays where it stands.
    copy: Packed | None = None
    home: Name = ()
    # The programs that its build made, as commands.
    made: tuple[str, ...] = ()
    # How one with no bot.toml was started, and what may not be as it was meant.
    started_by: str | None = None
    doubt: str | None = None


@dataclass(frozen=True)
class Enclosed:
    """A bot in its copy, with what its processes are to be run in."""

    bot: Bot
    enclosure: Enclosure
    copy: Throwaway | None = None

    def judged(self, faults: list[Fault], who: str) -> list[Fault]:
        """Returns its faults with their causes named. Call it once its processes have ended."""
        meter = self.enclosure.meter
        if meter and (resource := meter.finish()):
            reason = f"It {meter.caps.excess(resource)}."
            seen = faults[0] if faults else Fault(resource, who, reason, team=who)
            return [replace(seen, kind=resource, reason=reason)]
        folder = self.copy.directory if self.copy else self.bot.directory
        return [diagnosed(fault, folder) for fault in faults]


def build_as(conditions: Conditions, hand_in: HandIn, file: BotFile) -> Built | Fault:
    """Builds a copy of the hand-in as this file says. Raises MachineTrouble."""
    limits, home = limits_of(conditions.settings), hand_in.start.home
    with blaming_the_machine(), throwaway(home) as copy:
        lay_out(copy.files, hand_in.files, all_run=True)
        bot = described_bot(file, copy.directory, conditions.settings.game)
        before = _programs(copy.directory)
        if bot.build:
            is_barred = conditions.has_parts and not hand_in.is_teachers
            with _enclosing(conditions, bot, copy, limits, is_barred, is_build=True) as inside:
                seconds = limits.build_timeout_ms / 1000
                fault = build_bot(inside.bot, hand_in.name, inside.enclosure, seconds)
            for found in inside.judged([fault] if fault else [], hand_in.name):
                return replace(found, kind="build", reason=_of_its_build(found.reason))
        if (packed := copy.pack(limits.disk_mb * 2**20)) is None:
            return Fault("build", hand_in.name, f"Its build {limits.caps.excess('disk')}.")
        made = [
            path for path, time in _programs(copy.directory).items() if before.get(path) != time
        ]
    return Built(bot, hand_in.is_teachers, packed, home, tuple(sorted(made, key=len)))


@contextmanager
def enclosed(
    conditions: Conditions, built: Built, limits: Limits, is_part: bool
) -> Iterator[Enclosed]:
    """Gives the bot a fresh copy for one game, so that it takes nothing from game to game."""
    if built.bot.is_built_in:
        yield Enclosed(built.bot, Enclosure())
        return
    is_barred = is_part and not built.is_teachers
    with blaming_the_machine(), throwaway(built.home) if built.copy else nullcontext() as copy:
        bot = built.bot
        if copy and built.copy:
            copy.unpack(built.copy)
            bot = replace(bot, directory=copy.directory)
        with _enclosing(conditions, bot, copy, limits, is_barred, is_build=False) as inside:
            yield inside


@contextmanager
def _enclosing(
    conditions: Conditions,
    bot: Bot,
    copy: Throwaway | None,
    limits: Limits,
    is_barred: bool,
    *,
    is_build: bool,
) -> Iterator[Enclosed]:
    """`is_barred` keeps the bot from the built-in players."""
    outer = conditions.build_wrapper if is_build else conditions.wrapper
    # The teacher's own wrapper may show nothing but the bot's directory.
    scratch = copy.scratch if copy and not outer else None
    enclosure = Enclosure(
        (), capped_variables(limits.caps, scratch) if conditions.is_capped else {}
    )
    if copy and (isolation := conditions.isolation):
        command = with_this_python(isolation.python, bot.command.words)
        build = with_this_python(isolation.python, bot.build)
        bot = replace(bot, source=Command(command, bot.command.crew), build=build)
        program = build[0] if is_build else command[0]
        enclosure = isolation.enclose(
            copy, program, limits.caps, is_build=is_build, hides_players=is_barred
        )
    bar = {NO_BUILT_INS_VARIABLE: "1"} if is_barred else {}
    meter = Meter(limits.caps, copy.root if copy else None) if conditions.is_capped else None
    enclosure = Enclosure(
        outer + enclosure.wrapper, {**enclosure.variables, **bar}, enclosure.has_door, meter
    )
    with meter or nullcontext():
        yield Enclosed(bot, enclosure, copy)


def _of_its_build(reason: str) -> str:
    return f"Its build {reason.removeprefix('It ')}" if reason.startswith("It ") else reason


def _programs(folder: Path) -> dict[str, int]:
    """When each file that can be run was last written. CMake's trials of the compiler are none."""
    names = (entry.name for entry in folder_entries(folder) if "CMakeFiles" not in entry.name)
    paths = {"./" + "/".join(name): folder.joinpath(*name) for name in names}
    return {
        command: path.stat().st_mtime_ns
        for command, path in paths.items()
        if path.is_file() and os.access(path, os.X_OK)
    }
