"""The parts of an assignment, `[[marks]]` in its file: their games, and what earns their points."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from diamondmine.mazes import KINDS, load_caves
from diamondmine.mazes.generating import Size
from diamondmine.mazes.loading import DEFAULT_CAVES
from diamondmine.protocol.errors import BadInput, Refusal
from diamondmine.protocol.replies import Game
from diamondmine.protocol.text import MAX_LABEL, printable
from diamondmine.server.assignments import settings as kinds
from diamondmine.server.assignments.lessons import HUNT_LESSONS, LESSONS, HuntLesson, Lesson
from diamondmine.server.assignments.settings import Settings, check_names
from diamondmine.server.games.mine import duration_ms
from diamondmine.server.games.terms import Series, Terms
from diamondmine.system.toml_files import TomlFile, Word, open_toml

# The maze or the caves as the file names them, or a part's name in brackets; and the seed.
Fixture = tuple[str, int]
# What earns nothing, and what earns all. They are equal for a plain threshold.
Goal = tuple[float, float]

# msgspec crashes on a union of a bounded float and a tuple, so the bounds are checked by hand.
_Goal = float | tuple[float, float]
_MEASURES = {"mine": ("mined", "carried_out", "out"), "wumpus": ("won",)}
_TERMS = {"mine": ("seeds", "miners", "minutes", "step_delay_ms"), "wumpus": ("seeds", "hunts")}


class _PartFile(msgspec.Struct, frozen=True):
    name: str
    points: Annotated[float, Meta(gt=0, le=10**6)]
    skill: str | None = None
    maze: Word | None = None
    caves: Word | None = None
    seeds: kinds.Seeds | None = None
    hunts: kinds.Hunts | None = None
    miners: kinds.Miners | None = None
    minutes: kinds.Minutes | None = None
    step_delay_ms: kinds.StepDelay | None = None
    width: kinds.Side | None = None
    height: kinds.Side | None = None
    diamonds: kinds.Diamonds | None = None
    mined: _Goal | None = None
    carried_out: _Goal | None = None
    out: _Goal | None = None
    won: _Goal | None = None
    advice: str = ""
    hidden: bool = False


@dataclass(frozen=True)
class Scale:
    """How large a game is. A mine has no `hunts`, and a series of hunts has no `minutes`."""

    miners: int = 1
    minutes: float = 0
    step_delay_ms: int = 1
    hunts: int = 0

    @property
    def turns(self) -> int:
        """Its ticks, or its hunts."""
        return self.hunts or duration_ms(self.minutes) // self.step_delay_ms


def scale_of(terms: Terms | Series) -> Scale:
    if isinstance(terms, Series):
        return Scale(hunts=terms.games)
    return Scale(terms.miners, terms.minutes, terms.step_delay_ms)


@dataclass(frozen=True)
class Part:
    name: str
    points: float
    hidden: bool
    advice: str
    # By what is measured. A game earns the least that any of them gives.
    goals: dict[str, Goal]
    # A hidden part has none in a hand-out.
    games: dict[Fixture, Terms | Series]
    # Its settings, with those that it takes from the top of the file.
    fields: dict[str, Any]
    # Its maze or its caves: a file, or the name of what is bundled or generated.
    source: str | Path | None = None
    # Of each of its games. A hand-out of version 1 does not tell that of a hidden part.
    scale: Scale | None = None


def read_parts(toml: TomlFile, settings: Settings, warn: Callable[[str], None]) -> list[Part]:
    parts: dict[str, Part] = {}
    for index in range(len(settings.marks)):
        part = _PartReader(toml, index, settings, warn).read()
        if parts.setdefault(part.name.casefold(), part) is not part:
            raise toml.mistake(f"two parts are named {part.name}", ["marks", index, "name"])
    return [*parts.values()]


def skill_parts(game: Game = "mine") -> list[Part]:
    """Returns the skills of a game as parts, at a point each."""
    parts = []
    for lesson in LESSONS if game == "mine" else HUNT_LESSONS:
        goals, terms = _lessons_game(lesson)
        games = {(f"({lesson.name})", terms.seed): terms}
        fields = {"task": lesson.task, "basic": lesson.basic}
        parts.append(
            Part(lesson.name, 1, False, lesson.advice, goals, games, fields, None, scale_of(terms))
        )
    return parts


def _lessons_game(lesson: Lesson | HuntLesson) -> tuple[dict[str, Goal], Terms | Series]:
    terms: Terms | Series
    if isinstance(lesson, Lesson):
        terms = lesson.terms
        least = {"carried_out": lesson.diamonds, "out": lesson.terms.miners}
    else:
        terms = Series(load_caves(), 1, lesson.hunts)
        least = {"finished": lesson.hunts, "won": lesson.wins}
    return {measure: (n, n) for measure, n in least.items() if n}, terms


class _PartReader:
    def __init__(
        self, toml: TomlFile, index: int, settings: Settings, warn: Callable[[str], None]
    ) -> None:
        self._toml, self._keys, self._settings, self._warn = toml, ("marks", index), settings, warn
        self._file = toml.table(_PartFile, *self._keys, what=f"part {index + 1}")
        self._fields: dict[str, Any] = settings.marks[index]

    def read(self) -> Part:
        file = self._file
        if not (file.name.strip() and len(file.name) <= MAX_LABEL and file.name.isprintable()):
            raise self._mistake(f"a name is 1 to {MAX_LABEL} printable characters", "name")
        check_names(self._toml, self._fields, self._settings.game, self._keys)
        if file.hidden and self._fields.keys() == {"name", "points", "hidden"}:
            return self._part({}, [])
        if file.hidden and self._toml.version == kinds.HAND_OUT_VERSION:
            return self._described()
        return self._measured() if file.skill is None else self._skill(file.skill)

    def _described(self) -> Part:
        """A hand-out's hidden part, which has a measure and a size, but no games."""
        goals = {n: self._goal(n) for n in _MEASURES[self._settings.game] if n in self._fields}
        sizes = {name: self._fields[name] for name in vars(Scale()) if name in self._fields}
        return replace(self._part(goals, []), scale=Scale(**sizes))

    def _skill(self, name: str) -> Part:
        lessons = LESSONS if self._settings.game == "mine" else HUNT_LESSONS
        if (lesson := next((one for one in lessons if one.name == name), None)) is None:
            names = ", ".join(lesson.name for lesson in lessons)
            raise self._mistake(f"there is no such skill; there are {names}", "skill")
        if extra := self._fields.keys() - {"name", "points", "skill", "advice", "hidden"}:
            raise self._mistake(f"a skill has its own terms, so leave out {min(extra)}", min(extra))
        goals, terms = _lessons_game(lesson)
        return self._part(goals, [terms], advice=lesson.advice)

    def _measured(self) -> Part:
        file, game = self._file, self._settings.game
        goals = {name: self._goal(name) for name in _MEASURES[game] if name in self._fields}
        if not (place := file.maze if game == "mine" else file.caves or DEFAULT_CAVES):
            raise self._mistake("give it a maze or a skill")
        if not goals:
            raise self._mistake(f"say what it measures: {' or '.join(_MEASURES[game])}")
        source = self._settings.source(place, self._toml.path.parent)
        names = *_TERMS[game], *(Size._fields if source in KINDS else ())
        if extra := self._fields.keys() & {*Size._fields} - {*names}:
            raise self._mistake(f"only {', '.join(KINDS)} can be given a size", min(extra))
        given = {name: getattr(file, name) for name in names if name in self._fields}
        own = msgspec.structs.replace(self._settings, format="alone", **given)
        self._fields = self._fields | {
            n: getattr(own, n) for n in names if getattr(own, n) is not None
        }
        try:
            games = own.games(source, self._warn)
        except (BadInput, Refusal) as error:
            raise self._mistake(str(error).rstrip("."), "maze" if file.maze else "caves") from None
        for measure, (_, full) in goals.items():
            if full > (most := min(_most(measure, terms) for terms in games)):
                cause = f"it asks for {measure} = {full:g}, and one of its games allows only {most}"
                self._warn(f"Nobody can earn all of {file.name}: {cause}.")
        return self._part(goals, games, source)

    def _goal(self, measure: str) -> Goal:
        goal = getattr(self._file, measure)
        none, full = goal if isinstance(goal, tuple) else (goal, goal)
        if not (0 <= none < inf and 0 <= full < inf):
            raise self._mistake(f"{measure} must be 0 or more", measure)
        if isinstance(goal, tuple) and none >= full:
            raise self._mistake("a pair goes from what earns nothing up to what earns all", measure)
        return none, full

    def _part(
        self,
        goals: dict[str, Goal],
        games: list[Terms | Series],
        source: str | Path | None = None,
        advice: str = "",
    ) -> Part:
        file = self._file
        fixtures = {(f"[{file.name}]", terms.seed): terms for terms in games}
        advice = printable(" ".join((file.advice or advice).split()))
        scale = scale_of(games[0]) if games else None
        label = file.name, file.points, file.hidden, advice
        return Part(*label, goals, fixtures, self._fields, source, scale)

    def _mistake(self, cause: str, *key: str) -> BadInput:
        name = printable(self._file.name, MAX_LABEL)
        return self._toml.mistake(f"part {name}: {cause}", [*self._keys, *(key or ["name"])])


def _most(measure: str, terms: Terms | Series) -> int:
    if isinstance(terms, Series):
        return terms.games
    return terms.miners if measure == "out" else terms.maze.diamonds


def read_for_a_server(file: Path, warn: Callable[[str], None]) -> tuple[str, list[Part]]:
    """An assignment's title and parts. Raises BadInput."""
    settings = kinds.read_settings(toml := open_toml(file, kinds.HAND_OUT_VERSION))
    parts = read_parts(toml, settings, warn)
    if settings.game != "mine" or all(part.hidden for part in parts):
        raise BadInput(f"{file}: the workshop needs [[marks]] for miners that are not hidden")
    return printable(settings.title or file.stem), parts
