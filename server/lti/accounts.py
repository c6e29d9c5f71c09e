"""Who a launch is in the class: a student on the roster, or an instructor."""

import logging
from collections.abc import Container
from datetime import datetime

from diamondmine.protocol.text import MAX_LABEL, printable
from diamondmine.server.classroom.classroom import Classroom
from diamondmine.server.classroom.register import Roster, Student
from diamondmine.server.classroom.sheets import Listed
from diamondmine.server.lti.launches import Launch
from diamondmine.server.lti.records import Records
from diamondmine.server.lti.signing import Signer
from diamondmine.server.timing import Clock
from diamondmine.server.tokens import hashed, new_secret, same

log = logging.getLogger(__name__)

INSTRUCTOR_SECONDS = 12 * 3600

_WITHOUT_ADDRESS = "site-"


class Instructors:
    """Keeps the instructors' tokens, which open the Class screen for a while after each launch."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        # By the site's id: the token, and until when.
        self._tokens: dict[str, tuple[str, float]] = {}

    def token_for(self, subject: str) -> str:
        """Returns the one that their other tabs have, unless it has lapsed."""
        now = self._clock.seconds()
        token, until = self._tokens.get(subject, ("", now))
        if until <= now:
            token = new_secret()
        self._tokens[subject] = token, now + INSTRUCTOR_SECONDS
        return token

    def knows(self, token: str | None) -> bool:
        now = self._clock.seconds()
        return any(same(token, own) and now < until for own, until in self._tokens.values())


def admit(room: Classroom, records: Records, launch: Launch, at: datetime) -> Student:
    """Returns a launch's student, who claims a row of the roster or gets one. Raises MineError."""
    accounts = records.accounts()
    own = next((id for id, subject in accounts.items() if subject == launch.subject), "")
    student = room.roster.with_id(own)
    free = _free_row(room.roster, launch, accounts)
    if student and free and _is_a_stopgap(student, launch) and room.remove_if_idle(student):
        student = None
    if student is None:
        student = free or _new_row(room, launch, at)
        records.set_account(student.id, launch.subject)
        log.info("class: %r came from the course's site", student.name)
    elif launch.name and student.name == _stand_in_name(launch):
        room.enrol([Listed(launch.name, student.id, None)], at)
    return student


def key_for(room: Classroom, signer: Signer, student: Student) -> str:
    """Returns the key that a launch gives. It changes only when the teacher replaces their key."""
    key = signer.secret_for(student.key_sha256)
    if student.site_key_sha256 != hashed(key):
        room.set_site_key(student, key)
    return key


def _free_row(roster: Roster, launch: Launch, claimed: Container[str]) -> Student | None:
    rows = [row for row in roster.with_email(launch.email or "") if row.id not in claimed]
    return rows[0] if len(rows) == 1 else None


def _new_row(room: Classroom, launch: Launch, at: datetime) -> Student:
    """Enrols a launch's student, with their address as the id if it is free, as Moodle's is."""
    if launch.email and not room.roster.with_email(launch.email):
        id = launch.email
    else:
        id = _WITHOUT_ADDRESS + new_secret()[:8]
    room.enrol([Listed(launch.name or _stand_in_name(launch), id, None)], at)
    return room.roster.named(id)


def _is_a_stopgap(student: Student, launch: Launch) -> bool:
    """Whether a launch may have made this row because the roster or the site gave no address."""
    return student.id == launch.email or student.id.startswith(_WITHOUT_ADDRESS)


def _stand_in_name(launch: Launch) -> str:
    """Returns what a student is called while the site keeps names to itself."""
    return printable(f"Student {launch.subject}", MAX_LABEL)
