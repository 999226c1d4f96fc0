"""Calls, instances and attributes."""

import abc
import contextlib
import enum
import functools
import inspect
import types
from collections.abc import Hashable, Iterator, Mapping
from typing import NoReturn, TypeAlias, cast

import attrs

from threex8.verify._symbolic import library, loaded, refusals, sources
from threex8.verify._symbolic import operations as op
from threex8.verify._symbolic.elements import distributed
from threex8.verify._symbolic.library import StandIn
from threex8.verify._symbolic.loops import Looper
from threex8.verify._symbolic.machine import Evaluation, Obstacle, PathEnded
from threex8.verify._symbolic.refusals import Refusal
from threex8.verify._symbolic.sources import Definition, Source
from threex8.verify._symbolic.values import (
    UNSET,
    Cache,
    Cards,
    Method,
    Opaque,
    Record,
    Ref,
    Super,
    Union,
    Value,
    options,
    type_of,
)

Values: TypeAlias = tuple[Value, ...]
Named: TypeAlias = dict[str, Value]

_DEEPEST = 60
_METHODS = (types.FunctionType, types.MethodDescriptorType, types.WrapperDescriptorType)
_ODD_FUNCTION = inspect.CO_GENERATOR | inspect.CO_VARARGS | inspect.CO_VARKEYWORDS


@attrs.frozen(eq=False)
class Scope:
    """The variables of one call, or of one comprehension. The store has their values.

    Attributes:
        names: The names that belong to this scope.
        parent: For a comprehension, the scope around it.
        parameters: The names of the running function's positional parameters.
        cells: What that function has captured, by name.
        namespaces: Its globals, and its built-ins.
        rebound: The names in those which some code assigns to.
    """

    names: frozenset[str]
    parent: "Scope | None"
    parameters: tuple[str, ...]
    cells: Mapping[str, types.CellType]
    namespaces: tuple[Mapping[str, object], ...]
    rebound: frozenset[str]


class Caller(Looper, abc.ABC):
    """A machine that can also call functions and make instances.

    Attributes:
        constants: Each object that the code has read from a module, a class or a default, with
            its value, by its id.
    """

    def __init__(self, width: int) -> None:
        super().__init__(width)
        self.constants: dict[int, tuple[object, Value]] = {}
        self._scopes: list[Scope] = []
        self._stand_ins = {id(f): distributed(each) for f, each in library.FUNCTIONS.items()}
        self._outcomes: dict[Hashable, Evaluation] = {}
        self._source_of = functools.cache(sources.source_of)
        self._signature_of = functools.cache(inspect.signature)
        self._rebound_in = functools.cache(lambda module: sources.rebound_names(vars(module)))

    @property
    def scope(self) -> Scope:
        """The innermost scope of the running function."""
        return self._scopes[-1]

    @abc.abstractmethod
    def run_body(self, definition: Definition) -> Value:
        """Run a function's body in the present scope."""

    @contextlib.contextmanager
    def replacing(self, function: object, stand_in: StandIn) -> Iterator[None]:
        """Meanwhile, call a stand-in in place of a function. It must add to ``effects``."""
        self._stand_ins[id(function)] = distributed(stand_in)
        try:
            yield
        finally:
            del self._stand_ins[id(function)]

    def constant(self, name: str, real: object) -> Value:
        """The value of an object that was there before the evaluation. It must be immutable."""
        if id(real) not in self.constants:
            try:
                value = cast(Value, real) if id(real) in self._stand_ins else loaded.as_value(real)
            except loaded.ChangeableError:
                raise self.refuse(refusals.CHANGEABLE, name) from None
            self.constants[id(real)] = real, value
        return self.constants[id(real)][1]

    # Calls

    def call(self, function: object, values: Values, named: Named) -> Value:
        """``function(*values, **named)``."""
        if isinstance(function, Union):
            return self._call_union(function, values, named)
        if isinstance(function, Method):
            return self.call(function.function, (function.receiver, *values), named)
        if stand_in := self._stand_ins.get(id(function)):
            return self.call_stand_in(function, stand_in, values, named)
        if isinstance(function, Cache):
            return self._call_cache(function, values, named)
        if isinstance(function, types.FunctionType):
            return self._call_function(function, values, named)
        if isinstance(function, type) and (
            function.__module__ != "builtins" or self.is_plain(function)
        ):
            return self._instantiate(function, values, named)
        raise self.refuse(refusals.CALL, _name_of(function))

    def _call_union(self, functions: Union, values: Values, named: Named) -> Value:
        """Call each option. A function and its own cache give the same, so one call serves both."""
        choices = [option for _, option in functions.options]
        for cache in choices:
            if isinstance(cache, Cache):
                plain = loaded.cached_function(cache)
                if all(each is cache or each is plain for each in choices):
                    return self._call_cache(cache, values, named)
        return self.each(functions, lambda option: self.call(option, values, named))

    def call_stand_in(
        self, function: object, stand_in: StandIn, values: Values, named: Named
    ) -> Value:
        """Call a function's stand-in, if it takes these arguments."""
        try:
            self._signature_of(stand_in).bind(self, *values)
        except TypeError:
            raise self.refuse(refusals.ARGUMENTS, _name_of(function)) from None
        self.require(not named, refusals.ARGUMENTS, _name_of(function))
        if isinstance(function, types.MethodDescriptorType | types.WrapperDescriptorType):
            receivers = [type_of(option) for _, option in options(values[0])]
            is_its_own = all(issubclass(each, function.__objclass__) for each in receivers)
            self.require(is_its_own, refusals.CRASH, "TypeError")
        return stand_in(self, *values)

    def _call_cache(self, cache: "Cache[object]", values: Values, named: Named) -> Value:
        """A cache gives what its function would, if equal keys are alike and nothing can change."""
        self.require(all(map(_is_whole_key, [*values, *named.values()])), refusals.CACHE)
        effects = self.effects
        result = self.call(loaded.cached_function(cache), values, named)
        is_immutable = self.fingerprint(result) is not None
        self.require(is_immutable and self.effects == effects, refusals.CACHE)
        return result

    def _call_function(self, function: types.FunctionType, values: Values, named: Named) -> Value:
        """Run a function's source.

        A call that neither takes nor gives a mutable object is evaluated once, and its outcome is
        kept. So most of the work serves every seat.
        """
        arguments = self.fingerprint((values, tuple(named.items())))
        key = function, arguments, self.generic, self.no_raising_in
        if key in self._outcomes:
            return self.adopt(self._outcomes[key])
        effects = self.effects
        outcome = self._enter(function, self._bound_arguments(function, values, named))
        is_immutable = arguments is not None and self.fingerprint(outcome.value) is not None
        if is_immutable and self.effects == effects:
            self._outcomes[key] = outcome
        return self.adopt(outcome)

    def _bound_arguments(self, function: types.FunctionType, values: Values, named: Named) -> Named:
        """The value of each parameter. An attribute of the function could falsify its signature."""
        is_plain = not function.__code__.co_flags & _ODD_FUNCTION and not vars(function)
        self.require(is_plain, refusals.FUNCTION, function.__qualname__)
        try:
            bound = self._signature_of(function).bind(*values, **named)
        except TypeError:
            raise self.refuse(refusals.CRASH, "TypeError") from None
        arguments: Named = dict(bound.arguments)
        for name, parameter in bound.signature.parameters.items():
            if name not in arguments:
                arguments[name] = self.constant(name, parameter.default)
        return arguments

    def _enter(self, function: types.FunctionType, arguments: Named) -> Evaluation:
        """Run a function's body in a scope of its own."""
        source = self._source_of(function)
        if isinstance(source, Refusal):
            raise self.refuse(source, function.__qualname__)
        self.require(len(self.callers) < _DEEPEST, refusals.RECURSION)

        outer_file = self.file
        outer_line = self.line
        self.file = function.__code__.co_filename
        self.line = source.definition.lineno
        with self.entering(_scope_of(function, source), arguments):
            body = functools.partial(self.run_body, source.definition)
            outcome = self.outcome(lambda: self.until("return", body))
        self.file = outer_file
        self.line = outer_line
        return outcome

    @contextlib.contextmanager
    def entering(self, scope: Scope, variables: Named) -> Iterator[None]:
        """For code that runs in a new scope. Its variables leave the store afterwards."""
        self._scopes.append(scope)
        self.store = self.store | {(scope, name): value for name, value in variables.items()}
        try:
            yield
        finally:
            self._scopes.pop()
            self.store = {
                key: value
                for key, value in self.store.items()
                if isinstance(key, Ref) or key[0] is not scope
            }

    # Instances

    def _instantiate(self, kind: type, values: Values, named: Named) -> Value:
        """``kind(*values, **named)``."""
        op.require_plain(self, kind)
        if loaded.is_frozen(kind) and loaded.by_attrs(kind, "__init__"):
            arguments = self._bound_arguments(vars(kind)["__init__"], (None, *values), named)
            return self._made_by_attrs(kind, arguments)
        fields: Named = {"args": values} if issubclass(kind, Exception) else {}
        instance = self.new(kind, Record(kind, fields))
        result = self.call(self.attribute(instance, "__init__"), values, named)
        self.require(result is None, refusals.CRASH, "TypeError")
        return instance

    def _made_by_attrs(self, kind: type, arguments: Named) -> Record:
        """What the constructor of a frozen attrs class does: it converts, and then validates."""
        has_hooks = hasattr(kind, "__attrs_pre_init__") or hasattr(kind, "__attrs_post_init__")
        self.require(not has_hooks, refusals.CLASS, kind.__name__)
        values: Named = {}
        for field in attrs.fields(kind):
            value = arguments.get(field.alias, attrs.NOTHING)
            self.require(value is not attrs.NOTHING, refusals.CLASS, kind.__name__)
            if field.converter is not None:
                value = self.call(field.converter, (value,), {})
            values[field.name] = value
        instance = Record(kind, values)
        for field in attrs.fields(kind):
            if field.validator is not None:
                about = Record(attrs.Attribute, {"name": field.name})
                self.call(field.validator, (instance, about, values[field.name]), {})
        return instance

    def as_frozen(self, instance: Value, kind: Value) -> Record:
        """``instance.__class__ = kind``, where that turns a filled object into its frozen base.

        The result takes the object's place. Code that still uses the object itself is refused.
        """
        if not (isinstance(instance, Ref) and isinstance(kind, type)):
            raise self.refuse(refusals.NEW_CLASS)
        self.require(loaded.is_thawed(instance.kind, kind), refusals.NEW_CLASS)
        content = self.read(instance)
        names = attrs.fields_dict(kind)
        if not (isinstance(content, Record) and content.fields.keys() == names.keys()):
            raise self.refuse(refusals.NEW_CLASS)
        self.store[instance] = UNSET
        return Record(kind, {name: content.fields[name] for name in names})

    def throw(self, error: Value) -> NoReturn:
        """``raise error``. The obstacle holds every attribute of the error."""
        self.require(not self.no_raising_in, refusals.RAISE_INSIDE, self.no_raising_in)
        if not (isinstance(error, Ref) and issubclass(error.kind, Exception)):
            raise self.refuse(refusals.RAISE_ODD)
        self.each(self.read(error), self._throw_record)
        raise PathEnded

    def _throw_record(self, error: Value) -> None:
        """`throw`, for one set of attributes."""
        if not isinstance(error, Record) or self.fingerprint(error) is None:
            raise self.refuse(refusals.RAISE_ODD)
        refusal = refusals.RAISE.of(error.kind.__name__)
        self.meet(Obstacle(refusal, self.file, self.line, error), True)
        raise PathEnded

    # Attributes

    def attribute(self, owner: Value, name: str) -> Value:
        """``owner.name``."""
        if isinstance(owner, Union):
            return self.each(owner, lambda option: self.attribute(option, name))
        if isinstance(owner, types.ModuleType):
            self.require(name not in self._rebound_in(owner), refusals.CHANGEABLE, name)
            return self._member(vars(owner), name, "module")
        if isinstance(owner, type):
            return self._attribute_of_class(owner, name)
        if isinstance(owner, Super):
            bases = type_of(owner.instance).__mro__
            later_bases = bases[bases.index(owner.after) + 1 :]
            return self._method(loaded.inherited(later_bases, name), owner.instance, name)
        kind = type_of(owner)
        if isinstance(owner, enum.Enum):  # a member's own attribute would hide its class's method
            self.require(name not in vars(owner), refusals.ATTRIBUTE, name, kind.__name__)
        if isinstance(owner, Record | Ref) and kind is not list:
            return self._attribute_of_instance(owner, name)
        return self._method(loaded.inherited(kind.__mro__, name), owner, name)

    def _member(self, members: Mapping[str, object], name: str, owner: str) -> Value:
        """A constant of a module, or a member of an enum."""
        self.require(name in members, refusals.ATTRIBUTE, name, owner)
        return self.constant(name, members[name])

    def _attribute_of_class(self, kind: type, name: str) -> Value:
        """A class's name or module, or a member of an enum."""
        if name == "__name__":  # it may go into a message, but must decide nothing
            return Opaque(str, (kind,))
        if name == "__module__":
            return self.constant(name, kind.__module__)
        return self._member(kind.__members__ if issubclass(kind, enum.Enum) else {}, name, "class")

    def _attribute_of_instance(self, owner: Record | Ref, name: str) -> Value:
        """A property's result, a stored attribute or a method."""
        op.require_plain(self, owner.kind)
        found = loaded.inherited(owner.kind.__mro__, name)
        content = self.read(owner) if isinstance(owner, Ref) else owner
        if type(found) is property:
            return self.call(found.fget, (owner,), {})
        if found is not loaded.MISSING and not loaded.is_slot(owner.kind, name):
            return self._method(found, owner, name)

        def stored(record: Value) -> Value:
            assert isinstance(record, Record)
            self.require(name in record.fields, refusals.ATTRIBUTE, name, owner.kind.__name__)
            return record.fields[name]

        return self.each(content, stored)

    def _method(self, found: object, owner: Value, name: str) -> Method:
        """What a class has under a name, bound to an instance. It must be a plain method."""
        self.require(isinstance(found, _METHODS), refusals.ATTRIBUTE, name, op.classes_of(owner))
        return Method(found, owner)

    def set_attribute(self, owner: Value, name: str, value: Value) -> None:
        """``owner.name = value``, where that only stores the value."""
        if not (isinstance(owner, Ref) and _only_stores(owner.kind, name)):
            raise self.refuse(refusals.ATTRIBUTE, name, op.classes_of(owner))

        def with_attribute(record: Value) -> Value:
            assert isinstance(record, Record)
            return Record(record.kind, record.fields | {name: value})

        self.store[owner] = self.each(self.read(owner), with_attribute)


def _scope_of(function: types.FunctionType, source: Source) -> Scope:
    """A new scope for a call. The compiler has listed the function's local names."""
    code = function.__code__
    return Scope(
        names=frozenset(code.co_varnames + code.co_cellvars),
        parent=None,
        parameters=code.co_varnames[: code.co_argcount],
        cells=dict(zip(code.co_freevars, function.__closure__ or (), strict=True)),
        namespaces=(function.__globals__, getattr(function, "__builtins__")),  # noqa: B009
        rebound=source.rebound,
    )


def _only_stores(kind: type, name: str) -> bool:
    """Whether setting an attribute puts it in a slot or in the instance's dict, and no more."""
    setter = loaded.inherited(kind.__mro__, "__setattr__")
    if setter is not object.__setattr__ and setter is not Exception.__setattr__:
        return False
    is_new = loaded.inherited(kind.__mro__, name) is loaded.MISSING
    return loaded.is_slot(kind, name) or (is_new and kind.__dictoffset__ != 0)


def _is_whole_key(value: Value) -> bool:
    """Whether it is an ``int`` or a tuple of them. A ``bool`` is not: `True` has the key of 1."""
    for _, option in options(value):
        if isinstance(option, tuple):
            if not all(map(_is_whole_key, option)):
                return False
        elif not isinstance(option, Cards) and type_of(option) is not int:
            return False
    return True


def _name_of(function: object) -> str:
    """A function's name, for a refusal."""
    return getattr(function, "__qualname__", "something that is no function")
