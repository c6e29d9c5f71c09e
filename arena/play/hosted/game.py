"""One mine played by bots that are commands: starts their processes, plays, and ends them all."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from math import inf

from diamondmine.arena.play.bots import Bot
from diamondmine.arena.play.headless import mind_of
from diamondmine.arena.play.hosted.fair_clock import FairClock
from diamondmine.arena.play.hosted.faults import Fault
from diamondmine.arena.play.hosted.hosting import Hosting, PlayedMine
from diamondmine.arena.play.hosted.local_team import LocalTeam
from diamondmine.arena.play.hosted.loopback import FAREWELL_SECONDS, MATCH, Loopback, loopback
from diamondmine.arena.play.hosted.machine import check_machine
from diamondmine.arena.play.hosted.mine_port import MinePort
from diamondmine.arena.play.hosted.printed import last_lines
from diamondmine.arena.play.hosted.referee import MineRunner, Referee
from diamondmine.arena.play.hosted.runner import Runner, end_all
from diamondmine.arena.play.hosted.spectator import Spectator
from diamondmine.protocol.errors import MineError
from diamondmine.server.games.terms import Terms
from diamondmine.server.games.transcript import pack
from diamondmine.server.matches.mine.match import MineMatch
from diamondmine.server.matches.mine.settings import Party, lined_up
from diamondmine.server.tokens import new_secret

# What is recorded of other people's drawings in one game: about 25 MB of memory.
_PLACES_DRAWN = 200_000


def host_game(teams: Mapping[str, Bot], terms: Terms, how: Hosting) -> PlayedMine:
    lineup = tuple(Party(team, terms.miners, new_secret()) for team in teams)
    with loopback() as server, ExitStack() as stack:
        match = MineMatch(server.lobby.facilities, MATCH, "Arena", None, lined_up(terms, lineup))
        server.host(match)
        spectator = Spectator(server, match, how.watch) if how.watch else None
        if spectator:
            stack.callback(spectator.end)
            server.serve_while(lambda: spectator.is_coming)
        referee = Referee(match)
        runners = referee.runners
        stack.callback(end_all, runners)
        own = replace(how, debug=False) if spectator and spectator.has_terminal else how
        for bot, party in zip(teams.values(), lineup, strict=True):
            if bot.is_built_in:
                server.actors.append(LocalTeam(match, party, mind_of(bot)).act)
                continue
            clock = FairClock()
            # One after another: the first process is always the first player, and a slow start
            # is not made slower by the others.
            for _ in range(1 if bot.command.crew else terms.miners):
                if party.team not in referee.absent:
                    runners.append(_start(server, match, bot, party, own, clock))
                    server.serve_while(referee.awaits_newcomer)
                    _name(runners[-1], len(teams) > 1)

        server.serve_while(lambda: bool(server.actors) and match.state == "waiting")
        if match.mine.journal is not None and not how.trusted:
            match.mine.journal.room_to_draw = _PLACES_DRAWN // len(match.mine.miners)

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
        folders = [bot.directory for bot in teams.values()]
        check_machine([] if how.debug else found, server.sleep_watch, folders)
        played = _played(match, referee, found)
        if spectator and match.state == "over":
            stay = inf if spectator.has_screen else FAREWELL_SECONDS
            server.serve_while(lambda: not spectator.has_left, stay)
        return played


def _start(
    server: Loopback, match: MineMatch, bot: Bot, party: Party, how: Hosting, clock: FairClock
) -> MineRunner:
    port, team = MinePort(server.lobby, match, bot.command.crew), party.team
    name, seats = ("The team", party.miners) if port.crew else ("The bot", 1)
    process = server.start(team, bot, port, how, party.key or "", team=team, miners=seats)
    return Runner(process, port, how.patience, team, name, seats, clock)


def _name(runner: MineRunner, has_rivals: bool) -> None:
    """By its miner, once it has had its time to take a seat."""
    if runner.port.names and not runner.port.crew:
        runner.name = runner.port.names[0]
    if has_rivals:
        runner.name += f" of {runner.team}"
    runner.fault = runner.fault and replace(runner.fault, who=runner.name)


def _played(match: MineMatch, referee: Referee, found: list[Fault]) -> PlayedMine:
    runners = referee.runners
    finished, recording = match.recorder.finished, None
    if finished and finished.journal is not None:
        recording = partial(pack, finished.header, finished.journal)
    outputs = {r.name: last_lines(r.process.output) for r in runners if not r.fault}
    conversations = {p: talk for r in runners for p, talk in r.port.conversations.items()}
    thinking = {runner.team: referee.thinking(runner) for runner in runners}
    rows = match.mine.rows()
    return PlayedMine(match.result, recording, found, rows, outputs, conversations, thinking)
