"""Python's integers, exactly: each result gets as many bits as its bounds need."""

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from threex8.verify._model.cards import LARGEST_NUMBER, NUMBER_BITS, Number, number, up_to_highest
from threex8.verify._model.cards import Cards as Bits
from threex8.verify._symbolic.values import AnyInt, Card, Int, Union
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

# Functions of the module `operator`. Each works on two ints, and on two terms.
Comparison: TypeAlias = Callable[[Any, Any], Truth]
Arithmetic: TypeAlias = Callable[[Any, Any], Any]

# The proof tries no integer beyond this one. Actions and phases cannot hold a larger one.
LARGEST: int = 2**1024 - 1


def any_int(name: str, low: int, high: int) -> tuple[Int, Truth]:
    """A new integer, and the premise that keeps it within its bounds."""
    term = unknown(name, width_for(low, high))
    return Int(term, low, high), all_of(low <= term, term <= high)


def width_for(low: int, high: int) -> int:
    """How many bits a signed bit-vector needs for these bounds."""
    return max(1, low.bit_length(), high.bit_length()) + 1


def as_int(value: AnyInt) -> Int:
    """Any ``int`` or ``bool`` in the general form."""
    if isinstance(value, Card):
        return _tabulated(value, range(value.bit.width))
    if isinstance(value, Term):
        return Int(choose(value, constant(1, 2), constant(0, 2)), 0, 1)
    if isinstance(value, int):
        return Int(constant(int(value), width_for(value, value)), value, value)
    return value


def as_bit(value: AnyInt, width: int) -> Bits:
    """The set of this card. It is empty if there is no such card."""
    if isinstance(value, Card):
        return value.bit
    if isinstance(value, int):
        return constant(1 << value if 0 <= value < width else 0, width)
    short = resized(as_int(value).term, width.bit_length())
    alone = from_bits(short == card for card in range(width))
    return choose(is_between(0, value, width - 1), alone, constant(0, width))


def as_number(value: AnyInt) -> Number:
    """A number of the model: the value if it is from 0 to 2,047, and else the nearer of those."""
    term = resized(as_int(value).term, NUMBER_BITS)
    term = choose(compare(operator.gt, value, LARGEST_NUMBER), number(LARGEST_NUMBER), term)
    return choose(compare(operator.lt, value, 0), number(0), term)


def is_between(low: AnyInt, value: AnyInt, high: AnyInt) -> Truth:
    """``low <= value <= high``."""
    return all_of(compare(operator.le, low, value), compare(operator.le, value, high))


def compare(test: Comparison, left: AnyInt, right: AnyInt) -> Truth:
    """Any of the six comparisons. Where the bounds decide it, the result is a ``bool``."""
    if isinstance(left, int) and isinstance(right, int):
        return test(left, right)
    if test is operator.ne:
        return negate(compare(operator.eq, left, right))
    if isinstance(left, Card) and isinstance(right, Card):
        return _compare_cards(test, left, right)
    if isinstance(left, Card) and isinstance(right, int):
        return _is_among(left, [bool(test(card, right)) for card in range(left.bit.width)])

    a = as_int(left)
    b = as_int(right)
    if test is operator.eq:
        if a.high < b.low or b.high < a.low:
            return False
        if a.term.operator == "size" and b.low == b.high == 0:
            return a.term.operands[0] == 0  # easier than counting
    elif test(a.low, b.high) == test(a.high, b.low):
        return test(a.low, b.high)
    width = max(a.term.width, b.term.width)
    return test(resized(a.term, width), resized(b.term, width))


def _compare_cards(test: Comparison, left: Card, right: Card) -> Truth:
    """``test(0, 0)`` is the answer for equal cards, and ``test(0, 1)`` for a lower left one."""
    is_same = equals(left.bit, right.bit)
    if test is operator.eq:
        return is_same
    is_lower = right.bit & up_to_highest(left.bit) == 0
    return choose(is_same, test(0, 0), equals(is_lower, test(0, 1)))


def add(left: AnyInt, right: AnyInt) -> AnyInt:
    """``left + right``."""
    return calculate(operator.add, left, right)


def subtract(left: AnyInt, right: AnyInt) -> AnyInt:
    """``left - right``. The result of ``0 - n`` remembers n, since slices negate it again."""
    if type(left) is not int or left != 0 or isinstance(right, int):
        return calculate(operator.sub, left, right)
    negated = as_int(right)
    if negated.negation:
        return negated.negation
    result = as_int(calculate(operator.sub, 0, negated))
    return Int(result.term, result.low, result.high, negation=negated)


def calculate(operation: Arithmetic, left: AnyInt, right: AnyInt) -> AnyInt:
    """``+``, ``-`` or ``*``. The extreme results come from the extreme operands."""
    if isinstance(left, int) and isinstance(right, int):
        return int(operation(left, right))
    if isinstance(left, Card) and isinstance(right, int):
        return _tabulated(left, tuple(operation(card, right) for card in range(left.bit.width)))
    a = as_int(left)
    b = as_int(right)
    corners = [operation(x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
    return _computed(operation, a, b, min(corners), max(corners))


def divide(operation: Arithmetic, left: AnyInt, divisor: int) -> AnyInt | Union:
    """``//`` or ``%``, by a positive constant."""
    if isinstance(left, int):
        return int(operation(left, divisor))
    if isinstance(left, Card):  # few results, such as colours, are best kept as plain numbers
        results = [operation(card, divisor) for card in range(left.bit.width)]
        guards = {n: _is_among(left, [each == n for each in results]) for n in set(results)}
        return Union(tuple((guard, n) for n, guard in guards.items()))
    a = as_int(left)
    low, high = (0, divisor - 1) if operation is operator.mod else (a.low, a.high)
    if operation is operator.floordiv:
        low //= divisor
        high //= divisor
    # `//` first subtracts the remainder, which can take one more bit.
    return _computed(operation, a, as_int(divisor), low, high, spare_bits=1)


def _computed(
    operation: Arithmetic, a: Int, b: Int, low: int, high: int, *, spare_bits: int = 0
) -> Int:
    """An operation whose result has these bounds, in so many bits that it cannot overflow."""
    width = max(width_for(low, high), a.term.width, b.term.width) + spare_bits
    result = operation(resized(a.term, width), resized(b.term, width))
    return Int(resized(result, width_for(low, high)), low, high)


@functools.lru_cache(maxsize=256)
def _tabulated(card: Card, results: Sequence[int]) -> Int:
    """A function of a card, from its result for each card."""
    low = min(results)
    high = max(results)
    digits = [
        _is_among(card, [bool(result >> place & 1) for result in results])
        for place in range(width_for(low, high))
    ]
    return Int(from_bits(digits), low, high)


def _is_among(card: Card, is_chosen: list[bool]) -> Truth:
    """Whether it is one of the chosen cards. The list has a flag for each card of the deck."""
    if all(is_chosen) or not any(is_chosen):
        return is_chosen[0]
    return card.bit & sum(1 << place for place, flag in enumerate(is_chosen) if flag) != 0
