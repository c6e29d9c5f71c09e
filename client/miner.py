"""One miner, as a bot's author steers it: each method is one step, and waits for its reply."""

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
    """An action that the rules refuse returns False, and leaves its code in `error`."""

    def __init__(self, link: Link, briefing: Briefing) -> None:
        self.width = briefing["width"]
        self.height = briefing["height"]
        self.store = briefing["store"][0], briefing["store"][1]
        self.percept: Percept = briefing
        self.is_out = False
        self._exchange = link.exchange
        self._sketch = Sketch(self.width, self.height)
        self._words: str | None = None

    @property
    def position(self) -> tuple[int, int]:
        return self.percept["x"], self.percept["y"]

    @property
    def facing(self) -> Facing:
        return self.percept["facing"]

    @property
    def position_ahead(self) -> tuple[int, int]:
        (x, y), (dx, dy) = self.position, OFFSETS[self.facing]
        return x + dx, y + dy

    @property
    def ahead(self) -> Ahead | None:
        """What the last action showed of the cell ahead, if anything."""
        return self.percept.get("ahead")

    @property
    def error(self) -> str | None:
        return self.percept.get("error")

    @property
    def ms_left(self) -> int:
        return self.percept["ms_left"]

    @property
    def diamonds(self) -> int:
        return self.percept["diamonds"]

    @property
    def hammer(self) -> int | None:
        """Its uses left: 0 is broken, and None is no hammer."""
        return self.percept["hammer"]

    @property
    def chisel(self) -> int | None:
        return self.percept["chisel"]

    @property
    def in_store(self) -> bool:
        return self.position == self.store

    @property
    def stock(self) -> Stock | None:
        """The tools on the shelf, known only inside the store."""
        return self.percept.get("stock")

    def look(self) -> Ahead:
        self._act({"op": "look"})
        return self.percept["ahead"]

    def turn(self, to: Literal["left", "right"]) -> None:
        self._act({"op": "turn", "to": to})

    def move(self) -> bool:
        return self._act({"op": "move"})

    def pickup(self, item: Literal["diamond", "hammer", "chisel"]) -> bool:
        return self._act({"op": "pickup", "item": item})

    def give_back(self, item: Literal["hammer", "chisel"]) -> bool:
        """The protocol's `return`."""
        return self._act({"op": "return", "item": item})

    def exit(self) -> bool:
        self.is_out = self._act({"op": "exit"})
        return self.is_out

    def wait(self) -> None:
        self._act({"op": "wait"})

    def say(self, words: object) -> None:
        """Show words beside the miner, from its next action on. It takes no step."""
        self._words = said(words)

    def draw(
        self,
        cells: Iterable[Sequence[Any]] = (),
        path: Iterable[Sequence[int]] | None = None,
        clear: bool = False,
    ) -> None:
        """Paint on the maze, from the miner's next action on. It takes no step.

        Each cell is (x, y, colour) or (x, y, colour, text), and stays until it is drawn again.
        A path of (x, y) replaces the last. `clear` first takes everything away.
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
