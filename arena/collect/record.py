"""`.collected.json`: who has handed in, and what `collect` put in each folder."""

from pathlib import Path
from posixpath import basename

import msgspec

from diamondmine.arena.collect.deliveries import Receipt
from diamondmine.arena.hand_ins.archives import SOURCE, Files
from diamondmine.arena.hand_ins.folders import digests_of, is_described
from diamondmine.arena.hand_ins.versions import Version, Versions
from diamondmine.arena.play.bots import BOT_FILE
from diamondmine.protocol.errors import BadInput
from diamondmine.system.files import write_file
from diamondmine.system.toml_files import parse_toml, toml_value

RECORD = ".collected.json"

# Version 1 lacks a student's last three fields. For what else differs, see upgrading.py.
_VERSION = 3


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

    def entry(self, name: str, id: str) -> str:
        """Returns the table that enters it in a contest's file."""
        fields = f"id = {toml_value(id)}\ndirectory = {toml_value(self.directory)}"
        return f"\n[entrants.{toml_value(name)}]\n{fields}\n"

    def has_handed_in(self, files: Files) -> bool:
        """Whether these are its last files. A guessed bot.toml differs from release to release."""
        new, old = digests_of(files), dict(self.files)
        if not is_described(files.get((BOT_FILE,))):
            new.pop(BOT_FILE, None)
            old.pop(BOT_FILE, None)
        return new == old

    def is_mended(self, files: Files) -> bool:
        """Whether these, the files in its folder, are other than `collect` left them."""
        now = digests_of(files)
        if any(now.get(path) != digest for path, digest in self.files.items()):
            return True
        # What a build has added is no mend.
        return any(SOURCE.search(basename(path)) for path in now.keys() - self.files.keys())

    def keep_folder(self, versions: Versions, files: Files) -> Version:
        """Makes the files in its folder its latest version, if they are not that already."""
        receipt = self.receipt
        return versions.add(self.directory, files, "folder", None, receipt.handed_in, receipt.late)


class _Record(msgspec.Struct):
    version: int
    students: dict[str, Student] = {}


def read_students(out: Path) -> dict[str, Student]:
    """Returns the students, by the keys of their hand-ins. Raises BadInput."""
    return _read_record(out / RECORD).students


def is_outdated(out: Path) -> bool:
    """Whether an earlier release wrote this folder's record. Raises BadInput."""
    return _read_record(out / RECORD).version < _VERSION


def _read_record(path: Path) -> _Record:
    if not path.exists():
        return _Record(_VERSION)
    try:
        record = msgspec.json.decode(path.read_bytes(), type=_Record)
    except (OSError, msgspec.DecodeError):
        raise BadInput(f"{path} is damaged; collect into a new folder") from None
    if record.version > _VERSION:
        raise BadInput(f"{path} is from a newer release of Diamond Mine; upgrade")
    return record


def write_students(out: Path, students: dict[str, Student]) -> None:
    write_file(out / RECORD, msgspec.json.encode(_Record(_VERSION, students)), overwrite=True)


def write_contest(path: Path, text: str, entries: list[str]) -> None:
    """Writes a contest's file with more entries, unless it could not be read. Raises BadInput."""
    data = "".join([text.rstrip("\n"), "\n", *entries]).encode()
    parse_toml(data, path)
    write_file(path, data, overwrite=True)
