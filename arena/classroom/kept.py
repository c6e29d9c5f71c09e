"""The marker's part in a ladder: it plays the kept bots that the server calls for."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from diamondmine.arena.classroom.stand_in import stand_in
from diamondmine.arena.play.hosted.sandbox import why_no_sandbox
from diamondmine.server.classroom.orders import Order, Report, Workload
from diamondmine.server.classroom.published import News
from diamondmine.system.pool import Pool

# Two of the largest heats. A process starts only when it is needed.
_MOST_AT_ONCE = 16


class KeptPlayers:
    """They run on this machine even if a cluster marks, since a heat cannot wait for a worker."""

    def __init__(
        self, stack: ExitStack, secrets: tuple[Path, ...], say: Callable[[News], None]
    ) -> None:
        """Its processes end with the `stack`. `secrets` are the folders that no bot may see."""
        self._secrets = secrets
        self._say = say
        self._told: Workload | None = None
        self._problem = None
        if cause := why_no_sandbox():
            where = "Kept bots play only in a sandbox on the server's own machine"
            self._problem = f"{where}, which needs {cause}."
        scratch = stack.enter_context(
            TemporaryDirectory(prefix="mine-", ignore_cleanup_errors=True)
        )
        pool = Pool(_MOST_AT_ONCE, nice=True, variables={"TMPDIR": scratch})
        self._pool = stack.enter_context(pool)

    def tell_workload(self, is_quiet: bool, is_idle: bool) -> None:
        """Tells the server, if it has changed."""
        if (workload := Workload(is_quiet, is_idle, self._problem)) != self._told:
            self._told = workload
            self._say(News(kept=workload))

    def play(self, order: Order) -> None:
        """Returns at once. The server gets one report."""
        future = self._pool.submit(partial(stand_in, self._secrets, _spare_cores(), order))
        future.add_done_callback(partial(self._report, order))

    def _report(self, order: Order, future: Future[Report]) -> None:
        if future.cancelled():
            return
        if error := future.exception():
            why = f"{type(error).__name__}: {error}"
            self._say(News(kept=Report(order.upload, "skipped", why=why)))
        else:
            self._say(News(kept=future.result()))


def _spare_cores() -> list[int]:
    """Returns half of the cores, so that the server and marking always have the others.

    A low priority is not enough: Linux may share the cores by session, and each bot has its own.
    """
    cores = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []
    return cores[len(cores) // 2 :]
