"""One heat on a ladder's server: runs the bot's processes, and tells why if they fail."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass

from diamondmine.arena.bots import Bot
from diamondmine.arena.hosted import faults
from diamondmine.arena.hosted.bot_process import BotProcess
from diamondmine.arena.hosted.conversations import Conversation
from diamondmine.arena.hosted.faults import Fault, Kind, last_lines
from diamondmine.arena.hosted.interrupts import held_interrupts
from diamondmine.arena.hosted.relay import HOST, Relay, RelayedConnection
from diamondmine.client.connection import Disconnected
from diamondmine.client.seat import Server
from diamondmine.protocol.ladder import Call
from diamondmine.protocol.replies import Message

_POLL_SECONDS = 0.05
# A bot that has lost its server ends too, and the news of the server may come second.
_DOUBT_SECONDS = 0.5


@dataclass(frozen=True)
class _Runner:
    name: str
    process: BotProcess
    relay: Relay
    seats: int

    @property
    def is_ready(self) -> bool:
        return (
            sum(relayed.joined and relayed.ready for relayed in self.relay.connections)
            >= self.seats
        )

    @property
    def suspect(self) -> RelayedConnection | None:
        """The connection that is most likely to show what went wrong."""

        def innocence(relayed: RelayedConnection) -> tuple[bool, ...]:
            talk = relayed.conversation
            return not talk.complaints, not relayed.joined, relayed.finished, talk.held is not None

        return min(self.relay.connections, key=innocence, default=None)

    @property
    def conversation(self) -> Conversation | None:
        return self.suspect.conversation if self.suspect else None

    def crash(self, when: str) -> Fault:
        kind: Kind = "start" if self.process.status is None else "crash"
        return self.fault(kind, faults.ended_at(self.process, when, self.conversation))

    def fault(self, kind: Kind, reason: str) -> Fault:
        lines = self.conversation.lines() if self.conversation else ()
        return Fault(kind, self.name, reason, tuple(lines), last_lines(self.process.output))


def play_heat(
    bot: Bot, server: Server, call: Call, await_heat: Callable[[float], Message | None]
) -> tuple[Message | None, list[Fault]]:
    """The reply to `heat`, and what went wrong with the bot. Without a start there is no reply.

    `await_heat` waits for that reply for so many seconds.
    """
    deadline = time.monotonic() + call["join_seconds"]
    with held_interrupts() as check_interrupts, ExitStack() as stack:
        names = ["The crew"] if bot.crew else [f"Miner {n + 1}" for n in range(call["miners"])]
        runners = [_start(stack, name, bot, server, call) for name in names]
        reply = None
        while reply is None:
            check_interrupts()
            found = _before_the_start(runners, call, time.monotonic() > deadline)
            found += [r.fault("flood", faults.flooded()) for r in runners if r.process.floods]
            reply = await_heat(_DOUBT_SECONDS if found else _POLL_SECONDS)
            if trouble := next((r.relay.trouble for r in runners if r.relay.trouble), None):
                raise Disconnected(f"cannot reach the server: {trouble}")
            if found and reply is None:
                return None, found
        if any(relayed.began for runner in runners for relayed in runner.relay.connections):
            return reply, _in_the_maze(runners, reply, call)
        # A heat that ended before the time to join was up was not ended by this bot.
        is_late = reply.get("error") != "shutdown" and time.monotonic() > deadline - _DOUBT_SECONDS
        return reply, _before_the_start(runners, call, overdue=True) if is_late else []


def _start(stack: ExitStack, name: str, bot: Bot, server: Server, call: Call) -> _Runner:
    relay = stack.enter_context(closing(Relay(server.host, server.port)))
    seats = call["miners"] if bot.crew else 1
    variables = {
        "MINE_HOST": HOST,
        "MINE_PORT": str(relay.port),
        "MINE_MATCH": call["match"],
        "MINE_KEY": call["key"],
        "MINE_TEAM": call["team"],
        "MINE_MINERS": str(seats),
    }
    if server.password:
        variables["MINE_PASSWORD"] = server.password
    process = bot.start(variables)
    stack.callback(process.end)
    return _Runner(name, process, relay, seats)


def _before_the_start(runners: list[_Runner], call: Call, overdue: bool) -> list[Fault]:
    if any(relayed.began for runner in runners for relayed in runner.relay.connections):
        return []
    found = []
    for runner in runners:
        process, talk = runner.process, runner.conversation
        seated = sum(relayed.joined for relayed in runner.relay.connections)
        if runner.is_ready and talk and talk.complaints:
            # It did its part, and was then turned out.
            continue
        if process.has_ended:
            step = "the game began" if seated else "it joined the match" if talk else "it connected"
            found.append(runner.crash(f"before {step}"))
        elif overdue and not runner.is_ready:
            reason = faults.not_ready(talk, seated, runner.seats, call["join_seconds"])
            found.append(runner.fault("join", reason))
    return found


def _in_the_maze(runners: list[_Runner], reply: Message, call: Call) -> list[Fault]:
    """If the team forfeits: those that ended unasked, or else the one that was waited for."""
    places = reply["heat"]["places"] if reply["ok"] else []
    forfeit = next((one["forfeit"] for one in places if one["entrant"] == call["entrant"]), None)
    if not forfeit:
        return []
    crashes = [
        runner.crash("while its miner was still in the maze")
        for runner in runners
        if runner.suspect and not runner.suspect.finished and runner.process.has_ended
    ]
    runner = min(runners, key=lambda runner: bool(runner.suspect and runner.suspect.finished))
    return crashes or [runner.fault("hang", forfeit + faults.clue(runner.conversation))]
