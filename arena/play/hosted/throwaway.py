"""A folder that lasts for one build or one game, so that nothing a bot writes is ever kept."""

import io
import os
import stat
import subprocess
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory


@dataclass(frozen=True)
class Packed:
    """A built copy, with its modes, times and links. It can go to any machine."""

    tar: bytes
    # Where it was built.
    root: str


@dataclass(frozen=True)
class Throwaway:
    root: Path
    # The way from `files` to the folder in which the bot starts.
    home: tuple[str, ...] = ()

    @property
    def files(self) -> Path:
        return self.root / "hand-in"

    @property
    def scratch(self) -> Path:
        """The bot's folder for temporary files."""
        return self.root / "tmp"

    @property
    def directory(self) -> Path:
        return self.files.joinpath(*self.home)

    def pack(self, most_bytes: int) -> Packed | None:
        """Returns its files, or None if they are too large. No process may be left in it."""
        total = 0

        def admit(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
            nonlocal total
            total += member.size
            if total > most_bytes or member.isdev():
                return None
            member.mode = member.mode & 0o777 | stat.S_IRUSR | stat.S_IWUSR
            if member.isdir():
                member.mode |= stat.S_IXUSR
            if member.isfile() or member.isdir():
                (self.root / member.name).chmod(member.mode)
            return member

        data = io.BytesIO()
        with tarfile.open(fileobj=data, mode="w") as tar:
            tar.add(self.files, self.files.name, filter=admit)
        return None if total > most_bytes else Packed(data.getvalue(), str(self.root))

    def unpack(self, packed: Packed) -> None:
        """Fills it with a built copy."""
        data = packed.tar
        old, new = os.fsencode(packed.root), os.fsencode(self.root)
        with tarfile.open(fileobj=io.BytesIO(data)) as tar:
            # `pack` walked a real folder, so no member leads out of this one.
            tar.extraction_filter = lambda member, _: member
            tar.extractall(self.root)
            # A build may have written its own path into a script, a link or a program.
            if old in data and len(old) == len(new):
                for member in tar:
                    _relocate(self.root / member.name, member, old, new)


@contextmanager
def throwaway(home: tuple[str, ...] = ()) -> Iterator[Throwaway]:
    folder = TemporaryDirectory(prefix="mine-", ignore_cleanup_errors=True)
    copy = Throwaway(Path(folder.name).resolve(), home)
    try:
        copy.directory.mkdir(parents=True)
        copy.scratch.mkdir()
        yield copy
    finally:
        try:
            folder.cleanup()
        except RecursionError:
            # A bot can nest folders more deeply than Python can remove them.
            subprocess.run(["rm", "-rf", folder.name])


def _relocate(path: Path, member: tarfile.TarInfo, old: bytes, new: bytes) -> None:
    if member.issym() and old in (target := os.fsencode(member.linkname)):
        path.unlink()
        path.symlink_to(os.fsdecode(target.replace(old, new)))
    elif member.isfile() and old in (data := path.read_bytes()):
        path.write_bytes(data.replace(old, new))
        os.utime(path, (member.mtime, member.mtime))
