"""Decides when a waiting mine starts, and has its built-in miners there in time."""

from typing import Protocol

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import State
from diamondmine.server.matches.mine.built_ins import BuiltIns
from diamondmine.server.matches.mine.roster import Roster
from diamondmine.server.matches.mine.settings import MineSettings
from diamondmine.server.matches.seat import Client
from diamondmine.server.timing import MakeAlarm

NEWCOMERS_SECONDS = 5
# For built-in miners to be ready: in a new process, and in one that played the last round.
LAUNCH_SECONDS = 60
RETURN_SECONDS = 10
_EAGER_SECONDS = 0.5
NO_MINERS = Refusal("no_miners", "The mine has no miners. Set miners, or let a bot join.")


class Startable(Protocol):
    settings: MineSettings
    state: State
    closed: bool

    def announce(self, notice: str) -> None: ...

    def begin(self) -> None: ...


class Starter:
    def __init__(self, match: Startable, roster: Roster, own: BuiltIns, alarm: MakeAlarm) -> None:
        self._match, self._roster, self._built_ins = match, roster, own
        # Start as soon as there is a miner, once.
        self._eager = False
        # Set from the decision to start until the built-in miners are ready.
        self._starting = False
        # Set between the rounds of a match that repeats.
        self._between_rounds = False
        self._owners: dict[Client, None] = {}
        self._reconsider = alarm(self.consider)
        # While it is set, no round starts without every remote miner.
        self._patience = alarm(self.consider)
        self._newcomers = alarm(self._close_doors)
        self._launch = alarm(lambda: self._check_built_ins(LAUNCH_SECONDS, renew=False))
        self._return = alarm(lambda: self._check_built_ins(RETURN_SECONDS, renew=True))

    def start(self, owner: Client) -> None:
        """Holds the owner's request until the round runs."""
        self._owners[owner] = None
        owner.awaiting, owner.working = self, True
        self._starting = True
        self.consider()

    def start_eagerly(self) -> None:
        self._eager = True
        self._reconsider.set(0)

    def wait_for_everyone(self) -> None:
        """Latecomers are being seated. A team's second miner may join only once its first has."""
        self._patience.set(NEWCOMERS_SECONDS)

    def take_newcomers(self) -> None:
        self._between_rounds = True
        self.consider()

    def consider(self) -> None:
        """Start if it is time. Call after anything that may have made it so."""
        match, seats = self._match, self._roster.seats.values()
        if match.state != "waiting" or match.closed:
            return
        if not seats:
            self._starting = False
            self._answer(NO_MINERS)
            return
        if self._between_rounds:
            self._newcomers.set_unless_set(NEWCOMERS_SECONDS)
        own = self._roster.built_in
        if self._eager:
            # A team joins one miner after another, and only then says that it is ready.
            self._starting |= bool(own) or any(seat.miner.ready for seat in seats)
            self._newcomers.set_unless_set(_EAGER_SECONDS)
        is_time = self._starting or self._remote_are_ready()
        if self._patience.is_set:
            is_time &= all(seat.miner.ready for seat in self._roster.remote)
        if own and not self._built_ins.processes:
            # A line-up's built-in miners get ready while its bots do.
            is_wanted = is_time or bool(match.settings.lineup)
            if self._starting or (is_wanted and not self._reconsider.is_set):
                self._return.cancel()
                self._launch.set(LAUNCH_SECONDS)
                try:
                    self._built_ins.launch(match.settings)
                except Refusal as refusal:
                    self.try_later(refusal)
                    match.announce(refusal.message)
        elif is_time and all(seat.miner.ready for seat in own):
            self.cancel(None)
            match.begin()
        elif is_time and not self._launch.is_set:
            self._return.set_unless_set(RETURN_SECONDS)

    def cancel(self, refusal: Refusal | None) -> None:
        """Forget every wish to start. Owners who wait get the refusal, or else their ok."""
        self._eager = self._starting = self._between_rounds = False
        for alarm in (self._newcomers, self._patience, self._launch, self._return):
            alarm.cancel()
        self._answer(refusal)

    def try_later(self, refusal: Refusal) -> None:
        """The built-in miners have failed."""
        self.cancel(refusal)
        if self._match.state == "waiting":
            self._between_rounds = self._match.settings.repeat
            # Not at once, or a process that cannot start would be tried without pause.
            self._reconsider.set(NEWCOMERS_SECONDS)

    def drop(self, client: Client) -> None:
        self._owners.pop(client, None)

    def _remote_are_ready(self) -> bool:
        settings = self._match.settings
        if settings.lineup:
            return all(seat.miner.ready for seat in self._roster.remote)
        return 0 < settings.seats <= sum(seat.miner.ready for seat in self._roster.remote)

    def _close_doors(self) -> None:
        self._between_rounds &= self._match.settings.repeat
        self._starting |= self._between_rounds or self._eager
        self.consider()

    def _check_built_ins(self, seconds: int, renew: bool) -> None:
        if self._built_ins.processes and not all(s.miner.ready for s in self._roster.built_in):
            self._built_ins.lose(f"was not ready in {seconds} s", renew)

    def _answer(self, refusal: Refusal | None) -> None:
        owners, self._owners = self._owners, {}
        for owner in owners:
            owner.awaiting = None
            owner.answer(refusal.reply() if refusal else {"ok": True})
