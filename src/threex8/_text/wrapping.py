"""Greedy line breaking, for words and for pictures."""

from collections.abc import Callable, Iterable
from typing import TypeVar

_T = TypeVar("_T")


def wrap(items: Iterable[_T], width: Callable[[_T], float], room: float) -> list[list[_T]]:
    """The items in lines that fit the room. An item that is wider gets a line of its own."""
    lines: list[list[_T]] = []
    used = 0.0
    for item in items:
        if not lines or used + width(item) > room:
            lines.append([])
            used = 0
        lines[-1].append(item)
        used += width(item)
    return lines
