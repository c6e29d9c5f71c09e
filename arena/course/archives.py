"""The files of a folder or an archive, with names that are safe on every system."""

import io
import os
import re
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from diamondmine.protocol.text import printable

Name = tuple[str, ...]
Files = dict[Name, bytes]

MOST_FILES = 5000
EMPTY = ".empty"
ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.gz)$", re.IGNORECASE)

_MOST_NESTING, _MOST_DEPTH, _LONGEST_NAME = 4, 40, 120
_JUNK = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", "__pycache__"}
_JUNK |= {".git", ".github", ".idea", ".vscode", ".venv", "venv"}
_UTF8_FLAG = 0x800
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, OSError, ValueError)


class Unreadable(Exception):
    """Why a hand-in cannot be unpacked."""


@dataclass(frozen=True)
class Entry:
    name: Name
    open: Callable[[], IO[bytes]]


def folder_entries(folder: Path, without: Path) -> Iterator[Entry]:
    """Links are not followed: a student's could lead to any of the teacher's files."""

    def refuse(error: OSError) -> None:
        refused.append(Path(error.filename))

    refused: list[Path] = []
    for parent, folders, files in os.walk(folder, onerror=refuse):
        inside = Path(parent).relative_to(folder).parts
        links = [name for name in folders if Path(parent, name).is_symlink()]
        folders[:] = [n for n in folders if n not in _JUNK and Path(parent, n) != without]
        if len(inside) > _MOST_DEPTH:
            folders.clear()
        for path in (Path(parent, name) for name in (*files, *links)):
            if name := _name((*inside, path.name)):
                yield Entry(name, partial(_open_plain, path))
        if inside and not (files or folders):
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
        elif name and not stat.S_ISLNK(info.external_attr >> 16):
            yield Entry(name, partial(_open_member, archive, info))


def unpack(entries: Iterable[Entry], most_bytes: int) -> Files:
    """An archive among them becomes a folder of its name. Raises Unreadable."""
    files: Files = {}
    left, count = most_bytes, 0

    def charge(size: int) -> None:
        nonlocal left, count
        left, count = left - size, count + 1
        if left < 0:
            raise Unreadable(f"it unpacks to more than {most_bytes >> 20} MiB; see --max-mb")
        if count > MOST_FILES:
            raise Unreadable(f"it has more than {MOST_FILES:,} files")

    def take(entry: Entry, folder: Name, nesting: int) -> None:
        name, shown = (*folder, *entry.name), printable(entry.name[-1])
        try:
            with entry.open() as file:
                charge(len(data := file.read(left + 1)))
            if len(name) > _MOST_DEPTH or nesting > _MOST_NESTING:
                raise Unreadable("its folders or archives are nested too deeply")
            if not (stem := ARCHIVE.sub("", name[-1])) or stem == name[-1]:
                files.update({name: data} if name[-1] != EMPTY else {})
                return
            for inner in _archive_entries(data, charge):
                take(inner, (*name[:-1], stem), nesting + 1)
        except (*_DAMAGE, NotImplementedError) as error:
            cause = error.strerror if isinstance(error, OSError) and error.strerror else "damaged"
            raise Unreadable(f"{shown} cannot be read ({cause.lower()})") from None

    for entry in entries:
        take(entry, (), 0)
    return files


def _archive_entries(data: bytes, charge: Callable[[int], None]) -> Iterator[Entry]:
    if zipfile.is_zipfile(io.BytesIO(data)):
        yield from zip_entries(zipfile.ZipFile(io.BytesIO(data)))
        return
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:*") as archive:
        for member in archive:
            name = _name(member.name.split("/"))
            if name and member.isfile():
                yield Entry(name, partial(archive.extractfile, member))  # type: ignore[arg-type]
            else:
                # What is passed over must be inflated all the same.
                charge(member.size)


def _open_bytes(path: Path) -> IO[bytes]:
    return path.open("rb")


def _open_plain(path: Path) -> IO[bytes]:
    is_plain = stat.S_ISREG(path.lstat().st_mode)
    return path.open("rb") if is_plain else io.BytesIO(b"This was a link, which was not followed.")


def _open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & 1:
        raise Unreadable("its zip has a password")
    # Other methods inflate without a bound.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("its zip is compressed in an unusual way; unzip it and zip it again")
    return archive.open(info)


def _name(parts: Iterable[str]) -> Name:
    """Empty for junk. As with unzip, a name cannot lead up or out."""
    kept = [part for part in parts if part.strip(". ")]
    if any(part in _JUNK or part.startswith("._") for part in kept):
        return ()
    return tuple(unicodedata.normalize("NFC", printable(part)) for part in kept)


def file_name(part: str) -> str:
    """One that every system can hold."""
    part = re.sub(r'[<>:"/\\|?*]', "_", part).rstrip(". ")
    if len(part.encode()) > _LONGEST_NAME:
        stem, suffix = os.path.splitext(part)
        cut = stem.encode()[: _LONGEST_NAME // 2].decode(errors="ignore")
        part = f"{cut}-{zlib.crc32(part.encode()):08x}{suffix[:10]}"
    return (
        re.sub(r"(?i)^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))", "_", part)
        if os.name == "nt"
        else part
    )
