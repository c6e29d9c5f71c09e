"""A bot's folder as its author hands it in, and as the marker then gets it."""

import io
import zipfile
from collections.abc import Container, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from diamondmine.arena.hand_ins import archives
from diamondmine.arena.hand_ins.folders import Arranged, arranged
from diamondmine.arena.play.bots import BOT_FILE, BotFile, read_bot_file
from diamondmine.protocol.errors import BadInput

_COMPILED = (".class", ".o", ".obj", ".exe")
_LONGEST_PATH = 1000
_MOST_BYTES = archives.USUAL_MB * 2**20


def as_collected(folder: Path, without: Container[Path] = ()) -> Arranged:
    """Returns what `collect` would make of this folder. Raises Unreadable."""
    entries = archives.folder_entries(folder.resolve(), without)
    return arranged(archives.unpack(entries, _MOST_BYTES))


def zip_of(folder: Path, without: Container[Path] = ()) -> bytes:
    """Returns the zip to hand in. Raises BadInput."""
    file = read_bot_file(folder) if (folder / BOT_FILE).exists() else BotFile()
    # What its build makes here is of no use on another machine.
    program = Path(file.command[0]).parts if file.command else ()

    def is_kept(name: archives.Name, data: bytes) -> bool:
        is_built = name[-1].endswith(_COMPILED) or (name == program and b"\0" in data)
        return not (file.build and is_built)

    with _blaming(folder):
        files = archives.unpack(archives.folder_entries(folder.resolve(), without), _MOST_BYTES)
    if not files:
        raise BadInput(f"{folder} has no files")
    return archives.zipped(("/".join(name), it) for name, it in files.items() if is_kept(name, it))


def packed(folder: Path, out: Path) -> tuple[bytes, Arranged]:
    """Returns that zip, and what `collect` would make of it. Raises BadInput."""
    data = zip_of(folder, {out.resolve()})
    with _blaming(folder):
        return data, unzipped(io.BytesIO(data))


def unzipped(file: IO[bytes]) -> Arranged:
    """Returns what `collect` would make of this zip. Raises Unreadable."""
    try:
        with zipfile.ZipFile(file) as archive:
            found = arranged(archives.unpack(archives.zip_entries(archive), _MOST_BYTES))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise archives.Unreadable("its zip is damaged") from None
    folders = {name[:end] for name in found.files for end in range(len(name))}
    for name in found.files:
        if name in folders:
            raise archives.Unreadable(f"{name[-1]} is both a file and a folder")
        if len("/".join(name).encode()) > _LONGEST_PATH:
            raise archives.Unreadable(f"the path to {name[-1]} is too long")
    return found


@contextmanager
def _blaming(folder: Path) -> Iterator[None]:
    try:
        yield
    except archives.Unreadable as error:
        raise BadInput(f"{folder} cannot be handed in: {error.cause}") from None
