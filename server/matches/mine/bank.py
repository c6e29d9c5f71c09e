"""Each remote team's thinking time in lockstep: how long the ticks have waited for it."""

from collections import Counter
from collections.abc import Iterable

from diamondmine.server.matches.mine.seat import MineSeat
from diamondmine.server.timing import Stopwatch


class Bank:
    def __init__(self, stopwatch: Stopwatch) -> None:
        self._stopwatch = stopwatch
        self._used: Counter[str | None] = Counter()
        # Each team's miners who have yet to act, and since when they are waited for.
        self._awaited: Counter[str | None] = Counter()
        self._since = 0

    def expect(self, seats: Iterable[MineSeat]) -> None:
        now = self._stopwatch.ms()
        for team in self._awaited:
            self._used[team] += now - self._since
        self._awaited = Counter(seat.miner.team for seat in seats if not seat.built_in)
        self._since = now

    def heard(self, seat: MineSeat) -> None:
        team = seat.miner.team
        if self._awaited[team] > 1:
            self._awaited[team] -= 1
        elif self._awaited.pop(team, 0):
            self._used[team] += self._stopwatch.ms() - self._since

    def used_ms(self, team: str | None) -> int:
        waiting = self._stopwatch.ms() - self._since if team in self._awaited else 0
        return self._used[team] + waiting
