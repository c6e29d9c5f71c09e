"""`.collected.json`: who has handed in, and what `collect` put in each folder."""

from pathlib import Path

import msgspec

from diamondmine.arena.collect.hand_ins import Receipt
from diamondmine.protocol.errors import BadInput
from diamondmine.system.files import write_file

RECORD = ".collected.json"

# Version 1 lacks a student's last three fields.
_VERSION = 2


class Student(msgspec.Struct):
    name: str
    directory: str
    # Whether it was ever put in the contest. One that the teacher has taken out stays out.
    entered: bool = False
    files: dict[str, str] = {}
    # A digest of each hand-in that was taken, in order.
    versions: list[str] = []
    receipt: Receipt = msgspec.field(default_factory=Receipt)
    # Why its last hand-in could not be unpacked.
    problem: str | None = None
    doubts: list[str] = []


class _Record(msgspec.Struct):
    version: int
    students: dict[str, Student] = {}


def read_students(out: Path) -> dict[str, Student]:
    """By the keys of their hand-ins. Raises BadInput."""
    if not (path := out / RECORD).exists():
        return {}
    try:
        record = msgspec.json.decode(path.read_bytes(), type=_Record)
    except (OSError, msgspec.DecodeError):
        raise BadInput(f"{path} is damaged; collect into a new folder") from None
    if record.version > _VERSION:
        raise BadInput(f"{path} is from a newer release of Diamond Mine; upgrade")
    return record.students


def write_students(out: Path, students: dict[str, Student]) -> None:
    write_file(out / RECORD, msgspec.json.encode(_Record(_VERSION, students)), overwrite=True)
