"""Gradient descent on the two networks."""

import functools
import math

import numpy as np
from numba import njit
from training.simulation import score

from threex8.bots import _features as features

BATCH = 4096
PAIR_WEIGHT = 7.0  # against a table's, as pairs have less noise


@njit(fastmath=True, error_model="numpy", nogil=True)
def add_gradients(samples, picks, weights, gradients, pair_weight):
    """Add the picked samples' cross-entropy gradients. Return the pairs' mean squared error."""
    units = np.empty((4, weights[0].shape[1]), np.float32)
    odds, loss, pairs = np.empty(4), 0.0, 0
    for pick in picks:
        first, size = samples.starts[pick], samples.starts[pick + 1] - samples.starts[pick]
        total = 0.0
        for place in range(size):
            which = 0 if samples.is_own[first + place] else 1
            odds[place] = math.exp(
                score(weights[which], samples.cells[first + place], units[place])
            )
            total += odds[place]
        for place in range(size):
            if samples.is_pair[pick]:
                gain, base = samples.targets[first], samples.targets[first + 1]
                error = base * odds[0] / (base * odds[0] + (1 - base) * odds[1]) - base - gain
                loss, pairs = loss + error * error, pairs + 1
                error *= -pair_weight if place else pair_weight
            else:
                error = odds[place] / total - samples.targets[first + place]
            gradient = gradients[0 if samples.is_own[first + place] else 1]
            add_gradient(gradient, samples.cells[first + place], units[place], error / len(picks))
    return loss / max(pairs, 1)


@njit(fastmath=True, error_model="numpy", _nrt=False)
def add_gradient(gradient, cells, units, error):
    size, step = gradient.shape[1], np.float32(error)
    for unit in range(size):
        units[unit] = (step if unit < size // 2 else -step) * (units[unit] > 0)
    for index in range(1, cells[0] + 1):
        row = gradient[cells[index]]
        for unit in range(size):
            row[unit] += units[unit]


@njit(fastmath=True, error_model="numpy", nogil=True)
def adam(gradient, first, second, pace):
    """Update the moments, and replace the gradient by the step."""
    for index in range(len(gradient)):
        slope = gradient[index]
        first[index] += np.float32(0.1) * (slope - first[index])
        second[index] += pace * (slope * slope + np.float32(1e-20) - second[index])
        gradient[index] = first[index] / (np.sqrt(second[index]) + np.float32(5e-5))


@njit(fastmath=True, error_model="numpy", nogil=True)
def descend(weights, average, step, rate, pace):
    for index in range(len(weights)):
        weights[index] -= rate * (step[index] + np.float32(0.03) * weights[index])
        average[index] += pace * (weights[index] - average[index])


@functools.cache
def blur(size):
    distance = np.subtract.outer(range(size), range(size)) / max(1, size / 7)
    kernel = 0.6 * np.eye(size) + np.exp(-(distance**2) / 2) + 0.15
    return np.float32(kernel / np.sqrt((kernel**2).sum(axis=1).mean()))


def smooth(weights):
    """Blur each table along each of its indices, so that a sample also teaches its neighbours."""
    start = 0
    for shape in features.SHAPES:
        end = start + math.prod(shape)
        table = weights[start:end]
        for axis, size in enumerate(shape):
            table = blur(size) @ table.reshape(math.prod(shape[:axis]), size, -1)
        weights[start:end], start = table.reshape(end - start, -1), end


def first_weights(rng, units):
    """Small random weights, and one unit with enough of an idea that games come to an end."""
    weights = rng.normal(0, 0.004, (features.FEATURES, units)).astype(np.float32)
    work, half_size = np.indices(np.shape(features.WORK))
    weights[features.WORK, 0] = 10 - 0.6 * work / (1.6 + 0.2 * np.minimum(half_size, 4))
    weights[features.GROUP, 0] = 0.13 * np.arange(5)
    length, _, height = np.indices(np.shape(features.HEIGHT))
    weights[features.HEIGHT, 0] = -0.04 * np.maximum(height - 2.75 * length, 0)
    return weights


class Network:
    """Weights, their running average, which is what plays, and Adam's moments."""

    def __init__(self, rng, units):
        self.weights = first_weights(rng, units)
        self.average = self.weights.copy()
        self.gradient, self.first, self.second = np.zeros((3, *self.weights.shape), np.float32)
        self.steps = 0

    def step(self, rate):
        self.steps += 1
        smooth(self.gradient)
        pace = np.float32(max(0.002, 1 / self.steps))
        adam(self.gradient.ravel(), self.first.ravel(), self.second.ravel(), pace)
        smooth(self.gradient)
        pace = np.float32(max(0.004, 10 / (self.steps + 9)))
        flat = self.weights.ravel(), self.average.ravel(), self.gradient.ravel()
        descend(*flat, np.float32(rate), pace)
        self.gradient.fill(0)


def train(networks, rounds, steps, rate, rng):
    """Take steps on the samples of these rounds. Return the pairs' root mean square error."""
    weights = tuple(network.weights for network in networks)
    gradients = tuple(network.gradient for network in networks)
    loss = 0.0
    for _ in range(steps):
        samples = rounds[rng.integers(len(rounds))]
        picks = np.sort(rng.integers(samples.count[0], size=BATCH))
        loss += add_gradients(samples, picks, weights, gradients, PAIR_WEIGHT) / steps
        for network in networks:
            network.step(rate)
    return math.sqrt(loss)
