"""Better teams with a handicap, to give a ladder its slope: their miners stand still by chance."""

from collections.abc import Mapping

from diamondmine.client.bots.crew.mind import Crew
from diamondmine.client.bots.solo import Solo
from diamondmine.client.strategy import Strategy
from diamondmine.protocol.actions import WAIT, Action
from diamondmine.protocol.chance import stream_for
from diamondmine.protocol.replies import Briefing, Percept


class Dawdler(Strategy):
    """The mind that comes after it among the bases is not told, and so finds its steps slow."""

    # Of the steps.
    idle_share: float

    def __init__(self, briefings: Mapping[int, Briefing], **options: bool) -> None:
        super().__init__(briefings, **options)
        self.dice = stream_for(briefings.values())
        self._idle = set[int]()

    def decide(self, player: int) -> Action:
        if self.dice.random() < self.idle_share:
            self._idle.add(player)
            return WAIT
        return super().decide(player)  # type: ignore[safe-super]

    def hear(self, player: int, action: Action, percept: Percept) -> None:
        if not (player in self._idle and action is WAIT):
            super().hear(player, action, percept)
        self._idle.discard(player)


class Novice(Dawdler, Solo):
    idle_share = 0.3


class Journeyman(Dawdler, Crew):
    idle_share = 0.15
