"""How late a version came, and what that costs."""

from dataclasses import dataclass
from datetime import datetime

from diamondmine.arena.contest.entrants import Entrant
from diamondmine.arena.hand_ins.versions import Version
from diamondmine.protocol.text import plain
from diamondmine.server.assignments.entries import days_late
from diamondmine.server.assignments.settings import Settings


@dataclass(frozen=True)
class Lateness:
    is_late: bool = False
    # The days that had begun. None if nothing tells, or nothing is due.
    days: int | None = None
    penalty: float = 0


def lateness_of(settings: Settings, entrant: Entrant, version: Version) -> Lateness:
    """Returns it by the time of the hand-in or, failing that, by the word of the course's site."""
    due, at = entrant.due or settings.due, time_of(settings, entrant, version)
    if due is None or at is None:
        return Lateness(version.late)
    days = days_late(at, due)
    return Lateness(days > 0, days, plain(days * settings.late_penalty))


def time_of(settings: Settings, entrant: Entrant, version: Version) -> datetime | None:
    """Returns when it was handed in, if that is known.

    Most sites give no UTC offset. Their clock is then taken to be the one by which it is due.
    """
    try:
        at = datetime.fromisoformat(version.handed_in or "")
        if at.tzinfo is None:
            at = datetime.fromisoformat(f"{at}{entrant.receipt.utc_offset}")
    except ValueError:
        return None
    if at.tzinfo is None and (due := settings.due or entrant.due):
        return at.replace(tzinfo=due.tzinfo)
    return at.astimezone()
