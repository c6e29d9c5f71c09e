"""The guests who ask again and again for room that the server lacks. Each gets it in its turn."""

from collections import Counter
from dataclasses import dataclass

from diamondmine.protocol.errors import Refusal
from diamondmine.server.matches.shares import Demand, Guest, Shares

# Whoever has not asked again for so long loses the place.
LAPSE_SECONDS = 10
# An address may be a whole class, so its games in play give way only to one who has waited so long.
PATIENCE_SECONDS = 60


class NoRoomYet(Refusal):
    """A `limit` that will pass, with the asker's place among those who wait."""

    def __init__(self, place: int) -> None:
        super().__init__("limit", f"The server is full. You are number {place} in the queue.")
        self.place = place

    def reply(self) -> dict[str, object]:
        return super().reply() | {"place": self.place}


@dataclass
class _Waiter:
    demand: Demand
    since: float
    asked_at: float


class Turns:
    def __init__(self, shares: Shares) -> None:
        self._shares = shares
        self._waiting: dict[Guest, _Waiter] = {}

    def make_room(self, guest: Guest | None, demand: Demand, now: float) -> None:
        """Makes room for `demand`, after that of all who are ahead. Raises Refusal."""
        if guest is None or not self._shares.could_fit(guest, demand):
            return self._shares.make_room(guest, demand)
        self._waiting = {
            one: waiter
            for one, waiter in self._waiting.items()
            if not one.gone and now - waiter.asked_at <= LAPSE_SECONDS
        }
        since = self._waiting[guest].since if guest in self._waiting else now
        self._waiting[guest] = _Waiter(demand, since, now)
        ahead = self._ahead_of(guest)
        if self._made_room(guest, ahead, is_patient=now - since < PATIENCE_SECONDS):
            del self._waiting[guest]
            return
        if self._shares.holds_any(guest):
            # Or a greedy guest would always be next.
            del self._waiting[guest]
        raise NoRoomYet(len(ahead) + 1)

    def _made_room(self, guest: Guest, ahead: list[Guest], is_patient: bool) -> bool:
        demands = [self._waiting[one].demand for one in (*ahead, guest)]
        # It need not wait for what only the others lack.
        kinds = [kind for kind, amount in demands[-1].items() if amount]
        demand = {kind: sum(one.get(kind, 0) for one in demands) for kind in kinds}
        try:
            self._shares.make_room(guest, demand, spare_classes=is_patient)
        except Refusal:
            return False
        return True

    def _ahead_of(self, guest: Guest) -> list[Guest]:
        """Addresses take turns, so that one with many connections cannot fill the queue."""
        counted: Counter[str] = Counter()
        rounds = {}
        for one in self._waiting:
            counted[one.address] += 1
            rounds[one] = counted[one.address]
        order = sorted(rounds, key=rounds.__getitem__)
        return order[: order.index(guest)]
