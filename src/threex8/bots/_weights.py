"""The networks' one hidden layer, in integers, and the file that holds their weights.

All units lie in the lanes of one Python integer. So the layer costs a few additions and masks
where a loop would take a hundred steps, and every platform gets the same result. The first half of
the units add to the output and the second half take away from it: the size of each output weight
is folded into its unit.

The file's first line is a JSON object that says how it was made, and for which features.
The rest is the weights of the two layers, compressed with zlib.
"""

import functools
import hashlib
import json
import random
import zlib
from importlib import resources
from typing import NamedTuple

import threex8 as tx
from threex8.bots._bitboards import Cards, Row, pack
from threex8.bots._features import FEATURES, SHAPES, Features, Surroundings, Vector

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


FILE, FORMAT = "network.bin", "threex8 network 1"


class Layers(NamedTuple):
    """One layer scores the viewer, and a smaller one a player whose hand is partly hidden."""

    own: Layer
    public: Layer


@functools.cache
def fitted() -> Layers:
    """The weights that come with the library."""
    return loads(resources.files(__package__).joinpath(FILE).read_bytes())


def loads(data: bytes) -> Layers:
    """Read a file's bytes. One that is damaged, or fitted to other features, is refused."""
    line, _, packed = data.partition(b"\n")
    try:
        header, weights = json.loads(line), zlib.decompress(packed)
        stated = header["format"], header["scale"], header["features"]
        own, public = header["units"]
        is_whole = len(weights) == 2 * FEATURES * (own + public)
    except (ValueError, LookupError, TypeError, zlib.error) as error:
        raise tx.InvalidValueError(f"{FILE} is damaged: install threex8 again") from error
    if stated != (FORMAT, SCALE, fingerprint()) or not is_whole:
        raise tx.InvalidValueError(
            f"{FILE} was fitted to other features than this code computes: install threex8 again"
        )
    split = 2 * FEATURES * own
    return Layers(Layer(own, weights[:split]), Layer(public, weights[split:]))


def fingerprint() -> str:
    """A digest of the tables' shapes, and of the features that apply to some fixed positions.

    So it changes with what the features mean, and not with how their code is written.
    """
    rng, numbers = random.Random(0), (1 << tx.STANDARD.number_cards) - 1

    def below(limit: int) -> int:
        return int(rng.random() * limit)  # the one method that Python promises to keep the same

    def cards(count: int, first: int = 0, span: int = len(tx.STANDARD.cards)) -> Cards:
        return pack(first + below(span) for _ in range(count))

    def takes(row: Row) -> Cards:
        """The cards above a row. Here every blocker forbids the next 20."""
        first = (row & numbers).bit_length() + (20 if row > numbers else 0)
        return numbers >> first << first

    def with_blocker_sometimes(row: Row) -> Row:
        return row | 1 << tx.STANDARD.number_cards if row and below(5) == 0 else row

    vectors = [feature**3 for feature in range(1, FEATURES + 1)]
    sums = []
    for _ in range(100):
        stage, players = below(3), 2 + below(3)
        around = Surroundings(
            numbers=numbers,
            pool=cards(below(200)) & numbers,
            threats=tuple(below(4) for _ in range(tx.STANDARD.colours)),
            targets=tuple(below(8) for _ in tx.STANDARD.blockers),
            lead=below(25),
            players=players,
            wait=below(players),
            draw_pile_size=below(110),
        )
        rows = tuple(cards(below(8), below(60), 1 + below(50)) for _ in range(stage + 2))
        rows = tuple(map(with_blocker_sometimes, rows))
        features, hand = Features(vectors, around, takes), cards(below(25))
        sums += [
            features.position(rows, stage, hand, below(14)),
            features.growing(stage, hand),
            features.offer(rows, stage, hand, cards(3)),
        ]
    return hashlib.sha256(repr((SHAPES, sums)).encode()).hexdigest()[:16]
