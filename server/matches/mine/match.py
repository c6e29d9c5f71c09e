"""A match of Diamond Mine: its rounds, from waiting to over, and what the owner does to them."""

import logging
from collections.abc import Callable, Collection, Set
from dataclasses import replace
from typing import cast

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Listing, Message, MineResult, MineView, State
from diamondmine.protocol.requests import Act, Join, Play, Ready, Status
from diamondmine.protocol.text import counted
from diamondmine.server.games.chance import next_seed
from diamondmine.server.games.mine import Mine, duration_ms
from diamondmine.server.games.result import result_of
from diamondmine.server.games.transcript import header_of
from diamondmine.server.games.view import Patcher, heading_of, view_of
from diamondmine.server.matches.facilities import Facilities
from diamondmine.server.matches.match import Match
from diamondmine.server.matches.mine import timeouts
from diamondmine.server.matches.mine.built_ins import REARRANGED, BuiltIns
from diamondmine.server.matches.mine.changes import plan_change
from diamondmine.server.matches.mine.latecomers import Latecomers
from diamondmine.server.matches.mine.recorder import FinishedRound, Recorder
from diamondmine.server.matches.mine.roster import Roster, check_team
from diamondmine.server.matches.mine.round import OVER, STOPPED, Round, removed
from diamondmine.server.matches.mine.seat import MineSeat
from diamondmine.server.matches.mine.settings import MineSettings, Party
from diamondmine.server.matches.mine.starter import NO_MINERS, Starter
from diamondmine.server.matches.mine.totals import Totals
from diamondmine.server.matches.seat import TAKEN_OVER, Client
from diamondmine.server.matches.shares import Demand, Guest
from diamondmine.server.matches.states import ALLOWED, require
from diamondmine.server.timing import Stopwatch
from diamondmine.server.tokens import fresh_seed

log = logging.getLogger(__name__)

# How long the result stays up in a match that repeats.
RESULT_SECONDS = 5
# Its owner may come back to a paused game, or for the result.
UNATTENDED_SECONDS = 3600
_WEIGH_SECONDS = 2


class MineMatch(Match):
    game = "mine"

    def __init__(
        self,
        facilities: Facilities,
        name: str,
        title: str,
        key: str | None,
        settings: MineSettings,
        guest: Guest | None = None,
    ) -> None:
        super().__init__(facilities, name, title, key, guest)
        self.settings = settings
        self.notice: str | None = None
        self.roster = Roster(self, facilities.clock, facilities.limits.players)
        self.recorder = Recorder(facilities.archive, guest, self.announce)
        self._built_ins = BuiltIns(self, self.roster, self._do_without_built_ins)
        self.starter = Starter(self, self.roster, self._built_ins, self.alarm)
        clock_alarm = self.chore if settings.heat else self.alarm
        self._clock_alarm = clock_alarm(lambda: self._round.clock.ring())
        self._timeouts = self.alarm(self._enforce_timeouts)
        self._weighing = self.chore(self._weigh)
        self._repeat = self.alarm(self._repeat_round)
        self._on_round_end: list[Callable[[FinishedRound], object]] = []
        # A ladder sets it. It is asked for the teams that forfeit the round that has just ended.
        self.forfeits_in: Callable[[MineResult], dict[str, str]] | None = None
        self._totals = Totals()
        self._latecomers = Latecomers(self.changed)
        self._patcher: Patcher | None = None
        self._lay_out(settings.seed, place_anew=True)
        self.roster.line_up(settings.lineup)
        self.roster.add_built_in(settings.miners)

    @property
    def mine(self) -> Mine:
        return self._round.mine

    @property
    def seats(self) -> Collection[MineSeat]:
        return self.roster.seats.values()

    @property
    def sealed(self) -> bool:
        return self.settings.stays_sealed or (self.settings.sealed and self.state != "over")

    @property
    def moves_by_itself(self) -> bool:
        return self.state == "running"

    @property
    def is_in_play(self) -> bool:
        if self.settings.practice:
            # It begins at once, and its recording is fetched after its end.
            return self.is_used or not (self.guest is None or self.guest.gone)
        return super().is_in_play

    @property
    def kept_seconds(self) -> int:
        return UNATTENDED_SECONDS if self.settings.unattended else super().kept_seconds

    def open(self) -> None:
        super().open()
        self.starter.consider()

    def on_round_end(self, listener: Callable[[FinishedRound], object]) -> None:
        """It is told before any client is."""
        self._on_round_end.append(listener)

    def listing(self) -> Listing:
        listing = super().listing() | {"fair_play": self.settings.fair_play}
        return listing | {"final": True} if self.settings.final else listing

    def demand(self) -> Demand:
        demand = dict(self.settings.demand())
        parts = self.mine, self.recorder, self._built_ins
        demand["guest_bytes"] += sum(part.bytes_used for part in parts)
        return demand

    def view(self) -> Message:
        return cast(Message, view_of(self.mine, self._heading()))

    def patch(self) -> Message | None:
        if self._patcher and self._patcher.mine is self.mine:
            return self._patcher.patch(self._heading())
        self._patcher = Patcher(self.mine, self._heading())
        return None

    def catch_up(self) -> None:
        self._round.clock.catch_up()

    def thinking_ms(self, team: str | None) -> int:
        """How long this round's ticks have waited for a team of the line-up."""
        return self._round.thinking_ms(team)

    # The players

    def join(self, connection: Client, request: Join) -> Message | None:
        if self.settings.lineup:
            self.roster.seats_for(request.key)
        else:
            self._check_key(request.key)
        if self.settings.final and self.state != "waiting":
            check_team(self.settings, request.team)
            self._latecomers.hold(connection, request)
            return None
        cure = "Try again between its rounds" if self.settings.repeat else "Ask for a stop"
        late = f"Miners join while a match is waiting, and this one is {self.state}."
        require(self.state, "join", f"{late} {cure}, or create a match of your own.")
        ticket = self._seat(connection, request)
        self._replan()
        return ticket

    def _seat(self, connection: Client, request: Join) -> Message:
        if self.settings.lineup:
            seat = self.roster.claim(request.key, request.name)
            self._patcher = None
        else:
            seat = self.roster.add_remote(self.settings, request.name, request.team)
        seat.attach(connection)
        if connection.watching is self and not connection.watch_token:
            self.spectators.close("A seated connection needs a token to watch.", [connection])
        log.info("%s: %r joined", self.name, seat.name)
        return seat.ticket()

    def _seat_latecomers(self) -> None:
        self.starter.wait_for_everyone()
        for connection, request in self._latecomers.release().items():
            try:
                connection.answer(self._seat(connection, request))
            except Refusal as refusal:
                self.announce(f"{request.team} could not join. {refusal}")
                connection.answer(refusal.reply())

    def resume(self, connection: Client, secret: str) -> Message:
        seat = self._seat_with(secret, self.seats)
        if seat.connection is None:
            seat.active_at = self._round.stopwatch.ms()
        seat.end_hold(TAKEN_OVER)
        if self.state == "waiting":
            seat.miner.ready = False
        seat.attach(connection)
        self._replan()
        spent = {"round": self.round, "actions": seat.miner.actions, "last": seat.last}
        return seat.ticket() | spent

    def play(self, seat: MineSeat, request: Play) -> Message | None:
        self._round.clock.catch_up()
        if isinstance(request, Act):
            return self._round.act(seat, request)
        if isinstance(request, Ready):
            return self._ready(seat, request.wait)
        if isinstance(request, Status):
            return self._round.briefing(seat, self.round, self.state)
        raise Refusal("bad_state", "This is a mine, and that request is for a hunt.")

    def unseat(self, seat: MineSeat, why: str, refusal: Refusal | None) -> None:
        self._free(seat, refusal, keep=not seat.built_in)
        if seat.built_in and not seat.party:
            self.settings = replace(self.settings, miners=self.settings.miners - 1)
        self._built_ins.dismiss_if_stale(self.settings)
        self.remove_miner(seat, why)
        self._replan()

    def add_party(self, party: Party) -> None:
        """To a line-up that has yet to start."""
        self.settings = replace(self.settings, lineup=(*self.settings.lineup, party))
        self.roster.line_up((party,))
        self._built_ins.dismiss()
        self._replan()

    def expel(self, team: str, why: str) -> None:
        """Take a party out. Before the start it loses its seats, and will not be in the result."""
        for seat in [seat for seat in self.seats if seat.miner.team == team]:
            if self.state == "waiting":
                self._free(seat, removed(why))
            self.remove_miner(seat, why)
        self._replan()

    def remove_miner(self, seat: MineSeat, why: str) -> None:
        """Take a miner out of the round under way, if it is in one."""
        if "play" not in ALLOWED[self.state] or seat.miner.state != "in":
            return
        log.info("%s: %r was removed. %s", self.name, seat.name, why)
        self.mine.remove(seat.miner, why)
        if seat.action is not None:
            seat.end_hold(removed(why))
        self._after_rules()

    def announce(self, notice: str, level: int = logging.WARNING) -> None:
        log.log(level, "%s: %s", self.name, notice)
        self.notice = notice
        self.changed()

    def _do_without_built_ins(self, notice: str) -> None:
        if self._built_ins.renewed:
            notice += " A new one has taken over."
        else:
            again = "Start the match to try again."
            notice += f" {'The next round has a new one.' if self.settings.repeat else again}"
            self.starter.try_later(Refusal("internal", notice))
        self.announce(notice, logging.ERROR)
        for seat in self.roster.built_in:
            self.remove_miner(seat, "The built-in miners' process died or hung.")
        self._replan()

    # The owner

    def start(self, owner: Client) -> None:
        require(self.state, "start")
        if not (self._latecomers or any(seat.built_in or seat.connection for seat in self.seats)):
            raise Refusal(NO_MINERS.code, NO_MINERS.message)
        if self.state == "over":
            self.stop()
        self.starter.start(owner)

    def pause(self) -> None:
        require(self.state, "pause")
        self._round.stopwatch.stop()
        self._enter("paused")

    def carry_on(self) -> None:
        require(self.state, "continue")
        self._run()

    def step(self) -> None:
        require(self.state, "step")
        self._round.clock.step()
        self.changed()

    def stop(self) -> None:
        self._reset(moves_on=self.settings.final and self.state == "over")
        self._replan()

    def configure(self, settings: MineSettings, given: Set[str], owner: bool = False) -> None:
        """`owner` is the server's. Raises Refusal before it changes anything."""
        change = plan_change(self.settings, settings, given, self.state)
        remote = 0 if change.unseats_remote else self.roster.largest_side(settings.fair_play)
        settings.check_room(settings.room_for(remote))
        if remote and 0 < settings.seats < (taken := len(self.roster.remote)):
            raise Refusal("limit", f"seats cannot be below the {taken} that are taken.")
        self.facilities.shares.make_room(self.guest, settings.demand(), owner, spare=self)
        if change.stops and self.state != "waiting":
            self._reset(moves_on=settings.final and self.state == "over")
        self.settings = change.settings
        if change.stops:
            self._built_ins.dismiss()
            for seat in list(self.seats) if change.unseats_remote else self.roster.built_in:
                self._free(seat, REARRANGED)
        if self.state == "waiting":
            self._lay_out(self.mine.seed if change.keeps_seed else settings.seed, change.place_anew)
        elif self.state != "over" and given & {"minutes", "step_delay_ms"}:
            self.mine.retime(duration_ms(settings.minutes), settings.step_delay_ms)
            self._after_rules()
        if change.stops:
            self.roster.add_built_in(settings.miners)
        if self.state == "over":
            self._plan_repeat()
        self._built_ins.dismiss_if_stale(self.settings)
        self._replan()

    # The rounds

    def begin(self) -> None:
        if self.mine.fair_play:
            # Closes the gaps that those who left have made in their teams' starts.
            self._lay_out(self.mine.seed, place_anew=False)
        self.notice = self.notice if self._built_ins.renewed else None
        self._built_ins.spoilt = self._built_ins.renewed = False
        header = header_of(cast(MineView, self.view()), self.mine.seed)
        self.recorder.begin(self.mine, header, [seat.secret for seat in self.seats])
        self._weighing.set(_WEIGH_SECONDS)
        log.info("%s: round %d has %s", self.name, self.round, counted(len(self.seats), "miner"))
        self._run()

    def _ready(self, seat: MineSeat, patient: bool) -> Message | None:
        seat.stale = False
        if self.state == "over" and not (patient or self.settings.repeat):
            return OVER.reply()
        if self.state != "over" and not seat.miner.ready:
            self.mine.mark_ready(seat.miner)
            seat.active_at = self._round.stopwatch.ms()
            self.spectators.touch()
        if self.state == "running" and seat.miner.state == "in":
            return self._round.briefing(seat, self.round, self.state)
        seat.holds_ready, seat.patient = True, patient
        self.starter.consider()
        return None

    def _run(self) -> None:
        self._round.stopwatch.start()
        self._enter("running")
        for seat in self.seats:
            if seat.holds_ready and seat.miner.state == "in":
                seat.answer(self._round.briefing(seat, self.round, self.state))

    def _finish(self) -> None:
        """The rules have ended the round."""
        self._round.stopwatch.stop()
        if self.forfeits_in:
            self.mine.declare_forfeits(self.forfeits_in(result_of(self.mine)))
        self.result = result = result_of(self.mine)
        if self.settings.final:
            self._totals.add(result, self.mine.duration_ms)
            log.info("%s: the totals are %s", self.name, self._totals)
            if self._totals.rounds >= self.settings.rounds:
                log.info("%s: the final is won by %s", self.name, self._totals.leaders)
        played = self.recorder.keep(result, self.sealed, self._built_ins.spoilt)
        self._enter("over")
        for listener in self._on_round_end:
            listener(played)
        if self.closed:
            return
        for seat in self.seats:
            if seat.action is not None:
                seat.end_hold(OVER)
        self._plan_repeat()
        if self.settings.lineup and not self.settings.repeat:
            self._built_ins.dismiss()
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

    def _repeat_round(self) -> None:
        self._reset(moves_on=True)
        self._replan()
        self.starter.take_newcomers()

    def _reset(self, moves_on: bool) -> None:
        """Back to waiting, for the next round of a series or for the same one again."""
        self.recorder.end()
        self.starter.cancel(STOPPED)
        self._repeat.cancel()
        self._answer_result(STOPPED.reply())
        for seat in list(self.seats):
            # The `ready` of a miner whose round is done is for the round to come.
            if not seat.holds_ready or (self.state != "over" and seat.miner.state == "in"):
                seat.end_hold(STOPPED)
            seat.forget_round(self.facilities.clock.seconds())
            if seat.connection is None and not seat.built_in:
                self.roster.vacate(seat)
        self.state, self.result = "waiting", None
        self.round += 1
        # Without a given seed even the same round has a new one, since the result told the old.
        seed = next_seed(self.mine.seed) if moves_on else self.mine.seed
        self._lay_out(None if self.settings.seed is None else seed, place_anew=moves_on)
        self._built_ins.dismiss_if_stale(self.settings)

    def _lay_out(self, seed: int | None, place_anew: bool) -> None:
        seed = fresh_seed() if seed is None else seed
        timing = Stopwatch(self.facilities.clock), self._clock_alarm, self._finish
        room = self.settings.room_for(self.roster.largest_side(self.settings.fair_play))
        self._round = Round(
            self.settings, self.settings.maze_for(seed, room), seed, self.seats, *timing
        )
        self.roster.enter(self.mine, place_anew or self.settings.kind is not None)

    def _enter(self, state: State) -> None:
        self.state = state
        self._replan()

    def _replan(self) -> None:
        if self.closed:
            return
        if self._latecomers and self.state == "waiting":
            self._seat_latecomers()
        self._round.clock.replan(self.settings)
        self._timeouts.set(0)
        if self.sealed:
            self.spectators.close_to_guests("The match is sealed now. Watching takes a token.")
        self.changed()
        self.starter.consider()

    def _after_rules(self) -> None:
        if self.mine.reason:
            self._finish()
        else:
            self._replan()

    def _enforce_timeouts(self) -> None:
        self.catch_up()
        waits, now = [], self.facilities.clock.seconds()
        for seat in list(self.seats):
            timeout = None
            if self.state == "waiting":
                timeout = timeouts.while_waiting(seat, self.settings, now)
            elif self.state == "running" and not self.closed:
                timeout = timeouts.while_running(seat, self.settings, self._round)
            if timeout is None:
                continue
            if timeout.seconds > 1e-6:
                waits.append(timeout.seconds)
            elif timeout.what == "built_ins":
                self._built_ins.lose(timeout.why)
            elif timeout.what == "seat":
                self.unseat(seat, timeout.why, removed(timeout.why))
            else:
                self.remove_miner(seat, timeout.why)
        if waits and not self.closed:
            self._timeouts.set_unless_set(min(waits))

    def _weigh(self) -> None:
        if self.settings.lineup and self.mine.journal:
            self.mine.journal.cut_notes(self.facilities.limits.journal_bytes)
        self.recorder.trim(self.mine, self.facilities.limits.journal_bytes)
        if "play" in ALLOWED[self.state]:
            self._weighing.set(_WEIGH_SECONDS)
        self.note_demand()
        self.facilities.shares.settle()

    def _free(self, seat: MineSeat, refusal: Refusal | None, keep: bool = False) -> None:
        """With `keep`, a seat in a line-up that has yet to start is there to be taken again."""
        if refusal:
            seat.end_hold(refusal)
        seat.detach(refusal)
        if keep and seat.party and self.state == "waiting":
            self.roster.vacate(seat)
            return
        self.roster.remove(seat)
        if self.state == "waiting":
            self.mine.withdraw(seat.miner)

    def _heading(self) -> Message:
        settings = self.settings.view(keyed=bool(self.key))
        status = self.state, self.round, self.notice or self._latecomers.notice, self.result
        heading = heading_of(settings, self.name, self.title, *status)
        if self.settings.final:
            heading |= {"totals": self._totals.rows, "team_order": self.roster.team_order}
        return heading

    def _dropped(self, seat: MineSeat) -> None:
        seat.action, seat.holds_ready = None, False
        seat.dropped_at = self._round.stopwatch.ms()
        if self.state == "waiting":
            seat.miner.ready = False
            if not seat.built_in:
                self._free(seat, None, keep=True)
        self._replan()

    def _has_connected_players(self) -> bool:
        return any(seat.connection for seat in self.roster.remote)

    def _has_players(self) -> bool:
        running = self.state == "running"
        return (running and self.settings.unattended) or any(
            not seat.built_in and (seat.connection or (running and seat.miner.state == "in"))
            for seat in self.seats
        )

    def _wind_up(self, refusal: Refusal) -> None:
        self._round.stopwatch.stop()
        for seat in self.seats:
            seat.end_hold(refusal)
            seat.detach(Refusal("not_seated", refusal.message))
        self.starter.cancel(refusal)
        self._latecomers.turn_away(refusal)
        self._built_ins.dismiss()
        self.recorder.end()
