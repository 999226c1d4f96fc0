"""The built-in functions and methods that the evaluator knows.

Each has a stand-in, which takes the machine first and never gets a `Union` or a keyword argument.
`map` and `next` run code, so they are part of the evaluator itself.
"""

import bisect
import functools
import itertools
import operator
import types
from collections.abc import Callable
from typing import TypeAlias, get_args

import attrs

from threex8.verify._model.cards import LARGEST_NUMBER, lowest, size, up_to_highest, within
from threex8.verify._symbolic import elements, integers, loaded, refusals, sequences
from threex8.verify._symbolic import operations as op
from threex8.verify._symbolic.elements import TUPLE_ITERATOR, distributed, items
from threex8.verify._symbolic.integers import LARGEST
from threex8.verify._symbolic.machine import Machine
from threex8.verify._symbolic.values import (
    AnyInt,
    Cards,
    Entries,
    Entry,
    Int,
    IntegerLike,
    Integers,
    Method,
    OfAnyClass,
    Range,
    Record,
    Ref,
    Set,
    Split,
    Value,
    type_of,
)
from threex8.verify._terms import Truth, all_of, choose, negate, resized, unknown

StandIn: TypeAlias = Callable[..., Value]


# Integers


def _int(m: Machine, value: Value) -> Value:
    """``int``, of an ``int`` or a ``bool``."""
    if not isinstance(value, AnyInt):
        raise op.unsupported(m, "`int`", value)
    return value if type_of(value) is int else integers.add(value, 0)


def _index(m: Machine, value: Value) -> Value:
    """``operator.index``."""
    if isinstance(value, Record) and value.kind is IntegerLike:
        return value.fields["number"]
    return _int(m, value)


def _bit_length(m: Machine, value: AnyInt) -> Value:
    """``value.bit_length()``: the number of bits up to the highest of its magnitude."""
    if isinstance(value, int):
        return value.bit_length()
    number = integers.as_int(value)
    m.require(number.term.width <= LARGEST_NUMBER, refusals.ARGUMENTS, "bit_length")
    magnitude = choose(number.term < 0, ~number.term + 1, number.term)
    most = max(number.low.bit_length(), number.high.bit_length())
    return Int(size(up_to_highest(magnitude)), 0, most)


def _divmod(m: Machine, a: Value, b: Value) -> Value:
    """``divmod(a, b)``."""
    return op.divide(m, a, b, operator.floordiv), op.divide(m, a, b, operator.mod)


def _range(m: Machine, first: Value, *more: Value) -> Value:
    """``range(stop)`` and ``range(start, stop)``."""
    m.require(len(more) < 2, refusals.ARGUMENTS, "range")
    start, stop = (first, *more) if more else (0, first)
    if isinstance(start, int) and isinstance(stop, int):
        return range(start, stop)
    if isinstance(start, AnyInt) and isinstance(stop, AnyInt):
        return Range(start, stop)
    raise m.refuse(refusals.CRASH, "TypeError")


# Classes, strings and errors


def _type(m: Machine, value: Value) -> type:
    """``type(value)``."""
    m.require(not issubclass(type_of(value), OfAnyClass), refusals.ANY_CLASS)
    if isinstance(value, Method):
        raise op.unsupported(m, "`type`", value)
    if isinstance(value, Ref):
        m.content(value)  # an object that has changed its class counts as used up
    return type_of(value)


def _isinstance(m: Machine, value: Value, classes: Value) -> Truth:
    """``isinstance``, with a class, a union of classes or a tuple of them."""
    kind = _type(m, value)
    tells_its_class = loaded.inherited(kind.__mro__, "__class__") is vars(object)["__class__"]
    m.require(tells_its_class, refusals.CLASS, kind.__name__)
    listed = get_args(classes) if isinstance(classes, types.UnionType) else classes
    for each in listed if isinstance(listed, tuple) else [listed]:
        if not isinstance(each, type):
            raise m.refuse(refusals.ARGUMENTS, "isinstance")
        if issubclass(kind, each):
            return True
    return False


def _str(m: Machine, value: Value) -> Value:
    """``str``, of a string."""
    m.require(type_of(value) is str, refusals.FORMATTING, op.classes_of(value))
    return value


def _partition(m: Machine, text: Value, separator: Value) -> Value:
    """``text.partition(separator)``, for constant strings."""
    if not (isinstance(text, str) and isinstance(separator, str) and separator):
        raise m.refuse(refusals.ARGUMENTS, "partition")
    return text.partition(separator)


def _init_object(m: Machine, instance: Value) -> None:
    """``object.__init__`` does nothing."""


def _init_error(m: Machine, error: Ref, *arguments: Value) -> None:
    """``Exception.__init__`` keeps its arguments."""

    def with_arguments(content: Value) -> Value:
        assert isinstance(content, Record)
        return Record(content.kind, content.fields | {"args": arguments})

    m.store[error] = m.each(m.read(error), with_arguments)


# Collections


def _list(m: Machine, collection: Value) -> Ref:
    """``list(collection)``."""
    return m.new(list, items(m, collection))


def _append(m: Machine, target: Ref, value: Value) -> None:
    """``target.append(value)``."""
    elements.extend(m, target, (value,))


def _set(m: Machine, collection: Value) -> Value:
    """``set(collection)``."""
    return elements.as_set(m, collection, set)


def _frozenset(m: Machine, collection: Value) -> Value:
    """``frozenset(collection)``."""
    return elements.as_set(m, collection, frozenset)


def _difference(m: Machine, own: Set, other: Value) -> Value:
    """``own.difference(other)``."""
    return op.subtract(m, own, _set(m, other))


def _issuperset(m: Machine, own: Set, other: Value) -> Truth:
    """``own.issuperset(other)``."""
    return negate(op.truth(m, op.subtract(m, _set(m, other), own)))


def _any(m: Machine, collection: Value) -> Truth:
    """``any(collection)``."""
    return elements.exists(m, elements.entries(m, collection), functools.partial(op.truth, m))


def _all(m: Machine, collection: Value) -> Truth:
    """``all(collection)``: no element is false."""
    listed = elements.entries(m, collection)
    return negate(elements.exists(m, listed, lambda value: negate(op.truth(m, value))))


def _sum(m: Machine, collection: Value) -> Value:
    """``sum(collection)``, of integers in a known order."""
    listed = elements.entries(m, collection)
    m.require(listed.ordered, refusals.UNKNOWN_ORDER, "a sum")
    total: Value = 0
    for entry in listed.entries:
        nothing = False if type_of(entry.value) is bool else 0  # two bools merge without a union
        total = op.add(m, total, m.merge(entry.guard, entry.value, nothing))
    return total


# Sorting and searching


def _sorted(m: Machine, collection: Value) -> Ref:
    """``sorted(collection)``."""
    if isinstance(collection, Set):
        return m.new(list, collection.content)
    return m.new(list, _in_order(m, items(m, collection)))


@distributed
def _in_order(m: Machine, held: Value) -> Value:
    """A tuple, sorted."""
    if isinstance(held, Entries) and not held.ordered:  # no order is claimed, before or after
        can_be_compared = all(isinstance(entry.value, Cards) for entry in held.entries)
        m.require(can_be_compared, refusals.NO_CARDS, "sorting")
        return held
    cards = elements.as_cards(m, held, "sorting")
    return sequences.ascending(cards.members, cards.possible)


def _sort(m: Machine, target: Ref) -> None:
    """``target.sort()``."""
    m.store[target] = _in_order(m, items(m, target))


def _max(m: Machine, collection: Value) -> Value:
    """``max(collection)``, of cards."""
    return op.element(m, _sorted(m, collection), -1)


def _bisect(m: Machine, collection: Value, value: Value) -> Int:
    """``bisect(collection, value)``: how many of the ascending cards are not above the value."""
    if type_of(collection) is not tuple or not isinstance(value, AnyInt):
        raise m.refuse(refusals.ITERATOR_SOURCE, "bisect", op.classes_of(collection))
    cards = elements.as_cards(m, items(m, collection), "a binary search")
    m.require(cards.ascending, refusals.UNKNOWN_ORDER, "a binary search")
    is_above_the_deck = integers.compare(operator.ge, value, m.width)
    not_above = up_to_highest(integers.as_bit(value, m.width))
    before = choose(is_above_the_deck, cards.members, cards.members & not_above)
    passed = 2 ** min(max(0, value + 1), m.width) - 1 if isinstance(value, int) else 0
    count = sequences.length(sequences.only(cards, before))
    return attrs.evolve(count, split=Split(cards.members, before, passed))


def _insort(m: Machine, target: Value, value: Value) -> None:
    """``insort(target, value)``, for a list of ascending cards and another card."""
    if not elements.is_list(target):
        raise m.refuse(refusals.ARGUMENTS, "insort")
    cards = elements.as_cards(m, items(m, target), "`insort`")
    m.require(cards.ascending, refusals.UNKNOWN_ORDER, "`insort`")
    m.store[target] = _in_order(m, elements.concatenate(m, cards, (value,)))


# Iterators. They run over tuples, which cannot change while Python advances them.


def _require_tuple(m: Machine, function: str, collection: Value) -> None:
    """Refuse any other collection than a tuple."""
    is_tuple = type_of(collection) is tuple
    m.require(is_tuple, refusals.ITERATOR_SOURCE, function, op.classes_of(collection))


def _iter(m: Machine, collection: Value) -> Ref:
    """``iter(collection)``. The result may be kept, and used once."""
    _require_tuple(m, "iter", collection)
    return m.new(TUPLE_ITERATOR, collection)


@distributed
def _enumerate(m: Machine, collection: Value) -> Value:
    """``tuple(enumerate(collection))``."""
    _require_tuple(m, "enumerate", collection)
    return tuple(enumerate(elements.fixed(m, collection, "`enumerate`")))


@distributed
def _pairwise(m: Machine, collection: Value) -> Value:
    """``tuple(pairwise(collection))``, for integers.

    Nothing is known of the pairs, not even whether there are any. So they can only be searched.
    """
    if not isinstance(collection, Cards | Integers):
        raise m.refuse(refusals.NO_CARDS, "`pairwise`")
    sample = unknown("pairs", 1, about=(m.fingerprint(collection),))
    is_there = m.variable(sample, "has_pair")
    wide_sample = resized(sample, integers.width_for(-LARGEST, LARGEST))
    variables = m.variable(wide_sample, "first"), m.variable(wide_sample, "second")
    pair = tuple(Int(variable.term, -LARGEST - 1, LARGEST) for variable in variables)
    return Entries((Entry(is_there.term == 1, pair, (is_there, *variables)),), ordered=False)


@distributed
def _combinations(m: Machine, collection: Value, count: Value) -> Value:
    """``tuple(combinations(collection, count))``, for cards: one generic entry for all subsets."""
    _require_tuple(m, "combinations", collection)
    m.require(op.in_order(m, count, 0, operator.ge), refusals.CRASH, "ValueError")
    # For a huge count, Python runs out of memory or overflows.
    is_small = op.in_order(m, count, LARGEST_NUMBER, operator.le)
    m.require(is_small, refusals.ARGUMENTS, "combinations")
    cards = elements.as_cards(m, items(m, collection), "`combinations`")
    variable = m.variable(lowest(cards.members), "subset")
    chosen = attrs.evolve(cards, members=variable.term & cards.possible, top=())
    has_its_size = op.equal(m, sequences.length(chosen), count)
    is_there = all_of(within(variable.term, cards.members), has_its_size)
    return Entries((Entry(is_there, chosen, (variable,)),), ordered=False)


FUNCTIONS: dict[object, StandIn] = {
    all: _all,
    any: _any,
    bool: op.truth,
    divmod: _divmod,
    frozenset: _frozenset,
    int: _int,
    isinstance: _isinstance,
    iter: _iter,
    len: op.length,
    list: _list,
    max: _max,
    range: _range,
    set: _set,
    sorted: _sorted,
    str: _str,
    sum: _sum,
    tuple: items,
    type: _type,
    bisect.bisect: _bisect,
    bisect.insort: _insort,
    operator.index: _index,
    int.bit_length: _bit_length,
    list.append: _append,
    list.sort: _sort,
    set.difference: _difference,
    set.issuperset: _issuperset,
    str.partition: _partition,
    object.__init__: _init_object,
    Exception.__init__: _init_error,
    TypeError.__init__: _init_error,
    ValueError.__init__: _init_error,
}

# The stand-ins of these give a tuple in place of an iterator. That is the same only where the
# result is run over at once, so the evaluator refuses them anywhere else.
ITERATORS: dict[object, StandIn] = {
    enumerate: _enumerate,
    itertools.combinations: _combinations,
    itertools.pairwise: _pairwise,
}

# These run over their argument at once, and do not keep it.
CONSUMERS = (all, any, frozenset, list, max, set, sorted, sum, tuple)
