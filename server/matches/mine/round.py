"""One round of a mine, and what it answers a seated miner."""

from collections.abc import Callable, Collection
from typing import cast

from diamondmine.mazes.maze import Maze
from diamondmine.protocol.annotation import Annotation, checked_draw
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Message, State
from diamondmine.protocol.requests import Act, action_of
from diamondmine.server.games.mine import Mine, duration_ms
from diamondmine.server.matches.mine.bank import Bank
from diamondmine.server.matches.mine.clocks import LockstepClock, RealClock
from diamondmine.server.matches.mine.seat import MineSeat
from diamondmine.server.matches.mine.settings import MineSettings
from diamondmine.server.timing import Alarm, Stopwatch

STOPPED = Refusal("stopped", "The round was stopped. Forget the maze, and send ready for the next.")
OVER = Refusal("over", "The round is over. The result request tells how it went.")
_OUT = Refusal("out", "This miner has left the maze. Its round is done.")
_NOT_READY = Refusal("not_ready", "Send ready first. It is answered when the match runs.")


def removed(why: str | None) -> Refusal:
    return Refusal("removed", f"This miner was removed. {why}")


class Round:
    def __init__(
        self,
        settings: MineSettings,
        maze: Maze,
        seed: int,
        seats: Collection[MineSeat],
        stopwatch: Stopwatch,
        alarm: Alarm,
        finish: Callable[[], None],
    ) -> None:
        times = duration_ms(settings.minutes), settings.step_delay_ms
        self.mine = Mine(maze, seed, *times, settings.fair_play)
        self.stopwatch = stopwatch
        self._clock_name = settings.clock
        kind = RealClock if settings.clock == "real" else LockstepClock
        self.clock = kind(self.mine, seats, stopwatch, alarm, finish)
        if settings.lineup:
            self.clock.bank = Bank(stopwatch)

    def act(self, seat: MineSeat, request: Act) -> Message | None:
        """The reply, or None if the seat holds the action."""
        action, miner, annotation = action_of(request), seat.miner, None
        if request.draw is not None:
            draw = checked_draw(request.draw, self.mine.maze.width, self.mine.maze.height)
            annotation = Annotation(request.say, draw or None)
        elif request.say is not None:
            annotation = Annotation(request.say)
        # A miner that is ready while the match waits has its `ready` held, and cannot get here.
        if miner.ready and miner.state == "in" and self.mine.reason is None:
            return self.clock.submit(seat, action, annotation)
        if seat.stale:
            return STOPPED.reply()
        if miner.state != "in":
            return (_OUT if miner.state == "out" else removed(miner.why)).reply()
        return (OVER if self.mine.reason else _NOT_READY).reply()

    def briefing(self, seat: MineSeat, number: int, state: State) -> Message:
        reply = cast(Message, self.mine.briefing(seat.miner, number, self._clock_name))
        if state == "waiting":
            # Or a bot could map the maze by joining again and again.
            reply.update(x=None, y=None, facing=None)
        return reply

    def thinking_ms(self, team: str | None) -> int:
        return self.clock.bank.used_ms(team) if self.clock.bank else 0
