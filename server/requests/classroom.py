"""A class's requests: who may ask, and which of them wait for the disk or for the marker."""

import logging
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Any

import msgspec

from diamondmine.protocol import requests
from diamondmine.protocol.errors import MineError, Refusal
from diamondmine.protocol.replies import Message
from diamondmine.protocol.requests import OwnRequest, Request, TeachersRequest
from diamondmine.server.classroom.checks import Checks
from diamondmine.server.classroom.classroom import Classroom
from diamondmine.server.classroom.published import News
from diamondmine.server.classroom.register import Student
from diamondmine.server.classroom.sheets import read_sheet
from diamondmine.server.classroom.views import Desk, Marking, for_the_teacher, mark_sheet
from diamondmine.server.matches.jobs import Worker
from diamondmine.server.matches.lobby import Lobby
from diamondmine.server.requests.connection import Connection
from diamondmine.server.requests.ops import Handler
from diamondmine.server.requests.waiting import Waiting

if TYPE_CHECKING:
    from diamondmine.server.lti.course import Course

log = logging.getLogger(__name__)

# One thread serves the whole class, so no student may fill its queue.
_MOST_AT_ONCE = 8
_NO_SUCH_KEY = Refusal("forbidden", "No student has this key. Your teacher can give you a new one.")
_DISK_TROUBLE = Refusal(
    "limit", "The server cannot use its disk, so nothing was kept. Try again, and tell the teacher."
)

# It serves a page for a while in place of the asker's last, and returns its path.
Lender = Callable[[Hashable, bytes], str]
Fields = Mapping[str, Any]


def wall_clock() -> datetime:
    """Returns the time to the second, so that a hand-in in the second that it is due is on time."""
    return datetime.now(UTC).replace(microsecond=0)


class ClassOps:
    def __init__(
        self,
        lobby: Lobby,
        room: Classroom,
        disk: Worker,
        lend: Lender,
        wake: Callable[[], None],
        course: "Course | None" = None,
        now: Callable[[], datetime] = wall_clock,
    ) -> None:
        """`disk` does one job at a time, in this process. `wake` tells the marker of a change."""
        self._lobby = lobby
        self._room = room
        self._disk = disk
        self._lend = lend
        self._wake = wake
        self._course = course
        self._now = now
        self._marking = Marking()
        self._checks = Checks(room.register, lobby.limits.hand_ins_an_hour)
        self._waiting = Waiting(lobby.clock)
        self._at_once = Counter[str]()
        if course:
            course.on_enrolment = self._tell_of_a_change

    def handlers(self) -> dict[type[Request], Handler]:
        teachers: dict[type[Request], Handler] = {
            requests.Roster: self._roster,
            requests.NewKey: self._new_key,
            requests.Marks: self._marks,
            requests.Replay: self._replay,
            requests.Decide: self._decide,
            requests.Release: self._release,
        }
        return {
            requests.Class: self._class,
            requests.HandIn: self._hand_in,
            requests.Check: self._check,
            requests.Checked: self._checked,
            requests.Work: self._work,
            requests.Version: self._version,
            requests.Source: self._source,
            requests.Download: self._download,
            requests.Feedback: self._feedback,
            **{kind: partial(self._for_the_teacher, op) for kind, op in teachers.items()},
        }

    def hear(self, news: News) -> None:
        """Takes a line from the marker."""
        if news.check:
            return self._waiting.tell(news.check)
        self._marking.hear(news)
        self._waiting.tell(news.assignment if news.upload is None else news.upload)
        if self._course and news.assignment and news.upload is None:
            self._course.marks_may_have_changed(news.assignment)

    # Who asks

    def _student(self, key: str) -> Student:
        if student := self._room.roster.with_key(key):
            return student
        raise _NO_SUCH_KEY

    def _require_teacher(self, token: str | None) -> None:
        """Lets the server's owner pass, and the course's instructors."""
        if not (self._course and self._course.instructors.knows(token)):
            self._lobby.require_owner(token)

    def _whose(self, request: OwnRequest | requests.AboutKept) -> Student:
        """Returns the student whose key it has, or whom the teacher names."""
        if request.key is None:
            self._require_teacher(request.token)
            return self._room.roster.named(request.name or "")
        if request.name is not None:
            raise Refusal("forbidden", "A key is for its own student's work. Leave name out.")
        return self._student(request.key)

    def _for_the_teacher(self, op: Handler, asker: Connection, request: TeachersRequest) -> None:
        self._require_teacher(request.token)
        op(asker, request)

    def _at_desk(
        self,
        asker: Connection,
        request: OwnRequest,
        work: Callable[[Desk], Fields],
        finish: Callable[[Fields], Fields | None] | None = None,
    ) -> None:
        """Answers a student about their own work, or the teacher about anyone's."""
        student = self._whose(request)
        is_teacher = request.key is None
        desk = partial(self._desk, request.assignment, student, self._now(), is_teacher)
        self._do(asker, None if is_teacher else student, lambda: work(desk()), finish)

    def _desk(self, assignment: str, student: Student, now: datetime, is_teacher: bool) -> Desk:
        posted = self._room.assignment(assignment)
        return Desk(self._room, self._marking, posted, student, now, is_teacher)

    def _do(
        self,
        asker: Connection,
        student: Student | None,
        work: Callable[[], Fields],
        finish: Callable[[Fields], Fields | None] | None = None,
    ) -> None:
        """Has the disk's thread make the reply. `finish` may change it, or hold it with None."""
        who = student.id if student else ""
        if student and self._at_once[who] >= _MOST_AT_ONCE:
            raise Refusal("limit", "Too many of your requests are waiting. Try again in a moment.")

        def done(outcome: Callable[[], Fields]) -> None:
            self._at_once[who] -= 1
            try:
                fields = finish(outcome()) if finish else outcome()
                if fields is not None:
                    asker.answer({"ok": True, **fields})
            except Refusal as refusal:
                asker.reject(refusal)
            except (MineError, OSError) as error:
                log.error("class: %s", error)
                asker.reject(_DISK_TROUBLE)
            except Exception as error:
                asker.reject(error)

        self._at_once[who] += 1
        asker.working = True
        self._disk(work, done)

    def _changed(self, fields: Fields) -> Fields:
        self._tell_of_a_change()
        return fields

    def _tell_of_a_change(self) -> None:
        self._wake()

    # A student's

    def _class(self, asker: Connection, request: requests.Class) -> None:
        room, now = self._room, self._now()

        def whole() -> Message:
            posted = *room.assignments(), *room.lost_assignments()
            return {
                "students": [student.document() for student in room.roster.students],
                "assignments": [for_the_teacher(self._marking, it) for it in posted],
                "site": self._course.document() if self._course else None,
            }

        def own(student: Student) -> Message:
            posted = room.for_students()
            desks = (Desk(room, self._marking, it, student, now, False) for it in posted)
            return {"student": student.document(), "assignments": [it.work() for it in desks]}

        if request.key is None:
            self._require_teacher(request.token)
            self._do(asker, None, whole)
        else:
            student = self._student(request.key)
            self._do(asker, student, partial(own, student))

    def _hand_in(self, asker: Connection, request: requests.HandIn) -> None:
        student, now = self._student(request.key), self._now()
        self._check_size(request.zip)

        def work() -> Fields:
            posted = self._room.assignment(request.assignment)
            self._room.hand_in(posted, student, now, request.zip)
            desk = Desk(self._room, self._marking, posted, student, now, False)
            log.info("class: %r handed in %r", student.name, posted.name)
            return desk.version(len(desk.uploads))

        self._do(asker, student, work, self._changed)

    def _check(self, asker: Connection, request: requests.Check) -> None:
        student, now = self._student(request.key), self._now()
        self._check_size(request.zip)

        def work() -> Fields:
            posted = self._room.assignment(request.assignment)
            return self._checks.ask(posted, student, now, request.zip)

        self._do(asker, student, work, self._changed)

    def _checked(self, asker: Connection, request: requests.Checked) -> None:
        student, since = self._student(request.key), self._waiting.moment()

        def finish(points: Fields) -> Fields | None:
            if not request.wait or points["state"] != "waiting":
                return points
            again = partial(self._checked, asker, msgspec.structs.replace(request, wait=False))
            self._waiting.hold(asker, points["check"], since, again)
            return None

        self._do(asker, student, partial(self._checks.latest, student), finish)

    def _check_size(self, data: bytes) -> None:
        if (size := len(data)) > (most := self._lobby.limits.hand_in_bytes):
            raise Refusal("limit", f"A hand-in may have {most:,} bytes, and this has {size:,}.")

    def _work(self, asker: Connection, request: requests.Work) -> None:
        self._at_desk(asker, request, Desk.work)

    def _version(self, asker: Connection, request: requests.Version) -> None:
        since = self._waiting.moment()

        def work(desk: Desk) -> Fields:
            return {"id": desk.upload(request.version).id, "reply": desk.version(request.version)}

        def finish(found: Fields) -> Fields | None:
            reply: Fields = found["reply"]
            if not request.wait or reply["state"] in ("marked", "stalled"):
                return reply
            again = partial(self._version, asker, msgspec.structs.replace(request, wait=False))
            self._waiting.hold(asker, found["id"], since, again)
            return None

        self._at_desk(asker, request, work, finish)

    def _source(self, asker: Connection, request: requests.Source) -> None:
        def work(desk: Desk) -> Message:
            return {"files": msgspec.json.decode(desk.source(request.version))}

        self._at_desk(asker, request, work)

    def _download(self, asker: Connection, request: requests.Download) -> None:
        def work(desk: Desk) -> Message:
            return {"zip": desk.upload(request.version).file.read_bytes()}

        self._at_desk(asker, request, work)

    def _feedback(self, asker: Connection, request: requests.Feedback) -> None:
        def lend(found: Fields) -> Message:
            return {"path": self._lend(request.key, found["page"])}

        self._at_desk(asker, request, lambda desk: {"page": desk.page(request.version)}, lend)

    # The teacher's

    def _roster(self, asker: Connection, request: requests.Roster) -> None:
        now = self._now()

        def work() -> Message:
            return {"students": self._room.enrol(read_sheet(request.sheet), now)}

        self._do(asker, None, work, self._changed)

    def _new_key(self, asker: Connection, request: requests.NewKey) -> None:
        def work() -> Message:
            return {"students": [self._room.rekey(self._room.roster.named(request.name))]}

        self._do(asker, None, work, self._changed)

    def _marks(self, asker: Connection, request: requests.Marks) -> None:
        since = self._waiting.moment()

        def work() -> Fields:
            posted = self._room.assignment(request.assignment)
            deliveries = self._course.deliveries(posted) if self._course else {}
            return mark_sheet(self._room, self._marking, posted, deliveries)

        def finish(sheet: Fields) -> Fields | None:
            if not request.wait or sheet["current"]:
                return sheet
            self._wake()
            again = partial(self._marks, asker, msgspec.structs.replace(request, wait=False))
            self._waiting.hold(asker, request.assignment, since, again)
            return None

        self._do(asker, None, work, finish)

    def _replay(self, asker: Connection, request: requests.Replay) -> None:
        student, now = self._room.roster.named(request.name), self._now()

        def work() -> Message:
            desk = self._desk(request.assignment, student, now, is_teacher=True)
            return {"recording": desk.recording(request.game)}

        self._do(asker, None, work)

    def _decide(self, asker: Connection, request: requests.Decide) -> None:
        given = {
            "due": request.due and request.due.isoformat(),
            "adjust": request.adjust,
            "mark": request.mark,
            "comment": request.comment,
        }
        values = dict.fromkeys(request.clear) | {k: v for k, v in given.items() if v is not None}
        if not values:
            raise Refusal("bad_request", "decide needs due, adjust, mark, comment or clear.")
        self._keep(asker, request.assignment, self._room.roster.named(request.name), values)

    def _release(self, asker: Connection, request: requests.Release) -> None:
        self._keep(asker, request.assignment, None, {"released": request.released})

    def _keep(
        self, asker: Connection, assignment: str, student: Student | None, values: Mapping[Any, Any]
    ) -> None:
        now = self._now()

        def work() -> Message:
            self._room.decide(self._room.assignment(assignment), student, now, values)
            return {}

        def finish(fields: Fields) -> Fields:
            if self._course:
                self._course.marks_may_have_changed(assignment)
            return self._changed(fields)

        self._do(asker, None, work, finish)
