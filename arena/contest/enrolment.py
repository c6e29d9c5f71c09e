"""Who plays in a class's assignment: the students of its roster, and the teacher's own entrants."""

from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from diamondmine.arena.contest.entrants import Entrant, read_entrants, with_say
from diamondmine.arena.marking.assignment import Assignment
from diamondmine.arena.play.hosted.sandbox import why_no_sandbox
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.text import unique
from diamondmine.server.assignments.entries import read_entries
from diamondmine.server.classroom.decisions import Decisions
from diamondmine.server.classroom.posted import NEEDS_THE_SANDBOX
from diamondmine.server.classroom.register import Register, Student, by_author
from diamondmine.server.classroom.says import says_of, students_of, with_its_groups
from diamondmine.system.toml_files import TomlFile

_NOT_ENROLLED = "nobody on the roster has this name or id"


@dataclass(frozen=True)
class Enrolment:
    entrants: tuple[Entrant, ...]
    # The students who have handed nothing in, and have been given no mark.
    absent: tuple[Entrant, ...]
    warnings: list[str]


def check_machine_for_a_class() -> None:
    """Raises BadInput if this machine can make no sandbox."""
    if cause := why_no_sandbox():
        raise BadInput(f"a class runs its hand-ins only in the sandbox, which needs {cause}")


def read_enrolment(toml: TomlFile, assignment: Assignment, register: Path) -> Enrolment:
    """Joins the file's entrants to the class's roster and hand-ins. Raises MineError."""
    if not assignment.settings.sandbox:
        raise toml.mistake(NEEDS_THE_SANDBOX, ["sandbox"])
    folder = toml.path.absolute().parent
    with closing(Register(register.parent)) as opened:
        roster, uploads = opened.roster(), opened.uploads(folder.name)
    decisions, first = Decisions(folder), uploads[0].id if uploads else None
    roster = with_its_groups(roster, assignment.settings.due, decisions, first)
    students, says = students_of(toml, roster), says_of(toml, roster, decisions)
    # A slip in one student's name must not stop the marking of all the others.
    strays = [
        name
        for name, entry in read_entries(toml).items()
        if name not in students and not (entry.directory or entry.command or entry.strategy)
    ]
    listed = read_entrants(toml, assignment, enrolled={*students, *strays})
    tables = defaultdict[Student, list[Entrant]](list)
    others = []
    for entrant in listed:
        if entrant.name in students:
            tables[students[entrant.name]].append(entrant)
        elif entrant.name not in strays:
            others.append(_outsider(entrant))
    sent = by_author(uploads)
    taken = {entrant.name for entrant in others}
    entrants: list[Entrant] = []
    absent: list[Entrant] = []
    for student in roster.students:
        shared = [table for partner in roster.partners(student) for table in tables[partner]]
        entrant = replace(
            with_say(_merged(tables[student], shared), says[student.id]),
            name=unique(student.name, taken),
            id=student.id,
            is_enrolled=True,
            uploads=tuple(sent[student.id]),
        )
        has_work = entrant.uploads or entrant.directory or entrant.mark is not None
        (entrants if has_work else absent).append(entrant)
    warnings = [f"The entrant {name} has no effect: {_NOT_ENROLLED}." for name in strays]
    return Enrolment((*entrants, *others), tuple(absent), warnings)


def _merged(own: list[Entrant], of_the_group: list[Entrant]) -> Entrant:
    """Returns a student's folder and start. A partner's hand-in by mail counts for them too."""
    with_folders = [table for table in (*of_the_group, *own) if table.directory]
    entrant = (with_folders or own or [Entrant("")])[-1]
    return replace(entrant, start=next((t.start for t in own if t.start.is_whole), entrant.start))


def _outsider(entrant: Entrant) -> Entrant:
    if entrant.student is None:
        return entrant
    return replace(entrant, doubts=(*entrant.doubts, f"{_NOT_ENROLLED}; mend its id."))
