"""Measures what all of a bot's processes use together, and stops them when it is too much.

This needs neither root nor cgroups. What a program only reserves, as Java and sanitizers do by the
gigabyte, does not count.
"""

import errno
import os
import stat
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal, Self

from diamondmine.arena.play.hosted import process_tree
from diamondmine.arena.play.hosted.bot_process import BotProcess

Resource = Literal["memory", "disk", "processes"]

_PAUSE_SECONDS = 0.05
# A large folder is measured less often, so that measuring takes a tenth of the time at most.
_PAUSES_A_LOOK = 10
# What an empty file or folder costs.
_ENTRY_BYTES = 4096
# How many locked folders are opened, one inside another.
_MOST_LOCKS = 32
_OPEN = stat.S_IRUSR | stat.S_IXUSR


@dataclass(frozen=True)
class Caps:
    memory_mb: int
    disk_mb: int
    # Threads count too.
    processes: int

    def excess(self, resource: Resource) -> str:
        """Says what a bot did to pass this cap, in words that follow "It"."""
        return {
            "memory": f"used more than {self.memory_mb:,} MiB of memory",
            "disk": f"had more than {self.disk_mb:,} MiB of files",
            "processes": f"had more than {self.processes:,} processes and threads",
        }[resource]


class Meter:
    """Measures, in a thread of its own, for as long as its `with` block lasts."""

    def __init__(self, caps: Caps, folder: Path | None) -> None:
        """`folder` holds all that the bot can write."""
        self.caps = caps
        self._exceeded: Resource | None = None
        self._folder = folder
        self._folder_bytes = 0
        self._next_walk = 0.0
        self._processes: list[BotProcess] = []
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()

    def finish(self) -> Resource | None:
        """Ends the measuring with one last look, and returns what was exceeded."""
        self.__exit__()
        self._next_walk = 0
        return self._exceeded or self._measure()

    def watch(self, process: BotProcess) -> None:
        self._processes.append(process)

    def _run(self) -> None:
        while not self._done.wait(_PAUSE_SECONDS):
            self._exceeded = self._exceeded or self._measure()
            if self._exceeded:
                for process in self._processes:
                    process.stop(self.caps.excess(self._exceeded))

    def _measure(self) -> Resource | None:
        caps = self.caps
        threads = list(islice(self._threads(), caps.processes + 1))
        if len(threads) > caps.processes:
            return "processes"
        # One thread speaks for each process. The last is taken, since the first may have ended.
        speakers = {thread.parent: thread for thread in threads}.values()
        most = caps.memory_mb * 2**20
        may_be_over = sum(map(process_tree.resident_bytes, speakers)) > most
        if may_be_over and sum(map(process_tree.proportional_bytes, speakers)) > most:
            return "memory"
        nameless: dict[tuple[int, int], int] = {}
        for thread in speakers:
            nameless |= process_tree.nameless_files(thread)
        if self._stored() + sum(nameless.values()) > caps.disk_mb * 2**20:
            return "disk"
        return None

    def _threads(self) -> Iterator[Path]:
        for process in self._processes:
            if process.is_running:
                # The first process is the reaper, which is ours.
                own = Path(f"/proc/{process.pid}/task")
                yield from (it for it in process_tree.threads_of(process.pid) if it.parent != own)

    def _stored(self) -> int:
        start = time.monotonic()
        if self._folder and start >= self._next_walk:
            self._folder_bytes = _bytes_in(self._folder, self.caps.disk_mb * 2**20)
            self._next_walk = start + _PAUSES_A_LOOK * (time.monotonic() - start)
        return self._folder_bytes


def _bytes_in(folder: Path | str, most: int, locks: int = 0) -> int:
    """Adds up the room that a folder takes, and stops once that is more than `most`."""
    total = 0
    waiting = [str(folder)]
    while waiting and total <= most:
        path = waiting.pop()
        try:
            if locks < _MOST_LOCKS and _is_locked(path):
                with _unlocked(path):
                    total += _bytes_in(path, most - total, locks + 1)
                continue
            with os.scandir(path) as entries:
                for entry in entries:
                    total += _ENTRY_BYTES + _room_of(entry)
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
        except OSError as error:
            # A folder that stays locked, or is nested too deeply, could hold anything.
            if error.errno in (errno.EACCES, errno.ENAMETOOLONG):
                return most + 1
    return total


def _is_locked(folder: str) -> bool:
    return os.lstat(folder).st_mode & _OPEN != _OPEN


@contextmanager
def _unlocked(folder: str) -> Iterator[None]:
    """Lets a folder's owner read it for the block, as root always can."""
    with ExitStack() as stack:
        if sys.platform == "linux":
            # By its descriptor, since a bot could put a link in its place meanwhile.
            descriptor = os.open(folder, os.O_PATH | os.O_DIRECTORY | os.O_NOFOLLOW)
            stack.callback(os.close, descriptor)
            folder = f"/proc/self/fd/{descriptor}"
        mode = stat.S_IMODE(os.stat(folder).st_mode)
        os.chmod(folder, mode | _OPEN)
        stack.callback(os.chmod, folder, mode)
        yield


def _room_of(entry: os.DirEntry[str]) -> int:
    try:
        file = entry.stat(follow_symlinks=False)
    except FileNotFoundError:
        return 0
    return file.st_blocks * 512 if hasattr(file, "st_blocks") else file.st_size
