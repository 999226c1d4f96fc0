"""Fingerprints, which tell whether a later run of a program has the same bot."""

import argparse
import io
import random
import threading
from collections.abc import Iterable, Mapping
from types import CodeType
from typing import Any

import attrs

from threex8.arena._code import Names, has_library_base, is_users
from threex8.arena._digests import SCALARS, Digester, unique_digest
from threex8.arena._entrants import Entrant
from threex8.arena._variables import Variables

_LOCKS = (type(threading.Lock()), type(threading.RLock()))
_SHARED_GENERATOR: object = getattr(random.choice, "__self__", None)


def fingerprint(entrant: Entrant) -> dict[str, str]:
    """The digests of what a bot holds and of each variable that it reads.

    The keys are the words by which a refusal names each part. An entrant that is given by a name
    has an empty fingerprint, since it is known by that name alone.
    """
    if isinstance(entrant, str):
        return {}
    variables = Variables([entrant])
    digester = _SettingsDigester(variables.names)
    digests = {"what it holds": digester.digest(entrant)}
    for variable, values in variables.values().items():
        value_digests = {digester.digest(value) for value in values}
        digests[variable] = digester.digest(value_digests)
    return digests


class _SettingsDigester(Digester):
    """A digester that leaves out what may differ between two runs of the same bot.

    Checkpoints store its digests, so the digest of a value must stay the same in later releases.
    """

    def __init__(self, names: Names) -> None:
        super().__init__({})
        self._names = names

    def _entries(self, entries: Mapping[Any, object]) -> Iterable[str]:
        """Sort the entries, since a dict that is made from a set has another order in each run."""
        return sorted(super()._entries(entries))

    def _code(self, code: CodeType) -> str:
        """Digest only the code of a lambda or an inner function, whose name is not unique."""
        return self._part(code) if "<" in code.co_qualname else ""

    def _object(self, value: Any) -> Iterable[str]:
        kind = type(value)
        if value is _SHARED_GENERATOR:  # `from random import choice` is like `random.choice`
            return []
        is_plain = kind is argparse.Namespace or not has_library_base(kind)
        if is_plain and not self._names.are_computed:
            return self._entries(self._attributes_read(value))
        if attrs.has(kind) and not is_users(kind):  # a later release may add a field with a default
            return self._entries(attrs.asdict(value, recurse=False, filter=_is_not_default))
        return super()._object(value)

    def _attributes_read(self, value: object) -> dict[str, object]:
        """The attributes that the bot's code reads. Others, such as a start time, may differ."""
        state: Any = object.__getstate__(value)
        parts = state if isinstance(state, tuple) else [state]  # a pair if the object has slots
        attributes: dict[str, object] = {}
        for part in parts:
            attributes.update(part or {})
        return {name: attributes[name] for name in attributes.keys() & self._names.attributes}

    def _unpicklable(self, value: object) -> Iterable[str]:
        """A connection or a model's session may hide a setting, but a lock or a log has none."""
        is_output = isinstance(value, io.IOBase) and value.writable() and not value.readable()
        return [] if is_output or isinstance(value, _LOCKS) else [unique_digest()]


def _is_not_default(field: "attrs.Attribute[Any]", value: object) -> bool:
    return type(value) not in SCALARS or value != field.default
