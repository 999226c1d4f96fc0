"""Write the shipped JSON Schema from the classes: python tests/codec/make_schema.py"""

import inspect
import json
import re
from collections.abc import Mapping
from pathlib import Path
from types import NoneType
from typing import Literal, get_args, get_origin

import attrs

import threex8 as tx
from threex8 import analysis, codec
from threex8._core.rules import LIMITS, MAX_BLOCKERS, MAX_PLAYERS, MIN_PLAYERS
from threex8._game.versions import JSON
from threex8.codec._documents import TAGS, class_of, first_version
from threex8.codec._fields import MAX_INTEGER, MAX_ITEMS, SEED_PATTERN, Drop

UNIONS = {"Action": tx.Action, "Event": tx.Event, "Phase": tx.Phase}
DESCRIPTIONS = {
    "Action": "A decision of a player. Its type tells which.",
    "Event": "Something that happened during an action. Its type tells what.",
    "Phase": "Which decision comes next. Its type tells which.",
    "RulesInForce": "The rules of a state or a view, with every setting.",
    "Integer": "An integer that JavaScript holds exactly.",
}
PARTS = [
    tx.Player,
    tx.PlayerView,
    tx.Row,
    tx.Blocker,
    tx.Half,
    Drop,
    analysis.TurnReview,
    analysis.ChoiceReview,
]
NARROWER = {
    "players": {"minItems": MIN_PLAYERS, "maxItems": MAX_PLAYERS},
    "blockers": {"maxItems": MAX_BLOCKERS},
    "forbids": {"minItems": 1},
}


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def plain(text):
    """A docstring's sentences on one line, without Sphinx's marks."""
    return " ".join(
        re.sub(r":\w+:`~?(?:threex8\.)?([^`]*)`", r"`\1`", text).replace("``", "`").split()
    )


def summary(cls):
    return plain(inspect.getdoc(cls).split("\n\n")[0])


def explained(cls):
    """What the docstring's section "Attributes:" says of each field."""
    section = inspect.getdoc(cls).partition("Attributes:\n")[2]
    return {
        name: plain(text)
        for name, text in re.findall(r"(?m)^    (\w+): (.*(?:\n {8}.*)*)", section)
    }


def of_type(kind):
    if kind in (bool, float, str):
        return {"type": {bool: "boolean", float: "number", str: "string"}[kind]}
    if get_origin(kind) is Literal:
        return {"type": "string", "enum": list(get_args(kind))}
    if get_origin(kind) is Mapping:
        return of_type(tuple[Drop, ...])
    if kind is int:
        return ref("Integer")
    if kind is tx.Rules:
        return ref("RulesInForce")
    for name, union in UNIONS.items():
        if kind == union:
            return ref(name)
    if get_origin(kind) is tuple:
        return {"type": "array", "items": of_type(get_args(kind)[0]), "maxItems": MAX_ITEMS}
    if NoneType in get_args(kind):
        return {"anyOf": [of_type(get_args(kind)[0]), {"type": "null"}]}
    return ref(kind.__name__)


def of_field(field):
    if field.name == "seed":
        return {"type": "string", "pattern": f"^({SEED_PATTERN})$"}
    if field.name in LIMITS:
        lowest, highest = LIMITS[field.name]
        return {"type": "integer", "minimum": lowest, "maximum": highest}
    return of_type(field.type) | NARROWER.get(field.name, {})


def of_class(cls, *, tagged=False, whole=False):
    properties, texts = {}, explained(cls)
    if whole:
        versions = list(range(first_version(cls), JSON.newest + 1))
        properties["version"] = {"type": "integer", "enum": versions}
    if tagged:
        properties["type"] = {"type": "string", "const": cls.__name__}
    for field in attrs.fields(cls):
        properties[field.name] = kind = of_field(field)
        # A description beside a reference makes TypeScript generators copy the class.
        if "$ref" not in kind or kind == ref("Integer"):
            kind["description"] = texts[field.name]
    return {
        "description": summary(cls),
        "type": "object",
        "properties": properties | ({"$schema": {"type": "string"}} if whole else {}),
        "required": [name for name in properties if name not in JSON.added_after(1)],
        "additionalProperties": False,
    }


def build():
    defs = {name: of_class(class_of(name), tagged=True, whole=True) for name in TAGS}
    defs["Rules"]["required"] = []  # a house-rules file names only what it changes
    defs |= {cls.__name__: of_class(cls, tagged=True) for cls in get_args(tx.Phase)}
    defs |= {cls.__name__: of_class(cls) for cls in PARTS}
    for name, union in UNIONS.items():
        defs[name] = {"oneOf": [ref(cls.__name__) for cls in get_args(union)]}
    defs["RulesInForce"] = of_class(tx.Rules)
    defs["Reason"] = {"description": summary(tx.Reason), "enum": [each.value for each in tx.Reason]}
    defs["Integer"] = {"type": "integer", "minimum": -MAX_INTEGER, "maximum": MAX_INTEGER}
    for name, description in DESCRIPTIONS.items():
        defs[name]["description"] = description
    others = [name for name in TAGS if not issubclass(class_of(name), tx.Action | tx.Event)]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"threex8 JSON, version {JSON.newest}",
        "description": "The shape only: a state, a view or rules must also fit together.",
        "oneOf": [ref(name) for name in ("Action", "Event", *others)],
        "$defs": defs,
    }


if __name__ == "__main__":
    path = Path(codec.__file__).with_name("schema.json")
    path.write_text(json.dumps(build(), indent=2) + "\n", encoding="ascii")
