"""Fills marks into a sheet from Moodle or Canvas. Every other character of it stays as it was."""

import re
import unicodedata
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from diamondmine.arena.contest.entrants import Entrant
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.ladder import folded_name
from diamondmine.protocol.text import counted, plain
from diamondmine.system.decoding import decoded

_CANVAS_IDS = ("ID", "SIS User ID", "SIS Login ID")
# Participant 12345, in the teacher's language.
_PARTICIPANT = re.compile(r"\D+?(\d+)")
_ASSIGNMENT = re.compile(r"(.*) \(\d+\)", re.DOTALL)
# 100, 87,5 or 1,000.00
_NUMBER = re.compile(r"(\d{1,3}(?:[., ]\d{3})+(?=[.,]\d\d?$)|\d+)(?:[.,](\d+))?")
_MOST_NAMED = 20


@dataclass(frozen=True)
class _Cell:
    """A cell's value, and where it stands in the file's text."""

    value: str
    start: int
    end: int


_Row = list[_Cell]


class Gradebook:
    def __init__(self, path: Path, column: str | None, title: str) -> None:
        """Reads the sheet. Raises BadInput, so that a wrong one is known before any game."""
        self.path = path
        self.marked = path.with_name(f"{path.stem}-marked.csv")
        self._data = path.read_bytes() if path.is_file() else b""
        if not (found := decoded(self._data)) or not found.text.strip() or "\0" in found.text:
            cause = "it is not CSV text" if path.exists() else "there is no such file"
            raise BadInput(f"{path}: {cause}; give the sheet as the site made it")
        self._text = found.text
        self._encoding = found.encoding
        first_lines = "".join(found.text.splitlines()[:5])
        self._separator = max(",;\t", key=first_lines.count)
        rows = [row for row in self._rows() if any(cell.value for cell in row)]
        width = max(map(len, rows))
        # A spreadsheet's user may have put a title above the headings.
        top = next(index for index, row in enumerate(rows) if _is_full(row, width))
        headings, *self._body = rows[top:]
        self._headings = [cell.value for cell in headings]
        # In some languages Moodle's first heading is ID too.
        self._is_canvas = "ID" in self._headings[1:]
        if not (self._is_canvas or _mostly(self._body, 0, _PARTICIPANT)):
            raise BadInput(f"{path} is neither Moodle's grading worksheet nor Canvas's gradebook")
        self._column = self._find_column(column, title)
        self._most = self._full_marks()

    def filled(
        self, entrants: Sequence[Entrant], marks: Mapping[str, float | None], out_of: float
    ) -> tuple[bytes, list[str]]:
        """Returns the new sheet, and what the teacher should know of it."""
        scale = _number(self._most) / out_of or 1
        # The entrants to whom each row belongs, by its index.
        owners: dict[int, list[Entrant]] = {}
        for entrant in entrants:
            for index in self._rows_of(entrant):
                owners.setdefault(index, []).append(entrant)
        text = self._text
        filled = 0
        replaced: list[str] = []
        # From the bottom up, so that the cells above stay where they were.
        for index, (entrant, *rivals) in sorted(owners.items(), reverse=True):
            if (mark := marks[entrant.name]) is not None and not rivals:
                row = self._body[index]
                if _at(row, self._column):
                    replaced.insert(0, entrant.name)
                text = self._with_grade(text, row, self._written(mark * scale))
                filled += 1
        heading = self._headings[self._column]
        notes = [f"Wrote {self.marked}, with {counted(filled, 'mark')} under {heading}."]
        if scale != 1:
            notes.append(f"They are scaled from {out_of} to the sheet's {self._most}.")
        if not _number(self._most):
            notes.append(f"It gives no full marks, so they are out of {out_of}.")
        lists = self._unfilled(entrants, marks, owners)
        lists["A grade was there, and is replaced"] = replaced
        notes += [f"{what}: {'; '.join(names)}" for what, names in lists.items() if names]
        start = BOM_UTF8 if self._data.startswith(BOM_UTF8) else b""
        return start + text.encode(self._encoding), notes

    def _unfilled(
        self,
        entrants: Sequence[Entrant],
        marks: Mapping[str, float | None],
        owners: Mapping[int, list[Entrant]],
    ) -> dict[str, list[str]]:
        """Returns the names of those who get no grade, by the reason."""
        found = {entrant.name for own in owners.values() for entrant in own}
        absent = [row for i, row in enumerate(self._body) if self._ids(row) and i not in owners]
        shared = [self._body[index] for index, own in owners.items() if len(own) > 1]
        return {
            "Handed in, but not in the sheet": [e.name for e in entrants if e.name not in found],
            "In the sheet, but handed nothing in": [self._name(row) for row in absent],
            "Left as they were, having no mark": [n for n in sorted(found) if marks[n] is None],
            "Left as they were, having several hand-ins": [self._name(row) for row in shared],
        }

    def _written(self, grade: float) -> str:
        """Returns a grade with a decimal comma, if the sheet's full marks have one."""
        text = str(plain(grade))
        return text.replace(".", ",") if re.search(r",\d\d?$", self._most) else text

    def _rows(self) -> Iterator[_Row]:
        """Yields the rows. The csv module would not say where each cell stands."""
        end = rf"({self._separator}|\r\n?|\n|\Z)"
        row: _Row = []
        for found in re.finditer(rf'(?:"((?:[^"]|"")*)"|([^\r\n]*?))(?={end})\3', self._text):
            quoted, bare, ending = found.groups()
            value = bare if quoted is None else quoted.replace('""', '"')
            row.append(_Cell(value.strip(), found.start(), found.start(3)))
            if ending != self._separator:
                yield row
                row = []

    def _with_grade(self, text: str, row: _Row, value: str) -> str:
        """Returns the sheet's text, with this value as the row's grade."""
        gap = ""
        if self._column < len(row):
            cell = row[self._column]
        else:
            # A spreadsheet may leave out a row's last, empty cells.
            gap = self._separator * (self._column + 1 - len(row))
            cell = _Cell("", row[-1].end, row[-1].end)
        is_quoted = self._separator in value or text[cell.start : cell.end].startswith('"')
        return text[: cell.start] + gap + (f'"{value}"' if is_quoted else value) + text[cell.end :]

    def _find_column(self, wanted: str | None, title: str) -> int:
        places = range(len(self._headings))
        titles = {i: it[1] for i in places if (it := _ASSIGNMENT.fullmatch(self._headings[i]))}
        if wanted is not None:
            names = [{self._headings[i].casefold(), titles.get(i, "\0").casefold()} for i in places]
            found = [i for i in places if wanted.strip().casefold() in names[i]]
        elif self._is_canvas:
            found = [i for i in titles if titles[i].casefold() == title.casefold()] or [*titles]
        else:
            # In any language, the grade stands before the maximum, which is the same for all.
            found = [i for i in places if self._headings[i] == "Grade"]
            before_a_maximum = (i for i in places[1:] if self._maximum(i + 1))
            found = found or [i for i in before_a_maximum if _could_hold_grades(self._body, i)]
        if len(found) == 1:
            return found[0]
        choices = "; ".join([self._headings[i] for i in found or titles or places][:_MOST_NAMED])
        if wanted:
            doubt = f"no single column is named {wanted!r}"
        else:
            doubt = "it is not clear which column is for the marks"
        raise BadInput(f"{self.path}: {doubt}; give --column one of: {choices}")

    def _full_marks(self) -> str:
        """Returns the full marks as the sheet writes them, or nothing if it does not."""
        most = self._maximum(self._column + 1)
        if self._is_canvas:
            # Above the students there may be "Manual Posting", and then "Points Possible".
            values = (_at(row, self._column) for row in self._body[:3] if not self._ids(row))
            most = next((value for value in values if re.search(r"\d", value)), "")
        if most and not _NUMBER.fullmatch(most):
            raise BadInput(f"{self.path}: its full marks are {most!r}, which is not a plain number")
        return most

    def _maximum(self, column: int) -> str:
        """Returns what most students have in this column, if it starts with a digit."""
        values = [_at(row, column) for row in self._body if self._ids(row) and _at(row, column)]
        usual, count = Counter(values or [""]).most_common(1)[0]
        return usual if usual[:1].isdigit() and count > len(values) / 2 else ""

    def _ids(self, row: _Row) -> list[str]:
        """Returns a student's ids, or none if the row is not a student's."""
        if not self._is_canvas:
            found = _PARTICIPANT.fullmatch(row[0].value)
            return [found[1]] if found else []
        if not _at(row, self._headings.index("ID")):
            return []
        columns = (self._headings.index(name) for name in _CANVAS_IDS if name in self._headings)
        return [_at(row, column) for column in columns]

    def _name(self, row: _Row) -> str:
        return f"{_at(row, 0 if self._is_canvas else 1)} ({self._ids(row)[0]})"

    def _rows_of(self, entrant: Entrant) -> list[int]:
        """Returns the index of an entrant's row, or those of a group's."""
        if entrant.is_enrolled:
            return self._enrolled_rows(entrant.name, entrant.id or "")
        if not self._is_canvas:
            return self._moodle_rows(entrant)
        ids = entrant.receipt.members or filter(None, [entrant.id])
        return [index for id in ids for index in self._canvas_rows(id)]

    def _enrolled_rows(self, name: str, id: str) -> list[int]:
        """Returns the row of a student on a class's roster, whose id is never Moodle's number."""
        if self._is_canvas:
            return self._canvas_rows(id)
        rows = dict(enumerate(self._body))
        cells = {i: [cell.value.casefold() for cell in rows[i][2 : self._column]] for i in rows}
        found = [i for i in rows if id.casefold() in cells[i]]
        if not found and "@" not in id:
            found = [i for i in rows if folded_name(_at(rows[i], 1)) == folded_name(name)]
        return found if len(found) == 1 else []

    def _canvas_rows(self, id: str) -> list[int]:
        rows = enumerate(map(self._ids, self._body))
        columns = {index: ids.index(id) for index, ids in rows if id in ids}
        # One student's ID may be another's SIS User ID, so the first column decides.
        return [index for index, column in columns.items() if column == min(columns.values())]

    def _moodle_rows(self, entrant: Entrant) -> list[int]:
        name = entrant.receipt.name
        rows = dict(enumerate(self._body))
        own = [
            i for i, row in rows.items() if self._ids(row) == [entrant.id] and _may_be(name, row)
        ]
        # A download does not always show that its numbers are those of groups. The names do.
        # The group stands between the student and the grade; what a student wrote comes later.
        groups = {i: [cell.value for cell in row[2 : self._column]] for i, row in rows.items()}
        return own or [i for i in rows if name and name in groups[i]]


def _at(row: _Row, column: int) -> str:
    return row[column].value if column < len(row) else ""


def _number(text: str) -> float:
    found = _NUMBER.fullmatch(text)
    return float(f"{re.sub('[., ]', '', found[1])}.{found[2] or 0}") if found else 0


def _is_full(row: _Row, width: int) -> bool:
    return sum(bool(cell.value) for cell in row) > width / 2


def _could_hold_grades(rows: list[_Row], column: int) -> bool:
    return all(not _at(row, column) or _NUMBER.fullmatch(_at(row, column)) for row in rows)


def _mostly(rows: list[_Row], column: int, pattern: re.Pattern[str]) -> bool:
    return sum(bool(pattern.fullmatch(_at(row, column))) for row in rows) > len(rows) / 2


def _may_be(name: str, row: _Row) -> bool:
    """Whether the row can be that of the student whom a download names so."""

    def words(text: str) -> set[str]:
        return set(re.findall(r"[^\W\d_]+", unicodedata.normalize("NFKD", text).casefold()))

    return not name or any(words(name) & words(_at(row, column)) for column in (0, 1))
