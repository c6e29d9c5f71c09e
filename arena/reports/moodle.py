"""Moodle's grading worksheet: whose each row is, and what its upload takes.

Its headings are in the teacher's language, so a column is known by its place and its values.
"""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache

from diamondmine.arena.collect.sites import moodle_page
from diamondmine.arena.contest.entrants import Entrant
from diamondmine.arena.reports.cells import Row, Sheet, number
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.ladder import folded_name

# Participant 12345
_PARTICIPANT = re.compile(r"\D+?(\d+)")
# Saturday, 2 January 2027, 9:24 AM, or a dash for never.
_DATE = re.compile(r"-|now|(?=.*\d{4})(?=.*\d\D{1,3}\d\d).{8,80}")
# Submitted for grading - 1 day late - Graded -  -
_STATUS_DIVIDER = re.compile(r" -(?= |$)")
_USUAL_STATUS = re.compile(r"Submitted( for grading)?|Graded|Released|.* early")
_NO = re.compile(
    r"(?i)no|nein|non|nee|nej|nei|ei|nie|ne|nem|nu|não|hayır|нет|ні|いいえ|否|아니[오요]|لا"
)


def is_moodle(sheet: Sheet) -> bool:
    """Whether most rows start with a participant's number."""
    return sum(bool(_participant(row)) for row in sheet.body) > len(sheet.body) / 2


class Moodle:
    def __init__(self, sheet: Sheet, wanted: str | None) -> None:
        """Finds the column for the marks. Raises BadInput if Moodle would not take them."""
        self.sheet = sheet
        self._students = {i: row for i, row in enumerate(sheet.body) if _participant(row)}
        self.column = self._find_column(wanted)
        self.full_marks = self._maximum(self.column + 1)
        before = range(1, self.column)
        self._status = self._headed("Status", [i for i in before if self._holds_statuses(i)][:1])
        after = range(self.column + 2, len(sheet.headings))
        # First is when it was handed in, and then when it was graded.
        dates = [i for i in after if all(map(_DATE.fullmatch, self._values(i)))]
        self._graded_at = self._headed("Last modified (grade)", dates[1:])
        self._can_change = self._headed("Grade can be changed", [i - 1 for i in dates[:1]])

    def name(self, row: Row) -> str:
        """Returns the student's name and number, or nothing if the row is not a student's."""
        if not (participant := _participant(row)):
            return ""
        is_blind = 1 in (self._status, self.column)
        return row[0] if is_blind else f"{row[1]} ({participant})"

    def rows_of(self, entrant: Entrant) -> list[int]:
        """Returns the index of an entrant's row, or those of a group's."""
        id = entrant.id or ""
        if entrant.is_enrolled or "@" in id:
            return self._rows_by_address(entrant.name, id)
        words = _words(entrant.receipt.name)
        numbered = {i: row for i, row in self._students.items() if _participant(row) == id}
        # Under blind marking, the download's name is the word for a participant.
        names = {i: (_words(row[0]), _words(row[1])) for i, row in numbered.items()}
        same = [i for i in numbered if not words or words in names[i]]
        alike = [i for i in numbered if any(words & name for name in names[i])]
        # A download does not always show that its numbers are those of groups. The names do.
        return same or self._group_rows(entrant.receipt.name or entrant.name) or alike

    def why_left_alone(self, row: Row) -> str | None:
        is_locked = self._can_change is not None and _NO.fullmatch(row[self._can_change])
        return "being locked in Moodle" if is_locked else None

    def statuses(self, row: Row) -> list[str]:
        """Returns what the sheet says of a hand-in, unless that is known to be the usual."""
        if self._status is None:
            return []
        parts = (part.strip() for part in _STATUS_DIVIDER.split(row[self._status]))
        return [part for part in parts if part and not _USUAL_STATUS.fullmatch(part)]

    def pages(self, entrants: Sequence[Entrant]) -> dict[str, str]:
        """Returns the name under which Moodle takes a page, for each entrant that has a row."""
        has_groups = any(self._group_rows(one.receipt.name) for one in entrants)
        if has_groups or "Group" in self.sheet.headings:
            # Moodle would take a participant's number for that of some group.
            return {}
        return {
            one.name: moodle_page(_as_downloaded(one.name), _participant(self._students[index]))
            for one in entrants
            for index in self.rows_of(one)
        }

    def upload(self, grades: Mapping[int, str]) -> bytes:
        """Returns the whole sheet, with these grades by the index of their rows."""
        # Moodle skips a row that is older than its own record, which any upload makes newer.
        # It reads the date with PHP's strtotime, to which "now" is the time of the upload.
        date = {} if self._graded_at is None else {self._graded_at: "now"}
        changes = {index: {self.column: grade, **date} for index, grade in grades.items()}
        return self.sheet.written(changes, range(len(self.sheet.headings)))

    def advice(self) -> list[str]:
        lines = []
        if self._can_change is not None:
            answers = set(self._values(self._can_change))
            if len(answers) > 1 and not any(map(_NO.fullmatch, answers)):
                heading = self.sheet.headings[self._can_change]
                lines.append(f"Moodle will skip the rows that have a no under {heading}.")
        box = '"Allow updating records that have been modified more recently"'
        if self._graded_at is None:
            return [*lines, f"Upload the sheet before any feedback, and tick {box}."]
        return [
            *lines,
            "These marks also replace any that were changed in Moodle since the download.",
            f"If Moodle still skips one, upload the sheet again and tick {box}.",
        ]

    def _find_column(self, wanted: str | None) -> int:
        headings = self.sheet.headings
        # In any language, the grade stands before the maximum, which is the same for all.
        possible = [
            i
            for i in range(1, len(headings))
            if self._maximum(i + 1) and self._could_hold_grades(i)
        ]
        if not possible:
            raise BadInput(
                f"{self.sheet.path} has no maximum grade, as when an assignment is graded on a "
                "scale; set its grade's type to Point in Moodle, and download the sheet again"
            )
        found = [i for i in possible if headings[i].casefold() == (wanted or "Grade").casefold()]
        return self.sheet.only_column(found if found or wanted else possible, possible, wanted)

    def _values(self, column: int) -> list[str]:
        return [row[column] for row in self._students.values()]

    def _headed(self, heading: str, by_shape: list[int]) -> int | None:
        """Returns the column with this English heading, or else the only one of its shape."""
        if heading in self.sheet.headings:
            return self.sheet.headings.index(heading)
        return by_shape[0] if len(by_shape) == 1 else None

    def _maximum(self, column: int) -> str:
        """Returns what most students have in this column, if it is a number above 0."""
        values = [value for value in self._values(column) if value]
        usual, count = Counter(values or [""]).most_common(1)[0]
        return usual if number(usual) and count > len(values) / 2 else ""

    def _could_hold_grades(self, column: int) -> bool:
        is_numeric = all(not value or number(value) is not None for value in self._values(column))
        return is_numeric or self.sheet.headings[column] == "Grade"

    def _holds_statuses(self, column: int) -> bool:
        return all(map(_STATUS_DIVIDER.search, self._values(column)))

    def _details(self, row: Row) -> list[str]:
        """Returns the cells between the name and the grade. What a student wrote comes later."""
        return row.values[2 : self.column]

    def _rows_by_address(self, name: str, id: str) -> list[int]:
        """Returns the row with this e-mail address or id, which is never a participant's number."""
        rows = self._students.items()
        found = [i for i, row in rows if id.casefold() in map(str.casefold, self._details(row))]
        if not found and "@" not in id:
            found = [i for i, row in rows if folded_name(row[1]) == folded_name(name)]
        return found if len(found) == 1 else []

    def _group_rows(self, name: str) -> list[int]:
        """Returns the rows of a group, unless a download would give several groups this name."""
        wanted = _as_downloaded(name)
        groups = {
            index: value
            for index, row in self._students.items()
            for value in self._details(row)
            if wanted and _as_downloaded(value) == wanted
        }
        return [*groups] if len(set(groups.values())) == 1 else []


def _participant(row: Row) -> str:
    found = _PARTICIPANT.fullmatch(row[0])
    return found[1] if found else ""


@cache
def _as_downloaded(name: str) -> str:
    """Returns a name as Moodle spells it in the name of a file."""
    escaped = html.escape(unicodedata.normalize("NFC", name), quote=False)
    return " ".join(re.sub(r"""[&"`|':/\\]""", "", escaped).replace("_", " ").split())


def _words(name: str) -> set[str]:
    folded = unicodedata.normalize("NFKD", _as_downloaded(name)).casefold()
    return set(re.findall(r"[^\W\d_]+", folded))
