"""Settings as OpenSpiel's game parameters, which must survive being written as one string."""

import re
from collections.abc import Mapping
from typing import Any

import threex8 as tx
from threex8._checks.arguments import require
from threex8._core.rules import LIMITS
from threex8._encoding.settings import DEFAULT_MAX_TURNS, Settings

_NAMED_BLOCKERS = {"standard": tx.STANDARD.blockers, "none": ()}
# OpenSpiel splits a game's string at commas, brackets and equals signs, so a half has none.
_HALF = r"[0-9]{1,2}:[0-9]{1,2}(?:\+[0-9]{1,2})*"


def parameters_of(settings: Settings) -> dict[str, Any]:
    """Every parameter of a game with these settings."""
    return {
        "players": settings.players,
        "max_turns": settings.max_turns,
        "row_reward": settings.row_reward,
        "blockers": _write_blockers(settings.rules.blockers),
        **{name: getattr(settings.rules, name) for name in LIMITS},
    }


def settings_of(parameters: Mapping[str, Any]) -> Settings:
    """The settings for some parameters, with defaults for the rest."""
    if unknown := [name for name in parameters if name not in DEFAULTS]:
        raise tx.InvalidValueError(f"{unknown[0]!r} is none of the parameters {list(DEFAULTS)}")
    given = {**DEFAULTS, **parameters}
    numbers = {name: given[name] for name in LIMITS}
    rules = tx.Rules(blockers=_read_blockers(given["blockers"]), **numbers)
    return Settings(given["players"], rules, given["max_turns"], given["row_reward"])


def _write_blockers(blockers: tuple[tx.Blocker, ...]) -> str:
    for name, outcomes in _NAMED_BLOCKERS.items():
        if blockers == outcomes:
            return name
    return ";".join("/".join(map(_write_half, blocker.halves)) for blocker in blockers)


def _write_half(half: tx.Half) -> str:
    return f"{half.background}:{'+'.join(map(str, half.forbids))}"


def _read_blockers(text: str) -> tuple[tx.Blocker, ...]:
    require(text, str, "blockers")
    if text in _NAMED_BLOCKERS:
        return _NAMED_BLOCKERS[text]
    cards = text.split(";")
    if not all(re.fullmatch(f"{_HALF}/{_HALF}", card) for card in cards):
        raise tx.InvalidValueError(
            f"blockers must be 'standard', 'none' or like '5:5+6/6:6+7;0:0/1:1', not {text!r}"
        )
    return tuple(tx.Blocker(*map(_read_half, card.split("/"))) for card in cards)


def _read_half(text: str) -> tx.Half:
    background, forbids = text.split(":")
    return tx.Half(int(background), map(int, forbids.split("+")))


DEFAULTS = parameters_of(Settings(2, tx.STANDARD, DEFAULT_MAX_TURNS, 0.0))
