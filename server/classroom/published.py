"""What the marker publishes, for the server to read. It can all be made again from the results."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from diamondmine.protocol.classroom import FinalMark, PartPoints
from diamondmine.server.classroom.orders import Report, Workload
from diamondmine.server.classroom.register import Student, Upload

Record = TypeVar("Record", bound=msgspec.Struct)


class Points(msgspec.Struct):
    """What one hand-in earned in the public parts."""

    edition: str
    mark: float | None
    parts: list[PartPoints]
    problem: str | None
    doubts: list[str]


class OwnMark(msgspec.Struct):
    """One student's final mark."""

    basis: str
    # A digest of all that the page says.
    page: str
    mark: FinalMark
    # Of each of its games, relative to the results' folder.
    recordings: list[str | None]


class Table(msgspec.Struct):
    """An assignment's standings."""

    basis: str = ""
    standings: list[dict[str, Any]] = []
    remarks: list[str] = []
    csv: str = ""


class News(msgspec.Struct):
    """A line from the marker to the server. The one with no assignment says that it has started."""

    assignment: str | None = None
    # Without one, the news is of the assignment's marks.
    upload: int | None = None
    # While that hand-in is being marked.
    parts_played: int | None = None
    # Why the marker cannot go on with it.
    trouble: str | None = None
    # With the assignment alone: a check that has ended.
    check: str | None = None
    # In place of all the rest.
    kept: Report | Workload | None = None


class Published:
    """The places of one assignment's files. Each record has its page beside it."""

    def __init__(self, assignment: Path) -> None:
        self.folder = assignment.parent / ".marker" / assignment.name
        self.table = self.folder / "table.json"

    def points(self, upload: Upload) -> Path:
        # With the digest, a register that was restored from a backup cannot mix two up.
        return self.folder / f"{upload.id}-{upload.digest[:8]}.json"

    def source(self, upload: Upload) -> Path:
        return self.points(upload).with_suffix(".source")

    def mark(self, student: Student) -> Path:
        return self.folder / f"student-{file_stem(student.id)}.json"


def file_stem(student_id: str) -> str:
    """Returns what stands for a student in a file's name, which not every id could."""
    return sha256(student_id.encode()).hexdigest()[:16]


def page_of(record: Path) -> Path:
    return record.with_suffix(".html")


def read_record(path: Path, kind: type[Record]) -> Record | None:
    """Returns None if it has not been published, or not by this release."""
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=kind)
    return None
