"""One game of a bot that is a command: starts its processes, plays, and ends them all."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial

from diamondmine.arena.hosted.bots import Bot
from diamondmine.arena.hosted.conversations import BotPort, Conversation
from diamondmine.arena.hosted.faults import Fault, last_lines
from diamondmine.arena.hosted.interrupts import held_interrupts
from diamondmine.arena.hosted.loopback import HOST, Loopback
from diamondmine.arena.hosted.referee import Patience, Referee, Runner
from diamondmine.arena.hosted.spectator import Spectator
from diamondmine.arena.terms import Terms
from diamondmine.protocol.replies import MineResult
from diamondmine.server.games.transcript import pack
from diamondmine.server.matches.mine.settings import MineSettings

# After the game: for a bot to print its last words, and for a screenless spectator its last lines.
_FAREWELL_SECONDS = 1


@dataclass(frozen=True)
class HostedGame:
    """`result` and `recording` are None if the game never began."""

    result: MineResult | None
    recording: Callable[[], bytes] | None
    faults: list[Fault]
    # The end of what each process without a fault printed, by its miner's name.
    outputs: dict[str, tuple[str, ...]]
    # Each player's conversation.
    conversations: dict[int, Conversation]
    # The maze as it was left.
    rows: list[str]


def host_game(
    bot: Bot, terms: Terms, patience: Patience, *, watch: bool = False, debug: bool = False
) -> HostedGame:
    settings = MineSettings(
        terms.maze,
        secret=True,
        seed=terms.seed,
        seats=terms.miners,
        minutes=terms.minutes,
        step_delay_ms=terms.step_delay_ms,
        clock="lockstep",
        turn_timeout_ms=0,
        idle_ms=0,
    )
    with held_interrupts() as check_interrupts, ExitStack() as stack:
        server = stack.enter_context(closing(Loopback(settings)))
        match = server.match
        spectator = Spectator(server) if watch else None

        def serve_while(going: Callable[[], bool], seconds: float = float("inf")) -> None:
            deadline = time.monotonic() + seconds
            while going() and time.monotonic() < deadline:
                check_interrupts()
                server.turn()
                if spectator:
                    spectator.hurry_if_left()

        if spectator:
            stack.callback(spectator.end)
            serve_while(lambda: spectator.is_coming)
        referee = Referee(match, Patience() if debug else patience)
        stack.callback(referee.end_processes)
        attended = debug and not (spectator and spectator.has_screen)
        # One after another: the first process is always the first player, and a slow start
        # is not made slower by the others.
        for _ in range(1 if bot.crew else terms.miners):
            if not referee.has_faults:
                referee.runners.append(_start(server, bot, attended))
                serve_while(referee.awaits_newcomer)
        serve_while(referee.keeps_playing)
        if match.state == "over":
            serve_while(lambda: referee.has_live_processes, _FAREWELL_SECONDS)
        referee.end_processes()
        if spectator and match.state == "over":
            stay = float("inf") if spectator.has_screen else _FAREWELL_SECONDS
            serve_while(lambda: not spectator.has_left, stay)
        return _hosted(server, referee.runners)


def _start(server: Loopback, bot: Bot, attended: bool) -> Runner:
    """Each process has a port of its own, which tells whose a connection is."""
    match = server.match
    port = BotPort(server.lobby, match, bot.crew)
    seats = match.settings.seats if bot.crew else 1
    variables = {
        "MINE_HOST": HOST,
        "MINE_PORT": str(server.open(port.listener)),
        "MINE_MATCH": match.name,
        "MINE_KEY": match.key or "",
        "MINE_TEAM": bot.team,
        "MINE_MINERS": str(seats),
    }
    return Runner(bot.start(variables, attended), port, seats)


def _hosted(server: Loopback, runners: list[Runner]) -> HostedGame:
    played = server.match.recorder.finished
    recording = None
    if played and played.journal is not None:
        recording = partial(pack, played.header, played.journal)
    return HostedGame(
        server.match.result,
        recording,
        [replace(r.fault, output=last_lines(r.process.output)) for r in runners if r.fault],
        {r.name: last_lines(r.process.output) for r in runners if not r.fault},
        {
            seat.player: conversation
            for r in runners
            for seat, conversation in r.port.conversations.items()
        },
        server.match.mine.rows(),
    )
