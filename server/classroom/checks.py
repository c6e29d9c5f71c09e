"""A check: the marker's points for a bot's public parts, which is no hand-in and no version.

Each student has one file that asks, which the server writes, and one that answers, which the
marker writes. So only their latest check is kept, and either process can be killed at any moment.
"""

from datetime import datetime, timedelta
from pathlib import Path

import msgspec

from diamondmine.protocol.checks import CheckedPoints
from diamondmine.protocol.errors import Refusal
from diamondmine.server.classroom.classroom import check_zip
from diamondmine.server.classroom.posted import Posted
from diamondmine.server.classroom.published import file_stem, read_record
from diamondmine.server.classroom.register import Register, Student
from diamondmine.server.tokens import new_secret
from diamondmine.system.files import make_folder, write_file

# No assignment's name begins with a dot.
CHECKS = ".checks"

_HOUR = timedelta(hours=1)


class Asked(msgspec.Struct, frozen=True):
    """A student's latest check."""

    check: str
    student: str
    assignment: str
    edition: str
    zip: bytes
    # Of this one, and of the student's others in the hour before it.
    times: list[datetime]


class Answer(msgspec.Struct):
    """What the marker found in it."""

    points: CheckedPoints


def question_file(folder: Path, student_id: str) -> Path:
    return folder / CHECKS / f"{file_stem(student_id)}.json"


def answer_file(question: Path) -> Path:
    return question.parents[1] / ".marker" / CHECKS / question.name


def unanswered(check: str) -> CheckedPoints:
    return {"check": check, "state": "waiting", "points": None, "parts": [], "mistake": None}


def answer_to(asked: Asked, question: Path) -> CheckedPoints:
    """Returns what the marker has found, which may be nothing yet."""
    answer = read_record(answer_file(question), Answer)
    if answer and answer.points["check"] == asked.check:
        return answer.points
    return unanswered(asked.check)


class Checks:
    """The server's side. Its methods are for the class's own thread, and raise MineError."""

    def __init__(self, register: Register, most_an_hour: int) -> None:
        self._register = register
        self._most_an_hour = most_an_hour

    def latest(self, student: Student) -> CheckedPoints:
        question = question_file(self._register.folder, student.id)
        if (asked := read_record(question, Asked)) is None:
            raise Refusal("no_version", "Nothing has been sent to be checked.")
        return answer_to(asked, question)

    def ask(self, posted: Posted, student: Student, now: datetime, data: bytes) -> CheckedPoints:
        """Puts a zip in place of the student's last. The same zip again is the same check."""
        if posted.problem:
            raise Refusal("bad_state", "This assignment cannot be marked now. Tell your teacher.")
        check_zip(data)
        question = question_file(self._register.folder, student.id)
        last = read_record(question, Asked)
        work = posted.name, posted.edition, data
        is_the_same = last and (last.assignment, last.edition, last.zip) == work
        if last and is_the_same and (known := answer_to(last, question))["state"] != "stalled":
            return known
        times = [at for at in (last.times if last else ()) if now - at < _HOUR]
        self._check_rate(student, now, times)
        asked = Asked(new_secret(), student.id, *work, [*times, now])
        make_folder(question.parent)
        write_file(question, msgspec.json.encode(asked), overwrite=True)
        return unanswered(asked.check)

    def _check_rate(self, student: Student, now: datetime, checks: list[datetime]) -> None:
        """Hand-ins leave less room for checks, but no check can keep a hand-in out."""
        sent = (upload.at for upload in self._register.sent_by(student))
        recent = sorted([*checks, *(at for at in sent if now - at < _HOUR)], reverse=True)
        if len(recent) >= self._most_an_hour:
            oldest = min(recent[: self._most_an_hour], default=now)
            minutes = (oldest + _HOUR - now) // timedelta(minutes=1) + 1
            rate = f"You may check or hand in {self._most_an_hour} times an hour"
            raise Refusal("limit", f"{rate}. Check again in {minutes} min.")
