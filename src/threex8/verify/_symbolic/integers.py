"""Python's integers, exactly: each result gets as many bits as its bounds need."""

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

from threex8.verify._model.cards import NUMBER_BITS, up_to_highest
from threex8.verify._model.cards import Cards as Bits
from threex8.verify._symbolic.values import Card, Int, Union, Value
from threex8.verify._terms import (
    Term,
    Truth,
    all_of,
    choose,
    constant,
    equals,
    from_bits,
    negate,
    resized,
    unknown,
)

Operator = Callable[[Any, Any], Any]

LARGEST = 2**1024 - 1  # the engine's constructors refuse longer integers


def any_int(name: str, low: int, high: int) -> tuple[Int, Truth]:
    """A new integer, and the premise that keeps it within its bounds."""
    term = unknown(name, _width(low, high))
    return Int(term, low, high), all_of(low <= term, term <= high)


def as_int(value: Value) -> Int:
    """Any ``int`` or ``bool`` in the general form."""
    if isinstance(value, Card):
        return _tabulated(value, range(value.bit.width))
    if isinstance(value, Term):
        return Int(choose(value, constant(1, 2), constant(0, 2)), 0, 1)
    if isinstance(value, int):
        return Int(constant(int(value), _width(value, value)), value, value)
    assert isinstance(value, Int)
    return value


def as_bit(value: Value, width: int) -> Bits:
    """The set of this card. It is empty if there is no such card."""
    if isinstance(value, Card):
        return value.bit
    if isinstance(value, int):
        return constant(1 << value if 0 <= value < width else 0, width)
    short = resized(as_int(value).term, width.bit_length())
    alone = from_bits(short == card for card in range(width))
    return choose(is_between(0, value, width - 1), alone, constant(0, width))


def as_number(value: Value) -> Any:
    """A number of the model: the value if it is from 0 to 2,047, and else the nearer of those."""
    most = 2 ** (NUMBER_BITS - 1) - 1
    term = resized(as_int(value).term, NUMBER_BITS)
    term = choose(compare(operator.gt, value, most), constant(most, NUMBER_BITS), term)
    return choose(compare(operator.lt, value, 0), constant(0, NUMBER_BITS), term)


def is_between(low: Value, value: Value, high: Value) -> Truth:
    return all_of(compare(operator.le, low, value), compare(operator.le, value, high))


def compare(test: Operator, left: Value, right: Value) -> Truth:
    """Any of the six comparisons."""
    if isinstance(left, int) and isinstance(right, int):
        return test(left, right)
    if test is operator.ne:
        return negate(compare(operator.eq, left, right))
    if isinstance(left, Card) and isinstance(right, Card):
        less, same = right.bit & up_to_highest(left.bit) == 0, equals(left.bit, right.bit)
        return same if test is operator.eq else choose(same, test(0, 0), equals(less, test(0, 1)))
    if isinstance(left, Card) and isinstance(right, int):
        return _is_among(left, [test(card, right) for card in range(left.bit.width)])
    a, b = as_int(left), as_int(right)
    if a.term.operator == "size" and test is operator.eq and b.low == b.high == 0:
        return a.term.operands[0] == 0  # easier than counting
    extremes = {test(a.low, b.high), test(a.high, b.low)}
    if len(extremes) == 1 and (test is not operator.eq or a.high < b.low or b.high < a.low):
        return extremes.pop()
    terms = [resized(each.term, max(a.term.width, b.term.width)) for each in (a, b)]
    return equals(*terms) if test is operator.eq else test(*terms)


def calculate(operation: Operator, left: Value, right: Value) -> Int | Union | None:
    """``+``, ``-`` and ``*``; ``//`` and ``%`` by a positive constant. None for anything else."""
    divides = operation in (operator.floordiv, operator.mod) and type(right) is int and right > 0
    if not divides and operation not in (operator.add, operator.sub, operator.mul):
        return None
    if isinstance(left, Card) and isinstance(right, int):
        results = [operation(card, right) for card in range(left.bit.width)]
        if not divides:
            return _tabulated(left, tuple(results))
        # Few results, such as colours, are better off as plain numbers.
        return Union(tuple((_is_among(left, [r == n for r in results]), n) for n in set(results)))
    a, b = as_int(left), as_int(right)
    negates = operation is operator.sub and type(left) is int and left == 0
    if negates and b.negation:
        return b.negation
    corners = [operation(x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
    low, high = (0, right - 1) if operation is operator.mod else (min(corners), max(corners))
    width = max(_width(low, high), a.term.width, b.term.width) + divides
    x, y = resized(a.term, width), resized(b.term, width)
    return Int(resized(operation(x, y), _width(low, high)), low, high, None, b if negates else None)


@functools.lru_cache(maxsize=256)
def _tabulated(card: Card, results: Sequence[int]) -> Int:
    """A function of a card, from its result for each card."""
    low, high = min(results), max(results)
    places = range(_width(low, high))
    digits = [_is_among(card, [result >> place & 1 for result in results]) for place in places]
    return Int(from_bits(digits), low, high)


def _is_among(card: Card, chosen: list[Any]) -> Truth:
    if all(chosen) or not any(chosen):
        return bool(chosen[0])
    return card.bit & sum(1 << place for place, flag in enumerate(chosen) if flag) != 0


def _width(low: int, high: int) -> int:
    return max(1, low.bit_length(), high.bit_length()) + 1
