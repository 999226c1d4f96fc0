"""Write the shipped JSON Schema from the classes: python tests/formats/make_schema.py"""

import json
from pathlib import Path
from types import NoneType
from typing import get_args, get_origin

import attrs

import threex8 as tx
from threex8 import codec
from threex8._core.rules import LIMITS, MAX_BLOCKERS, MAX_PLAYERS, MIN_PLAYERS
from threex8._game.versions import JSON
from threex8.codec._fields import MAX_INTEGER, MAX_ITEMS, SEED_PATTERN

UNIONS = {"Action": tx.Action, "Event": tx.Event, "Phase": tx.Phase}
PARTS = [tx.Player, tx.PlayerView, tx.Row, tx.Blocker, tx.Half]
NARROWER = {
    "players": {"minItems": MIN_PLAYERS, "maxItems": MAX_PLAYERS},
    "blockers": {"maxItems": MAX_BLOCKERS},
    "forbids": {"minItems": 1},
}


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def of_type(kind):
    if kind is bool:
        return {"type": "boolean"}
    if kind is int:
        return ref("Integer")
    if kind is tx.Rules:
        return ref("RulesInForce")
    if kind == tx.Phase:
        return ref("Phase")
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


def of_class(cls, **constants):
    properties = {name: {"const": value} for name, value in constants.items()}
    if "version" in constants and JSON.newest > 1:
        properties["version"] = {"enum": list(range(1, JSON.newest + 1))}
    properties |= {field.name: of_field(field) for field in attrs.fields(cls)}
    return {
        "type": "object",
        "properties": properties,
        "required": [name for name in properties if name not in JSON.added_after(1)],
        "additionalProperties": False,
    }


def build():
    whole = [tx.State, tx.View, tx.Rules, tx.Violation, *get_args(tx.Action | tx.Event)]
    defs = {cls.__name__: of_class(cls, version=1, type=cls.__name__) for cls in whole}
    for definition in defs.values():
        definition["properties"]["$schema"] = {"type": "string"}
    defs["Rules"]["required"] = []  # a house-rules file names only what it changes
    defs |= {cls.__name__: of_class(cls, type=cls.__name__) for cls in get_args(tx.Phase)}
    defs |= {cls.__name__: of_class(cls) for cls in PARTS}
    for name, union in UNIONS.items():
        defs[name] = {"oneOf": [ref(cls.__name__) for cls in get_args(union)]}
    defs["RulesInForce"] = of_class(tx.Rules)
    defs["Reason"] = {"enum": [reason.value for reason in tx.Reason]}
    defs["Integer"] = {"type": "integer", "minimum": -MAX_INTEGER, "maximum": MAX_INTEGER}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"threex8 JSON, version {JSON.newest}",
        "description": "The shape only: a state, a view or rules must also fit together.",
        "oneOf": [ref(name) for name in ("State", "View", "Action", "Event", "Violation", "Rules")],
        "$defs": defs,
    }


if __name__ == "__main__":
    path = Path(codec.__file__).with_name("schema.json")
    path.write_text(json.dumps(build(), indent=2) + "\n", encoding="ascii")
