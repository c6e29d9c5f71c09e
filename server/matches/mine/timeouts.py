"""Removes the miners that have gone quiet, so that they cannot plug a corridor or keep a seat."""

from __future__ import annotations

from typing import TYPE_CHECKING

from diamondmine.protocol.errors import Refusal
from diamondmine.server.matches.seat import MineSeat

if TYPE_CHECKING:
    from diamondmine.server.matches.mine.match import MineMatch


class Timeouts:
    def __init__(self, match: MineMatch) -> None:
        self._match = match
        self._alarm = match.alarm(self._inspect)

    def replan(self) -> None:
        """The state or the settings have changed, or a seat was taken or dropped."""
        self._alarm.set(0)

    def _inspect(self) -> None:
        match = self._match
        match.catch_up()
        waits = [wait for seat in list(match.seats) if (wait := self._check(seat)) is not None]
        if waits and not match.closed:
            self._alarm.set_unless_set(min(waits))

    def _check(self, seat: MineSeat) -> float | None:
        """Remove the miner if it is overdue. Otherwise, the seconds until it can be."""
        match, settings = self._match, self._match.settings
        if match.state == "waiting":
            if not (settings.seats and settings.idle_ms) or seat.built_in or seat.miner.ready:
                return None
            left = seat.seated_at + settings.idle_ms / 1000 - match.lobby.clock.seconds()
            if left > 1e-6:
                return left
            why = f"It did not send ready within {settings.idle_ms / 1000:g} s of taking its seat."
            match.unseat(seat, why, Refusal("removed", f"This miner was removed. {why}"))
        elif match.state == "running" and seat.miner.state == "in":
            now = match.stopwatch.ms()
            if seat.connection is None:
                deadline = seat.dropped_at + settings.grace_ms
                why = (
                    f"Its connection dropped, and it did not resume within "
                    f"{settings.grace_ms / 1000:g} s. Did the bot crash or end too soon?"
                )
            elif settings.idle_ms:
                deadline = (seat.active_at if seat.action is None else now) + settings.idle_ms
                quiet = "no action for" if seat.miner.ready else "no ready in the first"
                why = f"It sent {quiet} {settings.idle_ms / 1000:g} s. Is the bot stuck?"
            else:
                return None
            if deadline > now:
                return match.stopwatch.seconds_until(deadline)
            match.remove_miner(seat, why)
        return None
