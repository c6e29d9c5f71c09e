"""What decides a game, besides its players."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import ceil

from diamondmine.mazes import KINDS, load_maze
from diamondmine.mazes.caves import CaveSystem
from diamondmine.mazes.generating import USUAL, Size
from diamondmine.mazes.loading import is_kind
from diamondmine.mazes.maze import Maze
from diamondmine.protocol import DEFAULT_MINUTES, DEFAULT_STEP_DELAY_MS
from diamondmine.protocol.errors import BadInput
from diamondmine.server.games.chance import next_seed
from diamondmine.server.games.mine import check_clock, duration_ms
from diamondmine.server.games.placement import check_room, roomy_maze

# A bot's team in practice and in a part of an assignment, so that its name changes no game.
TEAM = "bot"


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

    def most_score(self, size: Size | None) -> int:
        """Returns a haul that no seed lets a team pass. A generated maze has its `size`."""
        diamonds = self.maze.diamonds if size is None else size.most_diamonds
        steps = ceil(duration_ms(self.minutes) / self.step_delay_ms)
        return min(diamonds, self.miners * steps)


def named_maze(
    name: str | None, seed: int, miners: int, warn: Callable[[str], None], size: Size = USUAL
) -> Maze:
    """A bundled maze, a file, or the maze of a generated kind for this seed."""
    if name and is_kind(name):
        return roomy_maze(name, seed, miners, size)
    if size != USUAL:
        raise BadInput(f"only a generated maze can be given a size: {', '.join(KINDS)}")
    return load_maze(name, warn)


@dataclass(frozen=True)
class Series:
    caves: CaveSystem
    seed: int
    games: int
    show_grenades: bool = False

    def deals(self) -> Iterator[int]:
        """The seed of each game, as a server deals them from this seed."""
        seed = self.seed
        for _ in range(self.games):
            yield seed
            seed = next_seed(seed)
