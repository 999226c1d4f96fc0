"""Separates a game's record from the prose around it.

Above the header, prose is a title and is dropped. A turn or a comment there is kept.

Below the header, prose and comments are skipped only after a fence, or in the reply below a record
that a mail quotes. Any other prose stays in the record and is parsed like a turn. That usually ends
in an error, but a line that begins with a card or a row is read as the rest of the action above it.

A line that is skipped below the header, or as the next game's title, gives a warning if it may be a
mistyped turn.
"""

import functools
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from threex8._util.text import quoted
from threex8.notation import _spelling as spelling
from threex8.notation import _typed as typed
from threex8.records import _entries
from threex8.records._lines import QUOTE_MARKS, Kind, Line
from threex8.records._syntax import Token

_CARD = re.compile("[xX]?[0-9]+")
_CARD_AND_ROW = re.compile(r"\b[xXpP]?[0-9]{1,3} ?(?:[A-H]\b|[a-h]\W*$)")
_PUNCTUATION = re.compile(r"[^\w\s]+")
_LETTERS = re.compile(r"[^\W0-9]+")
_ROW = re.compile("[a-h]")
_ALSO_A_NOUN = "spiel"  # "Spiel 2" is German for "Game 2"
_LONGEST_ACTION = 20  # words that are looked at after a verb

_VERBS = tuple(typed.VERBS)
_LONGEST_VERB = max(map(len, _VERBS))
_VERBS_WITHOUT_A_CARD_AND_ROW = tuple(
    word for word, verb in typed.VERBS.items() if verb not in ("play", "shift", "block")
)


class Separated(NamedTuple):
    """The record's tokens, without quote marks, and what was skipped below its header."""

    tokens: list[Token]
    skipped: list[Line]


def separate(lines: Sequence[Line]) -> Separated:
    """Keep or skip each line of one game. Skipping ends at the next turn or set-up header."""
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
    return Separated(tokens, skipped)


def _first_header_line(lines: Sequence[Line]) -> int:
    """The index of the Format line. If there is none, of the line that an error should name."""
    kinds = [line.kind for line in lines]
    if Kind.FORMAT in kinds:
        return kinds.index(Kind.FORMAT)
    for index, line in enumerate(lines):
        if line.kind is Kind.TURN or line.looks_like_a_header:
            return index
    return 0


def _kept_above_header(lines: Sequence[Line]) -> Iterator[Line]:
    """All but the titles. Above a Markdown fence, a # line is a heading, and so a title too."""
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
    """The part of a line that begins with its first fence, if it has one."""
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
    """A wrapped header or comment has quote marks in each line but its first."""
    first, *others = text.split("\n")
    return "\n".join([first, *map(_unquoted, others)])


def _unquoted(text: str) -> str:
    marks = QUOTE_MARKS.match(text)
    return text[marks.end() :] if marks else text


def doubts(skipped: Iterable[Line]) -> Iterator[str]:
    """A warning for each of these lines that is damaged or may be a turn."""
    for line in skipped:
        if line.kind is Kind.DAMAGED:
            yield f"line {line.number}: {quoted(line.source.strip())} is damaged, and is skipped"
            continue
        for number, text in enumerate(line.source.split("\n"), line.number):
            if _may_be_a_turn(text):
                doubt = "is skipped as prose, but it may be meant as a turn"
                yield f"line {number}: {quoted(text)} {doubt}"


def _may_be_a_turn(text: str) -> bool:
    if not _LETTERS.search(text):
        return False
    text = unicodedata.normalize("NFC", text[: typed.MAX_SIZE]).replace("`", " ")
    rest = _entries.after_number_or_player(text)
    if rest and not rest[0].isdigit():
        return True  # "2. gorw", but not the time "20.15"
    if _CARD_AND_ROW.search(text):
        return True  # "plya 5 A"
    text = text.casefold()
    if any(_has_an_action(clause) for clause in _PUNCTUATION.split(text)):
        return True
    # A colon may end a player's name, or be the slip itself.
    readings = {text, text.partition(":")[2], text.rpartition(":")[2]}
    return any(map(_has_only_mistyped_verbs, readings))


def _has_an_action(clause: str) -> bool:
    """Whether a verb is used as in a turn, and not as in "I had to draw twice"."""
    words = [word for word in spelling.split(clause) if word not in typed.FILLERS]
    for index, word in enumerate(words):
        if word not in typed.VERBS:
            continue
        action = words[index : index + _LONGEST_ACTION]
        if len(action) > 1 and _CARD.fullmatch(action[1]) and word != _ALSO_A_NOUN:
            return True  # "play 5"
        if _is_action(action):
            return True  # "gorw draw", "Bo grow draw"
        if index == 0 and (_is_action(action[:1]) or _is_action(action[:2])):
            return True  # "grow drwa", "discard A drwa"
    return False


def _is_action(words: list[str]) -> bool:
    return typed.begins_with_action(" ".join(words))


def _has_only_mistyped_verbs(text: str) -> bool:
    """Whether the text is only verbs with slips in them, apart from cards, a row and marks."""
    words = _LETTERS.findall(text)
    if not words:
        return False
    if _ROW.fullmatch(words[-1]) and _resembles("".join(words[:-1]), _VERBS):
        return True  # "dicsard a", "play a"
    letters = "".join(words)
    if typed.VERBS.get(letters[:-2]) == "discard":
        return True  # "discard Az", with a slip beside the row
    verbs = _VERBS_WITHOUT_A_CARD_AND_ROW
    if letters.startswith(verbs) and letters.endswith(verbs):
        return True  # "growdraw"
    if _resembles(letters, verbs):
        return True  # "gr ow", "tkae 39"
    return all(_resembles(word, verbs) for word in words)  # "gorw drwa"


def _resembles(word: str, verbs: tuple[str, ...]) -> bool:
    """Whether the word equals one of the verbs once each has lost at most one letter."""
    if len(word) > _LONGEST_VERB + 1:
        return False
    return not _all_shortened(verbs).isdisjoint(_shortened(word))


@functools.cache
def _all_shortened(verbs: tuple[str, ...]) -> frozenset[str]:
    return frozenset(form for verb in verbs for form in _shortened(verb))


def _shortened(word: str) -> list[str]:
    """The word, and the word without each of its letters in turn."""
    return [word[:index] + word[index + 1 :] for index in range(len(word) + 1)]
