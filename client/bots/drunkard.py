"""The simplest miner: it staggers about, and makes use of what it bumps into."""

from collections.abc import Mapping

from diamondmine.client.bots.reflexes import reflex
from diamondmine.client.strategy import Strategy
from diamondmine.protocol.actions import LEFT, MOVE, RIGHT, Action
from diamondmine.protocol.chance import stream_for
from diamondmine.protocol.replies import Briefing


class Drunkard(Strategy):
    def __init__(self, briefings: Mapping[int, Briefing]) -> None:
        super().__init__(briefings)
        self._dice = {player: stream_for([briefing]) for player, briefing in briefings.items()}
        self._last_call = {player: b["ms_left"] // 2 for player, b in briefings.items()}

    def decide(self, player: int) -> Action:
        percept = self.percepts[player]
        action = reflex(percept, leaving=percept["ms_left"] < self._last_call[player])
        if action is not None:
            return action
        choices = (MOVE, MOVE, MOVE, LEFT, RIGHT) if percept["ok"] else (LEFT, RIGHT)
        return self._dice[player].choice(choices)
