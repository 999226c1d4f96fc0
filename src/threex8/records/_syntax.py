"""Cutting a record into its entries, and the escapes that let any text stand inside one."""

import contextlib
import itertools
import re
from collections.abc import Iterator
from typing import TypeAlias

import threex8 as tx
from threex8._notation.spelling import BLANKS, SPACES
from threex8._text.quoting import quoted
from threex8.records._errors import RecordError

MAX_SIZE = 4_000_000
MAX_ENTRIES = 400_000

# `lastgroup` is the entry's kind, and the group "gap" is what stands between it and the one before.
Entry: TypeAlias = re.Match[str]

# No repeat gives back what it took, and the first entry that does not match takes all the rest, so
# reading takes linear time. Groups are atomic, as possessive ones are faulty before Python 3.11.5.
_SPACES = f"[{SPACES}]*+"
_STRING = r'"[^"\\\n]*+(?>(?:\\.[^"\\\n]*+)*)"'
_CURLY_STRING = r"[“”„][^“”\\\n]*+(?>(?:\\.[^“”\\\n]*+)*)[“”]"  # from a word processor
_BARE_STRING = r'[^"“”„\[\]\n]++'
_WORDS = r"[^,;{}\#\[\n]++"
_ENTRY = re.compile(
    rf"""
    (?P<gap> [{BLANKS},;]*+ )
    (?: (?P<tag> \[ {_SPACES} (?P<name> [\w-]++ | {_STRING} | {_CURLY_STRING} ) {_SPACES}
                 (?P<value> {_STRING} | {_CURLY_STRING} | {_BARE_STRING} ) {_SPACES} \] )
      | \{{ (?P<comment> [^{{}}\\]*+ (?>(?:\\[\s\S][^{{}}\\]*+)*) ) \}}
      | \# (?P<remark> .*+ )
      | (?P<turn> [0-9]++ ) {_SPACES} \.
      | [pP] (?P<player> [0-9]++ ) {_SPACES} :
      | (?P<action> {_WORDS} (?>(?: , {_SPACES} (?=[xX]?[0-9]|[a-hA-H]\b) {_WORDS} )*) )
      | (?P<garbled> [\s\S]++ )
      | (?P<end> \Z ) )
    """,
    re.VERBOSE,
)
_GARBLED = {
    "[": 'a header line looks like [Name "value"], with \\" for a quote inside the value',
    "{": "a comment must end with }, and comments do not nest: write \\{ for a brace inside one",
    "}": "there is no comment to end here: write \\} for a brace inside one",
}

_ESCAPES = {"\n": "n", "\r": "r", "\t": "t", "\\": "\\", '"': '"', "{": "{", "}": "}"}
_UNESCAPES = {letter: character for character, letter in _ESCAPES.items()}
_ESCAPE = re.compile(r'\\([uU][0-9a-fA-F]{4}|[nrtNRT\\"{}])')
# What would break a line, command a terminal, reorder the text around it, or not go into UTF-8.
_UNSAFE = r"\\\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff"
_IN_STRINGS, _IN_COMMENTS = re.compile(f'[{_UNSAFE}"]'), re.compile(f"[{_UNSAFE}{{}}]")


def entries(text: str) -> list[Entry]:
    """Every entry, the last of which is "end". What cannot be cut is one entry, "garbled"."""
    found = list(itertools.islice(_ENTRY.finditer(text), MAX_ENTRIES + 2))
    if len(found) > 1 and found[-2].lastgroup == "end":  # it matches again, with no gap
        found.pop()
    if len(found) > MAX_ENTRIES + 1:
        raise RecordError(f"the record is past the limit of {MAX_ENTRIES:,} entries")
    return found


def refusal(entry: Entry, reason: str, violation: tx.Violation | None = None) -> RecordError:
    """The error for an entry, which names its line."""
    place = entry.start() if entry.lastgroup == "end" else entry.end("gap")
    line = entry.string.count("\n", 0, place) + 1
    return RecordError(f"line {line}: {reason}", line, violation)


def refuse_garbled(found: list[Entry]) -> None:
    """Only the entry before the end can be garbled, since it takes all the rest."""
    for entry in found[-2:]:
        if entry.lastgroup == "garbled":
            text = entry["garbled"].partition("\n")[0]
            raise refusal(entry, f"cannot read {quoted(text)}: {_GARBLED[text[0]]}")


@contextlib.contextmanager
def blamed_on(entry: Entry, subject: str) -> Iterator[None]:
    """Give the faults of a value the line on which it stands."""
    try:
        yield
    except tx.InvalidValueError as error:
        raise refusal(entry, f"{subject}: {error}") from None


def string(text: str) -> str:
    """Any text in quotes, on one line."""
    return f'"{_IN_STRINGS.sub(_escaped, text)}"'


def comment(text: str) -> str:
    """Any text in braces, on one line."""
    return f"{{{_IN_COMMENTS.sub(_escaped, text)}}}"


def text_of_string(written: str) -> str:
    """The text of a header's name or value, in quotes or bare."""
    return _unescaped(written[1:-1]) if written[0] in '"“”„' else written.strip()


def text_of_comment(entry: Entry) -> str | None:
    """The text of a comment of either form, or None for any other entry."""
    if entry.lastgroup == "remark":
        return entry["remark"].strip()
    return _unescaped(entry["comment"]) if entry.lastgroup == "comment" else None


def _escaped(match: re.Match[str]) -> str:
    return "\\" + _ESCAPES.get(match[0], f"u{ord(match[0]):04x}")


def _unescaped(text: str) -> str:
    """A backslash that begins no escape stands for itself."""
    return _ESCAPE.sub(lambda m: _UNESCAPES.get(m[1].lower()) or chr(int(m[1][1:], 16)), text)
