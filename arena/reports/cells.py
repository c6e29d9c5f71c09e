"""Reads a CSV sheet so that it can be written back with its own quotes, separator and encoding."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from diamondmine.protocol.errors import BadInput
from diamondmine.system.decoding import decoded

# 100, 87,5 or 1,000.00
_NUMBER = re.compile(r"(\d{1,3}(?:[., ]\d{3})+(?=[.,]\d\d?$)|\d+)(?:[.,](\d+))?")
_MOST_CHOICES = 20


@dataclass(frozen=True)
class Row:
    """A row's values, each cell as the file spells it, and the line's ending."""

    values: list[str]
    spelled: list[str]
    ending: str

    def __getitem__(self, column: int) -> str:
        # A spreadsheet may leave out a row's last, empty cells.
        return self.values[column] if column < len(self.values) else ""


@dataclass(frozen=True)
class Sheet:
    path: Path
    heading_row: Row
    body: list[Row]
    separator: str
    encoding: str
    byte_order_mark: bytes

    @property
    def headings(self) -> list[str]:
        return self.heading_row.values

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.body]

    def only_column(self, found: Sequence[int], choices: Sequence[int], wanted: str | None) -> int:
        """Returns the one column that was found, or raises BadInput with the choices."""
        if len(found) == 1:
            return found[0]
        named = "; ".join(self.headings[i] for i in (found or choices)[:_MOST_CHOICES])
        if wanted:
            doubt = f"no single column is named {wanted!r}"
        else:
            doubt = "it is not clear which column is for the marks"
        raise BadInput(f"{self.path}: {doubt}; give --column one of: {named}")

    def written(self, changes: Mapping[int, Mapping[int, str]], columns: Sequence[int]) -> bytes:
        """Returns a file of these columns. The `changes` are by the row, and then the column."""
        lines = [self._line(self.heading_row, {}, columns)]
        lines += [self._line(row, changes.get(i, {}), columns) for i, row in enumerate(self.body)]
        return self.byte_order_mark + "".join(lines).encode(self.encoding)

    def _line(self, row: Row, changes: Mapping[int, str], columns: Sequence[int]) -> str:
        cells = dict(enumerate(row.spelled))
        for column, value in changes.items():
            is_quoted = self.separator in value or cells.get(column, "").startswith('"')
            cells[column] = f'"{value}"' if is_quoted else value
        return self.separator.join(cells.get(column, "") for column in columns) + row.ending


def readings(path: Path) -> Iterator[Sheet]:
    """Yields the sheet as each separator would divide it. Raises BadInput if it is not text."""
    data = path.read_bytes() if path.is_file() else b""
    if not (found := decoded(data)) or not found.text.strip() or "\0" in found.text:
        cause = "it is not CSV text" if path.exists() else "there is no such file"
        raise BadInput(f"{path}: {cause}; give the sheet as the site made it")
    start = BOM_UTF8 if data.startswith(BOM_UTF8) else b""
    for separator in ",;\t":
        rows = [row for row in rows_of(found.text, separator) if any(row.values)]
        widths = [sum(map(bool, row.values)) for row in rows]
        half = max(widths, default=0) / 2
        # A spreadsheet's user may have put a title above the headings. No site takes that back.
        top = next((i for i, width in enumerate(widths) if width > max(half, 1)), None)
        if top is not None:
            yield Sheet(path, rows[top], rows[top + 1 :], separator, found.encoding, start)


def rows_of(text: str, separator: str) -> Iterator[Row]:
    """Yields the rows by the rules of the csv module, which would not say how a cell is spelled."""
    cell = rf'((?:"((?:[^"]|"")*)"?)?([^{separator}\r\n]*))({separator}|\r\n?|\n|\Z)'
    values: list[str] = []
    spelled: list[str] = []
    for whole, quoted, bare, ending in re.findall(cell, text):
        values.append((quoted.replace('""', '"') + bare).strip())
        spelled.append(whole)
        if ending != separator:
            yield Row(values, spelled, ending)
            values = []
            spelled = []


def number(text: str) -> float | None:
    """Returns the number that a cell holds, with a decimal point or a decimal comma."""
    found = _NUMBER.fullmatch(text)
    return float(f"{re.sub('[., ]', '', found[1])}.{found[2] or 0}") if found else None
