"""The tokens of a record, its limits, and the error for a text that cannot be read."""

import contextlib
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

import threex8 as tx
from threex8.notation._spelling import SPACES

MAX_SIZE = 4_000_000
MAX_ENTRIES = 400_000
QUOTES = ('"', "“", "”", "„")  # the curly ones come from word processors

_SPACES = re.compile(f"[{SPACES}]*")
_SPACES_AND_QUOTE_MARKS = re.compile(f"[{SPACES}>]*")

TokenKind: TypeAlias = Literal[
    # The scanner cuts a file into these.
    "header",  # [Name "value"]
    "broken_header",  # from a [ that begins no header to the end of its line
    "comment",  # {in braces}
    "line_comment",  # after a hash sign
    "fence",  # Markdown's ``` or ~~~, or a mail's --, with the text after it
    "line_break",
    "text",  # anything else: turns, or prose
    # The parser of turns cuts text into these.
    "turn_number",  # 1.
    "player",  # P1:
    "name",  # Ada:
    "action",  # play 34 A, or several actions with only blanks between them
    "unreadable",  # the rest of a line that is none of these
]


class Token(NamedTuple):
    """One piece of a record."""

    kind: TokenKind
    text: str  # what it says: a header's value, a comment without its braces, a turn's digits
    line: int  # in which it begins
    name: str = ""  # of a header, as it is written
    source: str = ""  # all of its characters, as the scanner found them in the file


class RecordError(tx.FormatError):
    """A record cannot be read. The message names the line and the reason.

    :ivar line: the line at fault, counted from 1. None for a fault of the whole text, such as
        its size.
    :ivar violation: the :class:`~threex8.Violation` of an action that is well written but illegal.
        Otherwise None.
    """

    def __init__(
        self, message: str, line: int | None = None, violation: tx.Violation | None = None
    ) -> None:
        super().__init__(message)
        self.line = line
        self.violation = violation


def error_in(line: int, reason: str, violation: tx.Violation | None = None) -> RecordError:
    """The error for a line."""
    return RecordError(f"line {line}: {reason}", line, violation)


def error_at(token: Token, reason: str, violation: tx.Violation | None = None) -> RecordError:
    """The error for a token, which names its line, and the last line of a wrapped action."""
    if token.kind == "action" and "\n" in token.text:
        last_line = token.line + token.text.count("\n")
        reason = f"{reason} (these words go on to line {last_line})"
    return error_in(token.line, reason, violation)


@contextlib.contextmanager
def errors_at(token: Token, subject: str) -> Iterator[None]:
    """Turn an error in a token's value into a RecordError with its line."""
    try:
        yield
    except tx.InvalidValueError as error:
        raise error_at(token, f"{subject}: {error}") from None


def after(pattern: re.Pattern[str], text: str, start: int) -> int:
    """The index after what the pattern matches at ``start``, or else ``start``."""
    match = pattern.match(text, start)
    return match.end() if match else start


def after_spaces(text: str, start: int) -> int:
    """The index after any spaces at ``start``."""
    return after(_SPACES, text, start)


def after_wrap(text: str, start: int) -> int:
    """Like `after_spaces`, but also past one line break, which a mail may put at any blank."""
    end = after_spaces(text, start)
    if text.startswith("\n", end):
        return after(_SPACES_AND_QUOTE_MARKS, text, end + 1)
    return end
