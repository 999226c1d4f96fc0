"""Bitboards: sets of cards as integers, with bit n for card n, which makes looking ahead quick."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

import threex8 as tx

Cards: TypeAlias = int
"""Any set of cards."""
RowBits: TypeAlias = int
"""A row's cards and its blocker. A row ascends, so the set gives its order."""
Rows: TypeAlias = tuple[RowBits, ...]
"""A player's slots that are not completed, sorted, so that equal positions are equal tuples."""

EMPTY: RowBits = 0
"""An empty slot."""


def pack(cards: Iterable[int]) -> Cards:
    """The set of these cards."""
    packed = 0
    for card in cards:
        packed |= 1 << card
    return packed


def unpack(cards: Cards) -> list[int]:
    """The cards of a set, ascending."""
    return [highest(single) for single in singles(cards)]


def singles(cards: Cards) -> Iterator[Cards]:
    """Each card as a set of its own, ascending."""
    while cards:
        single = cards & -cards
        yield single
        cards ^= single


def union(sets: Iterable[Cards]) -> Cards:
    """The cards that are in any of these sets."""
    cards = 0
    for each in sets:
        cards |= each
    return cards


def split(sets: Iterable[Cards], by: Cards) -> list[Cards]:
    """Each set's part within `by` and its part outside, without the empty parts."""
    return [part for cards in sets for part in (cards & by, cards & ~by) if part]


def lowest(cards: Cards) -> int:
    """The lowest card of a set."""
    return (cards & -cards).bit_length() - 1


def highest(cards: Cards) -> int:
    """The highest card of a set."""
    return cards.bit_length() - 1


def last(cards: Cards, count: int) -> Cards:
    """The highest ``count`` cards of a set."""
    for _ in range(cards.bit_count() - count):
        cards &= cards - 1
    return cards


def middle(cards: Cards) -> Cards:
    """The middle card of a set, as a set of its own."""
    upper_half = last(cards, cards.bit_count() // 2 + 1)
    return upper_half & -upper_half


def tail_within(cards: Cards, allowed: Cards) -> Cards:
    """The longest end of a row that has only allowed cards."""
    cut = (cards & ~allowed).bit_length()
    return cards >> cut << cut


def above_widest_gap(cards: Cards) -> Cards:
    """The end of a row, from the card that lies furthest above the one before."""
    tail = EMPTY
    widest = 0
    previous = cards.bit_length()  # so that the first card has no gap before it
    rest = cards
    while rest:
        height = (rest & -rest).bit_length()
        if height - previous > widest:
            tail = rest
            widest = height - previous
        previous = height
        rest &= rest - 1
    return tail


def pack_row(row: tx.Row) -> RowBits:
    """A row's cards and blocker."""
    return pack(row.cards) | (0 if row.blocker is None else 1 << row.blocker)


def pack_rows(rows: Iterable[tx.Row]) -> Rows:
    """The slots that are not completed."""
    return tuple(sorted([pack_row(row) for row in rows if not row.completed]))


def replaced(rows: Rows, old: RowBits, new: RowBits) -> Rows:
    """The rows with one exchanged for another."""
    changed = list(rows)
    changed[changed.index(old)] = new
    return tuple(sorted(changed))
