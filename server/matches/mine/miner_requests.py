"""What a seated miner asks for: `ready`, `status` and the actions."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Message
from diamondmine.protocol.requests import Act, Play, Ready, Status, action_of
from diamondmine.server.matches.seat import MineSeat

if TYPE_CHECKING:
    from diamondmine.server.matches.mine.match import MineMatch

STOPPED = Refusal("stopped", "The round was stopped. Forget the maze, and send ready for the next.")
OVER = Refusal("over", "The round is over. The result request tells how it went.")
_OUT = Refusal("out", "This miner has left the maze. Its round is done.")
_NOT_READY = Refusal("not_ready", "Send ready first. It is answered when the match runs.")


def perform(match: MineMatch, seat: MineSeat, request: Play) -> Message | None:
    match.clock.catch_up()
    if isinstance(request, Act):
        action = action_of(request)
        miner = seat.miner
        # A miner that is ready while the match waits has its `ready` held, and cannot get here.
        if miner.ready and miner.state == "in" and match.state != "over":
            return match.clock.submit(seat, action, request.say)
        return _why_not(match, seat).reply()
    if isinstance(request, Ready):
        return _ready(match, seat, request.wait)
    if isinstance(request, Status):
        return briefing(match, seat)
    raise Refusal("bad_state", "This is a mine, and that request is for a hunt.")


def briefing(match: MineMatch, seat: MineSeat) -> Message:
    reply = cast(Message, match.mine.briefing(seat.miner, match.round, match.settings.clock))
    if match.state == "waiting":
        # Or a bot could map the maze by joining again and again.
        reply.update(x=None, y=None, facing=None)
    return reply


def removed(seat: MineSeat) -> Refusal:
    return Refusal("removed", f"This miner was removed. {seat.miner.why}")


def _why_not(match: MineMatch, seat: MineSeat) -> Refusal:
    if seat.stale:
        return STOPPED
    if seat.miner.state != "in":
        return _OUT if seat.miner.state == "out" else removed(seat)
    return OVER if match.state == "over" else _NOT_READY


def _ready(match: MineMatch, seat: MineSeat, patient: bool) -> Message | None:
    seat.stale = False
    if match.state == "over" and not (patient or match.settings.repeat):
        return OVER.reply()
    if match.state != "over" and not seat.miner.ready:
        match.mine.mark_ready(seat.miner)
        seat.active_at = match.stopwatch.ms()
        match.spectators.touch()
    if match.state == "running" and seat.miner.state == "in":
        return briefing(match, seat)
    seat.holds_ready, seat.patient = True, patient
    match.starter.consider()
    return None
