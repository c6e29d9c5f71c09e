"""The teacher's file of the students' keys, for a mail merge."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from diamondmine.protocol.classroom import Pupil
from diamondmine.protocol.text import spreadsheet_safe
from diamondmine.system.files import check_writable, write_file

_HEADINGS = ["name", "id", "group", "key", "link"]
_ENCODING = "utf-8-sig"


class KeySheet:
    """A key is shown only once, so a file of keys is added to, and never replaced."""

    def __init__(self, path: Path, force: bool) -> None:
        """Raises BadInput, so that a wrong path is known before any key is made."""
        self._path = path
        text = path.read_text(_ENCODING, errors="replace") if path.is_file() else ""
        is_ours = text.partition("\n")[0] == ",".join(_HEADINGS)
        check_writable(path, overwrite=force or is_ours)
        self._rows = [*csv.reader(io.StringIO(text))][1:] if is_ours else []

    def add(self, keyed: Sequence[Pupil], page: str) -> None:
        """Writes it, with these keys in place of their students' old ones."""
        new = []
        for student in keyed:
            words = map(spreadsheet_safe, (student["name"], student["id"], student["group"] or ""))
            new.append([*words, student["key"], link_of(student, page)])
        ids = [row[1:2] for row in new]
        text = io.StringIO()
        csv.writer(text).writerows([_HEADINGS, *(r for r in self._rows if r[1:2] not in ids), *new])
        write_file(self._path, text.getvalue().encode(_ENCODING), overwrite=True, private=True)


def link_of(student: Pupil, page: str) -> str:
    """Returns the link that signs a student in."""
    return f"{page}#class&key={student['key']}"
