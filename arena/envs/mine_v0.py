"""Diamond Mine for PettingZoo. A step is one tick of the lockstep clock. See docs/learning.md."""

import secrets
from collections.abc import Mapping
from copy import deepcopy
from itertools import count
from operator import index
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, SupportsIndex

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv, ParallelEnv  # type: ignore[import-untyped]
from pettingzoo.utils.conversions import parallel_to_aec  # type: ignore[import-untyped]

from diamondmine.arena.envs import drawing, observing
from diamondmine.arena.envs.features import (
    FLAT_FIELDS,
    MAP_SHAPE,
    MEMORY_FIELDS,
    PLANES,
    TEAM_MAP_SHAPE,
    TEAM_PLANES,
    Observer,
    team_observers,
)
from diamondmine.arena.envs.observing import ABSENT, AHEAD, ERRORS, FIELDS, Reading, layout_of
from diamondmine.arena.envs.settings import (
    MazeChoice,
    Mazes,
    ObservationKind,
    Reward,
    Settings,
    require,
    whole,
)
from diamondmine.arena.envs.wrappers import KeepAgents
from diamondmine.arena.play.headless import start_recording
from diamondmine.protocol import DEFAULT_MINUTES, DEFAULT_STEP_DELAY_MS, MAX_SEED
from diamondmine.protocol.actions import EXIT, MINE, Action
from diamondmine.protocol.errors import BadInput, MineError
from diamondmine.protocol.replies import MineResult
from diamondmine.server.games.chance import next_seed
from diamondmine.server.games.result import result_of
from diamondmine.server.games.transcript import pack
from diamondmine.system.files import make_folder, write_file

if TYPE_CHECKING:
    from diamondmine.arena.envs.vector import MineVectorEnv

__all__ = [
    "ABSENT",
    "AHEAD",
    "ERRORS",
    "FIELDS",
    "FLAT_FIELDS",
    "MAP_SHAPE",
    "MEMORY_FIELDS",
    "PLANES",
    "TEAM_MAP_SHAPE",
    "TEAM_PLANES",
    "Action",
    "KeepAgents",
    "MineEnv",
    "env",
    "parallel_env",
    "vector_env",
]

_ACTIONS = dict(enumerate(Action))

# A dict if it is raw, and otherwise an array.
Observation = Any
Infos = dict[str, dict[str, Any]]


class MineEnv(ParallelEnv[str, Observation, SupportsIndex]):  # type: ignore[misc]
    """`maze` is a bundled name, a file, a Maze, a kind, a function of the seed, or a list."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "mine_v0",
        "render_modes": ["ansi", "human", "rgb_array"],
        "render_fps": 10,
        "is_parallelizable": True,
    }

    def __init__(
        self,
        maze: MazeChoice = None,
        miners: int = 4,
        *,
        teams: int = 1,
        minutes: float = DEFAULT_MINUTES,
        step_delay_ms: int = DEFAULT_STEP_DELAY_MS,
        width: int | None = None,
        height: int | None = None,
        diamonds: int | str | None = None,
        tools: int | None = None,
        observation: ObservationKind = "raw",
        reward: Reward = "individual",
        diamond_reward: float = 1.0,
        exit_reward: float = 1.0,
        carry_reward: float = 0.0,
        render_mode: str | None = None,
        record: str | Path | None = None,
    ) -> None:
        modes = (None, *self.metadata["render_modes"])
        require(render_mode in modes, "render_mode", "ansi, human or rgb_array", render_mode)
        mazes = Mazes(maze, width, height, diamonds, tools)
        pay = diamond_reward, exit_reward, carry_reward
        self._settings = settings = Settings(
            mazes, miners, minutes, step_delay_ms, observation, reward, *pay, teams=teams
        )
        self.render_mode = render_mode
        require(isinstance(record, str | Path | None), "record", "a folder", record)
        self._folder = None if record is None else Path(record).absolute()
        if self._folder:
            make_folder(self._folder)
        numbers = range(settings.teams * settings.miners)
        self.possible_agents = [f"miner_{number}" for number in numbers]
        self.agents: list[str] = []
        self._players = {agent: player for player, agent in enumerate(self.possible_agents, 1)}
        # Drawn at the first reset, so that copies made before it play different games.
        self._next_seed: int | None = None
        self._mine = settings.sample()
        self._observers: dict[str, Observer] = {}
        space = settings.observation_space()
        self.observation_spaces = {agent: deepcopy(space) for agent in self._players}
        self.action_spaces = {agent: spaces.Discrete(len(Action)) for agent in self._players}
        self.state_space = observing.state_space(self._mine, mazes.width, mazes.height)

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_settings" not in state:
            # Pickled by release 0.1.0, where a kind was a partial of `generate_maze`.
            maze = state.pop("_maze")
            mazes = Mazes(*maze.args, **maze.keywords) if callable(maze) else Mazes(maze)
            reward: Reward = "shared" if state.pop("_is_shared") else "individual"
            (minutes, delay), miners = state.pop("_clock"), len(state["_players"])
            settings = Settings(mazes, miners, minutes, delay, "raw", reward, *state.pop("_pay"))
            state |= {"_settings": settings, "_observers": {}, "_folder": None}
        self.__dict__.update(state)

    @property
    def teams(self) -> list[list[str]]:
        """The agents of each team."""
        agents, miners = self.possible_agents, self._settings.miners
        return [agents[first : first + miners] for first in range(0, len(agents), miners)]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """A seed fixes this episode and those after it, as it does a server's rounds."""
        if seed is None:
            seed = secrets.randbelow(MAX_SEED + 1) if self._next_seed is None else self._next_seed
        self._mine = mine = self._settings.set_up(seed := whole(seed, "seed", None))
        self._next_seed = next_seed(seed)
        if self._folder:
            self._recording = start_recording(mine, "policy")
        self.agents = agents = list(self.possible_agents)
        if self.render_mode == "human":
            self.render()
        readings = observing.read(map(mine.percept, mine.miners.values()), layout_of(mine.maze))
        if (kind := self._settings.observation) != "raw":
            firsts = {agent: row for agent, (row, _) in zip(agents, readings, strict=True)}
            for team in self.teams:
                self._observers |= team_observers(kind, {agent: firsts[agent] for agent in team})
        return self._observe(agents, readings)

    def step(
        self, actions: Mapping[str, SupportsIndex]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        agents, mine = self.agents, self._mine
        if not agents:
            raise MineError("No miner is in the mine. Call reset to begin an episode.")
        chosen = self._read(actions)
        # For a StrategyPolicy to hear.
        self._last_tick = chosen, mine.tick(chosen)
        percepts = self._last_tick[1].values()
        rewards, left = dict.fromkeys(agents, 0.0), dict.fromkeys(agents, False)
        for_diamond, for_exit, for_carrying = self._settings.pay
        for agent, action, percept in zip(agents, chosen.values(), percepts, strict=True):
            if action is MINE and percept["ok"]:
                rewards[agent] += for_diamond
            elif action is EXIT and percept["ok"]:
                rewards[agent] += for_exit + for_carrying * percept["diamonds"]
                left[agent] = True
        if self._settings.reward == "shared" and any(rewards.values()):
            rewards = self._shared(rewards)
        if mine.reason is None:
            stranded = dict.fromkeys(agents, False)
            if mine.inside < len(agents):
                self.agents = [agent for agent in agents if not left[agent]]
        else:
            stranded = {agent: not left[agent] for agent in agents}
            self.agents = []
            if self._folder:
                _save(self._folder, mine.seed, pack(*self._recording))
        if self.render_mode == "human":
            self.render()
        readings = observing.read(percepts, layout_of(mine.maze))
        if self._observers:
            for agent, (row, _) in zip(agents, readings, strict=True):
                self._observers[agent].hear(row, left[agent])
        observations, infos = self._observe(agents, readings)
        return observations, rewards, left, stranded, infos

    def state(self) -> NDArray[np.int32]:
        """The whole mine, for centralised training. No miner may see it."""
        maze, mazes = self._mine.maze, self._settings.mazes
        mazes.check_state(maze.width, maze.height)
        return observing.state(self._mine, mazes.width, mazes.height)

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

    def _shared(self, rewards: dict[str, float]) -> dict[str, float]:
        """Gives each agent the sum of its team's rewards."""
        shared: dict[str, float] = {}
        for team in self.teams:
            present = [agent for agent in team if agent in rewards]
            shared |= dict.fromkeys(present, sum(rewards[agent] for agent in present))
        return shared

    def _observe(
        self, agents: list[str], readings: list[Reading]
    ) -> tuple[dict[str, Observation], Infos]:
        observations: dict[str, Observation] = {}
        infos: Infos = {}
        for agent, (row, mask) in zip(agents, readings, strict=True):
            if self._observers:
                observations[agent] = self._observers[agent].observation()
                infos[agent] = {"action_mask": mask}
            else:
                observations[agent] = observing.raw(row, mask)
                infos[agent] = {}
        return observations, infos

    def _read(self, actions: Mapping[str, SupportsIndex]) -> dict[int, Action]:
        chosen = {}
        for agent in self.agents:
            try:
                chosen[self._players[agent]] = _ACTIONS[index(actions[agent])]
            except (LookupError, TypeError):
                given = actions.get(agent) if isinstance(actions, Mapping) else actions
                raise BadInput(
                    f"The action of {agent} must be 0 to {len(Action) - 1}, not {given!r}."
                ) from None
        return chosen


def _save(folder: Path, seed: int, recording: bytes) -> None:
    """Under the first free name, which another process may take at any moment."""
    for number in count(1):
        path = folder / f"seed-{seed}-{number}.mine"
        try:
            return write_file(path, recording, overwrite=False)
        except BadInput:
            if not path.exists():
                raise


parallel_env = MineEnv


def env(*arguments: Any, **settings: Any) -> AECEnv[str, Observation, Any]:
    """The same game and settings as `parallel_env`, with the agents choosing in turn."""
    return parallel_to_aec(MineEnv(*arguments, **settings))


def vector_env(
    mines: int = 1024,
    maze: MazeChoice = "rooms",
    miners: int = 4,
    *,
    teams: int = 1,
    observation: ObservationKind = "flat",
    pool: int = 1024,
    autoreset_mode: Any = "NextStep",
    width: int | None = None,
    height: int | None = None,
    diamonds: int | str | None = None,
    tools: int | None = None,
    **settings: Any,
) -> "MineVectorEnv":
    """Many mines in one Gymnasium VectorEnv. The `settings` are `parallel_env`'s clock and pay."""
    try:
        from diamondmine.arena.envs.vector import MineVectorEnv
    except ModuleNotFoundError as error:
        cure = "vector_env needs the vector extra: pip install 'diamond-mine[vector]'"
        raise ModuleNotFoundError(cure, name=error.name) from error

    if unknown := {"record", "render_mode"} & {*settings}:
        raise BadInput(f"vector_env has no {min(unknown)}. Use parallel_env to watch episodes.")
    mazes = Mazes(maze, width, height, diamonds, tools)
    shared = Settings(mazes, miners, observation=observation, teams=teams, **settings)
    return MineVectorEnv(shared, mines, pool, autoreset_mode)
