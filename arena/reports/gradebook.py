"""Fills marks into a sheet from Moodle or Canvas, and says what the teacher should know of it."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from diamondmine.arena.contest.entrants import Entrant
from diamondmine.arena.reports.canvas import Canvas, is_canvas
from diamondmine.arena.reports.cells import number, readings
from diamondmine.arena.reports.moodle import Moodle, is_moodle
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.text import counted, plain


@dataclass(frozen=True)
class Filled:
    """The sheet to upload, which is None if it would have no mark, and the teacher's notes."""

    data: bytes | None
    notes: list[str]


class Gradebook:
    def __init__(self, path: Path, column: str | None, title: str) -> None:
        """Reads the sheet. Raises BadInput, so that a wrong one is known before any game."""
        self._site = _read(path, column and column.strip(), title)
        self._path = path
        self.marked = path.with_name(f"{path.stem}-marked.csv")
        self.full_marks = number(self._site.full_marks) or None

    def filled(
        self, entrants: Sequence[Entrant], marks: Mapping[str, float | None], out_of: float
    ) -> Filled:
        site = self._site
        owners, absent = self._owners(entrants)
        grades: dict[int, str] = {}
        # The students of whom something is to be said, by what that is.
        told = defaultdict[str, list[str]](list)
        told["Handed in, but not in the sheet"] = absent
        for index, row in enumerate(site.sheet.body):
            if not (student := site.name(row)):
                continue
            if index not in owners:
                told["In the sheet, but handed nothing in"].append(student)
                continue
            entrant, *rivals = owners[index]
            if rivals:
                told["Left as they were, having several hand-ins"].append(student)
            elif reason := site.why_left_alone(row):
                told[f"Left as they were, {reason}"].append(student)
            elif (mark := marks[entrant.name]) is None:
                told["Left as they were, having no mark"].append(student)
            else:
                grades[index] = self._written(scaled(mark, out_of, self.full_marks))
                if row[site.column] and number(row[site.column]) != number(grades[index]):
                    told["Another grade was there, and is replaced"].append(student)
                # The site knows nothing of what was handed in to a class's server.
                for status in [] if entrant.is_enrolled else site.statuses(row):
                    told[f'Marked, with no regard to the status "{status}"'].append(student)
        lists = [f"{what}: {'; '.join(names)}" for what, names in told.items() if names]
        if not grades:
            return Filled(None, lists)
        return Filled(site.upload(grades), [*self._summary(grades, out_of), *lists, *site.advice()])

    def check(self, filled: Filled) -> None:
        """Raises BadInput if there is nothing to upload."""
        if filled.data is None:
            raise BadInput(f"no mark could go into {self._path}, so {self.marked} is not written")

    def pages(self, entrants: Sequence[Entrant]) -> dict[str, str]:
        """Returns the names under which the site takes entrants' pages, where the sheet tells."""
        owners, _ = self._owners(entrants)
        # Of two entrants for one row, either may be somebody else.
        rivals = {one.name for own in owners.values() if len(own) > 1 for one in own}
        pages = self._site.pages(entrants)
        return {name: page for name, page in pages.items() if name not in rivals}

    def _owners(self, entrants: Sequence[Entrant]) -> tuple[dict[int, list[Entrant]], list[str]]:
        """Returns the entrants of each row by its index, and the names of those with no row."""
        owners: dict[int, list[Entrant]] = {}
        absent = []
        for entrant in entrants:
            rows = self._site.rows_of(entrant)
            if not rows:
                absent.append(entrant.name)
            for index in rows:
                owners.setdefault(index, []).append(entrant)
        return owners, absent

    def _summary(self, grades: Mapping[int, str], out_of: float) -> list[str]:
        heading = self._site.sheet.headings[self._site.column]
        lines = [f"Wrote {self.marked}, with {counted(len(grades), 'mark')} under {heading}."]
        if self.full_marks is None:
            lines.append(f"It gives no full marks, so they are out of {out_of}.")
        elif self.full_marks != out_of:
            lines.append(f"They are scaled from {out_of} to the sheet's {self._site.full_marks}.")
        return lines

    def _written(self, grade: float) -> str:
        """Returns a grade with a decimal comma, if the sheet's full marks have one."""
        has_comma = re.search(r",\d\d?$", self._site.full_marks)
        return str(grade).replace(".", ",") if has_comma else str(grade)


def scaled(mark: float, out_of: float, full_marks: float | None) -> float:
    """Returns a mark as a site with these full marks shows it."""
    return plain(mark * (full_marks / out_of if full_marks else 1))


def _read(path: Path, column: str | None, title: str) -> Moodle | Canvas:
    """Reads the sheet with the separator that gives it the shape of a site's."""
    for sheet in readings(path):
        if is_canvas(sheet):
            return Canvas(sheet, column, title)
        if is_moodle(sheet):
            return Moodle(sheet, column)
    raise BadInput(f"{path} is neither Moodle's grading worksheet nor Canvas's gradebook")
