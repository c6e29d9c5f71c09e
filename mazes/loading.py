"""Finds a maze or a cave system by its bundled name or its path."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from diamondmine.mazes.caves import CaveSystem
from diamondmine.mazes.errors import Fault, located
from diamondmine.mazes.limits import MAX_BYTES, tidy_name
from diamondmine.mazes.maze import Maze
from diamondmine.mazes.reading import Reading, caves_of, maze_of, read

DEFAULT_MAZE = "lantern"
DEFAULT_CAVES = "dodecahedron"

_BUNDLED = Path(__file__).with_name("bundled")

Warn = Callable[[str], None]


def bundled_mazes() -> list[str]:
    return sorted(path.stem for path in _BUNDLED.glob("*.xml"))


def bundled_caves() -> list[str]:
    return sorted(path.stem for path in _BUNDLED.glob("*.txt"))


def load_maze(name_or_path: str | Path | None = None, warn: Warn | None = None) -> Maze:
    """A string that is a bundled name means that maze: `./warren` is the file."""
    wanted = DEFAULT_MAZE if name_or_path is None else name_or_path
    return maze_of(load(wanted, bundled_mazes(), warn), str(wanted))


def load_caves(name_or_path: str | Path | None = None, warn: Warn | None = None) -> CaveSystem:
    wanted = DEFAULT_CAVES if name_or_path is None else name_or_path
    return caves_of(load(wanted, bundled_caves(), warn), str(wanted))


def load(
    wanted: str | Path,
    names: list[str],
    warn: Warn | None = None,
    *,
    seed: int = 0,
    diamonds: int | None = None,
    tools: int | None = None,
) -> Reading:
    """One of the bundled `names`, or a file. What has no name of its own takes the file's."""
    source = str(wanted)
    path = next(_BUNDLED.glob(f"{wanted}.*")) if wanted in names else Path(wanted)
    try:
        data = _bytes_of(path, names)
    except Fault as fault:
        raise fault.found_in(source) from None
    reading = read(data, source, seed=seed, diamonds=diamonds, tools=tools)
    if warn:
        for warning in reading.warnings:
            warn(located(source, None, warning))
    name = reading.content.name or tidy_name(path.stem)
    return replace(reading, content=replace(reading.content, name=name))


def _bytes_of(path: Path, names: list[str]) -> bytes:
    cure = f"give the path of a file, or one of these names: {', '.join(names)}"
    if os.path.isdir(path):
        raise Fault(None, "this is a folder", cure)
    try:
        with path.open("rb") as file:
            # One byte more is enough to refuse a file of any size.
            return file.read(MAX_BYTES + 1)
    except (FileNotFoundError, ValueError):
        raise Fault(None, "there is no such file", cure) from None
    except OSError as error:
        raise Fault(None, f"cannot read it ({error.strerror})", cure) from None
