"""What a student and a teacher are shown of a class. These read the disk, and change nothing."""

import logging
from base64 import b64encode
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from diamondmine.protocol.classroom import (
    Delivery,
    FinalMark,
    HandedIn,
    Homework,
    MarkSheet,
    OwnWork,
    Progress,
)
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.text import plain, printable
from diamondmine.server.assignments.entries import days_late
from diamondmine.server.classroom.classroom import Classroom
from diamondmine.server.classroom.posted import RESULTS, Posted, time_text
from diamondmine.server.classroom.published import (
    News,
    OwnMark,
    Points,
    Published,
    Table,
    page_of,
    read_record,
)
from diamondmine.server.classroom.register import Student, Upload, by_author

log = logging.getLogger(__name__)

_NOT_YET = Refusal("bad_state", "That has not been marked yet. Try again in a moment.")


@dataclass
class Marking:
    """What the marker has said of its work. The reactor writes it, and any thread may read it."""

    # For each hand-in that is being marked, by its id.
    parts_played: dict[int, int] = field(default_factory=dict)
    # By the assignment, and then by the hand-in's id, or by None for the marks.
    troubles: dict[str, dict[int | None, str]] = field(default_factory=dict)

    def hear(self, news: News) -> None:
        if news.assignment is None:
            self.parts_played.clear()
            self.troubles.clear()
            return
        troubles = self.troubles.setdefault(news.assignment, {})
        if news.upload is not None and news.parts_played is not None:
            self.parts_played[news.upload] = news.parts_played
            return
        self.parts_played.pop(news.upload or 0, None)
        if news.trouble is None:
            troubles.pop(news.upload, None)
            return
        if news.trouble not in troubles.values():
            log.warning(
                "class: %r cannot be marked now: %s", news.assignment, printable(news.trouble)
            )
        troubles[news.upload] = news.trouble

    def problem(self, posted: Posted) -> str | None:
        troubles = [*self.troubles.get(posted.name, {}).values()]
        return posted.problem or next(iter(troubles), None)

    def is_stalled(self, posted: Posted, upload: Upload) -> bool:
        return bool(posted.problem) or upload.id in self.troubles.get(posted.name, {})


class Desk:
    """One student's work on one assignment. Only the teacher sees hidden parts before time."""

    def __init__(
        self,
        room: Classroom,
        marking: Marking,
        posted: Posted,
        student: Student,
        now: datetime,
        is_teacher: bool,
    ) -> None:
        self._marking = marking
        self._posted = posted
        self._student = student
        self._is_teacher = is_teacher
        self._is_open = posted.is_open(student, now)
        self._published = Published(posted.folder)
        self.uploads = room.register.uploads(posted.name, student.id)

    def work(self) -> OwnWork:
        posted, student = self._posted, self._student
        return {
            **posted.document(),
            "student": (posted.roster.with_id(student.id) or student).document(),
            "due": time_text(posted.due(student)),
            "extension": posted.extension(student) is not None,
            "open": self._is_open,
            "released": not self._is_open,
            "versions": [self.version(number + 1) for number in range(len(self.uploads))],
            "marks": self._final_mark(),
        }

    def upload(self, number: int) -> Upload:
        """Raises Refusal."""
        if not 1 <= number <= len(self.uploads):
            raise Refusal("no_version", f"There is no version {number}.")
        return self.uploads[number - 1]

    def version(self, number: int) -> HandedIn:
        posted, upload = self._posted, self.upload(number)
        days = days_late(upload.at, posted.due(self._student))
        played = self._marking.parts_played.get(upload.id)
        version: HandedIn = {
            "version": number,
            "at": upload.at.isoformat(),
            "by": upload.sender,
            "bytes": upload.bytes,
            "late": days > 0,
            "penalty": plain(days * posted.settings.late_penalty),
            "state": "waiting" if played is None else "marking",
            "parts_played": played or 0,
            "mark": None,
            "out_of": plain(sum(part.points for part in posted.parts if not part.hidden)),
            "parts": [],
            "problem": None,
            "doubts": [],
        }
        points = read_record(self._published.points(upload), Points)
        if points and points.edition == posted.edition:
            version["state"] = "marked"
            version["parts_played"] = len(points.parts)
            version["mark"] = None if points.mark is None else plain(points.mark)
            version["parts"] = points.parts
            version["problem"] = points.problem
            version["doubts"] = points.doubts
        elif self._marking.is_stalled(posted, upload):
            version["state"] = "stalled"
        return version

    def source(self, number: int) -> bytes:
        """Returns a version's files, in JSON. Raises Refusal."""
        return _read(self._published.source(self.upload(number)))

    def page(self, number: int | None) -> bytes:
        """Returns the page of a version, or of the final mark. Raises Refusal."""
        if number is not None:
            return _read(page_of(self._published.points(self.upload(number))))
        if self._is_open and not self._is_teacher:
            raise Refusal("forbidden", "Your mark has not been released.")
        if not self._own_mark():
            raise _NOT_YET if self.uploads else Refusal("no_version", "Nothing was handed in.")
        return _read(page_of(self._published.mark(self._student)))

    def recording(self, game: int) -> str:
        """Returns that of one of the final mark's games, in base64. Raises Refusal."""
        own = self._own_mark()
        if not (own and game < len(own.recordings) and (file := own.recordings[game])):
            raise Refusal("no_version", "There is no recording of that game.")
        return b64encode(_read(self._posted.folder / RESULTS / file)).decode()

    def _own_mark(self) -> OwnMark | None:
        return current_mark(self._posted, self._student, self.uploads)

    def _final_mark(self) -> FinalMark | None:
        if (self._is_open and not self._is_teacher) or not (own := self._own_mark()):
            return None
        if not self._is_teacher:
            del own.mark["games"]
        return own.mark


def current_mark(posted: Posted, student: Student, uploads: list[Upload]) -> OwnMark | None:
    """Returns the published mark of the student who has these uploads, unless it is outdated."""
    own = read_record(Published(posted.folder).mark(student), OwnMark)
    return own if own and own.basis == posted.basis_of_mark(student, uploads) else None


def published_table(room: Classroom, posted: Posted, uploads: list[Upload]) -> tuple[Table, bool]:
    """Returns the standings of the assignment that has these uploads, and if they are current."""
    table = read_record(Published(posted.folder).table, Table) or Table()
    basis = posted.basis_of_table(room.roster, uploads[-1].id if uploads else 0)
    return table, table.basis == basis and not posted.problem


def for_the_teacher(marking: Marking, posted: Posted) -> Homework:
    return {**posted.document(), "problem": marking.problem(posted)}


def mark_sheet(
    room: Classroom, marking: Marking, posted: Posted, deliveries: dict[str, Delivery]
) -> MarkSheet:
    """Returns the teacher's table of an assignment."""
    uploads = room.register.uploads(posted.name)
    by_student = by_author(uploads)
    table, is_current = published_table(room, posted, uploads)
    return {
        **for_the_teacher(marking, posted),
        "students": [_progress(posted, one, by_student[one.id]) for one in posted.roster.students],
        "decisions": posted.decisions.all if posted.decisions else [],
        "current": is_current,
        "standings": table.standings,
        "remarks": table.remarks,
        "csv": table.csv,
        "deliveries": deliveries,
    }


def _progress(posted: Posted, student: Student, uploads: list[Upload]) -> Progress:
    return {
        **student.document(),
        "versions": len(uploads),
        "handed_in": uploads[-1].at.isoformat() if uploads else None,
        "extension": time_text(posted.extension(student)),
    }


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except FileNotFoundError:
        raise _NOT_YET from None
