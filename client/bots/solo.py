"""Miners who share nothing: each is a crew of one, to whom all the others are strangers."""

from collections.abc import Mapping
from typing import Any

from diamondmine.client.bots.crew.mind import Crew
from diamondmine.client.strategy import Strategy
from diamondmine.protocol.actions import Action
from diamondmine.protocol.replies import Briefing, Percept


class Solo(Strategy):
    def __init__(self, briefings: Mapping[int, Briefing], draw_routes: bool = False) -> None:
        super().__init__(briefings)
        self._crews = {player: Crew({player: b}, draw_routes) for player, b in briefings.items()}

    def decide(self, player: int) -> Action:
        return self._crews[player].decide(player)

    def hear(self, player: int, action: Action, percept: Percept) -> None:
        super().hear(player, action, percept)
        self._crews[player].hear(player, action, percept)

    def part(self, player: int) -> None:
        super().part(player)
        del self._crews[player]

    def say(self, player: int) -> str | None:
        return self._crews[player].say(player)

    def draw(self, player: int) -> Mapping[str, Any] | None:
        return self._crews[player].draw(player)
