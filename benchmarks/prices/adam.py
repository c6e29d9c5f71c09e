"""Adam, the usual way to follow a noisy gradient."""

import numpy as np


class Adam:
    def __init__(self, weights: list[np.ndarray]) -> None:
        self._weights = weights
        self._means = [np.zeros_like(each) for each in weights]
        self._squares = [np.zeros_like(each) for each in weights]
        self.steps = 0

    def descend(self, slopes: list[np.ndarray], rate: float) -> None:
        """Changes the weights in place."""
        self.steps += 1
        parts = zip(self._weights, slopes, self._means, self._squares, strict=True)
        for weights, slope, mean, square in parts:
            mean += 0.1 * (slope - mean)
            square += max(0.005, 1 / self.steps) * (slope**2 - square)
            weights -= rate * mean / (square**0.5 + 1e-8)
