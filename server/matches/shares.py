"""Who holds how much of what can run short, and who gives way when it does.

That is whoever holds the most: first the address, and then the connection at that address.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Protocol

from diamondmine.protocol.errors import Refusal
from diamondmine.server.matches.limits import Limits

# How much of each, by the name of its limit.
Demand = Mapping[str, int]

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

    def give_way(self) -> None:
        """End, and be released."""


class Shares:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._held: dict[Holding, tuple[Guest | None, Demand]] = {}
        self.total: Counter[str] = Counter()

    def make_room(
        self, guest: Guest | None, demand: Demand, owner: bool = False, spare: Holding | None = None
    ) -> None:
        """Have others give way until `demand` fits in place of `spare`'s, or raise Refusal.

        `owner` says that the server's owner asks it, for a guest's match.
        """
        had = self._held[spare][1] if spare in self._held else {}
        going: dict[Holding, Demand] = {}
        for kind, amount in _counted(guest, demand).items():
            if (wanted := amount - had.get(kind, 0)) <= 0:
                continue
            most = self._limits.of(kind, owner or guest is None)
            lacking = self.total[kind] + wanted - most - sum(d.get(kind, 0) for d in going.values())
            givers = self._givers(kind, None if owner else guest, wanted)
            while lacking > 0:
                if (giver := next(givers, None)) is None:
                    raise Refusal("limit", _SHORT[kind].format(most))
                if giver is not spare and giver not in going:
                    going[giver] = self._held[giver][1]
                    lacking -= going[giver][kind]
        for giver in going:
            giver.give_way()

    def note(self, holding: Holding, guest: Guest | None, demand: Demand) -> None:
        if holding in self._held:
            self.total.subtract(self._held[holding][1])
        self._held[holding] = guest, _counted(guest, demand)
        self.total.update(self._held[holding][1])

    def release(self, holding: Holding) -> None:
        if holding in self._held:
            self.total.subtract(self._held.pop(holding)[1])

    def settle(self) -> None:
        """For memory that has grown without asking."""
        givers = self._givers("guest_bytes", None, 0)
        while self.total["guest_bytes"] > self._limits.guest_bytes:
            next(givers).give_way()

    def _givers(self, kind: str, asker: Guest | None, wanted: int) -> Iterator[Holding]:
        """In the order in which they give way, while their guests hold more than the asker."""
        lots: dict[tuple[str, int], list[tuple[Holding, int]]] = {}
        by_guest: Counter[tuple[str, int]] = Counter()
        by_address: Counter[str] = Counter()
        for holding, (guest, demand) in self._held.items():
            if guest and (amount := demand.get(kind)):
                lots.setdefault(key := guest.key, []).append((holding, amount))
                by_guest[key] += amount
                by_address[guest.address] += amount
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
