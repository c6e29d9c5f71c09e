"""Sends an assignment's marks to the site, and tries again until each has arrived."""

import logging
from collections.abc import Callable
from datetime import datetime
from functools import partial

from twisted.internet.defer import Deferred

from diamondmine.protocol.errors import MineError, Refusal
from diamondmine.protocol.text import printable
from diamondmine.server.classroom.classroom import Classroom
from diamondmine.server.lti.awaiting import outcome_of
from diamondmine.server.lti.platform import Gradebook, ScoreRefused
from diamondmine.server.lti.records import Outcome, Records, Score
from diamondmine.server.lti.scores import unsent, update_scores
from diamondmine.server.lti.settings import Settings, read_settings
from diamondmine.server.matches.jobs import Worker
from diamondmine.server.timing import Alarm, Clock

log = logging.getLogger(__name__)

# Moodle refuses a second score within the same second.
SOON_SECONDS = 1
LONGEST_SECONDS = 300


class Sender:
    """Keeps one assignment's columns up to date, with one request to the site at a time."""

    def __init__(
        self,
        assignment: str,
        room: Classroom,
        disk: Worker,
        gradebook: Gradebook,
        clock: Clock,
        now: Callable[[], datetime],
    ) -> None:
        self._assignment = assignment
        self._room = room
        self._disk = disk
        self._gradebook = gradebook
        self._now = now
        self._alarm = Alarm(clock, lambda: Deferred.fromCoroutine(self._run()))
        self._is_running = False
        self._is_outdated = False
        self._retry_seconds: float = SOON_SECONDS
        self._has_warned = False

    def wake(self) -> None:
        """Has it look at the marks again soon, since one may have changed."""
        if not (self._is_running or self._is_outdated):
            self._alarm.set(SOON_SECONDS)
        self._is_outdated = True
        self._retry_seconds = SOON_SECONDS

    async def _run(self) -> None:
        self._is_running = True
        self._is_outdated = False
        wait: float = LONGEST_SECONDS
        try:
            settings = read_settings(self._room.folder)
            scores, wait = await outcome_of(self._disk, partial(self._look, settings))
            trouble = await self._send(settings, scores)
        except (MineError, OSError) as error:
            trouble = str(error)
        except Exception:
            log.exception("class: sending marks to the site failed")
            trouble = "a fault in the server"
        if trouble:
            self._retry_seconds = min(2 * self._retry_seconds, LONGEST_SECONDS)
            wait = min(wait, self._retry_seconds)
        if trouble and not self._has_warned:
            words = "class: a mark of %r has not reached the site, and will be tried again: %s"
            log.warning(words, self._assignment, printable(trouble))
        self._has_warned = bool(trouble)
        self._is_running = False
        self._alarm.set(SOON_SECONDS if self._is_outdated else wait)

    def _look(self, settings: Settings) -> tuple[list[Score], float]:
        """Returns what is to be sent, and the seconds until an extension's end may add to that."""
        now = self._now()
        try:
            posted = self._room.assignment(self._assignment)
        except Refusal:
            return [], LONGEST_SECONDS
        ends = filter(None, map(posted.extension, self._room.roster.students))
        waits = [(end - now).total_seconds() + SOON_SECONDS for end in ends if end >= now]
        progress = update_scores(self._room, Records(self._room.register, settings), posted, now)
        return unsent(progress), min([*waits, LONGEST_SECONDS])

    async def _send(self, settings: Settings, scores: list[Score]) -> str | None:
        """Posts the scores until they are outdated. Returns the last thing that went wrong."""
        trouble = None
        for index, score in enumerate(scores):
            if self._is_outdated:
                break
            try:
                await self._gradebook.post(settings, score)
            except ScoreRefused as error:
                trouble = str(error)
                await self._note(settings, [score], "gone" if error.is_gone else "failed", trouble)
            except MineError as error:
                await self._note(settings, scores[index:], "failed", str(error))
                return str(error)
            else:
                await self._note(settings, [score], "arrived", None)
        return trouble

    async def _note(
        self, settings: Settings, scores: list[Score], outcome: Outcome, why: str | None
    ) -> None:
        records = Records(self._room.register, settings)
        await outcome_of(self._disk, partial(records.set_outcome, scores, outcome, why))
