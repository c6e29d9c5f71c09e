"""Who sits in a mine, and where each starts."""

from __future__ import annotations

from itertools import count
from typing import TYPE_CHECKING

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.text import counted
from diamondmine.server.games.mine import Mine
from diamondmine.server.games.miner import Miner
from diamondmine.server.games.names import built_in_name, unique
from diamondmine.server.games.placement import Starts
from diamondmine.server.matches.seat import MineSeat

if TYPE_CHECKING:
    from diamondmine.server.matches.mine.match import MineMatch


class Roster:
    def __init__(self, match: MineMatch) -> None:
        self._match = match
        self.seats: dict[int, MineSeat] = {}
        self._names: set[str] = set()
        self._cells: set[tuple[int, int]] = set()
        self._placer = Starts(match.settings.maze, 0)
        self._players = 0

    @property
    def built_in(self) -> list[MineSeat]:
        return [seat for seat in self.seats.values() if seat.built_in]

    @property
    def remote(self) -> list[MineSeat]:
        return [seat for seat in self.seats.values() if not seat.built_in]

    def add_remote(self, name: str | None, team: str | None) -> MineSeat:
        settings, most = self._match.settings, self._match.lobby.limits.players
        if settings.seats and len(self.remote) >= settings.seats:
            raise Refusal("limit", f"The match is full: it has {counted(settings.seats, 'seat')}.")
        if len(self.seats) >= most:
            raise Refusal("limit", f"The match is full: this server seats {most:,} in one.")
        if team is not None and settings.team_size:
            members = sum(seat.team == team for seat in self.seats.values())
            if members >= settings.team_size:
                size = counted(settings.team_size, "miner")
                raise Refusal("limit", f"Team {team} is full: a team has {size} at most.")
        return self._add(name or f"miner-{self._players + 1}", team, built_in=False)

    def add_built_in(self, count: int) -> None:
        for index in range(count):
            self._add(built_in_name(index), None, built_in=True)

    def remove(self, seat: MineSeat) -> None:
        del self.seats[seat.player]
        self._names.discard(seat.name)
        self._cells.discard(seat.spot[:2])

    def enter(self, mine: Mine, place_anew: bool) -> None:
        """Put everyone in a new round's mine, at their old starts or at new ones."""
        if place_anew:
            self._placer = Starts(mine.maze, mine.seed)
            self._cells.clear()
        for seat in self.seats.values():
            if place_anew:
                seat.spot = self._free_spot()
                self._cells.add(seat.spot[:2])
            seat.miner = Miner(seat.player, seat.name, seat.team, *seat.spot)
            seat.miner.ready = seat.holds_ready
            mine.add(seat.miner)

    def _free_spot(self) -> tuple[int, int, int]:
        return next(s for s in map(self._placer.__getitem__, count()) if s[:2] not in self._cells)

    def _add(self, name: str, team: str | None, built_in: bool) -> MineSeat:
        match = self._match
        spot = self._free_spot()
        self._players += 1
        miner = Miner(self._players, unique(name, self._names), team, *spot, ready=False)
        seat = MineSeat(
            match, miner.player, miner.name, team=team, built_in=built_in, spot=spot, miner=miner
        )
        seat.seated_at = match.lobby.clock.seconds()
        self.seats[seat.player] = seat
        self._names.add(seat.name)
        self._cells.add(spot[:2])
        match.mine.add(miner)
        return seat
