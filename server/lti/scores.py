"""Which marks the site's gradebook should hold, and how far each has got."""

from collections import defaultdict
from datetime import datetime

from diamondmine.protocol.classroom import Delivery
from diamondmine.server.classroom.classroom import Classroom
from diamondmine.server.classroom.posted import Posted
from diamondmine.server.classroom.register import by_author
from diamondmine.server.classroom.views import current_mark, published_table
from diamondmine.server.lti.records import Records, Score


class Scores:
    """Those of one assignment, as they are now. Making it stores any that are to be sent."""

    def __init__(self, room: Classroom, records: Records, posted: Posted, now: datetime) -> None:
        """Raises MineError."""
        self._marks = _marks_shown(room, posted, now)
        self._accounts = records.accounts()
        self._columns = [item for item, name in records.links().items() if name == posted.name]
        records.put_scores(self._changes(records.scores(posted.name), posted.document()["out_of"]))
        self._scores = records.scores(posted.name)

    def unsent(self) -> list[Score]:
        return [it for it in self._scores if it.outcome != "arrived" and it.student in self._marks]

    def deliveries(self) -> dict[str, Delivery]:
        """Returns them by student, for those whose mark the site should have, or should lose."""
        by_student = defaultdict[str, list[Score]](list)
        for score in self._scores:
            by_student[score.student].append(score)
        found = {id: self._delivery(id, by_student[id]) for id in self._marks}
        return {id: delivery for id, delivery in found.items() if delivery}

    def _changes(self, stored: list[Score], out_of: float) -> list[Score]:
        # A cell that we never filled is left alone until there is a mark for it.
        held = {(it.line_item, it.student): _value(it.mark, it.out_of) for it in stored}
        return [
            Score(item, id, self._accounts[id], mark, out_of)
            for item in self._columns
            for id, mark in self._marks.items()
            if id in self._accounts and held.get((item, id)) != _value(mark, out_of)
        ]

    def _delivery(self, student: str, scores: list[Score]) -> Delivery | None:
        # A link that was deleted and made again leaves a column that has gone.
        live = [score for score in scores if score.outcome != "gone"] or scores
        if failed := next((score for score in live if score.why), None):
            return {"state": "failed", "why": failed.why}
        if any(score.outcome == "sending" for score in live):
            return {"state": "sending", "why": None}
        if self._marks[student] is None:
            return None
        if not self._columns:
            return {"state": "no_link", "why": None}
        return {"state": "arrived" if scores else "no_account", "why": None}


def _value(mark: float | None, out_of: float) -> tuple[float, float] | None:
    return None if mark is None else (mark, out_of)


def _marks_shown(room: Classroom, posted: Posted, now: datetime) -> dict[str, float | None]:
    """Returns the mark that each student sees, or None. One being worked out is left out."""
    if posted.problem:
        return {}
    marks: dict[str, float | None] = {student.id: None for student in room.roster.students}
    if not posted.is_released:
        return marks
    uploads = room.register.uploads(posted.name)
    by_student = by_author(uploads)
    _, is_current = published_table(room, posted, uploads)
    for student in room.roster.students:
        if posted.is_open(student, now):
            continue
        if own := current_mark(posted, student, by_student[student.id]):
            marks[student.id] = own.mark["mark"]
        elif not is_current:
            del marks[student.id]
    return marks
