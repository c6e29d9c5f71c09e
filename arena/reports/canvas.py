"""Canvas's gradebook: whose each row is, and what its import takes."""

import re
from collections.abc import Mapping, Sequence

from diamondmine.arena.contest.entrants import Entrant
from diamondmine.arena.reports.cells import Row, Sheet, number
from diamondmine.protocol.errors import BadInput

_IDS = ("ID", "SIS User ID", "SIS Login ID")
_OF_A_STUDENT = {
    "Student",
    "LastName",
    "FirstName",
    *_IDS,
    "Integration ID",
    "Root Account",
    "Section",
}
_ASSIGNMENT = re.compile(r"(.*) \(\d+\)", re.DOTALL)
# The import takes a column with these words anywhere in its title for one of Canvas's totals.
_IGNORED = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade|Status)")
_LEFT_ALONE = {"EX": "being excused", "N/A": "not being given this assignment"}


def is_canvas(sheet: Sheet) -> bool:
    """Whether it has a name and then an ID for each student, and then assignments."""
    headings = sheet.headings
    has_assignments = any(map(_ASSIGNMENT.fullmatch, headings))
    return "ID" in headings[1:] and (has_assignments or "Section" in headings)


class Canvas:
    def __init__(self, sheet: Sheet, wanted: str | None, title: str) -> None:
        """Finds the column for the marks. Raises BadInput if Canvas would not take them."""
        self.sheet = sheet
        headings = sheet.headings
        self._id_columns = [headings.index(name) for name in _IDS if name in headings]
        self._student_columns = [
            i for i, name in enumerate(headings) if i == 0 or name in _OF_A_STUDENT
        ]
        self.column = self._find_column(wanted, title)
        if ignored := _IGNORED.search(headings[self.column]):
            raise BadInput(
                f"{sheet.path}: Canvas ignores a column with {ignored[0]!r} in its title; "
                "rename the assignment there, and export again"
            )
        # Above the students there may be "Manual Posting", and then "Points Possible".
        above = (row[self.column] for row in sheet.body[:3] if not self.name(row))
        self.full_marks = next((value for value in above if re.search(r"\d", value)), "")
        if self.full_marks and number(self.full_marks) is None:
            raise BadInput(
                f"{sheet.path}: its full marks are {self.full_marks!r}, which is not a plain number"
            )

    def name(self, row: Row) -> str:
        """Returns the student's name and id, or nothing if the row is not a student's."""
        id = row[self._id_columns[0]]
        return f"{row[0]} ({id})" if id else ""

    def rows_of(self, entrant: Entrant) -> list[int]:
        """Returns the index of an entrant's row, or those of a group's."""
        ids = entrant.receipt.members or filter(None, [entrant.id])
        return [index for id in ids for index in self._rows_with(id)]

    def why_left_alone(self, row: Row) -> str | None:
        return _LEFT_ALONE.get(row[self.column].upper())

    def statuses(self, row: Row) -> list[str]:
        """Returns nothing, since only the download says who was late."""
        return []

    def pages(self, entrants: Sequence[Entrant]) -> dict[str, str]:
        """Returns nothing, since a page's name needs the number of an upload."""
        return {}

    def upload(self, grades: Mapping[int, str]) -> bytes:
        """Returns only our column, since the others' old cells would undo newer grades."""
        changes = {index: {self.column: grade} for index, grade in grades.items()}
        return self.sheet.written(changes, [*self._student_columns, self.column])

    def advice(self) -> list[str]:
        return []

    def _find_column(self, wanted: str | None, title: str) -> int:
        titles = {}
        assignments = []
        for index, heading in enumerate(self.sheet.headings):
            if index not in self._student_columns:
                assignment = _ASSIGNMENT.fullmatch(heading)
                titles[index] = {heading.casefold()}
                if assignment:
                    titles[index].add(assignment[1].strip().casefold())
                    assignments.append(index)
        found = [index for index in titles if (wanted or title).strip().casefold() in titles[index]]
        if not (found or wanted) and len(assignments) == 1 and self._is_empty(assignments[0]):
            found = assignments
        return self.sheet.only_column(found, assignments or [*titles], wanted)

    def _is_empty(self, column: int) -> bool:
        return not any(row[column] for row in self.sheet.body if self.name(row))

    def _rows_with(self, id: str) -> list[int]:
        # One student's ID may be another's SIS User ID, so the first column decides.
        for column in self._id_columns:
            values = enumerate(self.sheet.column(column))
            if found := [index for index, value in values if value.casefold() == id.casefold()]:
                return found
        return []
