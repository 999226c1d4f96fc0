"""A JSON document: a value's fields, with its version and its type tag."""

from collections.abc import Mapping
from types import UnionType
from typing import Any, TypeAlias, Union, get_args, get_origin

from threex8._checks.arguments import wrong_type
from threex8._checks.errors import FormatError, WrongTypeError
from threex8._core.actions import Action
from threex8._core.invariants import validate
from threex8._core.reasons import Violation
from threex8._core.rules import STANDARD, Rules
from threex8._core.state import State
from threex8._formats.versions import JSON
from threex8._frontend.determinizing import validate_view
from threex8._frontend.events import Event
from threex8._frontend.views import View
from threex8.codec import _fields

Value: TypeAlias = State | View | Action | Event | Violation | Rules
_CLASSES = {cls.__name__: cls for cls in get_args(Value)}
_KINDS = "a State, View, Action, Event, Violation or Rules"


def classes_of(kind: object) -> Mapping[str, type]:
    """The classes that a caller accepts, by their tags."""
    if kind is None:
        return _CLASSES
    classes = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
    if not all(cls in _CLASSES.values() for cls in classes):
        raise WrongTypeError(f"kind must be the class of {_KINDS}, or a union of such classes")
    return {cls.__name__: cls for cls in classes}


def write(value: Value) -> dict[str, Any]:
    """A value as dicts and lists, in the oldest version that holds it."""
    for tag, cls in _CLASSES.items():
        if isinstance(value, cls):
            fields, rules = _fields.unstructure(value, cls), getattr(value, "rules", value)
            version = 1
            if isinstance(rules, Rules):
                version = JSON.needed_for(rules)
                for name in JSON.added_after(version):
                    del fields.get("rules", fields)[name]
            return {"version": version, "type": tag, **fields}
    raise wrong_type("value", _KINDS, value)


def read(data: object, accepted: Mapping[str, type]) -> Any:
    """The valid value that dicts and lists stand for."""
    fields = dict(_fields.expect(data, dict))
    _fields.structure(fields.pop("$schema", ""), str, "$schema")  # editors add it to a file
    if list(accepted.values()) == [Rules]:
        fields = {"version": 1, "type": "Rules", **fields}
    # The version comes first, since a newer one may have other types and fields.
    if "version" not in fields:
        raise FormatError(f'missing field "version", which is {JSON.newest} for this format')
    version = _fields.structure(fields.pop("version"), int, "version")
    JSON.check(version)
    cls = _fields.take_type(fields, accepted)
    value: object = _fields.structure(_upgraded(fields, cls, version), cls)
    if isinstance(value, State):
        validate(value)
    elif isinstance(value, View):
        validate_view(value)
    return value


def _upgraded(fields: dict[str, Any], cls: type, version: int) -> dict[str, Any]:
    """The fields of an older version as the newest version has them."""
    if cls is Rules:  # people write these, and name only what they change
        return _fields.unstructure(STANDARD, Rules) | fields
    if isinstance(fields.get("rules"), dict):
        return fields | {"rules": JSON.added_after(version) | fields["rules"]}
    return fields
