"""When the value that the engine gives is the one that the model expects.

These conditions are enough for sameness, and some ask for more than it needs. So they may be
proved, but never assumed.
"""

import functools
import itertools
import operator

from threex8.verify._symbolic import elements, integers, refusals, sequences
from threex8.verify._symbolic.machine import Machine
from threex8.verify._symbolic.merging import as_entries
from threex8.verify._symbolic.values import (
    AnyInt,
    Cards,
    Entries,
    Entry,
    Int,
    Record,
    Union,
    Value,
    type_of,
)
from threex8.verify._terms import Truth, all_of, any_of, equals, implies


def same(m: Machine, actual: Value, expected: Value) -> Truth:
    """Whether two values are the same in every part, and in every part's class."""
    if m.are_alike(actual, expected) and not _has_unknown_order(actual):
        return True
    if isinstance(actual, Union):
        return m.each(actual, lambda option: same(m, option, expected))
    if isinstance(expected, Union):
        return m.each(expected, lambda option: same(m, actual, option))
    if type_of(actual) is not type_of(expected):
        return False
    if isinstance(actual, AnyInt) and isinstance(expected, AnyInt):
        return _same_integer(actual, expected)
    if isinstance(actual, Record) and isinstance(expected, Record):
        if actual.fields.keys() != expected.fields.keys():
            return False
        return all_of(*(same(m, actual.fields[n], expected.fields[n]) for n in expected.fields))
    if isinstance(actual, Cards) or isinstance(expected, Cards):
        ours = elements.as_cards(m, actual, "a result")
        return _same_cards(m, ours, elements.as_cards(m, expected, "a result"))
    if isinstance(actual, tuple) and isinstance(expected, tuple):
        pairs = zip(actual, expected, strict=False)
        return len(actual) == len(expected) and all_of(*(same(m, *pair) for pair in pairs))
    if isinstance(actual, tuple | Entries) and isinstance(expected, tuple | Entries):
        return _same_entries(m, as_entries(actual), as_entries(expected))
    return False


def _has_unknown_order(value: Value) -> bool:
    """Whether it holds unordered entries. Two such tuples can be built alike and still differ."""
    if isinstance(value, Entries):
        return not value.ordered or any(_has_unknown_order(each.value) for each in value.entries)
    if isinstance(value, Union):
        return any(_has_unknown_order(option) for _, option in value.options)
    if isinstance(value, Record):
        return any(map(_has_unknown_order, value.fields.values()))
    return isinstance(value, tuple) and any(map(_has_unknown_order, value))


def _same_integer(actual: AnyInt, expected: AnyInt) -> Truth:
    """For the sizes of two sets, it asks that the sets be equal. That is easier than counting."""
    if isinstance(actual, Int) and isinstance(expected, Int):
        are_sizes = actual.term.operator == expected.term.operator == "size"
        if are_sizes:
            return equals(actual.term.operands[0], expected.term.operands[0])
    return integers.compare(operator.eq, actual, expected)


def _same_cards(m: Machine, actual: Cards, expected: Cards) -> Truth:
    """They have the same members, and both ascend or else agree on the two watched cards."""
    same_members = equals(actual.members, expected.members)
    if expected.ascending is True and actual.ascending is not False:
        m.require(actual.ascending, refusals.UNKNOWN_ORDER, "a result")
        return same_members
    has_both = all_of(*(expected.members & card != 0 for card in sequences.watched(m.width)))
    return all_of(same_members, implies(has_both, equals(actual.order, expected.order)))


def _same_entries(m: Machine, actual: Entries, expected: Entries) -> Truth:
    """They are equally long, and each expected element is there with as many before it."""

    def is_at(entry: Entry, place: AnyInt, wanted: Entry, wanted_place: AnyInt) -> Truth:
        is_there = all_of(entry.guard, integers.compare(operator.eq, place, wanted_place))
        is_same = functools.partial(same, m, entry.value, wanted.value)
        return m.branch(all_of(is_there, wanted.guard), is_same, lambda: False)

    m.require(actual.ordered and expected.ordered, refusals.UNKNOWN_ORDER, "a result")
    *places, length = _places(actual)
    *wanted_places, wanted_length = _places(expected)
    goals = [integers.compare(operator.eq, length, wanted_length)]
    for wanted, wanted_place in zip(expected.entries, wanted_places, strict=True):
        pairs = zip(actual.entries, places, strict=True)
        is_found = any_of(*(is_at(entry, place, wanted, wanted_place) for entry, place in pairs))
        goals.append(implies(wanted.guard, is_found))
    return all_of(*goals)


def _places(listed: Entries) -> list[AnyInt]:
    """For each entry, how many elements come before it. The last number is the whole length."""
    counts: list[AnyInt] = [0, *(entry.guard for entry in listed.entries)]
    return list(itertools.accumulate(counts, integers.add))
