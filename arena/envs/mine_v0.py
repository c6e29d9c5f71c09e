"""Diamond Mine for PettingZoo. A step is one tick of the lockstep clock. See docs/learning.md."""

import secrets
from collections.abc import Mapping
from functools import partial
from operator import index
from pathlib import Path
from typing import Any, ClassVar, Literal, SupportsIndex

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv, ParallelEnv  # type: ignore[import-untyped]
from pettingzoo.utils.conversions import parallel_to_aec  # type: ignore[import-untyped]

from diamondmine.arena.envs import drawing, observing
from diamondmine.arena.envs.observing import ABSENT, AHEAD, ERRORS, FIELDS, Observation
from diamondmine.arena.headless import set_up
from diamondmine.mazes import KINDS, Maze, generate_maze, load_maze
from diamondmine.mazes.generating import USUAL_SIDE
from diamondmine.protocol import (
    DEFAULT_MINUTES,
    DEFAULT_STEP_DELAY_MS,
    MAX_MINUTES,
    MAX_SEED,
    MAX_STEP_DELAY_MS,
)
from diamondmine.protocol.actions import EXIT, MINE, Action
from diamondmine.protocol.errors import BadInput, MineError
from diamondmine.protocol.replies import MineResult
from diamondmine.server.games.chance import next_seed
from diamondmine.server.games.mine import Mine
from diamondmine.server.games.result import result_of

__all__ = ["ABSENT", "AHEAD", "ERRORS", "FIELDS", "Action", "MineEnv", "env", "parallel_env"]

_ACTIONS = dict(enumerate(Action))

Infos = dict[str, dict[str, Any]]


class MineEnv(ParallelEnv[str, Observation, SupportsIndex]):  # type: ignore[misc]
    """`maze` is a bundled name, a file, a Maze, or a kind to generate afresh at each reset."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "mine_v0",
        "render_modes": ["ansi", "human", "rgb_array"],
        "render_fps": 10,
        "is_parallelizable": True,
    }

    def __init__(
        self,
        maze: str | Path | Maze | None = None,
        miners: int = 4,
        *,
        minutes: float = DEFAULT_MINUTES,
        step_delay_ms: int = DEFAULT_STEP_DELAY_MS,
        width: int | None = None,
        height: int | None = None,
        diamonds: int | None = None,
        tools: int | None = None,
        reward: Literal["individual", "shared"] = "individual",
        diamond_reward: float = 1.0,
        exit_reward: float = 1.0,
        carry_reward: float = 0.0,
        render_mode: str | None = None,
    ) -> None:
        _require(miners >= 1, "miners", "1 or more", miners)
        _require(0 < minutes <= MAX_MINUTES, "minutes", f"above 0, up to {MAX_MINUTES}", minutes)
        delays = range(1, MAX_STEP_DELAY_MS + 1)
        _require(step_delay_ms in delays, "step_delay_ms", f"1 to {delays[-1]}", step_delay_ms)
        _require(reward in ("individual", "shared"), "reward", "individual or shared", reward)
        modes = (None, *self.metadata["render_modes"])
        _require(render_mode in modes, "render_mode", "ansi, human or rgb_array", render_mode)
        self._maze: Maze | partial[Maze]
        if isinstance(maze, str) and maze in KINDS:
            size = (USUAL_SIDE if side is None else side for side in (width, height))
            self._maze = partial(generate_maze, maze, *size, diamonds=diamonds, tools=tools)
        else:
            is_plain = (width, height, diamonds, tools) == (None,) * 4
            kinds = f"one of {', '.join(KINDS)} to take width, height, diamonds or tools"
            _require(is_plain, "maze", kinds, "a ready-made one")
            self._maze = maze if isinstance(maze, Maze) else load_maze(maze)
        self.render_mode = render_mode
        self.possible_agents = [f"miner_{number}" for number in range(miners)]
        self.agents: list[str] = []
        self._players = {agent: player for player, agent in enumerate(self.possible_agents, 1)}
        self._clock = (minutes, int(step_delay_ms))
        self._is_shared = reward == "shared"
        self._pay = (diamond_reward, exit_reward, carry_reward)
        self._next_seed = secrets.randbelow(MAX_SEED + 1)
        # Setting one up now finds every mistake before the first reset.
        self._mine = mine = self._set_up(0)
        self.observation_spaces = {a: observing.observation_space(mine) for a in self._players}
        self.action_spaces = {agent: spaces.Discrete(len(Action)) for agent in self._players}
        self.state_space = observing.state_space(mine)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """A seed fixes this episode and those after it, as it does a server's rounds."""
        seed = self._next_seed if seed is None else index(seed)
        self._mine = mine = self._set_up(seed)
        self._next_seed = next_seed(seed)
        self.agents = agents = list(self.possible_agents)
        if self.render_mode == "human":
            self.render()
        observations = observing.observe(map(mine.percept, mine.miners.values()), mine.maze)
        return dict(zip(agents, observations, strict=True)), {agent: {} for agent in agents}

    def step(
        self, actions: Mapping[str, SupportsIndex]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        agents, mine = self.agents, self._mine
        if not agents:
            raise MineError("No miner is in the mine. Call reset to begin an episode.")
        chosen = self._read(actions)
        percepts = mine.tick(chosen).values()
        rewards, left = dict.fromkeys(agents, 0.0), dict.fromkeys(agents, False)
        for_diamond, for_exit, for_carrying = self._pay
        for agent, action, percept in zip(agents, chosen.values(), percepts, strict=True):
            if action is MINE and percept["ok"]:
                rewards[agent] += for_diamond
            elif action is EXIT and percept["ok"]:
                rewards[agent] += for_exit + for_carrying * percept["diamonds"]
                left[agent] = True
        if self._is_shared:
            rewards = dict.fromkeys(agents, sum(rewards.values()))
        if mine.reason is None:
            stranded = dict.fromkeys(agents, False)
            if mine.inside < len(agents):
                self.agents = [agent for agent in agents if not left[agent]]
        else:
            stranded = {agent: not left[agent] for agent in agents}
            self.agents = []
        if self.render_mode == "human":
            self.render()
        observations = dict(zip(agents, observing.observe(percepts, mine.maze), strict=True))
        return observations, rewards, left, stranded, {agent: {} for agent in agents}

    def state(self) -> NDArray[np.int32]:
        """The whole mine, for centralised training. No miner may see it."""
        return observing.state(self._mine)

    def result(self) -> MineResult | None:
        """The protocol's result, once the episode is over."""
        return result_of(self._mine) if self._mine.reason else None

    def render(self) -> str | NDArray[np.uint8] | None:
        if self.render_mode == "rgb_array":
            return drawing.as_picture(self._mine)
        if self.render_mode == "ansi":
            return drawing.as_text(self._mine)
        if self.render_mode == "human":
            print(drawing.as_text(self._mine))
        return None

    def close(self) -> None:
        """There is nothing to release. PettingZoo's tests ask for this beside `render`."""

    def _set_up(self, seed: int) -> Mine:
        maze = self._maze if isinstance(self._maze, Maze) else self._maze(seed=seed)
        return set_up(maze, [None] * len(self._players), seed, *self._clock)

    def _read(self, actions: Mapping[str, SupportsIndex]) -> dict[int, Action]:
        chosen = {}
        for agent in self.agents:
            try:
                chosen[self._players[agent]] = _ACTIONS[index(actions[agent])]
            except (KeyError, TypeError):
                given = actions.get(agent) if isinstance(actions, Mapping) else actions
                raise BadInput(
                    f"The action of {agent} must be 0 to {len(Action) - 1}, not {given!r}."
                ) from None
        return chosen


parallel_env = MineEnv


def env(*arguments: Any, **settings: Any) -> AECEnv[str, Observation, Any]:
    """The same game and settings as `parallel_env`, with the agents choosing in turn."""
    return parallel_to_aec(MineEnv(*arguments, **settings))


def _require(holds: bool, setting: str, expected: str, given: object) -> None:
    if not holds:
        raise BadInput(f"{setting} must be {expected}, not {given}.")
