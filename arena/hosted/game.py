"""One mine played by bots that are commands: starts their processes, plays, and ends them all."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from math import inf

from diamondmine.arena.bots import Bot
from diamondmine.arena.hosted.conversations import Conversation
from diamondmine.arena.hosted.faults import Fault, last_lines
from diamondmine.arena.hosted.loopback import FAREWELL_SECONDS, MATCH, Loopback, loopback
from diamondmine.arena.hosted.machine import MachineTrouble, check_machine
from diamondmine.arena.hosted.mine_port import MinePort
from diamondmine.arena.hosted.referee import MineRunner, Referee
from diamondmine.arena.hosted.runner import Patience, end_all
from diamondmine.arena.hosted.spectator import Screen, Spectator
from diamondmine.arena.terms import Terms
from diamondmine.protocol.errors import MineError
from diamondmine.protocol.replies import MineResult
from diamondmine.server.games.transcript import pack
from diamondmine.server.matches.mine.match import MineMatch
from diamondmine.server.matches.mine.settings import MineSettings, Party
from diamondmine.server.tokens import new_secret

# A built-in strategy is never too slow, but its process can hang like any other.
_FOR_BUILT_IN = Patience(120, 120)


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
    bots: Sequence[Bot],
    terms: Terms,
    patience: Patience,
    *,
    watch: Screen | None = None,
    debug: bool = False,
) -> HostedGame:
    """Each bot is a team. One that fails is taken out alone. Raises MachineTrouble."""
    lineup = tuple(Party(bot.team, terms.miners, new_secret()) for bot in bots)
    with loopback() as server, ExitStack() as stack:
        match = MineMatch(server.lobby.facilities, MATCH, "Arena", None, _settings(terms, lineup))
        server.host(match)
        spectator = Spectator(server, match, watch) if watch else None
        if spectator:
            stack.callback(spectator.end)
            server.serve_while(lambda: spectator.is_coming)
        referee = Referee(match)
        runners = referee.runners
        stack.callback(end_all, runners)
        attended = debug and not (spectator and spectator.has_terminal)
        for bot, party in zip(bots, lineup, strict=True):
            own = Patience() if debug else _FOR_BUILT_IN if bot.is_built_in else patience
            # One after another: the first process is always the first player, and a slow start
            # is not made slower by the others.
            for _ in range(1 if bot.crew else terms.miners):
                if bot.team not in referee.absent:
                    runners.append(_start(server, match, bot, party, own, attended))
                    server.serve_while(referee.awaits_newcomer)
                    _name(runners[-1], len(bots) > 1)

        def plays() -> bool:
            if spectator:
                spectator.hurry_if_left()
            return referee.keeps_playing()

        server.serve_while(plays)
        if match.closed or match.round > 1:
            raise MineError("the game was stopped before its end")
        if match.state == "over":
            server.serve_while(
                lambda: not all(r.process.has_ended for r in runners), FAREWELL_SECONDS
            )
        end_all(runners)
        found = [runner.fault for runner in runners if runner.fault]
        check_machine([] if debug else found, server.sleep_watch, [bot.directory for bot in bots])
        for fault in found:
            if any(bot.is_built_in and bot.team == fault.team for bot in bots):
                raise MachineTrouble(f"a built-in team failed. {fault.reason}")
        hosted = _hosted(match, runners, found)
        if spectator and match.state == "over":
            stay = inf if spectator.has_screen else FAREWELL_SECONDS
            server.serve_while(lambda: not spectator.has_left, stay)
        return hosted


def _settings(terms: Terms, lineup: tuple[Party, ...]) -> MineSettings:
    return MineSettings(
        terms.maze,
        secret=True,
        seed=terms.seed,
        lineup=lineup,
        fair_play=terms.fair_play or len(lineup) > 1,
        minutes=terms.minutes,
        step_delay_ms=terms.step_delay_ms,
        clock="lockstep",
        turn_timeout_ms=0,
        idle_ms=0,
    )


def _start(
    server: Loopback, match: MineMatch, bot: Bot, party: Party, patience: Patience, attended: bool
) -> MineRunner:
    port = MinePort(server.lobby, match, bot.crew)
    seats = party.miners if bot.crew else 1
    variables = server.variables(port, party.key or "")
    variables |= {"MINE_TEAM": bot.team, "MINE_MINERS": str(seats)}
    name = "The crew" if bot.crew else "The bot"
    return MineRunner(bot.start(variables, attended), port, patience, bot.team, name, seats=seats)


def _name(runner: MineRunner, has_rivals: bool) -> None:
    """By its miner, once it has had its time to take a seat."""
    if runner.port.names and not runner.port.crew:
        runner.name = runner.port.names[0]
    if has_rivals:
        runner.name += f" of {runner.team}"
    runner.fault = runner.fault and replace(runner.fault, who=runner.name)


def _hosted(match: MineMatch, runners: list[MineRunner], found: list[Fault]) -> HostedGame:
    played = match.recorder.finished
    recording = None
    if played and played.journal is not None:
        recording = partial(pack, played.header, played.journal)
    return HostedGame(
        match.result,
        recording,
        found,
        {
            r.name: last_lines(r.process.output)
            for r in runners
            if not (r.fault or r.patience is _FOR_BUILT_IN)
        },
        {player: talk for r in runners for player, talk in r.port.conversations.items()},
        match.mine.rows(),
    )
