"""One heat, from its line-up to its outcome or the reason that it has none."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Protocol

from diamondmine.mazes import MazeError
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.ladder import HEAT_PREFIX, OUT_OF_TIME, SILENT, Call
from diamondmine.protocol.replies import MineResult, TeamResult
from diamondmine.protocol.teams import forfeits_by_removal
from diamondmine.server.ladder.entrants import Entrant
from diamondmine.server.ladder.outcome import Finish, Outcome
from diamondmine.server.ladder.settings import LadderSettings
from diamondmine.server.matches.lobby import Lobby
from diamondmine.server.matches.mine.match import MineMatch
from diamondmine.server.matches.mine.recorder import FinishedRound
from diamondmine.server.matches.mine.settings import MineSettings, Party
from diamondmine.server.matches.mine.starter import LAUNCH_SECONDS
from diamondmine.server.tokens import fresh_seed, new_secret

# The match stays for bots that ask for its result.
LINGER_SECONDS = 10
# A server that stood still for longer has spent its entrants' thinking time for them.
STALL_SECONDS = 5
_PULSE_SECONDS, _JITTER_SECONDS = 0.5, 0.1
_IDLE_MS = 10_000
_TRIES = 20
_DROPPED = "Its connection closed while its miner was still in the maze."
_MARKING = "The server's marker may have made a kept bot forfeit."


class Organiser(Protocol):
    """Of `finished` and `voided`, one is called, once."""

    def absent(self, entrant: int) -> None: ...

    def excuses(self, entrant: int, since: float, is_slow: bool) -> bool:
        """Whether this entrant's forfeit may be the server's own doing."""

    def substitute(self, teams: Sequence[int]) -> Entrant | None:
        """A house team to join these."""

    def finished(self, outcome: Outcome, played: FinishedRound) -> None: ...

    def voided(self, match: str, why: str) -> None: ...


class Heat:
    def __init__(
        self, lobby: Lobby, rules: LadderSettings, teams: Sequence[Entrant], organiser: Organiser
    ) -> None:
        """Raises Refusal if the server has no room for it."""
        self._lobby, self._clock = lobby, lobby.clock
        self._rules, self._organiser = rules, organiser
        self.name = HEAT_PREFIX + new_secret()[:12]
        # By the name that each had when the heat was made.
        self._teams = {entrant.team: entrant for entrant in teams}
        settings = _settings(rules, tuple(map(self._party, teams)))
        lobby.facilities.shares.make_room(None, settings.demand())
        self.calls: dict[int, Call] = {
            team.id: {
                "match": self.name,
                "key": party.key,
                "team": party.team,
                "miners": party.miners,
                "join_seconds": rules.join_seconds,
                "entrant": team.id,
            }
            for team, party in zip(teams, settings.lineup, strict=True)
            if party.key
        }
        self._is_settled = False
        self._absent: dict[str, Entrant] = {}
        self._late = f"Its team was not ready within {rules.join_seconds:g} s."
        # The time to join counts from `_opened`, which moves on while the server stands still.
        self._made = self._opened = self._beat = self._clock.seconds()
        match = self._match = MineMatch(lobby.facilities, self.name, "Ladder heat", None, settings)
        match.permanent = True
        match.forfeits_in = self._forfeits_in
        match.on_round_end(self._end)
        match.on_close(self._closed)
        self._roll, self._pulse = match.alarm(self._call_the_roll), match.alarm(self._check_pulse)
        self._roll.set(rules.join_seconds)
        self._pulse.set(_PULSE_SECONDS)

    def open(self) -> None:
        self._match.guarded(self._lobby.open, self._match)

    def _party(self, team: Entrant) -> Party:
        if team.house:
            return Party(team.name, self._rules.miners, strategy=team.name)
        return Party(team.team, self._rules.miners, key=new_secret())

    def _call_the_roll(self) -> None:
        """House teams take the places of those who are not ready, who then come last."""
        match = self._match
        self._check_pulse()
        if match.state != "waiting" or self._is_settled:
            return
        if (left := self._opened + self._rules.join_seconds - self._clock.seconds()) > 1e-6:
            return self._roll.set(left)
        late = {s.party.team for s in match.roster.remote if s.party and not s.miner.ready}
        if any(self._is_excused(team, is_slow=True) for team in late):
            return self._void(_MARKING)
        for team in sorted(late):
            self._absent[team] = self._teams.pop(team)
            self._organiser.absent(self._absent[team].id)
        if self._clock.seconds() - self._opened > self._rules.join_seconds + LAUNCH_SECONDS:
            return self._void("The house teams could not be started.")
        for _ in late:
            if house := self._organiser.substitute([team.id for team in self._teams.values()]):
                self._teams[house.name] = house
                match.add_party(self._party(house))
        for team in late:
            match.expel(team, self._late)
        # One of the rest may yet leave before the house is ready.
        self._roll.set(self._rules.join_seconds)

    def _is_excused(self, team: str, is_slow: bool) -> bool:
        entrant = self._teams.get(team)
        return entrant is not None and self._organiser.excuses(entrant.id, self._made, is_slow)

    def _check_pulse(self) -> None:
        before, self._beat = self._beat, self._clock.seconds()
        if self._beat - before > _PULSE_SECONDS + _JITTER_SECONDS:
            self._opened += self._beat - before
        if self._beat - before > _PULSE_SECONDS + STALL_SECONDS:
            self._void(f"The server stood still for {self._beat - before:.0f} s.")
        elif self._match.round > 1:
            self._void("The server's owner stopped it.")
        else:
            self._pulse.set(_PULSE_SECONDS)

    def _forfeits_in(self, result: MineResult) -> dict[str, str]:
        gone = {seat.name for seat in self._match.seats if seat.connection is None}
        dropped = {
            str(miner["team"]): _DROPPED
            for miner in result["miners"]
            if miner["state"] == "in" and miner["name"] in gone
        }
        return dropped | forfeits_by_removal(result) | dict.fromkeys(self._absent, self._late)

    def _end(self, played: FinishedRound) -> None:
        match = self._match
        self._check_pulse()
        if self._is_settled:
            return
        entrants = self._teams | self._absent
        if played.spoilt or any(entrants[team].house for team in match.mine.forfeits):
            return self._void("A house team failed in it.")
        forfeits = match.mine.forfeits.items()
        if any(
            self._is_excused(team, why.endswith((OUT_OF_TIME, SILENT))) for team, why in forfeits
        ):
            return self._void(_MARKING)
        self._is_settled = True
        self._pulse.cancel()
        self._roll.cancel()
        match.alarm(lambda: match.close("The heat is over.")).set(LINGER_SECONDS)
        cut_players = played.journal.cut if played.journal else set()
        cut = {match.mine.miners[player].team for player in cut_players}
        finishes = [
            self._finish_of(entrants[team["team"]], team, team["team"] in cut)
            for team in played.result["teams"]
        ]
        outcome = Outcome(self.name, int(time.time()), match.mine.maze.name, finishes)
        self._organiser.finished(outcome, played)

    def _finish_of(self, entrant: Entrant, team: TeamResult, drawing_cut: bool) -> Finish:
        has_played = team["miners"] > 0
        return Finish(
            entrant=entrant.id,
            place=team["rank"],
            carried_out=team["carried_out"],
            mined=team["mined"],
            out=team["out"],
            forfeit=team.get("forfeit"),
            team=team["team"],
            time_ms=team["time_ms"] if has_played else None,
            thinking_ms=self._match.thinking_ms(team["team"]) if has_played else None,
            drawing_cut=drawing_cut,
            rating=round(entrant.rating.mu),
            uncertainty=round(entrant.rating.sigma),
        )

    def _void(self, why: str) -> None:
        self._settle_without_outcome(why)
        self._match.close(why)

    def _closed(self, code: str) -> None:
        fault = code == "internal"
        self._settle_without_outcome(
            "A fault in the server ended it." if fault else "It was closed."
        )

    def _settle_without_outcome(self, why: str) -> None:
        if not self._is_settled:
            self._is_settled = True
            self._organiser.voided(self.name, why)


def _settings(rules: LadderSettings, lineup: tuple[Party, ...]) -> MineSettings:
    for _ in range(_TRIES):
        seed = fresh_seed()
        # Now and then a small maze comes out too cramped.
        with suppress(MazeError, Refusal):
            return MineSettings(
                rules.maze(rules.kinds[seed % len(rules.kinds)], seed),
                seed=seed,
                lineup=lineup,
                heat=True,
                fair_play=True,
                sealed=True,
                clock="lockstep",
                minutes=rules.minutes,
                turn_timeout_ms=0,
                bank_ms=max(round(rules.bank_seconds * 1000), 1),
                increment_ms=rules.increment_ms,
                idle_ms=_IDLE_MS,
                grace_ms=round(rules.grace_seconds * 1000),
            )
    raise Refusal("limit", "The mazes of ladder.toml are too small for its teams.")
