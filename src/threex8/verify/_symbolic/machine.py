"""Paths, the store, and merging what two paths have computed."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import attrs

from threex8.verify._symbolic import sequences
from threex8.verify._symbolic.values import (
    Card,
    Cards,
    Entries,
    Entry,
    Fingerprints,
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
from threex8.verify._terms import Term, Truth, all_of, any_of, choose, constant, negate, unknown

Code: TypeAlias = Callable[[], Value]

ENDLESS = "a `while` loop that runs longer than expected"
TWICE = "a tuple that has a card twice"
LOST = "an input for which it found no outcome"
UNBOUND = object()  # in the store for a variable that is not set, and an object that is used up


class PathEnded(Exception):  # noqa: N818 - it is a jump, not an error
    """No execution goes on from here: each has returned, raised, or met an obstacle."""


class Obstacle(NamedTuple):
    """Where the code raises an exception or fails, or the evaluator cannot follow it."""

    what: str
    file: str
    line: int
    error: Record | None = None


class Evaluation(NamedTuple):
    """When a call returns, what it returns, and when it meets each obstacle."""

    returns: Truth
    value: Value
    obstacles: dict[Obstacle, Truth]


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
        self.callers: tuple[Truth, ...] = ()  # the path of each function that waits for a call
        self.path: Truth = True  # the condition for getting here from the running function's start
        self.obstacles: dict[Obstacle, Truth] = {}  # likewise from that start
        self.lost: list[tuple[Obstacle, Truth]] = []  # for each call, the inputs with no outcome
        self.store: dict[Any, Value] = {}
        self.reads: list[Ref] = []  # the mutable objects that were looked into
        self.effects = 0  # how often a stand-in has done something that the store does not show
        self.generic: tuple[Term, ...] = ()  # the variables of the running loops that have no order
        self.unsure = ""  # if Python may not run this code, or may catch an exception: where it is
        self.fingerprint = Fingerprints()
        self.file, self.line = "", 0

    def meet(self, obstacle: Obstacle, condition: Truth) -> None:
        if (met := all_of(self.path, condition)) is not False:
            self.obstacles[obstacle] = any_of(self.obstacles.get(obstacle, False), met)

    def require(self, condition: Truth, what: str) -> None:
        """Make it an obstacle if the condition does not hold here."""
        if condition is False:
            raise self.stop(what)
        if condition is not True:
            self.meet(Obstacle(what, self.file, self.line), negate(condition))

    def stop(self, what: str) -> PathEnded:
        """Make it an obstacle to get here. Raise the result."""
        self.meet(Obstacle(what, self.file, self.line), True)
        return PathEnded()

    def guarded(self, code: Code) -> Value:
        """Run code. An error of the evaluator's own is an obstacle for all inputs that got here."""
        path = self.path
        try:
            return code()
        except PathEnded:
            raise
        except Exception as error:
            self.path = path
            raise self.stop(f"code that it did not expect ({error!r})") from None

    def outcome(self, code: Code) -> Evaluation:
        """Run code, with paths that count from here. Inputs that get no outcome go to `lost`."""
        saved = self.callers, self.path, self.obstacles
        self.callers, self.path, self.obstacles = (*self.callers, self.path), True, {}
        try:
            try:
                value, returns = self.guarded(code), self.path
            except PathEnded:
                value, returns = None, False
            if (lost := negate(any_of(returns, *self.obstacles.values()))) is not False:
                self.lost.append((Obstacle(LOST, self.file, self.line), lost))
            goes_on = returns is not False and not any(each.error for each in self.obstacles)
            return Evaluation(goes_on or returns, value, self.obstacles)
        finally:
            self.callers, self.path, self.obstacles = saved

    def adopt(self, outcome: Evaluation) -> Value:
        """Go on as if the code of an outcome had run here."""
        for obstacle, condition in outcome.obstacles.items():
            self.meet(obstacle, condition)
        if outcome.returns is False:
            raise PathEnded
        self.path = all_of(self.path, outcome.returns)
        return outcome.value

    def trial(self, code: Code) -> Value:
        """Run code. If it gives None or no result, undo it and return None."""
        store, self.store = self.store, dict(self.store)
        effects, outcome = self.effects, self.outcome(code)
        if outcome.value is not None:
            return self.adopt(outcome)
        self.require(self.effects == effects, "a side effect in such a place")
        self.store = store
        return None

    @contextlib.contextmanager
    def inside(self, place: str) -> Iterator[None]:
        """For code in which ``raise`` need not end the running function."""
        outer, self.unsure = self.unsure, place
        try:
            yield
        finally:
            self.unsure = outer

    @contextlib.contextmanager
    def ranging_over(self, entry: Entry) -> Iterator[None]:
        """For code that runs once for all the elements of a generic entry."""
        outer = self.generic
        self.require(set(outer).isdisjoint(entry.terms), "nested loops over the same elements")
        self.generic = outer + entry.terms
        try:
            yield
        finally:
            self.generic = outer

    def is_as_before(self, store: dict[Any, Value]) -> bool:
        """Whether all that was in an earlier store still has the same value."""
        return all(self.store.get(key, UNBOUND) is value for key, value in store.items())

    def variable(self, sample: Any, role: str) -> Variable:
        """Its name follows from the sample, so that evaluating code twice gives the same terms."""
        return Variable(unknown(role, sample.width, (sample, len(self.generic))), sample, role)

    def new(self, kind: type, content: Value) -> Ref:
        self.store[ref := Ref(kind)] = content
        return ref

    def read(self, ref: Ref) -> Value:
        is_there = all(value is not UNBOUND for _, value in options(self.store.get(ref, UNBOUND)))
        self.require(is_there, "an object that is used up, or no longer there")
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
        self.require(any_of(*(guard for guard, _ in possible)), LOST)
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
                ours, theirs = each.store.get(key, UNBOUND), store.get(key, UNBOUND)
                if ours is theirs:
                    continue
                if not isinstance(key, Ref) or (key in store and key in each.store):
                    merged[key] = self.merge(each.path, ours, theirs)
            store, value = merged, self.merge(each.path, each.value, value)
        self.path, self.store = path, store
        return value

    def merge(self, condition: Truth, a: Value, b: Value) -> Value:
        """A value that is ``a`` if the condition holds, and else ``b``."""
        if isinstance(condition, bool) or self.are_alike(a, b):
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

    def are_alike(self, a: Value, b: Value) -> bool:
        """Whether two values are one object, or immutable and built alike."""
        return a is b or self.fingerprint(a) == self.fingerprint(b) is not None

    def _merge_alike(self, condition: Truth, a: Value, b: Value) -> Value:
        if self.are_alike(a, b):
            return a
        if isinstance(a, Union) or isinstance(b, Union) or type_of(a) is not type_of(b):
            return NotImplemented
        merge = functools.partial(self.merge, condition)
        if type_of(a) is bool:
            return choose(condition, a, b)
        if isinstance(a, Int) and isinstance(b, Int) and a.term is b.term:
            return Int(a.term, min(a.low, b.low), max(a.high, b.high))
        if isinstance(a, Card) and isinstance(b, Card):
            return Card(choose(condition, a.bit, b.bit))
        if isinstance(a, Set) and isinstance(b, Set):
            return Set(merge(a.items, b.items), a.kind)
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
        return sequences.ascending(constant(mask, self.width), mask)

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
