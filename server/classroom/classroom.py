"""Every change to a class. All of it waits for the disk, so one thread does it, in order."""

import io
import logging
import os
import stat
import zipfile
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from diamondmine.protocol.classroom import Decided, Pupil
from diamondmine.protocol.errors import BadInput, Refusal
from diamondmine.protocol.text import MAX_LABEL, printable
from diamondmine.server.assignments.entries import Say
from diamondmine.server.classroom.posted import CONTEST, NEEDS_THE_SANDBOX, Noticeboard, Posted
from diamondmine.server.classroom.register import Register, Student, digest_of
from diamondmine.server.classroom.sheets import Listed
from diamondmine.server.matches.limits import Limits
from diamondmine.system.databases import lock_folder

log = logging.getLogger(__name__)

# What the recordings and pages of a version count as, towards a student's share of the disk.
_BYTES_A_VERSION = 256 * 1024


class Classroom:
    def __init__(self, folder: Path, limits: Limits) -> None:
        """Raises BadInput."""
        self.folder = folder = folder.absolute()
        self._limits = limits
        if (folder / CONTEST).is_file():
            cure = "give --class the folder above it, which has a folder for each assignment"
            raise BadInput(f"{folder} is one assignment; {cure}")
        self._lock = lock_folder(folder / ".marker", BadInput(f"{folder}: another server has it"))
        _keep_private(folder)
        self.register = Register(folder)
        # Any thread may read this.
        self.roster = self.register.roster()
        self._board = Noticeboard(self.register)
        for posted in self.assignments():
            if posted.problem and NEEDS_THE_SANDBOX in posted.problem:
                self.close()
                raise BadInput(posted.problem)
            if posted.problem:
                log.warning("class: %s", printable(posted.problem))

    def close(self) -> None:
        self.register.close()
        self._lock.close()

    def assignments(self) -> list[Posted]:
        return [*self._board.assignments(self.roster).values()]

    def for_students(self) -> list[Posted]:
        """Returns the assignments, but for a broken draft to which nobody has handed in."""
        in_use = self.register.assignments()
        return [posted for posted in self.assignments() if posted.parts or posted.name in in_use]

    def lost_assignments(self) -> list[Posted]:
        """Returns one with a problem for each name whose hand-ins have no assignment any more."""
        there = {posted.name for posted in self.assignments()}
        names = (
            name for name in self.register.assignments() if name[0] != "." and name not in there
        )
        problem = "There are hand-ins for {}, but no assignment in a folder of that name."
        return [Posted(self.folder / name, problem=problem.format(name)) for name in names]

    def assignment(self, name: str) -> Posted:
        """Raises Refusal."""
        is_listed = name in os.listdir(self.folder) and not name.startswith(".")
        if is_listed and (posted := self._board.find(name, self.roster)):
            return posted
        names = ", ".join(posted.name for posted in self.for_students())
        cure = f"There are: {names}." if names else "The class has none yet."
        asked = printable(name, MAX_LABEL)
        raise Refusal("no_assignment", printable(f"There is no assignment {asked!r}. {cure}"))

    def hand_in(self, posted: Posted, student: Student, at: datetime, data: bytes) -> None:
        """Keeps a zip as the latest version of the student's whole group. Raises MineError.

        The same zip as the last is the same version, so a hand-in can safely be sent twice.
        """
        group = posted.roster.partners(student)
        own = self.register.uploads(posted.name, student.id)
        sent = digest_of(data), frozenset(partner.id for partner in group)
        if own and (own[-1].digest, own[-1].authors) == sent:
            return
        if not posted.is_open(student, at):
            raise Refusal("closed", "The marks are released, so hand-ins have closed.")
        self.take(posted.name, student, group, at, data)

    def take(
        self, name: str, student: Student, group: Sequence[Student], at: datetime, data: bytes
    ) -> None:
        """Files a zip under this name, if its sender has room for it. Raises MineError."""
        self._check_share(student, at, len(data))
        check_zip(data)
        self.register.add(name, student, group, at, data)

    def enrol(self, sheet: Sequence[Listed], at: datetime) -> list[Pupil]:
        """Takes a roster's rows. Returns all the students, the new ones with their keys."""
        keys = self.register.enrol(sheet, at)
        self.roster = self.register.roster()
        return [_with_key(student, keys.get(student.id)) for student in self.roster.students]

    def rekey(self, student: Student) -> Pupil:
        key = self.register.rekey(student)
        self.roster = self.register.roster()
        return _with_key(student, key)

    def remove_if_idle(self, student: Student) -> bool:
        """Takes a student off the roster, unless they have a group, a zip or the teacher's word."""
        says = (posted.says.get(student.id, Say()) for posted in self.assignments())
        if student.group or any(say != Say() for say in says):
            return False
        is_removed = self.register.remove_if_idle(student)
        self.roster = self.register.roster()
        return is_removed

    def set_site_key(self, student: Student, key: str) -> None:
        self.register.set_site_key(student, key)
        self.roster = self.register.roster()

    def decide(
        self, posted: Posted, student: Student | None, at: datetime, values: Mapping[Any, Any]
    ) -> None:
        """Keeps decisions about a student, or about the whole assignment. Raises MineError."""
        if posted.problem or not posted.decisions:
            raise Refusal("bad_state", f"Mend the assignment first. {posted.problem}")
        out_of = posted.document()["out_of"]
        if (values.get("mark") or 0) > out_of:
            raise Refusal("bad_request", f"That mark is more than the full {out_of}.")
        whose = student.id if student else None
        decided: list[Decided] = [
            {"at": at.isoformat(), "student": whose, "what": what, "value": value}
            for what, value in values.items()
        ]
        posted.decisions.add(decided)

    def _check_share(self, student: Student, at: datetime, size: int) -> None:
        limits, sent = self._limits, self.register.sent_by(student)
        hour = timedelta(hours=1)
        recent = [upload.at for upload in sent if at - upload.at < hour]
        if len(recent) >= limits.hand_ins_an_hour:
            minutes = (min(recent, default=at) + hour - at) // timedelta(minutes=1) + 1
            rate = f"You may hand in {limits.hand_ins_an_hour} times an hour"
            raise Refusal("limit", f"{rate}. Try again in {minutes} min.")
        used = sum(upload.bytes + _BYTES_A_VERSION for upload in sent)
        if used + size > limits.student_bytes:
            share = f"Your hand-ins have filled your {limits.student_bytes:,} bytes of the disk"
            raise Refusal("limit", f"{share}. Ask your teacher to raise student_bytes.")


def check_zip(data: bytes) -> None:
    """Refuses what is not a zip, without unpacking it."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        raise Refusal("bad_request", "This is not a whole zip. Zip the bot's folder again.")


def _keep_private(folder: Path) -> None:
    """Shuts this machine's other users out of a folder that is open to all, as new ones are."""
    if (mode := folder.stat().st_mode) & stat.S_IXOTH:
        try:
            folder.chmod(mode & ~(stat.S_IRWXG | stat.S_IRWXO))
        except OSError as error:
            cause = f"every user could read the hand-ins ({error.strerror})"
            raise BadInput(f"{folder}: {cause}; have its owner run chmod o-rwx on it") from None


def _with_key(student: Student, key: str | None) -> Pupil:
    return {**student.document(), "key": key} if key else student.document()
