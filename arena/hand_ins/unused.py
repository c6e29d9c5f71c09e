"""Finds what a hand-in has that will not be run, so that none of it is passed over in silence."""

import re
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import PurePosixPath

from diamondmine.arena.hand_ins.archives import (
    A_LINK,
    ARCHIVE,
    SOURCE,
    Entry,
    Files,
    Name,
    holds_a_program,
)
from diamondmine.arena.hand_ins.folders import OTHER, is_described
from diamondmine.arena.hand_ins.languages import is_a_bot
from diamondmine.arena.play.bots import BOT_FILE
from diamondmine.protocol.text import printable

_MOST_TOLD = 5
# A file with one of these takes a seat itself, and so is more than a helper.
_PLAYS = re.compile(rb"MINE_PORT|play_mine\(|play_wumpus\(|\(Strategy\)")
_READ = 200_000
# The files that a command uses without naming them.
_IMPLIED = {"make": "makefile", "cmake": "cmakelists", "-m": "__main__"}


def unused_files(files: Files) -> list[str]:
    """Returns a phrase for each file that its author may have meant to count."""
    own = {name: data for name, data in files.items() if "node_modules" not in name}
    found = [f"{_path(n)} is a link, which was not followed" for n in own if own[n] == A_LINK]
    found += [
        f"{_path(name)} is a newer file than the one beside it, and is not what is run"
        for name in own
        if name[-1].endswith(".new") and (*name[:-1], name[-1].removesuffix(".new")) in own
    ]
    # Without a bot.toml every program is tried, and the trials tell of the others.
    if is_described(own.get((BOT_FILE,))):
        found += _other_bots(own)
    return [printable(phrase) for phrase in found[:_MOST_TOLD]]


def _other_bots(files: Files) -> Iterator[str]:
    used = _used_files(files)
    bots = {name[:-1] for name in files if name[-1] == BOT_FILE and name[:-1]}
    for folder in sorted(bots):
        if not any(name[: len(folder)] == folder for name in used):
            yield f"{_path(folder)} holds a second bot, which is not what is run"
    for name, data in files.items():
        if name in used or any(name[: len(folder)] == folder for folder in bots):
            continue
        if name[0] == OTHER and is_a_bot(name, data):
            yield f"{_path(name)} lies outside the folder of its bot.toml, and is not what is run"
        elif is_a_bot(name, data) and _PLAYS.search(data):
            yield f"{_path(name)} may be a second bot, and is not what is run"
        elif ARCHIVE.search(name[-1]) and holds_a_program(Entry(name, partial(BytesIO, data))):
            yield f"{_path(name)} was not unpacked, and the program in it is not what is run"


def _used_files(files: Files) -> set[Name]:
    """Returns the files that the bot.toml names, those that they name in turn, and so on."""
    used: set[Name] = set()
    found: set[Name] = {(BOT_FILE,)}
    while found:
        used |= found
        text = " ".join(files[n][:_READ].decode(errors="replace") for n in found if _is_code(n))
        words = {*re.findall(r"[\w-]+", text.lower()), "__init__"}
        words |= {stem for word, stem in _IMPLIED.items() if word in words}
        named = [name for name in files.keys() - used if _stem(name) in words]
        # Of miner.py and old/miner.py, the name means the first, unless old is named too.
        stems = {_stem(name) for name in (*used, *named) if len(name) == 1}
        found = {
            name
            for name in named
            if len(name) == 1 or _stem(name) not in stems or f"{name[-2]}/" in text
        }
    return used


def _is_code(name: Name) -> bool:
    is_a_script = _stem(name) in ("makefile", "cmakelists") or name[-1].endswith((".sh", ".h"))
    return is_a_script or bool(SOURCE.search(name[-1]))


def _stem(name: Name) -> str:
    return PurePosixPath(name[-1]).stem.lower()


def _path(name: Name) -> str:
    return "/".join(name)
