"""The elements of collections: listing them, searching them, and making tuples and sets of them."""

import functools
import itertools
import operator
from collections.abc import Callable
from typing import TypeGuard, TypeVar, cast

import attrs

from threex8.verify._model.cards import LARGEST_NUMBER, lowest
from threex8.verify._symbolic import integers, refusals, sequences
from threex8.verify._symbolic.integers import LARGEST
from threex8.verify._symbolic.machine import Machine
from threex8.verify._symbolic.merging import as_entries, only_if
from threex8.verify._symbolic.values import (
    UNSET,
    AnyInt,
    Card,
    Cards,
    Entries,
    Entry,
    Int,
    Integers,
    Opaque,
    Range,
    Ref,
    Set,
    Union,
    Value,
    Variable,
    type_of,
)
from threex8.verify._terms import (
    Truth,
    all_of,
    any_of,
    choose,
    constant,
    from_bits,
    substitute,
    unknown,
)

TUPLE_ITERATOR = type(iter(()))

_Operation = TypeVar("_Operation", bound=Callable[..., Value])


def distributed(operation: _Operation) -> _Operation:
    """Let an operation that knows no unions work on each option of its arguments."""

    def on_options(m: Machine, *values: Value) -> Value:
        for place, value in enumerate(values):
            if isinstance(value, Union):
                return m.each(value, functools.partial(with_option, m, values, place))
        return operation(m, *values)

    def with_option(m: Machine, values: tuple[Value, ...], place: int, option: Value) -> Value:
        return on_options(m, *values[:place], option, *values[place + 1 :])

    return cast(_Operation, functools.wraps(operation)(on_options))


def is_list(value: object) -> TypeGuard[Ref]:
    """Whether it is a list."""
    return isinstance(value, Ref) and value.kind is list


@distributed
def items(m: Machine, value: Value) -> Value:
    """``tuple(value)``, as the simplest value that stands for it. An iterator is used up."""
    if is_list(value):
        return items(m, m.read(value))
    if isinstance(value, Ref) and value.kind is TUPLE_ITERATOR:
        content = m.read(value)
        m.store[value] = UNSET
        return items(m, content)
    if isinstance(value, Range):
        return _items_of_range(m, value)
    if isinstance(value, Entries) and value.ordered:
        return _simplified(m, value)
    if isinstance(value, range):
        return tuple(value)
    m.require(type_of(value) is tuple, refusals.ITERATION, type_of(value).__name__)
    return value


def _items_of_range(m: Machine, numbers: Range) -> Entries:
    """One generic entry for all its integers."""
    is_narrow = all_of(
        integers.is_between(0, numbers.start, LARGEST_NUMBER),
        integers.compare(operator.le, numbers.stop, LARGEST_NUMBER),
    )
    m.require(is_narrow, refusals.WIDE_RANGE)
    start = integers.as_number(numbers.start)
    variable = m.variable(start, "integer")
    is_there = all_of(start <= variable.term, variable.term < integers.as_number(numbers.stop))
    low = integers.as_int(numbers.start).low
    high = max(low, integers.as_int(numbers.stop).high - 1)
    return Entries((Entry(is_there, Int(variable.term, low, high), (variable,)),), ordered=False)


def _simplified(m: Machine, listed: Entries) -> Value:
    """Ordered entries as a plain tuple or as `Cards`, if they are that."""
    values = tuple(entry.value for entry in listed.entries)
    if all(entry.guard is True for entry in listed.entries):
        return values
    cards = m.real_cards(values)
    if cards is not None and all(a < b for a, b in itertools.pairwise(cards)):
        return _set_of_cards(m, cards, listed)
    return listed


def _set_of_cards(m: Machine, cards: list[int], listed: Entries) -> Cards:
    """The cards whose entries are there, ascending. The list has the card of each entry."""
    is_there: dict[int, Truth] = {}
    for card, entry in zip(cards, listed.entries, strict=True):
        is_there[card] = any_of(is_there.get(card, False), entry.guard)
    members = from_bits(is_there.get(card, False) for card in range(m.width))
    return sequences.ascending(members, sum(1 << card for card in is_there))


def fixed(m: Machine, value: Value, purpose: str) -> tuple[Value, ...]:
    """The elements of a collection whose length must be known."""
    held = items(m, value)
    if not isinstance(held, tuple):
        raise m.refuse(refusals.UNKNOWN_LENGTH, purpose)
    return held


def entries(m: Machine, value: Value) -> Entries:
    """The elements of a collection, one by one."""
    held = items(m, value)
    if isinstance(held, tuple | Entries):
        return as_entries(held)
    if isinstance(held, Union):
        found = [(guard, entries(m, option)) for guard, option in held.options]
        listed = itertools.chain(*(only_if(guard, each.entries) for guard, each in found))
        return Entries(tuple(listed), all(each.ordered for _, each in found))
    if isinstance(held, Cards) and held.ascending is False:
        return Entries((any_card(m, held),), ordered=False)
    if isinstance(held, Cards):
        m.require(held.ascending, refusals.UNKNOWN_ORDER, "a loop")
        possible = [card for card in range(m.width) if held.possible >> card & 1]
        return Entries(tuple(Entry(sequences.has(held, card), card) for card in possible))
    if isinstance(held, Integers):
        return _any_integer(m, held)
    raise m.refuse(refusals.NO_CARDS, "a set")


def any_card(m: Machine, cards: Cards) -> Entry:
    """One generic entry for all these cards."""
    variable = m.variable(lowest(cards.members), "card")
    card = variable.term
    is_one_of_them = all_of(card == lowest(card), cards.members & card != 0)
    return Entry(is_one_of_them, Card(card), (variable,))


def _any_integer(m: Machine, held: Integers) -> Entries:
    """One generic entry for the cards, and one for the integers that are no cards.

    Their variables also range over values that are not there, since neither the strays nor the
    number of copies are known. So these entries can be searched, but never counted.
    """
    card = any_card(m, held.cards)
    copy = m.variable(held.cards.members, "copy")
    cards = attrs.evolve(card, variables=(*card.variables, copy))

    width = integers.width_for(-LARGEST, LARGEST)
    stray = m.variable(unknown("stray", width), "stray")
    is_card = all_of(stray.term >= 0, stray.term < m.width)
    no_card = Int(choose(is_card, constant(-1, width), stray.term), -LARGEST - 1, LARGEST)
    return Entries((cards, Entry(held.strays, no_card, (stray,))), ordered=False)


def exists(m: Machine, found: Entries, test: Callable[[Value], Truth]) -> Truth:
    """Whether some element passes a test."""
    answers: list[Truth] = []
    searches: list[tuple[list[Variable], Truth]] = []
    for entry in found.entries:
        with m.ranging_over(entry):
            passes = m.branch(entry.guard, functools.partial(test, entry.value), _no)
        variables = [variable for variable in entry.variables if variable.role != "copy"]
        if passes is False or not variables:
            answers.append(passes)
        elif [variable.role for variable in variables] == ["card"]:
            answers.append(sequences.where(variables[0].term, passes) != 0)
        else:
            m.require(not m.generic, refusals.NESTED_LOOPS)
            searches.append((variables, passes))
    return any_of(*answers, *_tried(searches))


def _no() -> Truth:
    """The answer for an element that is not there."""
    return False


def _tried(searches: list[tuple[list[Variable], Truth]]) -> list[Truth]:
    """Each test of a generic entry, tried at new unknowns and at its variables' samples.

    If an element passes, the new unknowns can be chosen to be that one. If none does, they can be
    chosen as the samples. So some choice gives the true answer, and a proof holds for all choices.
    """
    whole_search = any_of(*(passes for _, passes in searches))
    answers = []
    for variables, passes in searches:
        others = {
            each.term: unknown("other", each.term.width, about=(each.term, whole_search))
            for each in variables
        }
        answers.append(substitute(passes, others))
        for variable in reversed(variables):  # a later sample may depend on an earlier variable
            passes = substitute(passes, {variable.term: variable.sample})
        answers.append(passes)
    return answers


def as_cards(m: Machine, value: Value, purpose: str) -> Cards:
    """A tuple that must hold different cards. The purpose is for a refusal."""
    cards = m.each(value, functools.partial(_option_as_cards, m, purpose))
    if not isinstance(cards, Cards):
        raise m.refuse(refusals.UNKNOWN_ORDER, purpose)
    return cards


def _option_as_cards(m: Machine, purpose: str, value: Value) -> Value:
    """`as_cards`, for a value that is no union."""
    if known := m.known_cards(value):
        return known
    listed = entries(m, value)
    m.require(listed.ordered, refusals.NO_CARDS, purpose)
    empty = sequences.ascending(constant(0, m.width), 0)
    cards: Value = empty
    for entry in listed.entries:
        as_one_card = functools.partial(_one_card, m, entry.value, purpose)
        cards = concatenate(m, cards, m.branch(entry.guard, as_one_card, lambda: empty))
    return cards


@distributed
def _one_card(m: Machine, value: Value, purpose: str) -> Value:
    """The tuple of a value that must be a card."""
    if not isinstance(value, AnyInt) or type_of(value) is not int:
        raise m.refuse(refusals.NO_CARDS, purpose)
    m.require(integers.is_between(0, value, m.width - 1), refusals.NO_CARDS, purpose)
    return m.known_cards((value,)) or sequences.ascending(integers.as_bit(value, m.width))


@distributed
def concatenate(m: Machine, a: Value, b: Value) -> Value:
    """``a + b``, for two tuples."""
    if isinstance(a, tuple) and isinstance(b, tuple):
        return a + b
    if isinstance(a, Cards) or isinstance(b, Cards):
        head = as_cards(m, a, "joining cards to a tuple")
        tail = as_cards(m, b, "joining cards to a tuple")
        m.require(sequences.are_disjoint(head, tail), refusals.CARD_TWICE)
        return sequences.joined(head, tail)
    return _chained(entries(m, a), entries(m, b))


def _chained(a: Entries, b: Entries) -> Entries:
    """The entries of one, and then those of the other."""
    return Entries(a.entries + b.entries, a.ordered and b.ordered)


def extend(m: Machine, target: Ref, more: Value) -> None:
    """``target += more``, for a list. It does not look into the list, so any loop may do it."""
    added = more if isinstance(more, Entries) else items(m, more)
    m.store[target] = _extended(m, m.content(target), added)


@distributed
def _extended(m: Machine, content: Value, added: Value) -> Value:
    """A list's new content. Its old entries stay as they are, so that a loop can find the new."""
    if isinstance(content, tuple | Entries) and not isinstance(added, Cards):
        return _chained(as_entries(content), entries(m, added))
    return concatenate(m, content, added)


@distributed
def as_set(m: Machine, collection: Value, kind: type) -> Value:
    """``set(collection)``, or the same as a ``frozenset``."""
    if isinstance(collection, Set):
        return Set(kind, collection.content)
    return m.each(items(m, collection), lambda held: Set(kind, _different(m, held)))


def _different(m: Machine, held: Value) -> Cards | Integers | Opaque:
    """The different integers of a tuple, ascending."""
    if cards := m.known_cards(held):
        return sequences.ascending(cards.members, cards.possible)
    if isinstance(held, Integers):
        return attrs.evolve(held, length=held.distinct)
    listed = entries(m, held)
    values = [entry.value for entry in listed.entries]
    if any(entry.variables for entry in listed.entries):
        # A generic entry may give the same integer many times, so nothing is known of the set.
        m.require(all(type_of(value) is int for value in values), refusals.NO_CARDS, "a set")
        return Opaque(tuple, (listed,))
    real_cards = m.real_cards(values)
    if real_cards is None:
        raise m.refuse(refusals.NO_CARDS, "a set")
    return _set_of_cards(m, real_cards, listed)
