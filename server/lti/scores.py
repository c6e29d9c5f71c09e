"""Which marks the site's gradebook should hold, and how far each has got."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from diamondmine.protocol.classroom import Delivery
from diamondmine.server.classroom.classroom import Classroom
from diamondmine.server.classroom.posted import Posted
from diamondmine.server.classroom.register import by_author
from diamondmine.server.classroom.views import current_mark, published_table
from diamondmine.server.lti.records import Records, Score


@dataclass(frozen=True)
class Progress:
    """One student's mark, and their cell in each of the assignment's columns."""

    mark: float | None
    scores: list[Score]
    has_a_column: bool

    @property
    def live_scores(self) -> list[Score]:
        """Its scores, but for those in the column of a link that was deleted and made again."""
        return [score for score in self.scores if score.outcome != "gone"] or self.scores

    def delivery(self) -> Delivery | None:
        """Returns how far the mark has got, or None if the site rightly has none."""
        if failed := next((score for score in self.live_scores if score.why), None):
            return {"state": "failed", "why": failed.why}
        if any(score.outcome == "sending" for score in self.scores):
            return {"state": "sending", "why": None}
        if self.mark is None:
            return None
        if not self.has_a_column:
            return {"state": "no_link", "why": None}
        return {"state": "arrived" if self.scores else "no_account", "why": None}


def update_scores(
    room: Classroom, records: Records, posted: Posted, now: datetime
) -> dict[str, Progress]:
    """Stores a score to be sent for each cell whose mark has changed. Raises MineError.

    Returns the progress of each student whose mark is settled, by id.
    """
    marks = _settled_marks(room, posted, now)
    subjects = records.accounts()
    out_of = posted.document()["out_of"]
    columns = [item for item, name in records.links().items() if name == posted.name]
    # A cell that we never filled is left alone until there is a mark for it.
    held = {
        (it.line_item, it.student): _value(it.mark, it.out_of) for it in records.scores(posted.name)
    }
    records.put_scores(
        Score(item, id, subjects[id], mark, out_of)
        for item in columns
        for id, mark in marks.items()
        if id in subjects and held.get((item, id)) != _value(mark, out_of)
    )
    by_student = defaultdict[str, list[Score]](list)
    for score in records.scores(posted.name):
        by_student[score.student].append(score)
    return {id: Progress(mark, by_student[id], bool(columns)) for id, mark in marks.items()}


def unsent(progress: dict[str, Progress]) -> list[Score]:
    """Returns the scores to send, those first that have been tried least."""
    scores = (it for one in progress.values() for it in one.live_scores if it.outcome != "arrived")
    return sorted(scores, key=lambda score: score.tries)


def _value(mark: float | None, out_of: float) -> tuple[float, float] | None:
    return None if mark is None else (mark, out_of)


def _settled_marks(room: Classroom, posted: Posted, now: datetime) -> dict[str, float | None]:
    """Returns the mark that each student sees, or None if they see none.

    A mark that is being worked out is not settled, and the site keeps the last meanwhile.
    """
    if posted.problem:
        return {}
    if not posted.is_released:
        return {student.id: None for student in room.roster.students}
    uploads = room.register.uploads(posted.name)
    by_student = by_author(uploads)
    _, all_are_marked = published_table(room, posted, uploads)
    marks: dict[str, float | None] = {}
    for student in room.roster.students:
        if posted.is_open(student, now):
            marks[student.id] = None
        elif own := current_mark(posted, student, by_student[student.id]):
            marks[student.id] = own.mark["mark"]
        elif all_are_marked:
            marks[student.id] = None
    return marks
