"""Who meets whom, and when. It knows no connections and no clock."""

from collections import Counter, deque
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Literal

# What speaks for or against a rival, in points of rating. The wait grows until it outweighs any
# gap, so the best and the worst play as often as the rest.
_MET_LATELY, _WHIM, _SECOND_WAITED = 100, 100, 10
_RIVALS_REMEMBERED = 12
# In a busy queue one heat in so many keeps a seat for the house, or its marks would go stale.
_HOUSE_EVERY = 8
# In fills: how long a group waits for another heat to end. Without it, a small class falls into
# groups that are never free at the same moment, and so never meet.
_PATIENCE = 7

# The entrants who are not in the queue. Those who are returning have only just finished a heat.
Others = Literal["none", "playing", "returning"]


@dataclass
class Ticket:
    """A place in the queue. `guest` is whose machine it came from."""

    entrant: int
    since: float
    guest: Hashable = None
    # Whether the class's marker stands in for the entrant.
    is_kept: bool = False


class Matchmaker:
    def __init__(self, heat_size: int, fill_seconds: float, house: Sequence[int], chance: Random):
        self._size = heat_size
        self._fill_seconds = fill_seconds
        self._house = house
        self._chance = chance
        self._rivals: dict[int, deque[int]] = {}
        self._last_heat: dict[int, int] = {}
        self._heats = 0

    def seconds_to_wait(self, waiting: Sequence[Ticket], others: Others, now: float) -> float:
        """Until the next heat is due. While there are others, it is worth waiting for a choice."""
        if len(waiting) >= self._size * (1 if others == "none" else 2):
            return 0
        last = {self._last_heat.get(ticket.entrant) for ticket in waiting}
        is_rematch = len(waiting) > 1 and len(last) == 1 and None not in last
        is_patient = others == "returning" or (others == "playing" and is_rematch)
        patience = self._fill_seconds * (_PATIENCE if is_patient else 1)
        return max(min(ticket.since for ticket in waiting) + patience - now, 0)

    def pick(
        self,
        waiting: Sequence[Ticket],
        playing: Iterable[Ticket],
        ratings: Mapping[int, float],
        now: float,
    ) -> list[int]:
        """The entrants and house teams of one heat.

        It is made for whoever has waited longest, of the guests who have least in play.
        """
        held = Counter(ticket.guest for ticket in playing)
        first = min(waiting, key=lambda ticket: (held[ticket.guest], ticket.since))
        heat = [first.entrant]
        self._heats += 1
        is_busy = len(waiting) > self._size
        house_seat = is_busy and bool(self._house) and self._heats % _HOUSE_EVERY == 0
        waits = {t.entrant: now - t.since for t in waiting if t is not first}
        self._add(heat, waits, self._size - house_seat, ratings)
        heat += self._nearest_house(heat, ratings)[: self._size - len(heat)]
        for one in heat:
            self._last_heat[one] = self._heats
            rivals = self._rivals.setdefault(one, deque(maxlen=_RIVALS_REMEMBERED))
            rivals.extend(other for other in heat if other != one)
        self._chance.shuffle(heat)
        return heat

    def substitute(self, heat: Sequence[int], ratings: Mapping[int, float]) -> int | None:
        """A house team for a place that has come free, if one is left."""
        return next(iter(self._nearest_house(heat, ratings)), None)

    def forget(self, entrant: int) -> None:
        self._rivals.pop(entrant, None)
        self._last_heat.pop(entrant, None)

    def _nearest_house(self, heat: Sequence[int], ratings: Mapping[int, float]) -> list[int]:
        """The house teams that are not in it, by how near they are to its entrants."""
        own = [ratings[one] for one in heat if one in ratings and one not in self._house]
        mean = sum(own) / len(own) if own else 0
        free = (one for one in self._house if one not in heat)
        return sorted(free, key=lambda one: abs(ratings[one] - mean))

    def _add(
        self, heat: list[int], waits: dict[int, float], size: int, ratings: Mapping[int, float]
    ) -> None:
        def cost(rival: int) -> float:
            met = sum(self._rivals[one].count(rival) for one in heat if one in self._rivals)
            gap = abs(ratings[rival] - ratings[heat[0]])
            whim = self._chance.random()
            return gap + _MET_LATELY * met + _WHIM * whim - _SECOND_WAITED * waits[rival]

        while waits and len(heat) < size:
            heat.append(min(waits, key=cost))
            del waits[heat[-1]]
