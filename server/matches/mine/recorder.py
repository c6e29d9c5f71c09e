"""Keeps a mine's rounds: in memory for the players to fetch, and in files if the server records."""

from collections.abc import Callable
from dataclasses import dataclass

from diamondmine.protocol.recording import Header
from diamondmine.protocol.replies import Explanation, MineResult
from diamondmine.server.games.journal import Journal
from diamondmine.server.games.mine import Mine
from diamondmine.server.matches.archive import Archive, RecordingFile
from diamondmine.server.matches.shares import Guest


@dataclass
class FinishedRound:
    result: MineResult
    header: Header
    # None if the round was too long to keep.
    journal: Journal | None
    # The resume secrets of those who played.
    secrets: list[str]
    sealed: bool
    # Whether a process of built-in miners failed in it.
    spoilt: bool
    # The file in base64, and the advice, each once somebody has asked for it.
    text: str | None = None
    explanation: Explanation | None = None


class Recorder:
    def __init__(
        self, archive: Archive | None, guest: Guest | None, announce: Callable[[str], None]
    ) -> None:
        self._archive, self._guest, self._announce = archive, guest, announce
        self.finished: FinishedRound | None = None
        self._journal: Journal | None = None
        self._file: RecordingFile | None = None

    @property
    def bytes_used(self) -> int:
        last = self.finished
        kept = [self._journal, last.journal if last else None, self._file]
        return sum(part.bytes_used for part in kept if part) + len((last and last.text) or "")

    def begin(self, mine: Mine, header: Header, secrets: list[str]) -> None:
        self._journal = mine.journal = Journal()
        self._header, self._secrets = header, secrets
        if self._archive:
            try:
                self._file = RecordingFile(
                    self._archive, self._guest, header, self._journal, self._fail
                )
            except OSError as error:
                self._fail(error)
            else:
                self._file.write()

    def trim(self, mine: Mine, most_bytes: int) -> None:
        """A round that has grown too long is no longer kept in memory. Its file goes on."""
        if mine.journal is not None and mine.journal.bytes_used > most_bytes:
            self._journal = mine.journal = None
            if self._file and self._file.is_open:
                mine.journal = Journal()
                self._file.go_on_with(mine.journal)

    def keep(self, result: MineResult, sealed: bool, spoilt: bool) -> FinishedRound:
        """The rules have ended the round."""
        kept = self._header, self._journal, self._secrets
        self.finished = FinishedRound(result, *kept, sealed, spoilt)
        self.end()
        return self.finished

    def end(self) -> None:
        """The round is over, or was cut off."""
        file, self._file, self._journal = self._file, None, None
        if file:
            file.end()

    def _fail(self, error: OSError) -> None:
        self._announce(f"The recording has stopped: {error.strerror}. The game goes on.")
