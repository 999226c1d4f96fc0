"""Tuples of cards as sets with an order."""

import functools
import operator
from typing import Any

import attrs

from threex8.verify._model.cards import Cards as Bits
from threex8.verify._model.cards import below_highest, exact_size, last, lowest, size, up_to_highest
from threex8.verify._symbolic.integers import as_bit, as_number, calculate, compare
from threex8.verify._symbolic.values import Cards, Int, Value
from threex8.verify._terms import (
    Term,
    Truth,
    all_of,
    bit,
    choose,
    constant,
    extract,
    from_bits,
    negate,
    substitute,
    subterms,
    unknown,
    unsigned_less,
)

_FEW = 12  # the most cards that a colour can have


def watched(width: int) -> tuple[Bits, Bits]:
    """The cards x and y of `Cards.order`, each as a set."""
    return lowest(unknown("x", width)), lowest(unknown("y", width))


def ascending(members: Bits, possible: int = -1) -> Cards:
    width = members.width
    return Cards(members, possible % 2**width, True, unsigned_less(*watched(width)))


def has(cards: Cards, value: Value) -> Truth:
    if isinstance(value, int):
        return value >= 0 and bool(cards.possible >> value & 1) and bit(cards.members, int(value))
    return cards.members & as_bit(value, cards.members.width) != 0


def length(cards: Cards) -> Int:
    """A few cards are counted exactly. For more, a solver does better with ``size``."""
    most, members = cards.possible.bit_count(), cards.members
    first, end = (cards.possible & -cards.possible).bit_length() - 1, cards.possible.bit_length()
    if most and end - first <= _FEW and most < members.width:
        return Int(exact_size(extract(end - 1, first, members)), 0, most)
    return Int(size(members), 0, most)


def only(cards: Cards, kept: Bits, possible: int = -1) -> Cards:
    """Some of the cards, in the same order."""
    return Cards(cards.members & kept, cards.possible & possible, cards.ascending, cards.order)


def joined(*parts: Cards) -> Cards:
    """The parts in a row. A card that is in several stands where it first does."""
    return functools.reduce(_joined, parts)


def _joined(head: Cards, tail: Cards) -> Cards:
    if not head.possible or not tail.possible:
        return head if head.possible else tail
    members, possible = head.members | tail.members, head.possible | tail.possible
    above = (
        head.possible < tail.possible & -tail.possible
        or tail.members & up_to_highest(head.members) == 0
    )
    if (ascends := all_of(head.ascending, tail.ascending, above)) is True:
        return ascending(members, possible)
    has_x, has_y = (head.members & card != 0 for card in watched(members.width))
    order = choose(has_x, choose(has_y, head.order, True), choose(has_y, False, tail.order))
    return Cards(members, possible, ascends, order)


def pile(members: Bits, top: tuple[Bits, ...], rest: Truth) -> Cards:
    """Cards that start with ``top``, where ``rest`` is the order of the others."""
    others = Cards(members, 2**members.width - 1, False, rest)
    return attrs.evolve(others, top=top, order=joined(*map(ascending, top), others).order)


def before(cards: Cards, index: Value) -> tuple[Bits, Truth]:
    """The cards of ``cards[:index]``, and the condition under which that is right."""
    members = cards.members
    nothing = constant(0, members.width)
    if isinstance(index, Int) and index.split and index.split[0] is members:
        return index.split[1], cards.ascending
    if type(index) is int and 0 <= index <= len(cards.top):
        return functools.reduce(operator.or_, cards.top[:index] or [nothing]), True
    if type(index) is int and index in (1, -1):
        return lowest(members) if index > 0 else members & ~highest(members), cards.ascending
    from_end: Any = choose(
        compare(operator.lt, index, 0),
        as_number(calculate(operator.sub, 0, index)),
        as_number(calculate(operator.sub, length(cards), index)),
    )
    return members & ~last(members, from_end), cards.ascending


def highest(members: Bits) -> Bits:
    return members & ~below_highest(members)


def between(cards: Cards, start: Value, stop: Value) -> tuple[Cards, Truth]:
    """``cards[start:stop]``, and the condition under which that is right."""
    members, possible, top = cards.members, cards.possible, cards.top[:0]
    exact: list[Truth] = []
    if stop is not None:
        members, condition = before(cards, stop)
        exact.append(condition)
    if start is not None:
        dropped, condition = before(cards, start)
        members &= ~dropped
        exact.append(condition)
    if stop is None and type(start) is int and start >= 0:
        top = cards.top[start:]
    if isinstance(start, Int) and start.split and start.split[0] is cards.members:
        possible &= ~start.split[2]
    if type(stop) is int and stop == 1:
        return ascending(members, possible), all_of(*exact)
    return attrs.evolve(cards, members=members, possible=possible, top=top), all_of(*exact)


def are_disjoint(one: Cards, other: Cards) -> Truth:
    return not one.possible & other.possible or negate(one.members & other.members != 0)


def where(card: Term, truth: Truth) -> Bits:
    """The set of the cards for which a truth holds, with each in turn as the generic card."""
    everything, nothing = constant(-1, card.width), constant(0, card.width)
    depends = {card}
    for term in subterms(truth, only_generic=True):
        depends |= set() if depends.isdisjoint(term.operands) else {term}

    @functools.cache
    def those(truth: Truth) -> Bits:
        if truth not in depends:
            return choose(truth, everything, nothing)
        match truth.operator, truth.operands:
            case "not", (negated,):
                return ~those(negated)
            case "and", operands:
                return functools.reduce(operator.and_, map(those, operands))
            case "or", operands:
                return functools.reduce(operator.or_, map(those, operands))
            case "ite", (condition, then, otherwise):
                return those(condition) & those(then) | ~those(condition) & those(otherwise)
            case "=", sides:
                for others in (part for side in sides for part in side.operands):
                    if others not in depends and others.width == card.width:  # noqa: SIM102
                        if truth is (others & card == 0) or truth is (card & others == 0):
                            return ~others
        each = (as_bit(one, card.width) for one in range(card.width))
        return from_bits(substitute(truth, {card: one}) for one in each)

    return those(truth)
