"""Learns how much pay a team has still to come, and so how well each stretch of a game went."""

from collections import deque

import numpy as np

from benchmarks.prices.adam import Adam
from benchmarks.prices.truth import Moments

UNITS = 96
# How much of the next moment's surprise counts for this one: for a choice, and for the critic.
CHOICE_LAMBDA = 0.9
CRITIC_LAMBDA = 0.93
# It learns from some of the moments of so many of the latest games.
MEMORY = 3000
KEPT_SHARE = 0.25
BATCH = 256
RATE = 0.0015


class Critic:
    """Each miner's row gives the share of each of its stakes that the team will get."""

    def __init__(self, inputs: int, chance: np.random.Generator) -> None:
        self._chance = chance
        shapes = (inputs, UNITS), (UNITS, UNITS // 2), (UNITS // 2, 3)
        layers = [chance.normal(0, shape[0] ** -0.5, shape).astype(np.float32) for shape in shapes]
        biases = [np.zeros(width, np.float32) for _, width in shapes]
        self._weights = [*layers, *biases]
        self._adam = Adam(self._weights)
        self._memory: deque[Moments] = deque(maxlen=MEMORY)

    def advantages(self, moments: Moments) -> np.ndarray:
        """Returns how much better than expected things went after each moment, and notes it."""
        values, *_ = self._forward(moments)
        surprises = moments.earned + np.append(values[1:], 0) - values
        to_come = moments._replace(earned=values + _ahead(surprises, CRITIC_LAMBDA))
        kept = np.flatnonzero(self._chance.random(len(values)) < KEPT_SHARE)
        self._memory.append(_some(to_come, kept))
        return _ahead(surprises, CHOICE_LAMBDA)

    def learn(self, batches: int, pace: float) -> None:
        known = Moments(*map(np.concatenate, zip(*self._memory, strict=True)))
        for _ in range(batches):
            batch = _some(known, self._chance.integers(len(known.counts), size=BATCH))
            self._adam.descend(self._slopes(batch), RATE * pace)

    def _forward(self, moments: Moments) -> tuple[np.ndarray, list[np.ndarray], np.ndarray]:
        """Returns each moment's value, what went into each layer, and each row's shares."""
        first, second, last, first_bias, second_bias, last_bias = self._weights
        inputs = 2 * moments.inputs - 1
        lower = np.maximum(inputs @ first + first_bias, 0)
        upper = np.maximum(lower @ second + second_bias, 0)
        shares = upper @ last + last_bias
        # The first is the odds that the miner gets out.
        shares[:, 0] = (1 + np.tanh(shares[:, 0])) / 2
        shares[:, 1:] /= 4
        starts = moments.counts.cumsum() - moments.counts
        values = np.add.reduceat((shares * moments.stakes).sum(1), starts)
        return values, [inputs, lower, upper], shares

    def _slopes(self, batch: Moments) -> list[np.ndarray]:
        """Returns the gradient of the squared error. Here `earned` is all the pay to come."""
        values, layers, shares = self._forward(batch)
        slope = np.float32(values - batch.earned).repeat(batch.counts)[:, None] * batch.stakes
        slope[:, 0] *= 2 * shares[:, 0] * (1 - shares[:, 0])
        slope[:, 1:] /= 4
        by_layer, by_bias = [], []
        for inputs, weights in zip(layers[::-1], self._weights[2::-1], strict=True):
            by_layer.insert(0, inputs.T @ slope)
            by_bias.insert(0, slope.sum(0))
            if inputs is not layers[0]:
                slope = slope @ weights.T * (inputs > 0)
        return [*by_layer, *by_bias]


def _some(moments: Moments, indexes: np.ndarray) -> Moments:
    sizes = moments.counts[indexes]
    ends = moments.counts.cumsum()[indexes]
    rows = (ends - sizes.cumsum()).repeat(sizes) + np.arange(sizes.sum())
    return Moments(moments.inputs[rows], moments.stakes[rows], sizes, moments.earned[indexes])


def _ahead(surprises: np.ndarray, fading: float) -> np.ndarray:
    """Returns each surprise plus those after it, which count for less and less."""
    totals, total = [], 0.0
    for surprise in surprises[::-1].tolist():
        total = surprise + fading * total
        totals.append(total)
    return np.array(totals[::-1])
