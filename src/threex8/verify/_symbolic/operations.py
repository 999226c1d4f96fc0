"""Python's operators, for every kind of value. Each takes the machine first.

An operator on the engine's own objects could run a method of theirs, which nobody has evaluated. So
these functions let Python itself calculate only with ranges and with what `loaded.is_key` accepts.
"""

import functools
import operator
import types
from collections.abc import Callable, Sequence

from threex8.verify._model.cards import lowest
from threex8.verify._symbolic import elements, integers, loaded, refusals, sequences
from threex8.verify._symbolic.elements import distributed, is_list, items
from threex8.verify._symbolic.integers import Arithmetic, Comparison
from threex8.verify._symbolic.machine import Machine, PathEnded
from threex8.verify._symbolic.values import (
    AnyInt,
    Card,
    Cards,
    Entries,
    Integers,
    Range,
    Record,
    Set,
    Value,
    type_of,
)
from threex8.verify._terms import Term, Truth, all_of, any_of, equals, negate

_NEVER_EQUAL_TO_OTHERS = (int, bool, str, tuple, list)


def classes_of(*values: Value) -> str:
    """The classes of some values, for a refusal."""
    return " and ".join(type_of(value).__name__ for value in values)


def unsupported(m: Machine, operation: str, *values: Value) -> PathEnded:
    """Refuse an operation on values of these kinds. The caller must raise the result."""
    return m.refuse(refusals.OPERATION, operation, classes_of(*values))


def require_plain(m: Machine, kind: type) -> None:
    """Refuse a class whose instances have hidden behaviour."""
    m.require(m.is_plain(kind), refusals.CLASS, kind.__name__)


@distributed
def truth(m: Machine, value: Value) -> Truth:
    """``bool(value)``."""
    if isinstance(value, Term):
        return value
    if value is None or isinstance(value, int | str | range | tuple):
        return bool(value)
    if isinstance(value, AnyInt):
        return integers.compare(operator.ne, value, 0)
    if isinstance(value, Cards):
        return bool(value.possible) and value.members != 0
    if isinstance(value, Integers):
        return any_of(truth(m, value.cards), value.strays)
    if isinstance(value, Entries):
        return elements.exists(m, value, lambda _: True)
    if isinstance(value, Set):
        return truth(m, value.content)
    if is_list(value):
        return truth(m, m.read(value))
    if isinstance(value, Record):
        require_plain(m, value.kind)
    elif not loaded.is_singleton(value):
        raise unsupported(m, "the truth", value)
    return True


@distributed
def length(m: Machine, value: Value) -> Value:
    """``len(value)``."""
    if isinstance(value, tuple | range):
        return len(value)
    if isinstance(value, Cards):
        return sequences.length(value)
    if isinstance(value, Integers) and value.length:
        return value.length
    if isinstance(value, Entries) and not any(entry.variables for entry in value.entries):
        return total([entry.guard for entry in value.entries])
    if isinstance(value, Set):
        return length(m, value.content)
    if is_list(value):
        return length(m, items(m, value))
    if type_of(value) is not tuple:
        raise unsupported(m, "`len`", value)
    raise m.refuse(refusals.NO_CARDS, "the length")


def total(numbers: Sequence[AnyInt]) -> AnyInt:
    """``sum(numbers)``."""
    return functools.reduce(integers.add, [0, *numbers])


# Arithmetic


@distributed
def add(m: Machine, a: Value, b: Value) -> Value:
    """``a + b``, for integers, tuples or lists."""
    if isinstance(a, AnyInt) and isinstance(b, AnyInt):
        return integers.add(a, b)
    if type_of(a) is type_of(b) is tuple:
        return elements.concatenate(m, a, b)
    if is_list(a) and is_list(b):
        both = m.new(list, m.read(a))
        elements.extend(m, both, b)
        return both
    raise unsupported(m, "`+`", a, b)


@distributed
def subtract(m: Machine, a: Value, b: Value) -> Value:
    """``a - b``, for integers or sets."""
    if isinstance(a, AnyInt) and isinstance(b, AnyInt):
        return integers.subtract(a, b)
    if isinstance(a, Set) and isinstance(b, Set) and isinstance(b.content, Cards):
        kept = ~b.content.members
        if isinstance(a.content, Cards):
            return Set(a.kind, sequences.only(a.content, kept))
        if isinstance(a.content, Integers):
            return Set(a.kind, Integers(sequences.only(a.content.cards, kept), a.content.strays))
    raise unsupported(m, "`-`", a, b)


@distributed
def multiply(m: Machine, a: Value, b: Value) -> Value:
    """``a * b``, for integers, or for a tuple or a list and a constant."""
    if isinstance(a, AnyInt) and isinstance(b, AnyInt):
        return integers.calculate(operator.mul, a, b)
    if isinstance(a, tuple) and isinstance(b, int):
        return a * b
    if is_list(a) and isinstance(b, int):
        return m.new(list, elements.fixed(m, a, "repeating") * b)
    raise unsupported(m, "`*`", a, b)


@distributed
def divide(m: Machine, a: Value, b: Value, operation: Arithmetic) -> Value:
    """``a // b`` or ``a % b``, for a positive constant ``b``."""
    if isinstance(a, AnyInt) and isinstance(b, int) and b > 0:
        return integers.divide(operation, a, int(b))
    raise unsupported(m, "a division", a, b)


@distributed
def power(m: Machine, a: Value, b: Value) -> Value:
    """``a ** b``, for constants."""
    if isinstance(a, int) and isinstance(b, int) and b >= 0:
        return int(a**b)
    raise unsupported(m, "`**`", a, b)


@distributed
def union_of_classes(m: Machine, a: Value, b: Value) -> Value:
    """``a | b``, for classes."""
    if isinstance(a, type | types.UnionType) and isinstance(b, type):
        return a | b
    raise unsupported(m, "`|`", a, b)


# Comparisons


@distributed
def in_order(m: Machine, a: Value, b: Value, test: Comparison) -> Truth:
    """``<``, ``<=``, ``>`` or ``>=``, for integers."""
    if isinstance(a, AnyInt) and isinstance(b, AnyInt):
        return integers.compare(test, a, b)
    raise unsupported(m, "an ordering", a, b)


@distributed
def equal(m: Machine, a: Value, b: Value) -> Truth:
    """``a == b``."""
    if isinstance(a, AnyInt) and isinstance(b, AnyInt):
        return integers.compare(operator.eq, a, b)
    if loaded.is_key(a) and loaded.is_key(b):
        return a == b
    if type_of(a) is not type_of(b):
        if _equals_only_its_kind(m, a) and _equals_only_its_kind(m, b):
            return False
    elif isinstance(a, tuple) and isinstance(b, tuple):
        # Python compares the elements first, even if the lengths differ.
        same_elements = [equal(m, x, y) for x, y in zip(a, b, strict=False)]
        return all_of(len(a) == len(b), *same_elements)
    elif type_of(a) is tuple:
        return _equal_cards(m, elements.as_cards(m, a, "`==`"), elements.as_cards(m, b, "`==`"))
    elif isinstance(a, Record) and isinstance(b, Record) and m.compares_fields(a.kind):
        return all_of(*(equal(m, a.fields[name], b.fields[name]) for name in a.fields))
    raise m.refuse(refusals.EQUALITY, classes_of(a, b))


def _equals_only_its_kind(m: Machine, value: Value) -> bool:
    """Whether its ``==`` leaves the answer to a value of another class."""
    if isinstance(value, Record):
        return m.compares_fields(value.kind)
    return type_of(value) in _NEVER_EQUAL_TO_OTHERS or loaded.is_singleton(value)


def _equal_cards(m: Machine, a: Cards, b: Cards) -> Truth:
    """Their members decide, if those differ, or if both ascend, or if there is only one."""
    same_members = equals(a.members, b.members)
    both_ascend = all_of(a.ascending, b.ascending)
    at_most_one = a.members == lowest(a.members)
    is_decided = any_of(negate(same_members), both_ascend, at_most_one)
    m.require(is_decided, refusals.UNKNOWN_ORDER, "`==`")
    return same_members


@distributed
def identical(m: Machine, a: Value, b: Value) -> Truth:
    """``a is b``, where one of them is a ``bool`` or a singleton."""
    if isinstance(a, bool | Term) and isinstance(b, bool | Term):
        return equals(a, b)
    if any(isinstance(each, bool | Term) or loaded.is_singleton(each) for each in (a, b)):
        return a is b
    raise m.refuse(refusals.EQUALITY, classes_of(a, b))


@distributed
def contains(m: Machine, container: Value, value: Value) -> Truth:
    """``value in container``."""
    if is_list(container):
        return contains(m, items(m, container), value)
    if isinstance(container, Set | frozenset):
        if not isinstance(value, AnyInt) and not loaded.is_key(value):  # it may have no hash
            raise unsupported(m, "`in`", value, container)
        if isinstance(container, Set):
            return contains(m, container.content, value)
        return any_of(*(equal(m, loaded.as_value(each), value) for each in container))
    if isinstance(value, AnyInt):
        if cards := m.known_cards(container):
            return sequences.has(cards, value)
        if isinstance(container, Range) or (isinstance(container, range) and container.step == 1):
            is_from_start = integers.compare(operator.ge, value, container.start)
            return all_of(is_from_start, integers.compare(operator.lt, value, container.stop))
    if type_of(container) is not tuple:
        raise unsupported(m, "`in`", value, container)
    return elements.exists(m, elements.entries(m, container), lambda each: equal(m, each, value))


# Subscripts


@distributed
def element(m: Machine, container: Value, index: Value) -> Value:
    """``container[index]``."""
    if is_list(container):
        return element(m, items(m, container), index)
    if isinstance(container, types.MappingProxyType) and loaded.is_key(index):
        m.require(index in container, refusals.CRASH, "KeyError")
        return loaded.as_value(container[index])
    if isinstance(container, tuple | range) and isinstance(index, AnyInt):
        return _at_index(m, len(container), index, container.__getitem__)
    if isinstance(container, Cards) and isinstance(index, int):
        return _card_at(m, container, index)
    if type_of(container) is tuple and isinstance(index, AnyInt):
        raise m.refuse(refusals.UNKNOWN_LENGTH, "a computed index")
    raise unsupported(m, "a subscript", container, index)


def _card_at(m: Machine, cards: Cards, index: int) -> Card:
    """``cards[index]``, as the slice of that one card."""
    is_there = truth(m, cards) if index in (0, -1) else _is_index(sequences.length(cards), index)
    m.require(is_there, refusals.CRASH, "IndexError")
    return Card(_slice_of_cards(m, cards, index, None if index == -1 else index + 1).members)


def _at_index(m: Machine, size: int, index: AnyInt, function: Callable[[int], Value]) -> Value:
    """Call the function with each place that an index into so many elements can mean."""
    m.require(_is_index(size, index), refusals.CRASH, "IndexError")
    if isinstance(index, int):
        return function(index % size)
    cases = []
    for place in range(size):
        from_start = integers.compare(operator.eq, index, place)
        from_end = integers.compare(operator.eq, index, place - size)
        cases.append((any_of(from_start, from_end), functools.partial(function, place)))
    return m.cases(cases)


def _is_index(size: AnyInt, index: AnyInt) -> Truth:
    """Whether it is a valid index into so many elements."""
    return integers.is_between(integers.subtract(0, size), index, integers.subtract(size, 1))


@distributed
def part(m: Machine, container: Value, start: Value, stop: Value) -> Value:
    """``container[start:stop]``, for a tuple or a range."""
    is_fixed = isinstance(container, tuple | range)
    if is_fixed and isinstance(start, int | None) and isinstance(stop, int | None):
        assert isinstance(container, tuple | range)
        return container[start:stop]
    is_tuple = type_of(container) is tuple
    if is_tuple and isinstance(start, AnyInt | None) and isinstance(stop, AnyInt | None):
        return _slice_of_cards(m, elements.as_cards(m, container, "a computed slice"), start, stop)
    raise m.refuse(refusals.SLICE, classes_of(container))


def _slice_of_cards(m: Machine, cards: Cards, start: AnyInt | None, stop: AnyInt | None) -> Cards:
    """``cards[start:stop]``."""
    found, is_exact = sequences.between(cards, start, stop)
    m.require(is_exact, refusals.UNKNOWN_ORDER, "a slice or an element")
    return found


@distributed
def set_element(m: Machine, target: Value, index: Value, new: tuple[Value]) -> None:
    """``target[index] = new[0]``. The new element comes in a tuple, so that it stays one union."""
    if not (is_list(target) and isinstance(index, AnyInt)):
        raise unsupported(m, "assigning to a subscript", target, index)
    old = elements.fixed(m, target, "changing one")
    m.store[target] = _at_index(m, len(old), index, lambda at: old[:at] + new + old[at + 1 :])
