"""The parser of turns. It cuts text into turn numbers, players, names and actions.

The notation reads an action's words. This module only finds where they begin and end.
"""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator

from threex8._util.text import quoted
from threex8.notation import _typed as typed
from threex8.notation._spelling import BLANKS, MAX_DIGITS
from threex8.records._syntax import (
    MAX_ENTRIES,
    RecordError,
    Token,
    TokenKind,
    after,
    after_spaces,
    after_wrap,
    error_at,
)

MAX_NAME = 100  # characters of a name that begins a turn

_BETWEEN_ENTRIES = re.compile(f"[{BLANKS},;>]*")
_BETWEEN_WORDS = re.compile(f"[{BLANKS},]*")
_BLANKS = re.compile(f"[{BLANKS}]*")
_COLON = re.compile(":")
_DIGITS = re.compile("[0-9]+")
_LETTERS = re.compile(r"[^\W0-9]+")
_ACCENTED_LETTERS = re.compile(r"(?:[^\W0-9]|[\u0300-\u036f]){1,40}")  # macOS keeps accents apart
_PLAYER_WORD = re.compile("player|spieler|p", re.IGNORECASE)
_TURN_WORD = re.compile("turn|zug", re.IGNORECASE)
_UNKNOWN_NAME = re.compile(r"[^\W0-9][^0-9:\n,;{}#\[]{0,40}(?=:)")
_CARDS_IN_BRACKETS = re.compile(r"\([^()\[{}]*\)")
_WORD = re.compile(r"[xX]?[0-9]+|[^\W0-9]+|[^;{}\[]")
_CARD_ROW_OR_BRACKET = re.compile(r"[xX]?[0-9]|[a-hA-H]\b|\(")
_REST_OF_LINE = re.compile(".*")

_HINTS = {
    "[": 'a header line looks like [Name "value"], with \\" for a quote inside the value',
    "{": "a comment must end with }, and comments do not nest: write \\{ for a brace inside one",
    "}": "there is no comment to end here: write \\} for a brace inside one",
}

_Found = tuple[TokenKind, str, int]  # an entry's kind and text, and the index after it


def entries(tokens: Iterable[Token], names: Iterable[str]) -> list[Token]:
    """A record's tokens, with its text cut into entries. The players' names may begin turns."""
    found: list[Token] = []
    for entry in _parsed(tokens, _patterns_for(names)):
        if len(found) == MAX_ENTRIES:
            raise RecordError(f"the record is past the limit of {MAX_ENTRIES:,} entries")
        _check(entry)
        found.append(entry)
    return found


def is_text(token: Token) -> bool:
    """Whether the token is left to the parser of turns, which refuses a broken header."""
    return token.kind in ("text", "broken_header")


def is_empty(text: str) -> bool:
    """Whether the text has only what may stand between two entries."""
    return _BETWEEN_ENTRIES.fullmatch(text) is not None


def is_turn(line: str) -> bool:
    """Whether a line's text begins as a turn does, whether or not the turn is legal.

    It does if it has a number and a player, or a whole action. The action may follow a number, a
    player or a name. So "2. P2: gorw" and "Bo: grow" are turns. "Take a look" is none, and neither
    is "Pass it on", because only another verb may follow a whole action.
    """
    if not _has_a_digit_or_a_verb(line):
        return False  # which spares the parser most lines of prose
    parser = _Parser(line)
    entry = parser.next_entry()
    if entry is not None and entry.kind in ("turn_number", "player"):
        has_number = entry.kind == "turn_number"
        entry = parser.next_entry()
        if has_number and entry is not None and entry.kind == "player":
            return True
    return parser.is_whole_action(entry) or _has_an_action_after_a_name(line)


def _has_a_digit_or_a_verb(line: str) -> bool:
    if _DIGITS.search(line):
        return True
    return any(map(_is_verb, _ACCENTED_LETTERS.findall(line)))


def _has_an_action_after_a_name(line: str) -> bool:
    """The players' names are not known yet, so any text before a colon may be one."""
    start_of_line = line[: MAX_NAME + 1].partition("\n")[0]
    undamaged = start_of_line.partition("\0")[0]
    for colon in _COLON.finditer(undamaged, 1):
        parser = _Parser(line, start=colon.end())
        if parser.is_whole_action(parser.next_entry()):
            return True
    return False


def turn_number(line: str) -> int:
    """The number of a line that begins like "12.", or else 0.

    Other marks do not count, because a wrapped "grow (20 92 28)" leaves "28)" at a line's start.
    """
    parser = _Parser(line)
    entry = parser.next_entry()
    if entry is None or entry.kind != "turn_number" or len(entry.text) > MAX_DIGITS:
        return 0
    mark = line[parser.start - 1]
    return int(entry.text) if mark == "." else 0


def after_number_or_player(line: str) -> str:
    """The text after the turn number or player that a line begins with. Empty if it has none."""
    parser = _Parser(line)
    entry = parser.next_entry()
    if entry is None or entry.kind not in ("turn_number", "player"):
        return ""
    return line[parser.start :].strip()


def has_a_verb(line: str) -> bool:
    """Whether any word is a verb of any language."""
    words = _ACCENTED_LETTERS.findall(line[: typed.MAX_SIZE])
    return any(map(_is_verb, words))


def begins_with_card_or_row(line: str) -> bool:
    """Whether the line could be the rest of an action that was wrapped."""
    return bool(_CARD_ROW_OR_BRACKET.match(line, after(_BETWEEN_ENTRIES, line, 0)))


def is_before_a_verb(text: str, start: int) -> bool:
    """Whether the next word, in this line or the next, is a verb of any language."""
    word = _ACCENTED_LETTERS.match(text, after_wrap(text, start))
    return word is not None and _is_verb(word[0])


def _is_verb(word: str) -> bool:
    return unicodedata.normalize("NFC", word).casefold() in typed.VERBS


class _Parser:
    """Reads one entry after another from a text that has no header and no comment."""

    def __init__(
        self, text: str, line: int = 1, names: Iterable[re.Pattern[str]] = (), start: int = 0
    ) -> None:
        self._text = text
        self._line = line
        self._names = names
        self.start = start  # of what is still to be read

    def entries(self) -> Iterator[Token]:
        return iter(self.next_entry, None)

    def next_entry(self) -> Token | None:
        start = after(_BETWEEN_ENTRIES, self._text, self.start)
        if start == len(self._text):
            return None
        kind, text, end = (
            self._player(start)
            or self._known_name(start)
            or self._turn_number(start)
            or self._unknown_name(start)
            or self._action(start)
            or self._unreadable(start)
        )
        line = self._line + self._text.count("\n", self.start, start)
        self._line = line + self._text.count("\n", start, end)
        self.start = end
        return Token(kind, text, line)

    def is_whole_action(self, entry: Token | None) -> bool:
        """Whether the entry that was just read is an action, and no phrase such as "Draw lots:"."""
        if entry is None or entry.kind != "action" or not has_a_verb(entry.text):
            return False
        following = after_spaces(self._text, self.start)
        if self._is_label(following):
            label = self._text[following : after(_LETTERS, self._text, following)]
            return typed.begins_with_action(f"{entry.text} {label}")
        return typed.begins_with_action(entry.text)

    def _player(self, start: int) -> _Found | None:
        """``P1:`` or ``Player 1:``. Before a verb, the colon may be left out."""
        word = _PLAYER_WORD.match(self._text, start)
        digits = word and _DIGITS.match(self._text, after_wrap(self._text, word.end()))
        if not digits:
            return None
        colon = after_wrap(self._text, digits.end())
        if self._text.startswith(":", colon):
            return "player", digits[0], colon + 1
        if is_before_a_verb(self._text, digits.end()):
            return "player", digits[0], digits.end()
        return None

    def _known_name(self, start: int) -> _Found | None:
        """A name from the header, and a colon."""
        for pattern in self._names:
            if name := pattern.match(self._text, start):
                colon = after_spaces(self._text, name.end())
                if self._text.startswith(":", colon):
                    return "name", name[0], colon + 1
        return None

    def _turn_number(self, start: int) -> _Found | None:
        """``1.``, ``1)`` or ``Turn 1:``. Before a player, the mark may be left out."""
        if word := _TURN_WORD.match(self._text, start):
            start = after_wrap(self._text, word.end())
        digits = _DIGITS.match(self._text, start)
        if digits is None:
            return None
        mark = after_spaces(self._text, digits.end())
        if self._text.startswith((".", ")", ":"), mark):
            return "turn_number", digits[0], mark + 1
        if self._player(mark):
            return "turn_number", digits[0], digits.end()
        return None

    def _unknown_name(self, start: int) -> _Found | None:
        """Other words before a colon, such as a first name. They are checked with the turn."""
        name = _UNKNOWN_NAME.match(self._text, start)
        if name is None or is_before_a_verb(self._text, start):
            return None
        return "name", name[0], name.end() + 1

    def _action(self, start: int) -> _Found | None:
        """Words that begin with a letter, up to a full stop or to the next entry."""
        if not _LETTERS.match(self._text, start):
            return None
        end = after(_WORD, self._text, start)
        while self._text[end - 1] != "." and end - start <= typed.MAX_SIZE:
            following = after(_BETWEEN_WORDS, self._text, end)
            word = _CARDS_IN_BRACKETS.match(self._text, following)
            word = word or _WORD.match(self._text, following)
            if word is None or not self._continues_action(self._text[end:following], following):
                break
            end = word.end()
        return "action", self._text[start:end], end

    def _continues_action(self, gap: str, start: int) -> bool:
        """Whether the word at ``start`` belongs to the action before the gap."""
        if "," in gap or "\n" in gap:
            # "play 3, 5, A" is one action, and so is one that a mail has wrapped.
            if not _CARD_ROW_OR_BRACKET.match(self._text, start) or self._turn_number(start):
                return False
        elif self._is_next_turn(start):
            return False
        return not (self._player(start) or self._known_name(start) or self._is_label(start))

    def _is_next_turn(self, start: int) -> bool:
        """In "take 39 2. grow" the 2 is the next turn. In "take 39. 2. grow" the 39 is not."""
        number = self._turn_number(start)
        if number is None:
            return False
        _, _, end = number
        if self._text[end - 1].isdigit():  # without its mark, as in "take 39 P2: grow"
            return False
        following = after(_BLANKS, self._text, end)
        return following < len(self._text) and not _DIGITS.match(self._text, following)

    def _is_label(self, start: int) -> bool:
        """Whether a single word and a colon stand here."""
        word = _LETTERS.match(self._text, start)
        return word is not None and self._text.startswith(":", after_spaces(self._text, word.end()))

    def _unreadable(self, start: int) -> _Found:
        end = after(_REST_OF_LINE, self._text, start)
        return "unreadable", self._text[start:end], end


def _parsed(tokens: Iterable[Token], names: list[re.Pattern[str]]) -> Iterator[Token]:
    for are_text, group in itertools.groupby(tokens, is_text):
        if are_text:
            text, line = _joined(group)
            yield from _Parser(text, line, names).entries()
        else:
            yield from group


def _joined(tokens: Iterable[Token]) -> tuple[str, int]:
    """The text of several lines, since an entry may be wrapped, and the first line's number."""
    first, *others = tokens
    pieces = [first.text]
    line = first.line
    for token in others:
        pieces.append("\n" * (token.line - line))
        pieces.append(token.text)
        line = token.line
    return "".join(pieces), first.line


def _patterns_for(names: Iterable[str]) -> list[re.Pattern[str]]:
    """A pattern for each name that may begin a turn, in any letter case. The longest is first."""
    patterns = []
    for name in sorted(names, key=len, reverse=True):
        words = name.split()
        if not words or len(name) > MAX_NAME:
            continue
        if re.search(r"p[0-9]+\Z", words[-1], re.IGNORECASE):
            continue  # a player named "1. P1" must not change how a written record reads
        patterns.append(re.compile(f"[{BLANKS}]+".join(map(re.escape, words)), re.IGNORECASE))
    return patterns


def _check(entry: Token) -> None:
    if entry.kind == "unreadable":
        hint = _HINTS.get(entry.text[0], "an action begins with its verb")
        raise error_at(entry, f"cannot read {quoted(entry.text)}: {hint}")
    if entry.kind == "action" and len(entry.text) > typed.MAX_SIZE:
        limit = f"the limit of {typed.MAX_SIZE} characters"
        raise error_at(entry, f"{quoted(entry.text)} is past {limit}")
