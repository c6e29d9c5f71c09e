"""One hunter, as a bot's author steers it."""

from collections.abc import Callable
from typing import cast

from diamondmine.client.link import Link, checked
from diamondmine.protocol.replies import CaveLabel, CaveWarning, HuntPercept, Message, Outcome


class Hunter:
    """The hunter in the caves. Tunnels are numbered from 1, and any other number is an error.

    Example:
        def hunt(hunter):
            while hunter.outcome is None:
                hunter.toss(1)
    """

    percept: HuntPercept
    """All that the hunter was told after its last action.

    Example:
        print(hunter.percept["messages"])
    """

    def __init__(self, link: Link) -> None:
        self._exchange = link.exchange
        self._ask({"op": "look"})

    @property
    def cave(self) -> CaveLabel:
        """The number and the name of the cave that the hunter is in.

        Example:
            print("I am in", hunter.cave["number"])
        """
        return self.percept["cave"]

    @property
    def tunnels(self) -> dict[int, int | None]:
        """For each tunnel, the number of the cave at its end. That is `None` if the hunter has not
        been there yet.

        Example:
            if hunter.tunnels[1] is None:
                hunter.move(1)
        """
        return {index: cave["number"] for index, cave in enumerate(self.percept["tunnels"], 1)}

    @property
    def warnings(self) -> list[CaveWarning]:
        """What is next door: any of "stench" for a wumpus, "draft" for the pit, and "bats".

        Example:
            if "stench" in hunter.warnings:
                hunter.toss(1)
        """
        return self.percept["warnings"]

    @property
    def outcome(self) -> Outcome | None:
        """How the hunt ended: "won", "pit", "mauled" or "out_of_grenades". It is `None` until then.

        Example:
            while hunter.outcome is None:
                hunter.toss(1)
        """
        return self.percept["outcome"]

    def move(self, tunnel: int) -> HuntPercept:
        """Walks through a tunnel, and returns the new `percept`.

        Example:
            hunter.move(2)
        """
        return self._ask({"op": "move", "tunnel": tunnel})

    def toss(self, tunnel: int) -> HuntPercept:
        """Tosses a grenade down a tunnel, and returns the new `percept`. It captures a wumpus that
        is there.

        Example:
            hunter.toss(3)
        """
        return self._ask({"op": "toss", "tunnel": tunnel})

    def again(self, same: bool = False) -> HuntPercept:
        """Deals a new hunt, or the last one again. It is not for a function that plays one."""
        return self._ask({"op": "again", "same": same})

    def _ask(self, request: Message) -> HuntPercept:
        self.percept = cast(HuntPercept, checked(self._exchange(request)))
        return self.percept


def hunt_to_the_end(bot: Callable[[Hunter], object], hunter: Hunter) -> Outcome:
    bot(hunter)
    if hunter.outcome is None:
        raise ValueError("the bot returned before its hunt had an outcome")
    return hunter.outcome
