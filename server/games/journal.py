"""The inputs of one round, at eight bytes an action. A recording is made from them when wanted."""

import sys
from array import array
from collections import Counter
from collections.abc import Iterator
from math import inf
from typing import Any, Self

import msgspec

from diamondmine.protocol import MAX_MINUTES
from diamondmine.protocol.actions import Action
from diamondmine.protocol.annotation import Annotation

# An entry packs the time, the player and one of these or an action.
_KINDS = TICK, READY, REMOVE, RETIME, END = range(len(Action), len(Action) + 5)
_KIND_BITS, _PLAYER_BITS = 6, 28
_TIME_SHIFT = _KIND_BITS + _PLAYER_BITS
assert _KINDS[-1] < 1 << _KIND_BITS and MAX_MINUTES * 60_000 < 1 << 64 - _TIME_SHIFT
_NOTE_BYTES, _PLACE_BYTES = 200, 120
_NO_MORE_DRAWING = Annotation("(no more drawing is recorded)", {"clear": True})

# What an entry has no room for: an annotation, why a miner was removed, or the new times.
Note = Annotation | str | tuple[int, int]
Entry = tuple[int, int, int, Note | None]
_Stored = tuple[str, bytes, list[tuple[int, Annotation | None, Any]], bool]


class Journal:
    def __init__(self) -> None:
        self._entries = array("Q")
        self._notes: dict[int, Note] = {}
        self._places_drawn = 0
        self.has_drawings = False
        # How many cells and points of one miner's drawings are kept, and how many each has drawn.
        self.room_to_draw: float = inf
        self._drawn = Counter[int]()

    def __len__(self) -> int:
        return len(self._entries)

    @property
    def bytes_used(self) -> int:
        notes = _NOTE_BYTES * len(self._notes) + _PLACE_BYTES * self._places_drawn
        return 8 * len(self._entries) + notes

    def add(self, now: int, player: int, kind: int, note: Note | None = None) -> None:
        if isinstance(note, Annotation) and (draw := note.draw):
            places = 3 + len(draw.get("cells", ())) + len(draw.get("path", ()))
            had_room = self._drawn[player] <= self.room_to_draw
            self._drawn[player] += places
            if self._drawn[player] <= self.room_to_draw:
                self._places_drawn += places
            else:
                note = _NO_MORE_DRAWING if had_room else Annotation(note.say)
            self.has_drawings = True
        if note is not None:
            self._notes[len(self._entries)] = note
        self._entries.append(now << _TIME_SHIFT | player << _KIND_BITS | kind)

    def to_bytes(self) -> bytes:
        notes = [
            (index, note, None) if isinstance(note, Annotation) else (index, None, note)
            for index, note in self._notes.items()
        ]
        entries = self._entries.tobytes()
        return msgspec.msgpack.encode((sys.byteorder, entries, notes, self.has_drawings))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        journal = cls()
        order, entries, notes, journal.has_drawings = msgspec.msgpack.decode(data, type=_Stored)
        journal._entries.frombytes(entries)
        if order != sys.byteorder:
            journal._entries.byteswap()
        journal._notes = {i: other if said is None else said for i, said, other in notes}
        return journal

    def read(self, start: int, stop: int) -> Iterator[Entry]:
        """The time, player, kind and note of each entry."""
        for index, entry in enumerate(self._entries[start:stop], start):
            rest, kind = divmod(entry, 1 << _KIND_BITS)
            now, player = divmod(rest, 1 << _PLAYER_BITS)
            yield now, player, kind, self._notes.get(index)
