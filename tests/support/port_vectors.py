"""The conformance vectors, and their values as the library holds them."""

import copy
import json

from vectors import generate

from threex8 import codec

VECTORS = json.loads(generate.FILE.read_text(encoding="ascii"))


def read(data):
    if data["type"] == "State":
        data = {**data, "rules": VECTORS["rules"][data["rules"]]}
    return codec.from_data({"version": 1, **data})


def changed(state, changes):
    state = copy.deepcopy(state)
    for pointer, value in changes.items():
        *way, last = (int(key) if key.isdigit() else key for key in pointer.split("/")[1:])
        target = state
        for key in way:
            target = target[key]
        target[last] = value
    return state
