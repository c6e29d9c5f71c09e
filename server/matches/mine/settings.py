"""A mine's settings, and the checks that they must pass together."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from diamondmine.mazes import MazeError
from diamondmine.mazes.generating import USUAL, Size
from diamondmine.mazes.maze import Maze
from diamondmine.protocol import DEFAULT_MINUTES, DEFAULT_STEP_DELAY_MS, STRATEGIES
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import ClockName, SettingsView
from diamondmine.server.games.mine import check_clock
from diamondmine.server.games.placement import check_generated_room, check_room, roomy_maze
from diamondmine.server.games.terms import Terms
from diamondmine.server.matches.facilities import SHARING_MINERS
from diamondmine.server.matches.shares import Demand

_MATCH_BYTES, _CELL_BYTES = 50_000, 3
# A process that has imported the strategies, a miner's thread, and a cell of the crew's chart.
_PROCESS_BYTES, _MINER_BYTES, _CHART_BYTES = 12 * 2**20, 100_000, 300
# In a larger maze a crew may think for long enough to hold up those in its process.
_SHARING_CELLS = 64 * 64


class Party(NamedTuple):
    """A team of a line-up: remote miners who join with its `key`, or built-in ones."""

    team: str
    miners: int
    key: str | None = None
    strategy: str | None = None


@dataclass(frozen=True)
class MineSettings:
    maze: Maze
    # With a kind, each round's maze is generated from its seed, and `maze` is only a sample.
    kind: str | None = None
    size: Size = USUAL
    # A secret maze is sealed for good, whatever `sealed` says.
    secret: bool = False
    # The memory of the maze, if it was uploaded.
    upload_bytes: int = 0
    seed: int | None = None
    miners: int = 0
    strategy: str = STRATEGIES[0]
    draw_routes: bool = False
    seats: int = 0
    team_size: int = 0
    fair_play: bool = False
    minutes: float = DEFAULT_MINUTES
    step_delay_ms: int = DEFAULT_STEP_DELAY_MS
    clock: ClockName = "real"
    turn_timeout_ms: int = 1000
    pace_ms: int = 0
    idle_ms: int = 30_000
    grace_ms: int = 10_000
    sealed: bool = False
    repeat: bool = False
    unattended: bool = False

    # No request changes these.
    # The show that a plain server puts on. It stops repeating once its owner sets up a game.
    demo: bool = False
    final: bool = False
    # A game that the workshop has opened for one bot.
    practice: bool = False
    # One of a ladder's.
    heat: bool = False
    # After so many, a final has a winner.
    rounds: int = 3
    # Seats that are kept, in this order, however they are taken. It starts once all are ready.
    lineup: tuple[Party, ...] = ()
    # In lockstep, the thinking time of each remote team of a line-up. 0 is no limit.
    # With a limit, the ticks also wait for a team that has dropped, and each adds the increment.
    bank_ms: int = 0
    increment_ms: int = 0

    def __post_init__(self) -> None:
        if self.strategy not in STRATEGIES:
            raise Refusal("bad_request", f"strategy must be one of {', '.join(STRATEGIES)}.")
        if self.final and not self.fair_play:
            raise Refusal("bad_request", "A final is always under fair_play.")
        check_clock(self.clock, self.step_delay_ms)
        self.check_room(self.room_for(0))

    @property
    def stays_sealed(self) -> bool:
        return self.secret or self.final or (self.sealed and self.repeat)

    @property
    def shares_processes(self) -> bool:
        """Whether its built-in miners may run in a process with those of other matches."""
        is_one_of_many = self.practice or self.heat
        return is_one_of_many and self.maze.width * self.maze.height <= _SHARING_CELLS

    def crew_bytes(self, miners: int) -> int:
        """About how much memory so many built-in miners take, if they are of one team."""
        share = miners / SHARING_MINERS if self.shares_processes else 1
        chart = _CHART_BYTES * self.maze.width * self.maze.height
        return int(share * _PROCESS_BYTES) + _MINER_BYTES * miners + chart

    def check_room(self, miners: int) -> None:
        """For so many on one side."""
        if self.kind is None or self.size != USUAL:
            check_room(self.maze, miners)
        else:
            check_generated_room(miners)

    def maze_for(self, seed: int, room: int) -> Maze:
        # Where a size seldom has room, the sample does.
        with suppress(MazeError, Refusal):
            return self.maze if self.kind is None else roomy_maze(self.kind, seed, room, self.size)
        return self.maze

    def room_for(self, remote: int) -> int:
        """The largest side, if that of the remote miners has so many."""
        sizes = [remote, self.miners, *(party.miners for party in self.lineup)]
        return max(sizes) if self.fair_play else sum(sizes)

    def demand(self) -> Demand:
        teams = [party.miners for party in self.lineup if party.strategy]
        cells = self.maze.width * self.maze.height
        # A line-up's built-in miners start as it opens. Others count once they have started.
        crews = sum(map(self.crew_bytes, teams))
        return {
            "matches": 1,
            "crews": len(teams) + bool(self.miners),
            "all_miners": sum(teams) + self.miners,
            "guest_bytes": _MATCH_BYTES + _CELL_BYTES * cells + self.upload_bytes + crews,
            "guest_upload_bytes": self.upload_bytes,
        }

    def view(self, keyed: bool) -> SettingsView:
        view: SettingsView = {
            "maze": self.kind or self.maze.name,
            "miners": self.miners,
            "strategy": self.strategy,
            "seats": self.seats,
            "clock": self.clock,
            "sealed": self.sealed or self.stays_sealed,
            "repeat": self.repeat,
            "fair_play": self.fair_play,
            "minutes": self.minutes,
            "step_delay_ms": self.step_delay_ms,
            "pace_ms": self.pace_ms,
            "team_size": self.team_size,
            "keyed": keyed,
            "seeded": self.seed is not None,
            "final": self.final,
            "stays_sealed": self.stays_sealed,
            "draw_routes": self.draw_routes,
            "lineup": bool(self.lineup),
        }
        return view | {"rounds": self.rounds} if self.final else view


def lined_up(terms: Terms, lineup: tuple[Party, ...]) -> MineSettings:
    """A match that plays these terms, and waits as long as its teams take."""
    return MineSettings(
        terms.maze,
        secret=True,
        seed=terms.seed,
        lineup=lineup,
        fair_play=terms.fair_play or len(lineup) > 1,
        minutes=terms.minutes,
        step_delay_ms=terms.step_delay_ms,
        clock="lockstep",
        turn_timeout_ms=0,
        idle_ms=0,
    )
