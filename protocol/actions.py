"""A miner's eleven actions and four facings, and their names on the wire."""

from enum import IntEnum
from typing import Literal

Facing = Literal["north", "east", "south", "west"]
Ahead = Literal["empty", "rock", "diamond", "miner", "store", "exit"]

# Clockwise, so that a right turn adds one.
FACINGS: tuple[Facing, ...] = ("north", "east", "south", "west")
OFFSETS: dict[Facing, tuple[int, int]] = {
    "north": (0, -1),
    "east": (1, 0),
    "south": (0, 1),
    "west": (-1, 0),
}

TOOL_USES = 5
MAX_MENDING_MS = 5000


class Action(IntEnum):
    """One step of a miner. The numbers are fixed: learning environments use them."""

    WAIT = 0
    LOOK = 1
    LEFT = 2
    RIGHT = 3
    MOVE = 4
    MINE = 5
    TAKE_HAMMER = 6
    TAKE_CHISEL = 7
    RETURN_HAMMER = 8
    RETURN_CHISEL = 9
    EXIT = 10

    def request(self) -> dict[str, str]:
        return dict(_REQUESTS[self])


# For hot loops: reading a member from its class costs several times as much.
WAIT, LOOK, LEFT, RIGHT, MOVE, MINE = tuple(Action)[:6]
TAKE_HAMMER, TAKE_CHISEL, RETURN_HAMMER, RETURN_CHISEL, EXIT = tuple(Action)[6:]

_REQUESTS = {
    WAIT: {"op": "wait"},
    LOOK: {"op": "look"},
    LEFT: {"op": "turn", "to": "left"},
    RIGHT: {"op": "turn", "to": "right"},
    MOVE: {"op": "move"},
    MINE: {"op": "pickup", "item": "diamond"},
    TAKE_HAMMER: {"op": "pickup", "item": "hammer"},
    TAKE_CHISEL: {"op": "pickup", "item": "chisel"},
    RETURN_HAMMER: {"op": "return", "item": "hammer"},
    RETURN_CHISEL: {"op": "return", "item": "chisel"},
    EXIT: {"op": "exit"},
}

# Keyed by the op and its `to` or `item`.
ACTION_NAMED: dict[tuple[str, str | None], Action] = {
    (request["op"], request.get("to") or request.get("item")): action
    for action, request in _REQUESTS.items()
}
