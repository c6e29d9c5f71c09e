"""A recording kept compressed in stretches, any of which can be played without those before it."""

import zlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from msgspec import json

from diamondmine.protocol.annotation import Drawing
from diamondmine.protocol.recording import Reader, Record, Step, upgraded
from diamondmine.protocol.replies import Message, MineView
from diamondmine.protocol.view import patched

# The least text in a stretch. It is more where the view is large, since each stretch keeps one.
_STRETCH_BYTES = 2**17


class TimedStep(NamedTuple):
    """A step, the position just after it, and its time."""

    position: int
    ms: int
    step: Step


class _Stretch(NamedTuple):
    """`start` counts the records before it, and `ms` is the time that they reach."""

    start: int
    ms: int
    view: bytes
    records: bytes


class Reel:
    """A position counts the records that have been played, from 0 to `length`."""

    def __init__(self, reader: Reader) -> None:
        self.opening = view = reader.header["view"]
        self.length = self.total_ms = 0
        self._stretches: list[_Stretch] = []
        self._records_of = lru_cache(maxsize=2)(self._unpack)
        self.stopped = False
        source = _timed(reader)
        while True:
            start, records, lines, size = json.encode(view), [], [], 0
            for record in source:
                records.append(record)
                lines.append(json.encode(record))
                if (size := size + len(lines[-1])) > max(_STRETCH_BYTES, len(start)):
                    break
            packed = zlib.compress(start), zlib.compress(b"[%s]" % b",".join(lines), 3)
            self._stretches.append(_Stretch(self.length, self.total_ms, *packed))
            if not records:
                break
            view = advanced(view, records)
            self.length += len(records)
            self.total_ms, self.stopped = records[-1]["t"], records[-1]["input"] == "stop"
        self.cut_short = reader.cut_short

    def stretch_start(self, position: int) -> int:
        """The nearest position at or before this one from which `view_at` has nothing to play."""
        return self._stretches[self._index(position)].start

    def view_at(self, position: int) -> MineView:
        stretch = self._stretches[self._index(position)]
        view = json.decode(zlib.decompress(stretch.view))
        return advanced(view, self.records(stretch.start, position))

    def ms_at(self, position: int) -> int:
        return next(self.records(position - 1, position))["t"] if position else 0

    def position_at(self, ms: float) -> int:
        """After all the records up to that time."""
        index = max(bisect_right(self._stretches, ms, key=attrgetter("ms")) - 1, 0)
        within = bisect_right(self._records_of(index), ms, key=lambda record: record["t"])
        return self._stretches[index].start + within

    def records(self, start: int, end: int) -> Iterator[Record]:
        """Those that lead from one position to a later one."""
        for index in range(self._index(start), self._index(end) + 1):
            if (first := self._stretches[index].start) < end:
                yield from self._records_of(index)[max(start - first, 0) : end - first]

    def steps(self, player: int, start: int, end: int) -> Iterator[TimedStep]:
        for position, record in enumerate(self.records(start, end), start + 1):
            for step in record.get("steps", ()):
                if step["player"] == player:
                    yield TimedStep(position, record["t"], step)

    def steps_before(self, player: int, end: int) -> Iterator[TimedStep]:
        """The latest first."""
        while end > 0:
            start = self.stretch_start(end - 1)
            yield from reversed(list(self.steps(player, start, end)))
            end = start

    def _index(self, position: int) -> int:
        return bisect_right(self._stretches, position, key=attrgetter("start")) - 1

    def _unpack(self, index: int) -> list[Record]:
        records: list[Record] = json.decode(zlib.decompress(self._stretches[index].records))
        return records


def _timed(reader: Reader) -> Iterator[Record]:
    """Each with `t` as the game's clock shows it afterwards: in lockstep, a tick later."""
    view = reader.header["view"]
    now, duration, left = 0, view["duration_ms"], view["ms_left"]
    for record in reader:
        patch = record["patch"]
        duration, left = patch.get("duration_ms", duration), patch.get("ms_left", left)
        record["t"] = now = max(now, record["t"], duration - left)
        yield record


def advanced(view: MineView, records: Iterable[Record]) -> MineView:
    """Their patches are joined first, since each `patched` copies the miners and their drawings."""
    joined: Message = {}
    cells: list[object] = []
    miners: dict[int, Message] = {}
    drawings: dict[int, Drawing] = {}
    drawn = {miner["player"]: miner.get("drawing") for miner in view["miners"]}
    for record in records:
        joined |= record["patch"]
        cells += record["patch"].get("cells", ())
        for change in record["patch"].get("miners", ()):
            miners.setdefault(player := change["player"], {}).update(change)
            if "draw" in change:
                if player not in drawings:
                    drawings[player] = Drawing(drawn[player])
                drawings[player].apply(miners[player].pop("draw"))
    for player, drawing in drawings.items():
        miners[player]["drawing"] = drawing.view()
    if joined.get("result"):
        joined["result"] = upgraded(joined["result"])
    return patched(view, joined | {"cells": cells, "miners": miners.values()})
