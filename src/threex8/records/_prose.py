"""Parts a game's lines into its record and the prose around it.

Above the header, prose is a title. Below it, prose is skipped only after a fence or a quotation.
Anywhere else it stays in the record, where the parser of turns refuses it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from threex8.records._lines import QUOTE_MARKS, Kind, Line
from threex8.records._tokens import Token


class Parted(NamedTuple):
    """The record's tokens, without quote marks, and what was skipped below its header."""

    tokens: list[Token]
    skipped: list[Line]


def parted(lines: Sequence[Line]) -> Parted:
    """Sort one game's lines."""
    header = _first_header_line(lines)
    is_quoted = header < len(lines) and lines[header].is_quoted
    reply = _start_of_reply(lines) if is_quoted else None
    kept = list(_kept_above_header(lines[:header]))
    skipped = []
    is_in_prose = False
    for index in range(header, len(lines)):
        line = lines[index]
        if index == reply:
            is_in_prose = True
        elif line.kind in (Kind.TURN, Kind.SETUP):
            is_in_prose = False
        if is_in_prose:
            skipped.append(line)
            continue
        kept.append(line)
        if fence := _from_the_fence_on(line):
            skipped.append(fence)
            is_in_prose = True
    tokens = [token for line in kept for token in _record_tokens(line, is_quoted)]
    return Parted(tokens, skipped)


def _first_header_line(lines: Sequence[Line]) -> int:
    """The Format line. If there is none, the line that an error should name."""
    kinds = [line.kind for line in lines]
    if Kind.FORMAT in kinds:
        return kinds.index(Kind.FORMAT)
    start = kinds.index(Kind.HEADER) if Kind.HEADER in kinds else 0
    while start > 0 and lines[start - 1].looks_like_a_header:
        start -= 1
    return start


def _kept_above_header(lines: Sequence[Line]) -> Iterator[Line]:
    """The lines that are no titles. Above a Markdown fence, # begins a heading and no comment."""
    fences = [index for index, line in enumerate(lines) if _has_markdown_fence(line)]
    last_fence = max(fences, default=-1)
    for index, line in enumerate(lines):
        if line.kind in (Kind.HEADER, Kind.SETUP, Kind.TURN):
            yield line
        elif line.kind is Kind.COMMENT:
            is_heading = line.tokens[0].kind == "line_comment" and index < last_fence
            if not is_heading:
                yield line


def _has_markdown_fence(line: Line) -> bool:
    fences = [token.text for token in line.tokens if token.kind == "fence"]
    return any("```" in fence or "~~~" in fence for fence in fences)


def _start_of_reply(lines: Sequence[Line]) -> int | None:
    """The reply to a quotation begins at the first empty line below the last quoted one."""
    last_quoted = max(index for index, line in enumerate(lines) if line.is_quoted)
    for index in range(last_quoted + 1, len(lines)):
        if lines[index].kind is Kind.BLANK and lines[index].is_break:
            return index
    return None


def _from_the_fence_on(line: Line) -> Line | None:
    for index, token in enumerate(line.tokens):
        if token.kind == "fence":
            rest = line.tokens[index:]
            source = "".join(each.source for each in rest)
            return Line(Kind.FENCE, token.line, rest, source, is_quoted=False)
    return None


def _record_tokens(line: Line, is_quoted: bool) -> Iterator[Token]:
    """A line's tokens up to its fence. In a quoted record, each line loses its quote marks."""
    for index, token in enumerate(line.tokens):
        if token.kind == "fence":
            return
        if not is_quoted:
            yield token
        elif index == 0 and token.kind == "text":
            yield token._replace(text=_unquoted(token.text))
        else:
            yield token._replace(text=_wraps_unquoted(token.text), name=_wraps_unquoted(token.name))


def _wraps_unquoted(text: str) -> str:
    first, *others = text.split("\n")
    return "\n".join([first, *map(_unquoted, others)])


def _unquoted(text: str) -> str:
    marks = QUOTE_MARKS.match(text)
    return text[marks.end() :] if marks else text
