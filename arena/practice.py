"""For a bot's unit tests: a mine drawn in ASCII, or a hunt, with no server and no waiting."""

from typing import cast

from diamondmine.arena.play.headless import set_up
from diamondmine.arena.play.hunting import HuntLink
from diamondmine.client.hunter import Hunter
from diamondmine.client.miner import Miner
from diamondmine.mazes import Maze, Start, load_caves, read_maze
from diamondmine.protocol import DEFAULT_MINUTES
from diamondmine.protocol.actions import FACINGS
from diamondmine.protocol.errors import BadInput, Refusal
from diamondmine.protocol.replies import Message, Placement
from diamondmine.protocol.requests import Act, action_of, parse

__all__ = ["PracticeMine", "practice_hunter"]

_ARROWS = "^>v<"


class PracticeMine:
    """Rows of `#.*SE`, where one of `^>v<` may mark the start. `miner` is for the bot to steer."""

    def __init__(
        self, picture: str, *, tools: int = 1, minutes: float = DEFAULT_MINUTES, seed: int = 0
    ) -> None:
        self._mine = set_up(_drawn(picture, tools), [None], seed, minutes)
        self._body = self._mine.miners[1]
        self.miner = Miner(self, self._mine.briefing(self._body, 1, "lockstep"))

    @property
    def steps(self) -> int:
        return self._body.actions

    def __str__(self) -> str:
        """The maze as it is now, with the miner's arrow."""
        rows, body = self._mine.rows(), self._body
        if body.state == "in":
            row = rows[body.y]
            rows[body.y] = row[: body.x] + _ARROWS[body.facing] + row[body.x + 1 :]
        return "\n".join(rows)

    def exchange(self, request: Message) -> Message:
        act = cast(Act, parse(request))
        if self._body.state == "out":
            return Refusal("out", "This miner has left the maze.").reply()
        if self._mine.reason:
            return Refusal("over", f"Time ran out, with the mine like this:\n{self}").reply()
        return cast(Message, self._mine.tick({1: action_of(act)})[1])


def practice_hunter(
    caves: str | None = None, *, seed: int = 0, placement: Placement | None = None
) -> Hunter:
    """A hunter in bundled caves or a file's. `placement` says where the dangers are."""
    return Hunter(HuntLink(load_caves(caves), seed, placement=placement, practice=True))


def _drawn(picture: str, tools: int) -> Maze:
    rows = picture.split()
    starts = tuple(
        Start(x, y, FACINGS[_ARROWS.index(cell)])
        for y, row in enumerate(rows)
        for x, cell in enumerate(row)
        if cell in _ARROWS
    )
    text = "\n".join(rows).translate(str.maketrans(_ARROWS, "...."))
    # The reader would furnish a maze without them, which is no help in a test.
    if "S" not in text or "E" not in text:
        raise BadInput("the picture needs a store, S, and an exit, E")
    return Maze(read_maze(text, "picture").rows, tools, tools, "Practice", starts)
