"""`decisions.json`: what the teacher has decided through the server, each with its time."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from diamondmine.protocol.classroom import Decided
from diamondmine.protocol.errors import BadInput
from diamondmine.server.assignments.entries import Moment, Say
from diamondmine.system.files import sync_folder, write_file

DECISIONS = "decisions.json"

_VERSION = 1


class _Version(msgspec.Struct):
    version: int


class _File(_Version):
    # So that next week's copy of a folder is not born released.
    assignment: str
    decisions: list[Decided]


class Decisions:
    """Those of one assignment, the oldest first. A later one replaces an earlier."""

    def __init__(self, folder: Path) -> None:
        """Reads them from the assignment's folder. Raises BadInput."""
        self._path = path = folder / DECISIONS
        self._standing: dict[str | None, dict[str, Any]] = {}
        # When the release that stands was made.
        self.released_at: datetime | None = None
        try:
            data = path.read_bytes() if path.exists() else None
            if data and msgspec.json.decode(data, type=_Version).version > _VERSION:
                raise BadInput(f"{path} is from a newer release of Diamond Mine; upgrade")
            file = _File(_VERSION, folder.name, [])
            file = file if data is None else msgspec.json.decode(data, type=_File)
            if file.assignment != folder.name:
                cure = "delete it from a copy, or give a renamed folder its name back"
                raise BadInput(f"{path} is that of the assignment {file.assignment!r}; {cure}")
            self.all = file.decisions
            for one in self.all:
                self._standing.setdefault(one["student"], {})[one["what"]] = one["value"]
                if one["what"] == "released":
                    at = self.released_at or msgspec.convert(one["at"], Moment)
                    self.released_at = at if one["value"] is True else None
            for student in filter(None, self._standing):
                msgspec.convert(self.about(student), Say)
        except (OSError, msgspec.DecodeError) as error:
            raise BadInput(f"{path} is damaged ({error}); mend it, or restore it") from None

    def about(self, student: str) -> dict[str, object]:
        """Returns the decisions that stand, as fields of a `Say`."""
        decided = self._standing.get(student, {})
        return {name: value for name, value in decided.items() if value is not None}

    def add(self, decisions: Iterable[Decided]) -> None:
        """Writes the file with these too. This object stays as it is. Raises MineError."""
        text = msgspec.json.encode(_File(_VERSION, self._path.parent.name, [*self.all, *decisions]))
        write_file(self._path, msgspec.json.format(text) + b"\n", overwrite=True)
        sync_folder(self._path.parent)
