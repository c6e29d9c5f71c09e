"""A bot's time, less what a busy machine took from it."""

from contextlib import suppress
from pathlib import Path
from time import monotonic

from diamondmine.arena.play.hosted.process_tree import threads_of

_LOOK_SECONDS = 0.25
_OWN_THREAD = Path("/proc/thread-self")


class FairClock:
    """Stands still while some processes, or this thread, have work to do and no core to do it on.

    Only Linux tells of that. Elsewhere this is a plain clock.
    """

    def __init__(self) -> None:
        # The ids of the processes, each of which stands for all that it has started.
        self.processes: list[int] = []
        self.lost = 0.0
        self._looked_at = monotonic()
        # Each thread's seconds on a core, and waiting for one.
        self._seen: dict[Path, tuple[float, float]] = {}
        self._since_last_look(_OWN_THREAD)

    def now(self) -> float:
        now = monotonic()
        if (passed := now - self._looked_at) > _LOOK_SECONDS:
            self._looked_at = now
            most_work, waited = 0.0, self._since_last_look(_OWN_THREAD)[1]
            for process in self.processes:
                threads = [self._since_last_look(thread) for thread in threads_of(process)]
                most_work = max(most_work, sum(work for work, _ in threads))
                waited += sum(wait for _, wait in threads)
            # Work always counts, or a bot could gain time by crowding out its own threads.
            self.lost += max(0.0, min(waited, passed - most_work))
        return now - self.lost

    def _since_last_look(self, thread: Path) -> tuple[float, float]:
        before = self._seen.get(thread, (0.0, 0.0))
        with suppress(OSError, ValueError):
            work, wait, *_ = (
                int(word) / 1e9 for word in (thread / "schedstat").read_bytes().split()
            )
            self._seen[thread] = work, wait
            return work - before[0], wait - before[1]
        return 0.0, 0.0
