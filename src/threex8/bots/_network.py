"""A judge fitted by self-play: a network with one hidden layer, in integers.

All hidden units lie side by side in one Python integer, so the layer costs a few additions and
masks, and every platform gets the same result. The first half of the units add to the estimate
and the second half take away from it; the size of each output weight is folded into its unit.
``tests/benchmarks/fit_network.py`` writes the weights.
"""

import functools
import struct
import zlib
from collections.abc import Sequence
from importlib import resources

import threex8 as tx
from threex8.bots import _features
from threex8.bots._cards import Cards, Rows
from threex8.bots._features import DRAWING, FEATURES, GROWING, RIVAL, Features, Tables, as_tables
from threex8.bots._outlook import Outlook

UNITS = 64
SCALE = 2048  # a weight of this size stands for one turn
WEIGHTS = "network.bin"  # zlib of little-endian 16-bit weights, feature by feature

_LARGEST_HAND = 20  # self-play hardly ever shows the network a larger one
_BITS = 24  # for each unit
_HALF = _BITS * UNITS // 2
_SIGNS = sum(1 << (_BITS * unit + _BITS - 1) for unit in range(UNITS))
_FIRST_HALF, _UNIT, _MIDDLE = (1 << _HALF) - 1, (1 << _BITS) - 1, 1 << (_BITS - 1)


def knows(view: tx.View) -> bool:
    """Whether the game is near enough to those that the network was fitted on."""
    rules = view.rules
    return (
        (rules.colours, rules.cards_per_colour) == (_features.COLOURS, _features.COLOUR_SIZE)
        and rules.row_length == _features.LENGTH
        and rules.rows_to_win == rules.row_slots - 1 <= _features.MOST_NEEDED
        and len(view.hand) <= _LARGEST_HAND
    )


def pack_weights(weights: Sequence[int]) -> Tables:
    """Tables from the weights of all units, feature by feature."""
    vectors = []
    for start in range(0, FEATURES * UNITS, UNITS):
        vector = 0
        for weight in reversed(weights[start : start + UNITS]):
            vector = (vector << _BITS) + weight
        vectors.append(vector)
    return as_tables(vectors)


@functools.cache
def _fitted() -> Tables:
    data = zlib.decompress(resources.files("threex8.bots").joinpath(WEIGHTS).read_bytes())
    return pack_weights(struct.unpack(f"<{FEATURES * UNITS}h", data))


class Network:
    """Estimates the turns to a win, less the turns that its future blocks will cost the others."""

    def __init__(self, outlook: Outlook, tables: Tables | None = None) -> None:
        self.outlook = outlook
        self._total = Features(outlook, tables or _fitted()).total

    def turns(self, rows: Rows, hand: Cards, owed: int) -> float:
        """For a player who is about to draw ``owed`` cards from the pile."""
        return _output(self._total(rows, hand, owed, DRAWING))

    def turns_after_growing(self, rows: Rows, hand: Cards) -> float:
        """For a player who is about to choose a card from a new display."""
        return _output(self._total(rows, hand, 1, GROWING))

    def turns_of_rival(self, rows: Rows, known: Cards, unknown: int) -> float:
        """For another player, of whose hand only a part is known."""
        return _output(self._total(rows, known, unknown, RIVAL))


def _output(units: int) -> float:
    units += _SIGNS  # now a unit's top bit is set unless the unit is negative
    signs = units & _SIGNS
    active = units & (signs - (signs >> (_BITS - 1)))
    # As with casting out nines, the remainder is the sum of the units.
    total = ((active & _FIRST_HALF) - (active >> _HALF) + _MIDDLE) % _UNIT
    return (total - _MIDDLE) / SCALE
