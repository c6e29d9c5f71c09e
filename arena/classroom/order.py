"""Which hand-in is marked next, and when a check is. It knows no disk and no clock."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta

from diamondmine.server.classroom.register import Upload

# A hand-in is a second try if its sender has sent another so shortly before.
_A_SITTING = timedelta(minutes=10)
# After so long, a hand-in may be a bot that sleeps or hangs, and so keeps no other waiting.
PATIENCE_SECONDS = 3
# Room for so many checks a core, and for so many of one student's: the last may be hanging.
CHECKS_A_CORE = 2
_CHECKS_A_STUDENT = 2


@dataclass(frozen=True)
class Turn:
    upload: Upload
    # How many its authors had sent just before it.
    tries: int
    # Whether it has had points before, which an edit has outdated.
    is_again: bool = False

    @property
    def rank(self) -> tuple[bool, int]:
        """The lowest goes first."""
        return self.is_again, 0 if self.is_again else self.tries

    @property
    def place(self) -> tuple[bool, int, int]:
        # After an edit, students look at their latest versions.
        return *self.rank, -self.upload.id if self.is_again else self.upload.id


def tries_of(uploads: Iterable[Upload]) -> Iterator[tuple[Upload, int]]:
    """Yields each upload, given the oldest first, with the number of tries just before it."""
    earlier = defaultdict[frozenset[str], list[Upload]](list)
    for upload in uploads:
        own = earlier[upload.authors]
        own[:] = [one for one in own if upload.at - one.at < _A_SITTING]
        yield upload, len(own)
        own.append(upload)


def next_turn(
    waiting: Iterable[Turn], running: Collection[tuple[Turn, float]], usual: int, most: int
) -> Turn | None:
    """Returns the turn to begin now, if there is room for it.

    `running` has the seconds for which each has run. Only those that are neither slow nor of a
    later try count towards the `usual` number at once.
    """
    busy = {author for turn, _ in running for author in turn.upload.authors}
    free = (turn for turn in waiting if busy.isdisjoint(turn.upload.authors))
    if (first := min(free, key=lambda turn: turn.place, default=None)) is None:
        return None
    ahead = sum(turn.rank <= first.rank and age < PATIENCE_SECONDS for turn, age in running)
    # Half of the room is kept for first tries.
    room = most if first.rank == (False, 0) else most // 2
    return first if ahead < usual and len(running) < room else None


def may_begin_a_check(running: Collection[tuple[bool, float]], cores: int) -> bool:
    """For each running check, `running` has whether it is the same student's, and its seconds."""
    own = sum(is_own for is_own, _ in running)
    brisk = sum(age < PATIENCE_SECONDS for _, age in running)
    return own < _CHECKS_A_STUDENT and brisk < cores and len(running) < cores * CHECKS_A_CORE
