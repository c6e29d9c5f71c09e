"""A contest's results on disk: an SQLite file, written as each game ends, and the recordings."""

import re
import sqlite3
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path, PurePath

import msgspec

from diamondmine.arena.marking.jobs import Played
from diamondmine.arena.marking.scores import Notes, Score
from diamondmine.arena.marking.skills import Skill
from diamondmine.arena.marking.sources import Inventory
from diamondmine.protocol.errors import MineError
from diamondmine.protocol.recording import SUFFIX
from diamondmine.system.databases import lock_folder, open_database
from diamondmine.system.files import write_file

DATABASE = "results.sqlite"

_FIRST = """
CREATE TABLE games (
    entrant TEXT, maze TEXT, seed INTEGER, fingerprint TEXT NOT NULL,
    carried_out INTEGER NOT NULL, out INTEGER NOT NULL, time_ms INTEGER NOT NULL,
    mined INTEGER NOT NULL, fault TEXT, reason TEXT, account TEXT, recording TEXT,
    PRIMARY KEY (entrant, maze, seed)
);
CREATE TABLE files (entrant TEXT PRIMARY KEY, inventory TEXT NOT NULL, playing INTEGER NOT NULL);
CREATE TABLE reports (digest TEXT PRIMARY KEY);
"""
_SECOND = """
ALTER TABLE games ADD COLUMN notes TEXT NOT NULL DEFAULT '{}';
ALTER TABLE games ADD COLUMN attempt TEXT;
ALTER TABLE games ADD COLUMN task TEXT;
ALTER TABLE games ADD COLUMN played_at TEXT;
CREATE TABLE earlier AS SELECT * FROM games WHERE 0;
CREATE UNIQUE INDEX earlier_games ON earlier (entrant, maze, seed, fingerprint);
CREATE TABLE skills (
    entrant TEXT, attempt TEXT, marks TEXT NOT NULL, PRIMARY KEY (entrant, attempt)
);
CREATE TABLE originals (game TEXT PRIMARY KEY, actions TEXT);
"""
_THIRD = """
CREATE TABLE replaced AS SELECT * FROM games WHERE 0;
CREATE INDEX replaced_games ON replaced (entrant, maze, seed);
"""
# What makes each version from the one before.
_MIGRATIONS = _FIRST, _SECOND, _THIRD
_SCORE = "carried_out", "out", "time_ms", "mined", "fault", "reason", "account"
_ONE_GAME = "entrant = ? AND maze = ? AND seed = ?"

# The entrant, the maze and the seed.
Key = tuple[str, str, int]


@dataclass(frozen=True)
class Kept:
    """The last three are None in a game of version 1."""

    fingerprint: str
    score: Score
    # Relative to the results' folder.
    recording: str | None
    attempt: str | None
    task: str | None
    played_at: str | None


class Results:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder = folder
        self._database = database
        database.row_factory = sqlite3.Row
        self.games = dict(self._read("games"))
        self.originals: dict[str, str | None] = dict(database.execute("SELECT * FROM originals"))

    def earlier(self) -> dict[Key, list[Kept]]:
        """The games of attempts that later ones have taken the place of."""
        games = defaultdict[Key, list[Kept]](list)
        for key, kept in self._read("earlier"):
            games[key].append(kept)
        return games

    def replaced(self) -> list[tuple[Key, Kept]]:
        """The games that were played again with nothing changed. They never count."""
        return [*self._read("replaced")]

    def keep(self, played: Played) -> None:
        """Its files first, and a heat's rows together: a game that is in the database is whole."""
        game, now = played.game, datetime.now(UTC).isoformat(timespec="seconds")
        rows = {}
        for entrant, attempt in zip(game.entrants, game.attempts, strict=True):
            if score := played.scores.get(entrant.name):
                recording = None if entrant.name in game.absent else played.recording
                key = game.key(entrant)
                before = len(self._same_game(key, game.fingerprint, "games", "earlier", "replaced"))
                stem = _stem(key, game.fingerprint) + (f"-{before + 1}" if before else "")
                name = self._write_files(stem, score, recording)
                rows[key] = Kept(game.fingerprint, score, name, attempt, game.task, now)
        with self._database as database:
            for key, kept in rows.items():
                this, score = (*key, kept.fingerprint), kept.score
                for row in self._same_game(key, kept.fingerprint, "games", "earlier"):
                    self._replace("replaced", tuple(row))
                database.execute(f"REPLACE INTO earlier SELECT * FROM games WHERE {_ONE_GAME}", key)
                database.execute(f"DELETE FROM earlier WHERE {_ONE_GAME} AND fingerprint = ?", this)
                figures = (getattr(score, name) for name in _SCORE)
                rest = kept.recording, _json(score.notes), kept.attempt, kept.task, now
                self._replace("games", (*this, *figures, *rest))
        self.games |= rows

    def identify(self, key: Key, attempt: str, task: str) -> None:
        """Tells a game of version 1 what it was."""
        with self._database as database:
            query = f"UPDATE games SET attempt = ?, task = ? WHERE {_ONE_GAME}"
            database.execute(query, (attempt, task, *key))
        self.games[key] = replace(self.games[key], attempt=attempt, task=task)

    def skills(self, entrant: str, attempt: str | None) -> list[Skill] | None:
        query = "SELECT marks FROM skills WHERE entrant = ? AND attempt = ?"
        row = self._database.execute(query, [entrant, attempt]).fetchone()
        return msgspec.json.decode(row["marks"], type=list[Skill]) if row else None

    def keep_skills(self, entrant: str, attempt: str, marks: list[Skill]) -> None:
        self._write("skills", (entrant, attempt, _json(marks)))

    def keep_original(self, game: str, actions: str | None) -> None:
        self._write("originals", (game, actions))
        self.originals[game] = actions

    def inventory(self, entrant: str) -> tuple[Inventory, bool]:
        """Its files as last seen, and whether it may have been writing to them since."""
        query = "SELECT inventory, playing FROM files WHERE entrant = ?"
        if row := self._database.execute(query, [entrant]).fetchone():
            return msgspec.json.decode(row["inventory"], type=Inventory), bool(row["playing"])
        return {}, False

    def keep_inventory(self, entrant: str, inventory: Inventory, playing: bool) -> None:
        self._write("files", (entrant, _json(inventory), playing))

    def wrote(self, path: Path) -> bool:
        """Whether this file is a report as we left it. A teacher may have added marks to one."""
        if not path.is_file():
            return False
        query = "SELECT 1 FROM reports WHERE digest = ?"
        digest = sha256(path.read_bytes()).hexdigest()
        return self._database.execute(query, [digest]).fetchone() is not None

    def note_written(self, reports: Iterable[bytes]) -> None:
        with self._database:
            for report in reports:
                self._replace("reports", (sha256(report).hexdigest(),))

    def _read(self, table: str) -> Iterator[tuple[Key, Kept]]:
        for row in self._database.execute(f"SELECT * FROM {table}"):
            score = _score_of(row)
            rest = row["recording"], row["attempt"], row["task"], row["played_at"]
            yield (row["entrant"], row["maze"], row["seed"]), Kept(row["fingerprint"], score, *rest)

    def _same_game(self, key: Key, fingerprint: str, *tables: str) -> list[sqlite3.Row]:
        """Each time that it was really played."""
        query = f"SELECT * FROM {{}} WHERE {_ONE_GAME} AND fingerprint = ?"
        found = (self._database.execute(query.format(t), (*key, fingerprint)) for t in tables)
        return [row for rows in found for row in rows if not _score_of(row).is_unplayed]

    def _write_files(self, stem: str, score: Score, recording: bytes | None) -> str | None:
        account = f"{score.account}\n".encode() if score.account else None
        for suffix, data in ((SUFFIX, recording), (".txt", account)):
            if data:
                (self.folder / stem).parent.mkdir(parents=True, exist_ok=True)
                write_file(self.folder / f"{stem}{suffix}", data, overwrite=True)
            else:
                (self.folder / f"{stem}{suffix}").unlink(missing_ok=True)
        return f"{stem}{SUFFIX}" if recording else None

    def _write(self, table: str, row: tuple[object, ...]) -> None:
        with self._database:
            self._replace(table, row)

    def _replace(self, table: str, row: tuple[object, ...]) -> None:
        self._database.execute(f"REPLACE INTO {table} VALUES ({','.join('?' * len(row))})", row)


def _score_of(row: sqlite3.Row) -> Score:
    notes = msgspec.json.decode(row["notes"], type=Notes)
    return Score(**{name: row[name] for name in _SCORE}, notes=notes)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


@contextmanager
def open_results(folder: Path) -> Iterator[Results]:
    path, busy = folder / DATABASE, MineError(f"{folder}: another run of this contest is under way")
    with closing(lock_folder(folder, busy)):
        database = open_database(path, b"DMcr", _MIGRATIONS, "a contest's results")
        try:
            # A teacher may be reading it.
            database.execute("PRAGMA busy_timeout = 60000")
            yield Results(folder, database)
        except sqlite3.Error as error:
            raise MineError(f"{path}: {error}; the games in it are untouched") from None
        finally:
            database.close()


def _stem(key: Key, fingerprint: str) -> str:
    entrant, maze, seed = key
    name = f"{slug(PurePath(maze).stem.strip('[]'))}-seed{seed}-{slug(fingerprint[:8])}"
    return f"games/{slug(entrant) or 'yardstick'}/{name}"


def slug(text: str) -> str:
    # Under an ASCII locale, a file's name cannot have the letters that an entrant's can.
    encoding = sys.getfilesystemencoding()
    return re.sub(r"[^\w-]", "_", text.encode(encoding, "replace").decode(encoding))[:60]
