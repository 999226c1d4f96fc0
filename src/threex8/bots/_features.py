"""What the network is told about a position.

Each table has one vector for each combination of a few small counts. A position is the sum of the
vectors that apply to it. Most of that sum is shared between the positions of one decision, so its
parts are kept.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, TypeAlias, cast

from threex8.bots._cards import Cards, Rows, pack, unpack
from threex8.bots._outlook import Outlook
from threex8.bots._plays import above_widest_gap

Vector: TypeAlias = int  # many small numbers side by side, so that one addition adds them all
Tables: TypeAlias = dict[str, Any]  # lists, nested as in SHAPES, of vectors
_Layout: TypeAlias = tuple[Vector, list[Any], Cards, int]

COLOURS, COLOUR_SIZE, LENGTH, MOST_NEEDED = 11, 10, 8, 3  # the game that the tables describe
DRAWING, GROWING, RIVAL = range(3)  # what the cards are that a position does not name

SHAPES = {
    # A row. The first index is its length.
    "height": (LENGTH, MOST_NEEDED, 2 * COLOURS),
    "start": (LENGTH, COLOURS),
    "room": (LENGTH, 19),
    "room_in_colour": (LENGTH, 6),
    "room_nearby": (LENGTH, 7),
    "blocked": (LENGTH, COLOURS),
    "threat": (LENGTH, 4),
    "head": (LENGTH, COLOURS),
    "tail": (LENGTH, LENGTH),
    "empty": (MOST_NEEDED,),
    # A row and the cards in the hand that fit it.
    "largest_groups": (LENGTH, MOST_NEEDED, 5, 4),
    "fitting": (LENGTH, 10),
    "next_colours": (LENGTH, 4, 4),
    "nearest_card": (LENGTH, 10),
    "nearest_group": (LENGTH, 8, 3),
    "finish": (LENGTH, MOST_NEEDED, 8),
    "below": (LENGTH, 6),
    # Two rows, and what shifting from the higher to the lower would make.
    "overlap": (LENGTH, LENGTH, LENGTH),
    "joined_height": (10, COLOURS),
    "joined_gap": (10, 6),
    "joined_play": (10, MOST_NEEDED, 2, 4),
    # The hand and the table.
    "group": (COLOURS, 5),
    "supply": (5, COLOUR_SIZE + 1),
    "size": (MOST_NEEDED, 21),
    "unnamed": (3, MOST_NEEDED, 10),
    "work": (MOST_NEEDED * LENGTH + 1, 10),
    "cover": (MOST_NEEDED, 7, 13),
    "useless": (MOST_NEEDED, 9),
    "blocker": (LENGTH + 1,),
    "pile": (3, 14),
}
FEATURES = sum(map(math.prod, SHAPES.values()))


def as_tables(vectors: Sequence[Vector]) -> Tables:
    """Arrange one vector for each feature."""

    def nest(shape: tuple[int, ...], source: Iterator[Vector]) -> Any:
        return [nest(shape[1:], source) for _ in range(shape[0])] if shape else next(source)

    source = iter(vectors)
    return {name: nest(shape, source) for name, shape in SHAPES.items()}


class Features:
    """Sums the vectors of the positions that come up in one decision."""

    def __init__(self, outlook: Outlook, tables: Tables) -> None:
        self._outlook, self._tables = outlook, tables
        self._threats, self._targets = _blocking(outlook)
        self._layouts: dict[Rows, _Layout] = {}
        self._rows: dict[tuple[Cards, int], Vector] = {}
        self._pairs: dict[tuple[Cards, Cards, int], tuple[Vector, Any]] = {}
        self._fits: dict[tuple[int, int, Cards, int], tuple[Vector, int]] = {}
        self._hands: dict[tuple[Cards, int, int, int], tuple[Vector, int, list[int]]] = {}

    def total(self, rows: Rows, hand: Cards, unnamed: int, kind: int) -> Vector:
        """The sum for one player's position."""
        stage = self._outlook.needed(rows) - 1
        if (layout := self._layouts.get(rows)) is None:
            layout = self._layouts[rows] = self._layout(rows, stage)
        total, parts, useless, work = layout
        if (in_hand := self._hands.get(held := (hand, unnamed, kind, stage))) is None:
            in_hand = self._hands[held] = self._hand(*held)
        vector, size, laid = in_hand
        plays = bisect_left(laid, work, hi=len(laid) - 1)
        result: Vector = (
            total
            + vector
            + self._tables["work"][work][size]
            + self._tables["cover"][stage][plays][min(max(work - laid[plays], 0), 12)]
            + self._tables["useless"][stage][min((hand & useless).bit_count(), 8)]
        )
        for length, last, takes, below, by_below, joins in parts:
            if (fit := self._fits.get(key := (length, last, hand & takes, stage))) is None:
                fit = self._fits[key] = self._fit(*key)
            result += fit[0] + by_below[min((hand & below).bit_count(), 5)]
            for by_play in joins:
                result += by_play[fit[1]]
        return result

    def _layout(self, rows: Rows, stage: int) -> _Layout:
        """The sum for the rows alone, facts of each, the cards that fit none, the cards to lay."""
        outlook = self._outlook
        total, useless, work = 0, outlook.numbers, (stage + 1) * LENGTH
        parts: list[Any] = []
        lower: list[Cards] = []
        for row in sorted(rows, key=outlook.numbers.__and__):
            if (vector := self._rows.get((row, stage))) is None:
                vector = self._rows[row, stage] = self._row(row, stage)
            total += vector
            if not row:
                continue
            cards, takes, joins = row & outlook.numbers, outlook.takes(row), []
            for other in lower:
                if (pair := self._pairs.get(key := (other, cards, stage))) is None:
                    pair = self._pairs[key] = self._pair(*key)
                total += pair[0]
                joins.append(pair[1])
            lower.append(row)
            useless &= ~takes
            length, below = cards.bit_count(), (cards & -cards) - 1
            work -= length
            by_below = self._tables["below"][length]
            parts.append((length, cards.bit_length() - 1, takes, below, by_below, joins))
        return total, parts, useless, max(work, 0)

    def _row(self, row: Cards, stage: int) -> Vector:
        outlook, tables = self._outlook, self._tables
        if not row:
            return cast(Vector, tables["empty"][stage])
        cards = row & outlook.numbers
        length, last = cards.bit_count(), cards.bit_length() - 1
        colour, room = last // COLOUR_SIZE, outlook.pool & outlook.takes(row)
        nearby = (room >> (colour + 1) * COLOUR_SIZE) & ((1 << 2 * COLOUR_SIZE) - 1)
        total = (
            tables["height"][length][stage][2 * last // COLOUR_SIZE]
            + tables["start"][length][_lowest(cards) // COLOUR_SIZE]
            + tables["room"][length][math.isqrt(3 * room.bit_count())]
            + tables["room_in_colour"][length][min((room & outlook.colours[colour]).bit_count(), 5)]
            + tables["room_nearby"][length][nearby.bit_count() // 3]
        )
        if row == cards:
            total += tables["threat"][length][self._threats[colour]]
        else:
            total += tables["blocked"][length][colour]
        tail = above_widest_gap(cards)
        head = cards ^ tail
        if tail and _lowest(tail) - head.bit_length() > COLOUR_SIZE:
            total += tables["head"][head.bit_count()][(head.bit_length() - 1) // COLOUR_SIZE]
            total += tables["tail"][length][tail.bit_count()]
        return cast(Vector, total)

    def _fit(self, length: int, last: int, cards: Cards, stage: int) -> tuple[Vector, int]:
        """The sum for a row and the cards that fit it, and the most that one play would add."""
        tables = self._tables
        colours = self._outlook.colours[last // COLOUR_SIZE :]
        counts = [(cards & colour).bit_count() for colour in colours] + [0]
        largest = sorted(counts, reverse=True)
        total = (
            tables["largest_groups"][length][stage][min(largest[0], 4)][min(largest[1], 3)]
            + tables["fitting"][length][min(cards.bit_count(), 9)]
            + tables["next_colours"][length][min(counts[0], 3)][min(counts[1], 3)]
        )
        if cards:
            total += tables["nearest_card"][length][min((_lowest(cards) - last) // 4, 9)]
        for distance, count in enumerate(counts):
            if count > 1:
                total += tables["nearest_group"][length][min(distance, 7)][min(count, 4) - 2]
                break
        missing, plays = LENGTH - length, 0
        for count in largest[:4]:
            missing -= count
            if missing <= 0:
                break
            plays += 1
        finish = plays if missing <= 0 else 3 + min(missing, 4)
        return total + tables["finish"][length][stage][finish], min(largest[0], 3)

    def _pair(self, lower: Cards, higher: Cards, stage: int) -> tuple[Vector, Any]:
        """The sum for two rows, and the vectors by the size of a play on the higher one."""
        outlook, tables = self._outlook, self._tables
        base = lower & outlook.numbers
        tail = higher & (-1 << (higher & ~outlook.takes(lower)).bit_length())
        joined = min(base.bit_count() + tail.bit_count(), 9) if tail else 0
        total = tables["overlap"][base.bit_count()][higher.bit_count()][tail.bit_count()]
        if tail:
            gap = (_lowest(tail) - base.bit_length()) // COLOUR_SIZE
            total += tables["joined_height"][joined][(tail.bit_length() - 1) // COLOUR_SIZE]
            total += tables["joined_gap"][joined][min(gap, 5)]
        return total, tables["joined_play"][joined][stage][tail == higher]

    def _hand(
        self, hand: Cards, unnamed: int, kind: int, stage: int
    ) -> tuple[Vector, int, list[int]]:
        """The sum for a hand, half its size, and the cards that its best 0, 1, 2... plays lay."""
        outlook, tables = self._outlook, self._tables
        groups = []
        size = (hand & outlook.numbers).bit_count() + unnamed
        total: Vector = (
            tables["size"][stage][min(size, 20)]
            + tables["unnamed"][kind][stage][min(unnamed, 9)]
            + tables["pile"][len(outlook.view.players) - 2][
                min(outlook.view.draw_pile_size // 8, 13)
            ]
        )
        for colour, cards in enumerate(outlook.colours):
            if group := hand & cards:
                count = min(group.bit_count(), 5) - 1
                if count:
                    groups.append(group.bit_count())
                total += tables["group"][colour][count]
                total += tables["supply"][count][(outlook.pool & cards & ~hand).bit_count()]
        for blocker in unpack(hand >> COLOURS * COLOUR_SIZE):
            total += tables["blocker"][LENGTH if kind == RIVAL else self._targets[blocker]]
        groups.sort(reverse=True)
        return total, min(size // 2, 9), [0, *accumulate(groups[:6])]


def _lowest(cards: Cards) -> int:
    return (cards & -cards).bit_length() - 1


def _blocking(outlook: Outlook) -> tuple[list[int], list[int]]:
    """By colour, how likely a block is; and by blocker, the longest rival row that it matches."""
    view, first = outlook.view, outlook.rules.number_cards
    rivals = [player for seat, player in enumerate(view.players) if seat != view.seat]
    known = pack(card for player in rivals for card in player.known)
    longest, threats, targets = [0] * COLOURS, [0] * COLOURS, []
    for row in (row for player in rivals for row in player.rows):
        if row.is_open and row.blocker is None:
            colour = row.cards[-1] // COLOUR_SIZE
            longest[colour] = max(longest[colour], min(len(row.cards), LENGTH - 1))
    for card, blocker in enumerate(outlook.rules.blockers, first):
        targets.append(max(longest[half.background] for half in blocker.halves))
        for half in blocker.halves:
            if known >> card & 1:
                threats[half.background] = 3
            elif outlook.hidden >> card & 1 and threats[half.background] < 2:
                threats[half.background] += 1
    return threats, targets
