"""Watches a bot's processes through a game, and takes out the miners of those that fail."""

import time
from dataclasses import dataclass, field
from math import inf

from diamondmine.arena.hosted import faults
from diamondmine.arena.hosted.bot_process import BotProcess
from diamondmine.arena.hosted.conversations import BotPort, Conversation
from diamondmine.arena.hosted.faults import Fault, Kind
from diamondmine.server.matches.mine.match import MineMatch
from diamondmine.server.matches.mine.seat import MineSeat


@dataclass(frozen=True)
class Patience:
    """In seconds of wall time: for a process to join or resume, for an action, for the game."""

    join: float = inf
    action: float = inf
    game: float = inf


@dataclass(eq=False)
class Runner:
    """One process, and the miners that it runs."""

    process: BotProcess
    port: BotPort
    seats: int
    started_at: float = field(default_factory=time.monotonic)
    fault: Fault | None = None

    @property
    def name(self) -> str:
        return (
            "The crew"
            if self.port.crew
            else next((s.name for s in self.port.conversations), "The bot")
        )

    @property
    def inside(self) -> list[MineSeat]:
        return [seat for seat in self.port.seats if seat.miner.state == "in"]

    def blame(self, kind: Kind, reason: str, conversation: Conversation | None) -> None:
        """Its first fault is the one that is told."""
        if self.fault is None:
            self.fault = Fault(
                kind, self.name, reason, tuple(conversation.lines() if conversation else ())
            )


class Referee:
    def __init__(self, match: MineMatch, patience: Patience) -> None:
        self.runners: list[Runner] = []
        self._match = match
        self._patience = patience
        self._began = self._moved_at = time.monotonic()
        self._game_time = 0
        # The miners to be taken out, and why.
        self._lost: dict[MineSeat, str] = {}

    @property
    def has_faults(self) -> bool:
        return any(runner.fault for runner in self.runners)

    @property
    def has_live_processes(self) -> bool:
        return not all(runner.process.has_ended for runner in self.runners)

    def awaits_newcomer(self) -> bool:
        """Whether the latest process has yet to get its miners ready."""
        self._began = self._moved_at = time.monotonic()
        if self._match.state != "waiting":
            return False
        for runner in self.runners:
            self._check_waiting(runner)
        return not self.has_faults and not all(map(_is_ready, self.runners))

    def keeps_playing(self) -> bool:
        match, now = self._match, time.monotonic()
        if match.state in ("waiting", "over"):
            return False
        if match.mine.now != self._game_time:
            self._game_time, self._moved_at = match.mine.now, now
        if now - self._began > self._patience.game:
            self._call_time()
        for runner in self.runners:
            self._check_playing(runner, now)
        self._take_out_the_lost()
        return True

    def end_processes(self) -> None:
        for runner in self.runners:
            runner.process.dismiss()
        for runner in self.runners:
            runner.process.end()
            # Whether a flood is seen before the game's end is a matter of chance.
            if runner.process.floods:
                runner.blame("flood", faults.flooded(), runner.port.latest)

    def _check_waiting(self, runner: Runner) -> None:
        process, port, seconds = runner.process, runner.port, self._patience.join
        conversation = next(
            (port.conversations[s] for s in port.seats if not s.miner.ready), port.latest
        )
        if process.floods:
            runner.blame("flood", faults.flooded(), conversation)
        elif conversation and conversation.is_nonsense:
            runner.blame("nonsense", faults.nonsense(conversation), conversation)
        elif process.has_ended and not port.sockets:
            kind: Kind = "start" if process.status is None else "crash"
            runner.blame(kind, faults.ended(process, port, conversation), conversation)
        elif not _is_ready(runner) and time.monotonic() - runner.started_at > seconds:
            runner.blame(
                "join", faults.not_ready(port, conversation, runner.seats, seconds), conversation
            )

    def _check_playing(self, runner: Runner, now: float) -> None:
        process, port, patience = runner.process, runner.port, self._patience
        waited = now - self._moved_at
        if process.floods:
            self._expel(runner, "flood", faults.flooded(), port.latest)
        inside = [seat for seat in runner.inside if seat not in self._lost]
        for seat in inside:
            conversation = port.conversations[seat]
            if conversation.is_nonsense:
                self._expel(runner, "nonsense", faults.nonsense(conversation), conversation)
            elif seat.connection is None and process.has_ended:
                self._expel(
                    runner, "crash", faults.ended(process, port, conversation), conversation
                )
            elif seat.connection is None and now - conversation.closed_at > patience.join:
                # The rest of a crew may play on.
                self._lost[seat] = faults.dropped(conversation, patience.join)
                runner.blame("drop", self._lost[seat], conversation)
            elif seat.connection and seat.action is None and waited > patience.action:
                others_wait = any(other.action is not None for other in inside)
                self._expel(
                    runner,
                    "hang",
                    faults.silent(conversation, others_wait, patience.action),
                    conversation,
                )

    def _call_time(self) -> None:
        for runner in self.runners:
            if inside := runner.inside:
                seat = min(inside, key=lambda seat: seat.action is not None)
                conversation = runner.port.conversations[seat]
                reason = faults.over_budget(self._patience.game, seat.action is None, conversation)
                runner.fault = None
                self._expel(runner, "budget", reason, conversation)

    def _expel(
        self, runner: Runner, kind: Kind, reason: str, conversation: Conversation | None
    ) -> None:
        runner.blame(kind, reason, conversation)
        runner.process.end()
        for seat in runner.inside:
            self._lost.setdefault(seat, reason)

    def _take_out_the_lost(self) -> None:
        """Only when the rest have acted, and in player order, so that timing plays no part."""
        match = self._match
        inside = [seat for seat in match.seats if seat.miner.state == "in"]
        staying = [seat for seat in inside if seat not in self._lost]
        if self._lost:
            if any(seat.action is None for seat in staying):
                return
            for seat in sorted(self._lost, key=lambda seat: seat.player):
                match.remove_miner(seat, self._lost.pop(seat))
        if match.state == "paused" and all(seat.connection for seat in staying):
            match.carry_on()


def _is_ready(runner: Runner) -> bool:
    return sum(seat.miner.ready for seat in runner.port.seats) >= runner.seats
