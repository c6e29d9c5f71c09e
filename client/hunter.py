"""One hunter, as a bot's author steers it."""

from collections.abc import Callable
from typing import cast

from diamondmine.client.link import Link, checked
from diamondmine.protocol.replies import CaveLabel, CaveWarning, HuntPercept, Message, Outcome


class Hunter:
    """Tunnels are numbered from 1. One that does not exist raises Refusal, and costs nothing."""

    def __init__(self, link: Link) -> None:
        self._exchange = link.exchange
        self._ask({"op": "look"})

    @property
    def cave(self) -> CaveLabel:
        return self.percept["cave"]

    @property
    def tunnels(self) -> dict[int, int | None]:
        """The number of the cave at the end of each tunnel, or None if it is not yet visited."""
        return {index: cave["number"] for index, cave in enumerate(self.percept["tunnels"], 1)}

    @property
    def warnings(self) -> list[CaveWarning]:
        return self.percept["warnings"]

    @property
    def outcome(self) -> Outcome | None:
        return self.percept["outcome"]

    def move(self, tunnel: int) -> HuntPercept:
        return self._ask({"op": "move", "tunnel": tunnel})

    def toss(self, tunnel: int) -> HuntPercept:
        return self._ask({"op": "toss", "tunnel": tunnel})

    def again(self, same: bool = False) -> HuntPercept:
        return self._ask({"op": "again", "same": same})

    def _ask(self, request: Message) -> HuntPercept:
        self.percept = cast(HuntPercept, checked(self._exchange(request)))
        return self.percept


def hunt_to_the_end(bot: Callable[[Hunter], object], hunter: Hunter) -> Outcome:
    bot(hunter)
    if hunter.outcome is None:
        raise ValueError("the bot returned before its hunt had an outcome")
    return hunter.outcome
