"""The plays and shifts that are worth a look, and the rows that they lead to.

This is a bot's imagination, not the rules: it leaves out much that is legal, so that a huge hand
costs little, and the core has the last word on the action that is chosen.
"""

from collections.abc import Iterator

from threex8.bots._cards import Cards, Rows, singles
from threex8.bots._outlook import Outlook


def plays(outlook: Outlook, rows: Rows, hand: Cards) -> Iterator[tuple[Cards, Cards, Rows]]:
    """Each play as its cards, the row that they join, and the other rows.

    It lays all cards of a colour that fit the row, or just enough of them to complete it.
    """
    groups = outlook.groups(hand)
    for place, row in enumerate(rows):
        if place and not row:
            continue  # one empty slot is as good as another
        others = rows[:place] + rows[place + 1 :]
        takes = outlook.takes(row)
        missing = outlook.rules.row_length - (row & outlook.numbers).bit_count()
        for group in groups:
            if cards := group & takes:
                yield cards, row, others
                if cards.bit_count() > missing:
                    yield cards ^ _highest(cards, cards.bit_count() - missing), row, others


def shifts(outlook: Outlook, row: Cards, others: Rows) -> Iterator[tuple[Cards, Cards, Rows]]:
    """Each shift from a row as its cards, the row that they join, and all rows after it.

    The first moves no cards. The others move all that fits, or cut at the widest gap, or leave one
    of the two rows with just enough cards to be completed.
    """
    length, numbers = outlook.rules.row_length, outlook.numbers
    yield 0, 0, _settled(length, others, row)
    surplus = row.bit_count() - length
    for place, target in enumerate(others):
        if place and not target:
            continue
        if target:
            fits = row & (-1 << (row & ~outlook.takes(target)).bit_length())
            if not fits:
                continue
            tails = [fits]
        else:
            fits = row & (row - 1)
            tails = [above_widest_gap(row)] if fits else []
        for count in (surplus, length - (target & numbers).bit_count()):
            if 0 < count <= fits.bit_count():
                tails.append(_highest(fits, count))
        rest = others[:place] + others[place + 1 :]
        for tail in tails:
            yield tail, target, _settled(length, rest, row ^ tail, target & numbers | tail)


def _settled(length: int, others: Rows, *changed: Cards) -> Rows:
    """All rows, without those that are now completed."""
    rows = [row for row in changed if row.bit_count() < length]
    rows += others
    rows.sort()
    return tuple(rows)


def _highest(cards: Cards, count: int) -> Cards:
    for _ in range(cards.bit_count() - count):
        cards &= cards - 1
    return cards


def above_widest_gap(row: Cards) -> Cards:
    """The end of a row, from the card that lies furthest above the one before."""
    widest, cut, previous = 0, 0, row.bit_length()
    for single in singles(row):
        height = single.bit_length()
        if height - previous > widest:
            widest, cut = height - previous, single
        previous = height
    return row & -cut
