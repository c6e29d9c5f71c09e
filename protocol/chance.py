"""Seeded randomness. Only `Random.random` is used: Python keeps it the same in every version."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

from diamondmine.protocol.replies import Briefing

Item = TypeVar("Item")


def stream(seed: int, purpose: str) -> Random:
    """A stream of its own for each purpose, so that drawing for one never shifts another."""
    return Random(f"{seed}:{purpose}")


def stream_for(briefings: Iterable[Briefing]) -> Random:
    """A strategy's stream. It is not told the game's seed, so it goes by where its miners start."""
    return Random(" ".join(f"{b['x']},{b['y']},{b['facing']}" for b in briefings))


def below(chance: Random, count: int) -> int:
    return int(chance.random() * count)


def pick(chance: Random, items: Sequence[Item]) -> Item:
    return items[below(chance, len(items))]


def take(chance: Random, items: list[Item]) -> Item:
    """Removes any one item, in constant time, at the cost of the order."""
    index = below(chance, len(items))
    items[index], items[-1] = items[-1], items[index]
    return items.pop()


def shuffled(chance: Random, items: Sequence[Item]) -> list[Item]:
    left = list(items)
    return [take(chance, left) for _ in items]
