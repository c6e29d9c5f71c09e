"""`vector_env` for Stable-Baselines3, which no extra installs. See docs/learning.md."""

from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode
from stable_baselines3.common.vec_env import VecEnv  # type: ignore[import-not-found]

from diamondmine.arena.envs.settings import require
from diamondmine.arena.envs.vector import MineVectorEnv
from diamondmine.protocol.errors import MineError

__all__ = ["MineVecEnv"]


class MineVecEnv(VecEnv):  # type: ignore[misc]
    """Takes `env` over, and has it reset in the same step, as Stable-Baselines3 expects."""

    def __init__(self, env: MineVectorEnv) -> None:
        require(isinstance(env, MineVectorEnv), "env", "a vector_env", type(env).__name__)
        self.env = env
        env.metadata["autoreset_mode"] = AutoresetMode.SAME_STEP
        super().__init__(env.num_envs, env.single_observation_space, env.single_action_space)

    def reset(self) -> Any:
        observations, _ = self.env.reset(seed=self._seeds[0])
        self._reset_seeds()
        return observations

    def step_async(self, actions: Any) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Any, Any, Any, list[dict[str, Any]]]:
        observations, rewards, left, stranded, endings = self.env.step(self._actions)
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for slot in np.flatnonzero(left | stranded):
            infos[slot] = {
                "terminal_observation": endings["final_obs"][slot],
                "TimeLimit.truncated": bool(stranded[slot]),
                "score": endings["score"][slot],
            }
        return observations, rewards.astype(np.float32), left | stranded, infos

    def env_method(self, method_name: str, *_: Any, indices: Any = None, **__: Any) -> Any:
        if method_name != "action_masks":
            raise MineError(f"A slot has no method {method_name}, only action_masks.")
        return self.env.action_masks()[list(self._get_indices(indices))].astype(bool)

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.env, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self.env, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        self.env.close()
