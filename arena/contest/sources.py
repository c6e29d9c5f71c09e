"""Tells an entrant's own files from what its build and its games write beside them.

Only a change to its own files has its games played again. A file that turns up during one of
its games, or that a build rewrites, is a product, until someone changes it between two runs.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from diamondmine.arena.bots import Bot
from diamondmine.arena.contest.entrants import Entrant

_MOST_BYTES = 64 * 2**20


@dataclass(frozen=True)
class Seen:
    digest: str
    is_source: bool


# By path, relative to the entrant's directory.
Inventory = dict[str, Seen]


def scan(bot: Bot, contest_folder: Path) -> dict[str, str]:
    """The digest of each file in its directory, and of each that its commands name."""
    digests = {}
    for path in _paths(bot, contest_folder):
        with suppress(OSError):
            if path.is_file() and path.suffix != ".log":
                size = path.stat().st_size
                with path.open("rb") as file:
                    digest = hashlib.sha256(file.read(min(size, _MOST_BYTES)))
                digest.update(b"%d" % size if size > _MOST_BYTES else b"")
                digests[_name(bot, path)] = digest.hexdigest()
    return digests


@contextmanager
def products_of(entrants: Sequence[Entrant], contest_folder: Path) -> Iterator[set[str]]:
    """After the block, the set has the paths of the files that turned up in it."""

    def files() -> set[str]:
        paths = (path for entrant in entrants for path in _paths(entrant.bot, contest_folder))
        return {str(path) for path in paths if os.path.lexists(path)}

    before, products = files(), set[str]()
    yield products
    products |= files() - before


def names_of(bot: Bot, paths: Iterable[str]) -> set[str]:
    """Those in its directory, as its inventory has them."""
    return {_name(bot, path) for path in map(Path, paths) if bot.directory in path.parents}


def _name(bot: Bot, path: Path) -> str:
    is_inside = bot.directory in path.parents
    return ascii(str(path.relative_to(str(bot.directory)) if is_inside else path))


def _paths(bot: Bot, contest_folder: Path) -> Iterator[Path]:
    if (directory := bot.directory) is None:
        return
    named = [bot.strategy.rpartition(":")[0]] if bot.strategy else bot.command.words
    yield from (directory / word for word in (*named, *bot.build))
    # That folder holds the contest itself, and everyone else's files.
    if not contest_folder.is_relative_to(directory):
        with suppress(RecursionError):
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


def with_products(inventory: Inventory, names: Set[str]) -> Inventory:
    return dict.fromkeys(names, Seen("", False)) | inventory


def after_games(before: Inventory, now: dict[str, str]) -> Inventory:
    """A file that no game is known to have made is a person's: at worst, games are played again."""
    return {
        path: Seen(digest, path not in before or before[path].is_source)
        for path, digest in now.items()
    }


def after_a_build(before: Inventory, now: dict[str, str]) -> Inventory:
    return {
        path: Seen(digest, before.get(path) == Seen(digest, True)) for path, digest in now.items()
    }


def digest_of(inventory: Inventory) -> str:
    sources = sorted((path, seen.digest) for path, seen in inventory.items() if seen.is_source)
    return hashlib.sha256(ascii(sources).encode()).hexdigest()
