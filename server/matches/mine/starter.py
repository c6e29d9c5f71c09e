"""Decides when a waiting mine starts, and has its built-in miners there in time."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING

from diamondmine.protocol.errors import Refusal

if TYPE_CHECKING:
    from diamondmine.server.matches.lobby import CrewProcess
    from diamondmine.server.matches.mine.match import MineMatch
    from diamondmine.server.requests.connection import Connection

log = logging.getLogger(__name__)

NEWCOMERS_SECONDS = 5
MUSTER_SECONDS = 60
_EAGER_SECONDS = 0.5
NO_MINERS = Refusal("no_miners", "The mine has no miners. Set miners, or let a bot join.")


class Starter:
    def __init__(self, match: MineMatch) -> None:
        self._match = match
        # Start as soon as there is a miner, once.
        self.eager = False
        # Set from the decision to start until the built-in miners are ready.
        self._starting = False
        # Set between the rounds of a match that repeats.
        self._between_rounds = False
        self._owners: dict[Connection, None] = {}
        self._crew: CrewProcess | None = None
        self._newcomers = match.alarm(self._close_doors)
        self._muster = match.alarm(self._muster_failed)

    def start(self, owner: Connection) -> None:
        """Holds the owner's request until the round runs."""
        self._owners[owner] = None
        owner.awaiting, owner.working = self._match, True
        self._starting = True
        self.consider()

    def take_newcomers(self) -> None:
        self._between_rounds = True
        self.consider()

    def consider(self) -> None:
        """Start if it is time. Call after anything that may have made it so."""
        match = self._match
        if match.state != "waiting" or match.closed:
            return
        if not match.seats:
            self._starting = False
            self._answer(NO_MINERS)
            return
        if self._between_rounds:
            self._newcomers.set_unless_set(NEWCOMERS_SECONDS)
        crew = match.roster.built_in
        if self.eager:
            # A crew joins one miner after another, and only then says that it is ready.
            self._starting |= bool(crew) or any(seat.miner.ready for seat in match.seats)
            self._newcomers.set_unless_set(_EAGER_SECONDS)
        if not (self._starting or self._seats_are_ready()):
            return
        if crew and self._crew is None:
            self._launch([seat.secret for seat in crew])
        elif all(seat.miner.ready for seat in crew):
            self.cancel(None)
            match.begin()

    def cancel(self, refusal: Refusal | None) -> None:
        """Forget every wish to start. Owners who wait get the refusal, or else their ok."""
        self.eager = self._starting = self._between_rounds = False
        self._newcomers.cancel()
        self._muster.cancel()
        self._answer(refusal)

    def forget(self, connection: Connection) -> None:
        self._owners.pop(connection, None)

    def dismiss_crew(self) -> None:
        crew, self._crew = self._crew, None
        self._muster.cancel()
        if crew:
            crew.end()

    def _seats_are_ready(self) -> bool:
        seats = self._match.settings.seats
        return bool(seats) and sum(s.miner.ready for s in self._match.roster.remote) >= seats

    def _close_doors(self) -> None:
        self._between_rounds &= self._match.settings.repeat
        self._starting |= self._between_rounds or self.eager
        self.consider()

    def _launch(self, secrets: list[str]) -> None:
        match = self._match
        assert match.lobby.launcher is not None, "this lobby cannot run built-in miners"
        try:
            self._crew = match.lobby.launcher(
                match.name,
                match.settings.strategy,
                secrets,
                lambda cause: match.guarded(self._crew_died, cause),
            )
        except OSError as error:
            self._crew_died(f"could not start: {error.strerror}")
        else:
            self._muster.set(MUSTER_SECONDS)

    def _muster_failed(self) -> None:
        if not all(seat.miner.ready for seat in self._match.roster.built_in):
            self._crew_died(f"was not ready in {MUSTER_SECONDS} s")

    def _crew_died(self, cause: str) -> None:
        match = self._match
        notice = f"The built-in miners' process {cause}. Start the match to try again."
        log.error("%s: %s", match.name, notice)
        self.dismiss_crew()
        self._starting = False
        self._between_rounds = match.settings.repeat and match.state == "waiting"
        self._answer(Refusal("internal", notice))
        match.lose_crew(notice)
        if match.state == "waiting":
            # Not at once, or a process that cannot start would be tried without pause.
            self._newcomers.set(NEWCOMERS_SECONDS)

    def _answer(self, refusal: Refusal | None) -> None:
        owners, self._owners = self._owners, {}
        for owner in owners:
            owner.awaiting = None
            owner.answer(refusal.reply() if refusal else {"ok": True})
