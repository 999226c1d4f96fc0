"""The shape of one header: ``[Name "value"]``, and the ways in which people type it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from threex8.notation._spelling import BLANKS, SPACES

QUOTES = ('"', "“", "”", "„")

_SPACES = re.compile(f"[{SPACES}]*")
_SPACES_AND_QUOTE_MARKS = re.compile(f"[{SPACES}>]*")
_BLANK = re.compile(f"[{BLANKS}]")
_NAME = re.compile(r"[\w-]+")
_DIGIT = re.compile("[0-9]")
_ESCAPE_OR_DELIMITER = re.compile(r'\\[\\"]|["“”„\[\]\n\0]')

_ESCAPED_QUOTE = '\\"'
_ENDS_OF_A_BARE_VALUE = (*QUOTES, _ESCAPED_QUOTE, "[", "]", "\0")


class Brackets(NamedTuple):
    """A header's name and value, each with its quotes if it has any."""

    name: str
    value: str
    end: int  # the index after the closing bracket


def header_at(text: str, start: int) -> Brackets | None:
    """The header that the opening bracket at ``start`` begins, if it begins one."""
    name_start = after_spaces(text, start + 1)
    name_end = _end_of_name(text, name_start)
    if name_end is None:
        return None
    for value_start in _starts_of_value(text, name_end):
        for value_end in _ends_of_value(text, value_start):
            bracket = after_wrap(text, value_end)
            if text.startswith("]", bracket):
                return Brackets(text[name_start:name_end], text[value_start:value_end], bracket + 1)
    return None


def after_spaces(text: str, start: int) -> int:
    """The index after any spaces at ``start``."""
    spaces = _SPACES.match(text, start)
    return spaces.end() if spaces else start


def after_wrap(text: str, start: int) -> int:
    """Like `after_spaces`, but also past one line break, which a mail may put at any blank."""
    end = after_spaces(text, start)
    if text.startswith("\n", end) and (indent := _SPACES_AND_QUOTE_MARKS.match(text, end + 1)):
        return indent.end()
    return end


def _end_of_name(text: str, start: int) -> int | None:
    if text.startswith(QUOTES, start):
        return _end_of_string(text, start)
    name = _NAME.match(text, start)
    if name is None:
        return None
    if name[0].lower() == "player":
        # The digit is a part of the name in [Player 1 "Ada"], and the value in [Player 1].
        digit = _DIGIT.match(text, after_wrap(text, name.end()))
        if digit and text.startswith((":", "=", *QUOTES), after_wrap(text, digit.end())):
            return digit.end()
    return name.end()


def _starts_of_value(text: str, name_end: int) -> Iterator[int]:
    """Where the value may begin: first after a colon or an equals sign, then without one."""
    sign = after_spaces(text, name_end)
    if text.startswith((":", "="), sign):
        stands_alone = _BLANK.match(text, sign + 1) or text.startswith(QUOTES, sign + 1)
        if sign == name_end or stands_alone:  # the colon in [Mood :-)] belongs to the value
            yield after_wrap(text, sign + 1)
    yield after_wrap(text, name_end)


def _ends_of_value(text: str, start: int) -> Iterator[int]:
    """Where the value may end, with the likelier place first."""
    if not text.startswith(QUOTES, start):
        end = _find(text, start, _ENDS_OF_A_BARE_VALUE)
        if end is not None and end > start and text[start] != "\n":
            yield end
        return
    if (end := _end_of_string(text, start)) is not None:
        yield end
    if text[start] == '"':
        # The last backslash of a Windows folder, as in "D:\Games\", is not meant as an escape.
        end = _find(text, start + 1, ('"', _ESCAPED_QUOTE, "\n"))
        if end is not None and text.startswith(_ESCAPED_QUOTE, end):
            yield end + len(_ESCAPED_QUOTE)


def _end_of_string(text: str, start: int) -> int | None:
    """The index after the closing quote. Curly quotes come from word processors."""
    closing_quotes = ('"',) if text[start] == '"' else ("“", "”")
    quote = _find(text, start + 1, closing_quotes)
    if quote is None or text[quote - 1] == "\n":
        return None
    return quote + 1


def _find(text: str, start: int, delimiters: tuple[str, ...]) -> int | None:
    """The index of the first of these delimiters.

    A value may be wrapped, so the search goes on in the following lines. It gives up at an empty
    line, and at a bracket in a later line, which is taken to begin the next header.
    """
    is_wrapped = False
    for found in _ESCAPE_OR_DELIMITER.finditer(text, start):
        if found[0] in delimiters:
            return found.start()
        if found[0] == "[" and is_wrapped:
            return None
        if found[0] == "\n":
            if text.startswith("\n", found.end()):
                return None
            is_wrapped = True
    return None
