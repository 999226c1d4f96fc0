"""The tokenizer of records, and the escapes in strings and comments."""

import contextlib
import itertools
import re
from collections.abc import Iterator
from typing import TypeAlias

import threex8 as tx
from threex8._notation.spelling import BLANKS, SPACES
from threex8._text.quoting import quoted
from threex8.records._errors import RecordError

MAX_TOKENS = 400_000

# `lastgroup` is the token's kind, and the group "gap" is what stands between it and the one before.
Token: TypeAlias = re.Match[str]

# No quantifier backtracks, and a syntax error consumes the rest, so tokenizing takes linear time.
# Repeated groups are atomic, since possessive groups are faulty before Python 3.11.5.
_SPACES = f"[{SPACES}]*+"
_STRING = r'"[^"\\\n]*+(?>(?:\\.[^"\\\n]*+)*)"'
_CURLY_STRING = r"[“”„][^“”\\\n]*+(?>(?:\\.[^“”\\\n]*+)*)[“”]"  # from a word processor
_BARE_STRING = r'[^"“”„\[\]\n]++'
_WORDS = r"[^,;{}\#\[\n]++"
_TOKEN = re.compile(
    rf"""
    (?P<gap> [{BLANKS},;]*+ )
    (?: (?P<tag> \[ {_SPACES} (?P<name> [\w-]++ | {_STRING} | {_CURLY_STRING} ) {_SPACES}
                 (?P<value> {_STRING} | {_CURLY_STRING} | {_BARE_STRING} ) {_SPACES} \] )
      | \{{ (?P<comment> [^{{}}\\]*+ (?>(?:\\[\s\S][^{{}}\\]*+)*) ) \}}
      | \# (?P<line_comment> .*+ )
      | (?P<turn> [0-9]++ ) {_SPACES} \.
      | [pP] (?P<player> [0-9]++ ) {_SPACES} :
      | (?P<action> {_WORDS} (?>(?: , {_SPACES} (?=[xX]?[0-9]|[a-hA-H]\b) {_WORDS} )*) )
      | (?P<invalid> [\s\S]++ )
      | (?P<end> \Z ) )
    """,
    re.VERBOSE,
)
_SYNTAX_HINTS = {
    "[": 'a header line looks like [Name "value"], with \\" for a quote inside the value',
    "{": "a comment must end with }, and comments do not nest: write \\{ for a brace inside one",
    "}": "there is no comment to end here: write \\} for a brace inside one",
}

_ESCAPES = {"\n": "n", "\r": "r", "\t": "t", "\\": "\\", '"': '"', "{": "{", "}": "}"}
_UNESCAPES = {letter: character for character, letter in _ESCAPES.items()}
_ESCAPE = re.compile(r'\\([uU][0-9a-fA-F]{4}|[nrtNRT\\"{}])')
# Escaped on writing: control characters, line separators, bidi controls and surrogates.
_UNSAFE = r"\\\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff"
_IN_STRINGS, _IN_COMMENTS = re.compile(f'[{_UNSAFE}"]'), re.compile(f"[{_UNSAFE}{{}}]")


def tokenize(text: str) -> list[Token]:
    """Every token; the last is "end". From a syntax error on, the text is one "invalid" token."""
    found = list(itertools.islice(_TOKEN.finditer(text), MAX_TOKENS + 2))
    if len(found) > 1 and found[-2].lastgroup == "end":  # it matches again, with no gap
        found.pop()
    if len(found) > MAX_TOKENS + 1:
        raise RecordError(f"the record is past the limit of {MAX_TOKENS:,} entries")
    return found


def error_at(token: Token, reason: str, violation: tx.Violation | None = None) -> RecordError:
    """The error for a token, which names its line."""
    place = token.start() if token.lastgroup == "end" else token.end("gap")
    line = token.string.count("\n", 0, place) + 1
    return RecordError(f"line {line}: {reason}", line, violation)


def reject_invalid(found: list[Token]) -> None:
    """Raise for a syntax error. Only the token before the end can be one."""
    for token in found[-2:]:
        if token.lastgroup == "invalid":
            text = token["invalid"].partition("\n")[0]
            raise error_at(token, f"cannot read {quoted(text)}: {_SYNTAX_HINTS[text[0]]}")


@contextlib.contextmanager
def errors_at(token: Token, subject: str) -> Iterator[None]:
    """Turn an error in a token's value into a RecordError with its line."""
    try:
        yield
    except tx.InvalidValueError as error:
        raise error_at(token, f"{subject}: {error}") from None


def string(text: str) -> str:
    """Any text in quotes, on one line."""
    return f'"{_IN_STRINGS.sub(_escaped, text)}"'


def comment(text: str) -> str:
    """Any text in braces, on one line."""
    return f"{{{_IN_COMMENTS.sub(_escaped, text)}}}"


def text_of_string(written: str) -> str:
    """The text of a header's name or value, in quotes or bare."""
    return _unescaped(written[1:-1]) if written[0] in '"“”„' else written.strip()


def text_of_comment(token: Token) -> str | None:
    """The text of a comment of either form, or None for any other token."""
    if token.lastgroup == "line_comment":
        return token["line_comment"].strip()
    return _unescaped(token["comment"]) if token.lastgroup == "comment" else None


def _escaped(match: re.Match[str]) -> str:
    return "\\" + _ESCAPES.get(match[0], f"u{ord(match[0]):04x}")


def _unescaped(text: str) -> str:
    """A backslash that begins no escape stands for itself."""
    return _ESCAPE.sub(lambda m: _UNESCAPES.get(m[1].lower()) or chr(int(m[1][1:], 16)), text)
