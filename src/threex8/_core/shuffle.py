"""Shuffles that follow from a seed alone, the same on every Python and in any port.

Stored seeds depend on every detail here, so none of it may change.
"""

import itertools
import struct
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

SEED_BITS = 128
MAX_SEED = 2**SEED_BITS - 1
_WORD_VALUES = 2**32

# A source of chance: given cards, the seed and the shuffle's number, it returns their new order.
Chance: TypeAlias = Callable[[tuple[int, ...], int, int], tuple[int, ...]]


def shuffled(cards: Iterable[int], seed: int, number: int) -> tuple[int, ...]:
    """A Fisher-Yates shuffle of the sorted cards. The deal is number 0; reshuffles count from 1."""
    order = sorted(cards)
    words = _words(seed, number)
    for place in reversed(range(1, len(order))):
        other = below(place + 1, words)
        order[place], order[other] = order[other], order[place]
    return tuple(order)


def below(limit: int, words: Iterator[int]) -> int:
    """A uniform number under ``limit``. Words past its last whole multiple would bias it."""
    unbiased = _WORD_VALUES - _WORD_VALUES % limit
    word = next(words)
    while word >= unbiased:
        word = next(words)
    return word % limit


def _words(seed: int, number: int) -> Iterator[int]:
    """An endless stream of 32-bit words: SHA-256 in counter mode."""
    import hashlib  # here, to keep `import threex8` quick

    for block in itertools.count():  # pragma: no branch
        digest = hashlib.sha256(f"threex8:{seed}:{number}:{block}".encode()).digest()
        yield from struct.unpack(">8I", digest)
