"""Cuts a file into headers, comments, fences, line breaks and plain text, as it is being read."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from threex8._util import decoding
from threex8.notation._spelling import BLANKS
from threex8.records import _entries
from threex8.records._syntax import MAX_SIZE, QUOTES, Token, TokenKind, after_spaces, after_wrap

# A pattern that looks for a brace also finds the escapes, so that `_find` can pass over them.
_END_OF_TEXT = re.compile(r"\\[\\{]|[\n\[#]|\{(?!\{)")
_BRACE = re.compile(r"\\[\\{}]|[{}]")
_ESCAPE = re.compile(r'\\[\\"]')
_END_OF_LINE = re.compile(r"\n")
_EMPTY_LINES = re.compile(r"(?<=\n)\n+")
_BRACKET_OR_EMPTY_LINE = re.compile(r"\[|\n\n")
_FENCE_MARK = re.compile(r"`|~~~|--+")
_END_OF_A_WORD = re.compile(r"[\w)] ?\Z|-\Z")
_WRITTEN_FORMAT_LINE = re.compile(r'\[Format "3x8 [0-9]+"\]\Z')
_REST_OF_A_NAME = re.compile(r"\[[^\[\]\n{#]{0,99}\][^\[\n{#:]{0,99}:")  # as in "[GM] Bo:"

# The parts of a header.
_BLANK = re.compile(f"[{BLANKS}]")
_NAME = re.compile(r"[\w-]+")
_DIGIT = re.compile("[0-9]")
_ESCAPE_OR_DELIMITER = re.compile(r'\\[\\"]|["“”„\[\]\n\0]')
_ESCAPED_QUOTE = '\\"'
_ENDS_OF_A_BARE_VALUE = (*QUOTES, _ESCAPED_QUOTE, "[", "]", "\0")


def tokens(blocks: Iterable[str], first_line: int = 1) -> Iterator[Token]:
    """The tokens of a text that comes in blocks. Their sources add up to the text."""
    return _Scanner(iter(blocks), first_line).tokens()


class _Scanner:
    """Reads another block only when a token may go on there, and drops the text it has passed."""

    def __init__(self, blocks: Iterator[str], line: int) -> None:
        self._blocks = blocks
        self._line = line
        self._source = ""  # as it was decoded, with a surrogate for each byte that is not UTF-8
        self._text = ""  # the same, with those bytes read as Windows-1252
        self._start = 0  # of the next token
        self._end_of_line = 0  # where the last header's line ends, so it is searched only once

    def tokens(self) -> Iterator[Token]:
        while self._start < len(self._text) or self._read_more():
            yield self._next_token()
            if 2 * self._start > len(self._text):
                self._forget_what_is_cut()

    def _forget_what_is_cut(self) -> None:
        self._source = self._source[self._start :]
        self._text = self._text[self._start :]
        self._end_of_line -= self._start
        self._start = 0

    def _next_token(self) -> Token:
        match self._text[self._start]:
            case "\n":
                return self._line_break()
            case "[":
                return self._header() or self._broken_header()
            case "{":
                return self._comment() or self._plain_text(self._start + 1)
            case "#":
                end = self._find(_END_OF_LINE, self._start)
                return self._cut("line_comment", end, self._text[self._start + 1 : end])
        return self._plain_text(self._start)

    def _line_break(self) -> Token:
        """Empty lines in a row count as one."""
        empty_lines = _EMPTY_LINES.match(self._text, self._start)
        return self._cut("line_break", empty_lines.end() if empty_lines else self._start + 1)

    def _header(self) -> Token | None:
        """The header that begins here. None if it is malformed, or a name as in "[GM Bo]:"."""
        if self._end_of_line <= self._start:
            self._end_of_line = self._find(_END_OF_LINE, self._start)
        header = _header_at(self._text, self._start)
        if header is None:
            self._read_wrapped_header()
            header = _header_at(self._text, self._start)
        if header is None or self._text.startswith(":", header.end):
            return None
        return self._cut("header", header.end, header.value, header.name)

    def _read_wrapped_header(self) -> None:
        """Read as far as a header can reach. Its name and its value may each hold brackets."""
        end = self._start
        for _ in ("name", "value"):
            end = self._find(_END_OF_LINE, end)
            end = self._find(_BRACKET_OR_EMPTY_LINE, end)

    def _broken_header(self) -> Token:
        """A malformed header takes the rest of its line, so a brace in it begins no comment."""
        name = _REST_OF_A_NAME.match(self._text, self._start)
        if name and _entries.is_before_a_verb(self._text, name.end()):
            return self._plain_text(name.end())  # no header, but a player's name before a turn
        end = self._find(_END_OF_LINE, self._start)
        added_game = _WRITTEN_FORMAT_LINE.search(self._text, self._start + 1, end)
        if added_game:  # the file was torn in this header, and a record was put after it
            end = added_game.start()
        return self._cut("broken_header", end)

    def _comment(self) -> Token | None:
        """None for a brace that is never closed, as in a file that was torn in a comment."""
        brace = self._find(_BRACE, self._start + 1)
        if not self._text.startswith("}", brace) or brace - self._start > MAX_SIZE:
            return None
        if self._is_in_a_later_header(brace):
            return None
        return self._cut("comment", brace + 1, self._text[self._start + 1 : brace])

    def _is_in_a_later_header(self, brace: int) -> bool:
        """Whether the brace is in the value of a header such as ``[Mood ":-}"]``."""
        if self._text.find("\n", self._start, brace) < 0:
            return False
        end = self._find(_END_OF_LINE, brace)
        rest = _ESCAPE.sub("", self._text[brace:end])
        return rest.endswith('"]') and rest.count('"') == 1

    def _plain_text(self, search_from: int) -> Token:
        end = self._find(_END_OF_TEXT, search_from)
        for mark in _FENCE_MARK.finditer(self._text, self._start, end):
            if not self._is_fence(mark):
                continue
            if mark.start() > self._start:
                return self._cut("text", mark.start())
            return self._cut("fence", end)
        return self._cut("text", end)

    def _is_fence(self, mark: re.Match[str]) -> bool:
        """Whether the mark is a fence. A backtick always is.

        ``~~~`` and ``--`` are not if they follow a word. ``--`` must also end its line.
        """
        if mark[0] == "`":
            return True
        before = self._text[max(mark.start() - 2, self._start) : mark.start()]
        if _END_OF_A_WORD.search(before):
            return False
        if mark[0] == "~~~":
            return True
        following = after_spaces(self._text, mark.end())
        return following == len(self._text) or self._text[following] in "\n`"

    def _cut(self, kind: TokenKind, end: int, text: str | None = None, name: str = "") -> Token:
        """The token that reaches up to ``end``. By default its text is all of it."""
        source = self._source[self._start : end]
        if text is None:
            text = source if source.isascii() else self._text[self._start : end]
        token = Token(kind, text, self._line, name, source)
        self._line += source.count("\n")
        self._start = end
        return token

    def _find(self, pattern: re.Pattern[str], start: int) -> int:
        """The index of the next match that is no escape, or else the end of what has been read.

        It reads on until there is a match, but not much further than one record may be long.
        """
        while True:
            for found in pattern.finditer(self._text, start):
                if not found[0].startswith("\\"):
                    return found.start()
            if len(self._text) - start > MAX_SIZE or not self._read_more():
                return len(self._text)

    def _read_more(self) -> bool:
        """Double the text that is not yet cut, so that searching it again takes linear time."""
        wanted = len(self._text) - self._start
        blocks = []
        for block in self._blocks:
            blocks.append(block)
            wanted -= len(block)
            if wanted < 0:
                break
        more = "".join(blocks)
        self._source += more
        self._text += more if more.isascii() else more.translate(decoding.WINDOWS_1252)
        return bool(more)


class _Header(NamedTuple):
    """A header's name and value, each with its quotes if it has any."""

    name: str
    value: str
    end: int  # the index after the closing bracket


def _header_at(text: str, start: int) -> _Header | None:
    """The header that the opening bracket at ``start`` begins, if it begins one."""
    name_start = after_spaces(text, start + 1)
    name_end = _end_of_name(text, name_start)
    if name_end is None:
        return None
    for value_start in _starts_of_value(text, name_end):
        for value_end in _ends_of_value(text, value_start):
            bracket = after_wrap(text, value_end)
            if text.startswith("]", bracket):
                return _Header(text[name_start:name_end], text[value_start:value_end], bracket + 1)
    return None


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
        end = _delimiter(text, start, _ENDS_OF_A_BARE_VALUE)
        if end is not None and end > start and text[start] != "\n":
            yield end
        return
    if (end := _end_of_string(text, start)) is not None:
        yield end
    if text[start] == '"':
        # The last backslash of a Windows folder, as in "D:\Games\", is not meant as an escape.
        end = _delimiter(text, start + 1, ('"', _ESCAPED_QUOTE, "\n"))
        if end is not None and text.startswith(_ESCAPED_QUOTE, end):
            yield end + len(_ESCAPED_QUOTE)


def _end_of_string(text: str, start: int) -> int | None:
    """The index after the closing quote."""
    closing_quotes = ('"',) if text[start] == '"' else ("“", "”")
    quote = _delimiter(text, start + 1, closing_quotes)
    if quote is None or text[quote - 1] == "\n":
        return None
    return quote + 1


def _delimiter(text: str, start: int, delimiters: tuple[str, ...]) -> int | None:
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
