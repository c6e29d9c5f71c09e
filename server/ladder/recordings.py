"""A heat's files. It is spooled the moment that it ends, and packed as a recording later.

The spool is a plain write, which is quick and outlives a killed server. It stays until the heat is
both rated and packed, so a restart can finish either.
"""

import logging
import os
import time
from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import msgspec

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.recording import SUFFIX, Record
from diamondmine.server.games.journal import Journal
from diamondmine.server.games.transcript import pack
from diamondmine.server.ladder.database import disk_trouble
from diamondmine.server.ladder.outcome import Outcome

log = logging.getLogger(__name__)

_WORK_SECONDS = 0.0003
_REST_SECONDS = 0.0001


class Spooled(msgspec.Struct):
    version: Literal[1, 2]
    outcome: Outcome
    header: Any
    # None if the round was too long to keep.
    journal: bytes | None


@dataclass(frozen=True)
class Recordings:
    folder: Path

    def spool(self, heat: Spooled) -> None:
        path = self._spool(heat.outcome.match)
        with disk_trouble():
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(msgspec.msgpack.encode(heat))

    def left_over(self) -> list[Outcome]:
        """The heats that an earlier server did not finish with, oldest first."""
        outcomes = []
        with disk_trouble():
            for path in self.folder.glob("spool/*.heat"):
                try:
                    outcomes.append(msgspec.msgpack.decode(path.read_bytes(), type=Spooled).outcome)
                except msgspec.ValidationError:
                    log.warning("%s is from a newer release, and was left as it is", path)
                except msgspec.DecodeError:
                    # It was cut short, so nobody had been told its result.
                    path.unlink()
        return sorted(outcomes, key=lambda outcome: outcome.ended)

    def pack(self, match: str, number: int) -> int:
        """The size of the recording, or 0 if there is none. This is slow: it is the worker's."""
        spool, path = self._spool(match), self.path(number)
        with disk_trouble():
            heat = msgspec.msgpack.decode(spool.read_bytes(), type=Spooled)
            if heat.journal is None:
                return 0
            data = pack(heat.header, Journal.from_bytes(heat.journal), _with_rests)
            with (draft := spool.with_suffix(".part")).open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            path.parent.mkdir(exist_ok=True)
            draft.replace(path)
        return len(data)

    def unspool(self, match: str) -> None:
        with suppress(OSError):
            self._spool(match).unlink()

    def text(self, number: int) -> str:
        """In base64."""
        try:
            return b64encode(self.path(number).read_bytes()).decode()
        except OSError:
            raise Refusal("no_match", "This heat's recording is not kept.") from None

    def delete(self, number: int) -> None:
        # Windows cannot delete a file that somebody has open, and that must not stop the ladder.
        with suppress(OSError):
            self.path(number).unlink()

    def _spool(self, match: str) -> Path:
        return self.folder / "spool" / f"{match}.heat"

    def path(self, number: int) -> Path:
        return self.folder / "recordings" / f"heat-{number:06}{SUFFIX}"


def _with_rests(records: Iterable[Record]) -> Iterator[Record]:
    """Gives the core up often.

    A full ladder packs all the time. However low its priority, the system lets it keep a core for
    some milliseconds at a time, for which the server or a player then waits.
    """
    rests_at = time.monotonic() + _WORK_SECONDS
    for record in records:
        yield record
        if time.monotonic() > rests_at:
            time.sleep(_REST_SECONDS)
            rests_at = time.monotonic() + _WORK_SECONDS
