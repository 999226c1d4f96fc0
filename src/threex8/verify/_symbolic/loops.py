"""Jumps and loops."""

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import z3

from threex8.verify._formulas import subterms
from threex8.verify._symbolic import integers, sequences
from threex8.verify._symbolic import operations as op
from threex8.verify._symbolic.logic import any_of, formula
from threex8.verify._symbolic.machine import (
    UNBOUND,
    Code,
    Exit,
    Machine,
    PathEnded,
    as_entries,
    shared_start,
)
from threex8.verify._symbolic.values import Card, Cards, Entries, Entry, Ref, Stream, Value

Step = Callable[[Value], None]


class Looper(Machine):
    def __init__(self, width: int) -> None:
        super().__init__(width)
        # For each kind of jump, who waits at its target, and in how many unordered loops.
        self._targets: dict[str, tuple[list[Exit], int]] = {}

    def until(self, jump: str, code: Code) -> Value:
        """Run code, at the end of which `leave` arrives."""
        outer, exits = self._targets, list[Exit]()
        self._targets = outer | {jump: (exits, len(self.generic))}
        try:
            value = code()
            exits.append(Exit(self.path, self.store, value))
        except PathEnded:
            pass
        finally:
            self._targets = outer
        return self.join(exits, any_of(*(each.path for each in exits)))

    def leave(self, jump: str, value: Value) -> NoReturn:
        exits, depth = self._targets[jump]
        self.require(depth == len(self.generic), f"`{jump}` in a loop whose order is not known")
        exits.append(Exit(self.path, self.store, value))
        raise PathEnded

    def loop(self, source: Value, step: Step, names: Sequence[Any] = ()) -> None:
        """``for``. The names are the keys of the variables that a step sets."""
        found, known = op.entries(self, source), set(self.store)
        lists = {ref: self.store[ref] for ref in op.sources(source) if ref in self.store}

        def checked(value: Value) -> None:
            step(value)
            unchanged = all(self.store[ref] is content for ref, content in lists.items())
            self.require(unchanged, "a loop that changes what it runs over")

        for entry in found.entries:
            if found.ordered:
                self.branch(entry.guard, functools.partial(checked, entry.value))
                if entry.guard is not True:  # else each step would add an option to each variable
                    self.store = {
                        k: v for k, v in self.store.items() if k in known or isinstance(k, Ref)
                    }
            else:
                self._in_any_order(entry, checked, names)

    def _in_any_order(self, entry: Entry, step: Step, names: Sequence[Any]) -> None:
        """One step for all of an entry's elements. It may only append, to lists it never reads."""
        running = {variable for variables in self.generic for variable in variables}
        self.require(running.isdisjoint(entry.variables), "nested loops over the same elements")
        before = {key: value for key, value in self.store.items() if key not in names}
        self.store, start, path = dict(before), len(self.reads), self.path
        self.generic.append(entry.variables)
        try:
            self.branch(entry.guard, functools.partial(step, entry.value))
        finally:
            self.generic.pop()
        after, self.store, self.path = self.store, dict(before), path
        for key, old in before.items():
            if (new := after.get(key, UNBOUND)) is not old:
                appends = op.is_list(key) and key not in self.reads[start:]
                appends &= type(old) in (tuple, Entries) and type(new) in (tuple, Entries)
                self.require(appends, "a loop whose result may depend on an unknown order")
                self.store[key] = self._generalised(as_entries(old), as_entries(new), entry)

    def _generalised(self, old: Entries, new: Entries, entry: Entry) -> Entries:
        kept = len(old.entries)
        self.require(shared_start(old, new) == kept, "a loop that changes a list")
        added = [Entry(e.guard, e.value, entry.variables + e.variables) for e in new.entries[kept:]]
        return Entries((*old.entries, *added), ordered=False)

    def collect(
        self, source: Value, step: Callable[[Value, Step], None], *, selects: bool = False
    ) -> Stream:
        """A comprehension, which must change nothing. A step gets an element and a way to add one.

        Selecting from cards gives cards again, in the same order.
        """
        start = len(self.reads)
        held, result = op.items(self, source), self.new(list, ())
        before = {key: value for key, value in self.store.items() if isinstance(key, Ref)}
        generic = None
        if isinstance(held, Cards) and (selects or held.ascending is False):
            generic = op.any_card(self, held)
        add = lambda value: op.extend(self, result, (value,))  # noqa: E731
        elements = Entries((generic,), ordered=False) if generic else held
        self.loop(elements, lambda value: step(value, add))
        content, before[result] = self.store[result], self.store[result]
        unchanged = all(self.store.get(key) is value for key, value in before.items())
        self.require(unchanged, "a comprehension with a side effect")
        del self.store[result]
        listed = as_entries(content).entries if generic else ()
        if (
            generic
            and len(listed) == 1
            and listed[0].value is generic.value
            and listed[0].variables == generic.variables
        ):
            content = self._selection(held, generic.value, formula(listed[0].guard))
        return Stream(content, (*op.sources(source), *self.reads[start:]), runs_code=True)

    def _selection(self, cards: Cards, generic: Card, guard: Any) -> Cards:
        """The cards for which the guard holds, with each in turn as the generic one."""
        everything, nothing = z3.BitVecVal(-1, self.width), z3.BitVecVal(0, self.width)
        bit, depends = generic.bit, {generic.bit.get_id()}
        for term, ids in subterms([guard]):
            depends |= {term.get_id()} if depends.intersection(ids) else set()

        @functools.cache
        def where(truth: Any) -> Any:
            if truth.get_id() not in depends:
                return z3.If(truth, everything, nothing)
            if z3.is_not(truth):
                return ~where(truth.arg(0))
            if z3.is_and(truth) or z3.is_or(truth):
                combine = operator.and_ if z3.is_and(truth) else operator.or_
                return functools.reduce(combine, map(where, truth.children()))
            if z3.is_distinct(truth) and z3.is_app_of(truth.arg(0), z3.Z3_OP_BAND):
                others = truth.arg(0).arg(0)
                if others.get_id() not in depends and truth.eq(others & bit != 0):
                    return others
            digit = z3.If(truth, z3.BitVecVal(1, 1), z3.BitVecVal(0, 1))
            each = (integers.as_bit(card, self.width) for card in reversed(range(self.width)))
            return z3.simplify(z3.Concat([z3.substitute(digit, (bit, card)) for card in each]))

        return sequences.only(cards, where(guard))
