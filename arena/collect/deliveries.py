"""One student's part of a download, and which of several attempts is meant."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

import msgspec

from diamondmine.arena.hand_ins.archives import (
    ARCHIVE,
    EMPTY,
    SOURCE,
    Entry,
    Unreadable,
    holds_a_program,
    unpack,
)
from diamondmine.arena.play.bots import BOT_FILE
from diamondmine.system.decoding import decoded


class Receipt(msgspec.Struct, kw_only=True, omit_defaults=True):
    """What the course's site says of a hand-in."""

    # The student or the group, as the site writes it.
    name: str = ""
    # 2026-03-01 12:00:00, in the site's own time.
    handed_in: str | None = None
    # As +01:00, if the site says which time that is.
    utc_offset: str = ""
    late: bool = False
    group: bool = False
    # The ids of a group's members, if the site gives them.
    members: list[str] = []
    # The name under which the site takes a page of feedback back.
    feedback: str | None = None


@dataclass
class Delivery:
    """One student's files. `key` is the same in every download. What is nobody's has no `id`."""

    key: str
    id: str | None
    receipt: Receipt
    entries: list[Entry] = field(default_factory=list)
    # What the teacher should know of it.
    doubts: list[str] = field(default_factory=list)


def last_attempt(key: str, id: str, name: str, attempts: Mapping[str, list[Entry]]) -> Delivery:
    """Returns the last attempt that has a program. The `attempts` are keyed by their times."""
    times = sorted(attempts)
    taken = times[-1]
    entries = attempts[taken]
    # What the attempt that is taken needs of the one before.
    kept: list[Entry] = []
    programs = [at for at in times if len(times) == 1 or any(map(holds_a_program, attempts[at]))]
    for number, at in enumerate(programs):
        names = {entry.name for entry in attempts[at]}
        sources = {name for name in names if SOURCE.search(name[-1])} - {(BOT_FILE,)}
        is_loose = not any(ARCHIVE.search(name[-1]) for name in names)
        # It sends some of the same files again, or only the bot.toml that it had forgotten.
        is_a_part = number > 0 and is_loose and sources <= {entry.name for entry in entries}
        kept = [entry for entry in entries if is_a_part and entry.name not in names]
        kept = [entry for entry in kept if entry.name[-1] != EMPTY]
        taken = at
        entries = [*kept, *attempts[at]]
    doubts = []
    if kept:
        lacking = ", ".join(entry.name[-1] for entry in kept[:3])
        doubts.append(f"its attempt of {taken} lacks {lacking}, so an earlier one was added")
    if taken != times[-1]:
        doubts.append(f"its last attempt has no program, so that of {taken} was taken")
    return Delivery(key, id, Receipt(name=name, handed_in=taken or None), entries, doubts)


def is_program(entry: Entry) -> bool:
    return bool(SOURCE.search(entry.name[-1]) or ARCHIVE.search(entry.name[-1]))


def text_of(entry: Entry, most_bytes: int = 2**20) -> str:
    with suppress(Unreadable):
        for data in unpack([entry], most_bytes).values():
            return found.text if (found := decoded(data)) else ""
    return ""
