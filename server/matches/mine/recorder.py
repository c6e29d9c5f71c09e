"""Keeps a mine's rounds: in memory for the players to fetch, and in files if the server records."""

from __future__ import annotations

import logging
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, cast

from diamondmine.protocol.recording import SUFFIX, Header, Packer
from diamondmine.protocol.replies import MineView
from diamondmine.server.games.journal import Journal
from diamondmine.server.games.transcript import Transcript, header_of

if TYPE_CHECKING:
    from diamondmine.server.matches.mine.match import MineMatch

log = logging.getLogger(__name__)

_WRITE_SECONDS = 0.25
_CHECK_SECONDS = 2
# Entries to write in one turn of the reactor.
_BATCH = 200


@dataclass
class FinishedRound:
    header: Header
    # None if the round was too long to keep.
    journal: Journal | None
    # The resume secrets of those who played.
    secrets: list[str]
    sealed: bool
    # The file in base64, once somebody has asked for it.
    text: str | None = None


class RecordingFile:
    """Flushed as it grows, so that a crash loses a fraction of a second."""

    def __init__(self, folder: Path, header: Header) -> None:
        view = header["view"]
        stem = f"{datetime.now():%Y%m%d-%H%M%S}-{view['match']}-round{view['round']}"
        for copy in count(1):
            self.path = folder / f"{stem}{f'-{copy}' if copy > 1 else ''}{SUFFIX}"
            with suppress(FileExistsError):
                self._file = self.path.open("xb")
                break
        self._packer = Packer()
        self._transcript = Transcript(header)
        self._unwritten = self._packer.add(header)
        self.position = 0

    def write(self, journal: Journal, stop: int) -> None:
        records = self._transcript.records(journal.read(self.position, stop))
        data = b"".join([self._unwritten, *map(self._packer.add, records), self._packer.flush()])
        self._unwritten, self.position = b"", stop
        self._file.write(data)
        self._file.flush()

    def finish(self, ended: bool) -> None:
        last = b"" if ended else self._packer.add(self._transcript.stop())
        self._file.write(last + self._packer.finish())
        self._file.close()

    def abandon(self) -> None:
        with suppress(OSError):
            self._file.close()


class Recorder:
    def __init__(self, match: MineMatch) -> None:
        self._match = match
        self.finished: FinishedRound | None = None
        self._round: FinishedRound | None = None
        self._file: RecordingFile | None = None
        self._alarm = match.alarm(self._keep_up)

    def begin(self) -> None:
        match = self._match
        match.mine.journal = Journal()
        header = header_of(cast(MineView, match.view()), match.mine.seed)
        secrets = [seat.secret for seat in match.seats]
        self._round = FinishedRound(header, match.mine.journal, secrets, sealed=False)
        if match.lobby.record_folder:
            try:
                self._file = RecordingFile(match.lobby.record_folder, header)
                self._file.write(match.mine.journal, 0)
            except OSError as error:
                self._give_up(error)
        self._alarm.set(_WRITE_SECONDS if self._file else _CHECK_SECONDS)

    def end(self) -> None:
        """The round is over, or was cut off."""
        match, played, self._round = self._match, self._round, None
        if played is None:
            return
        self._alarm.cancel()
        ended = match.mine.reason is not None
        if ended:
            played.sealed = match.settings.sealed or match.settings.secret
            self.finished = played
        if self._file and (journal := match.mine.journal) is not None:
            try:
                self._file.write(journal, len(journal))
                self._file.finish(ended)
                log.info("%s: recorded in %s", match.name, self._file.path)
            except OSError as error:
                self._give_up(error)
        self._file = None

    def _keep_up(self) -> None:
        mine = self._match.mine
        journal = mine.journal
        assert journal is not None and self._round is not None
        if self._file and self._file.position < len(journal):
            try:
                self._file.write(journal, min(self._file.position + _BATCH, len(journal)))
            except OSError as error:
                self._give_up(error)
        if self._file and self._file.position < len(journal):
            self._alarm.set(0)
            return
        if journal.bytes_used > self._match.lobby.limits.journal_bytes:
            self._round.journal = mine.journal = None
            if self._file is None:
                return
            mine.journal, self._file.position = Journal(), 0
        self._alarm.set(_WRITE_SECONDS if self._file else _CHECK_SECONDS)

    def _give_up(self, error: OSError) -> None:
        if self._file:
            self._file.abandon()
        self._file = None
        self._match.notice = f"The recording has stopped: {error.strerror}. The game goes on."
        self._match.changed()
        log.warning("%s: %s", self._match.name, self._match.notice)
