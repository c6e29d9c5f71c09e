"""Arranges a hand-in's files as a folder in which it can be started."""

import hashlib
import os
import re
import time
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from diamondmine.arena.hand_ins.archives import EMPTY, Files, Name, file_name
from diamondmine.arena.hand_ins.languages import (
    Unclear,
    is_imported_as_a_package,
    likely_game,
    ways_to_start,
    with_java_names,
)
from diamondmine.arena.play.bots import BOT_FILE
from diamondmine.protocol.replies import Game

# What lies outside the folder of its bot.toml goes in here.
OTHER = "_other"
_LONG_AGO = 10**9
# This heads a bot.toml that is only our first guess, with a digest by which an edit shows.
_HEADING = (
    "# mine-arena collect worked this out ({}). Until it is edited, other ways are tried too."
)
_DOCUMENT = re.compile(r"(?i)\.(pdf|docx?|odt|md|png|jpe?g|mp4|pptx)$|^readme")


@dataclass
class Arranged:
    """A hand-in's files, with a bot.toml at the top unless `why` says why not."""

    files: Files
    why: str | None = None
    doubts: list[str] = field(default_factory=list)
    # What a bot without a bot.toml seems to play.
    game: Game | None = None


def arranged(handed_in: Files) -> Arranged:
    """Finds the folder that holds the bot, and guesses a bot.toml if there is none."""
    everything = {tuple(map(file_name, name)): data for name, data in handed_in.items()}
    files = {name: data for name, data in everything.items() if name[-1] != EMPTY}
    # Notepad adds .txt.
    described = [name for name in files if name[-1].lower() in (BOT_FILE, f"{BOT_FILE}.txt")]
    top = [name for name in described if len(name) == min(map(len, described))]
    top = [name for name in top if name[-1] == BOT_FILE] or top
    if len(top) == 1:
        everything[(*top[0][:-1], BOT_FILE)] = files[top[0]]
        return _as_described(_rooted(everything, top[0][:-1]))
    files = _rooted(everything, _folder_of_the_code(files))
    if not top:
        files = {name: _runnable(data) for name, data in with_java_names(files).items()}
    try:
        first = next((way for way in ways_to_start(files) if way.is_a_program), None)
    except Unclear as unclear:
        return Arranged(files, f"{unclear}; write a {BOT_FILE} in its folder")
    guess = {(BOT_FILE,): headed_as_a_guess(first.file.text()).encode()} if first else {}
    return Arranged(files | guess, game=likely_game(files))


def _folder_of_the_code(files: Files) -> Name:
    """Returns the innermost folder that holds all the code, and is not imported as a package."""
    # A report beside a folder of code is no reason to start the bot from outside that folder.
    code = [name for name in files if not _DOCUMENT.search(name[-1])]
    levels = zip(*(name[:-1] for name in code or files), strict=False)
    shared = tuple(level[0] for level in takewhile(lambda level: len({*level}) == 1, levels))
    for depth in range(len(shared)):
        if is_imported_as_a_package(shared[: depth + 1], files):
            return shared[:depth]
    return shared


def _as_described(files: Files) -> Arranged:
    """Checks that the files which a bot.toml names are there. Nothing is changed or moved.

    If one differs only in case, or by a mark such as (1), a copy is added under the right name.
    """
    doubts = []
    text = re.sub(r"(?m)^[ \t]*#.*", "", files[(BOT_FILE,)].decode(errors="replace"))
    for word in dict.fromkeys(re.findall(r"""["']([\w./ -]+\.(?:py|js|java|c|cpp))["':]""", text)):
        wanted = tuple(word.removeprefix("./").split("/"))
        alike = [name for name in files if _plain(name) == _plain(wanted)]
        if wanted not in files and len(alike) == 1:
            files[wanted] = files[alike[0]]
        elif wanted not in files or len(alike) > 1:
            has = ", ".join("/".join(name) for name in alike[:5]) or "no such file"
            doubts.append(f"its bot.toml names {word}, and it has {has}")
    return Arranged(files, None, doubts[:3])


def _plain(name: Name) -> str:
    return re.sub(r" ?\(\d+\)(?=\.)", "", "/".join(name)).lower()


def _runnable(data: bytes) -> bytes:
    """Gives a script LF endings. With CRLF it would ask for an interpreter that ends in CR."""
    return data.replace(b"\r\n", b"\n") if data.startswith(b"#!") and b"\0" not in data else data


def lay_out(folder: Path, files: Files, *, all_run: bool = False) -> None:
    """Writes the files into an empty folder. With `all_run`, each may be run. Raises OSError."""
    now = time.time()
    for name, data in files.items():
        path = folder.joinpath(*name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if name[-1] == EMPTY:
            continue
        path.write_bytes(data)
        # Archives made on Windows lose the mode.
        if all_run or data.startswith((b"#!", b"\x7fELF")):
            path.chmod(0o755)
        # A program that was handed in is older than its sources, so that make builds it again.
        written = _LONG_AGO if b"\0" in data else now - 1
        os.utime(path, (written, written))


def is_described(bot_file: bytes | None) -> bool:
    """Whether this is a bot.toml that a person wrote or edited."""
    if bot_file is None:
        return False
    text = bot_file.decode(errors="replace").replace("\r\n", "\n")
    return text != headed_as_a_guess(text.partition("\n")[2])


def headed_as_a_guess(guess: str) -> str:
    """Returns a bot.toml's text under the heading that marks it as only a guess."""
    return f"{_HEADING.format(_digest(guess.encode())[:6])}\n{guess}"


def digests_of(files: Files) -> dict[str, str]:
    """Returns the digest of each file, by its path."""
    return {"/".join(name): _digest(data) for name, data in files.items() if name[-1] != EMPTY}


def version_of(files: Files) -> str:
    return _digest(ascii(sorted((name, _digest(data)) for name, data in files.items())).encode())


def _rooted(files: Files, root: Name) -> Files:
    """Moves the files of the folder `root` to the top, and all the others into OTHER."""
    inside = {name[len(root) :]: data for name, data in files.items() if name[: len(root)] == root}
    outside = (name for name in files if name[: len(root)] != root and name[-1] != EMPTY)
    inside.pop((EMPTY,), None)
    return inside | {(OTHER, *name): files[name] for name in outside}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
