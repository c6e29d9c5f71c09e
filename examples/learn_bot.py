"""The team that learn.py trained, as a bot. Needs the `rl` extra.

It reads learnt.npz in the working folder, or else the weights that come with it.

mine-arena run --strategy examples/learn_bot.py:Learnt --maze rooms --miners 4 --minutes 1
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from learn_network import Network, inputs_of, sample
from learn_routes import Array, Routes

from diamondmine.arena.envs.policies import PolicyStrategy
from diamondmine.protocol.actions import Action
from diamondmine.protocol.replies import Briefing, Percept

WEIGHTS = Path("learnt.npz")
SHIPPED_WEIGHTS = Path(__file__).with_name("learn_weights.npz")


class Learnt(PolicyStrategy):
    observation = "team"

    def __init__(self, briefings: Mapping[int, Briefing]) -> None:
        super().__init__(briefings)
        self._network = Network.load(WEIGHTS if WEIGHTS.exists() else SHIPPED_WEIGHTS)
        self._chance = np.random.default_rng(0)
        player, briefing = next(iter(briefings.items()))
        self._routes = Routes(1, briefing["width"], briefing["height"])
        self._routes.begin(0, self.observation_of(player)[0][None])
        self._chosen: dict[int, int] = {}

    def choose(self, player: int, observation: Array, mask: Array) -> int:
        if player not in self._chosen:
            self._choose_for_all()
        return self._chosen.pop(player)

    def _choose_for_all(self) -> None:
        """One call of the network serves the whole team for a step."""
        seen, masks = map(np.array, zip(*map(self.observation_of, self.percepts), strict=True))
        ways, _ = self._routes(seen, np.zeros(len(seen), int))
        odds, _ = self._network(inputs_of(seen, ways), masks)
        self._chosen = dict(zip(self.percepts, sample(odds, self._chance), strict=True))

    def hear(self, player: int, action: Action, percept: Percept) -> None:
        super().hear(player, action, percept)
        # On the real clock, a choice may have been made while this miner was still acting.
        self._chosen.pop(player, None)
