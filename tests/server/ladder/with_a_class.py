"""A server with a ladder and a class, without sockets, real time or a marker's process."""

from diamondmine.server.classroom.classroom import Classroom
from diamondmine.server.classroom.orders import Report, Workload
from diamondmine.server.classroom.published import News
from diamondmine.server.matches.jobs import work_at_once
from diamondmine.server.requests.kept import ClassAndLadderOps
from diamondmine.server.requests.ladder import ladder_handlers
from diamondmine.server.requests.ops import Ops
from tests.server.classroom.harness import coded, zip_of
from tests.server.harness import OWNER
from tests.server.ladder.harness import LadderServer

ROSTER = "name,id\nAnn Lee,s1001\nBob Ek,s1002\nCy Oh,s1003\n"


class ClassLadderServer(LadderServer):
    def __init__(self, folder, **options):
        super().__init__(folder / "ladder", **options)
        self.room = Classroom(folder / "term", self.lobby.limits)
        # The marker's orders that are still open, by student.
        self.orders = {}
        of_the_class = self.lobby, self.room, work_at_once, None, lambda: None
        self.class_ops = ClassAndLadderOps(self.ladder, self._order, *of_the_class)
        self.ladder.stand_ins._now = self.lobby.clock.seconds
        self.ladder.stand_ins._chance.seed(1)
        self.ops = Ops(ladder_handlers(self.ladder) | self.class_ops.handlers())
        self.visitor = self.connect()
        self.marker_is("idle")

    def _order(self, upload, key):
        self.orders[upload.sender] = upload.id, key
        return True

    def kill(self):
        super().kill()
        self.room.close()

    def take_roster(self, text=ROSTER):
        students = self.ok("roster", token=OWNER, sheet=coded(text.encode()))["students"]
        self.keys |= {one["name"]: one["key"] for one in students if "key" in one}

    def marker_is(self, state, problem=None):
        """It is "idle", is giving "points", or is working out "marks", for which nobody waits."""
        self.class_ops.hear(News(kept=Workload(state != "points", state == "idle", problem)))

    def keep(self, name, text="print()"):
        data = coded(zip_of({"bot.py": text}))
        return self.visitor.ask("keep", key=self.keys[name], zip=data)

    def kept(self, name):
        return self.ok("keep", key=self.keys[name])["kept"]

    def stand_in(self, name):
        """Queues as the marker would."""
        client = self.connect()
        client.send("queue", key=self.orders[name][1])
        return client

    def report(self, name, outcome, why=None):
        upload, _ = self.orders.pop(name)
        self.class_ops.hear(News(kept=Report(upload, outcome, why)))
