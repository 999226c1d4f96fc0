"""Digests of the values that a bot holds. Unlike pickles, they are the same in every process."""

import contextlib
import copyreg
import functools
import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from pathlib import PurePath
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from threex8.arena._code import is_users, module_of

SCALARS = frozenset({type(None), bool, int, float, complex, str, bytes})
_DEFINITIONS = (FunctionType, type, ModuleType)
_PICKLE_PROTOCOL = 4
_DIGITS = 16


class Digester:
    """Digests a value with all that it holds.

    Attributes:
        definitions: The functions, classes and modules that were met. Their variables are not part
            of a digest.
    """

    def __init__(self, variables_by_id: Mapping[int, str]) -> None:
        """``variables_by_id`` maps the id of a variable's value to the variable's name.

        That name becomes part of the value's digest, since a bot may tell two equal objects apart
        with ``is``.
        """
        self.definitions: list[Any] = []
        self._variables_by_id = variables_by_id
        # Each value is kept with its digest, so that no other one can get its id.
        self._known: dict[int, tuple[object, str]] = {}

    def digest(self, value: object) -> str:
        """A short text that stands for the value, without revealing it."""
        return _hash([self._part(value)])

    def _part(self, value: object) -> str:
        """The text for a value within a digest: a scalar itself, or the hash of what it holds."""
        if type(value) in SCALARS:
            return hex(value) if type(value) is int else repr(value)  # `repr` refuses huge integers
        key = id(value)
        if key not in self._known:
            self._known[key] = (value, "itself")  # for a value that contains itself
            variable = self._variables_by_id.get(key, "")
            try:
                digest = _hash([variable, *self._parts(value)])
            except Exception:  # it is nested too deeply, say
                digest = unique_digest()
            self._known[key] = (value, digest)
        return self._known[key][1]

    def _parts(self, value: Any) -> Iterable[str]:
        """The texts for the type and the contents of a value that is no scalar."""
        kind = type(value)
        if issubclass(kind, _DEFINITIONS):
            self.definitions.append(value)
            held = self._function(value) if kind is FunctionType else []
            return [_name(value), *held]
        if kind in (list, tuple):
            return [kind.__name__, *map(self._part, value)]
        if kind in (set, frozenset):
            return [kind.__name__, *sorted(map(self._part, value))]
        if kind is dict:
            return ["dict", *self._entries(value)]
        if (contents := _plain_contents(value)) is not None:
            return [self._part(contents)]
        return [self._part(kind), *self._object(value)]

    def _entries(self, entries: Mapping[Any, object]) -> Iterable[str]:
        return [f"{self._part(key)}: {self._part(each)}" for key, each in entries.items()]

    def _function(self, function: FunctionType) -> Iterable[str]:
        if not is_users(function):  # a library's code and defaults change with its version
            inner = getattr(function, "__wrapped__", _captured(function))
            return [self._part(inner)]
        held = [function.__defaults__, function.__kwdefaults__, vars(function), _captured(function)]
        return [self._part(held), self._code(function.__code__)]

    def _code(self, code: CodeType) -> str:
        return self._part(code)

    def _object(self, value: object) -> Iterable[str]:
        """What pickle would keep of an object."""
        reducer = copyreg.dispatch_table.get(type(value))
        try:
            reduced = reducer(value) if reducer else value.__reduce_ex__(_PICKLE_PROTOCOL)
        except Exception:
            return self._unpicklable(value)
        if isinstance(reduced, str):  # the name of a global
            return [reduced]
        parts = [list(each) if isinstance(each, Iterator) else each for each in reduced[1:]]
        return map(self._part, parts)

    def _unpicklable(self, value: object) -> Iterable[str]:
        """Each process has its own lock or connection, so only the type is compared."""
        return []


def unique_digest() -> str:
    """The digest for a value that cannot be compared. It equals no other."""
    return os.urandom(_DIGITS // 2).hex()


def has_identity(value: object) -> bool:
    """Whether the value is an object that a bot may compare with ``is``.

    Python itself may share equal scalars and tuples, and a definition is known by its name.
    """
    kind = type(value)
    return not (issubclass(kind, _DEFINITIONS) or kind in SCALARS or kind in (tuple, frozenset))


def _plain_contents(value: Any) -> object:
    """What to digest in place of a value whose pickle is missing or differs from run to run.

    For any other value, this returns None.
    """
    kind = type(value)
    if kind is CodeType:
        return [value.co_code, value.co_names, value.co_consts]
    if kind is MethodType:
        return [value.__func__, value.__self__]
    if kind in (functools.partial, functools.partialmethod):
        return [value.func, value.args, value.keywords]
    if kind is functools.cached_property:
        return [value.func]
    if kind is property:
        return [value.fget]
    if issubclass(kind, Enum):
        return [kind, value.name, value.value]
    if is_users(value):
        return None
    if issubclass(kind, PurePath):
        return str(value)
    if issubclass(kind, Mapping) and not issubclass(kind, dict):
        return dict(value)
    if hasattr(kind, "tolist"):  # an array or a tensor
        return [_elements(value)]
    return getattr(value, "__wrapped__", None)  # `functools.cache` and `classmethod` have one


def _elements(array: Any) -> object:
    """The elements of an array, as a digest of their bytes where possible, which is much faster."""
    if hasattr(array, "tobytes") and hasattr(array, "dtype") and not array.dtype.hasobject:
        return [array.shape, str(array.dtype), hashlib.sha256(array.tobytes()).digest()]
    return array.tolist()


def _captured(function: FunctionType) -> dict[str, object]:
    """The variables of a closure."""
    captured = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # the variable has no value yet
            captured[name] = cell.cell_contents
    return captured


def _name(definition: Any) -> str:
    """A definition's full name. A library may move it between modules, so its package counts."""
    module = module_of(definition)
    if isinstance(definition, ModuleType):
        return module
    source = module if is_users(definition) else module.partition(".")[0]
    return f"{source}:{definition.__qualname__}"


def _hash(parts: Iterable[str]) -> str:
    text = "\n".join(parts)
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:_DIGITS]
