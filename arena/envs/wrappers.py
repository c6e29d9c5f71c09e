"""For trainers that need the same agents at every step."""

from typing import Any

import numpy as np
from pettingzoo.utils import BaseParallelWrapper  # type: ignore[import-untyped]

from diamondmine.protocol.actions import Action


class KeepAgents(BaseParallelWrapper):  # type: ignore[misc]
    """As in `vector_env`, a miner who has left observes zeros until all end together."""

    @property
    def agents(self) -> list[str]:
        return list(self.env.possible_agents) if self.env.agents else []

    def step(self, actions: Any) -> tuple[dict[str, Any], ...]:
        seen, rewards, _, stranded, infos = self.env.step(actions)
        everyone, is_over = self.env.possible_agents, not self.env.agents
        for agent in {*everyone} - {*seen}:
            mask = (np.arange(len(Action)) == Action.WAIT).astype(np.int8)
            if isinstance(other := next(iter(seen.values())), dict):
                row = np.zeros_like(other["observation"])
                seen[agent], infos[agent] = {"observation": row, "action_mask": mask}, {}
            else:
                seen[agent], infos[agent] = np.zeros_like(other), {"action_mask": mask}
            rewards[agent], stranded[agent] = 0.0, False
        left = {agent: is_over and not stranded[agent] for agent in everyone}
        parts = seen, rewards, left, stranded, infos
        return tuple({agent: part[agent] for agent in everyone} for part in parts)
