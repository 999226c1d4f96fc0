"""Paths, the store, and merging what two paths have computed."""

import functools
import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

import attrs
import z3

from threex8.verify._model.cards import Truth
from threex8.verify._symbolic import sequences
from threex8.verify._symbolic.logic import all_of, any_of, choose, negate
from threex8.verify._symbolic.values import (
    Card,
    Cards,
    Entries,
    Entry,
    Int,
    Record,
    Ref,
    Set,
    Union,
    Value,
    Variable,
    fields_of,
    options,
    type_of,
)

Code: TypeAlias = Callable[[], Value]

ENDLESS = "a `while` loop that runs longer than expected"
UNBOUND = object()  # the value of a variable on a path that has not set it


class PathEnded(Exception):  # noqa: N818 - it is a jump, not an error
    """No execution goes on from here: each has returned, raised, or met an obstacle."""


@attrs.frozen
class Obstacle:
    """Where the code fails, or the evaluator cannot follow it, if the condition holds."""

    condition: Truth
    what: str
    file: str
    line: int

    @property
    def is_unwinding(self) -> bool:
        return self.what == ENDLESS


@attrs.frozen
class Exit:
    """Executions that wait to be merged with others."""

    path: Truth
    store: dict[Any, Value]
    value: Value


class Machine:
    """The state of an evaluation with the cards ``range(width)``.

    Nothing that is computed means anything for an input that meets an obstacle. So paths need not
    exclude those inputs.
    """

    def __init__(self, width: int) -> None:
        self.width = width
        self.callers: Truth = True  # the condition for reaching the running function
        self.path: Truth = True  # the condition for getting from its start to here
        self.store: dict[Any, Value] = {}
        self.reads: list[Ref] = []  # the mutable objects that were looked into
        self.generic: list[tuple[Variable, ...]] = []  # of the running loops that have no order
        self.obstacles: list[Obstacle] = []
        self.raised: list[tuple[type, Obstacle]] = []
        self.file, self.line = "", 0
        self._names = itertools.count()

    @property
    def reached(self) -> Truth:
        return all_of(self.callers, self.path)

    def require(self, condition: Truth, what: str) -> None:
        """Make it an obstacle if the condition does not hold here."""
        if condition is False:
            raise self.stop(what)
        if condition is not True:
            unmet = all_of(self.reached, negate(condition))
            self.obstacles.append(Obstacle(unmet, what, self.file, self.line))

    def stop(self, what: str) -> PathEnded:
        """Make it an obstacle to get here. Raise the result."""
        self.obstacles.append(Obstacle(self.reached, what, self.file, self.line))
        return PathEnded()

    def variable(self, sample: Any, role: str) -> Variable:
        return Variable(z3.Const(f"{role}{next(self._names)}", sample.sort()), sample, role)

    def new(self, kind: type, content: Value) -> Ref:
        self.store[ref := Ref(kind)] = content
        return ref

    def read(self, ref: Ref) -> Value:
        self.require(ref in self.store, "an object that is no longer there")
        self.reads.append(ref)
        return self.store[ref]

    def branch(self, condition: Truth, then: Code, otherwise: Code = lambda: None) -> Value:
        return self.cases([(condition, then), (negate(condition), otherwise)])

    def each(self, value: Value, function: Callable[[Value], Value]) -> Value:
        """Apply a function to whichever option a value is."""
        if not isinstance(value, Union):
            return function(value)
        return self.cases([(g, functools.partial(function, v)) for g, v in value.options])

    def cases(self, cases: Iterable[tuple[Truth, Code]]) -> Value:
        """Run each case from the present state, and merge. Exactly one guard must hold."""
        possible = [(guard, code) for guard, code in cases if guard is not False]
        if len(possible) == 1:
            return possible[0][1]()
        path, store, exits, paths, whole = self.path, self.store, [], [], True
        for guard, code in possible:
            self.path, self.store = start, _ = all_of(path, guard), dict(store)
            try:
                value = code()
            except PathEnded:
                whole = False
                continue
            exits.append(Exit(guard, self.store, value))
            paths.append(self.path)
            whole &= self.path is start
        return self.join(exits, path if whole else any_of(*paths))

    def join(self, exits: Sequence[Exit], path: Truth) -> Value:
        """Go on with all of these executions, which together have this path."""
        if not exits:
            raise PathEnded
        store, value = exits[-1].store, exits[-1].value
        for each in reversed(exits[:-1]):
            merged = store | each.store  # an object that one side made stays as it is
            for key in merged:
                if not isinstance(key, Ref) or (key in store and key in each.store):
                    sides = each.store.get(key, UNBOUND), store.get(key, UNBOUND)
                    merged[key] = self.merge(each.path, *sides)
            store, value = merged, self.merge(each.path, each.value, value)
        self.path, self.store = path, store
        return value

    def merge(self, condition: Truth, a: Value, b: Value) -> Value:
        """A value that is ``a`` if the condition holds, and else ``b``."""
        if isinstance(condition, bool) or a is b:
            return a if condition is not False else b
        if (merged := self._merge_alike(condition, a, b)) is not NotImplemented:
            return merged
        left = [(all_of(condition, guard), value) for guard, value in options(a)]
        for guard, value in options(b):
            guard = all_of(negate(condition), guard)
            for place, (other_guard, other) in enumerate(left):
                if (merged := self._merge_alike(other_guard, other, value)) is not NotImplemented:
                    left[place] = any_of(other_guard, guard), merged
                    break
            else:
                left.append((guard, value))
        return Union(tuple(left))

    def _merge_alike(self, condition: Truth, a: Value, b: Value) -> Value:
        if a is b or (type(a) is type(b) is int and a == b):
            return a
        if isinstance(a, Union) or isinstance(b, Union) or type_of(a) is not type_of(b):
            return NotImplemented
        merge = functools.partial(self.merge, condition)
        if type_of(a) is bool:
            return choose(condition, a, b)
        if isinstance(a, Int) and isinstance(b, Int) and a.term.eq(b.term):
            return Int(a.term, min(a.low, b.low), max(a.high, b.high))
        if isinstance(a, Card) and isinstance(b, Card):
            return Card(choose(condition, a.bit, b.bit))
        if isinstance(a, Set) and isinstance(b, Set):
            return Set(merge(a.items, b.items))
        if isinstance(a, Record) or isinstance(b, Record):
            ours, theirs = fields_of(a), fields_of(b)
            if ours is not None and theirs is not None:
                return Record(
                    type_of(a), {n: merge(v, theirs[n]) for n, v in ours.items() if n in theirs}
                )
        if type(a) is type(b) is tuple and len(a) == len(b):
            return tuple(map(merge, a, b))
        x, y = self.known_cards(a), self.known_cards(b)
        if x and y and bool(x.top) == bool(y.top):  # else what is known of one would be lost
            pairs = zip(x.top, y.top, strict=False)
            return Cards(
                choose(condition, x.members, y.members),
                x.possible | y.possible,
                choose(condition, x.ascending, y.ascending),
                choose(condition, x.order, y.order),
                tuple(choose(condition, *pair) for pair in pairs),
            )
        if type(a) in (tuple, Entries) and type(b) in (tuple, Entries):
            return _merge_entries(condition, as_entries(a), as_entries(b))
        return NotImplemented

    def known_cards(self, value: Value) -> Cards | None:
        """The value as `Cards`, if it is such a tuple for every input."""
        if type(value) is not tuple:
            return value if isinstance(value, Cards) else None
        if len(value) == 1 and isinstance(value[0], Card):
            return sequences.ascending(value[0].bit)
        if not self.are_ascending_cards(value):
            return None
        mask = sum(1 << card for card in value)
        return sequences.ascending(z3.BitVecVal(mask, self.width), mask)

    def are_ascending_cards(self, values: Sequence[Value]) -> bool:
        bounded = itertools.pairwise([-1, *values, self.width])
        return all(type(value) is int for value in values) and all(a < b for a, b in bounded)


def as_entries(items: tuple[Value, ...] | Entries) -> Entries:
    return items if isinstance(items, Entries) else Entries(tuple(Entry(True, v) for v in items))


def guarded(condition: Truth, entries: Iterable[Entry]) -> tuple[Entry, ...]:
    return tuple(Entry(all_of(condition, e.guard), e.value, e.variables) for e in entries)


def shared_start(a: Entries, b: Entries) -> int:
    """How many entries at the start are the same in both."""
    pairs = zip(a.entries, b.entries, strict=False)
    alike = (
        x.guard is y.guard and x.value is y.value and x.variables == y.variables for x, y in pairs
    )
    return sum(itertools.takewhile(bool, alike))


def _merge_entries(condition: Truth, a: Entries, b: Entries) -> Entries:
    shared = shared_start(a, b)
    rest = guarded(condition, a.entries[shared:]) + guarded(negate(condition), b.entries[shared:])
    return Entries(a.entries[:shared] + rest, a.ordered and b.ordered)
