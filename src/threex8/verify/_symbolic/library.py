"""The built-in functions and methods that the evaluator knows. Each takes the evaluator first."""

import bisect
import functools
import itertools
import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import attrs
import z3

from threex8.verify._model.cards import Truth, below_highest, lowest, up_to_highest, within
from threex8.verify._symbolic import integers, sequences
from threex8.verify._symbolic import operations as op
from threex8.verify._symbolic.logic import all_of, choose, negate
from threex8.verify._symbolic.values import (
    Cards,
    Entries,
    Entry,
    Int,
    Integers,
    Range,
    Ref,
    Set,
    Stream,
    Value,
    fields_of,
    is_concrete,
    type_of,
)

if TYPE_CHECKING:
    from threex8.verify._symbolic.evaluator import Evaluator


def _int(m: "Evaluator", value: Value) -> Value:
    if not op.is_int(value):
        op.unsupported(m, "int()", value)
    return value if type_of(value) is int else op.binary(m, operator.add, value, 0)


def _range(m: "Evaluator", *bounds: Value) -> Value:
    if is_concrete(bounds):
        return op.native(m, range, *bounds)
    m.require(len(bounds) <= 2 and all(map(op.is_int, bounds)), "such a range")
    return Range(*(0, *bounds)[-2:])


def _sorted(m: "Evaluator", collection: Value) -> Ref:
    @op.distributed
    def in_order(m: "Evaluator", held: Value) -> Value:
        if is_concrete(held):
            return tuple(op.native(m, sorted, held))
        if isinstance(held, Integers):
            return held
        if isinstance(held, Entries) and not held.ordered:  # it has no order to change
            kinds = {Int if op.is_int(e.value) else type(e.value) for e in held.entries}
            m.require(kinds in ({Int}, {Cards}), "sorting such values")
            return held
        return op.members(m, op.as_cards(m, held))

    return m.new(list, in_order(m, op.items(m, collection)))


def _sort(m: "Evaluator", target: Ref) -> None:
    m.store[target] = m.read(_sorted(m, target))


def _bisect(m: "Evaluator", collection: Value, value: Value, *, after: bool) -> Value:
    m.require(type_of(collection) in (tuple, list) and op.is_int(value), "such a search")
    cards = op.as_cards(m, op.items(m, collection))
    m.require(cards.ascending, "a binary search in cards that may not ascend")
    bit = integers.as_bit(value, m.width)
    lower = up_to_highest(bit) if after else below_highest(bit)
    past = integers.compare(operator.ge, value, m.width)
    before = choose(past, cards.members, cards.members & lower)
    passed = 2 ** min(max(0, value + after), m.width) - 1 if isinstance(value, int) else 0
    count = sequences.length(sequences.only(cards, before))
    return attrs.evolve(count, split=(cards.members, before, passed))


def _insort(m: "Evaluator", target: Value, value: Value) -> None:
    m.require(op.is_list(target), "insort() without a list")
    cards = op.as_cards(m, op.items(m, target))
    m.require(cards.ascending, "insort() in cards that may not ascend")
    m.store[target] = op.members(m, op.concatenate(m, cards, (value,)))


def _index(m: "Evaluator", collection: Value, value: Value) -> Value:
    m.require(op.contains(m, collection, value), "it raises ValueError")
    return _bisect(m, collection, value, after=False)


def _remove(m: "Evaluator", target: Ref, value: Value) -> None:
    cards = op.as_cards(m, op.items(m, target))
    m.require(op.is_int(value) and sequences.has(cards, value), "it raises ValueError")
    m.store[target] = sequences.only(cards, ~integers.as_bit(value, m.width))


def _extreme(m: "Evaluator", *values: Value, largest: bool) -> Value:
    if len(values) == 1:
        return op.element(m, op.members(m, values[0]), -largest)
    beats = functools.partial(op.binary, m, operator.gt if largest else operator.lt)
    return functools.reduce(lambda best, new: m.merge(beats(new, best), new, best), values)


def _sum(m: "Evaluator", collection: Value) -> Value:
    listed = op.entries(m, collection).entries
    m.require(not any(entry.variables for entry in listed), "a sum of such values")
    return op.total(m, [_int_or_zero(m, entry) for entry in listed])


def _int_or_zero(m: "Evaluator", entry: Entry) -> Value:
    return m.merge(entry.guard, entry.value, False if type_of(entry.value) is bool else 0)


def _any(m: "Evaluator", collection: Value) -> Truth:
    return op.exists(m, op.entries(m, collection), lambda value: op.truth(m, value))


def _all(m: "Evaluator", collection: Value) -> Truth:
    return negate(op.exists(m, op.entries(m, collection), lambda v: negate(op.truth(m, v))))


def _map(m: "Evaluator", function: Value, collection: Value) -> Stream:
    return m.collect(collection, lambda value, add: add(m.call(function, value)))


def _filter(m: "Evaluator", test: Value, collection: Value) -> Stream:
    def keep(value: Value, add: Callable[[Value], None]) -> None:
        passes = value if test is None else m.call(test, value)
        m.branch(op.truth(m, passes), lambda: add(value))

    return m.collect(collection, keep, selects=True)


def _reversed(m: "Evaluator", collection: Value) -> Stream:
    m.require(type_of(collection) in (tuple, list, range), "it raises TypeError")
    listed = op.entries(m, collection)
    return Stream(Entries(listed.entries[::-1], listed.ordered), op.sources(collection))


def _zip(m: "Evaluator", *collections: Value, strict: bool = False) -> Stream:
    m.require(type(strict) is bool, "such a zip()")
    columns = [op.fixed(m, collection) for collection in collections]
    return Stream(
        op.native(m, lambda: tuple(zip(*columns, strict=strict))), op.sources(*collections)
    )


def _enumerate(m: "Evaluator", collection: Value, start: Value = 0) -> Stream:
    numbered = enumerate(op.fixed(m, collection))
    return Stream(
        tuple((op.binary(m, operator.add, start, n), value) for n, value in numbered),
        op.sources(collection),
    )


def _pairwise(m: "Evaluator", collection: Value) -> Stream:
    """Of neighbouring cards nothing is known, not even whether there are any."""
    if type(collection) in (Cards, Integers):
        there = m.variable(z3.BoolVal(False), "there")
        pair = [m.variable(z3.BitVecVal(0, 1025), "any") for _ in range(2)]
        value = tuple(Int(each.term, -(2**1024), 2**1024) for each in pair)
        return Stream(Entries((Entry(there.term, value, (there, *pair)),), ordered=False), ())
    return Stream(tuple(itertools.pairwise(op.fixed(m, collection))), op.sources(collection))


def _combinations(m: "Evaluator", collection: Value, size: Value) -> Stream:
    m.require(op.is_int(size) and integers.compare(operator.ge, size, 0), "such combinations")
    cards = op.as_cards(m, op.items(m, collection))
    variable = m.variable(lowest(cards.members), "subset")
    chosen = attrs.evolve(cards, members=variable.term & cards.possible, top=())
    sized = op.equal(m, sequences.length(chosen), size)
    guard = all_of(within(variable.term, cards.members), sized)
    return Stream(Entries((Entry(guard, chosen, (variable,)),), ordered=False), ())


def _evolve(m: "Evaluator", instance: Value, **changes: Value) -> Value:
    fields = fields_of(instance)
    m.require(fields is not None, "evolve() of such a value")
    return m.call(type_of(instance), **(fields or {}) | changes)


def _bit_length(m: "Evaluator", value: Value) -> Value:
    """Of an unknown integer, only a bound is known."""
    if is_concrete(value):
        return value.bit_length()
    number = integers.as_int(value)
    most = max(number.low.bit_length(), number.high.bit_length())
    digits = z3.Function(f"bit_length{number.term.size()}", number.term.sort(), z3.BitVecSort(16))
    return Int(
        choose(z3.ULE(digits(number.term), most), digits(number.term), z3.BitVecVal(0, 16)), 0, most
    )


def _with_set(operation: Any) -> Callable[..., Value]:
    return lambda m, own, other: op.binary(m, operation, own, Set(op.members(m, other)))


FUNCTIONS: dict[Any, Callable[..., Value]] = {
    all: _all,
    any: _any,
    bool: op.truth,
    enumerate: _enumerate,
    filter: _filter,
    getattr: lambda m, value, name: m.attribute(value, name),
    int: _int,
    isinstance: lambda m, value, kind: op.native(m, issubclass, type_of(value), kind),
    iter: lambda m, collection: m.new(map, op.items(m, collection)),
    len: op.length,
    list: lambda m, collection=(): m.new(list, op.items(m, collection)),
    map: _map,
    max: functools.partial(_extreme, largest=True),
    min: functools.partial(_extreme, largest=False),
    range: _range,
    reversed: _reversed,
    set: lambda m, collection=(): Set(op.members(m, collection)),
    sorted: _sorted,
    sum: _sum,
    tuple: lambda m, collection=(): op.items(m, collection),
    type: lambda m, value: type_of(value),
    zip: _zip,
    attrs.evolve: _evolve,
    bisect.bisect_left: functools.partial(_bisect, after=False),
    bisect.bisect_right: functools.partial(_bisect, after=True),
    bisect.insort: _insort,
    itertools.combinations: _combinations,
    itertools.pairwise: _pairwise,
    operator.index: _int,
    int.bit_length: _bit_length,
    list.append: lambda m, target, value: op.extend(m, target, (value,)),
    list.extend: op.extend,
    list.index: _index,
    list.remove: _remove,
    list.sort: _sort,
    set.difference: _with_set(operator.sub),
    set.intersection: _with_set(operator.and_),
    set.issubset: _with_set(operator.le),
    set.issuperset: _with_set(operator.ge),
    set.union: _with_set(operator.or_),
    tuple.index: _index,
    object.__init__: lambda m, instance: None,
    Exception.__init__: lambda m, instance, *arguments: None,
}
# These use up an iterator at once.
CONSUMERS = {all, any, list, list.extend, max, min, set, sorted, sum, tuple}
