"""Who meets whom. It follows from the names alone, and from the number of the round."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import permutations

from diamondmine.protocol.chance import below, shuffled, stream

# How many swaps are tried for each entrant in a round.
_TRIES = 60


def rounds(names: Iterable[str], heat_size: int) -> Iterator[list[list[str]]]:
    """The heats of one round after another, for ever. Their sizes differ by one at most."""
    everyone, dice = sorted(names), stream(0, "heats")
    count = -(-len(everyone) // heat_size)
    met = Counter[tuple[str, str]]()

    def staleness(name: str, heat: list[str], without: str) -> int:
        return sum(met[name, other] ** 2 for other in heat if other != without)

    while True:
        order = shuffled(dice, everyone)
        heats = [order[first::count] for first in range(count)]
        for _ in range(_TRIES * len(everyone) if count > 1 else 0):
            one, other = heats[below(dice, count)], heats[below(dice, count)]
            i, j = below(dice, len(one)), below(dice, len(other))
            a, b = one[i], other[j]
            now = staleness(a, one, a) + staleness(b, other, b)
            if one is not other and staleness(b, one, a) + staleness(a, other, b) <= now:
                one[i], other[j] = b, a
        for heat in heats:
            met.update(permutations(heat, 2))
        yield heats
