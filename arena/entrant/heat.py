"""One heat on a ladder's server: runs the bot's processes, and tells why if they fail."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing

from diamondmine.arena.play.bots import Bot
from diamondmine.arena.play.hosted.faults import Fault, clue
from diamondmine.arena.play.hosted.hosting import Enclosure, Patience
from diamondmine.arena.play.hosted.interrupts import held_interrupts
from diamondmine.arena.play.hosted.progress import Waits
from diamondmine.arena.play.hosted.relay import Relay
from diamondmine.arena.play.hosted.runner import Runner, end_all, seat_variables
from diamondmine.arena.play.hosted.seat_only import SeatOnly
from diamondmine.client.seat import Server
from diamondmine.commandline.command import warn
from diamondmine.protocol.ladder import OUT_OF_TIME, Call, Place
from diamondmine.protocol.replies import Message

_POLL_SECONDS = 0.05
# A bot that has lost its server ends too, and the news of the server may come second.
_DOUBT_SECONDS = 0.5
# A bot that crashes closes its connection first.
_DYING_SECONDS = 5
# A bot that was kept waiting longer by the server may have given up with good reason.
_KEPT_SECONDS = 8
_CONNECTIONS_A_SEAT = 16

_Runners = list[Runner[Relay]]


def play_heat(
    bot: Bot,
    enclosure: Enclosure,
    server: Server,
    call: Call,
    await_heat: Callable[[float], Message | None],
) -> tuple[Message | None, list[Fault]]:
    """The reply to `heat`, and what went wrong with the bot. Without a start there is no reply.

    `await_heat` waits for that reply for so many seconds.
    """
    deadline, runners, reply = time.monotonic() + call["join_seconds"], _Runners(), None
    team, patience, waits = call["team"], Patience(call["join_seconds"]), Waits()

    def overdue() -> float:
        return time.monotonic() - deadline - waits.to_join.seconds

    with held_interrupts() as check_interrupts, ExitStack() as stack:
        seats = call["miners"] if bot.command.crew else 1
        seat_only, password = None, server.password or None
        if enclosure.has_door:
            seat_only = SeatOnly(call["match"], seats * _CONNECTIONS_A_SEAT)
            password = None
        for number in range(call["miners"] // seats):
            relay = stack.enter_context(closing(Relay(server, waits, seat_only)))
            more = {"team": team, "miners": seats, "password": password}
            variables = seat_variables(relay.port, call["match"], call["key"], **more)
            name = "The team" if bot.command.crew else f"Miner {number + 1}"
            process = enclosure.start(bot.command.words, bot.directory, variables, door=relay.door)
            stack.callback(process.end)
            runners.append(Runner(process, relay, patience, team, name, seats))
        while reply is None:
            check_interrupts()
            has_failed = _check(runners, overdue() > 0)
            reply = await_heat(_DOUBT_SECONDS if has_failed else _POLL_SECONDS)
            if has_failed:
                break
        own = _own_place(reply, call)
        trouble = next((runner.port.trouble for runner in runners if runner.port.trouble), None)
        if trouble and own and own["forfeit"]:
            warn(f"The network lost this heat, not your bot: {trouble}")
            return reply, []
        if _has_begun(runners):
            if own and own["forfeit"]:
                _explain_forfeit(runners, own, waits.for_the_bot.seconds)
        elif trouble or waits.to_join.seconds > _KEPT_SECONDS:
            return reply, []
        elif reply:
            # A heat that ended before the time to join was up was not ended by this bot.
            if not reply["ok"] and (reply["error"] == "shutdown" or overdue() < -_DOUBT_SECONDS):
                return reply, []
            _check(runners, is_late=True)
        end_all(runners)
    return reply, [runner.fault for runner in runners if runner.fault]


def _has_begun(runners: _Runners) -> bool:
    return any(runner.port.stage in ("playing", "finished") for runner in runners)


def _check(runners: _Runners, is_late: bool) -> bool:
    """Whether the team has failed before the start. After it, the server takes miners out."""
    has_begun = _has_begun(runners)
    for runner in runners:
        conversation = runner.port.suspect
        if has_begun:
            runner.check_output()
            if runner.fault:
                runner.process.dismiss()
        # Or else it did its part, and was then turned out.
        elif not (runner.is_ready and conversation and conversation.complaints):
            runner.check_joining(is_late)
    return not has_begun and any(runner.fault for runner in runners)


def _own_place(reply: Message | None, call: Call) -> Place | None:
    places: list[Place] = reply["heat"]["places"] if reply and reply["ok"] else []
    return next((one for one in places if one["entrant"] == call["entrant"]), None)


def _explain_forfeit(runners: _Runners, own: Place, thought: float) -> None:
    """Blames those that ended unasked, or else the one that was waited for."""
    inside = [runner for runner in runners if runner.port.stage != "finished"]
    deadline = time.monotonic() + _DYING_SECONDS
    for runner in inside:
        while not (runner.port.is_open or runner.process.has_ended) and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
        runner.check_output()
        runner.check_end()
    if any(runner.fault for runner in runners):
        return
    runner = min(inside or runners, key=lambda runner: runner.port.is_open)
    reason = forfeit = own["forfeit"] or ""
    if forfeit.endswith(OUT_OF_TIME):
        network = max((own["thinking_ms"] or 0) / 1000 - thought, 0)
        reason += f" The bot itself took {thought:.1f} s, and the network {network:.1f} s."
    if forfeit not in (more := clue(runner.port.suspect)):
        reason += more
    runner.blame("drop" if inside and not runner.port.is_open else "hang", reason)
