"""The plays and shifts that are worth a look, and the rows that they lead to.

This states R2, R3, P1, P2 and B4 a second time, on bitboards, and a test holds it to the core. It
leaves out much that is legal, so that a huge hand costs little.
"""

from collections.abc import Iterator
from typing import NamedTuple

from threex8._evaluation.bitboards import (
    EMPTY,
    Cards,
    Row,
    Rows,
    above_widest_gap,
    last,
    tail_within,
)
from threex8._evaluation.context import SearchContext


class Play(NamedTuple):
    """Cards from the hand, the row that they join, and the player's other rows."""

    cards: Cards
    row: Row
    others: Rows


class Shift(NamedTuple):
    """The end of a row, the row that it joins, and all rows afterwards. No cards is a skip."""

    cards: Cards
    target: Row
    rows: Rows


def plays(context: SearchContext, rows: Rows, hand: Cards) -> Iterator[Play]:
    """The plays of all cards of a colour that fit a row, or of just enough to complete it."""
    groups = context.groups(hand)
    for place, row in enumerate(rows):
        if place and row == EMPTY:
            continue  # one empty slot is as good as another
        others = rows[:place] + rows[place + 1 :]
        takes = context.takes(row)
        missing = context.rules.row_length - (row & context.numbers).bit_count()
        for group in groups:
            if cards := group & takes:
                yield Play(cards, row, others)
                if cards.bit_count() > missing:
                    yield Play(cards ^ last(cards, cards.bit_count() - missing), row, others)


def shifts(context: SearchContext, row: Cards, others: Rows) -> Iterator[Shift]:
    """The shifts from the row just played to.

    The first moves no cards. The others move all that fits, or cut at the widest gap, or leave one
    of the two rows with just enough cards to be completed.
    """
    length = context.rules.row_length
    yield Shift(0, EMPTY, _after_completing(length, others, row))
    surplus = row.bit_count() - length
    for place, target in enumerate(others):
        if target != EMPTY:
            fits = tail_within(row, context.takes(target))
        else:  # moving the whole row to an empty slot changes nothing
            fits = 0 if place else row & (row - 1)
        if not fits:
            continue
        base = target & context.numbers  # a blocker leaves when cards join
        tails = [above_widest_gap(row) if target == EMPTY else fits]
        for count in (surplus, length - base.bit_count()):
            if 0 < count <= fits.bit_count():
                tails.append(last(fits, count))
        rest = others[:place] + others[place + 1 :]
        for tail in tails:
            yield Shift(tail, target, _after_completing(length, rest, row ^ tail, base | tail))


def _after_completing(length: int, others: Rows, *changed: Row) -> Rows:
    """All rows, without those that are now full."""
    rows = [row for row in changed if row.bit_count() < length]
    rows += others
    rows.sort()
    return tuple(rows)
