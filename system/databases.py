"""A folder with an SQLite file in it: its lock, and the file's version."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from diamondmine.protocol.errors import BadInput, MineError


def lock_folder(folder: Path, busy: MineError) -> sqlite3.Connection:
    """Held until it is closed or the process ends. SQLite's is a file lock on every system."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = sqlite3.connect(folder / "lock", timeout=1, check_same_thread=False)
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except (OSError, sqlite3.DatabaseError) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise busy from None
        cause = getattr(error, "strerror", error)
        raise BadInput(f"{folder}: cannot keep anything there: {cause}") from None
    return lock


def open_database(
    path: Path,
    mark: bytes,
    steps: Sequence[str],
    what: str,
    functions: Sequence[Callable[..., Any]] = (),
) -> sqlite3.Connection:
    """Makes or upgrades it: each of `steps` makes a version from the one before.

    `mark` is the four bytes that tell it from other files. One thread at a time may use it.
    The steps may call `functions` by their names.
    """
    application = int.from_bytes(mark)
    foreign = f"{path}: this is not {what}; move it, or choose another folder"
    with ExitStack() as stack:
        try:
            database = sqlite3.connect(path, check_same_thread=False)
            stack.callback(database.close)
            query = "SELECT * FROM pragma_application_id, pragma_user_version"
            marked, version = database.execute(query).fetchone()
            if marked != application and database.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise BadInput(foreign)
            if version > len(steps):
                raise BadInput(f"{path}: version {version} is newer than this program; upgrade it")
            if version < len(steps):
                for function in functions:
                    database.create_function(function.__name__, -1, function)
                stamp = f"PRAGMA application_id = {application}; PRAGMA user_version = {len(steps)}"
                database.executescript(f"BEGIN; {''.join(steps[version:])} {stamp}; COMMIT")
        except sqlite3.DatabaseError as error:
            is_foreign = error.sqlite_errorcode == sqlite3.SQLITE_NOTADB
            raise BadInput(foreign if is_foreign else f"{path}: cannot open it: {error}") from None
        stack.pop_all()
    return database
