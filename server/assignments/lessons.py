"""The skills of lessons.toml, which `check-bot` and the workshop try."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from diamondmine.mazes.maze import EMPTY, Maze, Start
from diamondmine.protocol.actions import Facing
from diamondmine.server.games.terms import Terms

ARROWS: dict[str, Facing] = {"^": "north", ">": "east", "v": "south", "<": "west"}


@dataclass(frozen=True)
class Lesson:
    """It is passed if every miner gets out, and together they carry at least `diamonds`."""

    name: str
    task: str
    brief: str
    hint: str
    advice: str
    # Rows, with an arrow for each miner.
    picture: str
    basic: bool = False
    diamonds: int = 0
    tools: int = 1
    minutes: float = 5

    @property
    def terms(self) -> Terms:
        rows = self.picture.split()
        starts = tuple(
            Start(x, y, ARROWS[cell])
            for y, row in enumerate(rows)
            for x, cell in enumerate(row)
            if cell in ARROWS
        )
        plain = str.maketrans(dict.fromkeys(ARROWS, EMPTY))
        grid = tuple(row.translate(plain) for row in rows)
        maze = Maze(grid, self.tools, self.tools, self.name, starts)
        return Terms(maze, 1, len(starts), self.minutes)


@dataclass(frozen=True)
class HuntLesson:
    """It is passed by winning `wins` of the first `hunts` deals on the dodecahedron."""

    name: str
    task: str
    brief: str
    hint: str
    advice: str
    hunts: int
    wins: int
    basic: bool = False


_TABLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
LESSONS = tuple(Lesson(**table) for table in _TABLES["mine"])
HUNT_LESSONS = tuple(HuntLesson(**table) for table in _TABLES["wumpus"])
ALL_LESSONS: dict[str, Lesson | HuntLesson] = {one.name: one for one in LESSONS + HUNT_LESSONS}
_HINTS = {lesson.advice: lesson.hint for lesson in ALL_LESSONS.values()}


def for_the_workshop(advice: str) -> str:
    """Returns a lesson's hint in place of its advice. A teacher's own advice stays as it is."""
    return _HINTS.get(advice, advice)
