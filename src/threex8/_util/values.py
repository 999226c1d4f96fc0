"""Immutable values: a read-only dict, the constants of code, and a fast way to make instances."""

import dis
import linecache
from collections.abc import Callable
from types import CodeType
from typing import Any, NoReturn, ParamSpec, TypeVar

import attrs

_P = ParamSpec("_P")
_T = TypeVar("_T")
_K = TypeVar("_K")

_CONSTRUCTOR = """
def construct({fields}):
    value = Thawed()
    {assignments}
    value.__class__ = Frozen
    return value
"""


class FrozenDict(dict[_K, _T]):
    """A dict that cannot be changed. Unlike a `MappingProxyType`, it can be copied and pickled."""

    def _refuse(self, *args: object, **keywords: object) -> NoReturn:
        raise TypeError("this mapping is read-only")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)


def constants_of(code: CodeType) -> tuple[object, ...]:
    """The constants of some code. Python 3.14 keeps the small integers in the instructions."""
    small = [each.arg for each in dis.get_instructions(code) if each.opname == "LOAD_SMALL_INT"]
    return (*code.co_consts, *small)


def unchecked(frozen: Callable[_P, _T]) -> Callable[_P, _T]:
    """A constructor for a frozen attrs class that skips its conversions.

    Converting every card of every pile would take far longer than the rules do. This fills a
    mutable subclass that adds no slots, and then turns the object into the frozen class. Like the
    constructors of attrs, it is generated, since a loop over the fields is several times slower.
    """
    cls: Any = frozen
    plain = {name: getattr(object, name) for name in ("__init__", "__setattr__", "__delattr__")}
    scope: dict[str, Any] = {
        "Frozen": cls,
        "Thawed": type("Thawed", (cls,), {"__slots__": (), **plain}),
    }
    fields = attrs.fields_dict(cls)
    assignments = "; ".join(f"value.{field} = {field}" for field in fields)
    source = _CONSTRUCTOR.format(fields=", ".join(fields), assignments=assignments)
    file = f"<threex8 unchecked {cls.__name__}>"
    linecache.cache[file] = len(source), None, source.splitlines(True), file  # the proof reads it
    exec(compile(source, file, "exec"), scope)
    construct: Callable[_P, _T] = scope["construct"]
    return construct
