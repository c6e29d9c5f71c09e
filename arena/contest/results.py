"""A contest's results on disk: an SQLite file and the recordings. They are only ever added to."""

import re
import sqlite3
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path, PurePath

import msgspec

from diamondmine.arena.contest.migrations import STEPS, faults_of
from diamondmine.arena.marking.scores import Notes, Score
from diamondmine.arena.marking.skills import Skill
from diamondmine.arena.play.hosted.faults import Fault
from diamondmine.protocol.errors import MineError
from diamondmine.protocol.recording import SUFFIX
from diamondmine.system.databases import lock_folder, open_database
from diamondmine.system.files import write_file

DATABASE = "results.sqlite"
# In a class, `contest` touches this file as it ends, so that the marker looks at the games anew.
LAST_RUN = ".last-run"

_FIGURES = "carried_out", "out", "time_ms", "mined"

# The entrant, the maze and the seed.
Key = tuple[str, str, int]


class Busy(MineError):
    """Another process has the results."""


@dataclass(frozen=True)
class Slot:
    """One entrant's place in one game, with all that decides that game."""

    key: Key
    # A digest of the terms, and of every team's attempt.
    fingerprint: str
    # Digests of its own attempt, and of the terms. A game of version 1 may have neither.
    attempt: str | None
    task: str | None
    # By their settings. None in a game from before version 4.
    limits: Mapping[str, int] | None


@dataclass(frozen=True)
class Kept:
    slot: Slot
    score: Score
    # Relative to the results' folder.
    recording: str | None
    played_at: str | None
    id: int

    def fills(self, slot: Slot) -> bool:
        """Whether this is that slot's game. A higher limit matters only if the old one was met."""
        if self.slot.fingerprint != slot.fingerprint or self.slot.limits is None:
            return False
        now, met = slot.limits or {}, self.score.limits_met
        return all(
            now[name] == then or (now[name] > then and name not in met)
            for name, then in self.slot.limits.items()
        )


class Results:
    """Any thread may find and keep games."""

    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder = folder
        self.database = database
        self._lock = threading.RLock()
        database.row_factory = sqlite3.Row

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self.database:
            yield self.database

    def read(self, table: str, *values: object) -> list[Kept]:
        """Returns the games of `played`, or of a view or a choice of it, the oldest first."""
        with self._lock:
            rows = self.database.execute(f"SELECT * FROM {table} ORDER BY id", values).fetchall()
        return [*map(_kept_of, rows)]

    def find(self, slot: Slot) -> Kept | None:
        """Returns the game that counts for this slot, if it has been played."""
        return next((kept for kept in reversed(self._tries(slot)) if kept.fills(slot)), None)

    def keep(self, scores: Sequence[tuple[Slot, Score]], recording: bytes | None) -> list[Kept]:
        """Adds one game: its files first, then all its rows, so that a stored game is whole."""
        now = datetime.now(UTC).isoformat(timespec="seconds")
        games = []
        for slot, score in scores:
            before = self.find(slot)
            if before and score.is_unplayed and _causes(before.score) == _causes(score):
                # A build that fails alike at each run is told once.
                games.append(before)
            else:
                file = self._write_files(slot, score, None if score.notes.was_absent else recording)
                games.append(Kept(slot, score, file, now, 0))
        with self.transaction():
            return [kept if kept.id else self._insert(kept) for kept in games]

    def note_latest(self, games: Iterable[Kept]) -> None:
        """Puts the games of an entrant's latest version in the view `games`."""
        rows = [(kept.id, *kept.slot.key, kept.id) for kept in games]
        query = """
            INSERT INTO latest (game) SELECT ? WHERE (
                SELECT game FROM played JOIN latest ON played.id = game
                WHERE (entrant, maze, seed) = (?, ?, ?) ORDER BY latest.id DESC LIMIT 1
            ) IS NOT ?
        """
        with self.transaction() as database:
            database.executemany(query, rows)

    def old_skills(self, entrant: str, attempt: str | None) -> list[Skill]:
        """Returns the skills of an attempt from before version 4."""
        query = "SELECT marks FROM skills WHERE entrant = ? AND attempt = ?"
        with self._lock:
            row = self.database.execute(query, [entrant, attempt]).fetchone()
        return msgspec.json.decode(row["marks"], type=list[Skill]) if row else []

    def wrote(self, path: Path) -> bool:
        """Whether this file is a report as we left it. A teacher may have added marks to one."""
        if not path.is_file():
            return False
        query = "SELECT 1 FROM reports WHERE digest = ?"
        digest = sha256(path.read_bytes()).hexdigest()
        return self.database.execute(query, [digest]).fetchone() is not None

    def note_written(self, reports: Iterable[bytes]) -> None:
        digests = [(sha256(report).hexdigest(),) for report in reports]
        with self.database:
            self.database.executemany("INSERT OR IGNORE INTO reports VALUES (?)", digests)

    def _insert(self, kept: Kept) -> Kept:
        slot, score = kept.slot, kept.score
        row = {
            **dict(zip(("entrant", "maze", "seed"), slot.key, strict=True)),
            **{name: getattr(slot, name) for name in ("fingerprint", "attempt", "task")},
            **{name: getattr(score, name) for name in (*_FIGURES, "fault", "reason", "account")},
            "recording": kept.recording,
            "played_at": kept.played_at,
            "notes": _json(score.notes),
            "faults": _json(score.faults),
            "limits": _json(slot.limits),
        }
        query = f"INSERT INTO played ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        return replace(kept, id=self.database.execute(query, [*row.values()]).lastrowid or 0)

    def _tries(self, slot: Slot) -> list[Kept]:
        same = "played WHERE (entrant, maze, seed, fingerprint) = (?, ?, ?, ?)"
        return self.read(same, *slot.key, slot.fingerprint)

    def _write_files(self, slot: Slot, score: Score, recording: bytes | None) -> str | None:
        before = len(self._tries(slot))
        stem = _stem(slot) + (f"-{before + 1}" if before else "")
        account = f"{score.account}\n".encode() if score.account else None
        for suffix, data in ((SUFFIX, recording), (".txt", account)):
            if data:
                (self.folder / stem).parent.mkdir(parents=True, exist_ok=True)
                # Only a run that was killed before it stored this game can have left such a file.
                write_file(self.folder / f"{stem}{suffix}", data, overwrite=True)
        return f"{stem}{SUFFIX}" if recording else None


def _kept_of(row: sqlite3.Row) -> Kept:
    faults = msgspec.json.decode(row["faults"], type=tuple[Fault, ...])
    notes = msgspec.json.decode(row["notes"], type=Notes)
    score = Score(**{name: row[name] for name in _FIGURES}, faults=faults, notes=notes)
    limits = row["limits"] and msgspec.json.decode(row["limits"])
    key = row["entrant"], row["maze"], row["seed"]
    slot = Slot(key, row["fingerprint"], row["attempt"], row["task"], limits)
    return Kept(slot, score, row["recording"], row["played_at"], row["id"])


def _causes(score: Score) -> list[tuple[str, str, str | None]]:
    return [(fault.kind, fault.reason, fault.line) for fault in score.faults]


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


@contextmanager
def open_results(folder: Path) -> Iterator[Results]:
    path, busy = folder / DATABASE, Busy(f"{folder}: another run of this contest is under way")
    with closing(lock_folder(folder, busy)):
        database = open_database(path, b"DMcr", STEPS, "a contest's results", [faults_of])
        try:
            # A teacher may be reading it.
            database.execute("PRAGMA busy_timeout = 60000")
            yield Results(folder, database)
        except sqlite3.Error as error:
            raise MineError(f"{path}: {error}; the games in it are untouched") from None
        finally:
            database.close()


def _stem(slot: Slot) -> str:
    entrant, maze, seed = slot.key
    name = f"{slug(PurePath(maze).stem.strip('[]()'))}-seed{seed}-{slug(slot.fingerprint[:8])}"
    return f"games/{slug(entrant) or 'yardstick'}/{name}"


def slug(text: str) -> str:
    # Under an ASCII locale, a file's name cannot have the letters that an entrant's can.
    encoding = sys.getfilesystemencoding()
    return re.sub(r"[^\w-]", "_", text.encode(encoding, "replace").decode(encoding))[:60]
