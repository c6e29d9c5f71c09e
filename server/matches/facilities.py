"""What a server lends each of its matches."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from diamondmine.server.matches.archive import Archive
from diamondmine.server.matches.limits import Limits
from diamondmine.server.matches.shares import Shares
from diamondmine.server.timing import Clock

# The most built-in miners in a process that crews share.
SHARING_MINERS = 32


class BuiltInProcess(Protocol):
    def end(self) -> None: ...


# Starts built-in miners, given the match's name, the strategy, the secrets of their seats, what to
# call with the cause if they die, whether they draw their routes, and whether they share a process.
Launcher = Callable[[str, str, list[str], Callable[[str], None], bool, bool], BuiltInProcess]


@dataclass(frozen=True)
class Facilities:
    clock: Clock
    limits: Limits
    shares: Shares
    launcher: Launcher | None
    archive: Archive | None
    # The clock for work that can wait a moment.
    chores: Clock
