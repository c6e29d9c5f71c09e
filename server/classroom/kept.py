"""The bots that students have left on the ladder. Each version is a hand-in of the register."""

from dataclasses import dataclass, replace
from datetime import datetime

from diamondmine.server.classroom.classroom import Classroom
from diamondmine.server.classroom.orders import Report
from diamondmine.server.classroom.register import KeptRecord, Student, Upload, digest_of

# No assignment's name begins with a dot.
LADDER = ".ladder"
MOST_FAILURES = 3


@dataclass(frozen=True)
class KeptBot:
    upload: Upload
    version: int
    heats: int = 0
    # The heats in a row in which it has failed, and how it failed in the last.
    failures: int = 0
    why: str | None = None
    # In Unix seconds.
    played_at: float = 0

    @property
    def student(self) -> str:
        return self.upload.sender_id

    @property
    def is_resting(self) -> bool:
        return self.failures >= MOST_FAILURES

    def after(self, report: Report, now: float) -> "KeptBot":
        """Returns it after a turn to play. One that cannot be built rests at once."""
        if report.outcome == "unbuilt":
            return replace(self, failures=MOST_FAILURES, why=report.why)
        played = replace(self, heats=self.heats + 1, played_at=now)
        if report.outcome == "played":
            return replace(played, failures=0, why=None)
        return replace(played, failures=self.failures + 1, why=report.why)


class KeptBots:
    """Its changes are for the class's own thread. They raise MineError."""

    def __init__(self, room: Classroom) -> None:
        self._room = room
        self._register = register = room.register
        versions: dict[str, list[Upload]] = {}
        for upload in register.uploads(LADDER):
            versions.setdefault(upload.sender_id, []).append(upload)
        # It is replaced and never changed, so any thread may read it.
        self.by_student: dict[str, KeptBot] = {}
        for student, record in register.kept().items():
            number = [upload.id for upload in versions[student]].index(record.hand_in)
            self.by_student[student] = KeptBot(versions[student][number], number + 1, *record[1:])

    def keep(self, student: Student, at: datetime, data: bytes) -> None:
        """Returns once it is on the disk. The zip that is kept already stays the same version."""
        old = self.by_student.get(student.id)
        if old and old.upload.digest == digest_of(data):
            return
        self._room.take(LADDER, student, [student], at, data)
        versions = self._register.uploads(LADDER, student.id)
        bot = KeptBot(versions[-1], len(versions))
        self._store(bot)
        self.by_student = self.by_student | {student.id: bot}

    def take_off(self, student: str) -> None:
        self._register.set_kept(student, None)
        self.by_student = {id: bot for id, bot in self.by_student.items() if id != student}

    def note(self, upload: Upload, report: Report, now: float) -> None:
        """Counts a turn, unless its version has been replaced meanwhile."""
        bot = self.by_student.get(upload.sender_id)
        if bot and bot.upload.id == upload.id:
            bot = bot.after(report, now)
            # First, so that a failing bot rests on a full disk too.
            self.by_student = self.by_student | {bot.student: bot}
            self._store(bot)

    def _store(self, bot: KeptBot) -> None:
        record = KeptRecord(bot.upload.id, bot.heats, bot.failures, bot.why, bot.played_at)
        self._register.set_kept(bot.student, record)
