"""What a ladder's entrants are called in public, where some of them are a class's students."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from diamondmine.protocol.ladder import folded_name
from diamondmine.protocol.text import unique
from diamondmine.server.classroom.register import Roster
from diamondmine.server.ladder.entrants import Entrant


@dataclass
class _Taken:
    """The names that are shown already, or are another student's own than the `asker`'s."""

    roster: Roster
    shown: set[str] = field(default_factory=set)
    asker: str | None = None

    def __contains__(self, name: object) -> bool:
        return folded_name(str(name)) in self.shown or is_anothers(
            str(name), self.asker, self.roster
        )


def is_anothers(name: str, asker: str | None, roster: Roster) -> bool:
    """Whether this is the own name of a student, other than the one with the id `asker`."""
    owner = roster.with_name(name)
    return owner is not None and owner.id != asker


def publicly_named(stored: Mapping[int, Entrant], roster: Roster) -> dict[int, Entrant]:
    """Gives each entrant its public name. A student who has chosen none is shown by their own.

    Whoever had a student's name before the student came gets a number after it.
    """
    if not (roster.students or any(one.student for one in stored.values())):
        return dict(stored)
    taken = _Taken(roster, {folded_name(one.name) for one in stored.values() if one.house})
    named = {}
    # Those who have a right to their names go first, so that no numbered name displaces one.
    for one in sorted(stored.values(), key=lambda it: is_anothers(it.name, it.student, roster)):
        student = roster.with_id(one.student or "")
        wanted = one.name or (student.name if student else _numbered(one))
        taken.asker = one.student
        name = wanted if one.house else unique(wanted, taken)
        taken.shown.add(folded_name(name))
        named[one.id] = one._replace(name=name)
    # A recording cannot be changed, so it never has a name that its student may yet hide.
    for one in stored.values():
        if not one.name:
            named[one.id] = named[one.id]._replace(alias=unique(_numbered(one), taken))
    return named


def _numbered(entrant: Entrant) -> str:
    return f"Entrant {entrant.id}"
