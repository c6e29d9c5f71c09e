"""Finds a maze or a cave system by its bundled name or its path."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, TypeVar

from diamondmine.mazes.caves import CaveSystem
from diamondmine.mazes.errors import Flaw, MazeError, located
from diamondmine.mazes.formats.reading import Reading, caves_of, maze_of, read
from diamondmine.mazes.generating import KINDS
from diamondmine.mazes.limits import MAX_BYTES, tidy_name
from diamondmine.mazes.maze import Maze

DEFAULT_MAZE = "brilliant"
DEFAULT_CAVES = "dodecahedron"

_BUNDLED = Path(__file__).with_name("bundled")
_TEXT_SUFFIXES = ("", ".txt", ".csv", ".tsv", ".dat")
_SUFFIXES = {
    Maze: (*_TEXT_SUFFIXES, ".xml", ".map", ".maze", ".maz"),
    CaveSystem: (*_TEXT_SUFFIXES, ".cave", ".caves"),
}
_QUICK_BYTES = 2**16

Warn = Callable[[str], None]
Content = TypeVar("Content", Maze, CaveSystem)


def bundled_mazes() -> list[str]:
    return sorted(path.stem for path in _BUNDLED.glob("*.xml"))


def bundled_caves() -> list[str]:
    return sorted(path.stem for path in _BUNDLED.glob("*.txt"))


def is_kind(name: str, folder: Path = Path()) -> bool:
    """Whether it stands for a generated maze. A file of that name in the folder comes first."""
    return name in KINDS and not os.path.isfile(folder / name)


def load_maze(name_or_path: str | Path | None = None, warn: Warn | None = None) -> Maze:
    """A string that is a bundled name means that maze: `./warren` is the file."""
    wanted = DEFAULT_MAZE if name_or_path is None else name_or_path
    return _load(wanted, bundled_mazes(), maze_of, warn)


def load_caves(name_or_path: str | Path | None = None, warn: Warn | None = None) -> CaveSystem:
    wanted = DEFAULT_CAVES if name_or_path is None else name_or_path
    return _load(wanted, bundled_caves(), caves_of, warn)


def may_hold(kind: type[Maze] | type[CaveSystem], path: Path) -> bool:
    """Whether a file is worth offering. It is quick, so a large one goes by its suffix alone."""
    try:
        if not path.is_file() or path.suffix.lower() not in _SUFFIXES[kind]:
            return False
        status = path.stat()
    except OSError:
        return False
    if status.st_size > _QUICK_BYTES:
        return bool(path.suffix)
    return _kind_in(path.absolute(), status.st_mtime_ns) is kind


@lru_cache(maxsize=1024)
def _kind_in(path: Path, _changed_at: int) -> type | None:
    try:
        return type(read(fetch(path, [])).content)
    except MazeError:
        return None


def fetch(wanted: str | Path, names: list[str]) -> bytes:
    """The bytes of one of the bundled `names`, or of a file."""
    path = next(_BUNDLED.glob(f"{wanted}.*")) if wanted in names else Path(wanted)
    try:
        with path.open("rb") as file:
            return first_bytes(file)
    except (FileNotFoundError, ValueError):
        cause = "there is no such file"
    except OSError as error:
        cause = "this is a folder" if os.path.isdir(path) else f"cannot read it ({error.strerror})"
    cure = f"give the path of a file, or one of these names: {', '.join(names)}"
    raise Flaw(None, cause, cure).found_in(str(wanted))


def first_bytes(file: BinaryIO) -> bytes:
    """One byte past the limit is enough to refuse a file of any size."""
    return file.read(MAX_BYTES + 1)


def _load(
    wanted: str | Path,
    names: list[str],
    content_of: Callable[[Reading, str], Content],
    warn: Warn | None,
) -> Content:
    """What has no name of its own takes its file's."""
    source = str(wanted)
    reading = read(fetch(wanted, names), source)
    content = content_of(reading, source)
    if warn:
        for warning in reading.all_warnings():
            warn(located(source, None, warning))
    return replace(content, name=content.name or tidy_name(Path(wanted).stem))
