"""A built-in team in a hosted game. It thinks in the arena's own process, and needs no sockets."""

from typing import cast

from diamondmine.arena.play.headless import Withdrawal
from diamondmine.client.asking import Asker
from diamondmine.client.strategy import MakeStrategy
from diamondmine.protocol.actions import EXIT, Action
from diamondmine.protocol.framing import FRAMES
from diamondmine.protocol.replies import Briefing, Message, Percept, is_percept
from diamondmine.protocol.requests import Act, Join, Ready, parse
from diamondmine.server.matches.mine.match import MineMatch
from diamondmine.server.matches.mine.seat import MineSeat
from diamondmine.server.matches.mine.settings import Party
from diamondmine.server.matches.seat import Client
from diamondmine.server.matches.shares import Guest

_REQUESTS = {action: cast(Act, parse(action.request())) for action in Action}


class _Miner(Client):
    """It has what a connection would have been sent."""

    seat: MineSeat
    reply: Message | None = None
    action = Action.WAIT

    def answer(self, reply: Message) -> None:
        self.reply = reply

    def reject(self, error: Exception) -> None:
        raise error

    def _ignore(self, *_: object) -> None:
        pass

    send = discard_queue = dismiss = part = _ignore  # type: ignore[assignment]


class LocalTeam:
    def __init__(self, match: MineMatch, party: Party, make: MakeStrategy) -> None:
        """It takes its seats, and is ready."""
        self._match, self._make = match, make
        self._mind: Asker | None = None
        self._miners: dict[int, _Miner] = {}
        for _ in range(party.miners):
            miner = _Miner(FRAMES, Guest("the arena"))
            match.join(miner, Join(match=match.name, key=party.key, name=party.team))
            self._miners[miner.seat.player] = miner
            miner.reply = match.play(miner.seat, Ready()) or miner.reply

    def act(self) -> bool:
        """Hears a tick, and sends its next actions. False if no tick has passed."""
        miners = self._miners
        if not miners or any(miner.reply is None for miner in miners.values()):
            return False
        heard = {p: m.reply for p, m in miners.items() if m.reply and is_percept(m.reply)}
        if len(heard) < len(miners) or self._match.state == "over":
            miners.clear()
            return False
        if self._mind is None:
            self._mind = Asker(self._make, cast(dict[int, Briefing], heard))
        else:
            for player, percept in heard.items():
                self._mind.hear(player, miners[player].action, cast(Percept, percept))
                if miners[player].action is EXIT and percept["ok"]:
                    del miners[player]
                    self._mind.part(player)
        for player, miner in [*miners.items()]:
            miner.reply = None
            try:
                miner.action, _ = self._mind.ask(player)
            except Withdrawal as why:
                self._match.remove_miner(miners.pop(player).seat, str(why))
        for miner in miners.values():
            miner.reply = self._match.play(miner.seat, _REQUESTS[miner.action]) or miner.reply
        return True
