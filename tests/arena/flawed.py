"""Teams that are sound but for one flaw each."""

from random import Random

from diamondmine.client import Action, Strategy
from diamondmine.client.bots.crew.mind import Crew, Rush
from diamondmine.client.bots.solo import Solo


class Sound(Strategy):
    """The crew, but for the steps that `instead` takes from it."""

    def __init__(self, briefings):
        super().__init__(briefings)
        self.crew, self.own, self.dice = Crew(briefings), set(), Random(1)

    def instead(self, percept):
        return None

    def decide(self, player):
        if (action := self.instead(self.percepts[player])) is None:
            return self.crew.decide(player)
        self.own.add(player)
        return action

    def hear(self, player, action, percept):
        super().hear(player, action, percept)
        if player in self.own:
            self.own.remove(player)
        else:
            self.crew.hear(player, action, percept)

    def part(self, player):
        self.crew.part(player)


class Idles(Sound):
    def instead(self, percept):
        return Action.WAIT if self.dice.random() < 0.4 else None


class IdlesAFifth(Sound):
    def instead(self, percept):
        return Action.WAIT if self.dice.random() < 0.2 else None


class KeepsBrokenTools(Sound):
    def instead(self, percept):
        return Action.LEFT if 0 in (percept["hammer"], percept["chisel"]) else None


class LeavesTooLate(Sound):
    """It dawdles at the exit."""

    def decide(self, player):
        action = super().decide(player)
        if action is Action.EXIT or player in self.late:
            self.late = {*self.late, player}
            self.own.add(player)
            return Action.LEFT
        return action

    late = frozenset()


class StartsLate(Sound):
    """It turns on the spot for the first three seconds."""

    def instead(self, percept):
        return Action.LEFT if percept["ms_left"] > 56_800 else None


NeverShares, NeverLeaves = Solo, Rush
