"""Finds the files of an entrant that was not collected, wherever the teacher keeps them.

A directory of its own is taken whole. Of a folder that holds other things too, such as the
contest's, it has what its command names, what those files name in turn, and so on.
"""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from msgspec import structs

from diamondmine.arena.hand_ins.archives import (
    JUNK,
    SOURCE,
    Entry,
    Files,
    folder_entries,
    read_entries,
)
from diamondmine.arena.hand_ins.languages import IMPORT
from diamondmine.arena.hand_ins.versions import Start
from diamondmine.arena.play.bots import BOT_FILE, BotFile, read_bot_file
from diamondmine.protocol.errors import BadInput

# A path inside a word such as a class path, an option or a shell's line.
_PATH = re.compile(r"""[^\s:;=,"'()]+""")
_CODE = re.compile(rf"{SOURCE.pattern}|\.(sh|h|hpp)$|^(Makefile|CMakeLists.txt)$", re.IGNORECASE)
_READ = 2**20


@dataclass(frozen=True)
class Reach:
    """What an entrant's files may be taken from."""

    # The contest's file, its mazes and its results. None of these is ever taken.
    secrets: frozenset[Path]
    contest: Path
    has_sandbox: bool
    most_bytes: int


def own_files(directory: Path, start: Start, reach: Reach) -> tuple[Files, Start]:
    """Returns its files, and how they start once they are copied. Raises Unreadable."""
    # In the sandbox, a bot.toml or a link must not bring in what its author may not read.
    may_reach_out = start.is_whole or not reach.has_sandbox
    file = start.over(BotFile() if start.is_whole else _bot_file(directory))
    moved = _moved(file, directory) if may_reach_out else file
    named = [*_named_paths(moved, directory)]
    outside = [path for path in named if may_reach_out and not path.is_relative_to(directory)]
    finder = _Finder(directory, reach, " ".join(_words(moved)))
    if reach.contest.is_relative_to(directory):
        finder.take(path for path in named if path.is_relative_to(directory))
        finder.take_named_in(directory, every_source=bool(file.build or not _words(file)))
    else:
        finder.take([directory])
    finder.take(outside)
    for folder in {path.parent for path in outside if _CODE.search(path.name)}:
        finder.take_named_in(folder)
    root = Path(os.path.commonpath([directory, *(path.parent for path in outside)]))
    if moved != file:
        start = Start(
            **{name: getattr(moved, name) for name in ("command", "strategy", "build", "crew")}
        )
    home = directory.relative_to(root).parts
    return read_entries(finder.entries(root), reach.most_bytes), structs.replace(start, home=home)


class _Finder:
    def __init__(self, directory: Path, reach: Reach, command: str) -> None:
        self._directory = directory
        self._reach = reach
        self._command = command
        self._taken: set[Path] = set()

    def take(self, paths: Iterable[Path]) -> None:
        self._taken.update(path for path in paths if path not in self._reach.secrets)

    def take_named_in(self, folder: Path, every_source: bool = False) -> None:
        """Takes a bot's share of a folder. A build may use `every_source`, and name none."""
        left = {path for path in folder.iterdir() if path.name not in JUNK} - self._reach.secrets
        found = {path for path in self._taken if path.is_relative_to(folder)}
        found |= {path for path in left if every_source and _CODE.search(path.name)}
        found |= left & {folder / BOT_FILE}
        # To `java Miner` and `python3 -m bot`, each word is a module.
        text = modules = self._command
        while True:
            found |= {path for path in left if _is_named(path, text, modules)}
            if not found:
                return
            self.take(found)
            left -= found
            code = [
                it for path in found for it in self._entries_of(path) if _CODE.search(it.name[-1])
            ]
            texts = {entry.name[-1]: _start_of(entry) for entry in code}
            text = "\n".join(texts.values())
            java = (source for name, source in texts.items() if name.endswith(".java"))
            modules = " ".join([*IMPORT.findall(text), *java])
            found = set()

    def entries(self, root: Path) -> Iterator[Entry]:
        for path in sorted(self._taken):
            above = (path if path.is_dir() else path.parent).relative_to(root).parts
            yield from (Entry((*above, *it.name), it.open) for it in self._entries_of(path))

    def _entries_of(self, path: Path) -> Iterator[Entry]:
        if path.is_symlink() and not self._follows(path.resolve()):
            return
        if path.is_file():
            yield Entry((path.name,), lambda: path.open("rb"))
        elif path.is_dir():
            yield from folder_entries(path, self._reach.secrets, self._follows)

    def _follows(self, target: Path) -> bool:
        is_secret = not self._reach.secrets.isdisjoint((target, *target.parents))
        is_its_own = target.is_relative_to(self._directory)
        return not is_secret and (is_its_own or not self._reach.has_sandbox)


def _is_named(path: Path, text: str, modules: str) -> bool:
    name = re.escape(path.name)
    is_a_module = path.is_dir() or SOURCE.search(path.name) or path.suffix == ".class"
    if is_a_module and path.stem.partition("$")[0] in re.findall(r"[\w-]+", modules):
        return True
    if path.is_dir():
        return bool(re.search(rf"""(?<![\w-]){name}[/\\]|["']{name}["']""", text))
    return bool(re.search(rf"(?<![\w-]){name}(?![\w-])", text))


def _named_paths(file: BotFile, directory: Path) -> Iterator[Path]:
    """Yields what exists of the relative paths in its words, but for the folders above it."""
    for word in _words(file):
        for text in {word, *_PATH.findall(word)}:
            path = Path(os.path.normpath(directory / text))
            is_below = not directory.is_relative_to(path)
            if is_below and not os.path.isabs(text) and os.path.exists(path):
                yield path


def _moved(file: BotFile, directory: Path) -> BotFile:
    """Returns it with a relative path to each file that is copied, and a full one to a runtime."""

    def moved(word: str, is_program: bool) -> str:
        path = Path(os.path.normpath(directory / word))
        if not (os.path.isfile(path) and path.drive == directory.drive):
            return word
        is_inside = path.is_relative_to(directory)
        parts = path.relative_to(directory).parts if is_inside else path.parts
        is_runtime = not JUNK.isdisjoint(parts) or (not is_inside and _is_installed(path))
        if is_runtime:
            return str(path)
        if os.path.isabs(word) and (is_program or is_inside or _CODE.search(path.name)):
            return os.path.join(".", os.path.relpath(path, directory))
        return word

    def moved_words(words: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(moved(word, index == 0) for index, word in enumerate(words))

    module, colon, name = (file.strategy or "").rpartition(":")
    strategy = moved(module, False) + colon + name if module else file.strategy
    return structs.replace(
        file, command=moved_words(file.command), strategy=strategy, build=moved_words(file.build)
    )


def _is_installed(path: Path) -> bool:
    is_in_the_system = path.is_relative_to("/usr") or path.is_relative_to(sys.prefix)
    return is_in_the_system or path.parent.name in ("bin", "sbin") or path.suffix == ".exe"


def _words(file: BotFile) -> list[str]:
    module = (file.strategy or "").rpartition(":")[0]
    return [word for word in (module, *file.command, *file.build) if word]


def _bot_file(directory: Path) -> BotFile:
    """Marking tells of a slip in it."""
    with suppress(BadInput):
        return read_bot_file(directory)
    return BotFile()


def _start_of(entry: Entry) -> str:
    with suppress(OSError), entry.open() as file:
        return file.read(_READ).decode(errors="replace")
    return ""
