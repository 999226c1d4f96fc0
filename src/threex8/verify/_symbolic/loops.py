"""Jumps and loops."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from threex8.verify._symbolic import operations as op
from threex8.verify._symbolic import sequences
from threex8.verify._symbolic.machine import (
    UNBOUND,
    Code,
    Exit,
    Machine,
    PathEnded,
    as_entries,
    shared_start,
)
from threex8.verify._symbolic.values import Cards, Entries, Entry, Ref, Stream, Value
from threex8.verify._terms import (
    any_of,
    substitute,
)

Step = Callable[[Value], None]
Collector = Callable[[Value, Step], None]


class Looper(Machine):
    def __init__(self, width: int) -> None:
        super().__init__(width)
        # For each kind of jump, who waits at its target, and how many unordered loops run there.
        self._targets: dict[str, tuple[list[Exit], int]] = {}
        self._unordered = 0

    def until(self, jump: str, code: Code) -> Value:
        """Run code, at the end of which `leave` arrives."""
        outer, exits = self._targets, list[Exit]()
        self._targets = outer | {jump: (exits, self._unordered)}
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
        self.require(depth == self._unordered, f"`{jump}` in a loop whose order is not known")
        exits.append(Exit(self.path, self.store, value))
        raise PathEnded

    def loop(self, source: Value, step: Step, names: Sequence[Any] = ()) -> None:
        """``for``. The names are the keys of the variables that a step sets."""
        found, known = op.entries(self, source), set(self.store)
        lists = {ref: self.store[ref] for ref in op.sources(source) if ref in self.store}

        def checked(value: Value) -> None:
            step(value)
            self.require(self.is_as_before(lists), "a loop that changes what it runs over")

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
        before = {key: value for key, value in self.store.items() if key not in names}
        self.store, start, path = dict(before), len(self.reads), self.path
        with self.ranging_over(entry), self.inside("a loop whose order is not known"):
            self._unordered += 1
            try:
                self.branch(entry.guard, functools.partial(step, entry.value))
            finally:
                self._unordered -= 1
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
        is_nested = any(set(e.terms) & set(entry.terms) for e in new.entries[kept:])
        self.require(not is_nested, "nested loops over the same elements")
        added = [Entry(e.guard, e.value, entry.variables + e.variables) for e in new.entries[kept:]]
        return Entries((*old.entries, *added), ordered=False)

    def collect(self, source: Value, step: Collector) -> Value:
        """A comprehension, which must change nothing. A step gets an element and a way to add one.

        Selecting from cards gives cards again, in the same order.
        """
        held = op.items(self, source)
        selected = isinstance(held, Cards) and self.trial(lambda: self._selected(held, step))
        return selected or self._collected(held, step)

    def collect_lazily(self, source: Value, step: Collector) -> Stream:
        """An iterator that runs code. Python may stop before an element that raises."""
        start = len(self.reads)
        with self.inside("an iterator"):
            content = self.collect(source, step)
        return Stream(content, (*op.sources(source), *self.reads[start:]), runs_code=True)

    def _selected(self, cards: Cards, step: Collector) -> Cards | None:
        card = op.any_card(self, cards)
        match as_entries(self._collected(Entries((card,), ordered=False), step)).entries:
            case [kept] if kept.value is card.value and kept.variables == card.variables:
                test = substitute(kept.guard, {card.guard: True})
                return sequences.only(cards, sequences.where(card.terms[0], test))
        return None

    def _collected(self, elements: Value, step: Collector) -> Value:
        objects = {key: value for key, value in self.store.items() if isinstance(key, Ref)}
        effects, result = self.effects, self.new(list, ())
        self.loop(elements, lambda value: step(value, lambda v: op.extend(self, result, (v,))))
        is_pure = self.effects == effects and self.is_as_before(objects)
        self.require(is_pure, "a comprehension with a side effect")
        return self.store.pop(result)
