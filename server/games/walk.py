"""The drunkard's walk: a small library, and the race that the server runs with it."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import accumulate, islice
from random import Random
from typing import NamedTuple

from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.replies import WalkerDetails, WalkResult
from diamondmine.server.games.chance import below, stream

__all__ = ["Details", "Direction", "DrunkWalker", "Intersection", "race"]


class Direction(IntEnum):
    """Clockwise from north. The numbers are the digits of a walker's `path`."""

    NORTH = 0
    NORTHEAST = 1
    EAST = 2
    SOUTHEAST = 3
    SOUTH = 4
    SOUTHWEST = 5
    WEST = 6
    NORTHWEST = 7

    @classmethod
    def random(cls, chance: Random | None = None) -> "Direction":
        return cls(below(chance or Random(), len(cls)))

    @property
    def offset(self) -> tuple[int, int]:
        """The change of avenue and of street. East lowers the avenue, as in Manhattan."""
        return _OFFSETS[self]


_OFFSETS = ((0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1))


class Intersection(NamedTuple):
    avenue: int = 0
    street: int = 0

    def toward(self, direction: Direction) -> "Intersection":
        avenues, streets = direction.offset
        return Intersection(self.avenue + avenues, self.street + streets)

    def distance_to(self, other: "Intersection") -> int:
        return abs(self.avenue - other.avenue) + abs(self.street - other.street)

    def __str__(self) -> str:
        return f"avenue {self.avenue}, street {self.street}"


# A place is an intersection as one integer, counted from the start so that it stays small.
# Places sort by avenue and then street, and a step is one addition.
_AVENUE = 1 << 40
_START = _AVENUE // 2
_ZERO = ord("0")
_STRIDES = [0] * _ZERO + [avenues * _AVENUE + streets for avenues, streets in _OFFSETS]
# Counts are kept in strips of neighbouring places, at a tenth of the memory of a key for each.
_STRIP_BITS = 5
_STRIP = 1 << _STRIP_BITS
# Steps are drawn in batches, so that no single call keeps other threads waiting.
_BATCH = 1 << 14


def _blank_strip() -> list[int]:
    return [0] * _STRIP


def _intersection(start: Intersection, place: int) -> Intersection:
    avenues, streets = divmod(place, _AVENUE)
    return Intersection(start.avenue + avenues, start.street + streets - _START)


class _Visits(Mapping[Intersection, int]):
    """How often each intersection was visited, by avenue and then street."""

    def __init__(self, start: Intersection) -> None:
        self.start = start
        self.strips: defaultdict[int, list[int]] = defaultdict(_blank_strip)

    def __getitem__(self, where: tuple[int, int]) -> int:
        avenues, streets = where[0] - self.start.avenue, where[1] - self.start.street + _START
        number, index = divmod(avenues * _AVENUE + streets, _STRIP)
        if 0 <= streets < _AVENUE and (strip := self.strips.get(number)) and strip[index]:
            return strip[index]
        raise KeyError(where)

    def __iter__(self) -> Iterator[Intersection]:
        for number in sorted(self.strips):
            for place, count in enumerate(self.strips[number], number * _STRIP):
                if count:
                    yield _intersection(self.start, place)

    def __len__(self) -> int:
        return sum(_STRIP - strip.count(0) for strip in self.strips.values())


class Repeats:
    """(avenue, street, count) of each intersection visited more than once, packed in arrays."""

    def __init__(self, visits: _Visits) -> None:
        self._start = visits.start
        self._places, self._counts = array("q"), array("q")
        for number in sorted(visits.strips):
            strip, first = visits.strips[number], number * _STRIP
            self._places.fromlist([place for place, n in enumerate(strip, first) if n > 1])
            self._counts.fromlist([count for count in strip if count > 1])

    def __iter__(self) -> Iterator[tuple[int, int, int]]:
        avenue, street = self._start.avenue, self._start.street - _START
        for place, count in zip(self._places, self._counts, strict=True):
            yield avenue + place // _AVENUE, street + place % _AVENUE, count

    def __len__(self) -> int:
        return len(self._places)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Repeats) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"<{len(self):,} repeats>"


@dataclass(frozen=True)
class Details:
    """A walk so far. Later steps do not change it."""

    start: Intersection
    end: Intersection
    distance: int
    steps: int
    unique: int
    repeats: Repeats

    def __str__(self) -> str:
        lines = [
            f"Start: {self.start}",
            f"End: {self.end}",
            f"Distance: {self.distance}",
            f"Steps taken: {self.steps}",
            f"Unique intersections: {self.unique}",
            f"Visited more than once: {len(self.repeats)}",
        ]
        lines += (f"  avenue {a}, street {s}: {count} times" for a, s, count in self.repeats)
        return "\n".join(lines)


class DrunkWalker:
    """A seed gives the same walk, however it is split into `step` and `fast_forward`."""

    def __init__(self, avenue: int = 0, street: int = 0, seed: int | Random | None = None) -> None:
        self.start = Intersection(avenue, street)
        self._chance = seed if isinstance(seed, Random) else Random(seed)
        self._place = _START
        self._visits = _Visits(self.start)
        # One ASCII digit a step, and the digits that are drawn but not yet walked.
        self._path = bytearray()
        self._drawn = b""

    def step(self, direction: Direction | None = None) -> Direction:
        """Stumble once, at random unless told where. Returns the direction taken."""
        self._follow(self._draw(1) if direction is None else b"%d" % Direction(direction))
        return Direction(self._path[-1] - _ZERO)

    def fast_forward(self, steps: int) -> None:
        if steps < 0:
            raise BadInput(f"steps must be 0 or more, not {steps}.")
        for done in range(0, steps, _BATCH):
            self._follow(self._draw(min(_BATCH, steps - done)))

    @property
    def location(self) -> Intersection:
        return _intersection(self.start, self._place)

    def how_far(self) -> int:
        """The blocks between the start and here."""
        return self.start.distance_to(self.location)

    @property
    def steps(self) -> int:
        return len(self._path)

    @property
    def path(self) -> str:
        """The history as text, one digit a step."""
        return self._path.decode()

    def history(self) -> Iterator[Direction]:
        """The steps taken so far, in order."""
        return (Direction(digit - _ZERO) for digit in bytes(self._path))

    @property
    def visits(self) -> Mapping[Intersection, int]:
        """A live view. Standing at the start is not a visit, so the counts add up to the steps."""
        return self._visits

    def details(self) -> Details:
        visits = self._visits
        return Details(
            self.start, self.location, self.how_far(), self.steps, len(visits), Repeats(visits)
        )

    def _draw(self, steps: int) -> bytes:
        # 48 random bits, written in octal, are the digits of 16 steps.
        random, draws = self._chance.random, (steps - len(self._drawn) + 15) // 16
        digits = self._drawn + b"".join([b"%016o" % int(random() * 2**48) for _ in range(draws)])
        self._drawn = digits[steps:]
        return digits[:steps]

    def _follow(self, digits: bytes) -> None:
        strips, place = self._visits.strips, self._place
        places = accumulate(map(_STRIDES.__getitem__, digits), initial=place)
        bits, mask = _STRIP_BITS, _STRIP - 1
        for place in islice(places, 1, None):
            strips[place >> bits][place & mask] += 1
        self._place = place
        self._path += digits


def race(names: Sequence[str], avenue: int, street: int, steps: int, seed: int) -> WalkResult:
    """Whoever ends farthest from the start wins, and ties share the win."""
    walkers: list[WalkerDetails] = []
    for index, name in enumerate(names):
        walker = DrunkWalker(avenue, street, stream(seed, f"walker {index}"))
        walker.fast_forward(steps)
        details = walker.details()
        walkers.append(
            {
                "name": name,
                "start": list(details.start),
                "end": list(details.end),
                "distance": details.distance,
                "steps": details.steps,
                "unique": details.unique,
                "repeats": [list(repeat) for repeat in details.repeats],
                "path": walker.path,
            }
        )
    farthest = max((walker["distance"] for walker in walkers), default=0)
    winners = [walker["name"] for walker in walkers if walker["distance"] == farthest]
    return {"seed": seed, "winners": winners, "walkers": walkers}
