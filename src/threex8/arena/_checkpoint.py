"""The file from which a stopped match goes on."""

import hashlib
import json
import math
import time
from collections import Counter
from pathlib import Path
from typing import Any

import attrs

import threex8 as tx
from threex8 import codec
from threex8._util import files
from threex8.arena._results import Failure
from threex8.arena._schedule import Match
from threex8.arena._tally import Tally

_FORMAT, _VERSION = "threex8 arena checkpoint", 1
_MAX_CHARACTERS = 200_000_000
_SAVE_SECONDS = 1.0


class Checkpoint:
    """Keeps a match's tally in a file, which a finished deal rewrites at most once a second."""

    def __init__(self, path: Path, match: Match) -> None:
        """Read the file if there is one. Nothing is written unless it is of this match."""
        self._path = path
        try:
            text = files.read_bytes(path, limit=_MAX_CHARACTERS).decode(errors="replace")
        except FileNotFoundError:
            text = ""
        self.is_new = not text
        self.tally = _loads(text, match, path) if text else Tally(match)
        self._saved_at = -math.inf

    def update(self, tally: Tally) -> None:
        """Take the tally after another deal, and save it if that is due."""
        self.tally = tally
        if time.monotonic() - self._saved_at >= _SAVE_SECONDS:
            self.save()

    def save(self) -> None:
        """Write the file now."""
        files.write_text(self._path, _dumps(self.tally))
        self._saved_at = time.monotonic()


def _settings(match: Match) -> dict[str, Any]:
    """All that decides the games, apart from the bots' code."""
    return {
        "bots": list(match.names),
        "seed": str(match.seed),
        "rules": codec.to_data(match.rules),
        "max_turns": match.max_turns,
        "time_limit": match.time_limit if math.isfinite(match.time_limit) else None,
    }


def _dumps(tally: Tally) -> str:
    data = {
        "format": _FORMAT,
        "version": _VERSION,
        "match": _settings(tally.match),
        "deals_before": tally.deals_before,
        "later_deals": sorted(tally.later_deals),
        "counts": list(tally.counts.items()),
        "failures": [{**attrs.asdict(each), "seed": str(each.seed)} for each in tally.failures],
    }
    return json.dumps({**data, "sha256": _digest(data)}) + "\n"


def _loads(text: str, match: Match, path: Path) -> Tally:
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
    stored = {**data["match"], "rules": codec.to_data(codec.from_data(data["match"]["rules"]))}
    if differing := [name for name, value in _settings(match).items() if stored[name] != value]:
        details = [
            name if name == "rules" else f"{name} {json.dumps(stored[name])}" for name in differing
        ]
        raise tx.InvalidValueError(
            f"{path} is of another match, which had its own {', '.join(details)}: "
            "give the same, or name another file"
        )
    counts = Counter({_as_tuple(key): count for key, count in data["counts"]})
    failures = tuple(
        Failure(**{**each, "names": tuple(each["names"]), "seed": int(each["seed"])})
        for each in data["failures"]
    )
    return Tally(match, counts, failures, data["deals_before"], frozenset(data["later_deals"]))


def _digest(data: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def _as_tuple(key: Any) -> Any:
    return tuple(map(_as_tuple, key)) if isinstance(key, list) else key
