"""Who holds how much of what can run short, and who gives way when it does.

That is whoever holds the most: first the address, and then the connection at that address.
A game in play is spared, unless whoever opened it holds far more than others do.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import median
from typing import Protocol, TypeVar

from diamondmine.protocol.errors import Refusal
from diamondmine.server.matches.limits import Limits

# How much of each, by the name of its limit.
Demand = Mapping[str, int]

_Holder = TypeVar("_Holder")

# Guests leave an eighth of these free, for the owner's matches and for their own to grow in.
_RESERVED = ("crews", "all_miners", "guest_bytes")
_RESERVE = 8
# To hold far more is to hold so many times what others do, and this fraction of the limit.
_FAR_MORE_TIMES = 3
_FAR_MORE_OF_LIMIT = 1 / 16

_SHORT = {
    "matches": "The server has its limit of {:,} matches. Try later.",
    "crews": "The server has its limit of built-in miners. Try later.",
    "all_miners": "The server has its limit of built-in miners. Try later.",
    "jobs": "The server is busy with large requests. Try again in a moment.",
    "guest_upload_bytes": "Guests' mazes and caves take all the memory that they may. Try later.",
    "guest_bytes": "Guests' matches take all the memory that they may. Try later.",
}


@dataclass(eq=False, slots=True)
class Guest:
    """One connection. None stands for the server's owner."""

    address: str = ""
    gone: bool = False

    @property
    def key(self) -> tuple[str, int]:
        """Those who have gone count as one, or connecting again would earn a new share."""
        return self.address, 0 if self.gone else id(self)


class Holding(Protocol):
    """A match or a job."""

    @property
    def is_used(self) -> bool: ...

    @property
    def is_in_play(self) -> bool:
        """Whether somebody is there who would lose a game with it."""

    def give_way(self) -> None:
        """End, and be released."""


class Shares:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._held: dict[Holding, tuple[Guest | None, Demand]] = {}
        self.total: Counter[str] = Counter()

    def make_room(
        self,
        guest: Guest | None,
        demand: Demand,
        owner: bool = False,
        spare: Holding | None = None,
        spare_classes: bool = False,
    ) -> None:
        """Have others give way until `demand` fits in place of `spare`'s, or raise Refusal.

        `owner` says that the server's owner asks it, for a guest's match. With `spare_classes`, no
        game in play gives way just because its address holds far more than others.
        """
        asker = None if owner else guest
        had = self._held[spare][1] if spare in self._held else {}
        going: dict[Holding, Demand] = {}
        for kind, amount in _counted(guest, demand).items():
            if (wanted := amount - had.get(kind, 0)) <= 0:
                continue
            most = self._room(kind, asker)
            lacking = self.total[kind] + wanted - most - sum(d.get(kind, 0) for d in going.values())
            givers = self._all_givers(kind, asker, wanted, spare_classes)
            while lacking > 0:
                if (giver := next(givers, None)) is None:
                    raise Refusal("limit", _SHORT[kind].format(most))
                if giver is not spare and giver not in going:
                    going[giver] = self._held[giver][1]
                    lacking -= going[giver][kind]
        for giver in going:
            giver.give_way()

    def could_fit(self, guest: Guest, demand: Demand) -> bool:
        """Whether there would be room for it if nobody held anything."""
        return all(amount <= self._room(kind, guest) for kind, amount in demand.items())

    def holds_any(self, guest: Guest) -> bool:
        return any(holder is guest for holder, _ in self._held.values())

    def note(self, holding: Holding, guest: Guest | None, demand: Demand) -> None:
        if holding in self._held:
            self.total.subtract(self._held[holding][1])
        self._held[holding] = guest, _counted(guest, demand)
        self.total.update(self._held[holding][1])

    def release(self, holding: Holding) -> None:
        if holding in self._held:
            self.total.subtract(self._held.pop(holding)[1])

    def settle(self) -> None:
        """For memory that has grown without asking. If it must, it closes any game."""
        kind = "guest_bytes"
        if self.total[kind] <= self._limits.guest_bytes:
            return
        for spared in self._protected(kind, None, 0), set():
            for giver in self._givers(kind, None, 0, spared):
                if self.total[kind] <= self._limits.guest_bytes:
                    return
                giver.give_way()

    def _room(self, kind: str, asker: Guest | None) -> int:
        most = self._limits.of(kind, asker is None)
        return most - most // _RESERVE if asker and kind in _RESERVED else most

    def _all_givers(
        self, kind: str, asker: Guest | None, wanted: int, spare_classes: bool
    ) -> Iterator[Holding]:
        spared = self._protected(kind, asker, wanted)
        yield from self._givers(kind, asker, wanted, spared)
        if asker is None or spare_classes or not spared:
            return
        # Or a greedy client would only have to open a connection for each game.
        held: Counter[str] = Counter()
        for _, guest, amount in self._guests_holdings(kind):
            held[guest.address] += amount
        if greedy := self._far_ahead(kind, held, asker.address, wanted):
            spared = {h for h, g, _ in self._guests_holdings(kind) if g.address not in greedy}
            yield from self._givers(kind, asker, wanted, spared)

    def _guests_holdings(self, kind: str) -> Iterator[tuple[Holding, Guest, int]]:
        for holding, (guest, demand) in self._held.items():
            if guest and (amount := demand.get(kind)):
                yield holding, guest, amount

    def _protected(self, kind: str, asker: Guest | None, wanted: int) -> set[Holding]:
        """The games in play, but for those of guests who hold far more than others."""
        held: Counter[Guest | None] = Counter()
        for _, guest, amount in self._guests_holdings(kind):
            held[guest] += amount
        greedy = self._far_ahead(kind, held, asker, wanted)
        holdings = self._guests_holdings(kind)
        return {one for one, guest, _ in holdings if guest not in greedy and one.is_in_play}

    def _far_ahead(
        self, kind: str, held: Counter[_Holder], asker: _Holder, wanted: int
    ) -> set[_Holder]:
        """Those who hold far more than the asker would, and than most of the rest do."""
        amounts = sorted(held.values())
        usual = max(held[asker] + wanted, median(amounts[:-1] or [0]))
        least = max(_FAR_MORE_TIMES * usual, _FAR_MORE_OF_LIMIT * self._limits.of(kind, False))
        return {holder for holder, amount in held.items() if amount >= least}

    def _givers(
        self, kind: str, asker: Guest | None, wanted: int, spared: set[Holding]
    ) -> Iterator[Holding]:
        """In the order in which they give way, while their guests hold more than the asker."""
        lots: dict[tuple[str, int], list[tuple[Holding, int]]] = {}
        by_guest: Counter[tuple[str, int]] = Counter()
        by_address: Counter[str] = Counter()
        for holding, guest, amount in self._guests_holdings(kind):
            by_guest[guest.key] += amount
            by_address[guest.address] += amount
            if holding not in spared:
                lots.setdefault(guest.key, []).append((holding, amount))
        for lot in lots.values():
            # The last goes first: the oldest of those that are unused, or else the newest.
            used = [entry for entry in lot if entry[0].is_used]
            lot[:] = used + [entry for entry in reversed(lot) if not entry[0].is_used]
        while lots:
            key = max(
                lots, key=lambda k: (by_address[k[0]], by_guest[k], not lots[k][-1][0].is_used)
            )
            holding, amount = lots[key].pop()
            if asker:
                lead = by_address[key[0]] - by_address[asker.address]
                if key[0] == asker.address:
                    lead = by_guest[key] - by_guest[asker.key]
                if lead < wanted + holding.is_used:
                    return
            by_guest[key] -= amount
            by_address[key[0]] -= amount
            if not lots[key]:
                del lots[key]
            yield holding


def _counted(guest: Guest | None, demand: Demand) -> Demand:
    return {kind: n for kind, n in demand.items() if guest or not kind.startswith("guest_")}
