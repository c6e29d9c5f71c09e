"""The files of a folder or an archive, with names that are safe on every system."""

import io
import os
import re
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

from diamondmine.arena.play.bots import BOT_FILE
from diamondmine.protocol.text import printable

Name = tuple[str, ...]
Files = dict[Name, bytes]

MOST_FILES = 5000
USUAL_MB = 50
# A file of this name stands for the empty folder that holds it.
EMPTY = ".empty"
# What a link is read as, where it is not followed.
A_LINK = b"This was a link, which was not followed."
ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.gz)$", re.IGNORECASE)
SOURCE = re.compile(r"\.(py|[cm]?js|java|jar|c|cc|cpp)$|^bot\.toml(\.txt)?$", re.IGNORECASE)

_MOST_NESTING = 4
_MOST_DEPTH = 40
_LONGEST_NAME = 120
JUNK = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", "__pycache__"}
JUNK |= {".git", ".github", ".idea", ".vscode", ".venv", "venv", "site-packages"}
JUNK |= {".ipynb_checkpoints", ".history", ".mypy_cache", ".pytest_cache", ".ruff_cache"}
# What vim keeps beside a file that is open.
_SWAP = re.compile(r"\..+\.sw[op]")
# Archives, and what is left out of them, may come to so many times the limits.
_SLACK = 20
_ODD_ARCHIVE = re.compile(r"\.(7z|rar|zst|xz|bz2)$", re.IGNORECASE)
_UTF8_FLAG = 0x800
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, OSError, ValueError)


class Unreadable(Exception):
    """Why a hand-in cannot be unpacked."""

    @property
    def cause(self) -> str:
        """Its words for a student: without the cure, which is for a teacher who has a download."""
        return str(self).partition(";")[0]


class TooLarge(Unreadable):
    pass


@dataclass(frozen=True)
class Entry:
    name: Name
    open: Callable[[], IO[bytes]]


def folder_entries(
    folder: Path, without: Container[Path] = (), follows: Callable[[Path], bool] = lambda _: False
) -> Iterator[Entry]:
    """Yields the files below a folder, but for junk and the paths that it is to be `without`.

    A student's link could lead to any of the teacher's files, so `follows` is asked of its target.
    """

    def refuse(error: OSError) -> None:
        refused.append(Path(error.filename))

    def is_open(path: Path) -> bool:
        if not path.is_symlink():
            return True
        target = Path(os.path.realpath(path))
        return follows(target) and not path.parent.resolve().is_relative_to(target)

    refused: list[Path] = []
    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        inside = Path(parent).relative_to(folder).parts
        closed = [name for name in folders if not is_open(Path(parent, name))]
        left_out = {*closed, *JUNK, *(name for name in folders if Path(parent, name) in without)}
        folders[:] = [] if len(inside) > _MOST_DEPTH else sorted({*folders} - left_out)
        for path in (Path(parent, name) for name in sorted((*files, *closed))):
            if path not in without and (name := _name((*inside, path.name))):
                is_plain = is_open(path) and os.path.isfile(path)
                yield Entry(name, partial(_open_bytes, path) if is_plain else _open_link)
        if inside and not (files or folders or closed):
            # A student's empty folder must be told of.
            yield Entry((*_name(inside), EMPTY), io.BytesIO)
    for path in refused:
        yield Entry(_name((*path.relative_to(folder).parts, "?")), partial(_open_bytes, path))


def zip_entries(archive: zipfile.ZipFile) -> Iterator[Entry]:
    for info in archive.infolist():
        text = info.filename
        if not info.flag_bits & _UTF8_FLAG:
            # macOS and Linux write UTF-8 without saying so.
            with suppress(UnicodeError):
                text = text.encode("cp437").decode()
        name = _name(re.split(r"[/\\]", text))
        if name and text.endswith(("/", "\\")):
            yield Entry((*name, EMPTY), io.BytesIO)
        elif name and stat.S_ISLNK(info.external_attr >> 16):
            yield Entry(name, _open_link)
        elif name:
            yield Entry(name, partial(_open_member, archive, info))


def read_entries(entries: Iterable[Entry], most_bytes: int) -> Files:
    """Reads the files as they are, archives too. Raises Unreadable."""
    files: Files = {}
    left = most_bytes
    for entry in entries:
        with _blaming(entry.name), entry.open() as file:
            mebibytes = iter(partial(file.read, 2**20), b"")
            files[entry.name] = b"".join(islice(mebibytes, (left >> 20) + 1))
        # Even an empty file takes a block.
        left -= len(files[entry.name]) + 4096
        if left < 0:
            raise TooLarge(f"it has more than {most_bytes >> 20:,} MiB of files")
    return files


def read_folder(folder: Path, most_bytes: int) -> Files:
    """Reads a folder's files, and follows the links that stay inside it. Raises Unreadable."""
    real = Path(os.path.realpath(folder))
    return read_entries(folder_entries(real, (), lambda to: to.is_relative_to(real)), most_bytes)


def unpack(entries: Iterable[Entry], most_bytes: int) -> Files:
    """Reads a hand-in's files. An archive becomes a folder of its name. Raises Unreadable."""
    unpacker = _Unpacker(most_bytes)
    files = _without_needless_markers(unpacker.take(entries, (), 0))
    if sum(map(len, files.values())) > most_bytes:
        raise _too_large(most_bytes)
    if len(files) > MOST_FILES:
        raise _too_many()
    return files


class _Unpacker:
    """Opens archives within archives, and counts all that it reads against the limits."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._bytes_left = most_bytes * _SLACK
        self._files_left = MOST_FILES * _SLACK

    def take(self, entries: Iterable[Entry], folder: Name, nesting: int) -> Files:
        files: Files = {}
        for entry in entries:
            name = (*folder, *entry.name)
            if len(name) > _MOST_DEPTH or nesting > _MOST_NESTING:
                raise TooLarge("its folders or archives are nested too deeply")
            files[name] = self._read(name, entry)
        opened, damage = self._open_archives(files, nesting)
        has_sources = any(map(_has_sources, (files, *opened.values())))
        if damage and not has_sources:
            raise damage
        for name, inner_files in opened.items():
            # An archive without sources, beside a bot, may be the bot's data.
            if _has_sources(inner_files) or not has_sources:
                del files[name]
                files |= inner_files
        return files

    def _read(self, name: Name, entry: Entry) -> bytes:
        most = self._bytes_left
        if not ARCHIVE.search(name[-1]):
            most = min(most, self._most_bytes)
        with _blaming(name), entry.open() as file:
            data = file.read(most + 1)
            self._charge(len(data))
        if len(data) > most:
            raise _too_large(self._most_bytes)
        return data

    def _open_archives(
        self, files: Files, nesting: int
    ) -> tuple[dict[Name, Files], Unreadable | None]:
        """Returns the files in each archive, and why the last that failed could not be opened."""
        bots = {name[:-1] for name in files if name[-1] == BOT_FILE}
        opened: dict[Name, Files] = {}
        damage = None
        for name, data in files.items():
            # An archive beside a bot.toml is the bot's data.
            is_data = any(name[: len(bot)] == bot for bot in bots)
            stem = ARCHIVE.sub("", name[-1])
            if not is_data and stem not in ("", name[-1]):
                try:
                    with _blaming(name):
                        inner = _archive_entries(data, self._charge)
                        opened[name] = self.take(inner, (*name[:-1], stem), nesting + 1)
                except TooLarge:
                    raise
                except Unreadable as error:
                    damage = error
            elif odd := _ODD_ARCHIVE.search(name[-1]):
                cure = "unpack it in the download, or ask for a zip"
                damage = Unreadable(f"{name[-1]} is a {odd[1]}, which cannot be unpacked; {cure}")
        return opened, damage

    def _charge(self, size: int) -> None:
        self._bytes_left -= size
        self._files_left -= 1
        if self._bytes_left < 0:
            raise _too_large(self._most_bytes)
        if self._files_left < 0:
            raise _too_many()


def _too_large(most_bytes: int) -> TooLarge:
    return TooLarge(f"it unpacks to more than {most_bytes >> 20} MiB; see --max-mb")


def _too_many() -> TooLarge:
    return TooLarge(f"it has more than {MOST_FILES:,} files")


def _without_needless_markers(files: Files) -> Files:
    """Keeps EMPTY only in a folder that is empty. An archive lists all of its folders."""
    # A marker stands for its folder, as any other file stands for itself.
    paths = [name[:-1] if name[-1] == EMPTY else name for name in files]
    holders = {(), *(path[:end] for path in paths for end in range(len(path)))}
    return {n: data for n, data in files.items() if n[-1] != EMPTY or n[:-1] not in holders}


def holds_a_program(entry: Entry) -> bool:
    """Whether this file is source, or an archive with source in it."""
    with suppress(Unreadable):
        return any(SOURCE.search(name[-1]) for name in unpack([entry], USUAL_MB * 2**20))
    # What cannot be read must be told of, and not passed over.
    return True


def zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    """Returns a zip of the files. The same files give the same bytes."""
    with zipfile.ZipFile(whole := io.BytesIO(), "w") as archive:
        for name, data in files:
            info = zipfile.ZipInfo(name.removesuffix(EMPTY) if name.endswith(f"/{EMPTY}") else name)
            if info.is_dir():
                mode = stat.S_IFDIR | 0o755
            else:
                mode = stat.S_IFREG | (0o755 if data.startswith(b"#!") else 0o644)
            info.external_attr = mode << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED)
    return whole.getvalue()


def _has_sources(files: Files) -> bool:
    return any(SOURCE.search(name[-1]) for name in files)


@contextmanager
def _blaming(name: Name) -> Iterator[None]:
    """Turns a failure to read into an Unreadable that names this file."""
    try:
        yield
    except (*_DAMAGE, NotImplementedError) as error:
        cause = error.strerror if isinstance(error, OSError) and error.strerror else "damaged"
        raise Unreadable(f"{printable(name[-1])} cannot be read ({cause.lower()})") from None


def _archive_entries(data: bytes, charge: Callable[[int], None]) -> Iterator[Entry]:
    if zipfile.is_zipfile(io.BytesIO(data)):
        yield from zip_entries(zipfile.ZipFile(io.BytesIO(data)))
        return
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:*") as archive:
        for member in archive:
            name = _name(member.name.split("/"))
            if name and member.isfile():
                yield Entry(name, partial(archive.extractfile, member))  # type: ignore[arg-type]
            elif name and (member.issym() or member.islnk()):
                yield Entry(name, _open_link)
            else:
                # What is passed over must be inflated all the same.
                charge(member.size)


def _open_bytes(path: Path) -> IO[bytes]:
    return path.open("rb")


def _open_link() -> IO[bytes]:
    return io.BytesIO(A_LINK)


def _open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & 1:
        raise Unreadable("its zip has a password")
    # Other methods inflate without a bound.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("its zip is compressed in an unusual way; unzip it and zip it again")
    return archive.open(info)


def _name(parts: Iterable[str]) -> Name:
    """Returns a file's name, which is empty for junk. As with unzip, it cannot lead up or out."""
    kept = [part for part in parts if part.strip(". ")]
    if any(part in JUNK or part.startswith("._") or _SWAP.fullmatch(part) for part in kept):
        return ()
    return tuple(unicodedata.normalize("NFC", printable(part)) for part in kept)


def file_name(part: str) -> str:
    """Returns one part of a path, changed so that every system can hold it."""
    part = re.sub(r'[<>:"/\\|?*]', "_", part).rstrip(". ")
    if len(part.encode()) > _LONGEST_NAME:
        stem, suffix = os.path.splitext(part)
        cut = stem.encode()[: _LONGEST_NAME // 2].decode(errors="ignore")
        part = f"{cut}-{zlib.crc32(part.encode()):08x}{suffix[:10]}"
    if os.name == "nt":
        # Windows keeps these names for devices.
        part = re.sub(r"(?i)^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))", "_", part)
    return part
