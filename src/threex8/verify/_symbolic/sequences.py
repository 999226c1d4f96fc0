"""Tuples of cards as sets with an order."""

import functools
import operator
from typing import Any

import attrs
import z3

from threex8.verify._model.cards import Cards as Bits
from threex8.verify._model.cards import (
    Truth,
    below_highest,
    exact_size,
    last,
    lowest,
    size,
    up_to_highest,
)
from threex8.verify._symbolic.integers import as_bit, as_number, calculate, compare
from threex8.verify._symbolic.logic import all_of, choose, negate
from threex8.verify._symbolic.values import Cards, Int, Value

_FEW = 12  # the most cards that a colour can have


def watched(width: int) -> tuple[Bits, Bits]:
    """The cards x and y of `Cards.order`, each as a set."""
    return lowest(z3.BitVec("x", width)), lowest(z3.BitVec("y", width))


def ascending(members: Bits, possible: int = -1) -> Cards:
    width = members.size()
    return Cards(members, possible % 2**width, True, z3.ULT(*watched(width)))


def has(cards: Cards, value: Value) -> Truth:
    if isinstance(value, int) and not (value >= 0 and cards.possible >> value & 1):
        return False
    return cards.members & as_bit(value, cards.members.size()) != 0


def length(cards: Cards) -> Int:
    """A few cards are counted exactly. For more, a solver does better with ``size``."""
    most, members = cards.possible.bit_count(), cards.members
    first, end = (cards.possible & -cards.possible).bit_length() - 1, cards.possible.bit_length()
    if most and end - first <= _FEW and most < members.size():
        return Int(exact_size(z3.Extract(end - 1, first, members)), 0, most)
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
    has_x, has_y = (head.members & card != 0 for card in watched(members.size()))
    order = choose(has_x, choose(has_y, head.order, True), choose(has_y, False, tail.order))
    return Cards(members, possible, ascends, order)


def pile(members: Bits, top: tuple[Bits, ...], rest: Truth) -> Cards:
    """Cards that start with ``top``, where ``rest`` is the order of the others."""
    others = Cards(members, 2 ** members.size() - 1, False, rest)
    return attrs.evolve(others, top=top, order=joined(*map(ascending, top), others).order)


def before(cards: Cards, index: Value) -> tuple[Bits, Truth]:
    """The cards of ``cards[:index]``, and the condition under which that is right."""
    members = cards.members
    nothing = z3.BitVecVal(0, members.size())
    if isinstance(index, Int) and index.split and index.split[0].eq(members):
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
    if isinstance(start, Int) and start.split and start.split[0].eq(cards.members):
        possible &= ~start.split[2]
    if type(stop) is int and stop == 1:
        return ascending(members, possible), all_of(*exact)
    return attrs.evolve(cards, members=members, possible=possible, top=top), all_of(*exact)


def are_disjoint(one: Cards, other: Cards) -> Truth:
    return not one.possible & other.possible or negate(one.members & other.members != 0)
