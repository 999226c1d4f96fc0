"""Cuts a file into headers, comments, fences, line breaks and plain text, as it is being read."""

import re
from collections.abc import Iterable, Iterator

from threex8._util import decoding
from threex8.records import _brackets, _entries
from threex8.records._tokens import MAX_SIZE, Token, TokenKind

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


def tokens(blocks: Iterable[str], first_line: int = 1) -> Iterator[Token]:
    """The tokens of a text that comes in blocks. Their sources add up to the text."""
    scanner = _Scanner(iter(blocks), first_line)
    while scanner.has_more():
        yield scanner.next_token()


class _Scanner:
    """It reads a further block only if a token may go on there, and forgets what it has cut."""

    def __init__(self, blocks: Iterator[str], line: int) -> None:
        self._blocks = blocks
        self._line = line
        self._source = ""  # as it was decoded, with a surrogate for each byte that is not UTF-8
        self._text = ""  # the same, with those bytes read as Windows-1252
        self._start = 0  # of the next token
        self._end_of_line = 0  # of the last header, which is looked for once however many share it

    def has_more(self) -> bool:
        if 2 * self._start > len(self._text):
            self._source = self._source[self._start :]
            self._text = self._text[self._start :]
            self._end_of_line -= self._start
            self._start = 0
        return self._start < len(self._text) or self._read_more()

    def next_token(self) -> Token:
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
        if self._end_of_line <= self._start:
            self._end_of_line = self._find(_END_OF_LINE, self._start)
        header = _brackets.header_at(self._text, self._start)
        if header is None:
            self._read_wrapped_header()
            header = _brackets.header_at(self._text, self._start)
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
        """It takes the rest of its line, so that a brace in its value begins no comment."""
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
        ends_the_line = end == len(self._text) or self._text[end] == "\n"
        fence = _fence_in(self._text[self._start : end], ends_the_line)
        if fence is None:
            return self._cut("text", end)
        if fence > 0:
            return self._cut("text", self._start + fence)
        return self._cut("fence", end)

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


def _fence_in(text: str, ends_the_line: bool) -> int | None:
    """The index of the first fence: any backtick, or ``~~~`` or a last ``--`` after no word."""
    for mark in _FENCE_MARK.finditer(text):
        if mark[0] == "`":
            return mark.start()
        if _END_OF_A_WORD.search(text, max(mark.start() - 2, 0), mark.start()):
            continue
        after = _brackets.after_spaces(text, mark.end())
        is_last = ends_the_line and after == len(text)
        if mark[0] == "~~~" or is_last or text.startswith("`", after):
            return mark.start()
    return None
