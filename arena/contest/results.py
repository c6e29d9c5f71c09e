"""A contest's results on disk: an SQLite file, written as each game ends, and the recordings."""

import re
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, fields
from hashlib import sha256
from pathlib import Path, PurePath

import msgspec

from diamondmine.arena.contest.games import Played, Score
from diamondmine.arena.contest.sources import Inventory
from diamondmine.commandline.files import write_file
from diamondmine.protocol.errors import BadInput, MineError
from diamondmine.protocol.recording import SUFFIX

VERSION = 1
DATABASE = "results.sqlite"

_APPLICATION = int.from_bytes(b"DMcr")
_SCHEMA = f"""
BEGIN;
CREATE TABLE games (
    entrant TEXT, maze TEXT, seed INTEGER, fingerprint TEXT NOT NULL,
    carried_out INTEGER NOT NULL, out INTEGER NOT NULL, time_ms INTEGER NOT NULL,
    mined INTEGER NOT NULL, fault TEXT, reason TEXT, account TEXT, recording TEXT,
    PRIMARY KEY (entrant, maze, seed)
);
CREATE TABLE files (entrant TEXT PRIMARY KEY, inventory TEXT NOT NULL, playing INTEGER NOT NULL);
CREATE TABLE reports (digest TEXT PRIMARY KEY);
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {VERSION};
COMMIT;
"""

# The entrant, the maze and the seed.
Key = tuple[str, str, int]


@dataclass(frozen=True)
class Kept:
    fingerprint: str
    score: Score
    # Relative to the results' folder.
    recording: str | None


class Results:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder = folder
        self._database = database
        database.row_factory = sqlite3.Row
        self.games: dict[Key, Kept] = {}
        for row in database.execute("SELECT * FROM games"):
            score = Score(*(row[field.name] for field in fields(Score)))
            key = row["entrant"], row["maze"], row["seed"]
            self.games[key] = Kept(row["fingerprint"], score, row["recording"])

    def keep(self, played: Played) -> None:
        """Its files first: a game that is in the database is whole."""
        entrant, maze, seed = key = played.game.key
        fingerprint, old = played.game.fingerprint, self.games.get(key)
        stem = _stem(key, fingerprint)
        account = played.score.account and f"{played.score.account}\n".encode()
        for suffix, data in ((SUFFIX, played.recording), (".txt", account)):
            if data:
                (self.folder / stem).parent.mkdir(parents=True, exist_ok=True)
                write_file(self.folder / f"{stem}{suffix}", data, overwrite=True)
            else:
                (self.folder / f"{stem}{suffix}").unlink(missing_ok=True)
        kept = Kept(fingerprint, played.score, f"{stem}{SUFFIX}" if played.recording else None)
        row = entrant, maze, seed, fingerprint, *asdict(kept.score).values(), kept.recording
        self._write("games", row)
        self.games[key] = kept
        if old and _stem(key, old.fingerprint) != stem:
            for suffix in (SUFFIX, ".txt"):
                (self.folder / f"{_stem(key, old.fingerprint)}{suffix}").unlink(missing_ok=True)

    def inventory(self, entrant: str) -> tuple[Inventory, bool]:
        """Its files as last seen, and whether it may have been writing to them since."""
        query = "SELECT inventory, playing FROM files WHERE entrant = ?"
        if row := self._database.execute(query, [entrant]).fetchone():
            return msgspec.json.decode(row["inventory"], type=Inventory), bool(row["playing"])
        return {}, False

    def keep_inventory(self, entrant: str, inventory: Inventory, playing: bool) -> None:
        self._write("files", (entrant, msgspec.json.encode(inventory).decode(), playing))

    def wrote(self, path: Path) -> bool:
        """Whether this file is a report as we left it. A teacher may have added marks to one."""
        if not path.is_file():
            return False
        query = "SELECT 1 FROM reports WHERE digest = ?"
        digest = sha256(path.read_bytes()).hexdigest()
        return self._database.execute(query, [digest]).fetchone() is not None

    def note_written(self, report: bytes) -> None:
        self._write("reports", (sha256(report).hexdigest(),))

    def _write(self, table: str, row: tuple[object, ...]) -> None:
        with self._database:
            self._database.execute(f"REPLACE INTO {table} VALUES ({','.join('?' * len(row))})", row)


@contextmanager
def open_results(folder: Path) -> Iterator[Results]:
    path = folder / DATABASE
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"{folder}: cannot keep the results there: {error.strerror}") from None
    try:
        with _locked(folder), closing(sqlite3.connect(path, timeout=60)) as database:
            _prepare(database, path)
            yield Results(folder, database)
    except sqlite3.Error as error:
        raise MineError(f"{path}: {error}; the games in it are untouched") from None


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """SQLite's lock works on every system and goes with its process. The results stay readable."""
    with closing(sqlite3.connect(folder / "lock", timeout=0)) as lock:
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise MineError(f"{folder}: another run of this contest is under way") from None
        yield


def _prepare(database: sqlite3.Connection, path: Path) -> None:
    foreign = BadInput(f"{path}: these are not a contest's results; move it, or use --results")
    try:
        (tables,) = database.execute("SELECT count(*) FROM sqlite_master").fetchone()
    except sqlite3.DatabaseError as error:
        raise foreign if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB else error from None
    if not tables:
        database.executescript(_SCHEMA)
    if database.execute("PRAGMA application_id").fetchone() != (_APPLICATION,):
        raise foreign
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > VERSION:
        raise BadInput(
            f"{path}: results version {version} is newer than this program, which reads "
            f"version {VERSION}; upgrade diamond-mine"
        )


def _stem(key: Key, fingerprint: str) -> str:
    entrant, maze, seed = key
    name = f"{_slug(PurePath(maze).stem)}-seed{seed}-{_slug(fingerprint[:8])}"
    return f"games/{_slug(entrant) or 'yardstick'}/{name}"


def _slug(text: str) -> str:
    # Under an ASCII locale, a file's name cannot have the letters that an entrant's can.
    encoding = sys.getfilesystemencoding()
    return re.sub(r"[^\w-]", "_", text.encode(encoding, "replace").decode(encoding))[:60]
