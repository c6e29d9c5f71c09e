"""The processes of a match's built-in miners: one for each party, or else one for all."""

from collections.abc import Callable
from functools import partial

from diamondmine.protocol.errors import Refusal
from diamondmine.server.matches.facilities import BuiltInProcess
from diamondmine.server.matches.match import Match
from diamondmine.server.matches.mine.roster import Roster
from diamondmine.server.matches.mine.settings import MineSettings, Party
from diamondmine.server.tokens import new_secret

REARRANGED = Refusal("not_seated", "The owner changed the maze or the miners. Join again.")


class BuiltIns:
    def __init__(self, match: Match, roster: Roster, lost: Callable[[str], None]) -> None:
        self._match, self._roster, self._lost = match, roster, lost
        self.processes: list[BuiltInProcess] = []
        self.bytes_used, self._draw = 0, False
        # Whether they have failed in this round, or were renewed for it.
        self.spoilt = self.renewed = False

    def launch(self, settings: MineSettings) -> None:
        """Raises Refusal if the server has no room for them."""
        match, launcher = self._match, self._match.facilities.launcher
        assert launcher is not None, "this lobby cannot run built-in miners"
        needed = 0 if settings.lineup else settings.crew_bytes(settings.miners)
        if needed:
            demand = dict(match.demand())
            demand["guest_bytes"] += needed
            match.facilities.shares.make_room(match.guest, demand, spare=match)
        secrets: dict[Party | None, list[str]] = {}
        for seat in self._roster.built_in:
            secrets.setdefault(seat.party, []).append(seat.secret)
        self.bytes_used, self._draw = needed, settings.draw_routes
        died = partial(match.guarded, self.lose)
        try:
            for party, theirs in secrets.items():
                strategy = (party.strategy if party else None) or settings.strategy
                manner = self._draw, settings.shares_processes
                self.processes.append(launcher(match.name, strategy, theirs, died, *manner))
        except OSError as error:
            self.lose(f"could not start: {error.strerror}")
        match.note_demand()

    def lose(self, cause: str, renew: bool = False) -> None:
        self._match.catch_up()
        self.renewed, self.spoilt = renew, self._match.state != "waiting"
        self.dismiss()
        self._lost(f"The built-in miners' process {cause}.")

    def dismiss_if_stale(self, settings: MineSettings) -> None:
        is_outdated = self._match.state == "waiting" and self._draw != settings.draw_routes
        if is_outdated or not self._roster.built_in:
            self.dismiss()
        self._match.note_demand()

    def dismiss(self) -> None:
        self.bytes_used = 0
        while self.processes:
            self.processes.pop().end()
        for seat in self._roster.built_in:
            seat.end_hold(REARRANGED)
            seat.detach()
            # A crew in a shared process is not killed, and must not take the seat from the next.
            seat.secret = new_secret()
            if self._match.state == "waiting":
                seat.miner.ready = False
