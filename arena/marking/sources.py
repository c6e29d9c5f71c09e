"""Tells an entrant's own files from what its build and its games write beside them.

Only a change to its own files has its games played again. A file that turns up during one of
its games, or that a build rewrites, is a product, until someone changes it between two runs.
"""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from diamondmine.arena.hand_ins.archives import JUNK, SOURCE
from diamondmine.arena.marking.entrants import Entrant
from diamondmine.arena.play.bots import Bot

_MOST_BYTES = 64 * 2**20


@dataclass(frozen=True)
class Seen:
    digest: str
    is_source: bool


# By path, relative to the entrant's directory.
Inventory = dict[str, Seen]


def scan(bot: Bot, contest: Path) -> dict[str, str]:
    """The digest of each file in its directory, and of each elsewhere that it names."""
    digests = {}
    for path in _paths(bot, contest):
        with suppress(OSError):
            if path.is_file() and path.suffix not in (".log", ".swp"):
                stat = path.stat()
                with path.open("rb") as file:
                    digest = hashlib.sha256(file.read(min(stat.st_size, _MOST_BYTES)))
                if stat.st_size > _MOST_BYTES:
                    digest.update(b"%d %d" % (stat.st_size, stat.st_mtime_ns))
                digests[_name(bot, path)] = digest.hexdigest()
    return digests


@contextmanager
def products_of(entrants: Sequence[Entrant], contest: Path) -> Iterator[set[str]]:
    """After the block, the set has the paths of the files that turned up in it."""

    def files() -> set[str]:
        paths = (path for entrant in entrants for path in _paths(entrant.bot, contest))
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


def _paths(bot: Bot, contest: Path) -> Iterator[Path]:
    if (directory := bot.directory) is None:
        return
    named = [bot.strategy.rpartition(":")[0]] if bot.strategy else bot.command.words
    words = *named, *bot.build
    files = [directory / word for word in words]
    yield from files
    shared = {Path(os.path.normpath(file)).parent for file in files if SOURCE.search(file.name)}
    if contest.is_relative_to(directory):
        shared.add(directory)
    else:
        yield from _below(directory)
        shared = {folder for folder in shared if not folder.is_relative_to(directory)}
    for folder in shared:
        yield from _named_in(folder, " ".join(words), bool(bot.build), contest)


def _below(directory: Path) -> Iterator[Path]:
    with suppress(RecursionError):
        for folder, folders, files in os.walk(directory):
            # A contest's results are no part of any bot.
            folders[:] = [] if "results.sqlite" in files else [n for n in folders if n not in JUNK]
            if "results.sqlite" not in files:
                yield from (Path(folder, name) for name in files if name not in JUNK)


def _named_in(folder: Path, text: str, is_built: bool, contest: Path) -> Iterator[Path]:
    """A bot's share of a folder that holds other things too: what it names, and what those name."""
    with suppress(OSError):
        left = {path for path in folder.iterdir() if path != contest and path.name not in JUNK}
        # A build may take every source, and names no Makefile.
        found = {p for p in left if is_built and (SOURCE.search(p.name) or p.stem == "Makefile")}
        while True:
            words = set(re.findall(r"[\w-]+", text))
            found |= {p for p in left if p.name in text and p.is_file()}
            found |= {p for p in left if p.stem in words and (p.is_dir() or SOURCE.search(p.name))}
            if not found:
                return
            files = [
                file for path in found for file in ([path] if path.is_file() else _below(path))
            ]
            yield from (file for file in files if file != contest)
            left, found = left - found, set()
            text = " ".join(_start_of(file) for file in files if SOURCE.search(file.name))


def _start_of(file: Path) -> str:
    with suppress(OSError), file.open("rb") if file.is_file() else BytesIO() as stream:
        return stream.read(2**20).decode(errors="replace")
    return ""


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
