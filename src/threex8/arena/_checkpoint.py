"""The file from which a stopped match goes on."""

import contextlib
import functools
import hashlib
import importlib
import inspect
import json
import math
import operator
import time
from collections import Counter
from collections.abc import Mapping
from enum import Enum
from pathlib import Path, PurePath
from types import FunctionType
from typing import Any, TypeAlias

import attrs

import threex8 as tx
from threex8 import codec
from threex8._util import files
from threex8._util.text import quoted
from threex8._util.values import constants_of
from threex8.arena._entrants import Entrant, built_in
from threex8.arena._fingerprints import fingerprint
from threex8.arena._results import Failure
from threex8.arena._schedule import Match
from threex8.arena._tally import Tally

_FORMAT = "threex8 arena checkpoint"
_VERSION = 1
_MAX_CHARACTERS = 200_000_000
_SAVE_SECONDS = 1.0
_DEEPEST = 5  # how many levels of a bot's settings its identity describes
_SHORT = 12  # how many digits of a setting's digest it shows

# Each part of a bot's fingerprint, with the digests that it has had as a run began or ended.
_History: TypeAlias = dict[str, list[str]]


class Checkpoint:
    """Keeps a match's tally in a file. During the match, it writes at most once a second."""

    def __init__(self, path: Path, match: Match) -> None:
        """Read the file if there is one, and refuse it if it is of another match."""
        self._path = path
        self._match = match
        self._settings = _settings(match)
        self._histories: list[_History] = [{} for _ in match.entrants]
        self._saved_at = -math.inf
        self.tally = Tally(match)
        try:
            text = files.read_bytes(path, limit=_MAX_CHARACTERS).decode(errors="replace")
        except FileNotFoundError:
            text = ""
        self.is_new = not text
        if text:
            data = _parsed(text, path)
            self._check_settings(data["match"])
            self._histories = data.get("fingerprints", self._histories)  # 1.1 and 1.2 kept none
            self.tally = _tally(data, match)
        fingerprints = [fingerprint(entrant) for entrant in match.entrants]
        self._check_fingerprints(fingerprints)
        self._remember(fingerprints)

    def update(self, tally: Tally) -> None:
        """Take the tally after another deal, and save it if that is due."""
        self.tally = tally
        if time.monotonic() - self._saved_at >= _SAVE_SECONDS:
            self.save()

    def save(self) -> None:
        """Write the file now."""
        files.write_text(self._path, _dumps(self.tally, self._settings, self._histories))
        self._saved_at = time.monotonic()

    def close(self) -> None:
        """Write the file for the last time.

        The bots' present fingerprints are added, so that a bot whose games have filled a cache can
        resume in the same process.
        """
        try:
            self._remember([fingerprint(entrant) for entrant in self._match.entrants])
        finally:
            self.save()

    def _remember(self, fingerprints: list[dict[str, str]]) -> None:
        for history, present in zip(self._histories, fingerprints, strict=True):
            for part, digest in present.items():
                known = history.setdefault(part, [])
                if digest not in known:
                    known.append(digest)

    def _check_settings(self, stored: dict[str, Any]) -> None:
        """Refuse the file of another match."""
        rules = codec.from_data(stored["rules"])
        stored = {**stored, "rules": codec.to_data(rules)}  # as this release writes them
        stored.setdefault("entrants", self._settings["entrants"])  # threex8 1.1 kept only the names
        entrants = self._match.entrants
        identities = stored["entrants"]
        if len(identities) == len(entrants) and all(map(_has_identity, entrants, identities)):
            # A bot that was entered as an object may now be entered as "module:name".
            self._settings["entrants"] = identities
        details = [
            name if name == "rules" else f"{name} {json.dumps(stored[name])}"
            for name, value in self._settings.items()
            if stored[name] != value
        ]
        if not details:
            return
        cure = "give the same, or name another file"
        if stored["entrants"] != self._settings["entrants"]:
            cure += '. If a setting differs in every run, start anew with the bot as "module:name"'
        raise tx.InvalidValueError(
            f"{self._path} is of another match, which had its own {', '.join(details)}: {cure}"
        )

    def _check_fingerprints(self, fingerprints: list[dict[str, str]]) -> None:
        """Refuse another bot. Only the parts of a fingerprint that the file has are compared."""
        bots = zip(self._match.names, self._histories, fingerprints, strict=True)
        for bot, history, present in bots:
            changed = [
                part for part in present if part in history and present[part] not in history[part]
            ]
            if changed:
                raise tx.InvalidValueError(
                    f"{self._path} is of another match, which had its own entrants: "
                    f"{quoted(bot)} differs, or cannot be compared, in {' and in '.join(changed)}. "
                    "Give the same bot, or name another file. If it is the same bot, keep it in a "
                    f'module\'s variable and enter it as {{{quoted(bot)}: "module:name"}}, '
                    "which is known by that name alone"
                )


def _settings(match: Match) -> dict[str, Any]:
    """All that decides the games, apart from the bots' code."""
    return {
        "entrants": [_identity(entrant) for entrant in match.entrants],
        "bots": list(match.names),
        "seed": str(match.seed),
        "rules": codec.to_data(match.rules),
        "max_turns": match.max_turns,
        "time_limit": match.time_limit if math.isfinite(match.time_limit) else None,
    }


def _dumps(tally: Tally, settings: dict[str, Any], histories: list[_History]) -> str:
    data = {
        "format": _FORMAT,
        "version": _VERSION,
        "match": settings,
        "fingerprints": histories,
        "deals_before": tally.deals_before,
        "later_deals": sorted(tally.later_deals),
        "counts": list(tally.counts.items()),
        "failures": [{**attrs.asdict(each), "seed": str(each.seed)} for each in tally.failures],
    }
    return json.dumps({**data, "sha256": _digest(data)}) + "\n"


def _parsed(text: str, path: Path) -> dict[str, Any]:
    """The data of a checkpoint. Any other text is refused."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict) or data.get("format") != _FORMAT:
        raise tx.FormatError(f"{path} is no checkpoint of a match: name another file to resume")
    if data.get("version") != _VERSION:
        raise tx.FormatError(f"{path} is of a newer version than {_VERSION}: update threex8")
    if data.pop("sha256", None) != _digest(data):
        raise tx.FormatError(f"{path} is damaged or was edited: its checksum does not fit")
    return data


def _tally(data: dict[str, Any], match: Match) -> Tally:
    counts = Counter({_as_tuple(key): count for key, count in data["counts"]})
    failures = tuple(
        Failure(**{**each, "names": tuple(each["names"]), "seed": int(each["seed"])})
        for each in data["failures"]
    )
    return Tally(match, counts, failures, data["deals_before"], frozenset(data["later_deals"]))


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def _as_tuple(key: Any) -> Any:
    return tuple(map(_as_tuple, key)) if isinstance(key, list) else key


def _identity(entrant: Entrant) -> str:
    """Which bot this is, in words such as ``SearchBot(samples=4)``.

    Stored files are compared by this text, so it must never change. A fingerprint has the rest.
    """
    if not isinstance(entrant, str):
        return _described(entrant)
    bot = built_in(entrant)  # a built-in bot has several names, but one identity
    return _described(bot) if bot else entrant


def _has_identity(entrant: Entrant, identity: str) -> bool:
    """Whether this is the entrant's identity, or that of the bot which it names."""
    if _identity(entrant) == identity:
        return True
    if not isinstance(entrant, str) or built_in(entrant):
        return False
    module, _, path = entrant.partition(":")
    bot = operator.attrgetter(path)(importlib.import_module(module))
    return _described(bot) == identity


def _described(value: Any, depth: int = 0) -> str:
    """A value's origin and settings. Text may be secret and data long, so those get a digest."""
    part = functools.partial(_described, depth=depth + 1)
    if value is None or isinstance(value, int | float | Enum):
        return repr(value)
    if depth > _DEEPEST:
        return "..."
    if isinstance(value, str | bytes | PurePath):
        return _digest(str(value))[:_SHORT]
    if isinstance(value, list | tuple):
        return _digest([part(item) for item in value])[:_SHORT]
    if isinstance(value, Mapping | set | frozenset):
        members = value.items() if isinstance(value, Mapping) else value
        return _digest(sorted(map(part, members)))[:_SHORT]
    if hasattr(type(value), "tobytes"):  # an array
        return hashlib.sha256(value.tobytes()).hexdigest()[:_SHORT]
    source = value if isinstance(getattr(value, "__qualname__", None), str) else type(value)
    module = str(getattr(source, "__module__", ""))
    name = getattr(source, "__qualname__", "")
    origin = name if module.startswith("threex8.") else f"{module}:{name}"
    settings = ", ".join(f"{key}={part(each)}" for key, each in _settings_of(value).items())
    return f"{origin}({settings})" if settings else origin


def _settings_of(value: Any) -> dict[str, Any]:
    """What a bot was made with. Its other attributes may be notes, which differ from run to run."""
    if isinstance(value, functools.partial):
        return {"func": value.func, "args": value.args, "keywords": value.keywords}
    if inspect.ismethod(value):
        return {"self": value.__self__}
    if inspect.isfunction(value):
        return _function_settings(value)
    return _constructor_arguments(value)


def _function_settings(function: FunctionType) -> dict[str, Any]:
    """What a function has captured, and its defaults. Containers are left to the fingerprint."""
    found: dict[str, Any] = {}
    with contextlib.suppress(ValueError):  # a variable of the closure has no value yet
        found |= inspect.getclosurevars(function).nonlocals
    for index, default in enumerate(function.__defaults__ or ()):
        found[f"default {index}"] = default
    code = function.__code__
    if code.co_name == "<lambda>":  # no name tells it from another
        found["code"] = code.co_names, constants_of(code)
    return {key: each for key, each in found.items() if not isinstance(each, list | dict | set)}


def _constructor_arguments(value: object) -> dict[str, Any]:
    """The attributes that are named like the constructor's parameters, unless at their defaults."""
    found = {}
    with contextlib.suppress(Exception):  # a type may have no signature, and a property may raise
        for name, parameter in inspect.signature(type(value)).parameters.items():
            private = getattr(value, f"_{name}", parameter.default)
            argument = getattr(value, name, private)
            is_simple = isinstance(argument, int | float | str | type | None)
            if not (is_simple and argument == parameter.default):
                found[name] = argument
    return found
