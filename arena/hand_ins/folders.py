"""A student's folder: what goes in it, and how a later hand-in meets the teacher's edits."""

import hashlib
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from diamondmine.arena.hand_ins.archives import Files, Name, file_name
from diamondmine.arena.hand_ins.languages import (
    Unclear,
    is_a_bot,
    likely_game,
    ways_to_start,
    with_java_names,
)
from diamondmine.arena.play.bots import BOT_FILE
from diamondmine.protocol.replies import Game

_OTHER = "_other"
_LONG_AGO = 10**9
# This heads a bot.toml that is only our first guess, with a digest by which an edit shows.
_HEADING = (
    "# mine-arena collect worked this out ({}). Until it is edited, other ways are tried too."
)
_OLD_HEADING = "# mine-arena collect worked this out. Edits to it are kept."
_DOCUMENT = re.compile(r"(?i)\.(pdf|docx?|odt|md|png|jpe?g|mp4|pptx)$|^readme")


@dataclass
class Arranged:
    """The files have a bot.toml at the top, unless `why` says why not."""

    files: Files
    why: str | None = None
    doubts: list[str] = field(default_factory=list)
    # What a bot without a bot.toml seems to play.
    game: Game | None = None


def arranged(files: Files) -> Arranged:
    files = {tuple(map(file_name, name)): data for name, data in files.items()}
    # Notepad adds .txt.
    described = [name for name in files if name[-1].lower() in (BOT_FILE, f"{BOT_FILE}.txt")]
    top = [name for name in described if len(name) == min(map(len, described))]
    top = [name for name in top if name[-1] == BOT_FILE] or top
    if len(top) == 1:
        files[(*top[0][:-1], BOT_FILE)] = files[top[0]]
        return _as_described(_rooted(files, top[0][:-1]))
    # A report beside a folder of code is no reason to start the bot from outside that folder.
    code = [name for name in files if not _DOCUMENT.search(name[-1])]
    levels = zip(*(name[:-1] for name in code or files), strict=False)
    shared = takewhile(lambda level: len({*level}) == 1, levels)
    files = _rooted(files, tuple(level[0] for level in shared))
    if not top:
        files = {name: _runnable(data) for name, data in with_java_names(files).items()}
    try:
        first = next((way for way in ways_to_start(files) if way.entry != "make"), None)
    except Unclear as unclear:
        return Arranged(files, f"{unclear}; write a {BOT_FILE} in its folder")
    guess = {(BOT_FILE,): _headed(first.file.text()).encode()} if first else {}
    return Arranged(files | guess, game=likely_game(files))


def _as_described(files: Files) -> Arranged:
    """Nothing is changed or moved. If only case or a copy's mark hides a file, it gets a twin."""
    doubts = [
        f"{'/'.join(name)} lies outside the folder of its bot.toml, and is not what is run"
        for name, data in files.items()
        if name[0] == _OTHER and is_a_bot(name, data)
    ]
    text = re.sub(r"(?m)^\s*#.*", "", files[(BOT_FILE,)].decode(errors="replace"))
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
    """A script that was saved on Windows would ask for an interpreter whose name ends in CR."""
    return data.replace(b"\r\n", b"\n") if data.startswith(b"#!") and b"\0" not in data else data


def update(folder: Path, files: Files, before: dict[str, str]) -> tuple[dict[str, str], list[str]]:
    """The digest of each file as handed in, and a word on each that the teacher has changed too.

    `before` is what this returned the last time. Raises OSError.
    """
    new = {"/".join(name): data for name, data in files.items()}
    digests, clashes = {path: _digest(data) for path, data in new.items()}, []
    folder.mkdir(exist_ok=True)
    for name in sorted(before.keys() | new.keys(), key=lambda name: (name in new, name)):
        path = folder / name
        if before.get(name) == digests.get(name):
            continue
        # A bot that ran here may have left a link.
        if Path(os.path.realpath(path)) != Path(os.path.realpath(folder), name):
            raise OSError(0, f"{name} is a link")
        here = _digest(path.read_bytes()) if path.is_file() else None
        # A program that was handed in has since been built again, which is nobody's edit.
        if here not in (None, before.get(name), digests.get(name)) and b"\0" not in new.get(
            name, b""
        ):
            if name in new:
                clashes.append(f"you had edited {name}, so the student's new one is {name}.new")
                _write(path.with_name(f"{path.name}.new"), new[name])
        elif name in new:
            if here is None and name in before:
                clashes.append(
                    f"you had moved or removed {name}, and the student's new one is there"
                )
            _write(path, new[name])
        else:
            path.unlink(missing_ok=True)
    return digests, clashes


def is_described(folder: Path) -> bool:
    """Whether it has a bot.toml that a person wrote or edited.

    In one that release 0.2.0 guessed, an edit does not show. So it is only the first to be tried.
    """
    text = _bot_file(folder)
    is_ours = text == _headed(text.partition("\n")[2]) or has_old_guess(folder)
    return os.path.lexists(folder / BOT_FILE) and not is_ours


def has_old_guess(folder: Path) -> bool:
    return _bot_file(folder).startswith(_OLD_HEADING)


def _bot_file(folder: Path) -> str:
    with suppress(OSError):
        if (path := folder / BOT_FILE).is_file():
            with path.open(encoding="utf-8", errors="replace") as file:
                return file.read(2**20)
    return ""


def _headed(guess: str) -> str:
    return f"{_HEADING.format(_digest(guess.encode())[:6])}\n{guess}"


def is_as_collected(folder: Path, digests: dict[str, str]) -> bool:
    """Whether the teacher has left alone what `update` wrote, or put nothing in an empty folder."""
    with suppress(OSError):
        same = (_digest((folder / name).read_bytes()) == digests[name] for name in digests)
        return all(same) if digests else not any(folder.glob("*"))
    return False


def version_of(files: Files) -> str:
    return _digest(ascii(sorted((name, _digest(data)) for name, data in files.items())).encode())


def _rooted(files: Files, root: Name) -> Files:
    return {
        name[len(root) :] if name[: len(root)] == root else (_OTHER, *name): data
        for name, data in files.items()
    }


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.write_bytes(data)
    # Archives made on Windows lose the mode.
    if data.startswith((b"#!", b"\x7fELF")):
        path.chmod(0o755)
    if b"\0" in data:
        # So that make builds it again, for this system.
        os.utime(path, (_LONG_AGO, _LONG_AGO))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
