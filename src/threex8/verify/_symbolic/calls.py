"""Calls, instances and attributes."""

import abc
import enum
import functools
import inspect
import types
from collections.abc import Callable
from typing import Any, NoReturn

import attrs

from threex8.verify._symbolic import loaded
from threex8.verify._symbolic import operations as op
from threex8.verify._symbolic.library import CONSUMERS, FUNCTIONS
from threex8.verify._symbolic.loaded import Definition, bound_names
from threex8.verify._symbolic.loops import Looper
from threex8.verify._symbolic.machine import UNBOUND, Obstacle, Outcome, PathEnded
from threex8.verify._symbolic.values import (
    Closure,
    Frame,
    Method,
    Record,
    Ref,
    Union,
    Value,
    is_concrete,
    parts_of,
    type_of,
)

Values = tuple[Value, ...]
Named = dict[str, Value]


class _Missing:
    """What a class has for an attribute that it lacks."""


_DEEPEST = 60
_METHODS = (types.FunctionType, types.MethodDescriptorType, types.WrapperDescriptorType)
_STORED = (_Missing, types.MemberDescriptorType, types.GetSetDescriptorType)


class Caller(Looper, abc.ABC):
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
        self._outcomes: dict[Any, Outcome] = {}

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
        stand_in = self.known[function]
        try:
            _signature(stand_in).bind(self, *values, **named)
        except TypeError:
            raise self.stop(f"these arguments of `{function.__qualname__}`") from None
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

    def _enter(self, node: Definition, frame: Frame, arguments: Named) -> Outcome:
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
        instance = self.new(
            kind, Record(kind, {"args": values} if issubclass(kind, Exception) else {})
        )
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
            is_stored = isinstance(found, _STORED)
            self.require(is_stored, f"`{name}` of {kind.__name__}")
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
