"""The networks' one hidden layer, in integers, and the file that holds their weights.

All units lie in the lanes of one Python integer. So the layer costs a few additions and masks
where a loop would take a hundred steps, and every platform gets the same result. The first half of
the units add to the output and the second half take away from it: the size of each output weight
is folded into its unit.

The file's first line is a JSON object that says how it was made, and for which features.
The rest is the weights of the two layers, compressed with zlib.
"""

import functools
import json
import zlib
from importlib import resources
from typing import NamedTuple

import threex8 as tx
from threex8.bots._features import FEATURES, Vector

SCALE = 2048  # a weight of this size stands for 1
ZERO = 0x8080  # stored weights are unsigned, and small ones all have the same high byte

_BYTES = 3  # of a lane
_BITS = 8 * _BYTES
_LANE = (1 << _BITS) - 1
_MIDDLE = 1 << (_BITS - 1)


class Layer:
    """The weights of each feature, and the way from their sum to a score."""

    def __init__(self, units: int, weights: bytes) -> None:
        """``weights`` has the low bytes of all weights, feature by feature, then the high bytes."""
        count = len(weights) // 2
        size = _BYTES * units
        lanes = bytearray(_BYTES * count)
        lanes[0::_BYTES] = weights[:count]
        lanes[1::_BYTES] = weights[count:]
        ones = sum(1 << _BITS * unit for unit in range(units))
        zero = ZERO * ones
        self.vectors: list[Vector] = [
            int.from_bytes(lanes[start : start + size], "little") - zero
            for start in range(0, len(lanes), size)
        ]
        self._signs = _MIDDLE * ones
        self._half = _BITS * units // 2
        self._first_half = (1 << self._half) - 1

    def output(self, units: Vector) -> float:
        """The sum of the first half's positive units, less the second half's."""
        units += self._signs  # now a lane's top bit is set unless its unit is negative
        signs = units & self._signs
        active = units & (signs - (signs >> (_BITS - 1)))
        # As with casting out nines, the remainder is the sum of the lanes.
        total = ((active & self._first_half) - (active >> self._half) + _MIDDLE) % _LANE
        return (total - _MIDDLE) / SCALE


FILE = "network.bin"
FORMAT = "threex8 network 1"


class Layers(NamedTuple):
    """One layer scores the viewer, and a smaller one a player whose hand is partly hidden."""

    own: Layer
    public: Layer


@functools.cache
def fitted() -> Layers:
    """The weights that come with the library."""
    return loads(resources.files(__package__).joinpath(FILE).read_bytes())


def loads(data: bytes) -> Layers:
    """Read a file's bytes. One that is damaged, or of another format or size, is refused."""
    line, _, packed = data.partition(b"\n")
    try:
        header = json.loads(line)
        weights = zlib.decompress(packed)
        own, public = header["units"]
        stated = header["format"], header["scale"], len(weights)
        if stated != (FORMAT, SCALE, 2 * FEATURES * (own + public)):
            raise ValueError("the weights do not fit this code")
    except (ValueError, LookupError, TypeError, zlib.error) as error:
        raise tx.InvalidValueError(f"{FILE} is damaged: install threex8 again") from error
    split = 2 * FEATURES * own
    return Layers(Layer(own, weights[:split]), Layer(public, weights[split:]))
