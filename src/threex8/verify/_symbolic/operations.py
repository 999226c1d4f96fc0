"""Python's operators, for every kind of value."""

import enum
import functools
import inspect
import itertools
import operator
from collections.abc import Callable
from typing import Any

import attrs

from threex8.verify._model.cards import lowest
from threex8.verify._symbolic import integers, sequences
from threex8.verify._symbolic.integers import LARGEST
from threex8.verify._symbolic.loaded import compares_fields
from threex8.verify._symbolic.machine import TWICE, UNBOUND, Machine, as_entries, guarded
from threex8.verify._symbolic.values import (
    Card,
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
    Union,
    Value,
    fields_of,
    is_concrete,
    options,
    parts_of,
    type_of,
)
from threex8.verify._terms import (
    Term,
    Truth,
    all_of,
    any_of,
    choose,
    constant,
    equals,
    from_bits,
    negate,
    substitute,
    unknown,
)

_SETS_WALKED = itertools.count()  # equal sets need not have the same order
_BUILT_IN = (int, bool, str, tuple, list, type(None))
_ORDERINGS = (operator.lt, operator.le, operator.gt, operator.ge)
_SET_OPERATIONS: dict[Any, Callable[[Any, Any], Any]] = {
    operator.or_: operator.or_,
    operator.and_: operator.and_,
    operator.sub: lambda a, b: a & ~b,
}


def distributed(operation: Callable[..., Value]) -> Callable[..., Value]:
    """Let an operation that knows no unions work on each option of its arguments."""

    def on_options(m: Machine, *values: Value) -> Value:
        for place, value in enumerate(values):
            if isinstance(value, Union):
                head, tail = values[:place], values[place + 1 :]
                return m.each(value, lambda option: on_options(m, *head, option, *tail))  # noqa: B023
        return operation(m, *values)

    return on_options


def native(m: Machine, function: Callable[..., Value], *values: Value) -> Value:
    """Let Python itself apply a function that has no side effects."""
    try:
        return function(*values)
    except Exception as error:
        raise m.stop(f"it raises {type(error).__name__}") from None


def unsupported(m: Machine, operation: str, *values: Value) -> Value:
    raise m.stop(f"{operation} of {' and '.join(type_of(value).__name__ for value in values)}")


def is_int(value: Value) -> bool:
    return type_of(value) in (int, bool)


def is_set(value: Value) -> bool:
    return type_of(value) in (set, frozenset)


def is_list(value: Value) -> bool:
    return isinstance(value, Ref) and value.kind is list


@distributed
def items(m: Machine, value: Value) -> Value:
    """What a collection holds, as the simplest tuple that stands for it."""
    if isinstance(value, Ref) and value.kind in (list, map):
        content = m.read(value)
        if value.kind is map:
            m.store[value] = UNBOUND
        return items(m, content)
    if isinstance(value, Stream):
        return items(m, value.items)
    if isinstance(value, Set):
        return _unordered(m, value.items)
    if isinstance(value, Range):
        m.require(integers.is_between(0, value.start, 2047), "a range with so wide bounds")
        m.require(integers.compare(operator.le, value.stop, 2047), "a range with so wide bounds")
        variable = m.variable(integers.as_number(value.start), "integer")
        guard = all_of(
            variable.sample <= variable.term, variable.term < integers.as_number(value.stop)
        )
        low, high = integers.as_int(value.start).low, integers.as_int(value.stop).high
        element = Int(variable.term, low, max(low, high - 1))
        return Entries((Entry(guard, element, (variable,)),), ordered=False)
    if isinstance(value, Entries) and value.ordered:
        values = tuple(entry.value for entry in value.entries)
        if all(entry.guard is True for entry in value.entries):
            return values
        if m.are_ascending_cards(values):
            return _cards_from(m, value)
    if type(value) in (tuple, Entries, Cards, Integers):
        return value
    if type(value) is range:
        return tuple(value)
    if type(value) is frozenset:
        return Entries(as_entries(tuple(value)).entries, ordered=False)
    return unsupported(m, "iteration", value)


@distributed
def _unordered(m: Machine, value: Value) -> Value:
    if isinstance(value, Cards):
        order = unknown("order", about=(value.members, next(_SETS_WALKED)))
        return attrs.evolve(value, ascending=False, order=order, top=())
    return (
        value if isinstance(value, Integers) else Entries(as_entries(value).entries, ordered=False)
    )


def _cards_from(m: Machine, listed: Entries) -> Cards:
    """The set of some entries whose values are plain cards."""
    held: dict[int, Truth] = {}
    for entry in listed.entries:
        held[entry.value] = any_of(held.get(entry.value, False), entry.guard)
    members = from_bits(held.get(card, False) for card in range(m.width))
    return sequences.ascending(members, sum(1 << card for card in held))


def sources(*collections: Value) -> tuple[Ref, ...]:
    """The mutable objects that a loop over these looks into at each step."""
    values = [value for each in collections for _, value in options(each)]
    reads = (ref for value in values if isinstance(value, Stream | Ref) for ref in value.reads)
    return (*(value for value in values if isinstance(value, Ref)), *reads)


def entries(m: Machine, value: Value) -> Entries:
    """The elements of a collection, one by one."""
    held = items(m, value)
    if isinstance(held, Union):
        found = [(guard, entries(m, option)) for guard, option in held.options]
        listed = sum((guarded(guard, each.entries) for guard, each in found), ())
        return Entries(listed, all(each.ordered for _, each in found))
    if isinstance(held, Cards) and held.ascending is not False:
        m.require(held.ascending, "a loop over cards that may not ascend")
        cards = [card for card in range(m.width) if held.possible >> card & 1]
        return Entries(tuple(Entry(sequences.has(held, card), card) for card in cards))
    if isinstance(held, Cards):
        return Entries((any_card(m, held),), ordered=False)
    return _any_integer(m, held) if isinstance(held, Integers) else as_entries(held)


def _any_integer(m: Machine, held: Integers) -> Entries:
    """Nothing is known of the strays, or of how often a card is there. So none can be counted."""
    card, copy = any_card(m, held.cards), m.variable(held.cards.members, "copy")
    stray = m.variable(unknown("stray", integers.as_int(-LARGEST).term.width), "stray")
    is_card = all_of(stray.term >= 0, stray.term < m.width)
    value = Int(choose(is_card, constant(-1, stray.term.width), stray.term), -LARGEST - 1, LARGEST)
    cards = attrs.evolve(card, variables=(*card.variables, copy))
    return Entries((cards, Entry(held.strays, value, (stray,))), ordered=False)


def any_card(m: Machine, cards: Cards) -> Entry:
    """The generic element of some cards."""
    variable = m.variable(lowest(cards.members), "card")
    card = variable.term
    return Entry(all_of(card == lowest(card), cards.members & card != 0), Card(card), (variable,))


def exists(m: Machine, found: Entries, test: Callable[[Value], Truth]) -> Truth:
    """Whether some element passes a test.

    A generic entry, unless it is one card, is tried at its samples and at new unknowns. Some values
    of those give the true answer, and a proof holds for all of them.
    """
    answers, generic = [], []
    for entry in found.entries:
        with m.ranging_over(entry):
            passes = m.branch(entry.guard, functools.partial(test, entry.value), lambda: False)
        variables = [variable for variable in entry.variables if variable.role != "copy"]
        if passes is False or not variables:
            answers.append(passes)
        elif [variable.role for variable in variables] == ["card"]:
            answers.append(sequences.where(variables[0].term, passes) != 0)
        else:
            m.require(not m.generic, "a search in a loop that has no order")
            generic.append((variables, passes))
    search = any_of(*(passes for _, passes in generic))
    for variables, passes in generic:
        others = {v.term: unknown("other", v.term.width, (v.term, search)) for v in variables}
        answers.append(substitute(passes, others))
        for variable in reversed(variables):
            passes = substitute(passes, {variable.term: variable.sample})
        answers.append(passes)
    return any_of(*answers)


@distributed
def as_cards(m: Machine, value: Value) -> Cards:
    """A tuple that must hold different cards."""
    if known := m.known_cards(value):
        return known
    listed = entries(m, value)
    m.require(listed.ordered, "cards in no order")
    empty = sequences.ascending(constant(0, m.width), 0)
    cards = empty
    for entry in listed.entries:
        card = m.branch(entry.guard, functools.partial(_one_card, m, entry.value), lambda: empty)
        cards = concatenate(m, cards, card)
    return cards


@distributed
def _one_card(m: Machine, value: Value) -> Cards:
    m.require(
        type_of(value) is int and integers.is_between(0, value, m.width - 1),
        "a value that is no card",
    )
    return m.known_cards((value,)) or sequences.ascending(integers.as_bit(value, m.width))


@distributed
def members(m: Machine, value: Value) -> Value:
    """The different elements of a collection, as a set holds them."""
    held = value.items if isinstance(value, Set) else items(m, value)
    if isinstance(held, Union):
        return members(m, held)
    if isinstance(held, Cards):
        return sequences.ascending(held.members, held.possible)
    if isinstance(held, Integers):
        return attrs.evolve(held, length=held.distinct)
    listed = as_entries(held)
    if any(entry.variables for entry in listed.entries):
        m.require(all(is_int(entry.value) for entry in listed.entries), "a set of such values")
        return listed
    if all(m.are_ascending_cards([entry.value]) for entry in listed.entries):
        return _cards_from(m, listed)
    empty = as_cards(m, ())
    cards = [
        m.branch(e.guard, functools.partial(_one_card, m, e.value), lambda: empty)
        for e in listed.entries
    ]
    return sequences.ascending(functools.reduce(operator.or_, (c.members for c in cards)))


@distributed
def concatenate(m: Machine, a: Value, b: Value) -> Value:
    """Two tuples."""
    if type(a) is type(b) is tuple:
        return a + b
    if isinstance(a, Cards) or isinstance(b, Cards):
        head, tail = as_cards(m, a), as_cards(m, b)
        m.require(sequences.are_disjoint(head, tail), TWICE)
        return sequences.joined(head, tail)
    return chain(entries(m, a), entries(m, b))


def chain(a: Entries, b: Entries) -> Entries:
    return Entries(a.entries + b.entries, a.ordered and b.ordered)


@distributed
def extend(m: Machine, target: Ref, more: Value) -> None:
    """``list.extend``. It does not look into the list, so loops with no order may call it."""

    @distributed
    def extended(m: Machine, content: Value, added: Value) -> Value:
        if isinstance(content, Cards) or isinstance(added, Cards):
            return concatenate(m, content, added)
        return chain(as_entries(content), entries(m, added))

    reads_it = isinstance(more, Stream) and target in more.reads
    m.require(not reads_it, "extending a list by an iterator that reads it")
    added = more if isinstance(more, Entries) else items(m, more)
    m.store[target] = extended(m, m.store[target], added)


@distributed
def truth(m: Machine, value: Value) -> Truth:
    if isinstance(value, Term):
        return value
    if isinstance(value, Int | Card):
        return integers.compare(operator.ne, value, 0)
    if isinstance(value, Cards):
        return bool(value.possible) and value.members != 0
    if isinstance(value, Integers):
        return any_of(truth(m, value.cards), value.strays)
    if isinstance(value, Entries):
        return exists(m, value, lambda _: True)
    if isinstance(value, Set):
        return truth(m, value.items)
    if is_list(value):
        return truth(m, m.read(value))
    if type(value) is tuple or is_concrete(value):
        return native(m, bool, value)
    has_own_truth = any(hasattr(type_of(value), name) for name in ("__bool__", "__len__"))
    if isinstance(value, Record | Ref) and not has_own_truth:
        return True
    return unsupported(m, "the truth", value)


@distributed
def length(m: Machine, value: Value) -> Value:
    if isinstance(value, Cards):
        return sequences.length(value)
    if isinstance(value, Integers) and value.length:
        return value.length
    if isinstance(value, Entries) and not any(entry.variables for entry in value.entries):
        return total(m, [entry.guard for entry in value.entries])
    if isinstance(value, Set) or is_list(value):
        return length(m, value.items if isinstance(value, Set) else items(m, value))
    if type(value) is tuple or is_concrete(value):
        return native(m, len, value)
    return unsupported(m, "the length", value)


def total(m: Machine, values: list[Value]) -> Value:
    return functools.reduce(functools.partial(binary, m, operator.add), values, 0)


@distributed
def binary(m: Machine, operation: Any, a: Value, b: Value) -> Value:
    """Arithmetic, the operators of tuples, lists and sets, and the four orderings."""
    if is_concrete(a) and is_concrete(b):
        return native(m, operation, a, b)
    if is_int(a) and is_int(b):
        if operation in _ORDERINGS:
            return integers.compare(operation, a, b)
        if result := integers.calculate(operation, a, b):
            return result
    elif operation is operator.add and type_of(a) is type_of(b) is tuple:
        return concatenate(m, a, b)
    elif operation is operator.add and is_list(a) and is_list(b):
        extend(m, both := m.new(list, m.read(a)), b)
        return both
    elif operation is operator.mul and (is_list(a) or type(a) is tuple) and type(b) is int:
        repeated = m.each(items(m, a), lambda held: fixed(m, held) * b)
        return m.new(list, repeated) if is_list(a) else repeated
    elif is_set(a) and is_set(b):
        return _of_sets(m, operation, type_of(a), members(m, a), members(m, b))
    return unsupported(m, f"'{operation.__name__}'", a, b)


@distributed
def _of_sets(m: Machine, operation: Any, kind: type, a: Value, b: Value) -> Value:
    if operation is operator.sub and isinstance(a, Integers) and isinstance(b, Cards):
        return Set(Integers(sequences.only(a.cards, ~b.members), a.strays), kind)
    if isinstance(a, Cards) and isinstance(b, Cards):
        if operation in (operator.le, operator.ge):
            a, b = (a, b) if operation is operator.le else (b, a)
            return a.members & ~b.members == 0
        if operation in _SET_OPERATIONS:
            bits = _SET_OPERATIONS[operation](a.members, b.members)
            return Set(sequences.ascending(bits, a.possible | b.possible), kind)
    return unsupported(m, f"'{operation.__name__}'", Set(a), Set(b))


def fixed(m: Machine, value: Value) -> tuple[Value, ...]:
    """The elements of a collection whose length is known."""
    held: tuple[Value, ...] = items(m, value)
    m.require(type(held) is tuple, "a collection whose length must be known here")
    return held


@distributed
def equal(m: Machine, a: Value, b: Value) -> Truth:
    if is_concrete((a, b)) and has_plain_equality((a, b)):
        return native(m, operator.eq, a, b)
    if is_set(a) and is_set(b):
        return all_of(binary(m, operator.le, a, b), binary(m, operator.ge, a, b))
    if is_int(a) and is_int(b):
        return integers.compare(operator.eq, a, b)
    kind, other = type_of(a), type_of(b)
    if kind is not other:
        if all(k in _BUILT_IN or compares_fields(k) for k in (kind, other)):
            return False
    elif type(a) is type(b) is tuple:
        return len(a) == len(b) and all_of(*(equal(m, *pair) for pair in zip(a, b, strict=True)))
    elif kind is tuple:
        x, y = as_cards(m, a), as_cards(m, b)
        same = equals(x.members, y.members)
        at_most_one = x.members == lowest(x.members)
        known = any_of(negate(same), all_of(x.ascending, y.ascending), at_most_one)
        m.require(known, "a comparison of cards that may not ascend")
        return same
    elif is_list(a) and is_list(b):
        return equal(m, items(m, a), items(m, b))
    elif compares_fields(kind) and not isinstance(a, Ref):
        ours, theirs = fields_of(a) or {}, fields_of(b) or {}
        return all_of(*(equal(m, ours[name], theirs[name]) for name in attrs.fields_dict(kind)))
    return unsupported(m, "'=='", a, b)


def has_plain_equality(value: Value) -> bool:
    """Whether ``==`` compares every part of an immutable value."""
    if fields_of(value) is not None:
        return compares_fields(type_of(value)) and all(map(has_plain_equality, parts_of(value)))
    return all(map(has_plain_equality, parts_of(value)))


@distributed
def identical(m: Machine, a: Value, b: Value) -> Truth:
    """``is``, where Python promises an answer."""
    if type_of(a) is type_of(b) is bool:
        return equals(a, b)
    if any(
        v is None or isinstance(v, bool | enum.Enum | Ref) or inspect.isclass(v) for v in (a, b)
    ):
        return a is b
    return unsupported(m, "'is'", a, b)


@distributed
def contains(m: Machine, container: Value, value: Value) -> Truth:
    if is_concrete(container) and is_concrete(value):
        return native(m, operator.contains, container, value)
    if (is_int(value) or value is None) and (cards := m.known_cards(container)):
        return value is not None and sequences.has(cards, value)
    if type_of(container) is range and is_int(value) and getattr(container, "step", 1) == 1:
        below = integers.compare(operator.lt, value, container.stop)
        return all_of(integers.compare(operator.ge, value, container.start), below)
    if is_set(container):
        m.require(is_int(value) or value is None, "such a value in a set")
        return contains(m, members(m, container), value)
    if is_list(container):
        return contains(m, items(m, container), value)
    m.require(type_of(container) in (tuple, range), "'in' for such a collection")
    return exists(m, entries(m, container), lambda element: equal(m, element, value))


@distributed
def element(m: Machine, container: Value, index: Value) -> Value:
    """``container[index]``."""
    if is_list(container):
        return element(m, items(m, container), index)
    if (type(container) is tuple or is_concrete(container)) and is_concrete(index):
        return native(m, operator.getitem, container, index)
    if type(container) is tuple and is_int(index):
        return at_index(m, len(container), index, container.__getitem__)
    if not (isinstance(container, Cards) and type_of(index) is int):
        return unsupported(m, "a subscript", container, index)
    if type(index) is int and index in (0, -1):
        m.require(truth(m, container), "it raises IndexError")
    else:
        _require_index(m, sequences.length(container), index)
    is_last = integers.compare(operator.eq, index, -1)
    following = m.merge(is_last, None, binary(m, operator.add, index, 1))
    return Card(part(m, container, index, following).members)


def at_index(m: Machine, size: int, index: Value, function: Callable[[int], Value]) -> Value:
    """Call the function with each place that an index into so many elements can mean."""
    _require_index(m, size, index)
    means = [
        any_of(*(integers.compare(operator.eq, index, i) for i in (p, p - size)))
        for p in range(size)
    ]
    return m.cases((guard, functools.partial(function, p)) for p, guard in enumerate(means))


def _require_index(m: Machine, size: Value, index: Value) -> None:
    low, high = binary(m, operator.sub, 0, size), binary(m, operator.sub, size, 1)
    m.require(integers.is_between(low, index, high), "it raises IndexError")


@distributed
def part(m: Machine, container: Value, start: Value, stop: Value) -> Value:
    """``container[start:stop]``."""
    if is_list(container):
        return m.new(list, part(m, items(m, container), start, stop))
    if type(container) in (tuple, range) and is_concrete((start, stop)):
        return native(m, operator.getitem, container, slice(start, stop))
    if type_of(container) is not tuple or not all(v is None or is_int(v) for v in (start, stop)):
        return unsupported(m, "a slice", container, start, stop)
    cards, exact = sequences.between(as_cards(m, container), start, stop)
    m.require(exact, "a slice of cards whose order is not known that far")
    return cards


@distributed
def set_element(m: Machine, target: Value, index: Value, new: Callable[[], Value]) -> None:
    """``target[index] = new()``."""
    if not (is_list(target) and is_int(index)):
        unsupported(m, "assigning to a subscript", target, index)
    old = fixed(m, target)
    m.store[target] = at_index(m, len(old), index, lambda p: (*old[:p], new(), *old[p + 1 :]))
