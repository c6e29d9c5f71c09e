"""The tables of a contest's results: what makes each version from the one before."""

import re

import msgspec

from diamondmine.arena.play.hosted.faults import OUTPUT, REQUESTS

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
_COLUMNS = """
    entrant, maze, seed, fingerprint, carried_out, out, time_ms, mined, fault, reason, account,
    recording, notes, attempt, task, played_at
"""
_COPY = f"""
INSERT INTO played ({_COLUMNS}, faults)
SELECT {_COLUMNS}, faults_of(fault, reason, account, notes) FROM {{table}};
"""
# From here on, rows are only ever added. A game of an earlier version has no `limits`.
_FOURTH = f"""
CREATE TABLE played (
    entrant TEXT NOT NULL, maze TEXT NOT NULL, seed INTEGER NOT NULL, fingerprint TEXT NOT NULL,
    carried_out INTEGER NOT NULL, out INTEGER NOT NULL, time_ms INTEGER NOT NULL,
    mined INTEGER NOT NULL, fault TEXT, reason TEXT, account TEXT, recording TEXT,
    notes TEXT NOT NULL, attempt TEXT, task TEXT, played_at TEXT,
    faults TEXT NOT NULL, limits TEXT, id INTEGER PRIMARY KEY
);
CREATE INDEX played_games ON played (entrant, maze, seed);
CREATE TABLE latest (id INTEGER PRIMARY KEY, game INTEGER NOT NULL REFERENCES played);
CREATE INDEX latest_games ON latest (game);
CREATE TABLE marks (
    id INTEGER PRIMARY KEY, entrant TEXT NOT NULL, mark REAL, basis TEXT NOT NULL,
    given_at TEXT NOT NULL
);
{_COPY.format(table="replaced")}
{_COPY.format(table="earlier")}
{_COPY.format(table="games")}
INSERT INTO latest (game) SELECT max(id) FROM played GROUP BY entrant, maze, seed;
CREATE TABLE unidentified AS SELECT id FROM played WHERE task IS NULL;
DROP TABLE replaced;
DROP TABLE earlier;
DROP TABLE games;
CREATE VIEW games AS SELECT * FROM played WHERE id IN (
    SELECT game FROM (
        SELECT game, max(latest.id) FROM latest JOIN played ON played.id = game
        GROUP BY entrant, maze, seed
    )
);
CREATE VIEW replaced AS SELECT * FROM played AS old
WHERE coalesce(fault, '') NOT IN ('build', 'start', 'machine') AND EXISTS (
    SELECT 1 FROM played AS new
    WHERE (new.entrant, new.maze, new.seed) = (old.entrant, old.maze, old.seed)
    AND new.fingerprint = old.fingerprint AND new.limits IS old.limits AND new.id > old.id
);
CREATE VIEW earlier AS SELECT * FROM played
WHERE id NOT IN (SELECT id FROM games UNION SELECT id FROM replaced);
"""
STEPS = _FIRST, _SECOND, _THIRD, _FOURTH


def faults_of(kind: str | None, reason: str | None, account: str | None, notes: str) -> str:
    """Returns as data, in JSON, the fault that the first three versions kept as prose."""
    if kind is None:
        return "[]"

    def quoted(heading: str) -> list[str]:
        found = re.search(rf"  {re.escape(heading)}\n((?:    .*\n?)*)", account or "")
        return [line[4:] for line in found[1].splitlines()] if found else []

    noted = msgspec.json.decode(notes)
    fault = {
        "kind": "start" if noted.get("lacks") else kind,
        "who": (account or "").partition(": ")[0],
        "reason": reason or "",
        "requests": quoted(REQUESTS),
        "output": quoted(OUTPUT),
        "line": noted.get("line"),
    }
    return msgspec.json.encode([fault]).decode()
