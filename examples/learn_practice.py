"""The games in which learn.py's team trains, and what it is paid there."""

from collections import deque
from typing import Any, NamedTuple

import numpy as np
from learn_network import inputs_of
from learn_routes import EXIT, MIDDLE, STORE, Array, Routes, count, field, plane

from diamondmine.arena.benchmark import TRACKS, Track
from diamondmine.arena.envs import mine_v0
from diamondmine.mazes import KINDS

# The miners that play each game at once.
SLOTS = 192

# A diamond is paid for when it is mined. A miner that does not get out gives most of that back.
DIAMOND_PAY = 0.5
STRANDED_FINE = 0.4
EXIT_PAY = 0.2
# The rest are hints. Leaving pays more in the last LATE steps, or a team may never learn to leave.
LATE = 120
LATE_EXIT_PAY = 0.8
# For progress: a cell that no mate has trodden, the exit's finding, a tool, and a step homewards.
NEW_CELL_PAY = 0.01
EXIT_FOUND_PAY = 0.5
TOOL_PAY = 0.1
STEP_PAY = 0.01
# Longer ways count as this long.
LONG_WAY = 60


class Game(NamedTuple):
    """The settings of a vector_env, and the size of its largest maze."""

    settings: dict[str, Any]
    width: int
    height: int


def like(track: Track) -> Game:
    """Trains for a track. A quarter of the mazes are small, for a beginner to stumble through."""
    mazes = [*KINDS, *[track.maze] * 3 * len(KINDS)]
    small = {"width": 11, "height": 11, "tools": track.tools}
    return Game(track.settings | small | {"maze": mazes, "teams": 1}, track.side, track.side)


# The benchmark's tracks, and self-play on a ladder's terms.
GAMES = {name: like(track) for name, track in TRACKS.items()}
LADDER = {"maze": KINDS, "width": 25, "height": 17, "diamonds": "35%", "miners": 3, "minutes": 1}
GAMES["duel"] = Game(LADDER | {"teams": 2}, 25, 17)


def is_late(seen: Array) -> Array:
    return count(field(seen, "steps_left"), 256) < LATE


def promise(seen: Array, distances: Array) -> Array:
    """How well placed each miner is. It is paid for a rise: luck alone would seldom get it out."""
    held = field(seen, "holds_hammer") + field(seen, "holds_chisel")
    working = np.sign(field(seen, "hammer")) + np.sign(field(seen, "chisel"))
    broken = held - working
    found = field(seen, "exit_found")
    to_store, to_exit = np.minimum(distances[[STORE, EXIT]], LONG_WAY)
    at_work = TOOL_PAY * (working - broken) - STEP_PAY * to_store * (broken > 0)
    way_out = np.where(held, to_store + LONG_WAY, np.where(found, to_exit, LONG_WAY))
    leaving = -TOOL_PAY * held - STEP_PAY * way_out
    return np.asarray(EXIT_FOUND_PAY * found + np.where(is_late(seen), leaving, at_work))


class Practice:
    """Many mines of one game. `playing` and `masks` are by slot, and `inputs` for those in play."""

    def __init__(self, game: Game, pool: int, seed: int) -> None:
        miners, teams = game.settings["miners"], game.settings["teams"]
        mines = SLOTS // (teams * miners)
        self._env = mine_v0.vector_env(
            mines,
            observation="team",
            pool=pool,
            autoreset_mode="SameStep",
            diamond_reward=DIAMOND_PAY,
            exit_reward=EXIT_PAY,
            **game.settings,
        )
        self._teams = np.arange(SLOTS) // miners
        self._routes = Routes(mines * teams, game.width, game.height)
        self.scores = deque([0.0], maxlen=300 * miners)
        self._observe(*self._env.reset(seed=seed))
        # The mines start one by one, so that every batch has both early and late play.
        steps = round(600 * game.settings["minutes"])
        for mine in range(mines):
            for _ in range(steps // mines):
                self._env.step(np.full(SLOTS, mine_v0.Action.WAIT))
            self._observe(*self._env.reset(options={"reset_mask": self._teams // teams == mine}))

    def step(self, actions: Array, hint_weight: float) -> tuple[Array, Array]:
        """Returns each slot's pay, and whether its miner plays on in the same game."""
        before = self._seen
        was_playing = self.playing
        promised = self._promised
        seen, rewards, left, stranded, infos = self._env.step(actions)
        if (ended := left | stranded).any():
            self.scores.extend(infos["score"][ended])
        self._observe(seen, infos)
        goes_on = self.playing & ~ended
        # The first step on a cell makes it 0.2.
        is_new_cell = plane(seen, "trodden")[:, MIDDLE, MIDDLE] < 0.25
        hints = goes_on * (self._promised - promised + NEW_CELL_PAY * is_new_cell)
        leaves = was_playing & ~goes_on & ~stranded
        hints += LATE_EXIT_PAY * (leaves & is_late(before))
        rewards -= STRANDED_FINE * stranded * count(field(before, "diamonds"), 10)
        return rewards + hint_weight * hints, goes_on

    def _observe(self, seen: Array, infos: dict[str, Array]) -> None:
        self._seen = seen
        self.masks = infos["action_mask"]
        self.playing = infos["playing"]
        for team in np.unique(self._teams[field(seen, "time_left") == 1]):
            self._routes.begin(team, seen[self._teams == team])
        inside = seen[self.playing]
        ways, distances = self._routes(inside, self._teams[self.playing])
        self.inputs = inputs_of(inside, ways)
        self._promised = np.zeros(SLOTS)
        self._promised[self.playing] = promise(inside, distances)
