"""Reads the students from a roster: a plain CSV, or a sheet from Moodle or Canvas."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.text import printable
from diamondmine.system.decoding import decoded

_LONGEST_ID = 254
_ADDRESS = re.compile(r"[^@\s]+@[^@\s]+")
# What a spreadsheet makes of a long number.
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+")
_MOODLES_NO_GROUP = {"Default group", "Not a member of any group", "Member of more than one group"}
_CANVAS_TEST_STUDENT = {"Student, Test", "Test Student"}
# Canvas's gradebook has no column for addresses, but logins are often those.
_EMAIL_HEADINGS = "email", "e-mail", "email address", "e-mail address", "sis login id"
_WANTED = "It needs the headings name and id, or must be a sheet from Moodle or Canvas."


@dataclass(frozen=True)
class Listed:
    name: str
    id: str
    # None if the sheet has no column for groups, and empty for no group.
    group: str | None
    email: str | None = None


_Row = list[str]
# It returns None for a row that is no student's.
_Reader = Callable[[_Row], Listed | None]


def read_sheet(data: bytes) -> list[Listed]:
    """Returns each student once, in the sheet's order. Raises Refusal."""
    rows = _rows(data)
    for start, (_, headings) in enumerate(rows):
        body = rows[start + 1 :]
        if reader := _reader(headings, [row for _, row in body]):
            break
    else:
        raise _refusal(f"This is not a roster. {_WANTED}")
    students: dict[str, Listed] = {}
    for line, row in body:
        if any(row[len(headings) :]):
            raise _refusal(f"Line {line} has more cells than there are headings.")
        if student := reader(row + [""] * len(headings)):
            _check(student, line)
            if students.setdefault(student.id.casefold(), student) != student:
                raise _refusal(f"Line {line} has the id {student.id!r}, as an earlier line does.")
    if not students:
        raise _refusal("This roster has no students.")
    # An address that several have, such as a department's, is nobody's own.
    uses = Counter(address for one in students.values() for address in {one.email, one.id.lower()})
    return [replace(one, email=None) if uses[one.email] > 1 else one for one in students.values()]


def address_in(text: str) -> str | None:
    """Returns an e-mail address in small letters, or None if the text is not one."""
    text = text.strip().lower()
    return text if _ADDRESS.fullmatch(text) and _is_fit_for_an_id(text) else None


def _rows(data: bytes) -> list[tuple[int, _Row]]:
    """Returns the rows that are not empty, each with the number of its line."""
    found = decoded(data)
    if found is None or "\0" in found.text:
        raise _refusal("This roster is not text. Save it as CSV.")
    text = unicodedata.normalize("NFC", found.text).lstrip("\ufeff").removesuffix("\x1a")
    lines = text.splitlines()[:5]
    separator = max(",;\t", key=lambda mark: sum(mark in line for line in lines))
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True
    )
    try:
        rows = [(reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader]
    except csv.Error:
        raise _refusal(f"A quote is out of place, at line {reader.line_num} or above.") from None
    return [(line, row) for line, row in rows if any(row)]


def _reader(headings: _Row, body: list[_Row]) -> _Reader | None:
    """Returns what reads the rows under these headings, if they are a roster's."""
    at = {heading.casefold(): index for index, heading in reversed([*enumerate(headings)])}

    def group(row: _Row) -> str | None:
        return row[at["group"]] if "group" in at else None

    def email(row: _Row) -> str | None:
        cells = (row[at[heading]] for heading in _EMAIL_HEADINGS if heading in at)
        return next(filter(None, map(address_in, cells)), None)

    def canvas(row: _Row) -> Listed | None:
        name, id = row[at["student"]], row[at["id"]]
        # The rows without an id give the full marks, and how they are posted.
        return (
            Listed(name, id, None, email(row)) if id and name not in _CANVAS_TEST_STUDENT else None
        )

    if {"name", "id"} <= at.keys():
        return lambda row: Listed(row[at["name"]], row[at["id"]], group(row), email(row))
    if {"student", "id"} <= at.keys():
        return canvas
    # In any language, Moodle's worksheet starts with a participant's number and the name. That
    # number changes with each assignment, so the e-mail address is the id.
    columns = range(2, len(headings))
    address = next((index for index in columns if _holds_addresses(body, index)), None)
    if address is None or _ADDRESS.fullmatch(headings[address]):
        return None
    first = at.get("first name")
    if first is None and not all(re.search(r"\d$", row[0]) for row in body):
        return None

    def moodle(row: _Row) -> Listed:
        name = row[1] if first is None else " ".join(row[first : first + 2])
        team = group(row)
        return Listed(name, row[address].lower(), "" if team in _MOODLES_NO_GROUP else team)

    return moodle


def _holds_addresses(body: list[_Row], column: int) -> bool:
    cells = (row[column] for row in body if column < len(row))
    return sum(bool(_ADDRESS.fullmatch(cell)) for cell in cells) > len(body) / 2


def _check(student: Listed, line: int) -> None:
    if not student.name or not student.id:
        raise _refusal(f"Line {line} has no {'id' if student.name else 'name'}.")
    if _ROUNDED.fullmatch(student.id):
        raise _refusal(f"A spreadsheet has rounded the id in line {line} to {student.id}.")
    if not _is_fit_for_an_id(student.id):
        raise _refusal(f"The id in line {line} is too long, or has a hidden character.")


def _is_fit_for_an_id(text: str) -> bool:
    return len(text) <= _LONGEST_ID and text.isprintable()


def _refusal(message: str) -> Refusal:
    return Refusal("bad_request", printable(message))
