"""Sets of cards as bit-vectors: card n is bit n."""

import functools
import itertools
import operator
from collections.abc import Iterable
from typing import Any, TypeAlias

import z3

from threex8 import Rules

# Z3 has no type annotations, so these names only tell the reader what a term stands for.
Cards: TypeAlias = Any
Number: TypeAlias = Any
Truth: TypeAlias = Any

NUMBER_BITS = 12  # signed, and far more than the most cards that any rules allow


def number(value: int) -> Number:
    return z3.BitVecVal(value, NUMBER_BITS)


def count(truths: Iterable[Truth]) -> Number:
    return sum((z3.If(truth, number(1), number(0)) for truth in truths), number(0))


def these(rules: Rules, cards: Iterable[int] = ()) -> Cards:
    return z3.BitVecVal(sum(1 << card for card in set(cards)), len(rules.cards))


def numbers(rules: Rules) -> Cards:
    """C1: the number cards. The rest are blockers (C2)."""
    return these(rules, range(rules.number_cards))


def of_colours(rules: Rules, colours: Iterable[int]) -> Cards:
    """C1: a card's colour is its tens."""
    ten = rules.cards_per_colour
    return these(rules, (colour * ten + unit for colour in colours for unit in range(ten)))


def ends_in(rules: Rules, cards: Cards, colour: int) -> Truth:
    """Whether the highest card has that colour."""
    later = of_colours(rules, range(colour + 1, rules.colours))
    return z3.And(cards & of_colours(rules, [colour]) != 0, cards & later == 0)


def union(sets: Iterable[Cards]) -> Cards:
    return functools.reduce(operator.or_, sets)


def within(cards: Cards, others: Cards) -> Truth:
    return cards & ~others == 0


def lowest(cards: Cards) -> Cards:
    """The lowest card alone, or nothing if there is none."""
    return cards & -cards


def but_lowest(cards: Cards) -> Cards:
    return cards & ~lowest(cards)


def is_one(cards: Cards) -> Truth:
    return z3.And(cards != 0, but_lowest(cards) == 0)


def is_a_blocker(rules: Rules, cards: Cards) -> Truth:
    """Whether it is one blocker, and nothing else."""
    return z3.Or([cards == these(rules, [card]) for card in rules.cards[rules.number_cards :]])


def up_to_highest(cards: Cards) -> Cards:
    """Every card that is not above the highest of these."""
    return cards | below_highest(cards)


def below_highest(cards: Cards) -> Cards:
    """Every card below the highest of these: a short name for :func:`exact_below_highest`."""
    return z3.Function("below_highest", cards.sort(), cards.sort())(cards)


def exact_below_highest(cards: Cards) -> Cards:
    """Bit by bit from the top. A solver is twice as slow with shifts of the whole set."""
    one, zero = z3.BitVecVal(1, 1), z3.BitVecVal(0, 1)
    held = (z3.Extract(card, card, cards) == one for card in range(cards.size() - 1, 0, -1))
    return z3.Concat(zero, *(z3.If(any_, one, zero) for any_ in itertools.accumulate(held, z3.Or)))


def size(cards: Cards) -> Number:
    """How many cards there are.

    Counting is slow for a solver, so it is first told only :func:`size_facts`. What holds for
    every function with those facts holds for :func:`exact_size`, which is proved to have them.
    """
    return z3.Function("size", cards.sort(), z3.BitVecSort(NUMBER_BITS))(cards)


def last(cards: Cards, how_many: Number) -> Cards:
    """The highest cards, or all if there are no more. :func:`last_facts` defines it."""
    return z3.Function("last", cards.sort(), how_many.sort(), cards.sort())(cards, how_many)


def last_facts(cards: Cards, how_many: Number, highest: Cards) -> Truth:
    expected = z3.If(how_many < 0, number(0), z3.If(how_many < size(cards), how_many, size(cards)))
    above_the_rest = highest & up_to_highest(cards & ~highest) == 0
    return z3.And(within(highest, cards), above_the_rest, size(highest) == expected)


def size_facts(cards: Cards, its_size: Number) -> Truth:
    return z3.And(
        its_size >= 0,
        its_size <= cards.size(),
        (its_size == 0) == (cards == 0),
        (its_size == 1) == is_one(cards),
    )


def exact_size(cards: Cards) -> Number:
    def ones(low: int, high: int) -> Number:
        if low == high:
            return z3.Extract(low, low, cards)
        halves = ones(low, (low + high) // 2), ones((low + high) // 2 + 1, high)
        bits = (high - low + 1).bit_length()
        left, right = (z3.ZeroExt(bits - half.size(), half) for half in halves)
        return left + right

    total = ones(0, cards.size() - 1)
    return z3.ZeroExt(NUMBER_BITS - total.size(), total)
