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
    """

    def __init__(self, briefings: Mapping[int, Briefing]) -> None:
        """`briefings` has each player's reply to `ready`, in player order."""
        self.percepts: dict[int, Percept] = dict(briefings)

    @abstractmethod
    def decide(self, player: int) -> Action:
        """The miner's next action."""

    def hear(self, player: int, action: Action, percept: Percept) -> None:
        """The reply to that action, be it done or refused."""
        self.percepts[player] = percept

    def part(self, player: int) -> None:
        """The miner has left the maze, or was removed from it."""
        del self.percepts[player]

    def say(self, player: int) -> str | None:
        """Words to show beside the miner, asked for after `decide`. None keeps the last ones."""
        return None

    def draw(self, player: int) -> Mapping[str, Any] | None:
        """What to paint on the maze, asked for after `say`: any of `cells`, `path` and `clear`.

        Cells stay until they are drawn again, so give only what is new. None changes nothing.
        """
        return None


MakeStrategy = Callable[[Mapping[int, Briefing]], Strategy]
