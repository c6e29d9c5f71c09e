"""A class's students and hand-ins on disk. Only the server writes them."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass, replace
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import msgspec

from diamondmine.protocol.classroom import Pupil
from diamondmine.protocol.errors import MineError, Refusal
from diamondmine.protocol.ladder import folded_name
from diamondmine.protocol.text import MAX_LABEL, printable, unique, with_id
from diamondmine.server.classroom.sheets import Listed, address_in
from diamondmine.server.tokens import hashed, new_secret
from diamondmine.system.databases import open_database
from diamondmine.system.files import sync_folder, write_file

REGISTER = "class.sqlite"

_ZIPS = ".hand-ins"
_FIRST = """
CREATE TABLE students (
    id TEXT PRIMARY KEY, name TEXT NOT NULL, team TEXT, key_sha256 TEXT NOT NULL
);
-- Each time that a student's group changed, with the id of the last hand-in before that.
CREATE TABLE moves (student TEXT NOT NULL, team TEXT, at TEXT NOT NULL, after INTEGER NOT NULL);
-- sender is the name that the student had then. Rows are never changed or deleted.
CREATE TABLE hand_ins (
    id INTEGER PRIMARY KEY, assignment TEXT NOT NULL, sender TEXT NOT NULL,
    sender_id TEXT NOT NULL, at TEXT NOT NULL, digest TEXT NOT NULL, bytes INTEGER NOT NULL
);
CREATE INDEX set_for ON hand_ins (assignment);
CREATE INDEX sent ON hand_ins (sender_id, at);
-- Those for whom a hand-in counts: the sender's group, as it was then.
CREATE TABLE authors (
    hand_in INTEGER NOT NULL, student TEXT NOT NULL, PRIMARY KEY (hand_in, student)
) WITHOUT ROWID;
CREATE INDEX authored ON authors (student);
"""
_SECOND = """
-- The hand-in that each student has left on the ladder, and how it has fared.
CREATE TABLE kept (
    student TEXT PRIMARY KEY, hand_in INTEGER NOT NULL, heats INTEGER NOT NULL,
    failures INTEGER NOT NULL, why TEXT, played_at REAL NOT NULL
);
"""
_THIRD = """
ALTER TABLE students ADD COLUMN email TEXT;
-- The key with which a course's site signs the student in.
ALTER TABLE students ADD COLUMN site_key_sha256 TEXT;
-- subject is the site's own id for the student.
CREATE TABLE accounts (
    issuer TEXT NOT NULL, student TEXT NOT NULL, subject TEXT NOT NULL,
    PRIMARY KEY (issuer, student), UNIQUE (issuer, subject)
);
-- The columns of the site's gradebook, each of which belongs to a link in a course.
CREATE TABLE links (
    line_item TEXT PRIMARY KEY, issuer TEXT NOT NULL, context TEXT NOT NULL,
    assignment TEXT NOT NULL
);
-- A row is written before its score is sent, so a cell that has none was never touched.
CREATE TABLE scores (
    line_item TEXT NOT NULL, student TEXT NOT NULL, mark REAL, out_of REAL NOT NULL,
    outcome TEXT NOT NULL, why TEXT, tries INTEGER NOT NULL, PRIMARY KEY (line_item, student)
);
CREATE TABLE private_key (pem BLOB NOT NULL);
"""
_UPLOADS = """
SELECT id, assignment, sender, sender_id, at, digest, bytes,
    (SELECT json_group_array(student) FROM authors WHERE hand_in = id)
FROM hand_ins WHERE {} ORDER BY id
"""


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    group: str | None
    key_sha256: str
    email: str | None = None
    site_key_sha256: str | None = None

    @property
    def addresses(self) -> set[str]:
        """Their e-mail addresses, of which the id may be one."""
        return {*filter(None, (self.email, address_in(self.id)))}

    def document(self) -> Pupil:
        return {"name": self.name, "id": self.id, "group": self.group}


@dataclass(frozen=True)
class Upload:
    """A zip that was handed in through the server."""

    id: int
    assignment: str
    sender: str
    sender_id: str
    at: datetime
    digest: str
    bytes: int
    # The ids of those for whom it counts.
    authors: frozenset[str]
    file: Path


@dataclass(frozen=True)
class Move:
    """A student's change of group."""

    student: str
    group: str | None
    at: datetime
    # The id of the last upload before it, or 0.
    after: int


class KeptRecord(NamedTuple):
    hand_in: int
    heats: int
    failures: int
    why: str | None
    played_at: float


class Roster:
    """The students at one moment. It never changes, so any thread may read it."""

    def __init__(self, students: Iterable[Student] = (), moves: Sequence[Move] = ()) -> None:
        self._moves = moves
        self.students = sorted(students, key=lambda one: folded_name(one.name))
        self._by_key = {one.key_sha256: one for one in self.students}
        self._by_key |= {one.site_key_sha256: one for one in self.students if one.site_key_sha256}
        self._by_id = {one.id.casefold(): one for one in self.students}
        self._by_name = {_spelling(one.name): one for one in self.students}
        self._groups: dict[str, list[Student]] = {}
        self._by_address: dict[str, list[Student]] = {}
        for student in self.students:
            for address in student.addresses:
                self._by_address.setdefault(address, []).append(student)
            if student.group:
                self._groups.setdefault(folded_name(student.group), []).append(student)

    def with_key(self, key: str) -> Student | None:
        return self._by_key.get(hashed(key))

    def with_id(self, id: str) -> Student | None:
        return self._by_id.get(id.casefold())

    def with_name(self, name: str) -> Student | None:
        return self._by_name.get(_spelling(name))

    def with_email(self, address: str) -> list[Student]:
        return self._by_address.get(address, [])

    def find(self, *words: str | None) -> Student | None:
        """Returns the student who has one of these as an id or, failing that, as a name."""
        given = [word for word in words if word]
        found = [*map(self.with_id, given), *map(self.with_name, given)]
        return next(filter(None, found), None)

    def named(self, word: str) -> Student:
        """Returns the student with this id or name. Raises Refusal."""
        if student := self.find(word):
            return student
        asked = printable(word, MAX_LABEL)
        alike = [one.name for one in self.students if _spelling(word) in _spelling(one.name)]
        cure = f" Did you mean {' or '.join(alike[:5])}?" if alike and word else ""
        raise Refusal("no_student", f"Nobody on the roster has the name or id {asked!r}.{cure}")

    def partners(self, student: Student) -> list[Student]:
        """Returns the student's whole group, which may be just the student."""
        student = self.with_id(student.id) or student
        return self._groups.get(folded_name(student.group or ""), [student])

    def regrouped(self, counts: Callable[[Move], bool]) -> "Roster":
        """Returns it with the groups that these moves alone would have made."""
        groups = {move.student: move.group for move in self._moves if counts(move)}
        return Roster(replace(one, group=groups.get(one.id)) for one in self.students)


class Register:
    """One thread at a time may use it. A change returns once it is safe on the disk."""

    def __init__(self, folder: Path) -> None:
        """Raises BadInput."""
        self.folder = folder
        steps = [_FIRST, _SECOND, _THIRD]
        self._database = open_database(folder / REGISTER, b"DMcl", steps, "a class's register")
        with self.transaction() as database:
            # Or the marker, which may wait long for a core while it reads, would hold up a hand-in.
            database.execute("PRAGMA journal_mode = WAL")
            # Without it, a power cut just after a change can undo that change.
            database.execute("PRAGMA synchronous = EXTRA")

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Makes its block one transaction. Raises MineError."""
        try:
            with self._database:
                yield self._database
        except (OSError, sqlite3.OperationalError) as error:
            cause = getattr(error, "strerror", None) or error
            raise MineError(f"{self.folder / REGISTER}: {cause}") from None

    def roster(self) -> Roster:
        with self.transaction() as database:
            rows = database.execute("SELECT * FROM students")
            students = [Student(*row) for row in rows]
            rows = database.execute("SELECT student, team, at, after FROM moves ORDER BY rowid")
            moves = [Move(id, team, datetime.fromisoformat(at), n) for id, team, at, n in rows]
        return Roster(students, moves)

    def assignments(self) -> list[str]:
        """Returns the names under which anything was handed in."""
        with self.transaction() as database:
            return [
                name for (name,) in database.execute("SELECT DISTINCT assignment FROM hand_ins")
            ]

    def first_upload(self, assignment: str) -> int | None:
        """Returns the id of an assignment's first upload, if it has one."""
        with self.transaction() as database:
            query = "SELECT min(id) FROM hand_ins WHERE assignment = ?"
            first: int | None = database.execute(query, [assignment]).fetchone()[0]
        return first

    def uploads(self, assignment: str, student: str | None = None, after: int = 0) -> list[Upload]:
        """Returns everyone's or one student's, the oldest first, from the id after `after`."""
        if student is None:
            return self._uploads("id > ? AND assignment = ?", after, assignment)
        own = "id IN (SELECT hand_in FROM authors WHERE student = ?)"
        return self._uploads(f"{own} AND id > ? AND assignment = ?", student, after, assignment)

    def sent_by(self, student: Student) -> list[Upload]:
        return self._uploads("sender_id = ?", student.id)

    def add(
        self, assignment: str, sender: Student, group: Sequence[Student], at: datetime, data: bytes
    ) -> None:
        """Keeps a hand-in: its zip first, so that no row is without one."""
        digest = digest_of(data)
        with self.transaction() as database:
            file = self._zip(digest)
            file.parent.mkdir(exist_ok=True)
            write_file(file, data, overwrite=True)
            sync_folder(file.parent)
            row = assignment, sender.name, sender.id, at.isoformat(), digest, len(data)
            id = database.execute("INSERT INTO hand_ins VALUES (NULL,?,?,?,?,?,?)", row).lastrowid
            database.executemany("INSERT INTO authors VALUES (?, ?)", [(id, s.id) for s in group])

    def kept(self) -> dict[str, KeptRecord]:
        """Returns the bots that are on the ladder, by student."""
        with self.transaction() as database:
            rows = database.execute("SELECT * FROM kept")
            return {student: KeptRecord(*record) for student, *record in rows}

    def set_kept(self, student: str, record: KeptRecord | None) -> None:
        with self.transaction() as database:
            database.execute("DELETE FROM kept WHERE student = ?", (student,))
            if record:
                database.execute("INSERT INTO kept VALUES (?, ?, ?, ?, ?, ?)", (student, *record))

    def enrol(self, sheet: Sequence[Listed], at: datetime) -> dict[str, str]:
        """Adds the new students and updates the others. Returns the new keys, by id."""
        before, keys = self.roster(), {}
        students = {one.id: one for one in before.students}
        known = _known_students(before, sheet)
        # A name stays when a namesake comes, since a contest's file may go by it.
        names = {new: old.name for new, old in known.items() if old and _is_called(old, new)}
        renamed = {old.id for new, old in known.items() if old and new not in names}
        taken = [student.name for student in before.students if student.id not in renamed]
        names |= _names([new for new in sheet if new not in names], taken)
        moves = []
        for listed, old in known.items():
            if old is None:
                keys[listed.id] = new_secret()
                old = Student(listed.id, "", None, hashed(keys[listed.id]))
            group = old.group if listed.group is None else printable(listed.group, 100) or None
            email = listed.email or old.email
            students[old.id] = replace(old, name=names[listed], group=group, email=email)
            if group != old.group:
                moves.append((old.id, group, at.isoformat()))
        with self.transaction() as database:
            _store(database, (one for one in students.values() if one != before.with_id(one.id)))
            last = "(SELECT coalesce(max(id), 0) FROM hand_ins)"
            database.executemany(f"INSERT INTO moves VALUES (?, ?, ?, {last})", moves)
        return keys

    def rekey(self, student: Student) -> str:
        """Gives the student a new key in place of all their others, and returns it."""
        key = new_secret()
        with self.transaction() as database:
            _store(database, [replace(student, key_sha256=hashed(key), site_key_sha256=None)])
        return key

    def remove_if_idle(self, student: Student) -> bool:
        """Takes a student off the roster, unless a zip counts for them. Returns whether it did."""
        change = "DELETE FROM students WHERE id = ? AND id NOT IN (SELECT student FROM authors)"
        with self.transaction() as database:
            return database.execute(change, [student.id]).rowcount > 0

    def set_site_key(self, student: Student, key: str) -> None:
        with self.transaction() as database:
            change = "UPDATE students SET site_key_sha256 = ? WHERE id = ?"
            database.execute(change, (hashed(key), student.id))

    def _uploads(self, where: str, *values: str | int) -> list[Upload]:
        with self.transaction() as database:
            rows = database.execute(_UPLOADS.format(where), values).fetchall()
        uploads = []
        for id, assignment, sender, sender_id, at, digest, size, authors in rows:
            when = datetime.fromisoformat(at)
            group = msgspec.json.decode(authors, type=frozenset[str])
            file = self._zip(digest)
            uploads.append(
                Upload(id, assignment, sender, sender_id, when, digest, size, group, file)
            )
        return uploads

    def _zip(self, digest: str) -> Path:
        return self.folder / _ZIPS / f"{digest}.zip"


def by_author(uploads: Iterable[Upload]) -> defaultdict[str, list[Upload]]:
    """Returns the uploads that count for each student, by id."""
    found = defaultdict[str, list[Upload]](list)
    for upload in uploads:
        for author in upload.authors:
            found[author].append(upload)
    return found


def digest_of(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]


def _store(database: sqlite3.Connection, students: Iterable[Student]) -> None:
    change = "INSERT OR REPLACE INTO students VALUES (?, ?, ?, ?, ?, ?)"
    database.executemany(change, map(astuple, students))


def _spelling(name: str) -> str:
    """Returns a name as it is compared. A file's name may have _ for a space, and lack a '."""
    return folded_name(name.replace("_", " ").replace("'", ""))


def _known_students(roster: Roster, sheet: Sequence[Listed]) -> dict[Listed, Student | None]:
    """Returns the student of each row: by its id or, since sheets differ in those, its address."""
    known = {listed: _known_by_id(roster, listed) for listed in sheet}
    found = {*known.values()}
    for listed in sheet:
        owners = roster.with_email(listed.email or listed.id.lower())
        if not known[listed] and len(owners) == 1 and owners[0] not in found:
            known[listed] = owners[0]
            found.add(owners[0])
    return known


def _known_by_id(roster: Roster, listed: Listed) -> Student | None:
    """Returns the student of this row, even if a spreadsheet took its id for a number."""
    namesake = roster.find(listed.name)
    is_the_same = namesake and namesake.id.lstrip("0") == listed.id.removesuffix(".0").lstrip("0")
    return roster.with_id(listed.id) or (namesake if is_the_same else None)


def _is_called(student: Student, listed: Listed) -> bool:
    return student.name in (printable(listed.name, MAX_LABEL), _with_its_id(listed))


def _with_its_id(listed: Listed) -> str:
    return with_id(listed.name, listed.id.partition("@")[0])


def _names(sheet: Sequence[Listed], others: Iterable[str]) -> dict[Listed, str]:
    """Returns a name for each that nobody else has. Namesakes get their ids too."""
    taken = {*map(_spelling, others)}
    plain = {one: printable(one.name, MAX_LABEL) for one in sheet}
    counts = Counter([*taken, *map(_spelling, plain.values())])
    names = {}
    for listed, name in plain.items():
        if counts[_spelling(name)] > 1:
            name = _with_its_id(listed)
        while _spelling(name) in taken:
            name = unique(name, {name})
        taken.add(_spelling(name))
        names[listed] = name
    return names
