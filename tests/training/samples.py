"""What the networks are trained on.

A *table* has all seats' features, and the chance of winning that each should get. A *pair* has two
positions of one player that are played on with the same luck, and how much better the first did.
Tables fix the chances. Pairs have far less noise, and teach the differences that choices rest on.
"""

import math
from typing import NamedTuple

import numpy as np
from training.simulation import WIDTH, jit, list_offer, list_position, list_seat


class Samples(NamedTuple):
    """A sample's positions are ``starts[n]`` up to ``starts[n + 1]`` in the first three arrays."""

    cells: np.ndarray
    is_own: np.ndarray
    targets: np.ndarray
    """For a pair: the first position's gain in chance, and the second one's chance."""
    is_pair: np.ndarray
    starts: np.ndarray
    count: np.ndarray


def new_samples(size):
    return Samples(
        cells=np.empty((size, WIDTH), np.int16),
        is_own=np.zeros(size, bool),
        targets=np.zeros(size, np.float32),
        is_pair=np.zeros(size, bool),
        starts=np.zeros(size + 1, np.int64),
        count=np.zeros(1, np.int64),
    )


@jit
def chance(cost):
    return 1 / (1 + math.exp(min(cost, 30.0)))


@jit
def add_sample(samples, size):
    """Make room for a sample, and return its first position's place."""
    first = samples.starts[samples.count[0]]
    samples.count[0] += 1
    samples.starts[samples.count[0]] = first + size
    return first


@jit
def add_table(samples, players, piles, viewer, mover):
    """Add a table, whose targets ``label_table`` sets once the game is over."""
    first = add_sample(samples, len(players))
    for seat in range(len(players)):
        cells, wait = samples.cells[first + seat], (seat - mover) % len(players)
        around, hand = list_seat(cells, players, piles, viewer, seat, wait)
        if not wait:
            list_offer(cells, around, players[seat], hand, piles.display)
        samples.is_own[first + seat] = seat == viewer
    return first


@jit
def label_table(samples, first, returns):
    """The viewer's chance is its own return, and the others share the rest by theirs."""
    rest, total = 1.0, 0.0
    for seat, value in enumerate(returns):
        if samples.is_own[first + seat]:
            rest -= value
        else:
            total += max(value, 1e-3)
    for seat, value in enumerate(returns):
        is_own = samples.is_own[first + seat]
        samples.targets[first + seat] = value if is_own else rest * max(value, 1e-3) / total


@jit
def add_pair(samples, gain, second_chance):
    """Add a pair, whose features the caller lists."""
    samples.is_pair[samples.count[0]] = True
    first = add_sample(samples, 2)
    samples.targets[first], samples.targets[first + 1] = gain, second_chance
    return first


@jit
def add_own_pair(samples, around, plans, growing, gain, second_chance):
    """Add a pair of the mover's positions. Only the first can be one of growing the hand."""
    first = add_pair(samples, gain, second_chance)
    for place, plan in enumerate(plans):
        cells, grows = samples.cells[first + place], growing and not place
        list_position(cells, around, plan.rows, plan.needed, plan.hand, plan.owed, grows)
        samples.is_own[first + place] = True
    return first
