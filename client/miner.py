"""One miner, as a bot's author steers it: each method is one step, and waits for its reply.

The workshop's help is made from the docstrings that have an example.
"""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, cast

from diamondmine.client.asking import said
from diamondmine.client.link import Link, checked
from diamondmine.client.sketch import Sketch
from diamondmine.protocol.actions import OFFSETS, Ahead, Facing
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Briefing, Message, Percept, Stock, is_percept

_ENDINGS = ("stopped", "removed", "out", "over", "not_seated", "no_match")


class RoundOver(Refusal):
    """This miner can do no more in this round. `code` tells why."""


class Miner:
    """One miner in the maze. Each action takes one step, whether it is done or refused.

    Example:
        def dig(miner):
            miner.move()
    """

    width: int
    """How many cells the maze has from west to east.

    Example:
        print(miner.width * miner.height)
    """
    height: int
    """How many cells the maze has from north to south.

    Example:
        bottom_row = miner.height - 1
    """
    store: tuple[int, int]
    """The x and y of the store, which a miner knows from the start.

    Example:
        store_x, store_y = miner.store
    """
    is_out: bool
    """Whether the miner has left by the exit.

    Example:
        miner.exit()
        if not miner.is_out:
            print("I am still inside")
    """
    percept: Percept
    """All that the miner was told after its last action.

    Example:
        step_ms = miner.percept["step_delay_ms"]
    """

    def __init__(self, link: Link, briefing: Briefing) -> None:
        self.width = briefing["width"]
        self.height = briefing["height"]
        self.store = briefing["store"][0], briefing["store"][1]
        self.percept = briefing
        self.is_out = False
        self._exchange = link.exchange
        self._sketch = Sketch(self.width, self.height)
        self._words: str | None = None

    @property
    def position(self) -> tuple[int, int]:
        """Where the miner is, as x and y. x grows to the east, and y to the south.

        Example:
            x, y = miner.position
        """
        return self.percept["x"], self.percept["y"]

    @property
    def facing(self) -> Facing:
        """The way that the miner faces: "north", "east", "south" or "west".

        Example:
            while miner.facing != "east":
                miner.turn("right")
        """
        return self.percept["facing"]

    @property
    def position_ahead(self) -> tuple[int, int]:
        """The x and y of the cell in front of the miner.

        Example:
            print("I am facing", miner.position_ahead)
        """
        (x, y), (dx, dy) = self.position, OFFSETS[self.facing]
        return x + dx, y + dy

    @property
    def ahead(self) -> Ahead | None:
        """What the last action showed of the cell ahead, in the words of `look`. It is `None` if
        that action showed nothing. A refused move always shows it.

        Example:
            if not miner.move() and miner.ahead == "rock":
                miner.turn("left")
        """
        return self.percept.get("ahead")

    @property
    def error(self) -> str | None:
        """Why the rules refused the last action, such as "blocked" or "no_tools". It is `None` if
        the action was done.

        Example:
            if not miner.pickup("diamond"):
                print(miner.error)
        """
        return self.percept.get("error")

    @property
    def ms_left(self) -> int:
        """The milliseconds until time runs out. A step usually takes 100.

        Example:
            if miner.ms_left < 30_000:
                print("Time to go home")
        """
        return self.percept["ms_left"]

    @property
    def diamonds(self) -> int:
        """How many diamonds this miner has mined.

        Example:
            print("I have", miner.diamonds)
        """
        return self.percept["diamonds"]

    @property
    def hammer(self) -> int | None:
        """How many uses its hammer has left. A broken one has 0, and `None` means no hammer.

        Example:
            if miner.hammer == 0:
                print("My hammer is broken")
        """
        return self.percept["hammer"]

    @property
    def chisel(self) -> int | None:
        """How many uses its chisel has left. A broken one has 0, and `None` means no chisel.

        Example:
            if miner.chisel is None:
                print("I have no chisel")
        """
        return self.percept["chisel"]

    @property
    def in_store(self) -> bool:
        """Whether the miner is in the store, where tools are taken and given back.

        Example:
            if miner.in_store:
                miner.pickup("hammer")
        """
        return self.position == self.store

    @property
    def stock(self) -> Stock | None:
        """How many hammers and chisels are on the shelf. It is `None` outside the store.

        Example:
            if miner.stock is not None:
                print(miner.stock["hammers"])
        """
        return self.percept.get("stock")

    def look(self) -> Ahead:
        """Returns what is ahead: "empty", "rock", "diamond", "miner", "store" or "exit".

        Example:
            if miner.look() == "diamond":
                miner.pickup("diamond")
        """
        self._act({"op": "look"})
        return self.percept["ahead"]

    def turn(self, to: Literal["left", "right"]) -> None:
        """Turns the miner to the "left" or to the "right", on the spot.

        Example:
            miner.turn("left")
        """
        self._act({"op": "turn", "to": to})

    def move(self) -> bool:
        """Steps into the cell ahead, and returns whether it could. If it could not, `ahead` tells
        what is in the way.

        Example:
            if not miner.move():
                print("I bumped into", miner.ahead)
        """
        return self._act({"op": "move"})

    def pickup(self, item: Literal["diamond", "hammer", "chisel"]) -> bool:
        """Takes a "hammer" or a "chisel" in the store, or mines the "diamond" ahead, which needs
        both. Returns whether it could.

        Example:
            miner.pickup("hammer")
            miner.pickup("chisel")
        """
        return self._act({"op": "pickup", "item": item})

    def give_back(self, item: Literal["hammer", "chisel"]) -> bool:
        """Hands the "hammer" or the "chisel" in at the store, where a broken one is mended. Returns
        whether it could.

        Example:
            miner.give_back("hammer")
            miner.give_back("chisel")
        """
        return self._act({"op": "return", "item": item})

    def exit(self) -> bool:
        """Leaves the maze by the exit ahead, and returns whether it could. Nobody can leave with a
        tool.

        Example:
            if miner.look() == "exit":
                miner.exit()
        """
        self.is_out = self._act({"op": "exit"})
        return self.is_out

    def wait(self) -> None:
        """Does nothing for one step.

        Example:
            if miner.look() == "miner":
                miner.wait()
        """
        self._act({"op": "wait"})

    def say(self, words: object) -> None:
        """Shows words beside the miner, from its next action on. It takes no step.

        Example:
            miner.say("Off to the store")
        """
        self._words = said(words)

    def draw(
        self,
        cells: Iterable[Sequence[Any]] = (),
        path: Iterable[Sequence[int]] | None = None,
        clear: bool = False,
    ) -> None:
        """Paints on the maze, from the miner's next action on. It takes no step. Each of the
        `cells` is an x, a y, a colour and perhaps a text, and stays until it is drawn again. A
        `path` of positions replaces the last. `clear` first takes everything away.

        Example:
            x, y = miner.position
            miner.draw(cells=[(x, y, "blue")])
        """
        self._sketch.add({"cells": cells, "path": path, "clear": clear})

    def _act(self, request: Message) -> bool:
        if self._words is not None:
            request["say"], self._words = self._words, None
        if draw := self._sketch.take():
            request["draw"] = draw
        reply = self._exchange(request)
        if not is_percept(reply):
            if reply["error"] in _ENDINGS:
                raise RoundOver(reply["error"], reply["message"])
            checked(reply)
        self.percept = cast(Percept, reply)
        return self.percept["ok"]
