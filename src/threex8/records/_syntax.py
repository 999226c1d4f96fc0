"""The tokens of a record, and the error for a text that cannot be read."""

import contextlib
import functools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import threex8 as tx
from threex8._util.text import quoted
from threex8.notation import _typed as typed
from threex8.notation._spelling import BLANKS, SPACES

MAX_SIZE = 4_000_000
MAX_TOKENS = 400_000
TOO_MANY = f"the record is past the limit of {MAX_TOKENS:,} entries"
MAX_LABEL = 100  # characters of a name that begins a turn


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


class Token(NamedTuple):
    """Its kind is the name of a group in `_pattern`. A header line has its value as its text."""

    kind: str
    text: str
    line: int
    name: str = ""  # of a header line, as it is written


def masked(text: str) -> str:
    """The text at the same length, with its escaped quotes, braces and backslashes hidden."""
    for character in "\\{}":
        text = text.replace(f"\\{character}", "\\_")
    return text.replace('\\"', "\\\0")


# The patterns are for masked text. A repeated group takes memory for each round, so it is bounded.
GAP = f"[{SPACES}]*+"
_WRAP = rf"{GAP}(?:\n[{SPACES}>]*+)?"  # a mail may break a line at any blank


def _value(excluded: str) -> str:
    """A header's value, which may go on in further lines, though not into the next ``[``."""
    return rf"[^{excluded}\n]*+ (?>(?: \n [^{excluded}\[\n]++ ){{0,9999}})"


_STRING = '"' + _value('"') + '"'
_CURLY_STRING = "[“”„]" + _value("“”") + "[“”]"  # from a word processor
_BARE_STRING = r'(?![\]\n"“”„])' + _value(r'"“”„\[\]\0')
_FOLDER = r'"[^"\n\0]*+ (?<=\\)\0'  # its last backslash would escape the quote
TAG = rf"""
    \[ {GAP}
    (?P<name> (?i:player) {_WRAP} [0-9] (?= {_WRAP} [:="“”„] )
            | [\w-]++ | {_STRING} | {_CURLY_STRING} )
    (?: [:=] | {GAP} [:=] (?=[{BLANKS}"“”„]) )? {_WRAP}
    (?P<tag> {_STRING} | {_CURLY_STRING} | {_BARE_STRING} | {_FOLDER} ) {_WRAP} \]
"""
COMMENT = rf"\{{ (?P<comment> [^{{}}]{{0,{MAX_SIZE}}}+ ) \}}"


def any_word(words: Iterable[str]) -> str:
    """A pattern for one of these words, whole and in any letter case."""
    return rf"(?i:{'|'.join(sorted(words))})(?![^\W0-9])"


VERB = any_word(typed.VERBS)
_PLAYER_WORD = rf"(?i:player|spieler|p){_WRAP}"
_PLAYER_END = rf"(?:{_WRAP}:|(?={_WRAP}{VERB}))"
PLAYER = rf"{_PLAYER_WORD}[0-9]++{_PLAYER_END}"
_TURN_WORD = rf"(?i:turn{_WRAP}|zug{_WRAP})?"
_TURN_END = rf"(?:{GAP}[.):]|(?={GAP}{PLAYER}))"
TURN_NUMBER = rf"{_TURN_WORD}[0-9]++{_TURN_END}"
_NEXT_TURN = rf"{_TURN_WORD}[0-9]++{GAP}[.):] [{BLANKS}]*+ [^0-9\#{{]"  # and not "take 39. 2."
_WORD = rf"(?: \([^()\[{{}}\#]*+\) | [xX]?[0-9]++ | [^\W0-9]++ | [^{BLANKS},;{{}}\#\[] )"
_HINTS = {
    "[": 'a header line looks like [Name "value"], with \\" for a quote inside the value',
    "{": "a comment must end with }, and comments do not nest: write \\{ for a brace inside one",
    "}": "there is no comment to end here: write \\} for a brace inside one",
}


@functools.lru_cache(maxsize=16)
def _pattern(names: str) -> re.Pattern[str]:
    """The tokens of a record in which these names, as a pattern, may begin a turn."""
    return re.compile(
        rf"""
        (?P<gap> [{BLANKS},;>]*+ )
        (?: {TAG}
          | {COMMENT}
          | \# (?P<line_comment> .*+ )
          | {_PLAYER_WORD} (?P<player> [0-9]++ ) {_PLAYER_END}
          | (?P<known_name> (?i:{names}) ) {GAP} :
          | {_TURN_WORD} (?P<turn> [0-9]++ ) {_TURN_END}
          | (?!{VERB}) (?P<label> [^\W0-9] [^0-9:\n,;{{}}\#\[]{{0,40}} ) :
          # Words go on up to a full stop or the next turn, and the notation reads them. After a
          # comma or a line break they go on only with a card, a row or a bracket.
          | (?P<words> (?=[^\W0-9]) {_WORD} (?>(?: (?<!\.)
                (?: [^\S\n]*+ {GAP} (?! {_NEXT_TURN} )
                  | [{BLANKS},]++ (?! {TURN_NUMBER} ) (?= [xX]?[0-9] | [a-hA-H]\b | \( ) )
                (?! {PLAYER} | (?: (?i:{names}) | [^\W0-9]++ ) {GAP} : ) {_WORD}
            ){{0,{typed.MAX_SIZE}}}) )
          | (?P<invalid> .++ )
          | (?P<end> \Z ) )
        """,
        re.VERBOSE,
    )


def tokens(text: str, line: int, names: Iterable[str] = ()) -> Iterator[Token]:
    """The tokens of a text that begins in this line of its file. They end with "end"."""
    counted = 0
    for count, match in enumerate(_pattern(_any_name(names, text)).finditer(masked(text))):
        kind = match.lastgroup or "end"
        if count >= MAX_TOKENS and kind != "end":
            raise RecordError(TOO_MANY)
        index = match.start() if kind == "end" else match.end("gap")
        line, counted = line + text.count("\n", counted, index), index
        name = text[match.start("name") : match.end("name")] if kind == "tag" else ""
        yield Token(kind, text[match.start(kind) : match.end(kind)], line, name)


def checked(token: Token) -> Token:
    """Refuse a token that no grammar could take."""
    if token.kind == "invalid":
        hint = _HINTS.get(token.text[0], "an action begins with its verb")
        raise error_at(token, f"cannot read {quoted(token.text)}: {hint}")
    if token.kind == "words" and len(token.text) > typed.MAX_SIZE:
        raise error_at(
            token, f"{quoted(token.text)} is past the limit of {typed.MAX_SIZE} characters"
        )
    return token


def _any_name(names: Iterable[str], text: str) -> str:
    """A pattern for those names that begin a turn in the text. Most records have none."""
    patterns = []
    for name in sorted(names, key=len, reverse=True):
        words = masked(name).split()
        hides_a_token = re.search(r"[{#]|p[0-9]+\s*$", name[:MAX_LABEL], re.I)
        is_used = words and f"{name.lower().split()[-1]}:" in text.lower()
        if is_used and len(name) <= MAX_LABEL and not hides_a_token:
            patterns.append(f"[{BLANKS}]++".join(map(re.escape, words)))
    return "|".join(patterns) or "(?!)"


def error_at(token: Token, reason: str, violation: tx.Violation | None = None) -> RecordError:
    """The error for a token, which names its line."""
    return RecordError(f"line {token.line}: {reason}", token.line, violation)


@contextlib.contextmanager
def errors_at(token: Token, subject: str) -> Iterator[None]:
    """Turn an error in a token's value into a RecordError with its line."""
    try:
        yield
    except tx.InvalidValueError as error:
        raise error_at(token, f"{subject}: {error}") from None
