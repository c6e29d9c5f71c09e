"""Tells an entrant's own files from what its build and its games write beside them.

Only a change to its own files has its games played again. A file that turns up while a contest
runs, or that a build rewrites, is a product, until someone changes it between two runs.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from diamondmine.arena.contest.plan import Entrant


@dataclass(frozen=True)
class Seen:
    digest: str
    is_source: bool


# By path, relative to the entrant's directory.
Inventory = dict[str, Seen]


def scan(entrant: Entrant, contest_folder: Path) -> dict[str, str]:
    """The digest of each file in its directory, and of each that its commands name."""
    directory = entrant.directory
    words = [*entrant.command, *entrant.build, (entrant.strategy or "").rpartition(":")[0]]
    paths = [directory / word for word in words]
    # That folder holds the contest itself, and everyone else's files.
    if not contest_folder.is_relative_to(directory):
        paths += _walk(directory)
    digests = {}
    for path in paths:
        with suppress(OSError):
            if path.is_file() and path.suffix != ".log":
                name = path.relative_to(directory) if path.is_relative_to(directory) else path
                with path.open("rb") as file:
                    digests[ascii(str(name))] = hashlib.file_digest(file, "sha256").hexdigest()
    return digests


def _walk(directory: Path) -> Iterator[Path]:
    for folder, folders, files in os.walk(directory):
        folders[:] = [name for name in folders if name[0] != "." and name != "__pycache__"]
        yield from (Path(folder, name) for name in files if name[0] != ".")


def after_a_break(before: Inventory, now: dict[str, str]) -> Inventory:
    """No contest ran since `before`, so each change is a person's."""
    return {
        path: before[path]
        if path in before and before[path].digest == digest
        else Seen(digest, True)
        for path, digest in now.items()
    }


def after_games(before: Inventory, now: dict[str, str]) -> Inventory:
    """A source that has changed stays one: its author may have been at work meanwhile."""
    return {
        path: Seen(digest, path in before and before[path].is_source)
        for path, digest in now.items()
    }


def after_a_build(before: Inventory, now: dict[str, str]) -> Inventory:
    return {
        path: Seen(digest, before.get(path) == Seen(digest, True)) for path, digest in now.items()
    }


def digest_of(inventory: Inventory) -> str:
    sources = sorted((path, seen.digest) for path, seen in inventory.items() if seen.is_source)
    return hashlib.sha256(ascii(sources).encode()).hexdigest()
