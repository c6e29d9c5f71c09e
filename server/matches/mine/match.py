"""A match of Diamond Mine: its rounds, from waiting to over, and what the owner does to them."""

from __future__ import annotations

import logging
from collections.abc import Collection, Set
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Message, State
from diamondmine.protocol.requests import Join, Play
from diamondmine.protocol.text import counted
from diamondmine.server.games.chance import next_seed
from diamondmine.server.games.mine import Mine, duration_ms
from diamondmine.server.games.placement import check_room
from diamondmine.server.games.result import result_of
from diamondmine.server.games.view import Patcher, view_of
from diamondmine.server.matches.match import Match
from diamondmine.server.matches.mine import miner_requests
from diamondmine.server.matches.mine.clocks import GameClock, LockstepClock, RealClock
from diamondmine.server.matches.mine.miner_requests import OVER, STOPPED
from diamondmine.server.matches.mine.recorder import Recorder
from diamondmine.server.matches.mine.roster import Roster
from diamondmine.server.matches.mine.settings import MineSettings
from diamondmine.server.matches.mine.starter import NO_MINERS, Starter
from diamondmine.server.matches.mine.timeouts import Timeouts
from diamondmine.server.matches.seat import TAKEN_OVER, MineSeat
from diamondmine.server.timing import Stopwatch
from diamondmine.server.tokens import fresh_seed

if TYPE_CHECKING:
    from diamondmine.server.matches.lobby import Lobby
    from diamondmine.server.requests.connection import Connection

log = logging.getLogger(__name__)

# How long the result stays up in a match that repeats.
RESULT_SECONDS = 5


class MineMatch(Match):
    game = "mine"

    def __init__(
        self, lobby: Lobby, name: str, title: str, key: str | None, settings: MineSettings
    ) -> None:
        super().__init__(lobby, name, title, key)
        self.settings = settings
        self.notice: str | None = None
        self.roster = Roster(self)
        self.starter = Starter(self)
        self.recorder = Recorder(self)
        self.clock_alarm = self.alarm(lambda: self.clock.ring())
        self._timeouts = Timeouts(self)
        self._repeat = self.alarm(self._next_round)
        self._patcher: Patcher | None = None
        self._lay_out(settings.seed, place_anew=True)
        self.roster.add_built_in(settings.miners)
        self._count_crew()

    @property
    def seats(self) -> Collection[MineSeat]:
        return self.roster.seats.values()

    @property
    def sealed(self) -> bool:
        settings = self.settings
        return settings.secret or (settings.sealed and (settings.repeat or self.state != "over"))

    @property
    def moves_by_itself(self) -> bool:
        return self.state == "running"

    def view(self) -> Message:
        return cast(Message, view_of(self.mine, self._heading()))

    def patch(self) -> Message | None:
        if self._patcher and self._patcher.mine is self.mine:
            return self._patcher.patch(self._heading())
        self._patcher = Patcher(self.mine, self._heading())
        return None

    def catch_up(self) -> None:
        self.clock.catch_up()

    # The players

    def join(self, connection: Connection, request: Join) -> Message:
        self._check_key(request.key)
        if self.state != "waiting":
            cure = "Try again between its rounds" if self.settings.repeat else "Ask for a stop"
            raise Refusal(
                "bad_state",
                f"Miners join while a match is waiting, and this one is {self.state}. "
                f"{cure}, or create a match of your own.",
            )
        seat = self.roster.add_remote(request.name, request.team)
        seat.attach(connection)
        if connection.watching is self and not connection.watch_token:
            self.spectators.close("A seated connection needs a token to watch.", [connection])
        log.info("%s: %r joined", self.name, seat.name)
        self._replan()
        return seat.ticket()

    def resume(self, connection: Connection, secret: str) -> Message:
        seat = self._seat_with(secret, self.seats)
        if seat.connection is None:
            seat.active_at = self.stopwatch.ms()
        seat.end_hold(TAKEN_OVER)
        if self.state == "waiting":
            seat.miner.ready = False
        seat.attach(connection)
        self._replan()
        spent = {"round": self.round, "actions": seat.miner.actions, "last": seat.last}
        return seat.ticket() | spent

    def play(self, seat: MineSeat, request: Play) -> Message | None:
        return miner_requests.perform(self, seat, request)

    def unseat(self, seat: MineSeat, why: str, refusal: Refusal | None) -> None:
        self._free(seat, refusal)
        if seat.built_in:
            self.settings = replace(self.settings, miners=self.settings.miners - 1)
            self._count_crew()
        self.remove_miner(seat, why)
        self._replan()

    def remove_miner(self, seat: MineSeat, why: str) -> None:
        """Take a miner out of the round under way, if it is in one."""
        if self.state not in ("running", "paused") or seat.miner.state != "in":
            return
        log.info("%s: %r was removed. %s", self.name, seat.name, why)
        self.mine.remove(seat.miner, why)
        if seat.action is not None:
            seat.end_hold(miner_requests.removed(seat))
        self._after_rules()

    def lose_crew(self, notice: str) -> None:
        self.catch_up()
        self.notice = notice
        for seat in self.roster.built_in:
            seat.end_hold(Refusal("not_seated", notice))
            seat.detach()
            if self.state == "waiting":
                seat.miner.ready = False
            self.remove_miner(seat, "The built-in miners' process died.")
        self.changed()

    # The owner

    def start(self, owner: Connection) -> None:
        self._require("start", "waiting", "over")
        if not self.seats:
            raise Refusal(NO_MINERS.code, NO_MINERS.message)
        if self.state == "over":
            self.stop()
        self.starter.start(owner)

    def pause(self) -> None:
        self._require("pause", "running")
        self.stopwatch.stop()
        self._enter("paused")

    def carry_on(self) -> None:
        self._require("continue", "paused")
        self._run()

    def step(self) -> None:
        self._require("step", "paused")
        self.clock.step()
        self.changed()

    def stop(self) -> None:
        # With a given seed the same round can be tried again; without, the result told the old one.
        self._reset(None if self.settings.seed is None else self.mine.seed, place_anew=False)
        self._replan()

    def configure(self, settings: MineSettings, given: Set[str]) -> None:
        """`given` names the settings that the request had. Every check comes before any change."""
        stops = bool(given & {"maze", "miners"}) or settings.strategy != self.settings.strategy
        self._check_change(settings, given, stops)
        if stops and self.state != "waiting":
            self._reset(None if self.settings.seed is None else self.mine.seed, place_anew=False)
        self.settings = settings
        if stops:
            self.starter.dismiss_crew()
            unseated = Refusal(
                "not_seated", "The owner changed the maze or the miners. Join again."
            )
            for seat in list(self.seats) if "maze" in given else self.roster.built_in:
                self._free(seat, unseated)
        if self.state == "waiting":
            kept = None if stops and settings.seed is None else self.mine.seed
            self._lay_out(
                settings.seed if "seed" in given else kept, bool(given & {"maze", "seed"})
            )
        elif self.state != "over" and given & {"minutes", "step_delay_ms"}:
            self.mine.retime(duration_ms(settings.minutes), settings.step_delay_ms)
            self._after_rules()
        if stops:
            self.roster.add_built_in(settings.miners)
            self._count_crew()
        if self.state == "over":
            self._plan_repeat()
        self._replan()

    # The rounds

    def begin(self) -> None:
        self.notice = None
        self.recorder.begin()
        log.info("%s: round %d has %s", self.name, self.round, counted(len(self.seats), "miner"))
        self._run()

    def finish(self) -> None:
        """The rules have ended the round."""
        self.stopwatch.stop()
        self.result = result = result_of(self.mine)
        self.recorder.end()
        self._enter("over")
        for seat in self.seats:
            if seat.action is not None:
                seat.end_hold(OVER)
        self._plan_repeat()
        self._answer_result({"ok": True, "result": result})
        tally = result["mined"], result["diamonds"], result["out"], len(result["miners"])
        log.info(
            "%s: round %d is over: %d of %d mined, %d of %d out", self.name, self.round, *tally
        )

    def _plan_repeat(self) -> None:
        if self.settings.repeat:
            self._repeat.set_unless_set(RESULT_SECONDS)
            return
        self._repeat.cancel()
        for seat in self.seats:
            if not seat.patient:
                seat.end_hold(OVER)

    def _next_round(self) -> None:
        seed = None if self.settings.seed is None else next_seed(self.mine.seed)
        self._reset(seed, place_anew=True)
        self._replan()
        self.starter.take_newcomers()

    def _run(self) -> None:
        self.stopwatch.start()
        self._enter("running")
        for seat in self.seats:
            if seat.holds_ready and seat.miner.state == "in":
                seat.answer(miner_requests.briefing(self, seat))

    def _reset(self, seed: int | None, place_anew: bool) -> None:
        """Back to waiting, for a new round."""
        self.recorder.end()
        self.starter.cancel(STOPPED)
        self._repeat.cancel()
        self._answer_result(STOPPED.reply())
        for seat in list(self.seats):
            # The `ready` of a miner whose round is done is for the round to come.
            if not seat.holds_ready or (self.state != "over" and seat.miner.state == "in"):
                seat.end_hold(STOPPED)
            seat.stale = (seat.stale or seat.miner.ready) and not seat.holds_ready
            seat.last, seat.acted_at, seat.missed = None, None, 0
            seat.active_at = seat.dropped_at = 0
            seat.seated_at = self.lobby.clock.seconds()
            if seat.connection is None and not seat.built_in:
                self.roster.remove(seat)
        self.state, self.result = "waiting", None
        self.round += 1
        self._lay_out(seed, place_anew)

    def _lay_out(self, seed: int | None, place_anew: bool) -> None:
        settings = self.settings
        times = duration_ms(settings.minutes), settings.step_delay_ms
        self.mine = Mine(settings.maze, fresh_seed() if seed is None else seed, *times)
        self.roster.enter(self.mine, place_anew)
        self.stopwatch = Stopwatch(self.lobby.clock)
        self.clock: GameClock = (RealClock if settings.clock == "real" else LockstepClock)(self)

    def _enter(self, state: State) -> None:
        self.state = state
        self._replan()

    def _replan(self) -> None:
        if self.closed:
            return
        self.clock.replan()
        self._timeouts.replan()
        if self.sealed:
            self.spectators.close_to_guests("The match is sealed now. Watching takes a token.")
        self.changed()
        self.starter.consider()

    def _after_rules(self) -> None:
        if self.mine.reason:
            self.finish()
        else:
            self._replan()

    def _require(self, op: str, *states: State) -> None:
        if self.state not in states:
            needs = " or ".join(states)
            raise Refusal("bad_state", f"The match is {self.state}; {op} needs it {needs}.")

    def _check_change(self, settings: MineSettings, given: Set[str], stops: bool) -> None:
        if self.state != "waiting" and not stops:
            for name in ("seed", "clock", "seats"):
                unchanged = getattr(settings, name) == getattr(self.settings, name)
                if name in given and (name == "seed" or not unchanged):
                    raise Refusal("bad_state", f"{name} changes only while the match is waiting.")
        staying = 0 if "maze" in given else len(self.roster.remote)
        check_room(settings.maze, settings.miners + staying)
        if 0 < settings.seats < staying:
            raise Refusal("limit", f"seats cannot be below the {staying} that are taken.")

    def _free(self, seat: MineSeat, refusal: Refusal | None) -> None:
        if refusal:
            seat.end_hold(refusal)
        seat.detach(refusal)
        self.roster.remove(seat)
        if self.state == "waiting":
            self.mine.withdraw(seat.miner)

    def _count_crew(self) -> None:
        if self.settings.miners and not self.closed:
            self.lobby.crews[self.name] = self.settings.miners
        else:
            self.lobby.crews.pop(self.name, None)
            self.starter.dismiss_crew()

    def _heading(self) -> Message:
        return {
            "match": self.name,
            "title": self.title,
            "game": self.game,
            "state": self.state,
            "round": self.round,
            "settings": self.settings.view(),
            "notice": self.notice,
            "result": self.result,
        }

    def drop(self, connection: Connection) -> None:
        self.starter.forget(connection)
        super().drop(connection)

    def _dropped(self, seat: MineSeat) -> None:
        seat.action, seat.holds_ready = None, False
        seat.dropped_at = self.stopwatch.ms()
        if self.state == "waiting":
            seat.miner.ready = False
            if not seat.built_in:
                self._free(seat, None)
        self._replan()

    def _has_players(self) -> bool:
        in_grace = self.state == "running"
        return any(
            not seat.built_in and (seat.connection or (in_grace and seat.miner.state == "in"))
            for seat in self.seats
        )

    def _wind_up(self, refusal: Refusal) -> None:
        for seat in self.seats:
            seat.end_hold(refusal)
            seat.detach(Refusal("not_seated", refusal.message))
        self.starter.cancel(refusal)
        self._count_crew()
        self.recorder.end()
