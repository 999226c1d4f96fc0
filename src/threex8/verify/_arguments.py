"""Checks of the arguments that all three layers take."""

from collections.abc import Callable
from typing import SupportsIndex, TypeAlias

import threex8 as tx
from threex8._core.rules import MAX_PLAYERS, MIN_PLAYERS, check_deal
from threex8._game.generators import table_sizes
from threex8._util.arguments import integer_in, require, wrong_type

Progress: TypeAlias = Callable[[int, int], object]


def tables(rules: tx.Rules, players: SupportsIndex | None) -> list[int]:
    """That number of players, or else every number that the cards can be dealt to."""
    require(rules, tx.Rules, "rules")
    if players is None:
        return table_sizes(rules)
    number = integer_in(players, MIN_PLAYERS, MAX_PLAYERS, "players")
    check_deal(rules, number)
    return [number]


def reporter(progress: Progress | None) -> Progress:
    if progress is None:
        return lambda done, total: None
    if not callable(progress):
        raise wrong_type("progress", "a function or None", progress)
    return progress
