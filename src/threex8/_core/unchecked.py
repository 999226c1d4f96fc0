"""Making values from parts that are already checked."""

import linecache
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import attrs

_P = ParamSpec("_P")
_T = TypeVar("_T")

_CONSTRUCTOR = """
def construct({fields}):
    value = Thawed()
    {assignments}
    value.__class__ = Frozen
    return value
"""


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
    linecache.cache[file] = (
        len(source),
        None,
        source.splitlines(True),
        file,
    )  # for the proof to read
    exec(compile(source, file, "exec"), scope)
    construct: Callable[_P, _T] = scope["construct"]
    return construct
