"""A server with a class, without sockets, real time or a marker's process."""

from base64 import b64encode
from datetime import UTC, datetime, timedelta

from diamondmine.arena.classroom.backlog import Backlog
from diamondmine.arena.classroom.marks import publish_marks
from diamondmine.arena.classroom.points import publish_points
from diamondmine.arena.contest.plan import read_plan
from diamondmine.arena.hand_ins.archives import zipped
from diamondmine.server.classroom.classroom import Classroom
from diamondmine.server.classroom.published import News
from diamondmine.server.matches.jobs import work_at_once
from diamondmine.server.requests.classroom import ClassOps
from diamondmine.server.requests.ops import Ops
from diamondmine.system.workers import Workers
from tests.arena.arena_support import need_a_sandbox
from tests.arena.marking.seam import digger, part, set_assignment
from tests.server.harness import OWNER, Server

DUE = datetime(2030, 3, 1, 16, tzinfo=UTC)
TERMS = "due = 2030-03-01T17:00:00+01:00\nlate_penalty = 15\n"
ROSTER = "name,id,group\nAnn,a1,\nBob,b2,\nCy,c3,red\nDee,d4,red\n"
PUBLIC = part("Dig")
HIDDEN = part("Deep", "hidden = true", seeds=[7001])


def zip_of(files):
    return zipped((name, text.encode()) for name, text in files.items())


def coded(data):
    return b64encode(data).decode()


class ClassServer(Server):
    roster = ROSTER

    def __init__(self, folder, assignment=TERMS + PUBLIC, limits=None, disk=work_at_once):
        super().__init__(limits)
        self.folder = folder
        self.file = folder / "week" / "contest.toml"
        if assignment:
            set_assignment(folder / "week", assignment)
        self.now = DUE - timedelta(days=1)
        self.room = Classroom(folder, self.lobby.limits)
        self.pages = {}
        self.course = self._open_course(disk)
        self.class_ops = ClassOps(
            self.lobby, self.room, disk, self._lend, lambda: None, self.course, lambda: self.now
        )
        self.ops = Ops(self.class_ops.handlers())
        self.visitor = self.connect()
        self.keys = {}
        if assignment and disk is work_at_once:
            self.enrol(self.roster)

    def _open_course(self, disk):
        return None

    def _lend(self, borrower, page):
        self.pages[path := f"lent/{len(self.pages)}"] = page.decode()
        return path

    def enrol(self, text):
        students = self.visitor.ok("roster", token=OWNER, sheet=coded(text.encode()))["students"]
        self.keys |= {one["name"]: one["key"] for one in students if "key" in one}
        return students

    def ask(self, who, op, **fields):
        """A request about the assignment, by a student or, for None, by the teacher."""
        right = {"key": self.keys[who]} if who else {"token": OWNER}
        return self.visitor.ask(op, **{"assignment": "week", **right, **fields})

    def ok(self, who, op, **fields):
        reply = self.ask(who, op, **fields)
        assert reply["ok"], reply
        return reply

    def send(self, who, files, **fields):
        """Hands in these files, or a bot that mines so many diamonds."""
        files = digger(files) if isinstance(files, int) else files
        return self.ask(who, "handin", zip=coded(zip_of(files)), **fields)

    def page(self, who, **fields):
        return self.pages[self.ok(who, "feedback", **fields)["path"]]

    def mark(self, outdated=None):
        """Does what the marker would, perhaps with an outdated reading. Returns marks by name."""
        need_a_sandbox()
        posted = outdated or self.room.assignment("week")
        backlog = Backlog(posted)
        backlog.catch_up(posted, self.room.register)
        with backlog.ledger(read_plan(self.file, print)) as ledger:
            for turn in backlog.turns():
                publish_points(posted, ledger, turn.upload, Workers(), lambda _: None)
                self.class_ops.hear(News("week", turn.upload.id))
            basis = backlog.basis(self.room.roster)
            publish_marks(posted, self.room.roster, ledger, Workers(), basis)
        self.played = len(ledger.played)
        sheet = self.ok(None, "marks")
        assert sheet["current"] or outdated
        return {one["name"]: one["mark"] for one in sheet["standings"]}
