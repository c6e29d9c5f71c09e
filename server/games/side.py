"""The miners who share a shelf and stand in each other's way."""

from dataclasses import dataclass, field
from random import Random

from diamondmine.server.games.store import Store


@dataclass(slots=True, eq=False)
class Side:
    """In the classic game that is everyone. Under fair play each team is one."""

    store: Store
    # Decides who of them acts first within a tick.
    order: Random
    # The cells that they stand on. The store has room for all, and is never among them.
    occupied: set[int] = field(default_factory=set)
