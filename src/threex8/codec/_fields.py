"""The cattrs converter, made strict: every field is there, no other is, and nothing is coerced."""

import contextlib
import functools
import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, Literal, TypeVar, get_args, get_origin

import attrs
import cattrs
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

from threex8._core.actions import Action
from threex8._core.deal import MAX_SEED, SEED_BITS
from threex8._core.reasons import Reason
from threex8._core.state import Phase, State
from threex8._game.places import Place
from threex8._util.arguments import integer, items, require, type_name
from threex8._util.errors import FormatError, InvalidValueError
from threex8._util.text import quoted, suggestion

MAX_INTEGER = 2**53 - 1  # JavaScript's Number.MAX_SAFE_INTEGER
MAX_ITEMS = 1000
SEED_PATTERN = f"0|[1-9][0-9]{{0,{len(str(MAX_SEED)) - 1}}}"

_T = TypeVar("_T")
_JSON_TYPES = {
    dict: "an object",
    list: "an array",
    str: "a string",
    int: "an integer",
    float: "a number with a fraction or an exponent",
    bool: "true or false",
    type(None): "null",
}
_LONE_SURROGATE = re.compile(r"[\ud800-\udfff]")
_PHASES = {cls.__name__: cls for cls in get_args(Phase)}
_REASONS = {reason.value: reason for reason in Reason}


class _ItemError(Exception):
    """The index of an invalid item in an array, and that item's error."""


@attrs.frozen
class Drop:
    """A place, and the action that dropping the picked cards there asks for.

    Attributes:
        place: The place.
        action: The action.
    """

    place: Place
    action: Action


def write_fields(value: object, cls: type) -> dict[str, Any]:
    """A value's fields as JSON types."""
    return _class_writer(cls)(value)


def read_fields(fields: dict[str, Any], cls: type) -> object:
    """The value that has these fields. Call it under `naming_the_field`."""
    return _class_reader(cls)(fields, cls)


def write_part(value: object) -> dict[str, Any]:
    """A row, a phase or the like, as it stands inside another value."""
    return _write_phase(value) if isinstance(value, Phase) else write_fields(value, type(value))


def read_part(data: object, cls: type) -> object:
    """The reverse of `write_part`."""
    fields = dict(expect(data, dict))
    if issubclass(cls, Phase):
        take_tag(fields, [cls.__name__])
    with naming_the_field():
        return read_fields(fields, cls)


def read_as(data: object, cls: type[_T], name: str) -> _T:
    """One field that belongs to no class."""
    with naming_the_field(name):
        return _converter.structure(data, cls)


def register(
    applies: Callable[[Any], bool],
    reader_for: Callable[[Any], Callable[[object, Any], object]],
    write: Callable[[Any], object],
) -> None:
    """Say how some classes or unions are read and written as fields of another value."""
    _converter.register_structure_hook_factory(applies, reader_for)
    _converter.register_unstructure_hook_func(applies, write)


@contextlib.contextmanager
def naming_the_field(path: str = "") -> Iterator[None]:
    """Turn cattrs's nested errors into one, which gives the path to the first fault."""
    try:
        yield
    except (cattrs.ClassValidationError, _ItemError, InvalidValueError) as error:
        fault: BaseException = error
        while isinstance(fault, _ItemError | cattrs.ClassValidationError):
            if isinstance(fault, _ItemError):
                index, fault = fault.args
                path += f"[{index}]"
            else:
                fault = fault.exceptions[0]
                for note in getattr(fault, "__notes__", ()):
                    if isinstance(note, cattrs.AttributeValidationNote):
                        path += f".{note.name}"
        raise FormatError(f"{path.lstrip('.')}: {fault}" if path else str(fault)) from None


def expect(data: object, cls: type[_T]) -> _T:
    """Data of one JSON type. The error does not show it, since it might be a secret."""
    if not isinstance(data, cls) or (cls is int and isinstance(data, bool)):
        raise FormatError(f"expected {_JSON_TYPES[cls]}, found {_type_of(data)}")
    return data


def take_tag(fields: dict[str, Any], accepted: Collection[str]) -> str:
    """Remove the tag from an object's fields, and return it if it is an accepted one."""
    if "type" not in fields:
        raise FormatError('missing field "type"')
    tag = fields.pop("type")
    if not isinstance(tag, str) or tag not in accepted:
        found = quoted(tag) if isinstance(tag, str) else _type_of(tag)
        hint = suggestion(tag, accepted) if isinstance(tag, str) else ""
        raise FormatError(f'"type" is {found}, but must be {_one_of(list(accepted))}{hint}')
    return tag


def _type_of(data: object) -> str:
    if isinstance(data, float) and not math.isfinite(data):
        return "NaN or an infinity"
    return _JSON_TYPES.get(type(data), f"a Python {type_name(data)}")


def _one_of(names: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _read_integer(data: object, _: object) -> int:
    number = int(expect(data, int))
    if abs(number) > MAX_INTEGER:
        raise FormatError("the integer is beyond 2**53 - 1")
    return number


def _write_integer(value: int) -> int:
    number = integer(value)
    if abs(number) > MAX_INTEGER:
        raise InvalidValueError("an integer beyond 2**53 - 1 cannot be saved as JSON")
    return number


def _read_number(data: object, _: object) -> float:
    """JavaScript writes 1.0 as 1, so an integer will do."""
    if isinstance(data, bool) or not isinstance(data, int | float) or not abs(data) <= MAX_INTEGER:
        raise FormatError(f"expected a number up to 2**53 - 1, found {_type_of(data)}")
    return float(data)


def _write_number(value: float) -> float:
    if not math.isfinite(value):
        raise InvalidValueError("NaN or an infinity cannot be saved as JSON")
    return float(value)


def _read_text(data: object, _: object) -> str:
    text = expect(data, str)
    if _LONE_SURROGATE.search(text):
        raise FormatError("the string holds a lone surrogate, which is no character")
    return text


def _write_text(text: str) -> str:
    if _LONE_SURROGATE.search(text):
        raise InvalidValueError("text with a lone surrogate cannot be saved as JSON")
    return text


def _read_word(data: object, words: Any) -> str:
    word = expect(data, str)
    if word not in get_args(words):
        raise FormatError(f"expected {_one_of(list(get_args(words)))}, found {quoted(word)}")
    return word


def _read_drops(data: object, _: object) -> Mapping[Place, Action]:
    drops = _converter.structure(data, tuple[Drop, ...])
    actions = {drop.place: drop.action for drop in drops}
    if len(actions) < len(drops):
        raise FormatError("a place appears twice")
    return actions


def _write_drops(actions: Mapping[Place, Action]) -> list[dict[str, Any]]:
    return [write_fields(Drop(*item), Drop) for item in actions.items()]


def _is_literal(cls: Any) -> bool:
    return get_origin(cls) is Literal


def _is_mapping(cls: object) -> bool:
    return get_origin(cls) is Mapping


def _read_seed(data: object, _: object) -> int:
    digits = expect(data, str)
    if not re.fullmatch(SEED_PATTERN, digits) or int(digits) > MAX_SEED:
        raise FormatError(f"expected the decimal digits of a number below 2**{SEED_BITS}")
    return int(digits)


def _read_reason(data: object, _: object) -> Reason:
    name = expect(data, str)
    if name not in _REASONS:
        raise FormatError(f"unknown reason {quoted(name)}{suggestion(name, _REASONS)}")
    return _REASONS[name]


def _write_reason(reason: Reason) -> str:
    require(reason, Reason, "reason")
    return reason.value


def _read_phase(data: object, _: object) -> Any:
    fields = dict(expect(data, dict))
    return _converter.structure(fields, _PHASES[take_tag(fields, _PHASES)])


def _write_phase(phase: Phase) -> dict[str, Any]:
    return {"type": type(phase).__name__, **write_fields(phase, type(phase))}


def _is_tuple(cls: object) -> bool:
    return get_origin(cls) is tuple


def _tuple_reader(cls: Any) -> Callable[[object, Any], tuple[Any, ...]]:
    """Unlike cattrs's own, it stops at the first fault: collecting thousands takes seconds."""
    item_class = get_args(cls)[0]
    read_item = _converter.get_structure_hook(item_class)

    def read(data: object, _: object) -> tuple[Any, ...]:
        array = expect(data, list)
        if len(array) > MAX_ITEMS:
            raise FormatError(f"the array is past the limit of {MAX_ITEMS:,} items")
        values = []
        try:
            for item in array:
                values.append(read_item(item, item_class))
        except (cattrs.ClassValidationError, _ItemError, InvalidValueError) as error:
            raise _ItemError(len(values), error) from None
        return tuple(values)

    return read


def _tuple_writer(cls: Any) -> Callable[[Any], list[Any]]:
    write_item = _converter.get_unstructure_hook(get_args(cls)[0])

    def write(values: Any) -> list[Any]:
        values = items(values, "an array")
        if len(values) > MAX_ITEMS:
            raise InvalidValueError(f"more than {MAX_ITEMS:,} items cannot be saved as JSON")
        return list(map(write_item, values))

    return write


@functools.cache
def _class_reader(cls: Any) -> Callable[[object, Any], Any]:
    special: dict[str, Any] = {"seed": override(struct_hook=_read_seed)} if cls is State else {}
    read_all = make_dict_structure_fn(cls, _converter, **special)
    names = attrs.fields_dict(cls)

    def read(data: object, _: object) -> Any:
        fields = expect(data, dict)
        for name in fields:
            if not isinstance(name, str):
                raise FormatError(f"a field's name must be a string, not {_type_of(name)}")
            if name not in names:
                raise FormatError(f"unknown field {quoted(name)}{suggestion(name, names)}")
        for name in names:
            if name not in fields:
                raise FormatError(f'missing field "{name}"')
        return read_all(fields, cls)

    return read


@functools.cache
def _class_writer(cls: Any) -> Callable[[Any], dict[str, Any]]:
    special: dict[str, Any] = {"seed": override(unstruct_hook=str)} if cls is State else {}
    return make_dict_unstructure_fn(cls, _converter, **special)


_converter = cattrs.Converter(detailed_validation=True)
_converter.register_structure_hook(int, _read_integer)
_converter.register_structure_hook(float, _read_number)
_converter.register_structure_hook(bool, expect)
_converter.register_structure_hook(str, _read_text)
_converter.register_structure_hook(Reason, _read_reason)
_converter.register_structure_hook(Phase, _read_phase)
_converter.register_structure_hook_func(_is_literal, _read_word)
_converter.register_structure_hook_func(_is_mapping, _read_drops)
_converter.register_structure_hook_factory(_is_tuple, _tuple_reader)
_converter.register_structure_hook_factory(attrs.has, _class_reader)
_converter.register_unstructure_hook(int, _write_integer)
_converter.register_unstructure_hook(float, _write_number)
_converter.register_unstructure_hook(bool, bool)  # or it would count as an int
_converter.register_unstructure_hook(str, _write_text)
_converter.register_unstructure_hook(Reason, _write_reason)
_converter.register_unstructure_hook(Phase, _write_phase)
_converter.register_unstructure_hook_func(_is_mapping, _write_drops)
_converter.register_unstructure_hook_factory(_is_tuple, _tuple_writer)
_converter.register_unstructure_hook_factory(attrs.has, _class_writer)
