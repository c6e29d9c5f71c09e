"""A Strategy as a policy in the environment, and a policy as a Strategy. See docs/learning.md."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from itertools import groupby
from operator import index
from typing import Any, ClassVar, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from diamondmine.arena.envs import observing
from diamondmine.arena.envs.features import Observer, team_observers
from diamondmine.arena.envs.mine_v0 import MineEnv
from diamondmine.arena.envs.settings import ObservationKind, check_observation, require
from diamondmine.arena.play.headless import strategy_class, team_of
from diamondmine.client.asking import Asker, WrongAnswer
from diamondmine.client.strategy import MakeStrategy, Strategy
from diamondmine.client.strategy_files import load_strategy
from diamondmine.protocol.actions import Action
from diamondmine.protocol.errors import MineError
from diamondmine.protocol.replies import Briefing, Percept
from diamondmine.server.games.mine import Mine

__all__ = ["PolicyStrategy", "StrategyPolicy"]


class StrategyPolicy:
    """Steers `agents`, or all, with one strategy a team. Call it before each step, for actions."""

    def __init__(
        self, env: Any, strategy: str | MakeStrategy, agents: Iterable[str] | None = None
    ) -> None:
        self._env: MineEnv = getattr(env, "unwrapped", env)
        require(isinstance(self._env, MineEnv), "env", "a parallel_env", type(env).__name__)
        if isinstance(strategy, str):
            strategy = strategy_class(load_strategy(strategy), strategy)
        self._make, players = strategy, self._env._players
        chosen = list(players if agents is None else agents)
        require(players.keys() >= {*chosen}, "agents", "a list of the env's agents", repr(agents))
        self._agents = {players[agent]: agent for agent in players if agent in chosen}
        self._mine: Mine | None = None
        self._now = 0
        self._askers: dict[int, Asker] = {}
        self._actions: dict[int, Action] = {}

    def __call__(self) -> dict[str, Action]:
        mine = self._env._mine
        inside = [player for player, agent in self._agents.items() if agent in self._env.agents]
        if not inside:
            return {}
        if mine is not self._mine or mine.now != self._now:
            self._catch_up(mine, inside)
            self._mine, self._now = mine, mine.now
            self._actions = {player: self._askers[player].ask(player)[0] for player in inside}
        return {self._agents[player]: action for player, action in self._actions.items()}

    def _catch_up(self, mine: Mine, inside: list[int]) -> None:
        if not mine.now:
            for _, players in groupby(inside, lambda player: mine.miners[player].team):
                asker, mates = team_of(mine, self._make, players)
                self._askers |= dict.fromkeys(mates, asker)
        elif mine is self._mine and mine.now == self._now + mine.step_delay_ms:
            # It hears what was done, which a learner that it advises may have chosen otherwise.
            done, percepts = self._env._last_tick
            for player in self._actions:
                self._askers[player].hear(player, done[player], percepts[player])
                if player not in inside:
                    self._askers[player].part(player)
        else:
            raise MineError("The strategy has missed a step. Call its policy before every step.")


class PolicyStrategy(Strategy):
    """Gives `choose` what the environment would, for the kind named in `observation`."""

    observation: ClassVar[ObservationKind] = "raw"

    def __init__(self, briefings: Mapping[int, Briefing]) -> None:
        super().__init__(briefings)
        check_observation(self.observation)
        self.__layouts = {
            player: (each["width"], each["height"], each["store"][0], each["store"][1])
            for player, each in briefings.items()
        }
        self.__readings = {player: self.__read(player) for player in briefings}
        self.__observers: dict[int, Observer] = {}
        if self.observation != "raw":
            firsts = {player: row for player, (row, _) in self.__readings.items()}
            self.__observers = team_observers(self.observation, firsts)

    @abstractmethod
    def choose(self, player: int, observation: Any, mask: NDArray[np.int8]) -> SupportsIndex:
        """The number of the miner's next action."""

    def observation_of(self, player: int) -> tuple[Any, Any]:
        """Any miner's observation and mask now, with which to choose for the team in one batch."""
        row, mask = self.__readings[player]
        if self.__observers:
            return self.__observers[player].observation(), mask
        return observing.raw(row, mask), mask

    def decide(self, player: int) -> Action:
        answer = self.choose(player, *self.observation_of(player))
        try:
            return Action(index(answer))
        except (TypeError, ValueError):
            cause = f"choose must return 0 to {len(Action) - 1}, not {answer!r:.80}"
            raise WrongAnswer("choose", cause) from None

    def hear(self, player: int, action: Action, percept: Percept) -> None:
        super().hear(player, action, percept)
        row, _ = self.__readings[player] = self.__read(player)
        if self.__observers:
            left = action == Action.EXIT and percept["ok"]
            self.__observers[player].hear(row, left)

    def part(self, player: int) -> None:
        super().part(player)
        if self.__observers:
            self.__observers[player].part()

    def __read(self, player: int) -> observing.Reading:
        [reading] = observing.read([self.percepts[player]], self.__layouts[player])
        return reading
