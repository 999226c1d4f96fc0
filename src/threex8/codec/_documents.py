"""A JSON document: a value's fields, with its version and type tag."""

import functools
from collections.abc import Mapping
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
from threex8.analysis import Advice, Review
from threex8.analysis._review import validate_review
from threex8.codec import _fields

_SinceVersion1: TypeAlias = State | View | Action | Event | Violation | Rules
_SinceVersion2: TypeAlias = Outcome | Turn | Hints | Move | Place | Advice | Review
Value: TypeAlias = _SinceVersion1 | _SinceVersion2
CLASSES = {cls.__name__: cls for cls in get_args(Value)}
_KINDS = (
    "a State, View, Action, Event, Violation, Rules, Outcome, Turn, Hints, Move, Place, Advice "
    "or Review"
)


def first_version(cls: type) -> int:
    """The version that added a class."""
    return 1 if issubclass(cls, _SinceVersion1) else 2


def classes_of(kind: object) -> Mapping[str, type]:
    """The classes that a caller accepts, by their tags."""
    if kind is None:
        return CLASSES
    classes = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
    if not all(cls in CLASSES.values() for cls in classes):
        raise WrongTypeError(f"kind must be the class of {_KINDS}, or a union of such classes")
    return {cls.__name__: cls for cls in classes}


def write(value: object) -> dict[str, Any]:
    """A value as dicts and lists, in the oldest version that holds it."""
    for tag, cls in CLASSES.items():
        if isinstance(value, cls):
            fields, rules = _fields.write_fields(value, cls), getattr(value, "rules", value)
            version = first_version(cls)
            if isinstance(rules, Rules):
                version = JSON.needed_for(rules)
                for name in JSON.added_after(version):
                    del fields.get("rules", fields)[name]
            return {"version": version, "type": tag, **fields}
    raise wrong_type("value", _KINDS, value)


def write_field(value: object) -> dict[str, Any]:
    """Like `write`, for the field of a pydantic model. That may also be a part, such as a row."""
    return write(value) if isinstance(value, Value) else _fields.write_part(value)


def read_field(data: object, cls: type) -> Any:
    """The reverse of `write_field`. The version may be left out."""
    if issubclass(cls, Value):
        return read(data, classes_of(cls), needs_version=False)
    return _fields.read_part(data, cls)


def read(data: object, accepted: Mapping[str, type], *, needs_version: bool = True) -> Any:
    """The valid value that dicts and lists stand for."""
    fields = _fields.expect(data, dict)
    if list(accepted.values()) == [Rules]:
        fields = {"version": 1, "type": "Rules", **fields}
    if needs_version and "version" not in fields:
        raise FormatError('missing field "version", which is 1 for an action')
    with _fields.naming_the_field():
        value = _read_value(fields, accepted)
    if isinstance(value, State):
        validate(value)
    elif isinstance(value, View):
        validate_view(value)
    elif isinstance(value, Review):
        validate_review(value)
    return value


def _read_value(data: object, accepted: Mapping[str, type]) -> object:
    """A value with no version is of the version that added its class."""
    fields = dict(_fields.expect(data, dict))
    _fields.read_as(fields.pop("$schema", ""), str, "$schema")  # editors add it to a file
    version = None
    if "version" in fields:  # it comes first, since a newer one may have other types and fields
        version = _fields.read_as(fields.pop("version"), int, "version")
        JSON.check(version)
    cls = _fields.take_type(fields, accepted)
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


# Inside another value these keep their version and type, so that a client can send them back.
for _kind in (Action, Event, Place, Advice):
    _fields.register(_kind, functools.partial(_read_value, accepted=classes_of(_kind)), write)
