"""A network's one hidden layer, in integers.

All units lie in the lanes of one Python integer. So the layer costs a few additions and masks
where a loop would take a hundred steps, and every platform gets the same result. The first half of
the units add to the output and the second half take away from it: the size of each output weight
is folded into its unit.
"""

from threex8._evaluation.features import Vector

SCALE = 2048  # a weight of this size stands for 1
ZERO = 0x8080  # stored weights are unsigned, and small ones all have the same high byte

_BYTES = 3  # of a lane
_BITS = 8 * _BYTES
_LANE, _MIDDLE = (1 << _BITS) - 1, 1 << (_BITS - 1)


class Layer:
    """The weights of each feature, and the way from their sum to a score."""

    def __init__(self, units: int, weights: bytes) -> None:
        """``weights`` has the low bytes of all weights, feature by feature, then the high bytes."""
        count, size = len(weights) // 2, _BYTES * units
        lanes = bytearray(_BYTES * count)
        lanes[0::_BYTES], lanes[1::_BYTES] = weights[:count], weights[count:]
        ones = sum(1 << _BITS * unit for unit in range(units))
        zero = ZERO * ones
        self.vectors: list[Vector] = [
            int.from_bytes(lanes[start : start + size], "little") - zero
            for start in range(0, len(lanes), size)
        ]
        self._signs, self._half = _MIDDLE * ones, _BITS * units // 2
        self._first_half = (1 << self._half) - 1

    def output(self, units: Vector) -> float:
        """The sum of the first half's positive units, less the second half's."""
        units += self._signs  # now a lane's top bit is set unless its unit is negative
        signs = units & self._signs
        active = units & (signs - (signs >> (_BITS - 1)))
        # As with casting out nines, the remainder is the sum of the lanes.
        total = ((active & self._first_half) - (active >> self._half) + _MIDDLE) % _LANE
        return (total - _MIDDLE) / SCALE
