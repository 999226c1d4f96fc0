"""Sets of cards as integers, with bit n for card n, which is what makes looking ahead quick.

A row is the set of its cards and its blocker. A player's rows are the sorted tuple of the slots
that are not completed, with 0 for an empty one, so that equal positions are equal tuples.
"""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

import threex8 as tx

Cards: TypeAlias = int
Rows: TypeAlias = tuple[Cards, ...]


def pack(cards: Iterable[int]) -> Cards:
    """The set of these cards."""
    packed = 0
    for card in cards:
        packed |= 1 << card
    return packed


def unpack(cards: Cards) -> list[int]:
    """The cards of a set, ascending."""
    return [single.bit_length() - 1 for single in singles(cards)]


def singles(cards: Cards) -> Iterator[Cards]:
    """Each card as a set of its own, ascending."""
    while cards:
        lowest = cards & -cards
        yield lowest
        cards ^= lowest


def pack_row(row: tx.Row) -> Cards:
    """A row's cards and blocker."""
    return pack(row.cards) | (0 if row.blocker is None else 1 << row.blocker)


def pack_rows(rows: Iterable[tx.Row]) -> Rows:
    """The slots that are not completed."""
    return tuple(sorted([pack_row(row) for row in rows if not row.completed]))


def replaced(rows: Rows, old: Cards, new: Cards) -> Rows:
    """The rows with one exchanged for another."""
    changed = list(rows)
    changed[changed.index(old)] = new
    return tuple(sorted(changed))
