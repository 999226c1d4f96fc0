"""Quoting users' words in messages, and breaking lines."""

import difflib
import json
from collections.abc import Callable, Collection, Iterable
from typing import TypeVar

_LETTERS_SHOWN = 40


def quoted(words: str) -> str:
    """The words in quotes, made short and safe to print."""
    short = words[:_LETTERS_SHOWN]
    if len(words) > _LETTERS_SHOWN:
        short += "..."
    text = json.dumps(short, ensure_ascii=False)
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def one_line(text: str) -> str:
    """The text with a space for each character that is not printable."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def capitalised(text: str) -> str:
    """The text with a capital first letter. Unlike `str.capitalize`, it keeps the other letters."""
    return text[:1].upper() + text[1:]


def error_text(error: BaseException) -> str:
    """An error's kind and message, on one line."""
    try:
        message = " ".join(one_line(str(error)).split())
    except Exception:  # a stranger's __str__ can fail too
        message = ""
    return f"{type(error).__name__}: {message}" if message else type(error).__name__


def suggestion(word: str, known: Collection[str]) -> str:
    """A question to append if the word looks like a slip for a known one. Otherwise empty."""
    by_lower_case = {name.lower(): name for name in known}
    close = difflib.get_close_matches(word[:_LETTERS_SHOWN].lower(), by_lower_case, n=1)
    return f' (did you mean "{by_lower_case[close[0]]}"?)' if close else ""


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
