"""The words for numbers, cards, rows and players, which actions and records share."""

import re

from threex8._core.rules import MAX_PLAYERS, ROW_LETTERS, Rules
from threex8._util.errors import FormatError
from threex8._util.text import quoted

# Spaces of every width, and the invisible characters that pasting brings along.
SPACES = r" \t\xa0\u2000-\u200b\u200e\u200f\u202f\u205f\u2060\u3000\ufeff"
BLANKS = rf"\s{SPACES}"
MAX_DIGITS = 40

_WORD = re.compile(rf"[xX][0-9]+|[0-9]+|[^\W0-9]+|[^{BLANKS},]")
_NUMBER = re.compile(rf"[0-9]{{1,{MAX_DIGITS}}}")
_SLOTS = {letter: slot for slot, letter in enumerate(ROW_LETTERS)}


def split(text: str) -> list[str]:
    """Blanks and commas separate words, and so does a change between letters and digits."""
    return _WORD.findall(text)


def number(word: str, expected: str = "a number") -> int:
    """A whole number that is not negative."""
    if not _NUMBER.fullmatch(word):
        raise FormatError(f"expected {expected}, found {quoted(word)}")
    return int(word)


def card(word: str, rules: Rules) -> int:
    """A card by its number, or a blocker by its name."""
    if not re.fullmatch("[xX][0-9]{1,3}", word):
        return number(word, "a card such as 57 or X5")
    index = int(word[1:])
    if index >= len(rules.blockers):
        raise FormatError(f"these rules have no blocker X{index}")
    return rules.number_cards + index


def slot(word: str) -> int:
    """A slot by its letter."""
    if word.upper() not in _SLOTS:
        raise FormatError(f"expected a row's letter such as A, found {quoted(word)}")
    return _SLOTS[word.upper()]


def seat(word: str) -> int:
    """A seat by its player's number, which counts from 1."""
    expected = f"a player's number from 1 to {MAX_PLAYERS}"
    if not 1 <= number(word, expected) <= MAX_PLAYERS:
        raise FormatError(f"expected {expected}, found {quoted(word)}")
    return int(word) - 1
