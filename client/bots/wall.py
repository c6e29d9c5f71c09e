"""A miner that keeps its right hand on the wall, which takes it round any maze without loops."""

from collections.abc import Mapping

from diamondmine.client.bots.reflexes import reflex
from diamondmine.client.strategy import Strategy
from diamondmine.protocol.actions import LEFT, MOVE, RIGHT, Action
from diamondmine.protocol.replies import Briefing, Percept


class WallFollower(Strategy):
    def __init__(self, briefings: Mapping[int, Briefing]) -> None:
        super().__init__(briefings)
        self._next = dict.fromkeys(briefings, MOVE)
        # In the open there is no wall to follow: it walks straight on until it meets one.
        self._right_turns = dict.fromkeys(briefings, 4)
        self._last_call = {player: b["ms_left"] // 2 for player, b in briefings.items()}

    def decide(self, player: int) -> Action:
        percept = self.percepts[player]
        action = reflex(percept, leaving=percept["ms_left"] < self._last_call[player])
        return self._next[player] if action is None else action

    def hear(self, player: int, action: Action, percept: Percept) -> None:
        super().hear(player, action, percept)
        if action is not MOVE:
            self._next[player] = MOVE if action in (LEFT, RIGHT) else self._next[player]
        elif not percept["ok"]:
            self._next[player] = LEFT
            self._right_turns[player] = 0
        elif self._right_turns[player] < 4:
            self._next[player] = RIGHT
            self._right_turns[player] += 1
