"""A small neural network in numpy, for learn.py: what a miner knows in, its preferences out."""

from itertools import pairwise
from math import prod
from pathlib import Path

import learn_routes
import numpy as np
from learn_routes import Array

from diamondmine.arena.envs.mine_v0 import MEMORY_FIELDS, TEAM_MAP_SHAPE, Action

# It reads the fields and the middle 7x7 cells of the map, in half the time that all would take.
_FIELDS = len(MEMORY_FIELDS)
_MAP = _FIELDS + np.arange(prod(TEAM_MAP_SHAPE)).reshape(TEAM_MAP_SHAPE)
_READ = np.concatenate([np.arange(_FIELDS), _MAP[:, 2:-2, 2:-2].ravel()])
# The last output is the reward that it expects from here on.
SIZES = len(_READ) + learn_routes.SIZE, 128, 64, len(Action) + 1


def inputs_of(seen: Array, ways: Array) -> Array:
    """The network's inputs, from team observations and what `Routes` made of them."""
    # The ways are few among many inputs, and are learnt sooner if they are larger.
    return np.hstack([seen.take(_READ, axis=1), 3 * ways])


class Network:
    def __init__(self, parameters: list[Array]) -> None:
        """Each layer's weights, and then its biases."""
        self.parameters = parameters

    @classmethod
    def untrained(cls, chance: np.random.Generator) -> "Network":
        parameters = []
        for inputs, outputs in pairwise(SIZES):
            spread = 0.01 if outputs == SIZES[-1] else (2 / inputs) ** 0.5
            parameters += chance.normal(0, spread, (inputs, outputs)), np.zeros(outputs)
        return cls([each.astype(np.float32) for each in parameters])

    @classmethod
    def load(cls, path: Path) -> "Network":
        with np.load(path) as file:
            first, *others = file.values()
        # Weights that were trained without mates and routes pay them no heed.
        return cls([np.pad(first, [(0, SIZES[0] - len(first)), (0, 0)]), *others])

    def save(self, path: Path) -> None:
        np.savez(path, *self.parameters)

    def __call__(self, inputs: Array, masks: Array) -> tuple[Array, Array]:
        """For each row, the probability of each action, and the reward expected."""
        self._layers = [inputs]
        for weights, biases in zip(self.parameters[:-2:2], self.parameters[1::2], strict=False):
            layer = self._layers[-1] @ weights
            layer += biases
            self._layers.append(np.maximum(layer, 0, out=layer))
        outputs = self._layers[-1] @ self.parameters[-2] + self.parameters[-1]
        preferences = np.where(masks, outputs[:, :-1], -np.inf)
        preferences -= preferences.max(axis=1, keepdims=True)
        # Numbers that are nearer to zero than this are very slow to work with.
        odds = np.exp(preferences.clip(-30)) * masks
        return odds / odds.sum(axis=1, keepdims=True), outputs[:, -1]

    def gradients(self, slope: Array) -> list[Array]:
        """Of the parameters, given that of the last call's outputs."""
        gradients: list[Array] = []
        for depth, layer in reversed(list(enumerate(self._layers))):
            gradients[:0] = layer.T @ slope, slope.sum(axis=0)
            if depth:
                slope = slope @ self.parameters[2 * depth].T
                slope *= layer > 0
        return gradients


class Adam:
    def __init__(self, parameters: list[Array]) -> None:
        self._parts = [(each, np.zeros_like(each), np.zeros_like(each)) for each in parameters]
        self._steps = 0

    def climb(self, gradients: list[Array], rate: float) -> None:
        self._steps += 1
        rate *= (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for (parameter, mean, square), gradient in zip(self._parts, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            parameter += rate * mean / (np.sqrt(square) + 1e-8)


def sample(odds: Array, chance: np.random.Generator) -> Array:
    """An action for each row, drawn by its probabilities."""
    return np.asarray((odds / chance.exponential(size=odds.shape)).argmax(axis=1))
