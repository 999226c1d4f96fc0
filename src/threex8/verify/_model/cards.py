"""Sets of cards as bit-vectors: card n is bit n."""

import functools
import itertools
import operator
from collections.abc import Iterable
from typing import TypeAlias

from threex8.verify._model.rules import Rules
from threex8.verify._terms import (
    Term,
    Truth,
    all_of,
    any_of,
    bit,
    choose,
    constant,
    defined,
    equals,
    extract,
    from_bits,
    operation,
    resized,
)

Cards: TypeAlias = Term
"""A bit-vector with one bit for each card of the deck."""

Number: TypeAlias = Term
"""A signed bit-vector of `NUMBER_BITS` bits."""

NUMBER_BITS = 12  # far more than the most cards that any rules allow
LARGEST_NUMBER: int = 2 ** (NUMBER_BITS - 1) - 1


def number(value: int) -> Number:
    """A constant number."""
    return constant(value, NUMBER_BITS)


def count(truths: Iterable[Truth]) -> Number:
    """How many of the truths hold."""
    return sum((choose(truth, number(1), number(0)) for truth in truths), number(0))


def these(rules: Rules, cards: Iterable[int] = ()) -> Cards:
    """The set of these cards. With none, it is the empty set."""
    return constant(sum(1 << card for card in set(cards)), rules.deck_size)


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
    return all_of(cards & of_colours(rules, [colour]) != 0, cards & later == 0)


def union(sets: Iterable[Cards]) -> Cards:
    """The cards that are in any of the sets."""
    return functools.reduce(operator.or_, sets)


def within(cards: Cards, others: Cards) -> Truth:
    """Whether all these cards are among the others."""
    return cards & ~others == 0


def lowest(cards: Cards) -> Cards:
    """The lowest card alone, or nothing if there is none."""
    return operation("lowest", cards.width, cards)


def but_lowest(cards: Cards) -> Cards:
    """All but the lowest card."""
    return cards & ~lowest(cards)


def is_one(cards: Cards) -> Truth:
    """Whether it is exactly one card."""
    return all_of(cards != 0, but_lowest(cards) == 0)


def is_a_blocker(rules: Rules, cards: Cards) -> Truth:
    """Whether it is one blocker, and nothing else."""
    blockers = range(rules.number_cards, rules.deck_size)
    return any_of(*[cards == these(rules, [card]) for card in blockers])


def up_to_highest(cards: Cards) -> Cards:
    """Every card that is not above the highest of these."""
    return cards | below_highest(cards)


def below_highest(cards: Cards) -> Cards:
    """Every card below the highest of these."""
    return operation("below_highest", cards.width, cards)


def size(cards: Cards) -> Number:
    """How many cards there are.

    Counting is slow for a solver, so it is first told only `size_facts`. What holds for every
    function with those facts holds for `exact_size`, which is proved to have them.
    """
    return operation("size", NUMBER_BITS, cards)


def last(cards: Cards, how_many: Number) -> Cards:
    """The highest cards, or all if there are no more. A solver is told `last_facts`."""
    return operation("last", cards.width, cards, how_many)


def last_facts(cards: Cards, how_many: Number, highest: Cards) -> Truth:
    """That ``highest`` is ``last(cards, how_many)``."""
    at_most_all = choose(how_many < size(cards), how_many, size(cards))
    expected = choose(how_many < 0, number(0), at_most_all)
    above_the_rest = highest & up_to_highest(cards & ~highest) == 0
    return all_of(within(highest, cards), above_the_rest, size(highest) == expected)


def size_facts(cards: Cards, its_size: Number) -> Truth:
    """What is true of every set and its size, and is easy for a solver."""
    return all_of(
        its_size >= 0,
        its_size <= cards.width,
        equals(its_size == 0, cards == 0),
        equals(its_size == 1, is_one(cards)),
    )


# What the four functions mean. Solvers, relaxed formulas and compiled ones all read it from here.


@defined("lowest", "{0} & -{0}")
def exact_lowest(cards: Cards) -> Cards:
    """Drop each card that has another below it."""
    held = [bit(cards, card) for card in range(cards.width - 1)]
    return cards & ~from_bits(_any_before(held))


@defined("below_highest", "(1 << ({0} >> 1).bit_length()) - 1")
def exact_below_highest(cards: Cards) -> Cards:
    """Bit by bit from the top. A solver is twice as slow with shifts of the whole set."""
    held = [bit(cards, card) for card in range(cards.width - 1, 0, -1)]
    return from_bits(reversed(_any_before(held)))


def _any_before(truths: list[Truth]) -> list[Truth]:
    """For each place, and for the end, whether one of the truths before it holds."""
    return list(itertools.accumulate([False, *truths], any_of))


@defined("size", "{0}.bit_count()")
def exact_size(cards: Cards) -> Number:
    """Add the bits up in a balanced tree."""

    def ones(low: int, high: int) -> Number:
        """How many of the bits from ``low`` to ``high`` are set, in as few bits as that needs."""
        if low == high:
            return extract(low, low, cards)
        middle = (low + high) // 2
        bits = (high - low + 1).bit_length()
        lower = resized(ones(low, middle), bits, signed=False)
        upper = resized(ones(middle + 1, high), bits, signed=False)
        return lower + upper

    return resized(ones(0, cards.width - 1), NUMBER_BITS, signed=False)


@defined(
    "last",
    "sum([1 << n for n in range({0}.bit_length())[::-1] if {0} >> n & 1][: {1} * ({1} < 2048)])",
)
def exact_last(cards: Cards, how_many: Number) -> Cards:
    """Keep each card from which at most ``how_many`` cards go upwards, itself included."""
    top = cards.width - 1
    return cards & from_bits(exact_size(extract(top, n, cards)) <= how_many for n in range(top + 1))
