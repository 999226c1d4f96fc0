"""The tokenizer of records."""

import contextlib
import functools
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import TypeAlias

import threex8 as tx
from threex8._util.text import quoted
from threex8.notation._actions import VERBS
from threex8.notation._spelling import BLANKS, SPACES
from threex8.records._errors import RecordError

MAX_SIZE = 4_000_000
MAX_TOKENS = 400_000
_MAX_LABEL = 100  # characters of a name that begins a turn

# `lastgroup` is the token's kind, and the group "gap" is what stands between it and the one before.
Token: TypeAlias = re.Match[str]


def _wrappable(excluded: str, escape: str = r"|\\.") -> str:
    """A header's value, which may go on in further lines, though not into the next ``[``."""
    return rf"(?>(?:[^{excluded}\n]++{escape})*)(?>(?:\n(?:[^{excluded}\[\n]++{escape})+)*)"


# No quantifier backtracks, and a syntax error consumes the rest, so tokenizing takes linear time.
# Repeated groups are atomic, since possessive groups are faulty before Python 3.11.5.
_SPACES = f"[{SPACES}]*+"
_WRAP = rf"{_SPACES}(?:\n[{SPACES}>]*+)?"
INDENT = rf"(?>(?:(?!\n)[{BLANKS}])*)"
_STRING = '"' + _wrappable(r'"\\') + '"'
_CURLY_STRING = "[“”„]" + _wrappable(r"“”\\") + "[“”]"  # from a word processor
_BARE_STRING = r'(?![\]\n"“”„])' + _wrappable(r'"“”„\[\]', escape="")
_FOLDER = r'"[^"\n]*+(?<=\\)"'  # its last backslash would escape the quote
TAG = rf"""
    \[ {_SPACES}
    (?P<name> (?i:player) {_WRAP} [0-9] (?= {_WRAP} [:="“”„] )
            | [\w-]++ | {_STRING} | {_CURLY_STRING} )
    (?: [:=] | {_SPACES} [:=] (?=[{BLANKS}"“”„]) )? {_WRAP}
    (?P<value> {_STRING} | {_CURLY_STRING} | {_BARE_STRING} | {_FOLDER} ) {_WRAP} \]
"""
COMMENT_TEXT = r"[^{}\\]*+(?>(?:\\[\s\S][^{}\\]*+)*)"

_VERB = rf"(?i:{'|'.join(VERBS)})(?![^\W0-9])"
_PLAYER_WORD = rf"(?i:player|spieler|p){_WRAP}"
_PLAYER_END = rf"(?:{_WRAP}:|(?={_WRAP}{_VERB}))"
_PLAYER = rf"{_PLAYER_WORD}[0-9]++{_PLAYER_END}"
_TURN_WORD = rf"(?i:turn{_WRAP}|zug{_WRAP})?"
_TURN_END = rf"(?:{_SPACES}[.):]|(?={_SPACES}{_PLAYER}))"
TURN_NUMBER = rf"{_TURN_WORD}[0-9]++{_TURN_END}"
_NUMBERED = rf"{_TURN_WORD}[0-9]++{_SPACES}[.):]"
FENCE = "(?:```|~~~)"
# A line that must not be skipped as prose, since it looks like a turn or a part of the set-up.
RECORD_LINE = rf"""
    [{SPACES}>]*+
    (?: {TURN_NUMBER} {_SPACES} (?: {_PLAYER} | (?:[^:\n]{{1,{_MAX_LABEL}}}:{_SPACES})? {_VERB} )
      | (?:[^:\n]{{1,{_MAX_LABEL}}}:{_SPACES})? {_VERB} {_SPACES} (?: [xX]?[0-9] | [,;(\n] | \Z )
      | \[? (?i:rules|deck|position|first|outcome|winner|player[0-9]) :? {_SPACES} ["“„]
      | \[ {_SPACES} (?i:rules|deck|position|first|outcome|winner|player[0-9]) \b )
"""
_WORD = rf"(?: \([^()\[{{}}\#]*+\) | [xX]?[0-9]++ | [^\W0-9]++ | [^{BLANKS},;{{}}\#\[`] )"
_SYNTAX_HINTS = {
    "[": 'a header line looks like [Name "value"], with \\" for a quote inside the value',
    "{": "a comment must end with }, and comments do not nest: write \\{ for a brace inside one",
    "}": "there is no comment to end here: write \\} for a brace inside one",
}


@functools.lru_cache(maxsize=16)
def _pattern(names: str) -> re.Pattern[str]:
    """The tokens of a record in which these names, as a pattern, may begin a turn."""
    label = rf"(?: (?i:{names}) | [^\W0-9]++ ) {_SPACES} :"
    return re.compile(
        rf"""
        (?P<gap> [{BLANKS},;>]*+ )
        (?: (?P<tag> {TAG} )
          | \{{ (?P<comment> {COMMENT_TEXT} ) \}}
          | \# (?P<line_comment> .*+ )
          | {_PLAYER_WORD} (?P<player> [0-9]++ ) {_PLAYER_END}
          | (?P<known_name> (?i:{names}) ) {_SPACES} :
          | {_TURN_WORD} (?P<turn> [0-9]++ ) {_TURN_END}
          | (?!{_VERB}) (?P<label> [^\W0-9] [^0-9:\n,;{{}}\#\[]{{0,40}} ) :
          # What follows a Markdown fence or a mail's signature line, up to the record's next line.
          | (?P<prose> (?: `.*+ | {FENCE}.*+ | --++ {_SPACES} (?=\n|\Z) )
                       (?>(?: \n (?!{RECORD_LINE}) .*+ )*) )
          # An action goes on up to the next verb or turn. After a comma or a line break, it goes on
          # only with a card, a row or a bracket.
          | (?P<action> {_WORD} (?>(?:
                (?: {INDENT} (?! {_VERB} | {_NUMBERED} [{BLANKS}]*+ [^0-9\#{{`] )
                  | [{BLANKS},]++ (?! {TURN_NUMBER} ) (?= [xX]?[0-9] | [a-hA-H]\b | \( ) )
                (?! {_PLAYER} | {label} ) {_WORD} )*) )
          | (?P<invalid> [\s\S]++ )
          | (?P<end> \Z ) )
        """,
        re.VERBOSE,
    )


def head(text: str) -> tuple[list[Token], Token]:
    """The header lines with the comments among them, and the token that follows."""
    found = []
    for token in _pattern(_any_of((), text)).finditer(text):
        if token.lastgroup not in ("tag", "comment", "line_comment", "prose"):
            break
        found.append(token)
        _check_count(len(found))
    return found, token


def body(first: Token, names: Iterable[str], before: int) -> list[Token]:
    """The tokens from this one on, after so many others. The last is "end"."""
    text, start = first.string, first.start()
    tokens = _pattern(_any_of(names, text[start:])).finditer(text, start)
    found = list(itertools.islice(tokens, MAX_TOKENS + 2))
    if len(found) > 1 and found[-2].lastgroup == "end":  # it matches again, with no gap
        found.pop()
    _check_count(before + len(found) - 1)
    for token in found[-2:]:  # a syntax error takes all the rest
        if token.lastgroup == "invalid":
            line = token["invalid"].partition("\n")[0]
            raise error_at(token, f"cannot read {quoted(line)}: {_SYNTAX_HINTS[line[0]]}")
    return found


def _any_of(names: Iterable[str], text: str) -> str:
    """A pattern for those names that begin a turn in the text. Most records have none."""
    folded, patterns = text.lower(), []
    for name in sorted(names, key=len, reverse=True):
        words = name.lower().split()
        hides_a_token = re.search(r"[{#]|p[0-9]+\s*$", name[:_MAX_LABEL], re.I)
        if words and len(name) <= _MAX_LABEL and not hides_a_token and f"{words[-1]}:" in folded:
            patterns.append(f"[{BLANKS}]++".join(map(re.escape, name.split())))
    return "|".join(patterns) or "(?!)"


def _check_count(tokens: int) -> None:
    if tokens > MAX_TOKENS:
        raise RecordError(f"the record is past the limit of {MAX_TOKENS:,} entries")


def error_at(token: Token, reason: str, violation: tx.Violation | None = None) -> RecordError:
    """The error for a token, which names its line."""
    place = token.start() if token.lastgroup == "end" else token.end("gap")
    line = token.string.count("\n", 0, place) + 1
    return RecordError(f"line {line}: {reason}", line, violation)


@contextlib.contextmanager
def errors_at(token: Token, subject: str) -> Iterator[None]:
    """Turn an error in a token's value into a RecordError with its line."""
    try:
        yield
    except tx.InvalidValueError as error:
        raise error_at(token, f"{subject}: {error}") from None
