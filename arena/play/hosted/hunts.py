"""A series of hunts played by a bot that is a command. Only its first go at each deal counts."""

from diamondmine.arena.play.bots import Bot
from diamondmine.arena.play.hosted import faults
from diamondmine.arena.play.hosted.fair_clock import FairClock
from diamondmine.arena.play.hosted.faults import Fault
from diamondmine.arena.play.hosted.hosting import Hosting, PlayedHunts, Thinking
from diamondmine.arena.play.hosted.loopback import FAREWELL_SECONDS, MATCH, Loopback, loopback
from diamondmine.arena.play.hosted.machine import check_machine
from diamondmine.arena.play.hosted.ports import BotPort
from diamondmine.arena.play.hosted.runner import Runner, end_all
from diamondmine.arena.play.hunting import HuntAction, PlayedHunt, endless
from diamondmine.protocol.replies import Message, Outcome
from diamondmine.server.games.terms import Series
from diamondmine.server.games.wumpus import most_actions
from diamondmine.server.matches.hunt import HuntMatch, HuntSettings
from diamondmine.server.requests.connection import Connection
from diamondmine.server.tokens import new_secret

_DAY_MS = 86_400_000
_A_MINER = "It sent ready, as a miner does; this is a hunt, which starts with look."


class _Tally:
    def __init__(self, series: Series, clock: FairClock) -> None:
        self._clock = clock
        self.hunts: list[PlayedHunt] = []
        self._deals = series.deals()
        # The deal under way. None between deals, and in a second go at one.
        self.seed: int | None = None
        self._actions: list[HuntAction] = []
        self.actions_since_deal = 0
        self.moved_at = self._began_at = self._clock.now()
        self._longest = 0.0

    @property
    def thinking(self) -> Thinking:
        return Thinking(self.moved_at - self._began_at, self._longest)

    def hear(self, request: Message, reply: Message) -> None:
        op = request["op"]
        if op in ("move", "toss"):
            self._actions.append((op, request["tunnel"]))
            if reply["outcome"]:
                self.close(reply["outcome"])
        elif op == "concede":
            self.close()
        elif op == "again" or (op == "join" and request.get("resume") is None):
            self.close()
            if not request.get("same"):
                self.seed, self.actions_since_deal = next(self._deals, None), 0
        else:
            return
        self.actions_since_deal += 1
        now = self._clock.now()
        self._longest = max(self._longest, now - self.moved_at)
        self.moved_at = now

    def close(self, outcome: Outcome | None = None) -> None:
        if self.seed is not None:
            self.hunts.append(PlayedHunt(self.seed, outcome or "gave_up", tuple(self._actions)))
        self.seed, self._actions = None, []


class _HuntPort(BotPort):
    def __init__(self, server: Loopback, match: HuntMatch, tally: _Tally, most: int) -> None:
        super().__init__(server.lobby, match)
        self._tally, self._most = tally, most
        self.is_endless = self.is_a_miner = False

    def replying(self, connection: Connection, request: bytes | None, reply: Message) -> Message:
        if "result" in reply:
            # The next deal follows from this one's seed.
            return reply | {"result": reply["result"] | {"seed": 0}}
        if request and reply["ok"] and not self.is_endless:
            self._tally.hear(connection.encoding.decode(request), reply)
            self.is_endless = self._tally.actions_since_deal > self._most
        self.is_a_miner |= not reply["ok"] and b"ready" in (request or b"")
        return reply


def host_hunts(team: str, bot: Bot, series: Series, how: Hosting) -> PlayedHunts:
    """A bot that ends is started again for the deals that are left."""
    settings = HuntSettings(series.caves, True, 0, series.show_grenades, series.seed, _DAY_MS)
    clock = FairClock()
    tally, found, key = _Tally(series, clock), list[Fault](), new_secret()
    with loopback() as server:
        match = HuntMatch(server.lobby.facilities, MATCH, "Arena", key, settings)
        server.host(match)
        deadline = clock.now() + how.patience.game
        while len(tally.hunts) < series.games and len(found) < how.most_faults:
            port = _HuntPort(server, match, tally, most_actions(series.caves))
            left = series.games - len(tally.hunts)
            process = server.start(team, bot, port, how, key, rounds=left)
            runner = Runner(process, port, how.patience, team, "The hunter", clock=clock)
            try:
                _play(server, runner, tally, series, deadline)
            finally:
                end_all([runner])
            server.serve_while(lambda: port.is_open, FAREWELL_SECONDS)  # noqa: B023
            tally.close()
            if fault := runner.fault:
                found.append(fault)
                if fault.kind == "budget" or not port.conversations:
                    break
        check_machine([] if how.debug else found, server.sleep_watch, [bot.directory])
    return PlayedHunts(tally.hunts, found, tally.thinking)


def _play(
    server: Loopback, runner: Runner[_HuntPort], tally: _Tally, series: Series, deadline: float
) -> None:
    port, patience, before = runner.port, runner.patience, len(tally.hunts)

    def hunts() -> bool:
        now, has_gone = runner.clock.now(), runner.process.has_ended and not port.is_open
        is_between = tally.seed is None and len(tally.hunts) > before
        if len(tally.hunts) == series.games or (has_gone and is_between):
            return False
        if port.is_a_miner:
            runner.blame("nonsense", _A_MINER)
        elif port.is_endless:
            runner.blame("hang", f"It {endless(series.caves)}")
        runner.check_joining()
        if now > deadline:
            runner.blame("budget", faults.over_budget(patience.game, port.suspect))
        elif port.conversations and now - tally.moved_at > patience.action:
            runner.blame("hang", faults.silent(port.suspect, False, patience.action))
        return runner.fault is None

    server.serve_while(hunts)
    if runner.fault is None:
        server.serve_while(lambda: not runner.process.has_ended, FAREWELL_SECONDS)
