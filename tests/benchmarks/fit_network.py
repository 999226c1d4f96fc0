"""Fit SearchBot's network by self-play, and write its weights.

    python tests/benchmarks/fit_network.py src/threex8/bots/network.bin

The network first copies HeuristicBot's formula, and then learns by temporal differences how many
turns a position is from a win. Each round plays a few games with the weights so far, and trains on
the latest third of all positions. Deals come from seeds of 2**64 and up, which no measurement uses.
It needs NumPy and SciPy, and about 50 minutes of one core.
"""

import argparse
import functools
import math
import zlib
from pathlib import Path

import numpy as np
from scipy import sparse
from self_play import formula_samples, network_samples

from threex8.bots._features import FEATURES, SHAPES
from threex8.bots._network import SCALE, UNITS, pack_weights

FIRST_SEED = 2**64
ROUND, FORMULA_ROUNDS = 100, 2  # games in a round, and rounds that copy the formula
MEMORY, WIDTH = 1_500_000, 112  # the most samples, and the most features of one
RATE, BATCH, PASSES = 1.5e-3, 1024, 26
SIGNS = np.repeat(np.float32([1, -1]), UNITS // 2)


def smoothed(weights):
    """Blur each table along each of its indices, so that a sample also teaches its neighbours."""
    result, start = np.empty_like(weights), 0
    for shape in SHAPES.values():
        end = start + math.prod(shape)
        table = weights[start:end]
        for axis, size in enumerate(shape):
            table = blur(size) @ table.reshape(math.prod(shape[:axis]), size, -1)
        result[start:end], start = table.reshape(-1, UNITS), end
    return result


@functools.cache
def blur(size):
    distance = np.subtract.outer(range(size), range(size)) / max(1, size / 7)
    kernel = 0.6 * np.eye(size) + np.exp(-(distance**2) / 2) + 0.15
    return np.float32(kernel / np.sqrt((kernel**2).sum(axis=1).mean()))


class Learner:
    """The weights, the latest samples, and Adam. Play uses a running average of the weights."""

    def __init__(self):
        self.rng = np.random.default_rng(0)
        self.weights = self.rng.normal(0, 0.01, (FEATURES, UNITS)).astype(np.float32)
        self.weights[:, :4] += 0.03  # units that start, and mostly stay, linear
        self.average = self.weights.copy()
        self.first, self.second = np.zeros_like(self.weights), np.zeros_like(self.weights)
        self.features = np.full((MEMORY, WIDTH), -1, np.int16)
        self.targets = np.zeros(MEMORY, np.float32)
        self.seen = self.steps = 0

    def remember(self, samples):
        for features, target in samples:
            place = self.seen % MEMORY
            self.features[place] = -1
            self.features[place, : len(features)] = features[:WIDTH]
            self.targets[place] = target
            self.seen += 1

    def train(self, steps, rate):
        """Return the root mean square error, in turns."""
        window, loss = min(self.seen, MEMORY, 10_000 + self.seen // 3), 0.0
        for _ in range(steps):
            places = (self.seen - 1 - self.rng.integers(window, size=BATCH)) % MEMORY
            features = self.features[places]
            used = features >= 0
            starts = np.concatenate([[0], np.cumsum(used.sum(axis=1))])
            ones = np.ones(starts[-1], np.float32)
            inputs = sparse.csr_array((ones, features[used], starts), shape=(BATCH, FEATURES))
            hidden = inputs @ self.weights
            errors = np.maximum(hidden, 0) @ SIGNS - self.targets[places]
            loss += float(errors @ errors) / BATCH / steps
            gradient = inputs.T @ (np.clip(errors, -2, 2)[:, None] / BATCH * SIGNS * (hidden > 0))
            gradient = smoothed(gradient)
            self.steps += 1
            self.first += 0.1 * (gradient - self.first)
            self.second += max(0.002, 1 / self.steps) * (gradient * gradient - self.second)
            self.weights -= rate * (
                smoothed(self.first / (np.sqrt(self.second) + 1e-3)) + 0.03 * self.weights
            )
            self.average += max(0.004, 10 / (self.steps + 9)) * (self.weights - self.average)
        return loss**0.5

    def rounded(self):
        return np.rint(self.average * SCALE).astype("<i2").ravel()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("output", type=Path)
    parser.add_argument("--games", type=int, default=45_000)
    arguments = parser.parse_args()
    learner, rounds = Learner(), arguments.games // ROUND
    for number in range(rounds):
        if number == FORMULA_ROUNDS:
            learner.seen = 0  # forget the formula's samples
        tables = pack_weights(learner.rounded().tolist())
        before, length = learner.seen, 0.0
        for seed in range(FIRST_SEED + number * ROUND, FIRST_SEED + (number + 1) * ROUND):
            copying = number < FORMULA_ROUNDS
            samples, turns = formula_samples(seed) if copying else network_samples(seed, tables)
            learner.remember(samples)
            length += turns / ROUND
        rate = RATE * (0.1 + 0.9 * (1 - number / rounds))
        error = learner.train(PASSES * (learner.seen - before) // BATCH, rate)
        arguments.output.write_bytes(zlib.compress(learner.rounded().tobytes(), 9))
        print(
            f"{(number + 1) * ROUND} games: {length:.2f} turns each, error {error:.3f}", flush=True
        )


if __name__ == "__main__":
    main()
