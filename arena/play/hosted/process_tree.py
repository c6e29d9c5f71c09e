"""What Linux tells of a process and of all that it has started. Other systems tell nothing."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def threads_of(process: int) -> Iterator[Path]:
    """Yields the folder /proc/PID/task/TID of each thread in the tree."""
    # Wine shows /proc too, where a Windows process's id is that of some other process.
    waiting = [process] if sys.platform == "linux" else []
    while waiting:
        with suppress(OSError):
            for thread in Path(f"/proc/{waiting.pop()}/task").iterdir():
                yield thread
                with suppress(OSError):
                    waiting += map(int, (thread / "children").read_bytes().split())


def resident_bytes(thread: Path) -> int:
    """Returns the memory that a thread's process has written to, whoever else shares it."""
    return _total(thread / "status", (b"RssAnon:", b"RssShmem:", b"VmSwap:"))


def proportional_bytes(thread: Path) -> int:
    """Returns the same, but with each page split among its sharers. This is slower."""
    own_share = _total(thread / "smaps_rollup", (b"Pss_Anon:", b"Pss_Shmem:", b"SwapPss:"))
    return own_share or resident_bytes(thread)


def nameless_files(thread: Path) -> dict[tuple[int, int], int]:
    """Returns the sizes of the files that it holds open, but that no folder lists."""
    sizes = {}
    with suppress(OSError):
        for entry in os.listdir(thread / "fd"):
            with suppress(OSError):
                file = os.stat(f"{thread}/fd/{entry}")
                if not file.st_nlink:
                    sizes[file.st_dev, file.st_ino] = file.st_blocks * 512
    return sizes


def _total(file: Path, fields: tuple[bytes, ...]) -> int:
    with suppress(OSError):
        lines = file.read_bytes().splitlines()
        return sum(int(line.split()[1]) for line in lines if line.startswith(fields)) * 1024
    return 0
