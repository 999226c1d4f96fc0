"""Digests of the values that a bot holds. Unlike pickles, they are the same in every process."""

import contextlib
import copyreg
import functools
import hashlib
import numbers
import os
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from pathlib import PurePath
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import attrs
import cloudpickle

from threex8.arena._code import Names, is_users, module_of, outline

_SCALARS = frozenset({type(None), bool, int, float, complex, str, bytes})
_PICKLE_PROTOCOL = 4
_DIGITS = 16


class Digester:
    """Digests all of a value, for processes of the same Python to compare.

    Attributes:
        code: The functions, classes and modules that were met.
    """

    def __init__(self, variables_by_id: Mapping[int, str]) -> None:
        """An object that is a variable's value is digested with that name, since ``is`` sees it."""
        self.code: list[Any] = []
        self._variables_by_id = variables_by_id
        # Each value is kept with its digest, so that no other one can get its id.
        self._known: dict[int, tuple[object, str]] = {}

    def digest(self, value: object) -> str:
        """The digest. A value that cannot be read gets a random one, and so equals no other."""
        try:
            return _hash([self._part(value)])
        except Exception:  # it is nested too deeply, say
            return os.urandom(_DIGITS // 2).hex()

    def _part(self, value: object) -> str:
        if type(value) in _SCALARS:
            return hex(value) if type(value) is int else repr(value)  # `repr` refuses huge integers
        key = id(value)
        if key not in self._known:
            self._known[key] = (value, "itself")  # for a value that contains itself
            parts = [self._variables_by_id.get(key, ""), *self._parts(value)]
            self._known[key] = (value, _hash(parts))
        return self._known[key][1]

    def _parts(self, value: Any) -> Iterable[str]:
        kind = type(value)
        if issubclass(kind, FunctionType | type | ModuleType):
            self.code.append(value)
            return [_name(value), *(self._function(value) if kind is FunctionType else [])]
        if kind is CodeType:
            return map(self._part, [value.co_code, value.co_names, value.co_consts])
        if kind in (list, tuple, deque):
            return [kind.__name__, *map(self._part, value)]
        if kind in (set, frozenset):
            return [kind.__name__, *sorted(map(self._part, value))]
        if kind is dict:
            return ["dict", *self._entries(value)]
        return [self._part(kind), *self._instance(value)]

    def _instance(self, value: Any) -> Iterable[str]:
        kind = type(value)
        if issubclass(kind, Enum):
            return [self._part(value.name), self._part(value.value)]
        if issubclass(kind, numbers.Number | PurePath):
            return [str(value)]
        if kind is re.Pattern:
            return map(self._part, [value.pattern, value.flags])
        if kind is MethodType:
            return map(self._part, [value.__func__, value.__self__])
        if kind is functools.partial:
            return map(self._part, [value.func, value.args, value.keywords])
        if kind is property:
            return [self._part(value.fget)]
        if kind in (functools.cached_property, functools.partialmethod):
            return [self._part(value.func)]
        if is_users(value):
            return self._users_object(value)
        if hasattr(kind, "tolist"):  # an array or a tensor
            return [self._part(_elements(value))]
        if issubclass(kind, classmethod) or (callable(value) and hasattr(value, "__wrapped__")):
            return [self._part(value.__wrapped__)]  # as for `functools.cache`
        if issubclass(kind, Mapping):
            return self._entries(value)
        return self._library_object(value)

    def _function(self, function: Any) -> Iterator[str]:
        if not is_users(function):
            yield self._part(vars(function).get("__wrapped__"))
            return
        code = function.__code__
        parameters = reversed(code.co_varnames[: code.co_argcount])
        held = dict(zip(parameters, reversed(function.__defaults__ or ()), strict=False))
        held |= function.__kwdefaults__ or {}
        held |= vars(function)
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with contextlib.suppress(ValueError):  # the variable has no value yet
                held[name] = cell.cell_contents
        yield from sorted(self._entries(held))
        yield self._code(code)

    def _users_object(self, value: Any) -> Iterator[str]:
        state: Any = object.__getstate__(value)  # a pair if the object has slots
        attributes: dict[str, object] = {}
        for each in state if isinstance(state, tuple) else [state]:
            attributes |= each or {}
        yield from sorted(self._attributes(value, attributes))
        for base in (dict, list, tuple, deque, set, frozenset, str):
            if isinstance(value, base):
                yield self._part(base(value))

    def _attributes(self, owner: object, attributes: dict[str, object]) -> Iterable[str]:  # noqa: ARG002
        return self._entries(attributes)

    def _entries(self, entries: Mapping[Any, object]) -> Iterable[str]:
        return [f"{self._part(key)}: {self._part(each)}" for key, each in entries.items()]

    def _code(self, code: CodeType) -> str:
        return self._part(code)

    def _library_object(self, value: Any) -> Iterable[str]:
        """What pickle would keep. Of a lock or a connection that is nothing."""
        try:
            cloudpickle.dumps(value)
            reducer = copyreg.dispatch_table.get(type(value))
            reduced = reducer(value) if reducer else value.__reduce_ex__(_PICKLE_PROTOCOL)
        except Exception:
            return []
        if isinstance(reduced, str):
            return [reduced]
        parts = [list(each) if isinstance(each, Iterator) else each for each in reduced[1:]]
        return map(self._part, parts)


class SettingsDigester(Digester):
    """Digests only a value's settings, which stay the same from one run of a program to the next.

    Attributes:
        state: By name, the digests of what may change by itself: the notes that the bot writes
            to, and what is inside a library's object, such as a generator. Empty notes are left
            out, since every cache starts so.
    """

    def __init__(self, names: Names) -> None:
        super().__init__({})
        self.state: defaultdict[str, list[str]] = defaultdict(list)
        self._names = names

    def _attributes(self, owner: object, attributes: dict[str, object]) -> Iterable[str]:
        """An attribute that the bot never reads is no setting, unless a library reads it."""
        read = {name: each for name, each in attributes.items() if name in self._names.attributes}
        if self._names.are_computed or has_library_base(type(owner)):
            for name in sorted(attributes.keys() - read.keys()):
                self._add_state(name, attributes[name])
        return self._entries(read)

    def _entries(self, entries: Mapping[Any, object]) -> Iterable[str]:
        settings = {}
        for key, each in entries.items():
            if isinstance(key, str) and key in self._names.notes:
                self._add_state(key, each)
            else:
                settings[key] = each
        return sorted(super()._entries(settings))

    def _code(self, code: CodeType) -> str:
        """Only a lambda or an inner function needs more than its name to be told from another."""
        return self._part(outline(code)) if "<" in code.co_qualname else ""

    def _library_object(self, value: Any) -> Iterable[str]:
        kind = type(value)
        if attrs.has(kind):  # a later release may add a field with a default
            given = attrs.asdict(value, recurse=False, filter=_is_not_default)
            return self._entries(given)
        parts = super()._library_object(value)
        if kind.__eq__ is not object.__eq__:  # it is a plain value, such as a date
            return parts
        self.state[kind.__name__].append(_hash(parts))
        return []

    def _add_state(self, name: str, value: object) -> None:
        is_empty = value is None or (isinstance(value, dict | list | set | deque) and not value)
        if not is_empty:
            self.state[name].append(self.digest(value))


def has_library_base(kind: type) -> bool:
    """Whether a library's base class may use the class's members, as PyTorch calls ``forward``."""
    bases = [base for base in kind.__mro__ if module_of(base) not in ("builtins", "abc", "typing")]
    return not all(map(is_users, bases))


def has_identity(value: object) -> bool:
    """Whether the value is data that is one object only where the program has made it so."""
    kind = type(value)
    is_code = issubclass(kind, FunctionType | type | ModuleType)
    return not (is_code or kind in _SCALARS or kind in (tuple, frozenset))


def _hash(parts: Iterable[str]) -> str:
    text = "\n".join(parts)
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:_DIGITS]


def _name(definition: Any) -> str:
    """A library may move a definition between its modules, so only its package counts."""
    module = module_of(definition)
    if isinstance(definition, ModuleType):
        return module
    source = module if is_users(definition) else module.partition(".")[0]
    return f"{source}:{definition.__qualname__}"


def _elements(array: Any) -> object:
    """The elements of an array, as a digest of their bytes where possible, which is much faster."""
    if hasattr(array, "tobytes") and hasattr(array, "dtype") and not array.dtype.hasobject:
        return [array.shape, str(array.dtype), hashlib.sha256(array.tobytes()).digest()]
    return array.tolist()


def _is_not_default(field: "attrs.Attribute[Any]", value: object) -> bool:
    return type(value) not in _SCALARS or value != field.default
