"""Keeps every version of a hand-in, as a zip that is named by its digest and never changed."""

import sqlite3
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import msgspec

from diamondmine.arena.hand_ins.archives import EMPTY, Files, Name, Unreadable, zipped
from diamondmine.arena.hand_ins.folders import version_of
from diamondmine.arena.play.bots import BotFile
from diamondmine.protocol.errors import MineError
from diamondmine.system.databases import lock_folder, open_database
from diamondmine.system.files import write_file
from diamondmine.system.toml_files import Word

# The folder, beside the collected ones or in a contest's results.
VERSIONS = ".versions"

# A version came in a download, or is what somebody has made of a folder.
Origin = Literal["handed in", "folder"]

_FIRST = """
CREATE TABLE versions (
    owner TEXT, number INTEGER, digest TEXT NOT NULL, start TEXT NOT NULL, origin TEXT NOT NULL,
    handed_in TEXT, late INTEGER NOT NULL, kept_at TEXT NOT NULL, PRIMARY KEY (owner, number)
);
"""


class Start(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What the teacher says of how a hand-in starts. It comes before the hand-in's bot.toml."""

    command: tuple[Word, ...] = ()
    strategy: Word | None = None
    build: tuple[Word, ...] | None = None
    crew: bool | None = None
    # The folder among its files in which it starts.
    home: Name = ()

    @property
    def is_whole(self) -> bool:
        """Whether it leaves nothing to the bot.toml."""
        return bool(self.command or self.strategy)

    def over(self, file: BotFile) -> BotFile:
        """Returns the file with what is said here in place of its own."""
        return BotFile(
            game=file.game,
            command=self.command if self.is_whole else file.command,
            strategy=self.strategy if self.is_whole else file.strategy,
            build=file.build if self.build is None else self.build,
            crew=file.crew if self.crew is None else self.crew,
        )


@dataclass(frozen=True)
class Version:
    # From 1, for each owner.
    number: int
    digest: str
    start: Start
    origin: Origin
    # What the course's site said of it, or of the hand-in that it mends.
    handed_in: str | None
    late: bool
    kept_at: str
    file: Path

    def files(self) -> Files:
        """Reads it. Raises Unreadable."""
        try:
            with zipfile.ZipFile(self.file) as archive:
                names = archive.namelist()
                return {_name_of(name): archive.read(name) for name in names}
        except (OSError, zipfile.BadZipFile):
            raise Unreadable(f"its version {self.number} is lost from {self.file}") from None


class Versions:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder = folder
        self._database = database

    def history(self, owner: str) -> list[Version]:
        """Returns an owner's versions, the oldest first."""
        columns = "number, digest, start, origin, handed_in, late, kept_at"
        query = f"SELECT {columns} FROM versions WHERE owner = ? ORDER BY number"
        versions = []
        rows = self._database.execute(query, [owner])
        for number, digest, start, origin, at, late, kept_at in rows:
            told = msgspec.json.decode(start, type=Start)
            file = self._zip(digest)
            versions.append(Version(number, digest, told, origin, at, bool(late), kept_at, file))
        return versions

    def add(
        self,
        owner: str,
        files: Files,
        origin: Origin,
        start: Start | None = None,
        handed_in: str | None = None,
        late: bool = False,
    ) -> Version:
        """Keeps these files as the owner's next version, unless they are its last."""
        return self.add_stored(owner, self.store(files), origin, start, handed_in, late)

    def store(self, files: Files) -> str:
        """Keeps these files, as nobody's yet, and returns their digest."""
        digest = version_of(files)
        if not self._zip(digest).is_file():
            data = zipped(("/".join(name), files[name]) for name in sorted(files))
            write_file(self._zip(digest), data, overwrite=True)
        return digest

    def add_stored(
        self,
        owner: str,
        digest: str,
        origin: Origin,
        start: Start | None,
        handed_in: str | None,
        late: bool,
    ) -> Version:
        """Does as `add` does, with files that have been stored."""
        start = start or Start()
        history = self.history(owner)
        if not history or (history[-1].digest, history[-1].start) != (digest, start):
            now = datetime.now(UTC).isoformat(timespec="seconds")
            told = msgspec.json.encode(start).decode()
            row = owner, len(history) + 1, digest, told, origin, handed_in, late, now
            with self._database:
                self._database.execute("INSERT INTO versions VALUES (?,?,?,?,?,?,?,?)", row)
        return self.history(owner)[-1]

    def _zip(self, digest: str) -> Path:
        return self.folder / f"{digest[:32]}.zip"


@contextmanager
def open_versions(parent: Path) -> Iterator[Versions]:
    """Opens those kept in this folder. Nobody else can while the block lasts."""
    folder = parent / VERSIONS
    path = folder / "versions.sqlite"
    busy = MineError(f"{parent}: another command is reading its hand-ins; try again in a moment")
    with (
        closing(lock_folder(folder, busy)),
        closing(open_database(path, b"DMhv", [_FIRST], "a list of versions")) as database,
    ):
        try:
            yield Versions(folder, database)
        except sqlite3.Error as error:
            raise MineError(f"{path}: {error}; the versions in it are untouched") from None


def _name_of(member: str) -> Name:
    *folders, file = member.split("/")
    return *folders, file or EMPTY
