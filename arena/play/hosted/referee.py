"""Watches bots' processes through a mine, and takes out the miners of those that fail."""

import time
from collections import Counter, defaultdict

from diamondmine.arena.play.hosted import faults
from diamondmine.arena.play.hosted.conversations import Conversation
from diamondmine.arena.play.hosted.faults import Kind
from diamondmine.arena.play.hosted.hosting import Thinking
from diamondmine.arena.play.hosted.mine_port import MinePort
from diamondmine.arena.play.hosted.runner import Runner
from diamondmine.server.matches.mine.match import MineMatch
from diamondmine.server.matches.mine.seat import MineSeat

MineRunner = Runner[MinePort]


class Referee:
    def __init__(self, match: MineMatch) -> None:
        self.runners: list[MineRunner] = []
        # The teams that failed before the start, and so do not play.
        self.absent: set[str] = set()
        self._match = match
        self._looked_at = time.monotonic()
        self._game_time: int | None = None
        # How long each team has kept the game paused, by a dropped connection.
        self._paused = Counter[str]()
        # Each team's longest wait for one tick, in seconds.
        self._longest = defaultdict[str, float](float)
        # The miners to be taken out, and why.
        self._lost: dict[MineSeat, str] = {}

    def awaits_newcomer(self) -> bool:
        """Whether a process has yet to get its miners ready."""
        self._looked_at = time.monotonic()
        for runner in self.runners:
            if self._match.state == "waiting" and runner.team not in self.absent:
                self._check_waiting(runner)
        present = (runner for runner in self.runners if runner.team not in self.absent)
        return self._match.state == "waiting" and not all(runner.is_ready for runner in present)

    def keeps_playing(self) -> bool:
        match, now = self._match, time.monotonic()
        if match.state in ("waiting", "over") or match.closed:
            return False
        if match.mine.now != self._game_time:
            self._game_time = match.mine.now
            for runner in self.runners:
                runner.moved_at = runner.clock.now()
        # In a pause the server's own count stands still, even for a miner that has yet to act.
        is_held = any(runner.port.has_paused for runner in self.runners)
        seats = ((runner.team, seat) for runner in self.runners for seat in self._of(runner))
        for team in {t for t, s in seats if not s.connection or (is_held and s.action is None)}:
            self._paused[team] += round((now - self._looked_at) * 1000)
        self._looked_at = now
        for runner in self.runners:
            self._check_playing(runner, now)
        self._take_out_the_lost()
        return True

    def thinking(self, runner: MineRunner) -> Thinking:
        """How long the game has waited for this process's team."""
        used_ms = self._match.thinking_ms(runner.team) + self._paused[runner.team]
        return Thinking(used_ms / 1000 - runner.clock.lost, self._longest[runner.team])

    def _of(self, runner: MineRunner) -> list[MineSeat]:
        return [s for s in runner.port.seats if s.miner.state == "in" and s not in self._lost]

    def _check_waiting(self, runner: MineRunner) -> None:
        runner.check_joining()
        if runner.fault:
            self.absent.add(runner.team)
            for mate in self._team_of(runner):
                mate.process.dismiss()
            self._match.expel(runner.team, runner.fault.reason)

    def _team_of(self, runner: MineRunner) -> list[MineRunner]:
        return [mate for mate in self.runners if mate.team == runner.team]

    def _check_playing(self, runner: MineRunner, now: float) -> None:
        process, port, patience = runner.process, runner.port, runner.patience
        inside, silence = self._of(runner), runner.clock.now() - runner.moved_at
        if inside:
            self._longest[runner.team] = max(self._longest[runner.team], silence)
        if inside and self.thinking(runner).seconds > patience.game:
            return self._expel_team(self._team_of(runner), silence)
        for seat in inside:
            conversation = port.conversations[seat.player]
            if conversation.is_nonsense:
                self._expel(runner, "nonsense", faults.nonsense(conversation), conversation)
            elif seat.connection is None and process.has_ended:
                reason = faults.ended(process, port.stage, conversation)
                self._expel(runner, "crash", reason, conversation)
            elif seat.connection is None and now - conversation.closed_at > patience.join:
                # The rest of its miners may play on.
                self._lost[seat] = faults.dropped(conversation, patience.join)
                runner.blame("drop", self._lost[seat], conversation)
            elif seat.connection and seat.action is None and silence > patience.action:
                others_wait = any(other.action is not None for other in inside)
                reason = faults.silent(conversation, others_wait, patience.action)
                self._expel(runner, "hang", reason, conversation)

    def _expel_team(self, team: list[MineRunner], silence: float) -> None:
        """It has used up its time for the game. It hung if half of that went on one action."""
        seats = [(runner, seat) for runner in team for seat in self._of(runner)]
        runner, seat = min(seats, key=lambda pair: pair[1].action is not None)
        conversation, budget = runner.port.conversations[seat.player], runner.patience.game
        runner.fault = None
        if silence > budget / 2 and seat.connection and seat.action is None:
            others_wait = any(other.action is not None for other in self._of(runner))
            reason = faults.silent(conversation, others_wait, budget / 2)
            runner.blame("hang", reason, conversation)
        else:
            runner.blame("budget", reason := faults.over_budget(budget, conversation), conversation)
        for runner, seat in seats:
            runner.process.dismiss()
            self._lost[seat] = reason

    def _expel(
        self, runner: MineRunner, kind: Kind, reason: str, conversation: Conversation | None
    ) -> None:
        runner.blame(kind, reason, conversation)
        runner.process.dismiss()
        self._lost |= dict.fromkeys(self._of(runner), reason)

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
        # A pause of the spectator's is left alone.
        if any(r.port.has_paused for r in self.runners) and all(s.connection for s in staying):
            for runner in self.runners:
                runner.port.has_paused = False
            if match.state == "paused":
                match.carry_on()
