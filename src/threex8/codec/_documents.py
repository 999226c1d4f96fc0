"""A JSON document: a value's fields with its version and type tag, and the text that holds it."""

import json
import re
from collections.abc import Mapping
from types import UnionType
from typing import Any, TypeAlias, Union, get_args, get_origin

from threex8._core.actions import Action
from threex8._core.invariants import validate
from threex8._core.reasons import Violation
from threex8._core.rules import STANDARD, Rules
from threex8._core.state import State
from threex8._core.views import View
from threex8._game.events import Event
from threex8._game.hidden import validate_view
from threex8._game.versions import JSON
from threex8._util.arguments import wrong_type
from threex8._util.errors import FormatError, WrongTypeError
from threex8._util.files import as_text
from threex8._util.text import quoted
from threex8.codec import _fields
from threex8.codec._fields import MAX_INTEGER

MAX_SIZE = 250_000
MAX_DEPTH = 32
_WIDTH = 120

# A string need not be closed, so that this never backtracks.
_STRING_OR_BRACKET = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?|[\[\]{}]', re.DOTALL)
_DEPTH_CHANGE = {"[": 1, "{": 1, "]": -1, "}": -1}
# What people write that JSON does not allow, as it appears where the parser stops.
_HINTS = {
    r",\s*[\]}]": "JSON allows no comma before a closing bracket",
    r",?\s*(//|/\*|#)": "JSON allows no comments",
    r",?\s*['‘’“”„]": 'JSON allows only straight double quotes (")',
    r",?\s*[\u00a0\u202f]": "JSON allows no no-break spaces",
    "```": "the backticks of a Markdown code block are no part of JSON",
    r",?\Z": "the text ends too early",
}


def parse(text: str | bytes | bytearray) -> object:
    """Dicts and lists. NaN and the infinities come out as floats, which no field accepts."""
    text = as_text(text, limit=MAX_SIZE)
    _check_depth(text)
    try:
        return json.loads(text, object_pairs_hook=_object, parse_int=_integer)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise FormatError(f"not JSON at {place}: {_explanation(error)}") from None


def pretty(data: Any, indent: str = "", lead: int = 0) -> str:
    """Indented JSON, in which a list of cards, and whatever fits the width, stays on one line."""
    flat, inner = json.dumps(data), indent + "  "
    if indent and (lead + len(flat) < _WIDTH or "{" not in flat):
        return flat
    if isinstance(data, list):
        lines = [inner + pretty(item, inner, len(inner)) for item in data]
    else:
        heads = [f"{inner}{json.dumps(name)}: " for name in data]
        pairs = zip(heads, data.values(), strict=True)
        lines = [head + pretty(item, inner, len(head)) for head, item in pairs]
    return "\n".join([flat[0], ",\n".join(lines), indent + flat[-1]])


def _check_depth(text: str) -> None:
    """Refuse deep nesting, on which Python's parser would hit the recursion limit."""
    depth = 0
    for token in _STRING_OR_BRACKET.findall(text):
        depth += _DEPTH_CHANGE.get(token, 0)
        if depth > MAX_DEPTH:
            raise FormatError(f"the JSON is past the nesting limit of {MAX_DEPTH} levels")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Refuse duplicate keys, since parsers disagree on which one counts."""
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise FormatError(f"field {quoted(name)} appears twice")
        fields[name] = value
    return fields


def _integer(digits: str) -> int:
    """Converting many digits is slow. Any number past the limit makes the field refuse it."""
    return int(digits) if len(digits) <= len(str(-MAX_INTEGER)) else MAX_INTEGER + 1


def _explanation(error: json.JSONDecodeError) -> str:
    # Python versions differ on whether they stop at a comma or after it.
    before = error.doc[: error.pos].rstrip(" \t\r\n")
    rest = "," * before.endswith(",") + error.doc[error.pos :]
    for pattern, hint in _HINTS.items():
        if re.match(pattern, rest):
            return hint
    return error.msg[0].lower() + re.sub(r"( starting)? at$", "", error.msg[1:])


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
