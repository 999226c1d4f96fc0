"""Jumps, loops, calls, instances and attributes."""

import abc
import enum
import functools
import inspect
import types
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import attrs

from threex8.verify._symbolic import loaded, sequences
from threex8.verify._symbolic import operations as op
from threex8.verify._symbolic.library import CONSUMERS, FUNCTIONS
from threex8.verify._symbolic.loaded import Definition, bound_names
from threex8.verify._symbolic.machine import (
    UNBOUND,
    Code,
    Evaluation,
    Exit,
    Machine,
    Obstacle,
    PathEnded,
    as_entries,
    shared_start,
)
from threex8.verify._symbolic.values import (
    Cards,
    Closure,
    Entries,
    Entry,
    Frame,
    Method,
    Record,
    Ref,
    Stream,
    Union,
    Value,
    is_concrete,
    parts_of,
    type_of,
)
from threex8.verify._terms import any_of, substitute

Step = Callable[[Value], None]
Collector = Callable[[Value, Step], None]
Values = tuple[Value, ...]
Named = dict[str, Value]


class _Missing:
    """What a class has for an attribute that it lacks."""


_DEEPEST = 60
_METHODS = (types.FunctionType, types.MethodDescriptorType, types.WrapperDescriptorType)
_STORED = (_Missing, types.MemberDescriptorType, types.GetSetDescriptorType)


class Looper(Machine):
    """A machine that can jump and loop."""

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


class Caller(Looper, abc.ABC):
    """A machine that can also call functions and make instances."""

    def __init__(self, width: int, unwinding: int = 0) -> None:
        """``unwinding`` is how often a ``while`` loop is followed."""
        super().__init__(width)
        self.unwinding = unwinding
        self.known: dict[Any, Callable[..., Value]] = dict(FUNCTIONS)
        """Functions whose source is not read, and what stands in for each."""
        self.constants: dict[int, Value] = {}
        """What the code has read from modules, classes and defaults, by id."""
        self.frame = Frame(frozenset(), None, None)
        self._source = functools.cache(loaded.source)
        self._outcomes: dict[Any, Evaluation] = {}

    @abc.abstractmethod
    def run_body(self, node: Definition) -> Value:
        """Run a function's body in the present frame."""

    def consumes(self, function: Value) -> bool:
        """Whether it uses up an iterator that it is given, and keeps none."""
        function = function.function if isinstance(function, Method) else function
        return callable(function) and function in CONSUMERS

    def constant(self, name: str, value: Value) -> Value:
        """An object that was there before the evaluation, and must be the same in every call."""
        if id(value) not in self.constants:
            self.require(loaded.is_constant(value), f"`{name}`, which can change between calls")
            self.constants[id(value)] = value
        return value

    def call(self, function: Value, /, *values: Value, **named: Value) -> Value:
        if isinstance(function, Union):
            choices = [option for _, option in function.options]
            for cache in [each for each in choices if isinstance(each, loaded.CACHE)]:
                if all(each is cache or each is cache.__wrapped__ for each in choices):
                    return self.call(cache, *values, **named)  # with or without it, the same
            return self.each(function, lambda option: self.call(option, *values, **named))
        if isinstance(function, Method):
            return self.call(function.function, function.receiver, *values, **named)
        if isinstance(function, Closure):
            return self._call_closure(function, values, named)
        if callable(function) and function in self.known:
            return self._call_known(function, values, named)
        if isinstance(function, loaded.CACHE):
            return self._call_cache(function, values, named)
        if isinstance(function, types.FunctionType):
            return self._call_function(function, values, named)
        if type(function) is type:
            return self._instantiate(function, values, named)
        name = getattr(function, "__qualname__", type_of(function).__name__)
        raise self.stop(f"a call of `{name}`, which it does not know")

    def _call_known(self, function: Any, values: Values, named: Named) -> Value:
        stand_in, odd = self.known[function], f"these arguments of `{function.__qualname__}`"
        try:
            _signature(stand_in).bind(self, *values, **named)
        except TypeError:
            raise self.stop(odd) from None
        self.require(inspect.isfunction(function) or named.keys() <= {"start", "strict"}, odd)
        return op.distributed(functools.partial(stand_in, **named))(self, *values)

    def _call_cache(self, cache: Any, values: Values, named: Named) -> Value:
        """It gives what its function would, if calls with equal keys cannot be told apart."""
        arguments = (*values, *named.values())
        self.require(_is_whole_key(arguments), "a cache whose key may ignore part of an argument")
        effects, result = self.effects, self.call(cache.__wrapped__, *values, **named)
        is_pure = self.effects == effects and self.fingerprint((arguments, result)) is not None
        self.require(is_pure, "a cache of mutable values")
        return result

    def _call_closure(self, closure: Closure, values: Values, named: Named) -> Value:
        parameters = closure.node.args
        names = [each.arg for each in parameters.posonlyargs + parameters.args]
        is_odd = named or parameters.vararg or parameters.kwonlyargs or len(values) != len(names)
        self.require(not is_odd, "these arguments of an inner function")
        frame = attrs.evolve(closure.frame, names=bound_names(closure.node), parent=closure.frame)
        return self.adopt(self._enter(closure.node, frame, dict(zip(names, values, strict=True))))

    def _call_function(self, function: Any, values: Values, named: Named) -> Value:
        """A pure call is evaluated once, so most of the work serves every seat."""
        arguments = self.fingerprint((values, tuple(named.items())))
        key = function, arguments, self.generic, self.unsure
        if (outcome := self._outcomes.get(key)) is None:
            source, effects = self._source(function), self.effects
            if isinstance(source, str):
                raise self.stop(f"a call of `{function.__qualname__}`, {source}")
            frame = Frame(bound_names(source.node), None, function, source.rebound)
            outcome = self._enter(source.node, frame, self._arguments_of(function, values, named))
            if None not in (arguments, self.fingerprint(outcome.value)) and self.effects == effects:
                self._outcomes[key] = outcome
        return self.adopt(outcome)

    def _enter(self, node: Definition, frame: Frame, arguments: Named) -> Evaluation:
        def run() -> Value:
            is_plain = loaded.has_plain_names(node) and not node.args.kwarg
            self.require(is_plain, "a function with `yield`, `global`, `import`, `**` or the like")
            return self.until("return", lambda: self.run_body(node))

        self.require(len(self.callers) < _DEEPEST, "so deep a recursion")
        saved = self.frame, self.file, self.line
        self.frame, self.file, self.line = frame, frame.function.__code__.co_filename, node.lineno
        self.store = self.store | {(frame, name): value for name, value in arguments.items()}
        outcome = self.outcome(run)
        self.frame, self.file, self.line = saved
        self.store = {
            key: v for key, v in self.store.items() if isinstance(key, Ref) or key[0] is not frame
        }
        return outcome

    def _arguments_of(self, function: Any, values: Values, named: Named) -> Named:
        bound = op.native(self, lambda: _signature(function).bind(*values, **named))
        given = set(bound.arguments)
        bound.apply_defaults()
        return {n: v if n in given else self.constant(n, v) for n, v in bound.arguments.items()}

    def _instantiate(self, kind: Any, values: Values, named: Named) -> Value:
        self.require(loaded.is_plain(kind), f"making a `{kind.__name__}`")
        if loaded.by_attrs(kind, "__init__") and loaded.is_frozen(kind):
            return self._by_attrs(kind, self._arguments_of(kind.__init__, (None, *values), named))
        fields = {"args": values} if issubclass(kind, Exception) else {}
        instance = self.new(kind, Record(kind, fields))
        self.call(self.attribute(instance, "__init__"), *values, **named)
        return instance

    def _by_attrs(self, kind: Any, arguments: Named) -> Record:
        """What the constructor of a frozen attrs class does."""
        fields, record = attrs.fields(kind), Record(kind, {})
        self.require(not hasattr(kind, "__attrs_pre_init__"), "`__attrs_pre_init__`")
        for field in fields:
            value = arguments.get(field.alias, attrs.NOTHING)
            self.require(value is not attrs.NOTHING, f"the default of `{field.name}`")
            record.fields[field.name] = (
                self.call(field.converter, value) if field.converter else value
            )
        for field in fields:
            if field.validator:
                self.call(field.validator, record, field, record.fields[field.name])
        if hasattr(kind, "__attrs_post_init__"):
            self.call(kind.__attrs_post_init__, record)
        return record

    def frozen(self, instance: Value, kind: Value) -> Record:
        """A filled object, turned into its frozen base class. Other references to it go stale."""
        thawed = isinstance(instance, Ref) and instance.kind.__bases__ == (kind,)
        freezes = thawed and loaded.is_frozen(kind) and not instance.kind.__slots__
        self.require(freezes, "this change of class")
        fields = self.read(instance).fields
        self.require(set(fields) == set(attrs.fields_dict(kind)), "an instance that lacks a field")
        self.store[instance] = UNBOUND
        return Record(kind, {name: fields[name] for name in attrs.fields_dict(kind)})

    def attribute(self, owner: Value, name: str) -> Value:
        if isinstance(owner, Union):
            return self.each(owner, lambda option: self.attribute(option, name))
        if isinstance(owner, Record) and owner.kind is super:
            after, instance = owner.fields["after"], owner.fields["instance"]
            bases = type_of(instance).__mro__
            return self._bound(_inherited(bases[bases.index(after) + 1 :], name), instance, name)
        if isinstance(owner, type | types.ModuleType):
            return self.constant(name, op.native(self, getattr, owner, name))
        kind = type_of(owner)
        found = _inherited(kind.__mro__, name)
        is_instance = isinstance(owner, Record | Ref) and kind not in (list, map)
        self.require(not is_instance or loaded.is_plain(kind), f"`{name}` of a class with hooks")
        if type(found) is property:
            return self.call(found.fget, owner)
        if is_instance:
            record = self.read(owner) if isinstance(owner, Ref) else owner
            if name in record.fields and isinstance(found, _STORED):
                return record.fields[name]
        elif is_concrete(owner) and not isinstance(found, _METHODS):
            is_fixed = loaded.is_frozen(kind) or kind in (range, attrs.Attribute)
            self.require(is_fixed and isinstance(found, _STORED), f"`{name}` of {kind.__name__}")
            return op.native(self, getattr, owner, name)
        return self._bound(found, owner, name)

    def _bound(self, found: Any, owner: Value, name: str) -> Value:
        if isinstance(found, staticmethod):
            return found.__func__
        if isinstance(found, types.WrapperDescriptorType) and issubclass(type_of(owner), Exception):
            found = Exception.__init__ if name == "__init__" else _Missing()
        self.require(isinstance(found, _METHODS), f"`{name}` of {type_of(owner).__name__}")
        return Method(found, owner)

    def set_attribute(self, owner: Value, name: str, value: Value) -> None:
        kind: Any = type_of(owner) if not isinstance(owner, Union) else Union
        found = _inherited(kind.__mro__, name)
        has_room = isinstance(found, types.MemberDescriptorType) or (
            isinstance(found, _Missing) and kind.__dictoffset__ != 0
        )
        is_settable = kind.__setattr__ in (object.__setattr__, Exception.__setattr__)
        is_plain = isinstance(owner, Ref) and is_settable and has_room
        self.require(is_plain, f"setting `{name}` of {kind.__name__}")
        self.store[owner] = Record(kind, self.read(owner).fields | {name: value})

    def throw(self, error: Value) -> NoReturn:
        error = self.call(error) if isinstance(error, type) else error
        self.require(not self.unsure, f"`raise` inside {self.unsure}")
        is_new = isinstance(error, Ref) and issubclass(error.kind, Exception)
        self.require(is_new, "raising what is no new exception")
        what = f"it raises {error.kind.__name__}"
        self.meet(Obstacle(what, self.file, self.line, self.read(error)), True)
        raise PathEnded


@functools.lru_cache(maxsize=1024)
def _signature(function: Any) -> inspect.Signature:
    return inspect.signature(function, follow_wrapped=False)


def _inherited(classes: tuple[type, ...], name: str) -> Any:
    return next((vars(each)[name] for each in classes if name in vars(each)), _Missing())


def _is_whole_key(value: Value) -> bool:
    """``True`` is the same key as 1, and a set cannot be one."""
    if not isinstance(value, Union):
        kind = type_of(value)
        is_usual = kind in (int, str, tuple, type(None)) or issubclass(kind, enum.Enum)
        if not is_usual:
            return kind.__hash__ is not None and attrs.has(kind) and op.has_plain_equality(value)
    return all(map(_is_whole_key, parts_of(value)))
