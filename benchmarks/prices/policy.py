"""The crew's network in numpy, to find its gradient. The crew itself plays with prices.py."""

import numpy as np

from benchmarks.prices.adam import Adam
from benchmarks.prices.trainee import TEMPERATURE, Choices
from diamondmine.client.bots.crew.prices import FILE_SCALE, REACHES, UNITS, Weights

RATE = 0.0007
# A unit's sum must fit in its top byte, so one that is beyond this is pulled back.
WIDEST = 12
# Each step pulls the weights so far back towards where they began, for each unit of the rate.
DECAY = 0.05
# The weights that are shipped are a running mean, which has less noise. It is over about one in so
# many of the steps so far.
SETTLING = 8

_SIGNS = np.float32([1, -1]).repeat(UNITS // 2)


class Policy:
    """It learns on inputs whose mean is 0 and whose spread is about 1, as they are in `sample`."""

    def __init__(self, sample: Choices, chance: np.random.Generator) -> None:
        inputs = _inputs(sample)
        self._means = [each.mean(0) for each in inputs]
        self._spreads = [each.std(0) + 0.05 for each in inputs]
        # The two halves begin alike, so that every correction is 0.
        shapes = [(each.shape[1], UNITS // 2) for each in inputs] + [(1, UNITS // 2)]
        self._first = [np.tile(np.float32(chance.normal(0, 0.12, shape)), 2) for shape in shapes]
        self._weights = [each.copy() for each in self._first]
        self._settled = [each.copy() for each in self._first]
        self._adam = Adam(self._weights)

    def learn(self, choices: Choices, advantages: np.ndarray, pace: float) -> None:
        """Takes one step towards the choices whose advantage is positive."""
        shared, own, sums = self._sums(choices)
        counts = choices.counts
        starts = counts.cumsum() - counts
        prices = choices.prices + np.maximum(sums, 0) @ _SIGNS
        odds = np.exp((np.minimum.reduceat(prices, starts).repeat(counts) - prices) / TEMPERATURE)
        odds /= np.add.reduceat(odds, starts).repeat(counts)
        by_price = np.float32(advantages).repeat(counts) * (choices.taken - odds)
        by_sum = by_price[:, None] * _SIGNS * (sums > 0)
        by_sum += 0.005 * (sums - np.clip(sums, -WIDEST, WIDEST))
        by_choice = np.add.reduceat(by_sum, starts)
        slopes = [shared.T @ by_choice, own.T @ by_sum, by_choice.sum(0, keepdims=True)]
        self._adam.descend(slopes, RATE * pace)
        for weights, first, settled in zip(self._weights, self._first, self._settled, strict=True):
            weights += RATE * pace * DECAY * (first - weights)
            settled += (weights - settled) / (1 + self._adam.steps / SETTLING)

    def corrections(self, choices: Choices) -> np.ndarray:
        *_, sums = self._sums(choices)
        return np.maximum(sums, 0) @ _SIGNS

    def weights(self, names: dict[str, list[str]], settled: bool) -> Weights:
        """Returns them as the crew reads them, for inputs as they come."""
        *layers, bias = self._settled if settled else self._weights
        rows = np.vstack(layers) / np.concatenate(self._spreads)[:, None]
        # The first fact is "bias", which is always 1.
        rows[0] += (1 + REACHES[0]) * (bias[0] - np.concatenate(self._means) @ rows)
        by_fact = iter(np.rint(FILE_SCALE * rows).astype(int).reshape(-1, len(REACHES), UNITS))
        return {group: {name: next(by_fact).tolist() for name in names[group]} for group in names}

    def _sums(self, choices: Choices) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Returns the inputs of each choice and of each offer, and each offer's hidden units."""
        parts = zip(_inputs(choices), self._means, self._spreads, strict=True)
        shared, own = ((inputs - mean) / spread for inputs, mean, spread in parts)
        for_shared, for_own, bias = self._weights
        sums = (shared @ for_shared + bias).repeat(choices.counts, axis=0) + own @ for_own
        return shared, own, sums


def _inputs(choices: Choices) -> list[np.ndarray]:
    tables = []
    for facts in choices.shared, choices.own:
        values = np.float32(facts)[:, :, None]
        tables.append((values / (abs(values) + np.float32(REACHES))).reshape(len(facts), -1))
    return tables
