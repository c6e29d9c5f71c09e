"""A hand-in that came through a class's server, as a version to be marked."""

from dataclasses import dataclass
from pathlib import Path

from diamondmine.arena.hand_ins import archives
from diamondmine.arena.hand_ins.packing import unzipped
from diamondmine.arena.hand_ins.versions import Start, Version
from diamondmine.server.classroom.register import Upload


@dataclass(frozen=True)
class Uploaded(Version):
    upload: Upload

    def files(self) -> archives.Files:
        return files_in(self.file)


def files_in(zip: Path) -> archives.Files:
    """Unpacks a hand-in's zip as `collect` would. Raises Unreadable."""
    try:
        with zip.open("rb") as file:
            return unzipped(file).files
    except archives.Unreadable as error:
        raise archives.Unreadable(error.cause) from None
    except FileNotFoundError:
        raise archives.Unreadable("its zip is lost from the class's folder") from None


def uploaded(upload: Upload, number: int, start: Start) -> Uploaded:
    """Returns it as a student's version of this number."""
    at = upload.at.isoformat()
    return Uploaded(number, upload.digest, start, "handed in", at, False, at, upload.file, upload)
