"""What is still to be marked of one assignment. The queue is the hand-ins that have no points."""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field

from diamondmine.arena.classroom.order import Turn, tries_of
from diamondmine.arena.contest.ledger import Ledger
from diamondmine.arena.contest.plan import Plan, read_plan
from diamondmine.arena.contest.results import LAST_RUN, Results, open_results
from diamondmine.server.classroom.posted import RESULTS, Posted
from diamondmine.server.classroom.published import Points, Published, read_record
from diamondmine.server.classroom.register import Register, Roster, Upload


@dataclass(eq=False)
class Backlog:
    """The marker's own thread changes it. Any thread may use `plan` and `ledger`."""

    posted: Posted
    uploads: list[Upload] = field(default_factory=list)
    # For each upload that has had points, their edition.
    editions: dict[int, str] = field(default_factory=dict)
    # What the marks were last published from, and whether a thread is at work on them.
    marked_from: object = None
    is_being_marked: bool = False
    # After trouble with an upload, or with the marks (None), until when that is left alone.
    rests_until: dict[int | None, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._turns: dict[int, int] = {}
        self._tried: set[int] = set()
        self._lock = threading.Lock()
        self._plan: tuple[Posted, Plan] | None = None
        self._results: Results | None = None
        self._users = 0
        self._opened = ExitStack()

    def catch_up(self, posted: Posted, register: Register) -> None:
        """Takes in the assignment as it is now, and the new hand-ins."""
        self.posted = posted
        new = register.uploads(posted.name, after=self.uploads[-1].id if self.uploads else 0)
        for upload in new:
            points = read_record(Published(posted.folder).points(upload), Points)
            # What could not be built gets another try at each start: a compiler may have come.
            if points:
                self.editions[upload.id] = "" if points.problem else points.edition
        if new:
            self.uploads += new
            self._turns = {upload.id: tries for upload, tries in tries_of(self.uploads)}

    def turns(self) -> Iterator[Turn]:
        """Yields a turn for each hand-in whose points are missing or outdated."""
        for upload in self.uploads:
            if self.editions.get(upload.id) != self.posted.edition:
                yield Turn(upload, self._turns[upload.id], is_again=upload.id in self.editions)

    def is_rested(self, upload: int | None) -> bool:
        return time.monotonic() >= self.rests_until.get(upload, 0)

    def with_points(self) -> set[int]:
        return {id for id, edition in self.editions.items() if edition == self.posted.edition}

    def basis(self, roster: Roster) -> str:
        return self.posted.basis_of_table(roster, self.uploads[-1].id if self.uploads else 0)

    def last_contest(self) -> int | None:
        """Returns when the teacher last ran `contest`, which may have played games again."""
        with suppress(OSError):
            return (self.posted.folder / RESULTS / LAST_RUN).stat().st_mtime_ns
        return None

    def plan(self, posted: Posted) -> Plan:
        """Returns a plan for these files, which may lack the latest hand-ins. Raises MineError."""
        with self._lock:
            if self._plan is None or self._plan[0] is not posted:
                self._plan = posted, read_plan(posted.file, lambda _: None)
            return self._plan[1]

    @contextmanager
    def ledger(self, plan: Plan) -> Iterator[Ledger]:
        """Holds the results only while some thread needs them, so that `contest` can have them."""
        with self._lock:
            if self._results is None:
                self._results = self._opened.enter_context(
                    open_results(self.posted.folder / RESULTS)
                )
            results = self._results
            self._users += 1
        try:
            yield Ledger(plan, results, tried=self._tried)
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._results = None
                    self._opened.close()
