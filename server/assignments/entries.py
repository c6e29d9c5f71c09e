"""An entrant's table in a contest's file."""

from datetime import datetime, timedelta
from math import ceil
from typing import Annotated

import msgspec
from msgspec import Meta

from diamondmine.protocol.replies import Game
from diamondmine.protocol.requests import Adjustment, Mark
from diamondmine.protocol.text import MAX_LABEL, printable
from diamondmine.system.toml_files import TomlFile, Word

Moment = Annotated[datetime, Meta(tz=True)]


class Say(msgspec.Struct, frozen=True):
    """The teacher's word on one entrant."""

    # An extension.
    due: Moment | None = None
    adjust: Adjustment = 0
    # It takes the place of what the entrant earned.
    mark: Mark | None = None
    comment: str = ""

    def fields(self) -> dict[str, object]:
        """Returns what it says, and leaves out where it is silent."""
        values = {name: getattr(self, name) for name in Say.__struct_fields__}
        return {name: value for name, value in values.items() if value != getattr(Say(), name)}


class Entry(Say, frozen=True):
    game: Game | None = None
    command: tuple[Word, ...] = ()
    strategy: Word | None = None
    build: tuple[Word, ...] | None = None
    crew: bool | None = None
    directory: Word | None = None
    id: str | int | None = None


def read_entries(toml: TomlFile) -> dict[str, Entry]:
    """Returns the tables of a file whose settings have been read, by name. Raises BadInput."""
    return {
        name: toml.table(Entry, "entrants", name, what=f"entrant {printable(name, MAX_LABEL)}")
        for name in toml.fields.get("entrants", {})
    }


def days_late(at: datetime, due: datetime | None) -> int:
    """Returns how many days have begun since it was due."""
    return max(0, ceil((at - due) / timedelta(days=1))) if due else 0
