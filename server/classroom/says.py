"""Joins the entrants of a contest's file, and the teacher's decisions, to a class's roster."""

from collections import defaultdict
from datetime import datetime

import msgspec

from diamondmine.protocol import STRATEGIES
from diamondmine.server.assignments.entries import Say, read_entries
from diamondmine.server.classroom.decisions import Decisions
from diamondmine.server.classroom.register import Move, Roster, Student
from diamondmine.server.classroom.sheets import address_in
from diamondmine.system.toml_files import TomlFile


def students_of(toml: TomlFile, roster: Roster) -> dict[str, Student]:
    """Returns the student whom each entrant stands for, if it stands for one. Raises BadInput."""
    students = {}
    for name, entry in read_entries(toml).items():
        id = None if entry.id is None else str(entry.id)
        # `collect` adds the id to a name that the file has already.
        by_name = roster.find(name, name.removesuffix(f" ({id})"))
        by_id = roster.find(id)
        address = address_in(id or "")
        if by_name and address and by_name.addresses and address not in by_name.addresses:
            # A namesake, who may have come from the course's site first.
            by_name = None
        if by_id and by_name and by_id != by_name:
            cause = f"the id of {by_name.name} is {by_name.id}, and {id} is that of {by_id.name}"
            raise toml.mistake(cause, ["entrants", name, "id"])
        if (student := by_id or by_name) and entry.strategy not in STRATEGIES:
            students[name] = student
    return students


def with_its_groups(
    roster: Roster, due: datetime | None, decisions: Decisions, first_upload: int | None
) -> Roster:
    """Returns the roster with one assignment's groups.

    They are fixed once it is released, or is past due and has a hand-in. So the groups for the
    next assignment change no mark of this one.
    """

    def counts(move: Move) -> bool:
        is_released = decisions.released_at and move.at > decisions.released_at
        is_past_due = due and move.at > due and first_upload and move.after >= first_upload
        return not (is_released or is_past_due)

    return roster.regrouped(counts)


def says_of(toml: TomlFile | None, roster: Roster, decisions: Decisions) -> dict[str, Say]:
    """Returns the teacher's word on each student, by id. Raises BadInput.

    A decision wins over the file. A group hands in together, so it shares an extension.
    """
    written = defaultdict[str, dict[str, object]](dict)
    if toml:
        entries = read_entries(toml)
        for name, student in students_of(toml, roster).items():
            written[student.id] |= entries[name].fields()
    own = {
        student.id: msgspec.convert(written[student.id] | decisions.about(student.id), Say)
        for student in roster.students
    }
    says = {}
    for student in roster.students:
        dues = (own[partner.id].due for partner in roster.partners(student))
        latest = max(filter(None, dues), default=None)
        says[student.id] = msgspec.structs.replace(own[student.id], due=latest)
    return says
