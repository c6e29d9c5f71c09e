"""The two clocks of a mine. A clock decides when an action takes effect; the rules decide what."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from heapq import heapify, heappop, heappush
from typing import cast

from diamondmine.protocol.actions import Action
from diamondmine.protocol.annotation import Annotation
from diamondmine.protocol.replies import Message
from diamondmine.server.games.mine import Mine
from diamondmine.server.matches.mine.bank import Bank
from diamondmine.server.matches.mine.seat import MineSeat
from diamondmine.server.matches.mine.settings import MineSettings
from diamondmine.server.timing import Alarm, Stopwatch


class GameClock(ABC):
    """Lasts one round. The match starts and stops the stopwatch, and then calls `replan`."""

    def __init__(
        self,
        mine: Mine,
        seats: Collection[MineSeat],
        stopwatch: Stopwatch,
        alarm: Alarm,
        finish: Callable[[], None],
    ) -> None:
        self._mine = mine
        self._seats = seats
        self._stopwatch = stopwatch
        self._alarm = alarm
        self._finish = finish
        # Only a line-up in lockstep keeps one.
        self.bank: Bank | None = None
        self._set_up()

    @abstractmethod
    def _set_up(self) -> None: ...

    @abstractmethod
    def submit(
        self, seat: MineSeat, action: Action, annotation: Annotation | None
    ) -> Message | None:
        """The reply, or None if the seat is answered through its hold."""

    @abstractmethod
    def replan(self, settings: MineSettings) -> None:
        """The state, the settings or the miners have changed."""

    @abstractmethod
    def ring(self) -> None:
        """The alarm has rung."""

    @abstractmethod
    def step(self) -> None:
        """Let one step pass in a pause."""

    def catch_up(self) -> None:  # noqa: B027
        """Bring game time up to this moment."""

    def _holding(self) -> list[MineSeat]:
        return [seat for seat in self._seats if seat.action is not None]


class RealClock(GameClock):
    def _set_up(self) -> None:
        # A heap of (when the pause is over, player, seat), for the held actions.
        self._due: list[tuple[int, int, MineSeat]] = []
        # Game time that passed by `step`, and so not on the stopwatch.
        self._stepped = 0

    def submit(
        self, seat: MineSeat, action: Action, annotation: Annotation | None
    ) -> Message | None:
        # The match has caught up, so game time is now.
        mine = self._mine
        due = 0 if seat.acted_at is None else seat.acted_at + mine.step_delay_ms
        running = self._stopwatch.is_running
        if running and due <= mine.now:
            reply = self._act(seat, action, annotation)
            if mine.reason:
                self._finish()
            return reply
        seat.action, seat.annotation = action, annotation
        if running:
            heappush(self._due, (due, seat.player, seat))
            if self._due[0][2] is seat:
                self._set_alarm()
        return None

    def catch_up(self) -> None:
        if not self._stopwatch.is_running:
            return
        mine, due, now = self._mine, self._due, self._stopwatch.ms() + self._stepped
        while due and due[0][0] <= now and not mine.reason:
            at, _, seat = heappop(due)
            # Dated from when it was due, so that late timers do not slow a miner down. After a
            # long stall it is not, or a miner could make up for it in a rush.
            mine.advance(max(at, now - mine.step_delay_ms // 2))
            self._release(seat)
        if not mine.reason:
            mine.advance(now)
        if mine.reason:
            self._finish()

    def replan(self, settings: MineSettings) -> None:
        self._alarm.cancel()
        if self._stopwatch.is_running:
            delay = self._mine.step_delay_ms
            self._due[:] = [
                (0 if seat.acted_at is None else seat.acted_at + delay, seat.player, seat)
                for seat in self._holding()
            ]
            heapify(self._due)
            self._set_alarm()

    def ring(self) -> None:
        self.catch_up()
        if self._stopwatch.is_running:
            self._set_alarm()

    def step(self) -> None:
        mine = self._mine
        self._stepped += mine.step_delay_ms
        mine.advance(mine.now + mine.step_delay_ms)
        for seat in self._holding():
            self._release(seat)
        if mine.reason:
            self._finish()

    def _release(self, seat: MineSeat) -> None:
        if seat.action is not None and not self._mine.reason:
            seat.answer(self._act(seat, seat.action, seat.annotation))

    def _act(self, seat: MineSeat, action: Action, annotation: Annotation | None) -> Message:
        seat.acted_at = self._mine.now
        seat.active_at = seat.acted_at - self._stepped
        reply: Message = self._mine.act(seat.miner, action, annotation)  # type: ignore[assignment]
        seat.last = reply
        return reply

    def _set_alarm(self) -> None:
        end = self._mine.duration_ms
        at = min(self._due[0][0], end) if self._due else end
        self._alarm.set(self._stopwatch.seconds_until(at - self._stepped))


class LockstepClock(GameClock):
    def _set_up(self) -> None:
        # When this tick began, on the stopwatch.
        self._began = 0
        # The miners who have yet to send an action, and whether anyone has sent one.
        self._awaited: set[MineSeat] = set()
        self._heard = False
        # When the alarm rings, if it is set.
        self._rings_at = 0
        self._pace_ms = self._timeout_ms = 0
        self._awaits_dropped = False
        # Whether each tick waits for the alarm, so that other matches' requests go first.
        self._gives_way = False

    def submit(self, seat: MineSeat, action: Action, annotation: Annotation | None) -> None:
        seat.action, seat.annotation = action, annotation
        self._awaited.discard(seat)
        self._heard = True
        if self.bank:
            self.bank.heard(seat)
        if self._awaited:
            return
        if not self._gives_way:
            self.ring()
        elif self._stopwatch.is_running:
            self._plan()

    def replan(self, settings: MineSettings) -> None:
        self._pace_ms, self._timeout_ms = settings.pace_ms, settings.turn_timeout_ms
        self._awaits_dropped = bool(settings.bank_ms) or settings.practice
        self._gives_way = settings.heat
        self._alarm.cancel()
        self._count()
        if self._stopwatch.is_running:
            self._plan()

    def ring(self) -> None:
        if not self._stopwatch.is_running:
            return
        deadline = self._deadline()
        if deadline is not None and deadline <= self._stopwatch.ms():
            self.step()
        if self._stopwatch.is_running:
            self._plan()

    def step(self) -> None:
        self._began = self._stopwatch.ms()
        actions: dict[int, Action] = {}
        annotations: dict[int, Annotation] = {}
        seats = [seat for seat in self._seats if seat.miner.state == "in"]
        for seat in seats:
            if seat.action is not None:
                actions[seat.player] = seat.action
                if seat.annotation is not None:
                    annotations[seat.player] = seat.annotation
        replies = self._mine.tick(actions, annotations)
        for seat in seats:
            if seat.player not in replies:
                seat.missed += 1
                continue
            reply = seat.last = cast(Message, replies[seat.player])
            if seat.missed:
                reply["missed"], seat.missed = seat.missed, 0
            seat.active_at = self._began
            seat.answer(reply)
        self._count()
        if self._mine.reason:
            self._finish()

    def _count(self) -> None:
        inside = [
            s
            for s in self._seats
            if (s.connection or self._awaits_dropped) and s.miner.state == "in"
        ]
        self._awaited = {seat for seat in inside if seat.action is None}
        self._heard = len(self._awaited) < len(inside)
        if self.bank:
            self.bank.expect(self._awaited)

    def _deadline(self) -> int | None:
        """When the next tick happens, as things stand."""
        if self._heard and not self._awaited:
            return self._began + self._pace_ms
        if self._timeout_ms:
            return self._began + max(self._timeout_ms, self._pace_ms)
        return None

    def _plan(self) -> None:
        # An alarm that rings early does no harm, and saves setting one for every tick.
        deadline = self._deadline()
        if deadline is not None and not (self._alarm.is_set and self._rings_at <= deadline):
            self._rings_at = deadline
            self._alarm.set(self._stopwatch.seconds_until(deadline))
