"""The marker's process. The server starts it, wakes it with a line, and reads its news."""

import os
import signal
import sqlite3
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue

import msgspec

from diamondmine.arena.classroom.backlog import Backlog
from diamondmine.arena.classroom.checks import Checker
from diamondmine.arena.classroom.kept import KeptPlayers
from diamondmine.arena.classroom.marks import publish_marks, with_only
from diamondmine.arena.classroom.order import CHECKS_A_CORE, PATIENCE_SECONDS, Turn, next_turn
from diamondmine.arena.classroom.points import publish_points
from diamondmine.arena.contest.enrolment import check_machine_for_a_class
from diamondmine.arena.contest.plan import read_plan
from diamondmine.arena.contest.results import Busy
from diamondmine.arena.marking.games import digest
from diamondmine.protocol.errors import MineError
from diamondmine.server.classroom.orders import Order
from diamondmine.server.classroom.posted import Noticeboard, Posted
from diamondmine.server.classroom.published import News
from diamondmine.server.classroom.register import Register
from diamondmine.system.children import end_with_parent, give_way
from diamondmine.system.pool import cores
from diamondmine.system.workers import Share, Workers, cluster_workers, local_workers

_LOOK_SECONDS = 1
_REST_SECONDS = 3
# Room for so many hand-ins a core, most of which would be asleep or hanging.
_CROWDING = 4


class Marker:
    """Gives each hand-in its public points, and works out the marks when none is waiting."""

    def __init__(
        self,
        folder: Path,
        workers: Workers,
        spare_workers: Workers,
        width: int,
        say: Callable[[News], None],
    ) -> None:
        """`width` is how many games keep the `workers` busy. The spare ones play hidden parts."""
        self._register = Register(folder)
        self._board = Noticeboard(self._register)
        self._roster = self._register.roster()
        self._workers = workers
        self._spare_workers = spare_workers
        self._width = width
        self._say = say
        self._checker = Checker(folder, workers, width, say)
        self._backlogs: dict[str, Backlog] = {}
        # When each began.
        self._running: dict[Turn, float] = {}
        # What other threads want done in this one.
        self._errands = SimpleQueue[Callable[[], object]]()

    @property
    def is_quiet(self) -> bool:
        """Whether no student is waiting for points, but for those of a bot that is slow."""
        now = time.monotonic()
        return all(now - began >= PATIENCE_SECONDS for began in [*self._running.values()])

    @property
    def is_idle(self) -> bool:
        """Whether nothing at all is being marked."""
        is_marking = any(one.is_being_marked for one in self._backlogs.values())
        return not (self._running or self._checker.running or is_marking)

    def wake(self) -> None:
        self._errands.put(lambda: None)

    def run(self, kept: KeptPlayers | None = None) -> None:
        """Returns if a cluster is lost. The server then starts a marker that connects anew."""
        while not (self._workers.are_gone or self._spare_workers.are_gone):
            # The server may be writing, or the disk full. Both pass.
            with suppress(MineError, OSError):
                self._look()
            if kept:
                kept.tell_workload(self.is_quiet, self.is_idle)
            with suppress(Empty):
                self._errands.get(timeout=_LOOK_SECONDS)()
                while True:
                    self._errands.get_nowait()()

    def _look(self) -> None:
        if (roster := self._register.roster()).students != self._roster.students:
            self._roster = roster
        backlogs = []
        for name, posted in self._board.assignments(self._roster).items():
            if not posted.problem:
                backlogs.append(self._backlogs.setdefault(name, Backlog(posted)))
                backlogs[-1].catch_up(posted, self._register)
        self._begin_points(backlogs)
        if not self.is_quiet:
            return
        self._checker.begin_some({one.posted.name: one for one in backlogs}, self.wake)
        for backlog in backlogs:
            if backlog.is_rested(None) and not backlog.is_being_marked:
                self._begin_marks(backlog)

    def _begin_points(self, backlogs: list[Backlog]) -> None:
        waiting = {
            turn: backlog
            for backlog in backlogs
            for turn in backlog.turns()
            if backlog.is_rested(turn.upload.id)
        }
        while True:
            now = time.monotonic()
            running = [(turn, now - began) for turn, began in self._running.items()]
            if not (turn := next_turn(waiting, running, self._width + 1, self._width * _CROWDING)):
                return
            # In a crowd each has one worker, so that a bot that hangs can hold no more.
            share = Share(self._workers, 1 if running or len(waiting) > 1 else self._width)
            self._running[turn] = now
            backlog = waiting[turn]
            work = partial(self._give_points, backlog, backlog.posted, turn, share)
            then = partial(self._gave_points, backlog, backlog.posted, turn)
            self._in_a_thread(backlog, News(backlog.posted.name, turn.upload.id), work, then)

    def _give_points(self, backlog: Backlog, posted: Posted, turn: Turn, share: Workers) -> None:
        def tell(parts: int) -> None:
            self._say(News(posted.name, turn.upload.id, parts))

        with backlog.ledger(backlog.plan(posted)) as ledger:
            tell(0)
            publish_points(posted, ledger, turn.upload, share, tell)

    def _gave_points(self, backlog: Backlog, posted: Posted, turn: Turn, is_done: bool) -> None:
        del self._running[turn]
        if is_done:
            backlog.editions[turn.upload.id] = posted.edition

    def _begin_marks(self, backlog: Backlog) -> None:
        posted, roster, ready = backlog.posted, self._roster, backlog.with_points()
        basis = backlog.basis(roster)
        grounds = basis, len(ready), backlog.last_contest()
        if backlog.marked_from == grounds:
            return
        # With some hand-ins left out, the table is worth showing, but it is not current.
        published_basis = basis if len(ready) == len(backlog.uploads) else ""

        def work() -> None:
            plan = with_only(read_plan(posted.file, lambda _: None), ready)
            with backlog.ledger(plan) as ledger:
                publish_marks(posted, roster, ledger, self._spare_workers, published_basis)

        def then(is_done: bool) -> None:
            backlog.is_being_marked = False
            backlog.marked_from = grounds if is_done else None

        backlog.is_being_marked = True
        self._in_a_thread(backlog, News(posted.name), work, then)

    def _in_a_thread(
        self, backlog: Backlog, news: News, work: Callable[[], None], then: Callable[[bool], None]
    ) -> None:
        """Does the work, and tells the server. `then` learns in this thread if it was done."""

        def attempt() -> None:
            is_done = False
            try:
                work()
                is_done = True
            except (Busy, CancelledError):
                # The teacher's own run has the results for a while, or the marker is ending.
                pass
            except (MineError, OSError, sqlite3.Error) as error:
                news.trouble = str(error)
            except Exception as error:
                traceback.print_exc()
                news.trouble = f"the marker failed ({type(error).__name__}); see the server's log"
            self._errands.put(partial(finish, is_done))

        def finish(is_done: bool) -> None:
            then(is_done)
            if not is_done:
                backlog.rests_until[news.upload] = time.monotonic() + _REST_SECONDS
            self._say(news)

        threading.Thread(target=attempt, daemon=True).start()


def _open_workers(stack: ExitStack, scheduler: str) -> tuple[Workers, Workers, int]:
    """Returns the workers, the spare ones, and how many games keep them busy. Raises MineError."""
    if scheduler:
        warn = partial(print, file=sys.stderr)
        workers = stack.enter_context(cluster_workers(scheduler, warn))
        spare = stack.enter_context(cluster_workers(scheduler, lambda _: None, gives_way=True))
        return workers, spare, workers.width
    check_machine_for_a_class()
    workers = stack.enter_context(local_workers(cores() * (_CROWDING + 1 + CHECKS_A_CORE)))
    spare = stack.enter_context(local_workers(cores(), gives_way=True))
    return workers, spare, cores()


def _warm_up(workers: Workers, width: int) -> None:
    """Has the workers start, and import what they play with, before a student waits for them."""
    with suppress(CancelledError):
        for _ in workers.do(digest, [()] * width, lambda *_: ""):
            pass


def main() -> None:
    # As an exception, SIGTERM lets the workers and their files be cleared away.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    end_with_parent()
    give_way()
    folder, scheduler, ladder = sys.argv[1:]
    lines, lock = open(os.dup(1), "wb", buffering=0), threading.Lock()  # noqa: SIM115
    # What a library prints must not get among the news.
    os.dup2(2, 1)

    def say(news: News) -> None:
        with lock, suppress(BrokenPipeError):
            lines.write(msgspec.json.encode(news) + b"\n")

    def listen() -> None:
        # Unbuffered, since a buffer's lock would hang Python as it ends.
        for line in open(0, "rb", buffering=0):  # noqa: SIM115
            if kept and line.strip():
                kept.play(msgspec.json.decode(line, type=Order))
            else:
                marker.wake()

    with ExitStack() as stack:
        try:
            workers, spare, width = _open_workers(stack, scheduler)
            marker = Marker(Path(folder), workers, spare, width, say)
        except MineError as error:
            return say(News(trouble=str(error)))
        secrets = Path(folder).resolve(), Path(ladder).resolve()
        kept = KeptPlayers(stack, secrets, say) if ladder else None
        say(News())
        threading.Thread(target=listen, daemon=True).start()
        if not scheduler:
            threading.Thread(target=_warm_up, args=[workers, width], daemon=True).start()
        marker.run(kept)
        sys.exit(f"the Dask scheduler at {scheduler} has gone")


if __name__ == "__main__":
    main()
