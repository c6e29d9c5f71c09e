"""A ladder's SQLite file: its tables, its version, and its failures in plain words."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from diamondmine.protocol.errors import Refusal
from diamondmine.system.databases import open_database

_FIRST = """
CREATE TABLE ladder (id TEXT NOT NULL, recording_bytes INTEGER NOT NULL);
INSERT INTO ladder VALUES (lower(hex(randomblob(8))), 0);
-- A house team has no key. A removed entrant's row is deleted, and its id is never used again.
CREATE TABLE entrants (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, key_sha256 TEXT,
    mu REAL NOT NULL, sigma REAL NOT NULL, form REAL NOT NULL,
    heats INTEGER NOT NULL DEFAULT 0, change INTEGER NOT NULL DEFAULT 0,
    moved INTEGER NOT NULL DEFAULT 0
);
-- recording_bytes is null until the recording is packed, and 0 if it is not kept.
CREATE TABLE heats (
    id INTEGER PRIMARY KEY, match TEXT NOT NULL UNIQUE, ended INTEGER NOT NULL,
    maze TEXT NOT NULL, recording_bytes INTEGER
);
CREATE INDEX kept_recordings ON heats (id) WHERE recording_bytes > 0;
-- nth counts the entrant's own heats.
CREATE TABLE places (
    heat INTEGER NOT NULL, entrant INTEGER NOT NULL, nth INTEGER NOT NULL, place INTEGER NOT NULL,
    carried_out INTEGER NOT NULL, mined INTEGER NOT NULL, out INTEGER NOT NULL, forfeit TEXT,
    rating INTEGER NOT NULL, uncertainty INTEGER NOT NULL, change INTEGER NOT NULL,
    PRIMARY KEY (heat, entrant)
) WITHOUT ROWID;
CREATE UNIQUE INDEX careers ON places (entrant, nth);
CREATE TABLE rivalries (
    entrant INTEGER NOT NULL, rival INTEGER NOT NULL,
    won INTEGER NOT NULL, drawn INTEGER NOT NULL, lost INTEGER NOT NULL,
    PRIMARY KEY (entrant, rival)
) WITHOUT ROWID;
"""
_SECOND = """
-- A ladder that is in use has edition 1 until first_terms.py has written down its terms.
ALTER TABLE ladder ADD edition INTEGER NOT NULL DEFAULT 2;
UPDATE ladder SET edition = 1 WHERE EXISTS (SELECT 1 FROM entrants);
-- When it last played, on a clock that counts the heats of an average entrant.
ALTER TABLE entrants ADD played_at REAL NOT NULL DEFAULT 0;
ALTER TABLE places ADD team TEXT;
ALTER TABLE places ADD time_ms INTEGER;
ALTER TABLE places ADD thinking_ms INTEGER;
ALTER TABLE places ADD drawing_cut INTEGER NOT NULL DEFAULT 0;
"""
_THIRD = """
-- A student's id. The class's register has their key, and their name until they choose one here,
-- so those are empty.
ALTER TABLE entrants ADD student TEXT;
CREATE UNIQUE INDEX students ON entrants (student);
"""
_FOURTH = """
-- One that is in use has edition 2 until first_terms.py has written down its diamonds.
UPDATE ladder SET edition = 3 WHERE NOT EXISTS (SELECT 1 FROM entrants);
-- The house teams that think as the crew does now play differently. They get a newcomer's doubt,
-- so that their own ratings move to their new strength, and their rivals' hardly do.
UPDATE entrants SET sigma = 120, form = 0
WHERE key_sha256 IS NULL AND name IN ('crew', 'journeyman', 'solo', 'novice');
"""


class DiskTrouble(Refusal):
    """Nothing was changed, and the same work may succeed later."""


@contextmanager
def disk_trouble() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.DatabaseError) as error:
        if isinstance(error, sqlite3.IntegrityError | sqlite3.ProgrammingError):
            raise
        cause = str(getattr(error, "strerror", None) or error)
        raise DiskTrouble("limit", f"The ladder cannot use its disk ({cause}).") from None


def open_ladder_file(folder: Path) -> sqlite3.Connection:
    steps = [_FIRST, _SECOND, _THIRD, _FOURTH]
    return open_database(folder / "ladder.sqlite", b"DMLA", steps, "a ladder's file")
