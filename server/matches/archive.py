"""The folder of --record: its quota, and the files that are being written."""

from __future__ import annotations

import logging
from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from diamondmine.protocol.recording import SUFFIX, Header, Packer
from diamondmine.server.games.journal import Journal
from diamondmine.server.games.transcript import Transcript
from diamondmine.server.matches.limits import Limits
from diamondmine.server.matches.shares import Guest
from diamondmine.server.timing import Alarm, Clock

log = logging.getLogger(__name__)

_WRITE_SECONDS = 0.25
_RECOUNT_SECONDS = 60
# Entries to write in one turn of the reactor.
_BATCH = 200
# What the shortest file takes on a disk.
_BLOCK = 4096


class Archive:
    """Nothing is ever deleted: when the quota is used up, recording stops."""

    def __init__(self, folder: Path, clock: Clock, limits: Limits) -> None:
        self.folder = folder
        self.clock = clock
        self.writing: set[RecordingFile] = set()
        self._limits = limits
        self._size = 0
        self._written: Counter[str] = Counter()
        self._count()

    def charge(self, guest: Guest | None, size: int) -> None:
        """Raises OSError if there is no room."""
        if not self._has_room(guest, size) and self.clock.seconds() > self._recount_at:
            self._count()
        if not self._has_room(guest, size):
            name = "guest_record_bytes" if guest else "record_bytes"
            raise OSError(0, f"the limit {name} leaves no room for it")
        self._size += size
        if guest:
            self._written[guest.address] += size

    def finish(self) -> None:
        """Write all that is left of the rounds, which have ended."""
        while self.writing:
            next(iter(self.writing)).end()

    def _has_room(self, guest: Guest | None, size: int) -> bool:
        left = self._limits.of("record_bytes", guest is None) - self._size - size
        # An address takes no more than it leaves for the others.
        return left >= (self._written[guest.address] if guest else 0)

    def _count(self) -> None:
        """The owner may have cleared the folder."""
        size = 0
        for path in self.folder.glob(f"*{SUFFIX}"):
            with suppress(OSError):
                size += _BLOCK + path.stat().st_size
        if size < self._size // 2:
            self._written.clear()
        self._size = size
        self._recount_at = self.clock.seconds() + _RECOUNT_SECONDS


class RecordingFile:
    """Follows a round's journal a little at a time, and goes on after the round if it is behind.

    It is flushed as it grows, so that a crash loses only what it is behind by.
    """

    def __init__(
        self,
        archive: Archive,
        guest: Guest | None,
        header: Header,
        journal: Journal,
        failed: Callable[[OSError], None],
    ) -> None:
        archive.charge(guest, _BLOCK)
        self._archive, self._guest, self._header, self._failed = archive, guest, header, failed
        view = header["view"]
        stem = f"{datetime.now():%Y%m%d-%H%M%S}-{view['match']}-round{view['round']}"
        for copy in count(1):
            self._path = archive.folder / f"{stem}{f'-{copy}' if copy > 1 else ''}{SUFFIX}"
            with suppress(FileExistsError):
                self._file = self._path.open("xb")
                break
        self._journals = deque([journal])
        self._round_is_done = False
        self._alarm = Alarm(archive.clock, self.write)
        self._packer = Packer()
        self._transcript = Transcript(header)
        self._unwritten = self._packer.add(header)
        self._position = 0
        archive.writing.add(self)

    @property
    def is_open(self) -> bool:
        return self in self._archive.writing

    @property
    def bytes_used(self) -> int:
        """The memory of the journals that it alone still holds."""
        return sum(journal.bytes_used for journal in self._journals) - self._journals[-1].bytes_used

    def go_on_with(self, journal: Journal) -> None:
        self._journals.append(journal)

    def end(self) -> None:
        self._round_is_done = True
        if self.is_open:
            self.write()

    def write(self) -> None:
        try:
            self._write_batch()
        except OSError as error:
            self._close()
            self._failed(error)

    def _write_batch(self) -> None:
        journal = self._journals[0]
        stop = min(self._position + _BATCH, len(journal))
        records = self._transcript.records(journal.read(self._position, stop))
        data = b"".join([self._unwritten, *map(self._packer.add, records)])
        has_news = bool(self._unwritten) or stop > self._position
        self._unwritten, self._position = b"", stop
        if stop == len(journal) and len(self._journals) > 1:
            self._journals.popleft()
            self._position = 0
        is_behind = self._journals[0] is not journal or stop < len(journal)
        if self._round_is_done and not is_behind:
            if self._transcript.mine.reason is None:
                data += self._packer.add(self._transcript.stop())
            self._put(data + self._packer.finish())
            self._close()
            log.info("%s: recorded in %s", self._header["view"]["match"], self._path)
            return
        if has_news:
            self._put(data + self._packer.flush())
        self._alarm.set(0 if is_behind else _WRITE_SECONDS)

    def _put(self, data: bytes) -> None:
        self._archive.charge(self._guest, len(data))
        self._file.write(data)
        self._file.flush()

    def _close(self) -> None:
        self._alarm.cancel()
        self._archive.writing.discard(self)
        with suppress(OSError):
            self._file.close()
