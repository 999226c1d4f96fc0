"""Free tags that look like a slip. A release could have stored them, so they only get a warning."""

import difflib
import re
from collections.abc import Iterable, Iterator

from threex8._core.rules import LIMITS
from threex8._util.text import quoted
from threex8.records._errors import RecordError
from threex8.records._escapes import text_of_string
from threex8.records._syntax import Token, error_at

_MAX_WARNINGS = 10
_SETTING = "|".join(name.replace("_", "[ _]?") for name in [*LIMITS, "blockers"])
_RULES = re.compile(rf"\b(?:{_SETTING}) *[=:] *[0-9]|\bX[0-9]+ *= *[0-9]+ forbids", re.I)
_POSITION = re.compile(r"\b(?:hand[1-4]|row[1-4][A-H]|draw_pile) *=", re.I)
_CARDS = re.compile(r"(?:X?[0-9]{1,3}[ ,]+){7}", re.I)
_PLAYER = re.compile(r"(?:player|spieler)[ _-]*[1-4]\b", re.I)
_LOOK_AT = 200  # characters of a name or value


def doubts(lines: Iterable[Token]) -> Iterator[RecordError]:
    """What to warn of, each with its line. A name in quotes is meant as a tag."""
    found = (pair for line in lines if (pair := (line, _doubt(line)))[1])
    for _, (line, doubt) in zip(range(_MAX_WARNINGS), found, strict=False):
        yield error_at(line, f"{doubt} If the tag is right, put its name in quotes")


def _doubt(line: Token) -> str:
    name, value = line["name"][:_LOOK_AT], text_of_string(line["value"])[:_LOOK_AT]
    if name[0] in '"“”„':
        return ""
    if meant := _meant(name, value):
        return f"the tag {quoted(name)} has no effect on the game: did you mean [{meant}]?"
    if re.match(r"[A-Za-z]:[\n\r\t]", value) and line["value"][3:4] == "\\":
        return f"{quoted(name)} looks like a path, but \\n, \\r and \\t are escapes: write \\\\."
    return ""


def _meant(name: str, value: str) -> str:
    """The reserved line that a tag resembles."""
    if _RULES.search(value):
        return f"Rules {quoted(value)}"
    if re.fullmatch(_SETTING, name, re.I) and value.isdigit():
        return f"Rules {quoted(f'{name.lower()}={value}')}"
    if _POSITION.search(value):
        return f"Position {quoted(value)}"
    if _CARDS.match(value) and _resembles(name, "deck"):
        return f"Deck {quoted(value)}"
    if _PLAYER.match(f"{name} {value}") and _resembles(name, "player", "spieler"):
        return 'Player1 "Ada"'
    return ""


def _resembles(name: str, *words: str) -> bool:
    return bool(difflib.get_close_matches(name.lower(), words))
