"""A place in a recording that can move either way."""

from diamondmine.client.screens.replay.reel import Reel, advanced
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.replies import MinerView

_MOST_NAMES = 12


class Playback:
    """`position` counts the records that have been played."""

    def __init__(self, reel: Reel) -> None:
        self.reel, self.view = reel, reel.opening
        self.position = self.ms = 0

    @property
    def at_end(self) -> bool:
        return self.position == self.reel.length

    def go_to(self, position: int) -> None:
        reel = self.reel
        position = min(max(position, 0), reel.length)
        if position == self.position:
            return
        if reel.stretch_start(position) <= self.position < position:
            self.view = advanced(self.view, reel.records(self.position, position))
        else:
            self.view = reel.view_at(position)
        self.position, self.ms = position, reel.ms_at(position)

    def step(self, onward: int, player: int | None = None) -> None:
        """One record either way; or to a player's next or last step; or else to the very end."""
        reel = self.reel
        if player is None:
            self.go_to(self.position + onward)
        elif onward > 0:
            later = reel.steps(player, self.position, reel.length)
            self.go_to(next((timed.position for timed in later), reel.length))
        else:
            earlier = reel.steps_before(player, self.position - 1)
            self.go_to(next((timed.position for timed in earlier), 0))

    def go_to_refusal(self, player: int) -> bool:
        """To the player's next step that was refused. False if there is none."""
        for timed in self.reel.steps(player, self.position, self.reel.length):
            if not timed.step["reply"]["ok"]:
                self.go_to(timed.position)
                return True
        return False

    def miner_named(self, name: str) -> MinerView:
        miners = self.reel.opening["miners"]
        for fold in (str, str.casefold):
            for miner in miners:
                if fold(miner["name"]) == fold(name):
                    return miner
        names = [miner["name"] for miner in miners[:_MOST_NAMES]] + ["..."] * (
            len(miners) > _MOST_NAMES
        )
        raise BadInput(f"the recording has no miner named {name!r}; it has {', '.join(names)}")
