"""The series of rounds that one seed fixes."""

from diamondmine.protocol import MAX_SEED
from diamondmine.protocol.chance import below, stream


def next_seed(seed: int) -> int:
    """The seed of the round after the one with this seed."""
    return below(stream(seed, "next round"), MAX_SEED + 1)
