"""Takes each finished heat to the disk: spools it, rates it, and packs its recording.

Only the spooling is done on the reactor. If the disk fails, the heats wait here in their order.
"""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from diamondmine.server.ladder.database import DiskTrouble
from diamondmine.server.ladder.outcome import Outcome
from diamondmine.server.ladder.recordings import Recordings, Spooled
from diamondmine.server.ladder.store import Store
from diamondmine.server.matches.jobs import Worker
from diamondmine.server.timing import Alarm, Clock

log = logging.getLogger(__name__)

RETRY_SECONDS = 5


class RatingQueue:
    def __init__(
        self,
        folder: Path,
        quota: float,
        clock: Clock,
        disk: Worker,
        packer: Worker,
        changed: Callable[[], None],
    ) -> None:
        """Whatever uses the store's database goes through `disk`, which does one job at a time."""
        self.store, self.recordings = Store(folder), Recordings(folder)
        self._quota, self._disk, self._packer, self._changed = quota, disk, packer, changed
        # Why rating is paused.
        self.notice: str | None = None
        # By match. A heat is whole here if it could not be spooled.
        self.unrated: dict[str, Outcome | Spooled] = {
            outcome.match: outcome for outcome in self.recordings.left_over()
        }
        self.unpacked: dict[str, int] = {}
        self._is_rating = self._is_packing = False
        self._retry = Alarm(clock, self._go_on)
        self._retry.set(0)

    def enter(self, heat: Spooled) -> None:
        self.unrated[heat.outcome.match] = heat
        with suppress(DiskTrouble):
            self.recordings.spool(heat)
            self.unrated[heat.outcome.match] = heat.outcome
        self._go_on()

    def save(self) -> None:
        """The server is stopping: a last try for the heats that are only in memory."""
        for heat in [heat for heat in self.unrated.values() if isinstance(heat, Spooled)]:
            try:
                self.recordings.spool(heat)
            except DiskTrouble as trouble:
                places = ", ".join(f"{f.place}. {f.team!r}" for f in heat.outcome.finishes)
                log.error("%s is lost. %s Its places were %s", heat.outcome.match, trouble, places)

    def hurry(self, match: str) -> None:
        """Somebody waits for this recording."""
        if match in self.unpacked:
            self.unpacked = {match: self.unpacked[match]} | self.unpacked

    def _go_on(self) -> None:
        if self._retry.is_set and self.notice:
            return
        if self.unrated and not self._is_rating:
            self._is_rating = True
            match, heat = next(iter(self.unrated.items()))
            self._disk(partial(self._rate, heat), partial(self._rated, match))
        if self.unpacked and not self._is_packing and not (self._retry.is_set and self.notice):
            self._is_packing = True
            match, number = next(iter(self.unpacked.items()))
            pack = partial(self.recordings.pack, match, number) if self._quota else int
            self._packer(pack, partial(self._packed, match, number))

    def _rate(self, heat: Outcome | Spooled) -> int | None:
        if isinstance(heat, Spooled):
            self.recordings.spool(heat)
            heat = heat.outcome
        if (number := self.store.rate(heat, bool(self._quota))) is None:
            self.recordings.unspool(heat.match)
        return number

    def _rated(self, match: str, number: Callable[[], int | None]) -> None:
        self._is_rating = False
        try:
            if heat := number():
                self.unpacked[match] = heat
        except DiskTrouble as trouble:
            return self._pause(trouble)
        except Exception:
            # It stays in the spool, and the next start tries it again.
            log.exception("%s: could not be rated", match)
        del self.unrated[match]
        self._done()

    def _packed(self, match: str, number: int, size: Callable[[], int]) -> None:
        try:
            kept = size()
        except DiskTrouble as trouble:
            self._is_packing = False
            return self._pause(trouble)
        except Exception:
            log.exception("%s: its recording could not be packed", match)
            kept = 0

        def count() -> None:
            self.store.count_recording(number, kept, self._quota, self.recordings.delete)
            self.recordings.unspool(match)

        self._disk(count, partial(self._counted, match))

    def _counted(self, match: str, outcome: Callable[[], Any]) -> None:
        self._is_packing = False
        try:
            outcome()
        except DiskTrouble as trouble:
            return self._pause(trouble)
        except Exception:
            log.exception("%s: its recording could not be counted", match)
        del self.unpacked[match]
        self._done()

    def _done(self) -> None:
        if self.notice and not (self.unrated or self.unpacked):
            self.notice = None
            log.info("the ladder's disk works again, and rating goes on")
        self._changed()
        self._go_on()

    def _pause(self, trouble: DiskTrouble) -> None:
        if not self.notice:
            log.warning("rating is paused. %s", trouble)
        self.notice = f"Rating is paused. {trouble} It goes on by itself once that is mended."
        self._retry.set(RETRY_SECONDS)
        self._changed()
