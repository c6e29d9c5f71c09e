"""Has the class's marker stand in for the students whose kept bots are to play."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import inf
from random import Random

from diamondmine.protocol import ladder as shapes
from diamondmine.protocol.errors import MineError, Refusal
from diamondmine.server.classroom.kept import KeptBots
from diamondmine.server.classroom.orders import Report, Workload
from diamondmine.server.classroom.register import Upload
from diamondmine.server.ladder.queue import Queue
from diamondmine.server.ladder.rota import next_heat
from diamondmine.server.ladder.store import Store
from diamondmine.server.matches.jobs import Worker
from diamondmine.server.timing import Alarm, Clock
from diamondmine.server.tokens import new_secret, same

log = logging.getLogger(__name__)

# For so long a heat waits for one of its bots that is still being built.
GATHERING_SECONDS = 20
# A student who plays in person is between two heats for less than this.
IN_PERSON_SECONDS = 60
TROUBLE_PAUSE_SECONDS = 10
_LOOK_SECONDS = 1
_WITHDRAWN = Refusal("forbidden", "This kept bot's turn is over.")

# It passes a version and a key to the marker, and returns whether it could.
Sender = Callable[[Upload, str], bool]


@dataclass
class _Turn:
    """An order on which the marker has not reported yet."""

    upload: Upload
    key: str
    since: float
    has_queued: bool = False
    is_withdrawn: bool = False


class StandIns:
    """Only one heat at a time has kept bots in it, however many there are."""

    def __init__(
        self,
        clock: Clock,
        queue: Queue,
        store: Store,
        heat_size: int,
        bots: KeptBots,
        disk: Worker,
        send: Sender,
        now: Callable[[], float] = time.time,
    ) -> None:
        """`disk` is the class's own thread."""
        self._clock = clock
        self._queue = queue
        self._store = store
        self._heat_size = heat_size
        self.bots = bots
        self._disk = disk
        self._send = send
        self._now = now
        self._chance = Random()
        # None while there is no marker.
        self._workload: Workload | None = None
        self._marked_until = -inf
        self._lost_at = -inf
        self._paused_until = -inf
        # By student.
        self._turns: dict[str, _Turn] = {}
        self._seen_at: dict[str, float] = {}
        self._next_look = Alarm(clock, self.look)

    @property
    def problem(self) -> str | None:
        """Why no kept bot can play on this server."""
        return self._workload.problem if self._workload else None

    def document(self, student: str) -> shapes.KeptBot | None:
        if (bot := self.bots.by_student.get(student)) is None:
            return None
        turn = self._turns.get(student)
        is_called = turn is not None and turn.upload.id == bot.upload.id
        ticket, _ = self._queue.playing.get(self._entrant(student), (None, None))
        is_playing = is_called and ticket is not None and ticket.is_kept
        return {
            "version": bot.version,
            "at": bot.upload.at.isoformat(),
            "state": "resting" if bot.is_resting else "playing" if is_playing else "waiting",
            "heats": bot.heats,
            "why": self.problem or bot.why,
        }

    # What the ladder asks and tells

    def student_of(self, key: str) -> str | None:
        """Returns the id of the student for whom this key stands in."""
        turns = (turn for turn in self._turns.values() if not turn.is_withdrawn)
        return next((turn.upload.sender_id for turn in turns if same(key, turn.key)), None)

    def has_queued(self, student: str, is_kept: bool) -> None:
        if is_kept:
            self._turns[student].has_queued = True
        else:
            self._seen_at[student] = self._clock.seconds()
            self._withdraw(student)

    def may_begin(self) -> bool:
        """Whether the stand-ins who wait may be put in a heat now."""
        is_playing = any(ticket.is_kept for ticket, _ in self._queue.playing.values())
        return self._is_quiet and not is_playing and not self._is_gathering()

    def excuses(self, since: float, is_slow: bool) -> bool:
        """Whether the marker may have caused a kept bot's forfeit, by dying or by marking."""
        return self._lost_at >= since or (is_slow and self._has_marked_since(since))

    def _has_marked_since(self, moment: float) -> bool:
        is_marking = self._workload is not None and not self._workload.is_idle
        return is_marking or self._marked_until > moment

    def take_off(self, student: str) -> None:
        self._disk(partial(self.bots.take_off, student), self._stored)

    def close(self) -> None:
        self._workload = None
        self._next_look.cancel()

    # What the marker tells

    def hear(self, news: Report | Workload) -> None:
        if isinstance(news, Report):
            return self._take_report(news)
        if news.problem and not self._workload:
            log.warning("ladder: %s", news.problem)
        if self._workload and not self._workload.is_idle:
            self._marked_until = self._clock.seconds()
        self._workload = news
        self.look()

    def lose_the_marker(self) -> None:
        for student in self._turns:
            self._withdraw(student)
        self._turns.clear()
        self._lost_at = self._clock.seconds()
        self.close()

    def _take_report(self, report: Report) -> None:
        turn = next((it for it in self._turns.values() if it.upload.id == report.upload), None)
        if turn is None:
            return

        def noted(outcome: Callable[[], None]) -> None:
            if self._turns.get(turn.upload.sender_id) is turn:
                del self._turns[turn.upload.sender_id]
            self._stored(outcome)

        if report.outcome == "skipped" and not turn.is_withdrawn:
            log.warning("ladder: a kept bot could not play: %s", report.why)
            self._paused_until = self._clock.seconds() + TROUBLE_PAUSE_SECONDS
        is_excused = report.outcome == "slow" and self._has_marked_since(turn.since)
        if is_excused or report.outcome == "skipped":
            noted(lambda: None)
        else:
            self._disk(partial(self.bots.note, turn.upload, report, self._now()), noted)

    def _stored(self, outcome: Callable[[], None]) -> None:
        try:
            outcome()
        except MineError as error:
            log.error("class: %s", error)
        self.look()

    # Whose turn it is

    def look(self) -> None:
        """Withdraws the versions that are kept no more, and calls the next heat's bots."""
        if self._workload is None or self.problem:
            return
        self._next_look.set(_LOOK_SECONDS)
        kept, now = self.bots.by_student, self._clock.seconds()
        for student, turn in self._turns.items():
            if student not in kept or kept[student].upload.id != turn.upload.id:
                self._withdraw(student)
        self._seen_at = {
            student: now if self._is_in_person(student) else at
            for student, at in self._seen_at.items()
            if now - at < IN_PERSON_SECONDS
        }
        is_under_way = any(it.has_queued and not it.is_withdrawn for it in self._turns.values())
        is_held_up = is_under_way or self._is_gathering() or now < self._paused_until
        if self._is_quiet and not is_held_up:
            self._call_a_heat()

    def _call_a_heat(self) -> None:
        # Builds that are slow keep their places, so there is room for two heats' worth.
        room = min(self._heat_size, 2 * self._heat_size - len(self._turns))
        away = self._turns.keys() | self._seen_at.keys()
        free = [bot for student, bot in self.bots.by_student.items() if student not in away]
        ratings = {id: one.rating.mu for id, one in self._store.entrants.by_student.items()}
        for bot in next_heat(free, ratings, self._heat_size, self._now(), self._chance)[:room]:
            turn = _Turn(bot.upload, new_secret(), self._clock.seconds())
            if self._send(turn.upload, turn.key):
                self._turns[bot.student] = turn

    @property
    def _is_quiet(self) -> bool:
        return self._workload is not None and self._workload.is_quiet

    def _is_gathering(self) -> bool:
        now = self._clock.seconds()
        coming = (it for it in self._turns.values() if not (it.has_queued or it.is_withdrawn))
        return any(now - turn.since < GATHERING_SECONDS for turn in coming)

    def _is_in_person(self, student: str) -> bool:
        entrant = self._entrant(student)
        places = self._queue.waiting.get(entrant), self._queue.playing.get(entrant)
        return any(place and not place[0].is_kept for place in places)

    def _withdraw(self, student: str) -> None:
        """Its key opens the queue no more. A heat that it is in goes on."""
        if turn := self._turns.get(student):
            turn.is_withdrawn = True
        waiting = self._queue.waiting.get(entrant := self._entrant(student))
        if waiting and waiting[0].is_kept:
            self._queue.answer(entrant, _WITHDRAWN.reply())

    def _entrant(self, student: str) -> int:
        """Returns its number, or one that nobody has if the student is not on the board."""
        entrant = self._store.entrants.by_student.get(student)
        return entrant.id if entrant else 0
