"""Finding the records in a text: where each begins, and the titles and quoting around it."""

import itertools
import re
from collections.abc import Iterable, Iterator

from threex8.records._errors import RecordError
from threex8.records._syntax import (
    COMMENT_TEXT,
    FENCE,
    INDENT,
    MAX_SIZE,
    RECORD_LINE,
    TAG,
    TURN_NUMBER,
)

TOO_LARGE = f"the text is past the size limit of {MAX_SIZE:,} characters"

# Header lines, and whatever could hide one. The last three alternatives keep the search linear.
_LANDMARK = re.compile(
    rf"""(?P<tag> {TAG} ) | (?P<comment> \{{ {COMMENT_TEXT} (?: \}} | \\?\Z ) )
         | \#.*+ | \[.*+ | \\[{{\\]""",
    re.VERBOSE,
)
_FORMAT = re.compile("format", re.IGNORECASE)
_WITHIN_A_HEADER = re.compile(rf"{INDENT}(?:\n[ \t>]*+)?")
_HEADER_OR_OTHER_LINE = re.compile(
    rf"""(?P<header> (?>(?: {INDENT} (?: [,;] | {TAG} | \{{ {COMMENT_TEXT} \}} | \#.*+ ) )*)
                     {INDENT} (?:\n|\Z) )
         | .*+ \n?""",
    re.VERBOSE,
)
_RECORD_LINE = re.compile(RECORD_LINE, re.VERBOSE)
_MOVES = re.compile(rf"[ \t>]*+ {TURN_NUMBER} | {RECORD_LINE}", re.VERBOSE)
_QUOTE_MARKS = re.compile(r"^(?>(?:[ \t\xa0]*+>)+) ?", re.MULTILINE)
_BREAK = re.compile(rf"[ \t>]*+(?:{FENCE}.*+|--++[ \t]*+)?")


def split(blocks: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each game's text, with the number of lines before it. It holds one game and one block."""
    pending, lines, scanned = "", 0, 0
    for block in itertools.chain(blocks, [None]):
        pending += block or ""
        if block is not None and len(pending) < 2 * scanned:  # or a long game takes quadratic time
            continue
        start = 0
        for end in _boundaries(pending, is_whole=block is None):
            yield lines, pending[start:end]
            lines, start = lines + pending.count("\n", start, end), end
        pending = pending[start:]
        scanned = len(pending)
        if scanned > 2 * MAX_SIZE:  # with room for the start of the next game
            raise RecordError(TOO_LARGE)
    if pending.strip():
        yield lines, pending


def _boundaries(text: str, *, is_whole: bool) -> Iterator[int]:
    """Where each game but the first begins: at the header that has the next Format line."""
    if len(_FORMAT.findall(text)) < 2:  # the usual case, which needs no closer look
        return
    last_format = None
    header = floor = end = 0  # where this run of header lines starts, and what ends before it
    # A comment that reaches the end may be closed in the next block. A brace marks it as unclosed.
    for match in _LANDMARK.finditer(text + " {" * is_whole):
        if match.lastgroup == "tag":
            if not _WITHIN_A_HEADER.fullmatch(text, end, match.start()):
                header, floor = match.start(), end
            if match["name"].lower() == "format":
                if last_format is not None:
                    joined = header <= last_format  # the game before has only a header
                    yield match.start() if joined else _title_start(text, floor, header)
                last_format = match.start()
        if match.lastgroup:
            end = match.end()


def _title_start(text: str, floor: int, header: int) -> int:
    """The paragraphs between one game's last turn and the next header belong to that header."""
    *lines, indent = text[floor:header].split("\n")
    if not lines or _MOVES.match(indent):
        return header
    start = place = header - len(indent)
    for line in reversed(lines[1:]):
        if _MOVES.match(line):
            break
        place -= len(line) + 1
        if _BREAK.fullmatch(line):
            start = place
    return start


def unwrap(text: str) -> str:
    """One game's text without a mail's quote marks and without titles. Lines keep their numbers."""
    start = _format_line(text)
    if start is None:
        return text
    line_start = text.rfind("\n", 0, start) + 1
    if _QUOTE_MARKS.match(text, line_start) and "}" not in text[line_start:start]:
        text = _unquoted(text)
        start = _format_line(text) or 0
    lines: list[str] = []
    headings = []  # comments, unless a Markdown fence follows
    for match in _HEADER_OR_OTHER_LINE.finditer(text, 0, start):
        line = match[0]
        if line.lstrip().startswith("#"):
            headings.append(len(lines))
        elif re.match(rf"\s*{FENCE}", line):
            while headings:
                lines[headings.pop()] = "\n"
        is_kept = match["header"] is not None or _RECORD_LINE.match(line)
        lines.append(line if is_kept else "\n" * line.count("\n"))
    return "".join(lines) + text[start:]


def _format_line(text: str) -> int | None:
    tags = (match for match in _LANDMARK.finditer(text + " {") if match.lastgroup == "tag")
    return next((tag.start() for tag in tags if tag["name"].lower() == "format"), None)


def _unquoted(text: str) -> str:
    """What follows the quotation after a blank line is the reply, which a signature line marks."""
    end = max(match.start() for match in _QUOTE_MARKS.finditer(text))
    reply = re.sub(r"\n[ \t]*\n", "\n--\n", text[end:], count=1)
    return _QUOTE_MARKS.sub("", text[:end] + reply)
