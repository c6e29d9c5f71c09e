"""ladder.toml: the game that a ladder's heats play."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from diamondmine.mazes import KINDS, MazeError, generate_maze
from diamondmine.mazes.maze import Maze
from diamondmine.protocol.amounts import Share, count_of, fraction_of
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.ladder import HeatTerms
from diamondmine.protocol.text import MAX_LABEL, printable
from diamondmine.server.games.placement import check_room
from diamondmine.system.toml_files import open_toml

Side = Annotated[int, Meta(ge=9, le=63)]
Minutes = Annotated[float, Meta(gt=0, le=60)]
Seconds = Annotated[float, Meta(gt=0, le=3600)]


class LadderSettings(msgspec.Struct, frozen=True):
    miners: Annotated[int, Meta(ge=1, le=16)] = 3
    minutes: Minutes = 1
    heat_size: Annotated[int, Meta(ge=2, le=8)] = 4
    kinds: Annotated[tuple[str, ...], Meta(min_length=1)] = KINDS
    width: Side = 25
    height: Side = 17
    # So rich that the countdown matters, and yet a maze is still a maze.
    diamonds: Annotated[int, Meta(ge=1, le=4000)] | Share = "35%"
    bank_seconds: Seconds = 45
    increment_ms: Annotated[int, Meta(ge=0, le=10_000)] = 250
    grace_seconds: Annotated[float, Meta(ge=0, le=600)] = 5
    join_seconds: Seconds = 10
    fill_seconds: Annotated[float, Meta(ge=0, le=3600)] = 3
    heats_at_once: Annotated[int, Meta(ge=1, le=64)] = 8
    entrants: Annotated[int, Meta(ge=1, le=10_000)] = 1000
    recordings_mb: Annotated[float, Meta(ge=0, le=10**9)] = 1000

    @property
    def terms(self) -> HeatTerms:
        share = fraction_of(self.diamonds) if isinstance(self.diamonds, str) else None
        typical_floor = self.width * self.height // 2
        return {
            "kinds": list(self.kinds),
            "width": self.width,
            "height": self.height,
            "diamonds": count_of(self.diamonds, typical_floor),
            "diamond_share": share,
            "miners": self.miners,
            "minutes": self.minutes,
        }

    def maze(self, kind: str, seed: int) -> Maze:
        maze = generate_maze(kind, self.width, self.height, seed=seed, diamonds=self.diamonds)
        return replace(maze, name=kind)


def read_settings(path: Path) -> LadderSettings:
    """Reads a ladder.toml, or returns the defaults if there is no such file. Raises BadInput."""
    if not path.exists():
        return LadderSettings()
    file = open_toml(path)
    settings = file.table(LadderSettings)
    if settings.terms["diamond_share"] == 0:
        raise file.mistake("a heat needs diamonds, so give a share above 0%", ["diamonds"])
    for kind in dict.fromkeys(settings.kinds):
        if kind not in KINDS:
            cause = f"there is no kind of maze {printable(kind, MAX_LABEL)!r}"
            raise file.mistake(f"{cause}; use {', '.join(KINDS)}", ["kinds"])
        try:
            check_room(settings.maze(kind, 0), settings.miners)
        except MazeError as error:
            raise file.mistake(str(error), ["diamonds"]) from None
        except Refusal as error:
            raise file.mistake(f"{kind}: {error.message.rstrip('.')}", ["miners"]) from None
    return settings
