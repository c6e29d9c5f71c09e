"""What decides an environment's episodes and their pay, for both kinds of environment."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from math import isfinite
from operator import index
from pathlib import Path
from typing import Any, Literal, SupportsFloat, get_args

from gymnasium import spaces

from diamondmine.arena.envs import features, observing
from diamondmine.arena.play.headless import set_up_teams
from diamondmine.mazes import KINDS, Maze, generate_maze, load_maze
from diamondmine.mazes.generating import USUAL_SIDE
from diamondmine.mazes.limits import MAX_SIDE
from diamondmine.mazes.loading import is_kind
from diamondmine.protocol import (
    DEFAULT_MINUTES,
    DEFAULT_STEP_DELAY_MS,
    MAX_MINUTES,
    MAX_STEP_DELAY_MS,
)
from diamondmine.protocol.amounts import Amount
from diamondmine.protocol.chance import pick, stream
from diamondmine.protocol.errors import BadInput, MineError
from diamondmine.server.games.mine import Mine
from diamondmine.server.games.placement import first_roomy
from diamondmine.server.games.terms import Terms

OneMaze = str | Path | Maze | Callable[[int], Maze] | None
MazeChoice = OneMaze | Sequence[OneMaze]
ObservationKind = Literal["raw", "flat", "memory", "team"]
Reward = Literal["individual", "shared"]

# More than a single game is given, since one unlucky seed in a million would end a training run.
_MOST_TRIES = 200


def require(holds: bool, setting: str, expected: str, given: object) -> None:
    if not holds:
        raise BadInput(f"{setting} must be {expected}, not {given}.")


def whole(given: Any, setting: str, least: int | None = 1) -> int:
    """People write a thousand as 1e3, so a float will do if it has no fraction."""
    expected = "a whole number" if least is None else f"a whole number, {least} or more"
    try:
        number = int(given) if isinstance(given, float) and given.is_integer() else index(given)
    except TypeError:
        raise BadInput(f"{setting} must be {expected}, not {given!r}.") from None
    require(least is None or number >= least, setting, expected, number)
    return number


def check_observation(kind: str) -> None:
    require(kind in get_args(ObservationKind), "observation", "raw, flat, memory or team", kind)


class Mazes:
    """The maze for each seed."""

    # Whether the seeds take the sources in turn, as they do a ladder's kinds, or at random.
    # One that an older release pickled has only this value, and so keeps its order.
    _take_turns = False

    def __init__(
        self,
        maze: MazeChoice,
        width: int | None = None,
        height: int | None = None,
        diamonds: Amount | None = None,
        tools: int | None = None,
    ) -> None:
        shape = {"width": width, "height": height, "tools": tools}
        width, height, tools = (
            None if value is None else whole(value, name, None) for name, value in shape.items()
        )
        if not isinstance(diamonds, str | None):
            diamonds = whole(diamonds, "diamonds", None)
        given = maze if isinstance(maze, Sequence) and not isinstance(maze, str) else [maze]
        require(len(given) > 0, "maze", "a list of 1 or more", "an empty one")
        # Nobody can tell how large a function's mazes will be.
        self.has_function = any(map(callable, given))
        self._take_turns = all(map(_is_kind, given))
        if not any(map(_is_kind, given)):
            sizes = () if self.has_function else (width, height)
            is_plain = all(each is None for each in (*sizes, diamonds, tools))
            kinds = f"one of {', '.join(KINDS)} to take width, height, diamonds or tools"
            require(is_plain, "maze", kinds, "a ready-made one")
        wide, high = (USUAL_SIDE if side is None else side for side in (width, height))
        self._sources = [
            partial(_generate, str(each), wide, high, diamonds, tools)
            if _is_kind(each)
            else _load(each)
            for each in given
        ]
        # Making one of each now finds most mistakes before the first reset.
        samples = self.one_of_each(miners=1)
        self.width = max(width or 0, *(each.width for each in samples))
        self.height = max(height or 0, *(each.height for each in samples))

    def __call__(self, seed: int, miners: int) -> Maze:
        if self._take_turns:
            source = self._sources[seed % len(self._sources)]
        else:
            source = pick(stream(seed, "maze"), self._sources)
        return _make(source, seed, miners)

    def one_of_each(self, miners: int) -> list[Maze]:
        return [_make(source, 0, miners) for source in self._sources]

    def check_state(self, width: int, height: int) -> None:
        """Refuses a function's maze that is too large for the state."""
        if width > self.width or height > self.height:
            raise MineError(
                f"The state has room for {self.width}x{self.height} cells, and a maze has "
                f"{width}x{height}. Give the largest width and height with the function."
            )


@dataclass(frozen=True)
class Settings:
    mazes: Mazes
    miners: int
    minutes: float = DEFAULT_MINUTES
    step_delay_ms: int = DEFAULT_STEP_DELAY_MS
    observation: ObservationKind = "raw"
    reward: Reward = "individual"
    diamond_reward: float = 1.0
    exit_reward: float = 1.0
    carry_reward: float = 0.0
    teams: int = 1

    def __post_init__(self) -> None:
        minutes, delay, delays = self.minutes, self.step_delay_ms, range(1, MAX_STEP_DELAY_MS + 1)
        object.__setattr__(self, "miners", whole(self.miners, "miners"))
        object.__setattr__(self, "teams", whole(self.teams, "teams"))
        for name in "minutes", "diamond_reward", "exit_reward", "carry_reward":
            value = getattr(self, name)
            is_finite = isinstance(value, SupportsFloat) and isfinite(value)
            require(is_finite, name, "a finite number", repr(value))
        require(0 < minutes <= MAX_MINUTES, "minutes", f"above 0, up to {MAX_MINUTES}", minutes)
        require(delay in delays, "step_delay_ms", f"1 to {delays[-1]}", delay)
        require(self.reward in get_args(Reward), "reward", "individual or shared", self.reward)
        check_observation(self.observation)

    @cached_property
    def pay(self) -> tuple[float, float, float]:
        return float(self.diamond_reward), float(self.exit_reward), float(self.carry_reward)

    def set_up(self, seed: int) -> Mine:
        return self._set_up(self.mazes(seed, self.miners), seed)

    def sample(self) -> Mine:
        """A mine in the maze with the least room, which is refused if the miners do not fit."""
        mazes = self.mazes.one_of_each(self.miners)
        return self._set_up(min(mazes, key=lambda maze: maze.empty_cells), 0)

    def observation_space(self) -> spaces.Space[Any]:
        mine, mazes = self.sample(), self.mazes
        if self.observation != "raw":
            return features.space(self.observation)
        size = (MAX_SIDE, MAX_SIDE) if mazes.has_function else (mazes.width, mazes.height)
        return observing.observation_space(mine, *size)

    def _set_up(self, maze: Maze, seed: int) -> Mine:
        terms = Terms(maze, seed, self.miners, self.minutes, int(self.step_delay_ms))
        mine, _ = set_up_teams([f"team_{number}" for number in range(self.teams)], terms)
        return mine


def _generate(
    kind: str, width: int, height: int, diamonds: Amount | None, tools: int | None, seed: int
) -> Maze:
    return generate_maze(kind, width, height, seed=seed, diamonds=diamonds, tools=tools)


def _is_kind(maze: OneMaze) -> bool:
    return isinstance(maze, str) and is_kind(maze)


def _load(maze: OneMaze) -> Maze | Callable[[int], Maze]:
    if isinstance(maze, Maze) or callable(maze):
        return maze
    expected = "a name, a file, a Maze, a function of the seed, or a list of those"
    require(isinstance(maze, str | Path | None), "maze", expected, repr(maze))
    return load_maze(maze)


def _make(source: Maze | Callable[[int], Maze], seed: int, miners: int) -> Maze:
    """A kind's maze that is too cramped is passed over, as `mine-arena run` does."""
    if isinstance(source, partial) and source.func is _generate:
        return first_roomy(source, seed, miners, _MOST_TRIES)
    maze = source(seed) if callable(source) else source
    require(isinstance(maze, Maze), "What the function for maze returns", "a Maze", repr(maze))
    return maze
