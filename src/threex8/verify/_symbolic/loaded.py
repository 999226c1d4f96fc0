"""What the evaluator checks before it relies on a real class or constant.

These checks run none of the code that they look at. They read the dicts of classes.
"""

import collections.abc
import enum
import gc
import types
from typing import get_args

import attrs

from threex8.verify._symbolic.values import Cache, Record, Value

MISSING = object()  # what a class has for an attribute that it lacks

_USUAL: type = attrs.make_class("Usual", [], frozen=True)
_PLAIN_BASES = (object, BaseException, Exception, TypeError, ValueError)
# The special methods that Python would call for what the evaluator does with an instance.
# `==` has a check of its own.
_HOOKS = frozenset(
    [
        *("__new__", "__del__", "__class__", "__getattr__", "__getattribute__"),
        *("__bool__", "__len__", "__get__"),
    ]
)
_HOOKS_OF_ENUMS = (_HOOKS - {"__new__"}) | {"__eq__", "__ne__", "__hash__"}
_CODE = (types.FunctionType, types.BuiltinFunctionType, types.ModuleType, Cache)


class ChangeableError(Exception):
    """A real object could change between two calls, or has a meaning that is not known."""


def inherited(classes: tuple[type, ...], name: str) -> object:
    """The attribute of the first class that has it in its own dict, or else `MISSING`."""
    for each in classes:
        if name in vars(each):
            return vars(each)[name]
    return MISSING


def is_plain(kind: type) -> bool:
    """Whether making an instance, reading its attributes and testing its truth run no hidden code.

    Such an instance is always true.
    """
    own = [base for base in kind.__mro__ if base not in _PLAIN_BASES]
    return type(kind) is type and all(_HOOKS.isdisjoint(vars(base)) for base in own)


def is_slot(kind: type, name: str) -> bool:
    """Whether an attribute is a slot, and no second name for another slot."""
    found = inherited(kind.__mro__, name)
    return isinstance(found, types.MemberDescriptorType) and found.__name__ == name


def is_frozen(kind: type) -> bool:
    """Whether it is a frozen attrs class that keeps each field in a slot."""
    if not attrs.has(kind) or inherited(kind.__mro__, "__setattr__") is not _USUAL.__setattr__:
        return False
    return all(is_slot(kind, field.name) for field in attrs.fields(kind))


def is_thawed(subclass: type, kind: type) -> bool:
    """Whether a subclass adds nothing to a frozen class but that its fields can be set.

    The frozen class must hold nothing beside its fields, such as a cached hash. Only its own
    constructor would fill that in.
    """
    if not is_frozen(kind) or subclass.__bases__ != (kind,):
        return False
    can_be_set = inherited(subclass.__mro__, "__setattr__") is object.__setattr__
    slots = {name for each in subclass.__mro__ for name in vars(each) if is_slot(each, name)}
    has_dict = subclass.__dictoffset__ != 0
    adds_no_slot = vars(subclass).get("__slots__") == ()
    return can_be_set and adds_no_slot and not has_dict and slots == set(attrs.fields_dict(kind))


def by_attrs(kind: type, method: str) -> bool:
    """Whether attrs wrote this method, for this very class."""
    function = vars(kind).get(method)
    if not isinstance(function, types.FunctionType):
        return False
    is_generated = function.__code__.co_filename.startswith("<attrs generated")
    return is_generated and function.__qualname__ == f"{kind.__qualname__}.{method}"


def compares_fields(kind: type) -> bool:
    """Whether ``==`` and ``!=`` compare all of an attrs class's fields, and do nothing else."""
    if not attrs.has(kind) or not by_attrs(kind, "__eq__"):
        return False
    # Before version 25.2, attrs gives each class a `__ne__` of its own, all with the same code.
    unequal = inherited(kind.__mro__, "__ne__")
    is_of_attrs = getattr(unequal, "__code__", None) is getattr(_USUAL.__ne__, "__code__", MISSING)
    if unequal is not object.__ne__ and not is_of_attrs:
        return False
    return all(field.eq and field.eq_key is None for field in attrs.fields(kind))


def is_singleton(value: object) -> bool:
    """Whether it is None, a class or a member of a plain enum. Each equals only itself."""
    if isinstance(value, enum.Enum):
        kind = type(value)
        is_usual = type(kind) is enum.EnumType and kind.__bases__ == (enum.Enum,)
        return is_usual and _HOOKS_OF_ENUMS.isdisjoint(vars(kind))
    return value is None or type(value) in (type, enum.EnumType)


def is_key(value: object) -> bool:
    """Whether it is an integer, a string or a singleton. Python's own code compares those."""
    return type(value) in (int, bool, str) or is_singleton(value)


def as_value(real: object) -> Value:
    """The value that stands for an object which was there before the evaluation.

    Modules, classes and functions are taken not to change.

    :raises ChangeableError: unless the object is immutable, with all its parts.
    """
    if type(real) is tuple:
        return tuple([as_value(part) for part in real])
    kind: type = type(real)
    if is_frozen(kind) and is_plain(kind):
        names = attrs.fields_dict(kind)
        return Record(kind, {name: as_value(object.__getattribute__(real, name)) for name in names})
    if _stands_for_itself(real):
        return real  # type: ignore[return-value]
    raise ChangeableError


def _stands_for_itself(real: object) -> bool:
    """Whether it is a `Real` value."""
    if type(real) is frozenset:
        return all(map(is_key, real))
    if type(real) is types.MappingProxyType:
        return _is_sealed(real) and all(map(is_key, [*real.keys(), *real.values()]))
    if type(real) is types.UnionType:
        return all(map(_stands_for_itself, get_args(real)))
    return is_key(real) or real is collections.abc.Mapping or type(real) in (range, *_CODE)


def _is_sealed(proxy: object) -> bool:
    """A ``MappingProxyType`` is only a view. Nothing else may refer to the dict that it shows."""
    (shown,) = gc.get_referents(proxy)
    holders = [each for each in gc.get_referrers(shown) if not isinstance(each, types.FrameType)]
    return type(shown) is dict and all(holder is proxy for holder in holders)


def cached_function(cache: "Cache[object]") -> object:
    """What a ``functools`` cache calls, or `MISSING` if its ``__wrapped__`` is something else."""
    wrapped = vars(cache).get("__wrapped__")
    return wrapped if any(wrapped is each for each in gc.get_referents(cache)) else MISSING
