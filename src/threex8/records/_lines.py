"""The lines of a file, each with its kind. `_kind_of` says why a line is a turn or prose.

The kind does not say whether a line is read. `_games` gives each line to a game, and `_prose`
decides which of a game's lines are skipped.
"""

import enum
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from threex8._util import decoding
from threex8.records import _entries, _scanner
from threex8.records._syntax import MAX_SIZE, QUOTES, Token, after_spaces

QUOTE_MARKS = re.compile(r"[ \t\xa0\ufeff>]*> ?")  # before a line of a mail that is quoted
_SETUP_NAME = re.compile(r"(rules|deck|position|first|outcome|winner|player[0-9])\b", re.IGNORECASE)
_FORMAT = "[Format "
_MOST_WRAPS = 24  # over how many lines one action may be wrapped
_ZERO_BYTES = "\0" * len(_FORMAT)  # a shorter run cannot hide the whole start of a Format line


class Kind(enum.Enum):
    """What a line is, judged by its own text and at most the lines next to it."""

    BLANK = enum.auto()
    FORMAT = enum.auto()  # it begins with the header Format, whole or torn
    SETUP = enum.auto()  # it begins with a header such as Rules, whole or mistyped
    HEADER = enum.auto()  # other headers, perhaps with comments
    COMMENT = enum.auto()  # only comments, in braces or after a hash sign
    TURN = enum.auto()
    DAMAGED = enum.auto()  # overwritten by zero bytes, or by bytes that are no text
    FENCE = enum.auto()  # it begins with Markdown's ``` or ~~~, or a mail's --
    PROSE = enum.auto()  # anything else: a title, a greeting, or a mistyped turn


class Line(NamedTuple):
    """One line, or several if a header or a comment in it is wrapped."""

    kind: Kind
    number: int
    tokens: tuple[Token, ...]  # as `_content` gives them
    source: str  # all of its characters, as they are in the file
    is_quoted: bool  # whether it begins with ">", as in the reply to a mail

    @property
    def is_break(self) -> bool:
        """Whether it separates paragraphs: it is empty, a Markdown fence or a line of dashes."""
        if self.kind not in (Kind.BLANK, Kind.FENCE):
            return False
        text = self.source.lstrip(" \t>")
        if text.startswith(("\n", "```", "~~~")):
            return True
        return text.startswith("--") and text.lstrip("-").lstrip(" \t") == "\n"

    @property
    def looks_like_a_header(self) -> bool:
        """Whether it is a header line, or may be what damage has left of one."""
        if self.kind in (Kind.TURN, Kind.BLANK):
            return False
        text = self.source.strip().lstrip("> ")
        return self.kind is Kind.DAMAGED or text.startswith("[") or text.endswith("]")

    @property
    def turn_number(self) -> int:
        """The number that a turn begins with, or else 0."""
        if self.kind is not Kind.TURN:
            return 0
        return _entries.turn_number(_turn_text(self.tokens))


def lines(blocks: Iterable[str], first_line: int = 1) -> Iterator[Line]:
    """The lines of a text that comes in blocks."""
    tokens = _scanner.tokens(blocks, first_line)
    return _with_wrapped_turns(_classified(_tokens_by_line(tokens)))


def is_setup(token: Token) -> bool:
    """Whether it is a header that changes the game, and so must never be skipped."""
    return token.kind == "header" and bool(_SETUP_NAME.match(token.name))


def _classified(tokens_by_line: Iterable[list[Token]]) -> Iterator[Line]:
    is_quoted = False
    above = "\n"
    for tokens in tokens_by_line:
        if above.endswith("\n"):  # otherwise this is the rest of a line that was cut
            is_quoted = tokens[0].kind == "text" and bool(QUOTE_MARKS.match(tokens[0].text))
        source = "".join([token.source for token in tokens])
        content = _content(tokens)
        kind = _kind_of(content, source, is_below_a_header=above.endswith("]\n"))
        yield Line(kind, tokens[0].line, content, source, is_quoted)
        above = source


def _kind_of(tokens: Sequence[Token], source: str, is_below_a_header: bool) -> Kind:
    if not tokens:
        return Kind.BLANK
    first = tokens[0]
    if _is_format(first):
        return Kind.FORMAT
    # Below a header, a torn "[F" is more likely the start of another line of that header.
    if _is_torn_format(first) and (first.text.startswith(_FORMAT) or not is_below_a_header):
        return Kind.FORMAT
    if is_setup(first) or _is_mistyped_setup(first):
        return Kind.SETUP
    kinds = {token.kind for token in tokens} - {"comment", "line_comment"}
    if not kinds:
        return Kind.COMMENT
    if kinds == {"header"}:
        return Kind.HEADER
    if _entries.is_turn(_turn_text(tokens)):
        return Kind.TURN
    if _ZERO_BYTES in source or decoding.is_damaged(source):
        return Kind.DAMAGED
    if first.kind == "fence":
        return Kind.FENCE
    return Kind.PROSE


def _is_format(token: Token) -> bool:
    return token.kind == "header" and token.name.lower() == "format"


def _is_torn_format(token: Token) -> bool:
    """Whether it is a Format header that was cut off, such as ``[For`` or ``[Format "3x``."""
    return token.kind == "broken_header" and _FORMAT.startswith(token.text[: len(_FORMAT)])


def _is_mistyped_setup(token: Token) -> bool:
    """``[Rules "row_length=5]`` lacks a quote, and ``Rules "row_length=5"]`` a bracket."""
    if token.kind == "broken_header":
        return bool(_SETUP_NAME.match(token.text, after_spaces(token.text, 1)))
    if token.kind != "text":
        return False
    text = token.text.lstrip(" \t\xa0\ufeff,;>")
    name = _SETUP_NAME.match(text)
    if name is None:
        return False
    value = text[name.end() :].removeprefix(":")
    return value.startswith(QUOTES, after_spaces(value, 0))


def _turn_text(tokens: Iterable[Token]) -> str:
    """A line as the parser of turns needs it: up to a fence, and with no header or comment."""
    pieces = []
    for token in tokens:
        if token.kind == "fence":
            break
        if _entries.is_text(token):
            pieces.append(token.text)
        elif token.kind == "header":
            pieces.append("[]")  # which the parser cannot read
        else:
            pieces.append(";")  # which ends an action, as a comment does
    return "".join(pieces)


def _with_wrapped_turns(lines: Iterable[Line]) -> Iterator[Line]:
    """A line such as "Ada: play 34" is a turn after all, if the next ones finish its action."""
    held: list[Line] = []  # such a line, and those below it that may go on with its action
    for line in lines:
        if held and len(held) < _MOST_WRAPS and _may_finish_an_action(line):
            held.append(line)
            continue
        if held:
            yield from _judged_together(held)
            held = []
        if line.kind is Kind.PROSE and _entries.has_a_verb(line.source):
            held.append(line)
        else:
            yield line
    if held:
        yield from _judged_together(held)


def _judged_together(lines: list[Line]) -> list[Line]:
    """The same lines, with the first marked as a turn if together they read as one."""
    first, *others = lines
    texts = [_turn_text(line.tokens).lstrip("> ") for line in lines]
    if others and _entries.is_turn("\n".join(texts)):
        first = first._replace(kind=Kind.TURN)
    return [first, *others]


def _may_finish_an_action(line: Line) -> bool:
    return line.kind is Kind.BLANK or _entries.begins_with_card_or_row(_turn_text(line.tokens))


def _tokens_by_line(tokens: Iterable[Token]) -> Iterator[list[Token]]:
    """Each line's tokens. A line is cut where a game begins in it, and at the size limit."""
    line: list[Token] = []
    size = 0
    for token in tokens:
        if line and (size > MAX_SIZE or _may_begin_a_game(token, line)):
            yield line
            line = []
            size = 0
        line.append(token)
        size += len(token.source)
        if token.kind == "line_break":
            yield line
            line = []
            size = 0
    if line:
        yield line


def _may_begin_a_game(token: Token, before: list[Token]) -> bool:
    """Whether a token in the middle of a line is a Format, or the first header after a turn."""
    if _is_format(token) or _is_torn_format(token):
        return bool(_content(before))  # no cut if only blanks or quote marks come before it
    if token.kind != "header":
        return False
    if any(each.kind == "header" for each in reversed(before)):
        return False
    return _entries.is_turn(_turn_text(before))


def _content(tokens: Iterable[Token]) -> tuple[Token, ...]:
    """The tokens without the line break, and without text that is only blanks or separators."""
    content = []
    for token in tokens:
        is_blank = token.kind == "text" and _entries.is_empty(token.text)
        if token.kind != "line_break" and not is_blank:
            content.append(token)
    return tuple(content)
