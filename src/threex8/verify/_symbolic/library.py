"""The built-in functions and methods that the evaluator knows. Each takes the evaluator first."""

import bisect
import functools
import itertools
import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import attrs

from threex8.verify._model.cards import (
    NUMBER_BITS,
    below_highest,
    lowest,
    size,
    up_to_highest,
    within,
)
from threex8.verify._symbolic import integers, sequences
from threex8.verify._symbolic import operations as op
from threex8.verify._symbolic.loaded import tests_by_class
from threex8.verify._symbolic.values import (
    Cards,
    Entries,
    Entry,
    Int,
    Integers,
    Range,
    Record,
    Ref,
    Set,
    Stream,
    Value,
    fields_of,
    is_concrete,
    type_of,
)
from threex8.verify._terms import Term, Truth, all_of, choose, negate, resized, unknown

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
    card = integers.as_bit(value, m.width)
    lower = up_to_highest(card) if after else below_highest(card)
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


def _sum(m: "Evaluator", collection: Value, start: Value = 0) -> Value:
    terms = [_summed(m, entry) for entry in op.entries(m, collection).entries]
    m.require(op.is_int(start), "a sum of such values")
    return op.binary(m, operator.add, start, op.total(m, terms))


def _summed(m: "Evaluator", entry: Entry) -> Value:
    """What an entry adds to a sum. Over generic cards, it can only count."""
    value = entry.value
    if not entry.variables:
        return m.merge(entry.guard, value, False if isinstance(value, bool | Term) else 0)
    counts = isinstance(value, bool | Term) or (type(value) is int and value == 1)
    m.require(counts and [v.role for v in entry.variables] == ["card"], "a sum of such values")
    counted = sequences.where(entry.terms[0], all_of(entry.guard, op.truth(m, value)))
    return sequences.length(sequences.ascending(counted))


def _next(m: "Evaluator", iterator: Value, *default: Value) -> Value:
    m.require(type_of(iterator) is map and len(default) < 2, "it raises TypeError")
    held = op.items(m, iterator)

    def first() -> Value:
        if isinstance(held, Cards):
            return op.element(m, held, 0)
        listed = op.entries(m, held)
        m.require(listed.ordered, "the first of elements whose order is not known")
        *earlier, found = listed.entries
        value = found.value
        for entry in reversed(earlier):
            value = m.merge(entry.guard, entry.value, value)
        return value

    def otherwise() -> Value:
        m.require(bool(default), "it raises StopIteration")
        return default[0]

    return m.branch(op.truth(m, held), first, otherwise)


def _iter(m: "Evaluator", collection: Value) -> Ref:
    """It reads a list only when it is used, and it can be used once."""
    is_iterable = type_of(collection) in (tuple, list, range, set, frozenset)
    m.require(is_iterable, "iter() of such a value")
    m.store[iterator := Ref(map, op.sources(collection))] = collection
    return iterator


def _type(m: "Evaluator", value: Value) -> type:
    m.require(type_of(value) not in (map, object), "the class of an iterator or a function")
    return type_of(value)


def _isinstance(m: "Evaluator", value: Value, kinds: Value) -> Value:
    m.require(tests_by_class(kinds), "isinstance() with such a class")
    return issubclass(_type(m, value), kinds)


def _partition(m: "Evaluator", *texts: Value) -> Value:
    m.require(is_concrete(texts), "parting such a text")
    return op.native(m, str.partition, *texts)


def _divmod(m: "Evaluator", a: Value, b: Value) -> tuple[Value, Value]:
    return op.binary(m, operator.floordiv, a, b), op.binary(m, operator.mod, a, b)


def _init_error(m: "Evaluator", error: Ref, *arguments: Value) -> None:
    m.store[error] = Record(error.kind, m.read(error).fields | {"args": arguments})


def _any(m: "Evaluator", collection: Value) -> Truth:
    return op.exists(m, op.entries(m, collection), lambda value: op.truth(m, value))


def _all(m: "Evaluator", collection: Value) -> Truth:
    return negate(op.exists(m, op.entries(m, collection), lambda v: negate(op.truth(m, v))))


def _map(m: "Evaluator", function: Value, collection: Value) -> Stream:
    return m.collect_lazily(collection, lambda value, add: add(m.call(function, value)))


def _filter(m: "Evaluator", test: Value, collection: Value) -> Stream:
    def keep(value: Value, add: Callable[[Value], None]) -> None:
        passes = value if test is None else m.call(test, value)
        m.branch(op.truth(m, passes), lambda: add(value))

    return m.collect_lazily(collection, keep)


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
        about = unknown("pairs", 1, (m.fingerprint(collection),))
        there = m.variable(about, "there")
        wide = resized(about, integers.as_int(integers.LARGEST).term.width)
        pair = [m.variable(wide, role) for role in ("first", "second")]
        value = tuple(Int(each.term, -integers.LARGEST - 1, integers.LARGEST) for each in pair)
        return Stream(Entries((Entry(there.term == 1, value, (there, *pair)),), ordered=False), ())
    return Stream(tuple(itertools.pairwise(op.fixed(m, collection))), op.sources(collection))


def _combinations(m: "Evaluator", collection: Value, count: Value) -> Stream:
    m.require(op.is_int(count) and integers.compare(operator.ge, count, 0), "such combinations")
    cards = op.as_cards(m, op.items(m, collection))
    variable = m.variable(lowest(cards.members), "subset")
    chosen = attrs.evolve(cards, members=variable.term & cards.possible, top=())
    sized = op.equal(m, sequences.length(chosen), count)
    guard = all_of(within(variable.term, cards.members), sized)
    return Stream(Entries((Entry(guard, chosen, (variable,)),), ordered=False), ())


def _evolve(m: "Evaluator", instance: Value, **changes: Value) -> Value:
    fields = fields_of(instance)
    m.require(fields is not None, "evolve() of such a value")
    return m.call(type_of(instance), **(fields or {}) | changes)


def _bit_length(m: "Evaluator", value: Value) -> Value:
    if is_concrete(value):
        return value.bit_length()
    number = integers.as_int(value)
    most = max(number.low.bit_length(), number.high.bit_length())
    m.require(number.term.width < 2 ** (NUMBER_BITS - 1), "the length of so long an integer")
    magnitude = choose(number.term < 0, ~number.term + 1, number.term)
    return Int(size(up_to_highest(magnitude)), 0, most)


def _with_set(operation: Any) -> Callable[..., Value]:
    return lambda m, own, other: op.binary(m, operation, own, Set(op.members(m, other)))


_SET_METHODS = {
    "difference": operator.sub,
    "intersection": operator.and_,
    "issubset": operator.le,
    "issuperset": operator.ge,
    "union": operator.or_,
}
FUNCTIONS: dict[Any, Callable[..., Value]] = {
    all: _all,
    any: _any,
    bool: op.truth,
    divmod: _divmod,
    enumerate: _enumerate,
    filter: _filter,
    frozenset: lambda m, collection=(): Set(op.members(m, collection), frozenset),
    getattr: lambda m, value, name: m.attribute(value, name),
    int: _int,
    isinstance: _isinstance,
    iter: _iter,
    len: op.length,
    list: lambda m, collection=(): m.new(list, op.items(m, collection)),
    map: _map,
    max: functools.partial(_extreme, largest=True),
    min: functools.partial(_extreme, largest=False),
    next: _next,
    range: _range,
    reversed: _reversed,
    set: lambda m, collection=(): Set(op.members(m, collection)),
    sorted: _sorted,
    str: lambda m, value: value if type_of(value) is str else op.unsupported(m, "str()", value),
    sum: _sum,
    tuple: lambda m, collection=(): op.items(m, collection),
    type: _type,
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
    **{
        getattr(kind, name): _with_set(operation)
        for kind in (set, frozenset)
        for name, operation in _SET_METHODS.items()
    },
    str.partition: _partition,
    tuple.index: _index,
    object.__init__: lambda m, instance: None,
    Exception.__init__: _init_error,
}
# These take what they need from an iterator at once, and do not keep it.
CONSUMERS = {all, any, frozenset, list, list.extend, max, min, next, set, sorted, sum, tuple}
