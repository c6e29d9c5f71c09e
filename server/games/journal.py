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

# What an entry has no room for: an annotation, why a miner was removed, the new times, or the
# forfeits at the end.
Note = Annotation | str | tuple[int, int] | dict[str, str]
Entry = tuple[int, int, int, Note | None]


class _Stored(msgspec.Struct, array_like=True):
    byte_order: str
    entries: bytes
    notes: list[tuple[int, Annotation | None, Any]]


class Journal:
    def __init__(self) -> None:
        self._entries = array("Q")
        self._notes: dict[int, Note] = {}
        self._places_drawn = 0
        # How many cells and points of one miner's drawings are kept, and how many each has drawn.
        # It is also the most actions whose words are kept.
        self.room_to_draw: float = inf
        self._drawn, self._said = Counter[int](), Counter[int]()
        # The players who have run out of room.
        self.cut: set[int] = set()

    def __len__(self) -> int:
        return len(self._entries)

    @property
    def bytes_used(self) -> int:
        notes = _NOTE_BYTES * len(self._notes) + _PLACE_BYTES * self._places_drawn
        return 8 * len(self._entries) + notes

    def add(self, now: int, player: int, kind: int, note: Note | None = None) -> None:
        if note is not None:
            self._keep(len(self._entries), player, note)
        self._entries.append(now << _TIME_SHIFT | player << _KIND_BITS | kind)

    def note_forfeits(self, forfeits: dict[str, str]) -> None:
        """They go with the last entry, which is the end."""
        self._notes[len(self._entries) - 1] = forfeits

    def cut_notes(self, most_bytes: int) -> None:
        """Halves the room of those who draw or say the most, until the journal fits."""
        while self.bytes_used > most_bytes and self._said and self.room_to_draw:
            most = max((self._drawn | self._said).values())
            self.room_to_draw = min(self.room_to_draw, most) // 2
            notes, self._notes, self._places_drawn = self._notes, {}, 0
            self._drawn, self._said = Counter(), Counter()
            for index, note in notes.items():
                self._keep(index, (self._entries[index] >> _KIND_BITS) % (1 << _PLAYER_BITS), note)

    def _keep(self, index: int, player: int, note: Note) -> None:
        if isinstance(note, Annotation):
            draw = note.draw or {}
            places = 3 + len(draw.get("cells", ())) + len(draw.get("path", ())) if draw else 0
            had_room = self._drawn[player] <= self.room_to_draw
            self._drawn[player] += places
            self._said[player] += 1
            if self._said[player] > self.room_to_draw and not (draw and had_room):
                return self.cut.add(player)
            if self._drawn[player] <= self.room_to_draw:
                self._places_drawn += places
            elif draw:
                self.cut.add(player)
                note = _NO_MORE_DRAWING if had_room else Annotation(note.say)
        self._notes[index] = note

    def to_bytes(self) -> bytes:
        notes: list[tuple[int, Annotation | None, Any]] = [
            (index, note, None) if isinstance(note, Annotation) else (index, None, note)
            for index, note in self._notes.items()
        ]
        return msgspec.msgpack.encode(_Stored(sys.byteorder, self._entries.tobytes(), notes))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        journal = cls()
        stored = msgspec.msgpack.decode(data, type=_Stored)
        journal._entries.frombytes(stored.entries)
        if stored.byte_order != sys.byteorder:
            journal._entries.byteswap()
        journal._notes = {i: other if said is None else said for i, said, other in stored.notes}
        return journal

    def read(self, start: int, stop: int) -> Iterator[Entry]:
        """The time, player, kind and note of each entry."""
        for index, entry in enumerate(self._entries[start:stop], start):
            rest, kind = divmod(entry, 1 << _KIND_BITS)
            now, player = divmod(rest, 1 << _PLAYER_BITS)
            yield now, player, kind, self._notes.get(index)
