"""What decides a game, besides its players."""

from collections.abc import Callable
from dataclasses import dataclass

from diamondmine.mazes import load_maze
from diamondmine.mazes.loading import is_kind
from diamondmine.mazes.maze import Maze
from diamondmine.protocol import DEFAULT_MINUTES, DEFAULT_STEP_DELAY_MS
from diamondmine.server.games.mine import check_clock
from diamondmine.server.games.placement import check_room, roomy_maze


@dataclass(frozen=True)
class Terms:
    """`miners` is the size of each team. Several teams always meet under fair play."""

    maze: Maze
    seed: int
    miners: int = 1
    minutes: float = DEFAULT_MINUTES
    step_delay_ms: int = DEFAULT_STEP_DELAY_MS
    fair_play: bool = False

    def __post_init__(self) -> None:
        check_clock("lockstep", self.step_delay_ms)
        check_room(self.maze, self.miners)


def named_maze(name: str | None, seed: int, miners: int, warn: Callable[[str], None]) -> Maze:
    """A bundled maze, a file, or the maze of a generated kind for this seed."""
    return roomy_maze(name, seed, miners) if name and is_kind(name) else load_maze(name, warn)
