"""Checks and conversions for what callers pass in."""

import operator
from collections.abc import Callable, Iterable, Mapping
from types import UnionType
from typing import Any, SupportsIndex, TypeVar, get_args

import attrs

from threex8._util.errors import InvalidValueError, WrongTypeError

_T = TypeVar("_T")

# Far above any seed, and far below the size at which Python refuses to print an integer.
_MAX_BITS = 1024


def wrong_type(name: str, expected: str, value: object) -> WrongTypeError:
    """The error names the value's type only, since the value might hold hidden cards."""
    return WrongTypeError(f"{name} must be {expected}, not {type_name(value)}")


def type_name(value: object) -> str:
    """The value's class, with its module if it could pass for another, as ``numpy.bool`` does."""
    kind = type(value)
    module = str(kind.__module__).partition("._")[0]
    return kind.__name__ if module in ("builtins", "threex8") else f"{module}.{kind.__name__}"


def require(value: object, kind: type | UnionType, name: str) -> None:
    """Refuse a value that is not of the given class or union."""
    if not isinstance(value, kind):
        names = [option.__name__ for option in get_args(kind) or [kind]]  # type: ignore[union-attr]
        raise wrong_type(name, " or ".join(names).replace("NoneType", "None"), value)


def integer(value: SupportsIndex, name: str = "a card, seat, slot or count") -> int:
    """Anything with ``__index__``, other than a bool, as a plain ``int``."""
    if isinstance(value, bool):
        raise wrong_type(name, "an integer", value)
    try:
        number = int(operator.index(value))
    except TypeError:
        raise wrong_type(name, "an integer", value) from None
    if number.bit_length() > _MAX_BITS:
        raise InvalidValueError(f"{name} has more than {_MAX_BITS} bits")
    return number


def integer_in(value: SupportsIndex, lowest: int, highest: int, name: str) -> int:
    """An integer within limits, both included."""
    number = integer(value, name)
    if not lowest <= number <= highest:
        raise InvalidValueError(f"{name} must be from {lowest} to {highest}, not {number}")
    return number


def optional_integer(value: SupportsIndex | None) -> int | None:
    """An integer, or None."""
    return None if value is None else integer(value)


def items(values: Iterable[_T], name: str) -> tuple[_T, ...]:
    """The items of a collection. Text and mappings can be iterated, but are never meant."""
    if isinstance(values, str | bytes | bytearray | Mapping):
        raise wrong_type(name, "a sequence", values)
    try:
        iterator = iter(values)
    except TypeError:
        raise wrong_type(name, "a sequence", values) from None
    return tuple(iterator)


def instances(values: Iterable[_T], kind: type | UnionType, name: str) -> tuple[_T, ...]:
    """The items of a collection, which must all be of one class or union."""
    result = items(values, name)
    for value in result:
        require(value, kind, f"each of {name}")
    return result


def cards_in_order(cards: Iterable[SupportsIndex]) -> tuple[int, ...]:
    """Cards as a tuple of plain integers."""
    return tuple([integer(card, "a card") for card in items(cards, "cards")])


def sorted_cards(cards: Iterable[SupportsIndex]) -> tuple[int, ...]:
    """Cards whose order means nothing, ascending."""
    return tuple(sorted(cards_in_order(cards)))


def instance_of(kind: type | UnionType) -> Callable[[Any, "attrs.Attribute[Any]", Any], None]:
    """An attrs validator that raises the library's own error."""
    return lambda _, field, value: require(value, kind, field.name)
