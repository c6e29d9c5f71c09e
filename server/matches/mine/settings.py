"""A mine's settings, and the checks that they must pass together."""

from dataclasses import dataclass

from diamondmine.mazes.maze import Maze
from diamondmine.protocol import DEFAULT_MINUTES, DEFAULT_STEP_DELAY_MS, STRATEGIES
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import ClockName, SettingsView
from diamondmine.server.games.mine import check_clock
from diamondmine.server.games.placement import check_room


@dataclass(frozen=True)
class MineSettings:
    maze: Maze
    # A secret maze is sealed for good, whatever `sealed` says.
    secret: bool = False
    seed: int | None = None
    miners: int = 0
    strategy: str = STRATEGIES[0]
    seats: int = 0
    team_size: int = 0
    minutes: float = DEFAULT_MINUTES
    step_delay_ms: int = DEFAULT_STEP_DELAY_MS
    clock: ClockName = "real"
    turn_timeout_ms: int = 1000
    pace_ms: int = 0
    idle_ms: int = 30_000
    grace_ms: int = 10_000
    sealed: bool = False
    repeat: bool = False

    def __post_init__(self) -> None:
        if self.strategy not in STRATEGIES:
            raise Refusal("bad_request", f"strategy must be one of {', '.join(STRATEGIES)}.")
        check_clock(self.clock, self.step_delay_ms)
        check_room(self.maze, self.miners)

    def view(self) -> SettingsView:
        return {
            "maze": self.maze.name,
            "miners": self.miners,
            "strategy": self.strategy,
            "seats": self.seats,
            "clock": self.clock,
            "sealed": self.sealed or self.secret,
            "repeat": self.repeat,
        }
