"""Calls, instances and attributes."""

import abc
import ast
import functools
import inspect
import types
from collections.abc import Callable
from typing import Any, NoReturn

import attrs

from threex8.verify._symbolic import operations as op
from threex8.verify._symbolic.library import CONSUMERS, FUNCTIONS
from threex8.verify._symbolic.logic import all_of
from threex8.verify._symbolic.loops import Looper
from threex8.verify._symbolic.machine import Code, Obstacle, PathEnded
from threex8.verify._symbolic.source import Definition, bound_names, definition
from threex8.verify._symbolic.values import (
    Closure,
    Entries,
    Frame,
    Method,
    Record,
    Ref,
    Symbolic,
    Union,
    Value,
    is_concrete,
    type_of,
)

_CACHE = type(functools.cache(len))
_FROZEN = attrs.make_class("Frozen", [], frozen=True).__setattr__
_DEEPEST = 40
_MISSING = object()


class Caller(Looper, abc.ABC):
    def __init__(self, width: int, unwinding: int = 0) -> None:
        """``unwinding`` is how often a ``while`` loop is followed."""
        super().__init__(width)
        self.unwinding = unwinding
        self.known: dict[Any, Callable[..., Value]] = dict(FUNCTIONS)
        """Functions whose source is not read, and what stands in for each."""
        self.frame = Frame(frozenset(), None, None)
        self._depth = self._tries = 0
        self._definition = functools.cache(definition)

    @abc.abstractmethod
    def run_body(self, node: Definition) -> Value:
        """Run a function's body in the present frame."""

    def consumes(self, function: Value) -> bool:
        """Whether it uses up an iterator that it is given, and keeps none."""
        function = function.function if isinstance(function, Method) else function
        return callable(function) and function in CONSUMERS

    def call(self, function: Value, /, *values: Value, **named: Value) -> Value:
        if isinstance(function, Union):
            choices = [option for _, option in function.options]
            for cache in [each for each in choices if isinstance(each, _CACHE)]:
                if all(each is cache or each is cache.__wrapped__ for each in choices):
                    return self.call(cache, *values, **named)  # with or without it, the same
            return self.each(function, lambda option: self.call(option, *values, **named))
        if isinstance(function, Method):
            return self.call(function.function, function.receiver, *values, **named)
        if isinstance(function, Closure):
            return self._enter(
                function.node, function.frame, function.frame.function, values, named
            )
        if callable(function) and function in self.known:
            return self._call_known(function, values, named)
        if isinstance(function, _CACHE):
            result = self.call(function.__wrapped__, *values, **named)
            self.require(
                _is_immutable((values, tuple(named.values()), result)), "a cache of mutable values"
            )
            return result
        if isinstance(function, types.FunctionType) and (node := self._definition(function)):
            return self._enter(node, None, function, values, named)
        if type(function) is type:
            return self._instantiate(function, values, named)
        name = getattr(function, "__qualname__", type_of(function).__name__)
        raise self.stop(f"a call of `{name}`, whose source is not at hand")

    def _call_known(
        self, function: Any, values: tuple[Value, ...], named: dict[str, Value]
    ) -> Value:
        stand_in = functools.partial(self.known[function], **named)
        try:
            inspect.signature(stand_in).bind(self, *values)
        except (TypeError, ValueError):
            raise self.stop(f"these arguments of `{function.__qualname__}`") from None
        return op.distributed(stand_in)(self, *values)

    def _enter(
        self,
        node: Definition,
        parent: Frame | None,
        function: Any,
        values: tuple[Value, ...],
        named: dict[str, Value],
    ) -> Value:
        self.require(self._depth < _DEEPEST, "so deep a recursion")
        arguments = self._bind(node, None if parent else function, values, named)
        frame = Frame(bound_names(node), parent, function)
        saved = self.frame, self.callers, self.file, self.line
        path, raised = self.path, len(self.raised)
        self.frame, self.callers, self.path = frame, self.reached, True
        self.file, self.line = function.__code__.co_filename, node.lineno
        self.store |= {(frame, name): value for name, value in arguments.items()}
        self._depth += 1
        try:
            self.require(
                _has_plain_scope(node), "a function with `yield`, `global`, `nonlocal` or `import`"
            )
            result = self.until("return", lambda: self.run_body(node))
        finally:
            self.frame, self.callers, self.file, self.line = saved
            self._depth -= 1
        self.path = path if len(self.raised) == raised else all_of(path, self.path)
        self.store = {
            key: v for key, v in self.store.items() if isinstance(key, Ref) or key[0] is not frame
        }
        return result

    def _bind(
        self, node: Definition, function: Any, values: tuple[Value, ...], named: dict[str, Value]
    ) -> dict[str, Value]:
        self.require(not node.args.kwarg, "`**` in a signature")
        if function is None:
            names = [each.arg for each in node.args.posonlyargs + node.args.args]
            plain = not (named or node.args.vararg or node.args.kwonlyargs) and len(values) == len(
                names
            )
            self.require(plain, "these arguments of an inner function")
            return dict(zip(names, values, strict=True))
        return self._arguments_of(function, values, named)

    def _arguments_of(
        self, function: Any, values: tuple[Value, ...], named: dict[str, Value]
    ) -> dict[str, Value]:
        bound = op.native(self, lambda: _signature(function).bind(*values, **named))
        bound.apply_defaults()
        return dict(bound.arguments)

    def _instantiate(self, kind: Any, values: tuple[Value, ...], named: dict[str, Value]) -> Value:
        self.require(_is_plain(kind), f"making a `{kind.__name__}`")
        if op.by_attrs(kind, "__init__") and kind.__setattr__ is _FROZEN:
            return self._by_attrs(kind, self._arguments_of(kind.__init__, (None, *values), named))
        instance = self.new(kind, Record(kind, {}))
        self.call(self.attribute(instance, "__init__"), *values, **named)
        return instance

    def _by_attrs(self, kind: Any, arguments: dict[str, Value]) -> Record:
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
        self.require(
            thawed and kind.__setattr__ is _FROZEN and not instance.kind.__slots__,
            "this change of class",
        )
        fields = self.read(instance).fields
        self.require(set(fields) == set(attrs.fields_dict(kind)), "an instance that lacks a field")
        del self.store[instance]
        return Record(kind, fields)

    def attribute(self, owner: Value, name: str) -> Value:
        if isinstance(owner, Union):
            return self.each(owner, lambda option: self.attribute(option, name))
        if isinstance(owner, Record) and owner.kind is super:
            after, instance = owner.fields["after"], owner.fields["instance"]
            bases = type_of(instance).__mro__
            found = next(
                (vars(b)[name] for b in bases[bases.index(after) + 1 :] if name in vars(b)),
                _MISSING,
            )
            return self._bound(found, instance, name)
        if isinstance(owner, type | types.ModuleType):
            return op.native(self, getattr, owner, name)
        kind = type_of(owner)
        found = inspect.getattr_static(kind, name, _MISSING)
        if isinstance(found, property):
            return self.call(found.fget, owner)
        if isinstance(owner, Record) or (isinstance(owner, Ref) and _is_plain(kind)):
            record = self.read(owner) if isinstance(owner, Ref) else owner
            if name in record.fields:
                return record.fields[name]
        elif is_concrete(owner) and not inspect.isroutine(found):
            immutable = kind.__setattr__ is _FROZEN or kind in (range, attrs.Attribute)
            self.require(immutable, f"`{name}` of an object that can change")
            return op.native(self, getattr, owner, name)
        return self._bound(found, owner, name)

    def _bound(self, found: Any, owner: Value, name: str) -> Value:
        if isinstance(found, staticmethod):
            return found.__func__
        if isinstance(found, types.WrapperDescriptorType) and issubclass(type_of(owner), Exception):
            found = Exception.__init__ if name == "__init__" else _MISSING
        is_method = isinstance(
            found, types.FunctionType | types.MethodDescriptorType | types.WrapperDescriptorType
        )
        self.require(
            is_method and type(owner) not in (list, set), f"`{name}` of {type_of(owner).__name__}"
        )
        return Method(found, owner)

    def set_attribute(self, owner: Value, name: str, value: Value) -> None:
        kind: Any = type_of(owner) if not isinstance(owner, Union) else Union
        found = inspect.getattr_static(kind, name, _MISSING)
        has_room = isinstance(found, types.MemberDescriptorType) or (
            found is _MISSING and kind.__dictoffset__ != 0
        )
        settable = isinstance(owner, Ref) and kind.__setattr__ in (
            object.__setattr__,
            Exception.__setattr__,
        )
        self.require(settable and has_room, f"setting `{name}` of {kind.__name__}")
        self.store[owner] = Record(kind, self.read(owner).fields | {name: value})

    def throw(self, error: Value) -> NoReturn:
        error = self.call(error) if isinstance(error, type) else error
        self.require(
            not self._tries and not self.generic, "`raise` inside `try` or an unordered loop"
        )
        self.require(
            isinstance(error, Ref) and issubclass(error.kind, Exception),
            "raising what is no new exception",
        )
        what = f"it raises {error.kind.__name__}"
        self.raised.append((error.kind, Obstacle(self.reached, what, self.file, self.line)))
        raise PathEnded

    def guarded_by_try(self, code: Code) -> None:
        self._tries += 1
        try:
            code()
        finally:
            self._tries -= 1


@functools.lru_cache(maxsize=1024)
def _has_plain_scope(node: Definition) -> bool:
    """These change what a function means even where they never run."""
    kinds = (
        ast.Yield | ast.YieldFrom | ast.Global | ast.Nonlocal | ast.alias | ast.Del | ast.ClassDef
    )
    return not any(isinstance(each, kinds) for each in ast.walk(node))


def _signature(function: Any) -> inspect.Signature:
    return inspect.signature(function, follow_wrapped=False)


def _is_plain(kind: Any) -> bool:
    """Whether making an instance and reading its attributes run no hidden code."""
    made = kind.__new__ is object.__new__ or (
        issubclass(kind, Exception) and inspect.isbuiltin(kind.__new__)
    )
    hooks = (
        inspect.isfunction(kind.__getattribute__)
        or hasattr(kind, "__getattr__")
        or hasattr(kind, "__del__")
    )
    return made and not hooks and kind is not map


def _is_immutable(value: Value) -> bool:
    match value:
        case tuple():
            return all(map(_is_immutable, value))
        case Record():
            return _is_immutable(tuple(value.fields.values()))
        case Entries():
            return all(_is_immutable(entry.value) for entry in value.entries)
        case Union():
            return all(_is_immutable(option) for _, option in value.options)
    return not isinstance(value, Ref | Closure | Method) and (
        isinstance(value, Symbolic) or type(value) not in (list, set, dict)
    )
