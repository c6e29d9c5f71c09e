"""The miner that learn.py trained, as a bot. It reads learnt.npz in the working folder.

mine-arena run --strategy examples/learn_bot.py:Learnt --miners 1 --maze rooms --minutes 0.75
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from learn_network import INPUTS, Array, Network, sample

from diamondmine.arena.envs.policies import PolicyStrategy

WEIGHTS = Path("learnt.npz")


class Learnt(PolicyStrategy):
    observation = "memory"

    def __init__(self, briefings: Mapping[int, Any]) -> None:
        super().__init__(briefings)
        self._network = Network.load(WEIGHTS)
        self._chance = np.random.default_rng(0)

    def choose(self, player: int, observation: Array, mask: Array) -> int:
        odds, _ = self._network(observation[None, INPUTS], mask[None])
        return int(sample(odds, self._chance)[0])
