"""What a strategy is: the mind of one or more miners, with no idea of sockets or threads."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any

from diamondmine.protocol.actions import Action
from diamondmine.protocol.replies import Briefing, Percept


class Strategy(ABC):
    """One object steers all the miners of a team for one round. Its calls never overlap.

    For each miner, `decide` and `hear` alternate until `part`. On the lockstep clock it hears the
    whole tick and then decides, both in player order. On the real clock each miner goes at its own
    pace, and the others' last actions may or may not have happened yet.

    Example:
        from diamondmine.client import Action, Strategy

        class Team(Strategy):
            def decide(self, player):
                return Action.MOVE
    """

    percepts: dict[int, Percept]
    """What each player in the maze was last told: `ok`, `x`, `y`, `facing`, `hammer`, `chisel`,
    `diamonds` and `ms_left`, and at times `ahead`, `error` and `stock`.

    Example:
        def say(self, player):
            return self.percepts[player]["facing"]
    """

    def __init__(self, briefings: Mapping[int, Briefing]) -> None:
        """Sets the team up for a game. `briefings` has each player's first percept, with the maze's
        `width`, `height` and `store`.

        Example:
            def __init__(self, briefings):
                super().__init__(briefings)
                self.rock = set()
        """
        self.percepts = dict(briefings)

    @abstractmethod
    def decide(self, player: int) -> Action:
        """Returns this player's next `Action`. Every strategy must have this method.

        Example:
            def decide(self, player):
                if self.percepts[player]["ok"]:
                    return Action.MOVE
                return Action.LEFT
        """

    def hear(self, player: int, action: Action, percept: Percept) -> None:
        """Hears what came of an action, be it done or refused.

        Example:
            def hear(self, player, action, percept):
                super().hear(player, action, percept)
                if percept.get("ahead") == "exit":
                    print(player, "found the exit")
        """
        self.percepts[player] = percept

    def part(self, player: int) -> None:
        """Hears that a miner has left the maze, or was removed from it.

        Example:
            def part(self, player):
                super().part(player)
                print(player, "has gone")
        """
        del self.percepts[player]

    def say(self, player: int) -> str | None:
        """Returns words to show beside the miner, after `decide`. `None` keeps the last ones.

        Example:
            def say(self, player):
                return f"I am number {player}"
        """
        return None

    def draw(self, player: int) -> Mapping[str, Any] | None:
        """Returns what to paint on the maze, after `say`: any of `cells`, `path` and `clear`. Cells
        stay until they are drawn again, so give only what is new. `None` changes nothing.

        Example:
            def draw(self, player):
                me = self.percepts[player]
                return {"cells": [(me["x"], me["y"], "blue")]}
        """
        return None


MakeStrategy = Callable[[Mapping[int, Briefing]], Strategy]
