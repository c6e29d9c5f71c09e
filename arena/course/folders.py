"""A student's folder: what goes in it, and how a later hand-in meets the teacher's edits."""

import hashlib
import os
from itertools import takewhile
from pathlib import Path

from diamondmine.arena.course.archives import Files, Name, file_name
from diamondmine.arena.course.languages import Unclear, with_java_names, worked_out
from diamondmine.arena.hosted.bots import BOT_FILE

_OTHER = "_other"
_WORKED_OUT = "# mine-arena collect worked this out. Edits to it are kept.\n"


def arranged(files: Files) -> tuple[Files, str | None]:
    """With a bot.toml at the top, or else with the reason why there is none."""
    files = {tuple(map(file_name, name)): data for name, data in with_java_names(files).items()}
    # Notepad adds .txt.
    described = [name for name in files if name[-1].lower() in (BOT_FILE, f"{BOT_FILE}.txt")]
    top = [name for name in described if len(name) == min(map(len, described))]
    if len(top) == 1:
        files[(*top[0][:-1], BOT_FILE)] = files.pop(top[0])
        return _rooted(files, top[0][:-1]), None
    levels = zip(*(name[:-1] for name in files), strict=False)
    files = _rooted(
        files, tuple(level[0] for level in takewhile(lambda it: len({*it}) == 1, levels))
    )
    if top:
        return files, f"it has a bot.toml in each of {', '.join('/'.join(n[:-1]) for n in top[:5])}"
    try:
        return files | {(BOT_FILE,): (_WORKED_OUT + worked_out(files).text()).encode()}, None
    except Unclear as unclear:
        return files, str(unclear)


def update(folder: Path, files: Files, before: dict[str, str]) -> tuple[dict[str, str], list[str]]:
    """The digest of each file as handed in, and the files that the teacher has changed too.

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
        if here not in (None, before.get(name), digests.get(name)):
            if name in new:
                clashes.append(name)
                _write(path.with_name(f"{path.name}.new"), new[name])
        elif name in new:
            _write(path, new[name])
        else:
            path.unlink(missing_ok=True)
    return digests, clashes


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


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
