"""Seeded randomness. Only `Random.random` is used: Python keeps it the same in every version."""

from random import Random

from diamondmine.protocol import MAX_SEED


def stream(seed: int, purpose: str) -> Random:
    """A stream of its own for each purpose, so that drawing for one never shifts another."""
    return Random(f"{seed}:{purpose}")


def below(chance: Random, count: int) -> int:
    return int(chance.random() * count)


def next_seed(seed: int) -> int:
    """The seed of the round after the one with this seed."""
    return below(stream(seed, "next round"), MAX_SEED + 1)
