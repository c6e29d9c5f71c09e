"""Writes a file whole or not at all, and over another only when asked."""

import os
import shutil
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from diamondmine.protocol.errors import BadInput, MineError


def check_writable(path: Path, *, overwrite: bool) -> None:
    """Call before long work, so that a wrong path does not waste it."""
    if path.is_dir():
        raise BadInput(f"{path} is a folder; give the name of a file")
    if not path.parent.is_dir():
        raise BadInput(f"{path}: there is no folder {path.parent}; make it first")
    if not overwrite and os.path.lexists(path) and not _is_stream(path):
        raise _exists(path)


def write_file(path: Path, data: bytes, *, overwrite: bool, private: bool = False) -> None:
    """A command that calls this offers `--force` for `overwrite`: the refusal names it.

    A new file that is `private` can be read by this user alone.
    """
    try:
        check_writable(path, overwrite=overwrite)
        if _is_stream(path):
            path.write_bytes(data)
        else:
            _write_through_draft(Path(os.path.realpath(path)), data, overwrite, private)
    except FileExistsError:
        raise _exists(path) from None
    except OSError as error:
        raise MineError(f"{path}: cannot write it: {error.strerror}") from None


def write_files(folder: Path, files: Mapping[str, bytes], *, overwrite: bool) -> None:
    """Makes the folders that they need. If one may not be replaced, none is written."""
    paths = {folder / name: data for name, data in files.items()}
    due = {p: data for p, data in paths.items() if not (p.is_file() and p.read_bytes() == data)}
    for path in due:
        make_folder(path.parent)
        check_writable(path, overwrite=overwrite)
    for path, data in due.items():
        write_file(path, data, overwrite=overwrite)


def sync_folder(folder: Path) -> None:
    """Returns once the names in it would outlast a power cut. Raises OSError."""
    if sys.platform != "win32":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _write_through_draft(path: Path, data: bytes, overwrite: bool, private: bool) -> None:
    draft = path.with_name(f".{os.urandom(8).hex()}.part")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if private else 0o666)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if not overwrite:
            _publish(draft, path)
            return
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _publish(draft: Path, path: Path) -> None:
    """Unlike a rename, a link fails if someone else has made the file meanwhile."""
    try:
        os.link(draft, path)
    except OSError:
        # Memory sticks and some network drives have no links.
        path.touch(exist_ok=False)
        draft.replace(path)


def _is_stream(path: Path) -> bool:
    """A pipe or a device such as /dev/null is written to, never replaced."""
    return path.is_fifo() or path.is_char_device()


def _exists(path: Path) -> BadInput:
    return BadInput(f"{path} already exists; choose another name, or add --force to replace it")


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = "it is a file" if os.path.isfile(path) else error.strerror
        raise BadInput(f"{path}: cannot make this folder: {cause}") from None


def allow_many_files() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        # macOS reports no hard limit, but refuses a large one.
        for wanted in (65536 if hard < 0 else min(hard, 65536), 10240):
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
                return
