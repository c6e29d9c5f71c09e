"""The drunkard's walk: a small library, and the race that the server runs with it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from random import Random
from typing import NamedTuple

from diamondmine.protocol.chance import below, stream
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.replies import WalkerDetails, WalkResult
from diamondmine.server.games.walk_tally import Tally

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


# Steps are drawn in batches, so that no single call keeps other threads waiting.
_BATCH = 1 << 14
_FROM_DIGITS = bytes.maketrans(b"01234567", bytes(Direction))
_TO_DIGITS = bytes.maketrans(bytes(Direction), b"01234567")


class _Visits(Mapping[Intersection, int]):
    """How often each intersection was visited, by avenue and then street."""

    def __init__(self, start: Intersection, tally: Tally) -> None:
        self._start, self._tally = start, tally

    def __getitem__(self, where: tuple[int, int]) -> int:
        if count := self._tally.count(where[0] - self._start.avenue, where[1] - self._start.street):
            return count
        raise KeyError(where)

    def __iter__(self) -> Iterator[Intersection]:
        for avenue, streets, _ in self._tally.avenues(least=1):
            for street in streets:
                yield Intersection(self._start.avenue + avenue, self._start.street + street)

    def __len__(self) -> int:
        return self._tally.unique()


class _Repeats:
    """(avenue, street, count) of each intersection visited more than once, packed in arrays."""

    def __init__(self, start: Intersection, tally: Tally) -> None:
        self._start = start
        self._avenues = list(tally.avenues(least=2))

    def __iter__(self) -> Iterator[tuple[int, int, int]]:
        first_avenue, first_street = self._start
        for avenue, streets, counts in self._avenues:
            for street, count in zip(streets, counts, strict=True):
                yield first_avenue + avenue, first_street + street, count

    def __len__(self) -> int:
        return sum(len(streets) for _, streets, _ in self._avenues)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Repeats) and list(self) == list(other)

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
    repeats: _Repeats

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
        self._tally = Tally(_OFFSETS)
        # One byte a step: those taken, and those drawn but not yet taken.
        self._history = bytearray()
        self._drawn = b""

    def step(self, direction: Direction | None = None) -> Direction:
        """Stumble once, at random unless told where. Returns the direction taken."""
        self._follow(self._draw(1) if direction is None else bytes([Direction(direction)]))
        return Direction(self._history[-1])

    def fast_forward(self, steps: int) -> None:
        if steps < 0:
            raise BadInput(f"steps must be 0 or more, not {steps}.")
        for done in range(0, steps, _BATCH):
            self._follow(self._draw(min(_BATCH, steps - done)))

    @property
    def location(self) -> Intersection:
        avenues, streets = self._tally.end()
        return Intersection(self.start.avenue + avenues, self.start.street + streets)

    def how_far(self) -> int:
        """The blocks between the start and here."""
        return self.start.distance_to(self.location)

    @property
    def steps(self) -> int:
        return len(self._history)

    @property
    def path(self) -> str:
        """The history as text, one digit a step."""
        return self._history.translate(_TO_DIGITS).decode()

    def history(self) -> Iterator[Direction]:
        """The steps taken so far, in order."""
        return map(Direction, bytes(self._history))

    @property
    def visits(self) -> Mapping[Intersection, int]:
        """A live view. Standing at the start is not a visit, so the counts add up to the steps."""
        return _Visits(self.start, self._tally)

    def details(self) -> Details:
        unique, repeats = self._tally.unique(), _Repeats(self.start, self._tally)
        return Details(self.start, self.location, self.how_far(), self.steps, unique, repeats)

    def _draw(self, steps: int) -> bytes:
        # 48 random bits, written in octal, are the digits of 16 steps.
        random, draws = self._chance.random, (steps - len(self._drawn) + 15) // 16
        digits = b"".join([b"%016o" % int(random() * 2**48) for _ in range(draws)])
        drawn = self._drawn + digits.translate(_FROM_DIGITS)
        self._drawn = drawn[steps:]
        return drawn[:steps]

    def _follow(self, steps: bytes) -> None:
        self._tally.follow(steps)
        self._history += steps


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
