"""Many mines in one Gymnasium VectorEnv, with a slot for each miner. See docs/learning.md."""

import secrets
from dataclasses import replace
from functools import cached_property
from math import prod
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space, iterate
from numpy.typing import ArrayLike, NDArray

from diamondmine.arena.envs import features, kernel, observing
from diamondmine.arena.envs.pool import begin, pool_of, states, world_for
from diamondmine.arena.envs.settings import Settings, require, whole
from diamondmine.protocol import MAX_SEED
from diamondmine.protocol.actions import Action
from diamondmine.protocol.errors import BadInput, MineError
from diamondmine.server.games.chance import next_seed

Flags = NDArray[np.bool_]
Infos = dict[str, Any]
_MODES = AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP


class MineVectorEnv(VectorEnv[Any, Any, Any]):
    """Slot `(mine * teams + team) * miners + miner`. All the slots of a mine end together."""

    def __init__(
        self, settings: Settings, mines: int, pool: int, autoreset_mode: AutoresetMode | str
    ) -> None:
        mines, pool = whole(mines, "mines"), whole(pool, "pool")
        is_known = any(autoreset_mode in (mode, mode.value) for mode in _MODES)
        require(is_known, "autoreset_mode", "NextStep or SameStep", autoreset_mode)
        self.metadata = {"autoreset_mode": AutoresetMode(autoreset_mode), "render_modes": []}
        self._settings, self._pool_size = settings, pool
        # As in the kernel, each team has a copy of its mine.
        self._shape = mines * settings.teams, settings.miners
        self.num_envs = prod(self._shape)
        self.single_observation_space = settings.observation_space()
        self.single_action_space = spaces.Discrete(len(Action))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._next_seed: int | None = None
        self._ended: NDArray[np.int64] | None = None
        self._all = np.arange(mines * settings.teams)
        self._masks: NDArray[np.int8] | None = None

    @cached_property
    def single_state_space(self) -> spaces.Box:
        """The space of one row of `state()`."""
        mazes = self._settings.mazes
        return observing.state_space(self._settings.sample(), mazes.width, mazes.height)

    @cached_property
    def state_space(self) -> spaces.Space[Any]:
        return batch_space(self.single_state_space, len(self._all) // self._settings.teams)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, Infos]:
        """Fills the pool with the next episodes that `parallel_env` would play from this seed."""
        if seed is not None:
            require(not isinstance(seed, list), "seed", "one number for all the mines", "a list")
            seed = whole(seed, "seed", 0)
        if options and "reset_mask" in options:
            return self._reset_some(options["reset_mask"], seed)
        if seed is None:
            seed = secrets.randbelow(MAX_SEED + 1) if self._next_seed is None else self._next_seed
        super().reset(seed=seed)
        # Every team starts alike, so the pool needs only one.
        settings = replace(self._settings, teams=1)
        mines = []
        for _ in range(self._pool_size):
            mines.append(settings.set_up(seed))
            seed = next_seed(seed)
        self._next_seed, self._ended = seed, None
        self._pool = pool_of(mines, settings.observation in ("memory", "team"))
        maps = 1 if settings.observation == "team" else settings.miners
        self._world = world_for(self._pool, len(self._all), maps)
        copies = self._by_mine(self._all)
        begin(self._world, copies, self._pool, np.arange(len(copies)) % len(mines), self.np_random)
        return self._observe(self._all), self._infos()

    def step(self, actions: ArrayLike) -> tuple[Any, NDArray[np.float64], Flags, Flags, Infos]:
        chosen, settings, world = self._read(actions), self._settings, self._world
        rewards = np.zeros(self._shape)
        is_shared = settings.reward == "shared"
        any_ended = kernel.tick(
            world, chosen, self._draw_orders(), settings.pay, is_shared, rewards
        )
        self._begin_ended()
        observations = self._observe(self._all)
        out, stranded = np.zeros(self._shape, bool), np.zeros(self._shape, bool)
        endings: Infos = {}
        if any_ended:
            self._ended = ended = np.flatnonzero(world.mines["over"])
            stranded[ended] = world.miners["inside"][ended]
            out[ended] = ~stranded[ended]
            is_done, mines = (out | stranded).ravel(), world.mines
            scores = mines["carried_out"] / np.maximum(mines["diamonds"], 1) * mines["over"]
            endings = {"score": scores.repeat(settings.miners), "_score": is_done}
            if self.metadata["autoreset_mode"] == AutoresetMode.SAME_STEP:
                endings |= self._last_words(observations, endings)
                self._begin_ended()
                observations = self._observe(ended, again=True)
        return observations, rewards.ravel(), out.ravel(), stranded.ravel(), self._infos() | endings

    def state(self) -> NDArray[np.int32]:
        """A row for each mine, as `parallel_env` gives it, to go with the latest observations."""
        self._check_begun()
        mazes, mines = self._settings.mazes, self._world.mines
        mazes.check_state(mines["width"].max(), mines["height"].max())
        return states(self._world, self._settings.teams, mazes.width, mazes.height)

    def action_masks(self) -> NDArray[np.int8]:
        """Those of the latest observations."""
        self._check_begun()
        assert self._masks is not None
        return self._masks.reshape(self.num_envs, -1)

    def _check_begun(self) -> None:
        if self._masks is None:
            raise MineError("There are no mines yet. Call reset to begin.")

    def _by_mine(self, copies: NDArray[np.int64]) -> NDArray[np.int64]:
        return copies.reshape(-1, self._settings.teams)

    def _draw_orders(self) -> NDArray[np.int64]:
        """The order in which each mine's teams act in this tick."""
        if self._settings.teams == 1:
            return np.zeros((len(self._all), 1), np.int64)
        return self.np_random.random(self._by_mine(self._all).shape).argsort(axis=1)

    def _read(self, actions: ArrayLike) -> NDArray[np.int64]:
        self._check_begun()
        try:
            chosen = np.asarray(actions)
        except ValueError:
            raise BadInput("The actions must be one integer for each miner, not ragged.") from None
        if chosen.shape != (self.num_envs,) or chosen.dtype.kind not in "iu":
            raise BadInput(
                f"The actions must be {self.num_envs} integers, one for each miner, "
                f"not {chosen.dtype} of shape {chosen.shape}."
            )
        # Without a sign, a negative number is a huge one, so one pass checks both ends.
        unsigned = chosen.astype(np.uint64)
        if unsigned.max() >= len(Action):
            slot = np.flatnonzero(unsigned >= len(Action))[0]
            raise BadInput(
                f"The action in slot {slot} must be 0 to {len(Action) - 1}, not {chosen[slot]}."
            )
        return unsigned.view(np.int64).reshape(self._shape)

    def _begin_ended(self) -> None:
        if self._ended is not None:
            self._begin(self._ended)
            self._ended = None

    def _begin(self, which: NDArray[np.int64]) -> None:
        copies = self._by_mine(which)
        picks = self.np_random.integers(self._pool_size, size=len(copies))
        begin(self._world, copies, self._pool, picks, self.np_random)

    def _observe(self, which: NDArray[np.int64], again: bool = False) -> Any:
        """In new arrays, which the caller may keep, unless it is `again` in one step."""
        kind = self._settings.observation
        if not again:
            self._rows = np.empty((*self._shape, len(observing.FIELDS)), np.int32)
            self._masks = np.empty((*self._shape, len(Action)), np.int8)
            self._playing = np.empty(self._shape, bool)
            self._scaled = np.empty((*self._shape, features.SIZES.get(kind, 0)), np.float32)
        assert self._masks is not None
        kernel.perceive(self._world, which, self._rows, self._masks, self._playing)
        if kind == "raw":
            rows = self._rows.reshape(self.num_envs, -1)
            return {"observation": rows, "action_mask": self.action_masks()}
        around = np.empty(features.SIDE**2, np.int32)
        kernel.describe(self._world, which, self._rows, self._scaled, around)
        return self._scaled.reshape(self.num_envs, -1)

    def _reset_some(self, mask: Flags, seed: int | None) -> tuple[Any, Infos]:
        """Those mines draw anew from the pool, as when they end. The others go on."""
        masks = self.action_masks()
        fits = (
            isinstance(mask, np.ndarray) and mask.dtype == bool and mask.shape == (self.num_envs,)
        )
        require(fits, "reset_mask", f"an array of {self.num_envs} booleans", repr(mask))
        by_mine = mask.reshape(-1, self._settings.teams * self._settings.miners)
        is_chosen = by_mine.any(axis=1)
        expected = "the same for all the miners of a mine"
        require(bool(by_mine[is_chosen].all()), "reset_mask", expected, "true for only some")
        which = self._by_mine(self._all)[is_chosen].ravel()
        super().reset(seed=seed)
        self._begin(which)
        if self._ended is not None:
            self._ended = np.setdiff1d(self._ended, which)
        # Observing the others again would count twice in their memories.
        self._rows, self._scaled = self._rows.copy(), self._scaled.copy()
        self._masks, self._playing = masks.reshape(*self._shape, -1).copy(), self._playing.copy()
        return self._observe(which, again=True), self._infos()

    def _infos(self) -> Infos:
        everyone = np.ones(self.num_envs, bool)
        return {
            "action_mask": self.action_masks(),
            "_action_mask": everyone,
            "playing": self._playing.ravel(),
            "_playing": everyone,
        }

    def _last_words(self, observations: Any, endings: Infos) -> Infos:
        """What Gymnasium expects to be kept of episodes whose slots begin again in this step."""
        is_done, last = endings["_score"], np.full(self.num_envs, None, object)
        if isinstance(observations, dict):
            kept = {key: part[is_done] for key, part in observations.items()}
        else:
            kept = observations[is_done]
        each_kept = iterate(self.observation_space, kept)
        for slot, observation in zip(np.flatnonzero(is_done), each_kept, strict=True):
            last[slot] = observation
        return {
            "final_obs": last,
            "_final_obs": is_done,
            "final_info": dict(endings),
            "_final_info": is_done,
        }
