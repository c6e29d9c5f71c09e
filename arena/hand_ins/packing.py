"""A hand-in, and the clean copy of a bot that the marker will get from it."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from diamondmine.arena.hand_ins import archives, folders
from diamondmine.arena.play.bots import read_bot_file
from diamondmine.protocol.errors import BadInput

_COMPILED = (".class", ".o", ".obj", ".exe")
_MOST_BYTES = archives.USUAL_MB * 2**20


@contextmanager
def packed(folder: Path, out: Path) -> Iterator[tuple[bytes, Path]]:
    """The zip, and a folder into which it is unpacked as `collect` would. Raises BadInput."""
    file = read_bot_file(folder)
    # What its build makes here is of no use on another machine.
    program = Path(file.command[0]).parts if file.command else ()

    def is_kept(name: archives.Name, data: bytes) -> bool:
        is_built = name[-1].endswith(_COMPILED) or (name == program and b"\0" in data)
        return not (file.build and is_built)

    entries = archives.folder_entries(folder, folder)
    own = (entry for entry in entries if folder.joinpath(*entry.name).resolve() != out.resolve())
    try:
        files = archives.unpack(own, _MOST_BYTES).items()
        data = archives.zipped(("/".join(name), it) for name, it in files if is_kept(name, it))
        again = archives.unpack(
            archives.zip_entries(zipfile.ZipFile(io.BytesIO(data))), _MOST_BYTES
        )
    except archives.Unreadable as error:
        raise BadInput(f"{folder} cannot be handed in: {str(error).partition(';')[0]}") from None
    with TemporaryDirectory() as place:
        folders.update(copy := Path(place).resolve() / "bot", folders.arranged(again).files, {})
        yield data, copy
