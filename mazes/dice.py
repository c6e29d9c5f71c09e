"""Seeded choices. Only `Random.random` is used: Python keeps it the same in every version."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

Item = TypeVar("Item")


class Dice:
    def __init__(self, seed: int, purpose: str) -> None:
        self.random = Random(f"{seed}:{purpose}").random

    def below(self, count: int) -> int:
        return int(self.random() * count)

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self.random() * len(items))]

    def take(self, items: list[Item]) -> Item:
        """Removes any one item, in constant time, at the cost of the order."""
        index = int(self.random() * len(items))
        items[index], items[-1] = items[-1], items[index]
        return items.pop()

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        left = list(items)
        return [self.take(left) for _ in items]
