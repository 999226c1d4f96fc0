"""The lines of a file: which game each belongs to, and which are titles or other prose.

One test, `_TURN`, says everywhere whether a line is a turn, so a game reads the same alone and at
any place in a file. It looks at the text's outline, in which each header line and each comment is
one mark and blanks. A line break inside one of those is a blank too.
"""

import itertools
import re
from collections.abc import Iterable, Iterator

from threex8._util.decoding import WINDOWS_1252
from threex8._util.text import quoted
from threex8.notation import _actions as actions
from threex8.notation import _typed as typed
from threex8.notation._spelling import BLANKS, SPACES
from threex8.records._syntax import (
    COMMENT,
    GAP,
    MAX_LABEL,
    MAX_SIZE,
    MAX_TOKENS,
    PLAYER,
    TAG,
    TOO_MANY,
    TURN_NUMBER,
    VERB,
    RecordError,
    any_word,
    masked,
)

_MARKS = _FORMAT, _SETUP, _FREE_TAG, _COMMENT, _LINE_COMMENT = "\1\2\3\4\5"
_SETUP_NAME = r"(?i:rules|deck|position|first|outcome|winner|player[0-9])"
_FILLER = any_word(typed.FILLERS | typed.FROM)
_IS_SETUP = re.compile(rf"{_SETUP_NAME}\b")
# A torn comment does not end at a brace in a later header line. A broken header line hides nothing.
_MARKED = re.compile(rf'{TAG} | {COMMENT} (?! [^\n\[{{]*" \]$ ) | \#.*+ | \[.*+', re.X | re.M)


def _action(verb: str) -> str:
    """A pattern for the verb in any language, with the cards and the row that it needs."""
    example = actions.EXAMPLES[verb]
    pattern = any_word(word for word in typed.VERBS if typed.VERBS[word] == verb)
    if re.search("[0-9]", example):
        pattern += rf"(?: [{BLANKS},>]*+ {_FILLER} ){{0,3}} [{BLANKS},>]*+ [xX]?[0-9]++"
    if example[-1].isupper():
        cards = rf"[{BLANKS},>xX0-9]*+"
        pattern += rf"(?: {cards} {_FILLER} ){{0,12}} {cards} [a-hA-H]"
    return pattern


def _lines_that_begin(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"^ [{SPACES},;>]*+ (?=.) (?: {pattern} ) .*+", re.VERBOSE | re.MULTILINE)


# An action is whole, and no other word follows it. So "Spiel 2" and "Take a look" are titles.
_FILLERS = rf"(?: {_FILLER} {GAP} ){{0,3}}"
_ACTION = rf"""(?=\w\w) {_FILLERS} (?={VERB}) (?: {"|".join(map(_action, actions.EXAMPLES))} )
    {GAP} {_FILLERS} (?: $ | [,;.(`{_MARKS}] | [xX]?[0-9] | {VERB} | {PLAYER} | {TURN_NUMBER} )"""
# A turn has a number and a player. Or it has an action, perhaps after a number, player or name.
_COMMENTS = f"[{SPACES}{_COMMENT}]*+"
_TURN = rf"""{_COMMENTS} (?= [^\w\n]*+ \w ) (?: {TURN_NUMBER} {GAP} {PLAYER}
    | (?: {TURN_NUMBER} | {PLAYER} | .{{1,{MAX_LABEL}}} : )? {_COMMENTS} {_ACTION} )"""
# A part of the set-up is never skipped either, even if its bracket or its quote is missing.
_SETUP_LINE = rf"""{_SETUP} | {_SETUP_NAME} :? {GAP} ["“„] | \[ {GAP} {_SETUP_NAME} \b"""
_MARKS_ALONE = rf"(?P<first> [{_MARKS}] ) [{SPACES},;{_MARKS}]*+ $"
_TURN_LINE = _lines_that_begin(_TURN)
_RECORD_LINE = _lines_that_begin(f"{_TURN} | {_SETUP_LINE}")
_NO_TITLE = _lines_that_begin(f"{_MARKS_ALONE} | {_TURN} | {_SETUP_LINE}")
# Markdown's fence, or a mail's signature line.
_FENCE = re.compile(rf"`|(?<![\w)-])(?<![\w)] )(?:~~~|--++{GAP}(?=`|$))", re.MULTILINE)
_BREAK = re.compile(r"\n (?= [ \t>]*+ (?: \n | ``` | ~~~ | --++ [ \t]*+ \n ) )", re.VERBOSE)
_QUOTE_MARKS = re.compile(r"^[ \t\xa0>]*> ?", re.MULTILINE)
# Prose that may be a misspelt turn: it has a turn's number or player, or something like an action.
_DOUBTFUL = re.compile(
    rf"""\b (?=\w) (?: (?: ^ | (?<=>[ ]) ) (?: {TURN_NUMBER} | {PLAYER} ) {GAP} [^\W0-9]
        | (?: (?<=[,;`*}}]) | (?<=[,;:*.)}}-][ ]) ) {_ACTION}
        | [0-9]{{1,3}} [ ]? [A-H] \b | {any_word(actions.EXAMPLES)} {GAP} [xX]?[0-9] ) .*+""",
    re.VERBOSE | re.MULTILINE,
)


def _outline(text: str, most_marks: int = 0) -> str:
    """If there is a limit, only so many header lines and comments become marks."""
    text = masked(text).translate(WINDOWS_1252 | dict.fromkeys(map(ord, _MARKS), "?"))
    return _MARKED.sub(lambda match: _mark(match).ljust(len(match[0])), text, count=most_marks)


def _mark(match: re.Match[str]) -> str:
    if name := match["name"]:
        is_setup = _IS_SETUP.match(name)
        return _FORMAT if name.lower() == "format" else _SETUP if is_setup else _FREE_TAG
    if match[0][0] != "[":
        return _COMMENT if match[0][0] == "{" else _LINE_COMMENT
    in_header = match.string.endswith("]\n", 0, match.start())
    is_torn_format = "[Format ".startswith(match[0][:8]) and not in_header
    return _FORMAT if is_torn_format else match[0]


def split(blocks: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each game's text, with the number of its first line.

    At most one game and one input block are in memory at a time. Of a game that is far past the
    size limit, only enough is given to refuse it.
    """
    pending, line, scanned, is_refused = "", 1, 0, False
    for block in itertools.chain(blocks, [None]):
        pending += block or ""
        if block is not None and len(pending) < 2 * scanned:  # or a long game takes quadratic time
            continue
        # The brace closes a comment that may go on in the next block.
        starts = [0, *_starts(_outline(pending if block is None else pending + " }"))]
        starts += [len(pending)] if block is None and pending.strip() else []
        for start, end in itertools.pairwise(starts):
            if not is_refused:
                yield line, pending[start:end]
            line, is_refused = line + pending.count("\n", start, end), False
        pending = pending[starts[-1] :]
        if len(pending) > 2 * MAX_SIZE:  # with room for the start of the next game
            if not is_refused:
                yield line, pending
            line, is_refused = line + pending.count("\n", 0, -MAX_SIZE), True
            pending = '[Format ""]' + pending[-MAX_SIZE:]
        scanned = len(pending)


def _starts(outline: str) -> Iterator[int]:
    """Where each game but the first begins: at its titles, which begin with an empty line."""
    for last, this in itertools.pairwise(mark.start() for mark in re.finditer(_FORMAT, outline)):
        header = _header_start(outline, last, this)
        turns = max(
            (line.start() for line in _TURN_LINE.finditer(outline, last, header)), default=0
        )
        marks = _FORMAT + _FREE_TAG + _COMMENT + ("" if turns else _SETUP)
        end = max(turns, *(outline.rfind(mark, last, header) for mark in marks))
        if paragraph := _BREAK.search(outline, end, header):
            yield paragraph.end()
        else:
            yield outline.rfind("\n", end, header) + 1 or header


def _header_start(outline: str, last: int, this: int) -> int:
    """The first of the header lines that lead to this Format line, after the last one."""
    text_end = last + len(outline[last:this].rstrip(f" \t\xa0\ufeff\n>{_SETUP}{_FREE_TAG}"))
    paragraph = max((line.end() for line in _BREAK.finditer(outline, text_end, this)), default=0)
    if text_end == last + 1 and not paragraph:  # the game before has only a header
        return this
    return this - len(outline[paragraph or text_end : this].lstrip(" \t\xa0\ufeff\n>"))


def without_prose(text: str, line: int) -> tuple[str, Iterator[str]]:
    """One game's text without its prose and its quote marks, and warnings of doubtful prose.

    The text begins in this line of its file, and every line keeps its number.
    """
    outline = _outline(text, MAX_TOKENS + 1)
    if sum(map(outline.count, _MARKS)) > MAX_TOKENS:
        raise RecordError(TOO_MANY)
    for second in _starts(outline):
        line += text.count("\n", 0, len(text) - len(text[second:].lstrip()))
        hint = "a record holds one game, and records.load_all reads a file of several"
        raise RecordError(f"line {line}: a second game begins: {hint}", line)
    header = outline.find(_FORMAT)
    if header < 0:
        return text, iter(())
    if is_quoted := _QUOTE_MARKS.match(outline, outline.rfind("\n", 0, header) + 1):
        # The reply to a quotation begins after an empty line, which so counts as a fence.
        end = max(mark.start() for mark in _QUOTE_MARKS.finditer(outline))
        outline = outline[:end] + re.sub(r"\n(?=[ \t]*\n)", "`", outline[end:], count=1)
    kept = [*_above(outline, header), *_between_fences(outline, header)]
    prose = [(end, start) for (_, end), (start, _) in itertools.pairwise([(0, 0), *kept])]
    record = "".join(
        "\n" * text.count("\n", *skipped) + text[start:end]
        for skipped, (start, end) in zip(prose, kept, strict=True)
    )
    # What stands above a file's first header belongs to no game, so no turn is lost there.
    doubts = _doubts(text, line, [span for span in prose if span[0] > header or line > 1])
    return _QUOTE_MARKS.sub("", record) if is_quoted else record, doubts


def _doubts(text: str, line: int, prose: list[tuple[int, int]]) -> Iterator[str]:
    for match in (match for span in prose for match in _DOUBTFUL.finditer(text, *span)):
        number = line + text.count("\n", 0, match.start())
        words = quoted(text[text.rfind("\n", 0, match.start()) + 1 : match.end()])
        yield f"line {number}: {words} is skipped as prose, but it may be meant as a turn"


def _above(outline: str, header: int) -> Iterator[tuple[int, int]]:
    """The lines above the Format line that are no titles. Before a fence, # begins a heading."""
    fence = max(outline.rfind("```", 0, header), outline.rfind("~~~", 0, header))
    for line in _NO_TITLE.finditer(outline, 0, header):
        if line["first"] != _LINE_COMMENT or line.start() > fence:
            yield line.span()


def _between_fences(outline: str, start: int) -> Iterator[tuple[int, int]]:
    """The parts of the record, each up to a fence. The next begins at a turn or at the set-up."""
    while fence := _FENCE.search(outline, start):
        yield start, fence.start()
        line = _RECORD_LINE.search(outline, fence.end())
        start = line.start() if line else len(outline)
    yield start, len(outline)
