"""The marker's side of a check: it plays the public parts, and keeps nothing but its answer."""

import io
import threading
import time
import traceback
from base64 import b64encode
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError
from pathlib import Path
from typing import NamedTuple

import msgspec

from diamondmine.arena.classroom.backlog import Backlog
from diamondmine.arena.classroom.explaining import explained, mistake_in
from diamondmine.arena.classroom.order import may_begin_a_check
from diamondmine.arena.classroom.points import entrant_of, machine_trouble, public_parts
from diamondmine.arena.contest.plan import Plan
from diamondmine.arena.hand_ins.archives import Unreadable
from diamondmine.arena.hand_ins.packing import unzipped
from diamondmine.arena.marking.builds import HandIn
from diamondmine.arena.marking.games import Game
from diamondmine.arena.marking.marker import Witness, mark
from diamondmine.arena.marking.marks import Earned
from diamondmine.arena.marking.scores import Score
from diamondmine.protocol.checks import CheckedPart, CheckedPoints
from diamondmine.protocol.errors import MineError
from diamondmine.protocol.text import plain
from diamondmine.server.assignments.parts import Fixture
from diamondmine.server.classroom.checks import (
    CHECKS,
    Answer,
    Asked,
    answer_file,
    answer_to,
    unanswered,
)
from diamondmine.server.classroom.published import News, read_record
from diamondmine.server.games.terms import TEAM
from diamondmine.system.files import make_folder, write_file
from diamondmine.system.workers import Share, Workers

_MOST_RECORDING_BYTES = 2**19
_REST_SECONDS = 3


class _Waiting(NamedTuple):
    asked_at: float
    check: str
    assignment: str


class Checker:
    """Finds the checks that have no answer, and plays each in a thread."""

    def __init__(
        self, folder: Path, workers: Workers, width: int, say: Callable[[News], None]
    ) -> None:
        self._folder = folder / CHECKS
        self._workers = workers
        self._width = width
        self._say = say
        # By each student's file: how it last was, and its check if that has not begun.
        self._stamps: dict[Path, object] = {}
        self._waiting: dict[Path, _Waiting] = {}
        # Each check's file, and when it began. Its own thread takes it out.
        self.running: dict[str, tuple[Path, float]] = {}

    def begin_some(self, backlogs: Mapping[str, Backlog], wake: Callable[[], None]) -> None:
        """Begins the oldest for which there is room. `wake` is called when one has ended."""
        self._catch_up()
        for question, waiting in sorted(self._waiting.items(), key=lambda item: item[1]):
            now = time.monotonic()
            running = [(file == question, now - began) for file, began in [*self.running.values()]]
            if may_begin_a_check(running, self._width):
                del self._waiting[question]
                self.running[waiting.check] = question, now
                given = question, waiting, backlogs.get(waiting.assignment), wake
                threading.Thread(target=self._play, args=given, daemon=True).start()

    def _catch_up(self) -> None:
        for question in self._folder.glob("*.json"):
            found = question.stat()
            stamp = found.st_ino, found.st_mtime_ns
            if self._stamps.get(question) == stamp:
                continue
            self._stamps[question] = stamp
            asked = read_record(question, Asked)
            if asked is None or asked.check in self.running:
                continue
            if answer_to(asked, question)["state"] == "waiting":
                self._waiting[question] = _Waiting(found.st_mtime, asked.check, asked.assignment)

    def _play(
        self, question: Path, waiting: _Waiting, backlog: Backlog | None, wake: Callable[[], None]
    ) -> None:
        try:
            answer_check(question, waiting.check, backlog, Share(self._workers, 1))
        except CancelledError:
            pass
        except MineError:
            # The disk may be full, which passes.
            time.sleep(_REST_SECONDS)
        del self.running[waiting.check]
        # So that it is found again, if it still has no answer.
        self._stamps.pop(question, None)
        self._say(News(waiting.assignment, check=waiting.check))
        wake()


def answer_check(question: Path, check: str, backlog: Backlog | None, workers: Workers) -> None:
    """Raises CancelledError once the student has asked for another, and MineError."""
    witness = _Recorder(question, check)
    points: CheckedPoints = {**unanswered(check), "state": "stalled"}
    try:
        if backlog:
            points = _points(backlog.plan(backlog.posted), witness.current(), witness, workers)
    except CancelledError:
        raise
    except Exception:
        # The student is told to try again, and only the server's log says why.
        traceback.print_exc()
    witness.current()
    make_folder(answer_file(question).parent)
    write_file(answer_file(question), msgspec.json.encode(Answer(points)), overwrite=True)


class _Recorder(Witness):
    """Keeps the recordings, and ends a check that nobody is waiting for any more."""

    def __init__(self, question: Path, check: str) -> None:
        self._question = question
        self._check = check
        self.recordings: dict[Fixture, bytes] = {}

    def current(self) -> Asked:
        """Returns the check, if it is still the student's latest. Raises CancelledError."""
        asked = read_record(self._question, Asked)
        if asked is None or asked.check != self._check:
            raise CancelledError
        return asked

    def hear_game(
        self, fixture: Fixture, game: Game, score: Score, recording: bytes | None
    ) -> None:
        self.current()
        if recording and len(recording) <= _MOST_RECORDING_BYTES:
            self.recordings[fixture] = recording


def _points(plan: Plan, asked: Asked, witness: _Recorder, workers: Workers) -> CheckedPoints:
    try:
        files = unzipped(io.BytesIO(asked.zip)).files
        hand_in = HandIn(files, TEAM, entrant_of(plan, asked.student, TEAM).start)
    except Unreadable as error:
        hand_in = HandIn({}, problem=f"It cannot be read: {error.cause}.")
    marked = mark(public_parts(plan), hand_in, witness, workers)
    if trouble := machine_trouble(marked):
        raise MineError(trouble)
    return {
        "check": asked.check,
        "state": "marked",
        "points": marked.mark,
        "parts": [_part(one, witness.recordings.get(one.worst)) for one in marked.parts],
        "mistake": mistake_in(marked.unplayed) if marked.unplayed else None,
    }


def _part(one: Earned, recording: bytes | None) -> CheckedPart:
    return {
        "name": one.part.name,
        "points": None if one.points is None else plain(one.points),
        "out_of": plain(one.part.points),
        **explained(one),
        "recording": b64encode(recording).decode() if recording and not one.is_full else None,
    }
