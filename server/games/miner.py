"""One miner's state in a mine."""

from dataclasses import dataclass, field

from diamondmine.protocol.actions import FACINGS
from diamondmine.protocol.annotation import Drawing
from diamondmine.protocol.replies import MinerState, MinerView
from diamondmine.server.games.side import Side


@dataclass(slots=True, eq=False)
class Miner:
    player: int
    name: str
    team: str | None
    x: int
    y: int
    # An index into FACINGS.
    facing: int
    diamonds: int = 0
    # The uses left of the hammer and of the chisel.
    tools: list[int | None] = field(default_factory=lambda: [None, None])
    state: MinerState = "in"
    why: str | None = None
    say: str | None = None
    ready: bool = True
    actions: int = 0
    # Moves that another miner has blocked since this one last moved.
    jammed: int = 0
    # An ordered set of the mine's cell numbers.
    seen: dict[int, None] = field(default_factory=dict)
    # The game time at which it got out.
    left_at: int = 0
    drawing: Drawing | None = None
    # Set when it is added to a mine.
    side: Side = field(init=False, repr=False)

    def view(self) -> MinerView:
        """Without its drawing, which may be large."""
        return {
            "player": self.player,
            "name": self.name,
            "team": self.team,
            "x": self.x,
            "y": self.y,
            "facing": FACINGS[self.facing],
            "diamonds": self.diamonds,
            "hammer": self.tools[0],
            "chisel": self.tools[1],
            "say": self.say,
            "ready": self.ready,
            "state": self.state,
        }
