"""A bot's folder as its author hands it in, and as the marker then gets it."""

import io
import zipfile
from collections.abc import Container
from pathlib import Path

from diamondmine.arena.hand_ins import archives
from diamondmine.arena.hand_ins.folders import Arranged, arranged
from diamondmine.arena.play.bots import read_bot_file
from diamondmine.protocol.errors import BadInput

_COMPILED = (".class", ".o", ".obj", ".exe")
_MOST_BYTES = archives.USUAL_MB * 2**20


def as_collected(folder: Path, without: Container[Path] = ()) -> Arranged:
    """Returns what `collect` would make of this folder. Raises Unreadable."""
    entries = archives.folder_entries(folder.resolve(), without)
    return arranged(archives.unpack(entries, _MOST_BYTES))


def packed(folder: Path, out: Path) -> tuple[bytes, Arranged]:
    """Returns the zip to hand in, and what `collect` would make of it. Raises BadInput."""
    file = read_bot_file(folder)
    # What its build makes here is of no use on another machine.
    program = Path(file.command[0]).parts if file.command else ()

    def is_kept(name: archives.Name, data: bytes) -> bool:
        is_built = name[-1].endswith(_COMPILED) or (name == program and b"\0" in data)
        return not (file.build and is_built)

    try:
        entries = archives.folder_entries(folder.resolve(), {out.resolve()})
        files = archives.unpack(entries, _MOST_BYTES).items()
        data = archives.zipped(("/".join(name), it) for name, it in files if is_kept(name, it))
        again = archives.zip_entries(zipfile.ZipFile(io.BytesIO(data)))
        return data, arranged(archives.unpack(again, _MOST_BYTES))
    except archives.Unreadable as error:
        raise BadInput(f"{folder} cannot be handed in: {str(error).partition(';')[0]}") from None
