"""Making one value of what two paths have computed."""

import itertools
from collections.abc import Iterable, Sequence

from threex8.verify._symbolic import sequences
from threex8.verify._symbolic.values import (
    Card,
    Cards,
    Entries,
    Entry,
    Fingerprints,
    Int,
    Record,
    Set,
    Symbolic,
    Union,
    Value,
    options,
    type_of,
)
from threex8.verify._terms import Term, Truth, all_of, any_of, choose, constant, negate


class Merger:
    """Merges values, in a game with the cards ``range(width)``.

    A merge loses nothing of either value. Two values that no single one can stand for become the
    options of a `Union`.
    """

    def __init__(self, width: int) -> None:
        self.width = width
        self.fingerprint = Fingerprints()

    def are_alike(self, a: Value, b: Value) -> bool:
        """Whether two values are one object, or immutable and built alike."""
        if a is b:
            return True
        key = self.fingerprint(a)
        return key is not None and key == self.fingerprint(b)

    def merge(self, condition: Truth, a: Value, b: Value) -> Value:
        """A value that is ``a`` if the condition holds, and else ``b``."""
        if condition is False:
            return b
        if condition is True or self.are_alike(a, b):
            return a
        if (merged := self._as_one(condition, a, b)) is not None:
            return merged
        found = [(all_of(condition, guard), value) for guard, value in options(a)]
        for guard, value in options(b):
            self._add_option(found, all_of(negate(condition), guard), value)
        return Union(tuple(found))

    def _add_option(self, found: list[tuple[Truth, Value]], guard: Truth, value: Value) -> None:
        """Merge an option with the first of its kind, or else add it to the list."""
        for place, (other_guard, other) in enumerate(found):
            if self.are_alike(other, value):
                found[place] = any_of(other_guard, guard), other
                return
            if (merged := self._as_one(other_guard, other, value)) is not None:
                found[place] = any_of(other_guard, guard), merged
                return
        found.append((guard, value))

    def _as_one(
        self, condition: Truth, a: Value, b: Value
    ) -> Truth | Symbolic | tuple[Value, ...] | None:
        """The merge of two values of one class, or None if it takes a `Union`."""
        if type_of(a) is not type_of(b):
            return None
        if isinstance(a, bool | Term) and isinstance(b, bool | Term):
            return choose(condition, a, b)
        if isinstance(a, Int) and isinstance(b, Int) and a.term is b.term:
            return Int(a.term, min(a.low, b.low), max(a.high, b.high))
        if isinstance(a, Card) and isinstance(b, Card):
            return Card(choose(condition, a.bit, b.bit))
        if isinstance(a, Set) and isinstance(b, Set):
            content = self.merge(condition, a.content, b.content)
            return Set(a.kind, content) if isinstance(content, Cards) else None
        if isinstance(a, Record) and isinstance(b, Record) and a.fields.keys() == b.fields.keys():
            fields = {n: self.merge(condition, a.fields[n], b.fields[n]) for n in a.fields}
            return Record(a.kind, fields)
        return self._as_one_tuple(condition, a, b)

    def _as_one_tuple(
        self, condition: Truth, a: Value, b: Value
    ) -> Cards | Entries | tuple[Value, ...] | None:
        """`_as_one`, for the values that stand for tuples."""
        if isinstance(a, tuple) and isinstance(b, tuple) and len(a) == len(b):
            return tuple([self.merge(condition, x, y) for x, y in zip(a, b, strict=True)])
        x = self.known_cards(a)
        y = self.known_cards(b)
        if x and y and bool(x.top) == bool(y.top):  # else one's top cards would be forgotten
            tops = zip(x.top, y.top, strict=False)
            return Cards(
                members=choose(condition, x.members, y.members),
                possible=x.possible | y.possible,
                ascending=choose(condition, x.ascending, y.ascending),
                order=choose(condition, x.order, y.order),
                top=tuple(choose(condition, *pair) for pair in tops),
            )
        if isinstance(a, tuple | Entries) and isinstance(b, tuple | Entries):
            return _merged_entries(condition, as_entries(a), as_entries(b))
        return None

    def known_cards(self, value: Value) -> Cards | None:
        """The value as `Cards`, if it is a tuple of different cards whatever the input."""
        if isinstance(value, Cards):
            return value
        if not isinstance(value, tuple):
            return None
        if len(value) == 1 and isinstance(value[0], Card):
            return sequences.ascending(value[0].bit)
        cards = self.real_cards(value)
        if cards is None or any(a >= b for a, b in itertools.pairwise(cards)):
            return None
        mask = sum(1 << card for card in cards)
        return sequences.ascending(constant(mask, self.width), mask)

    def real_cards(self, values: Sequence[Value]) -> list[int] | None:
        """The values, if each is a real ``int`` and a card."""
        cards = [value for value in values if type(value) is int and 0 <= value < self.width]
        return cards if len(cards) == len(values) else None


def as_entries(items: tuple[Value, ...] | Entries) -> Entries:
    """A tuple as entries."""
    if isinstance(items, Entries):
        return items
    return Entries(tuple(Entry(True, value) for value in items))


def only_if(condition: Truth, entries: Iterable[Entry]) -> tuple[Entry, ...]:
    """The entries, each of which is there only if the condition holds too."""
    return tuple(Entry(all_of(condition, e.guard), e.value, e.variables) for e in entries)


def shared_start(a: Entries, b: Entries) -> int:
    """How many entries at the start are the same in both."""
    shared = 0
    for x, y in zip(a.entries, b.entries, strict=False):
        if x.guard is not y.guard or x.value is not y.value or x.variables != y.variables:
            break
        shared += 1
    return shared


def _merged_entries(condition: Truth, a: Entries, b: Entries) -> Entries:
    """What both start with, then the rest of ``a`` or else the rest of ``b``."""
    shared = shared_start(a, b)
    rest_of_a = only_if(condition, a.entries[shared:])
    rest_of_b = only_if(negate(condition), b.entries[shared:])
    return Entries(a.entries[:shared] + rest_of_a + rest_of_b, a.ordered and b.ordered)
