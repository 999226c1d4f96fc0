"""What the network is told about one player's position.

A feature is a cell of a small table, such as "a row of 5 cards with 3 more in the hand that fit
it". Each feature has a vector of weights, and the network's input is the sum of the vectors of the
features that apply. The positions of one decision share most rows and cards, so the partial sums
are memoised.

The trainer compiles :class:`Features` with Numba, so that there is one definition of them. Its
methods must keep to integers, tuples and loops. Any change here needs a new fit.
"""

import functools
import math
from collections.abc import Callable, Sequence
from types import MethodType
from typing import Any, Concatenate, Generic, NamedTuple, ParamSpec, TypeAlias, TypeVar, overload

from threex8.bots._bitboards import (
    Cards,
    RowBits,
    Rows,
    above_widest_gap,
    highest,
    lowest,
    tail_within,
)

Vector: TypeAlias = int
"""One weight for each hidden unit, in packed integer lanes, so that one addition adds them all."""

# The game that the tables describe.
COLOURS = 11
COLOUR_SIZE = 10
LENGTH = 8
STAGES = 3
_COLOUR = (1 << COLOUR_SIZE) - 1  # the cards of the lowest colour
_MOST_WORK = STAGES * LENGTH

SHAPES: list[tuple[int, ...]] = []
"""The shape of each table. Features are numbered through the tables in this order."""


@overload
def _table(a: int, /) -> list[int]: ...
@overload
def _table(a: int, b: int, /) -> list[list[int]]: ...
@overload
def _table(a: int, b: int, c: int, /) -> list[list[list[int]]]: ...
@overload
def _table(a: int, b: int, c: int, d: int, /) -> list[list[list[list[int]]]]: ...
def _table(*shape: int) -> list[Any]:
    """Nested lists of the next free feature numbers."""
    first = sum(map(math.prod, SHAPES))
    SHAPES.append(shape)
    cells: list[Any] = list(range(first, first + math.prod(shape)))
    for size in reversed(shape[1:]):
        cells = [cells[start : start + size] for start in range(0, len(cells), size)]
    return cells


# A stage is the number of rows still to complete, less one. Work is the cards still to lay.
# A row, by its length:
HEIGHT = _table(LENGTH, STAGES, 2 * COLOURS)
START = _table(LENGTH, COLOURS)
ROOM = _table(LENGTH, 19)
ROOM_IN_COLOUR = _table(LENGTH, 6)
ROOM_NEARBY = _table(LENGTH, 7)
BLOCKED = _table(LENGTH, COLOURS)
THREAT = _table(LENGTH, STAGES, 4)
HEAD = _table(LENGTH, COLOURS)
TAIL = _table(LENGTH, LENGTH)
# Two rows, and the row that a shift from the higher to the lower would make:
OVERLAP = _table(LENGTH, LENGTH, LENGTH)
JOINED_HEIGHT = _table(10, COLOURS)
JOINED_GAP = _table(10, 6)
# A row and the cards in the hand that fit it. A group is the cards of one colour.
FITTING = _table(LENGTH, 10)
FITTING_GROUP = _table(2, LENGTH, 7, 4)
LARGEST_GROUPS = _table(LENGTH, STAGES, 5, 4)
NEAREST_CARD = _table(LENGTH, 10)
FINISH = _table(LENGTH, STAGES, 7)
JOINED_PLAY = _table(STAGES, 2, 10, 5)
OUTS = _table(STAGES, 4, 10)
BELOW = _table(LENGTH, 6)
# The empty slots, and the cards that fit no row:
EMPTY_SLOTS = _table(STAGES, 5, 9)
LOOSE_GROUP = _table(2, COLOURS, 4)
# The hand:
SIZE = _table(STAGES, 21)
UNSEEN = _table(STAGES, 13)
GROWING = _table(STAGES, 21)
GROUP = _table(STAGES, COLOURS, 5)
SUPPLY = _table(5, COLOUR_SIZE + 1)
BLOCKER = _table(STAGES, LENGTH)
# The work, against the hand's size and its best one, two and three plays:
WORK = _table(_MOST_WORK + 1, 10)
ONE_PLAY = _table(_MOST_WORK + 1, 6)
TWO_PLAYS = _table(_MOST_WORK + 1, 9)
THREE_PLAYS = _table(_MOST_WORK + 1, 11)
# The table:
WAIT = _table(3, 4, STAGES)
PILE = _table(3, 14)
RACE = _table(13, 13)
OFFER = _table(STAGES, 4, 4)
OFFERED_BLOCKER = _table(STAGES)

FEATURES = sum(map(math.prod, SHAPES))


class Surroundings(NamedTuple):
    """What a player's own turn does not change.

    Attributes:
        numbers: All number cards.
        pool: The number cards that the next few turns may bring.
        threats: By colour: the unseen blockers that match it, up to 2, or 3 if an opponent has one.
        targets: By blocker: the length of the longest row of an opponent that it could block.
        lead: The work that is left to the leading opponent.
        wait: How many turns the others have before this player's next one.
    """

    numbers: Cards
    pool: Cards
    threats: tuple[int, ...]
    targets: tuple[int, ...]
    lead: int
    players: int
    wait: int
    draw_pile_size: int


class JoinFeatures(NamedTuple):
    """A shift of as many cards as fit, from one row to a lower one.

    Attributes:
        length: Of the lower row afterwards, or 0 if nothing fits.
        whole: 1 if it empties the higher row's slot.
    """

    vector: Vector
    length: int
    whole: int


class RowFeatures(NamedTuple):
    """A row among the player's other rows.

    Attributes:
        fits: The cards that fit it.
        nearest: Those of them that fit no higher row.
        below: The cards below its first one.
        joined: The length of its best :class:`JoinFeatures`.
    """

    vector: Vector
    length: int
    fits: Cards
    nearest: Cards
    below: Cards
    joined: int
    whole: int


class HandFeatures(NamedTuple):
    """A hand's size, and the cards that its best one, two and three plays would lay."""

    vector: Vector
    size: int
    one: int
    two: int
    three: int


_P = ParamSpec("_P")
_T = TypeVar("_T")


class Memoised(Generic[_P, _T]):
    """Decorates a method, so that each instance remembers its results."""

    def __init__(self, method: Callable[Concatenate[Any, _P], _T]) -> None:
        self.method = method

    def __get__(self, instance: object, owner: type) -> Callable[_P, _T]:
        memoised: Any = functools.cache(MethodType(self.method, instance))
        setattr(instance, self.method.__name__, memoised)
        return memoised  # type: ignore[no-any-return]


class Features:
    """Sums the vectors of the positions that one player could reach in one decision."""

    def __init__(
        self, vectors: Sequence[Vector], around: Surroundings, takes: Callable[[RowBits], Cards]
    ) -> None:
        self.vectors = vectors
        self.around = around
        self.takes = takes

    def position(self, rows: Rows, stage: int, hand: Cards, unseen: int) -> Vector:
        """The sum for a player who has so many unseen cards besides ``hand``."""
        held = self.of_hand(hand, unseen, stage)
        total = held.vector
        loose = hand & self.around.numbers  # the cards that fit no row
        work = (stage + 1) * LENGTH
        empty = stage + 2
        for row in rows:
            if row:
                facts = self.of_row_among(row, rows, stage)
                fitting = hand & facts.fits
                nearest = hand & facts.nearest
                total += (
                    facts.vector
                    + self.of_fit(row, fitting, nearest, facts.joined, facts.whole, stage)
                    + self.vectors[BELOW[facts.length][min((hand & facts.below).bit_count(), 5)]]
                )
                loose &= ~fitting
                work -= facts.length
                empty -= 1
        return (
            total
            + self.of_loose_cards(loose, empty, stage)
            + self.of_work(max(work, 0), held.size, held.one, held.two, held.three)
        )

    def growing(self, stage: int, hand: Cards) -> Vector:
        """To add if the one unseen card will be chosen from a new display."""
        return self.vectors[GROWING[stage][min(hand.bit_count(), 20)]]

    def offer(self, rows: Rows, stage: int, hand: Cards, display: Cards) -> Vector:
        """To add for the player who is next to choose from the display."""
        total = 0
        while display:
            single = display & -display
            display ^= single
            if not single & self.around.numbers:
                total += self.vectors[OFFERED_BLOCKER[stage]]
                continue
            card = highest(single)
            use = 0  # 1 if the card fits a row, 2 if it does so closely, 3 if it completes one
            first = card - card % COLOUR_SIZE
            for row in rows:
                if row and single & self.takes(row):
                    cards = row & self.around.numbers
                    group = (hand & self.takes(row)) >> first & _COLOUR
                    if cards.bit_count() + group.bit_count() + 1 >= LENGTH:
                        use = 3
                    use = max(use, 2 if card - highest(cards) <= 2 * COLOUR_SIZE else 1)
            collected = min((hand >> first & _COLOUR).bit_count(), 3)
            total += self.vectors[OFFER[stage][use][collected]]
        return total

    @Memoised
    def of_row_among(self, row: RowBits, rows: Rows, stage: int) -> RowFeatures:
        """The sum for a row and its shifts to the lower rows."""
        cards = row & self.around.numbers
        takes = self.takes(row)
        total = self.of_row(row, stage)
        nearest = takes
        joined, whole = 0, 0
        for other in rows:
            if other & self.around.numbers > cards:
                nearest &= ~self.takes(other)
            elif other and other != row:
                join = self.of_join(cards, other)
                total += join.vector
                if 2 * join.length + join.whole > 2 * joined + whole:
                    joined, whole = join.length, join.whole
        below = (cards & -cards) - 1
        return RowFeatures(total, cards.bit_count(), takes, nearest, below, joined, whole)

    @Memoised
    def of_row(self, row: RowBits, stage: int) -> Vector:
        """The sum for a row on its own."""
        vectors = self.vectors
        cards = row & self.around.numbers
        length = cards.bit_count()
        colour = highest(cards) // COLOUR_SIZE
        room = (self.around.pool & self.takes(row)) >> colour * COLOUR_SIZE
        nearby = room >> COLOUR_SIZE & (_COLOUR << COLOUR_SIZE | _COLOUR)
        total = (
            vectors[HEIGHT[length][stage][2 * highest(cards) // COLOUR_SIZE]]
            + vectors[START[length][lowest(cards) // COLOUR_SIZE]]
            + vectors[ROOM[length][int(math.sqrt(3 * room.bit_count()))]]
            + vectors[ROOM_IN_COLOUR[length][min((room & _COLOUR).bit_count(), 5)]]
            + vectors[ROOM_NEARBY[length][nearby.bit_count() // 3]]
        )
        if row == cards:
            total += vectors[THREAT[length][stage][self.around.threats[colour]]]
        else:
            total += vectors[BLOCKED[length][colour]]
        tail = above_widest_gap(cards)
        head = cards ^ tail
        if tail and lowest(tail) - highest(head) > COLOUR_SIZE:
            total += vectors[HEAD[head.bit_count()][highest(head) // COLOUR_SIZE]]
            total += vectors[TAIL[length][tail.bit_count()]]
        return total

    @Memoised
    def of_join(self, higher: Cards, lower: RowBits) -> JoinFeatures:
        """The sum for two rows."""
        vectors = self.vectors
        base = lower & self.around.numbers
        tail = tail_within(higher, self.takes(lower))
        total = vectors[OVERLAP[base.bit_count()][higher.bit_count()][tail.bit_count()]]
        if not tail:
            return JoinFeatures(total, 0, 0)
        length = min(base.bit_count() + tail.bit_count(), 9)
        total += vectors[JOINED_HEIGHT[length][highest(tail) // COLOUR_SIZE]]
        total += vectors[JOINED_GAP[length][min((lowest(tail) - highest(base)) // COLOUR_SIZE, 5)]]
        return JoinFeatures(total, length, int(tail == higher))

    @Memoised
    def of_fit(
        self, row: RowBits, fitting: Cards, nearest: Cards, joined: int, whole: int, stage: int
    ) -> Vector:
        """The sum for a row and the cards in the hand that fit it."""
        vectors = self.vectors
        cards = row & self.around.numbers
        length = cards.bit_count()
        last = highest(cards)
        wanted = max(LENGTH - max(length, joined), 1)  # cards in a play that completes a row
        coming = self.around.pool & self.takes(row) & ~fitting
        total = vectors[FITTING[length][min(fitting.bit_count(), 9)]]
        first, second, third = 0, 0, 0  # the sizes of the largest groups
        outs = 0  # the coming cards that would bring a group to the wanted size
        for distance, start in enumerate(
            range(last - last % COLOUR_SIZE, COLOURS * COLOUR_SIZE, COLOUR_SIZE)
        ):
            count = (fitting >> start & _COLOUR).bit_count()
            if count == wanted - 1:
                outs += (coming >> start & _COLOUR).bit_count()
            if count:
                is_nearest = 1 if nearest >> start & _COLOUR else 0
                if is_nearest or count > 1:
                    by_count = FITTING_GROUP[is_nearest][length][min(distance, 6)]
                    total += vectors[by_count[min(count, 4) - 1]]
                if count > third:
                    first, second, third = _largest(first, second, count)
        if fitting:
            total += vectors[NEAREST_CARD[length][min((lowest(fitting) - last) // 4, 9)]]
        if joined:
            total += vectors[JOINED_PLAY[stage][whole][joined][min(first, 4)]]
        if first == wanted - 1:
            total += vectors[OUTS[stage][min(first, 3)][min(outs // 2, 9)]]
        # The plays that complete the row, or else what three plays would leave missing.
        missing = LENGTH - length
        finish = int(first < missing) + int(first + second < missing)
        finish += min(max(missing - first - second - third, 0), 4)
        return (
            total
            + vectors[FINISH[length][stage][finish]]
            + vectors[LARGEST_GROUPS[length][stage][min(first, 4)][min(second, 3)]]
        )

    @Memoised
    def of_loose_cards(self, loose: Cards, empty: int, stage: int) -> Vector:
        """The sum for the empty slots, and the cards that could only start a new row."""
        total = self.vectors[EMPTY_SLOTS[stage][empty][min(loose.bit_count(), 8)]]
        colour = 0
        while loose:
            count = (loose & _COLOUR).bit_count()
            if count > 1:
                total += self.vectors[LOOSE_GROUP[min(empty, 1)][colour][min(count, 5) - 2]]
            loose = loose >> COLOUR_SIZE  # the compiled bitboards have no >>=
            colour += 1
        return total

    @Memoised
    def of_hand(self, hand: Cards, unseen: int, stage: int) -> HandFeatures:
        """The sum for a hand on its own."""
        vectors = self.vectors
        around = self.around
        size = (hand & around.numbers).bit_count() + unseen
        coming = around.pool & ~hand
        total = self.of_table(min(size, 20), min(unseen, 12), stage)
        first, second, third = 0, 0, 0
        for colour in range(COLOURS):
            group = hand >> colour * COLOUR_SIZE & _COLOUR
            if group:
                count = min(group.bit_count(), 5)
                supply = (coming >> colour * COLOUR_SIZE & _COLOUR).bit_count()
                total += vectors[GROUP[stage][colour][count - 1]]
                total += vectors[SUPPLY[count - 1][supply]]
                if count > third:
                    first, second, third = _largest(first, second, count)
        blockers = hand >> COLOURS * COLOUR_SIZE
        while blockers:
            total += vectors[BLOCKER[stage][around.targets[lowest(blockers)]]]
            blockers &= blockers - 1
        two = min(first + second, 8)
        three = min(first + second + third, 10)
        return HandFeatures(total, min(size // 2, 9), first, two, three)

    @Memoised
    def of_table(self, size: int, unseen: int, stage: int) -> Vector:
        """The sum for the hand's size, the order of play and the draw pile."""
        vectors = self.vectors
        around = self.around
        return (
            vectors[SIZE[stage][size]]
            + vectors[UNSEEN[stage][unseen]]
            + vectors[WAIT[around.players - 2][around.wait][stage]]
            + vectors[PILE[around.players - 2][min(around.draw_pile_size // 8, 13)]]
        )

    @Memoised
    def of_work(self, work: int, size: int, one: int, two: int, three: int) -> Vector:
        """The sum for the cards still to lay, against the hand and the leading opponent."""
        vectors = self.vectors
        return (
            vectors[WORK[work][size]]
            + vectors[ONE_PLAY[work][one]]
            + vectors[TWO_PLAYS[work][two]]
            + vectors[THREE_PLAYS[work][three]]
            + vectors[RACE[work // 2][self.around.lead // 2]]
        )


def _largest(first: int, second: int, count: int) -> tuple[int, int, int]:
    """The three in descending order, where the first two already are."""
    if count > first:
        return count, first, second
    return (first, count, second) if count > second else (first, second, count)
