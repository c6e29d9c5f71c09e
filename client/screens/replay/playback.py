"""A place in a recording that can move either way, and what one miner had seen up to there."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from diamondmine.client.screens.mine.picture import STRANGER, UNKNOWN
from diamondmine.protocol.actions import OFFSETS
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.recording import Recording, Step
from diamondmine.protocol.replies import MinerView
from diamondmine.protocol.view import patched

# A view is kept for every so many records, so that going back costs no more than that.
_KEPT_EVERY = 256
_CELLS = {"empty": ".", "rock": "#", "diamond": "*", "miner": STRANGER, "store": "S", "exit": "E"}
_MOST_NAMES = 12


class TimedStep(NamedTuple):
    """A step, the playback's position just after it, and its time."""

    position: int
    ms: int
    step: Step


class Playback:
    """`position` counts the records that have been played."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.view = recording.header["view"]
        self.position = 0
        self.length = len(recording.records)
        self._times = [record["t"] for record in recording.records]
        self._kept = [self.view]

    @property
    def ms(self) -> int:
        return self._times[self.position - 1] if self.position else 0

    @property
    def total_ms(self) -> int:
        return self._times[-1] if self._times else 0

    def go_to(self, position: int) -> None:
        position = min(max(position, 0), self.length)
        kept = min(position // _KEPT_EVERY, len(self._kept) - 1)
        if not kept * _KEPT_EVERY <= self.position <= position:
            self.position, self.view = kept * _KEPT_EVERY, self._kept[kept]
        for record in self.recording.records[self.position : position]:
            self.view = patched(self.view, record["patch"])
            self.position += 1
            if self.position == len(self._kept) * _KEPT_EVERY:
                self._kept.append(self.view)

    def go_to_time(self, ms: float) -> None:
        self.go_to(bisect_right(self._times, ms))

    def step(self, onward: int, player: int | None = None) -> None:
        """One record either way; or to a player's next or last step; or else to the very end."""
        if player is None:
            self.go_to(self.position + onward)
            return
        stops = [0, *(timed.position for timed in self.steps[player]), self.length]
        at = (
            bisect_right(stops, self.position)
            if onward > 0
            else bisect_left(stops, self.position) - 1
        )
        self.go_to(stops[min(max(at, 0), len(stops) - 1)])

    @cached_property
    def steps(self) -> dict[int, list[TimedStep]]:
        """By player."""
        steps: dict[int, list[TimedStep]] = {miner["player"]: [] for miner in self.view["miners"]}
        for position, record in enumerate(self.recording.records, 1):
            for step in record.get("steps", ()):
                steps.get(step["player"], []).append(TimedStep(position, record["t"], step))
        return steps

    def miner_named(self, name: str) -> MinerView:
        miners = self.recording.header["view"]["miners"]
        for fold in (str, str.casefold):
            for miner in miners:
                if fold(miner["name"]) == fold(name):
                    return miner
        names = [miner["name"] for miner in miners[:_MOST_NAMES]] + ["..."] * (
            len(miners) > _MOST_NAMES
        )
        raise BadInput(f"the recording has no miner named {name!r}; it has {', '.join(names)}")


class Sight:
    """The maze as one miner last saw each cell, from its replies alone."""

    def __init__(self, playback: Playback, player: int) -> None:
        self._playback, self.player = playback, player
        self._steps, self._learnt = playback.steps[player], 0
        self._forget()

    def steps(self) -> Iterator[TimedStep]:
        """Those so far, the latest first."""
        return map(self._steps.__getitem__, reversed(range(self._done())))

    def rows(self) -> list[str]:
        done = self._done()
        if done < self._learnt:
            self._forget()
        for timed in self._steps[self._learnt : done]:
            self._learn(timed.step)
        self._learnt = done
        return self._rows

    def _done(self) -> int:
        return bisect_right(self._steps, self._playback.position, key=lambda timed: timed.position)

    def _forget(self) -> None:
        start = self._playback.recording.header["view"]
        miner = next(miner for miner in start["miners"] if miner["player"] == self.player)
        self._rows = [UNKNOWN * start["width"]] * start["height"]
        self._store = start["store"]["x"], start["store"]["y"]
        self._stranger: tuple[int, int] | None = None
        self._learnt = 0
        self._mark(miner["x"], miner["y"], ".")
        self._mark(*self._store, "S")

    def _learn(self, step: Step) -> None:
        request, reply = step["request"], step["reply"]
        here, (east, south) = (reply["x"], reply["y"]), OFFSETS[reply["facing"]]
        ahead = reply["x"] + east, reply["y"] + south
        if self._stranger:
            self._mark(*self._stranger, ".")
        self._stranger = ahead if reply.get("ahead") == "miner" else None
        self._mark(*here, "S" if here == self._store else ".")
        if "ahead" in reply:
            self._mark(*ahead, _CELLS[reply["ahead"]])
        elif reply["ok"] and request.get("item") == "diamond":
            self._mark(*ahead, ".")
        elif reply["ok"] and request.get("op") == "exit":
            self._mark(*ahead, "E")

    def _mark(self, x: int, y: int, cell: str) -> None:
        if 0 <= y < len(self._rows) and 0 <= x < len(row := self._rows[y]):
            self._rows[y] = row[:x] + cell + row[x + 1 :]
