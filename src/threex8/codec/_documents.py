"""A JSON document: a value's fields, with its version and type tag."""

from collections.abc import Callable, Collection
from types import UnionType
from typing import Any, TypeAlias, Union, get_args, get_origin

from threex8._core.actions import Action
from threex8._core.invariants import validate
from threex8._core.reasons import Violation
from threex8._core.rules import STANDARD, Rules
from threex8._core.state import State
from threex8._core.views import View
from threex8._game.dragging import Hints
from threex8._game.events import Event
from threex8._game.hidden import validate_view
from threex8._game.places import Move, Place
from threex8._game.turns import Outcome, Turn
from threex8._game.versions import JSON
from threex8._util.arguments import wrong_type
from threex8._util.errors import FormatError, WrongTypeError
from threex8.codec import _analysis, _fields

_SinceVersion1: TypeAlias = State | View | Action | Event | Violation | Rules
_OfTheGame: TypeAlias = _SinceVersion1 | Outcome | Turn | Hints | Move | Place
Value: TypeAlias = Union[_OfTheGame, "_analysis.Advice", "_analysis.Review"]

# A value's tag, which JSON has in the field "type", is the name of its class.
_GAME_CLASSES = {cls.__name__: cls for cls in get_args(_OfTheGame)}
TAGS = (*_GAME_CLASSES, "Advice", "Review")
_KINDS = (
    "a State, View, Action, Event, Violation, Rules, Outcome, Turn, Hints, Move, Place, Advice "
    "or Review"
)


def first_version(cls: type) -> int:
    """The version that added a class."""
    return 1 if issubclass(cls, _SinceVersion1) else 2


def class_of(tag: str) -> type:
    """The class that one of the `TAGS` names."""
    cls: type = _GAME_CLASSES.get(tag) or getattr(_analysis, tag)
    return cls


def _has_tag(cls: object) -> bool:
    """Whether it is one of the classes that the `TAGS` name."""
    return isinstance(cls, type) and cls.__name__ in TAGS and class_of(cls.__name__) is cls


def _tagged_class_of(value: object) -> type | None:
    """The class that a value is written as, or None if it is no `Value`."""
    return next(filter(_has_tag, type(value).__mro__), None)


def tags_of(kind: object) -> tuple[str, ...]:
    """The tags of a class or a union that a caller accepts. None accepts all."""
    if kind is None:
        return TAGS
    classes: tuple[Any, ...] = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
    if not all(map(_has_tag, classes)):
        raise WrongTypeError(f"kind must be the class of {_KINDS}, or a union of such classes")
    return tuple(cls.__name__ for cls in classes)


def write(value: object) -> dict[str, Any]:
    """A value as dicts and lists, in the oldest version that holds it."""
    cls = _tagged_class_of(value)
    if cls is None:
        raise wrong_type("value", _KINDS, value)
    fields = _fields.write_fields(value, cls)
    version = first_version(cls)
    rules = getattr(value, "rules", value)
    if isinstance(rules, Rules):  # the value has rules, or is rules
        version = JSON.needed_for(rules)
        settings = fields.get("rules", fields)
        for name in JSON.added_after(version):
            del settings[name]
    return {"version": version, "type": cls.__name__, **fields}


def write_field(value: object) -> dict[str, Any]:
    """Like `write`, for the field of a pydantic model. That may also be a part, such as a row."""
    return write(value) if _tagged_class_of(value) else _fields.write_part(value)


def read_field(data: object, cls: type) -> Any:
    """The reverse of `write_field`. The version may be left out."""
    if _has_tag(cls):
        return read(data, tags_of(cls), needs_version=False)
    return _fields.read_part(data, cls)


def read(data: object, accepted: Collection[str], *, needs_version: bool = True) -> Any:
    """The valid value that dicts and lists stand for."""
    fields = _fields.expect(data, dict)
    if list(accepted) == ["Rules"]:
        fields = {"version": 1, "type": "Rules", **fields}
    if needs_version and "version" not in fields:
        raise FormatError('missing field "version", which is 1 for an action')
    with _fields.naming_the_field():
        value = _read_value(fields, accepted)
    if isinstance(value, State):
        validate(value)
    elif isinstance(value, View):
        validate_view(value)
    elif value.type == "Review":
        _analysis.validate_review(value)
    return value


def _read_value(data: object, accepted: Collection[str]) -> Any:
    """A value with no version is of the version that added its class."""
    fields = dict(_fields.expect(data, dict))
    _fields.read_as(fields.pop("$schema", ""), str, "$schema")  # editors add it to a file
    version = None
    if "version" in fields:  # it comes first, since a newer one may have other types and fields
        version = _fields.read_as(fields.pop("version"), int, "version")
        JSON.check(version)
    cls = class_of(_fields.take_tag(fields, accepted))
    if version is not None and version < first_version(cls):
        raise FormatError(f"version {version} has no {cls.__name__}")
    return _fields.read_fields(_upgraded(fields, cls, version or first_version(cls)), cls)


def _upgraded(fields: dict[str, Any], cls: type, version: int) -> dict[str, Any]:
    """The fields of an older version as the newest version has them."""
    if cls is Rules:  # people write these, and name only what they change
        return _fields.write_fields(STANDARD, Rules) | fields
    if isinstance(fields.get("rules"), dict):
        return fields | {"rules": JSON.added_after(version) | fields["rules"]}
    return fields


def _keeps_its_tag(kind: Any) -> bool:
    """Whether such a field keeps its version and type, so that a client can send it back."""
    is_advice = _has_tag(kind) and kind.__name__ == "Advice"
    return is_advice or kind in (Action, Event, Place)


def _tagged_field_reader(kind: object) -> Callable[[object, Any], object]:
    """What reads a field that keeps its version and type."""
    accepted = tags_of(kind)
    return lambda data, _: _read_value(data, accepted)


_fields.register(_keeps_its_tag, _tagged_field_reader, write)
