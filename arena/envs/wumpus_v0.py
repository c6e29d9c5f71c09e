"""Hunt the Wumpus for Gymnasium. See docs/learning.md."""

from operator import index
from pathlib import Path
from typing import Any, SupportsIndex, get_args

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from diamondmine.arena.envs.drawing import hunt_as_picture
from diamondmine.arena.envs.settings import whole
from diamondmine.mazes import CaveSystem, load_caves
from diamondmine.protocol import MAX_SEED
from diamondmine.protocol.errors import BadInput, MineError
from diamondmine.protocol.replies import CaveWarning, Happening
from diamondmine.protocol.text import printable
from diamondmine.server.games.wumpus import GRENADES_PER_WUMPUS, MAX_WUMPI, Hunt

__all__ = ["HAPPENINGS", "NO_TUNNEL", "UNKNOWN", "WARNINGS", "WumpusEnv"]

WARNINGS: tuple[CaveWarning, ...] = get_args(CaveWarning)
HAPPENINGS: tuple[Happening, ...] = get_args(Happening)
# What `tunnels` holds in place of a cave.
UNKNOWN, NO_TUNNEL = -1, -2

Observation = dict[str, Any]


class WumpusEnv(gymnasium.Env[Observation, Any]):
    """The first half of the actions are moves down tunnels 1, 2..., and the second half tosses."""

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        caves: str | Path | CaveSystem | None = None,
        show_grenades: bool = False,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, "ansi", "rgb_array"):
            raise BadInput(f"render_mode must be ansi or rgb_array, not {render_mode}.")
        self.caves = caves if isinstance(caves, CaveSystem) else load_caves(caves)
        self.render_mode = render_mode
        self._show_grenades = show_grenades
        self._places = {None: UNKNOWN} | {c.number: i for i, c in enumerate(self.caves.caves)}
        self._most_tunnels = most = max(len(cave.tunnels) for cave in self.caves.caves)
        self._hunt: Hunt | None = None
        count, grenades = len(self.caves.caves), MAX_WUMPI * GRENADES_PER_WUMPUS
        parts: dict[str, spaces.Space[Any]] = {
            "cave": spaces.Discrete(count),
            "tunnels": spaces.Box(NO_TUNNEL, count - 1, (most,), np.int64),
            "warnings": spaces.MultiBinary(len(WARNINGS)),
            "happened": spaces.MultiBinary(len(HAPPENINGS)),
            "captured": spaces.Discrete(MAX_WUMPI + 1),
            "tossed": spaces.Discrete(grenades + 1),
        }
        if show_grenades:
            parts["grenades"] = spaces.Discrete(grenades + 1)
        self.observation_space = spaces.Dict(parts)
        self.action_space = spaces.Discrete(2 * most)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """A seed deals the game that a server deals from it."""
        seed = None if seed is None else whole(seed, "seed", 0)
        super().reset(seed=seed)
        if seed is None:
            seed = int(self.np_random.integers(MAX_SEED, endpoint=True))
        self._hunt = Hunt(self.caves, seed, self._show_grenades)
        return self._observe()

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        hunt = self._game
        if hunt.outcome:
            raise MineError("The hunt is over. Call reset to begin another.")
        if not self.action_space.contains(action):
            raise BadInput(f"The action must be 0 to {2 * self._most_tunnels - 1}, not {action!r}.")
        # A tunnel that does not exist costs nothing, as in any other game.
        if self.action_masks()[index(action)]:
            is_toss, tunnel = divmod(index(action), self._most_tunnels)
            (hunt.toss if is_toss else hunt.move)(tunnel + 1)
        observation, info = self._observe()
        outcome = info["percept"]["outcome"]
        if outcome is None:
            return observation, 0.0, False, False, info
        return observation, 1.0 if outcome == "won" else -1.0, True, False, info

    def action_masks(self) -> NDArray[np.int8]:
        """1 for each action whose tunnel exists."""
        tunnels = len(self._game.percept()["tunnels"])
        return np.array([place < tunnels for place in range(self._most_tunnels)] * 2, np.int8)

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        if self.render_mode == "rgb_array":
            return hunt_as_picture(self._game)
        percept = self._game.percept()
        tunnels = (f"  {n}: {end['name']}" for n, end in enumerate(percept["tunnels"], 1))
        lines = [*percept["messages"], f"Tunnels from {percept['cave']['name']}:", *tunnels]
        return "".join(printable(line) + "\n" for line in lines)

    @property
    def _game(self) -> Hunt:
        if self._hunt is None:
            raise MineError("There is no hunt yet. Call reset to begin one.")
        return self._hunt

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        percept = self._game.percept()
        ends = [self._places[end["number"]] for end in percept["tunnels"]]
        observation = {
            "cave": self._places[percept["cave"]["number"]],
            "tunnels": np.array(ends + [NO_TUNNEL] * (self._most_tunnels - len(ends)), np.int64),
            "warnings": np.array([each in percept["warnings"] for each in WARNINGS], np.int8),
            "happened": np.array([each in percept["happened"] for each in HAPPENINGS], np.int8),
            "captured": percept["captured"],
            "tossed": percept["tossed"],
        }
        if "grenades" in percept:
            observation["grenades"] = percept["grenades"]
        return observation, {"percept": percept, "action_mask": self.action_masks()}
