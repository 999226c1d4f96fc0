"""Sets of cards, as four 64-bit words: an array where they are stored, a tuple in between."""

from typing import Any, TypeAlias

import numpy as np

from threex8.batch._kernel.compiling import compiled, count_ones, inlined, spread, trailing_zeros
from threex8.batch._kernel.records import SET_WORDS, Array

CardSet: TypeAlias = Any

EMPTY = (np.uint64(0),) * SET_WORDS
_ONE = np.uint64(1)


@inlined
def add(cards: Array, card: int) -> None:
    cards[card >> 6] |= _ONE << np.uint64(card & 63)


@inlined
def remove(cards: Array, card: int) -> None:
    cards[card >> 6] &= ~(_ONE << np.uint64(card & 63))


@inlined
def contains(cards: Array, card: int) -> bool:
    return bool(cards[card >> 6] >> np.uint64(card & 63) & _ONE)


@inlined
def union(a: CardSet, b: CardSet) -> CardSet:
    return a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3]


@inlined
def intersection(a: CardSet, b: CardSet) -> CardSet:
    return a[0] & b[0], a[1] & b[1], a[2] & b[2], a[3] & b[3]


@inlined
def size(cards: CardSet) -> int:
    return count_ones(cards[0]) + count_ones(cards[1]) + count_ones(cards[2]) + count_ones(cards[3])


@compiled
def mark_bytes(cards: CardSet, out: Array, limit: int) -> None:
    """Like `mark` from 0 for cards below a limit, with no branch that depends on the cards."""
    words = (limit + 63) >> 6
    if 64 * words > len(out):
        mark(cards, out, np.uint64(0))
        return
    for index in range(words):
        spread(cards[index], out, 64 * index)


@compiled
def mark(cards: CardSet, out: Array, start: int) -> None:
    """Set ``out[start + card]`` to 1 for each card."""
    for index in range(SET_WORDS):
        word = cards[index]
        while word:
            out[np.uint64(start + 64 * index + trailing_zeros(word))] = 1
            word &= word - _ONE
