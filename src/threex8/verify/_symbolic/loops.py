"""Jumps, loops and comprehensions."""

import functools
from collections.abc import Callable, Collection
from typing import NamedTuple, NoReturn, TypeAlias

from threex8.verify._symbolic import elements, refusals, sequences
from threex8.verify._symbolic.machine import Code, Exit, Local, Machine, PathEnded, Store
from threex8.verify._symbolic.merging import as_entries, shared_start
from threex8.verify._symbolic.values import UNSET, Cards, Entries, Entry, Ref, Value, options
from threex8.verify._terms import any_of, substitute

Step: TypeAlias = Callable[[Value], None]
"""What a loop does with one element."""

Collector: TypeAlias = Callable[[Value, Step], None]
"""What a comprehension does with one element. It also gets the function that adds a result."""


class _Target(NamedTuple):
    """Where a jump arrives: the exits that wait there, and how many unordered loops run there."""

    exits: list[Exit]
    unordered_loops: int


class Looper(Machine):
    """A machine that can jump and loop."""

    def __init__(self, width: int) -> None:
        super().__init__(width)
        self._targets: dict[str, _Target] = {}  # for "return", "break" and "continue"
        self._unordered_loops = 0

    def until(self, jump: str, code: Code) -> Value:
        """Run code. The inputs that `leave` it by this jump rejoin the others at its end."""
        outer_targets = self._targets
        exits: list[Exit] = []
        self._targets = outer_targets | {jump: _Target(exits, self._unordered_loops)}
        try:
            value = code()
            exits.append(Exit(self.path, self.store, value))
        except PathEnded:
            pass
        finally:
            self._targets = outer_targets
        return self.join(exits, any_of(*(each.path for each in exits)))

    def leave(self, jump: str, value: Value = None) -> NoReturn:
        """Jump. Out of an unordered loop that is refused, since any element might come first."""
        target = self._targets[jump]
        self.require(target.unordered_loops == self._unordered_loops, refusals.UNORDERED_LOOP)
        target.exits.append(Exit(self.path, self.store, value))
        raise PathEnded

    def loop(self, source: Value, step: Step, assigned: Collection[Local] = ()) -> None:
        """``for``. ``assigned`` are the variables that a step sets anew."""
        found = elements.entries(self, source)
        lists: Store = {
            each: self.store[each] for _, each in options(source) if elements.is_list(each)
        }

        def checked_step(value: Value) -> None:
            step(value)
            self.require(self.is_as_before(lists), refusals.LOOP_CHANGES_SOURCE)

        if found.ordered:
            self._in_order(found, checked_step)
        else:
            self._in_any_order(found, checked_step, assigned)

    def _in_order(self, found: Entries, step: Step) -> None:
        """Take one step for each element that is there."""
        variables_before = set(self.store)
        for entry in found.entries:
            self.when(entry.guard, functools.partial(step, entry.value))
            if entry.guard is not True:
                # Each such step would add an option to the loop's own variables. So they are
                # unset, and code that reads them later is refused.
                self.store = {
                    key: value
                    for key, value in self.store.items()
                    if key in variables_before or isinstance(key, Ref)
                }

    def _in_any_order(self, found: Entries, step: Step, assigned: Collection[Local]) -> None:
        """Take the steps of a loop whose order is not known.

        The order does not matter if no step can see what another did. So no step may look into a
        list that any step changes.
        """
        before = dict(self.store)
        earlier_reads = len(self.reads)
        effects = self.effects
        for entry in found.entries:
            self._take_generic_step(entry, step, assigned)
        looked_into: Store = {
            ref: before[ref] for ref in self.reads[earlier_reads:] if ref in before
        }
        self.require(self.is_as_before(looked_into), refusals.UNORDERED_LOOP)
        self.require(self.effects == effects, refusals.UNORDERED_LOOP)

    def _take_generic_step(self, entry: Entry, step: Step, assigned: Collection[Local]) -> None:
        """Take one step that stands for all of an entry's elements.

        It finds the loop's own variables unset. Its only lasting effect may be to append to lists.
        """
        before = {key: value for key, value in self.store.items() if key not in assigned}
        path = self.path

        self.store = dict(before)
        with self.ranging_over(entry), self.without_raising("a loop whose order is not known"):
            self._unordered_loops += 1
            try:
                self.when(entry.guard, functools.partial(step, entry.value))
            finally:
                self._unordered_loops -= 1
        after = self.store

        self.store = dict(before)
        self.path = path
        for key, old in before.items():
            new = after.get(key, UNSET)
            if new is not old:
                self.require(elements.is_list(key), refusals.UNORDERED_LOOP)
                self.store[key] = self._generalised(old, new, entry)

    def _generalised(self, old: Value, new: Value, entry: Entry) -> Entries:
        """A list's content after all steps, from its content before and after the generic one."""
        if not (isinstance(old, tuple | Entries) and isinstance(new, tuple | Entries)):
            raise self.refuse(refusals.UNORDERED_LOOP)
        old = as_entries(old)
        new = as_entries(new)
        kept = len(old.entries)
        self.require(shared_start(old, new) == kept, refusals.UNORDERED_LOOP)
        added = []
        for each in new.entries[kept:]:
            self.require(set(each.terms).isdisjoint(entry.terms), refusals.NESTED_LOOPS)
            added.append(Entry(each.guard, each.value, entry.variables + each.variables))
        return Entries((*old.entries, *added), ordered=False)

    def collect(self, source: Value, step: Collector) -> Value:
        """The results of a comprehension, as a tuple. Selecting from cards gives cards again."""
        held = elements.items(self, source)
        if isinstance(held, Cards):
            store = dict(self.store)
            trial = self.outcome(lambda: self._selected(held, step))
            if trial.value is not None:
                return self.adopt(trial)
            self.store = store
        return self._collected(held, step)

    def collect_lazily(self, source: Value, step: Collector) -> Value:
        """`collect`, for an iterator.

        Python may stop it before an element that would raise. And Python uses each result before it
        makes the next, so no result may be one that a later step could change.
        """
        with self.without_raising("a generator or a `map`"):
            results = self.collect(source, step)
        self.require(self.fingerprint(results) is not None, refusals.MUTABLE_RESULT)
        return results

    def _selected(self, cards: Cards, step: Collector) -> Cards | None:
        """The cards that a comprehension keeps, in their order. None if it does anything else."""
        card = elements.any_card(self, cards)
        results = self._collected(Entries((card,), ordered=False), step)
        if not isinstance(results, Entries) or len(results.entries) != 1:
            return None
        (kept,) = results.entries
        if not self.are_alike(kept.value, card.value) or kept.variables != card.variables:
            return None
        test = substitute(kept.guard, {} if isinstance(card.guard, bool) else {card.guard: True})
        return sequences.only(cards, sequences.where(card.terms[0], test))

    def _collected(self, source: Value, step: Collector) -> Value:
        """The results of a comprehension, by a loop that appends them to a list."""
        with self.without_side_effects("a comprehension"):
            results = self.new(list, ())
            add = functools.partial(self._append, results)
            self.loop(source, lambda value: step(value, add))
        return self.store.pop(results)

    def _append(self, results: Ref, value: Value) -> None:
        """Add one result of a comprehension."""
        elements.extend(self, results, (value,))
