"""A record's header lines, sorted into the reserved ones and the free tags."""

import contextlib
import difflib
import re
from collections.abc import Iterable, Iterator, Mapping

import threex8 as tx
from threex8._core.rules import LIMITS, MAX_PLAYERS, MIN_PLAYERS, seat_label
from threex8._game.versions import RECORDS
from threex8._util.arguments import integer_in
from threex8._util.text import quoted
from threex8.notation import _spelling as spelling
from threex8.records import _escapes
from threex8.records._settings import one_number
from threex8.records._syntax import QUOTES, Token, error_at, error_in, errors_at

MAX_SETUP = 50_000  # characters on the reserved lines, other than the names

_FORMAT_LINE = '[Format "3x8 1"]'
_SINCE_VERSION_2 = {  # the headers that version 2 added, each with a pattern for its values
    **dict.fromkeys(["First", "OutcomePlayer"], "[1-4]"),
    **dict.fromkeys(["Hand", "Display", "Actions"], "[X0-9, ]+"),
    "Seat": "[1-4]|spectator",
    "Outcome": ".+",
}
# The names that each version reserved. In an older record they are free tags, and stay so.
_RESERVED = {
    1: re.compile(r"format|players|player[0-9]+|seed|rules|deck|position|winner", re.I | re.A),
    2: re.compile("|".join(_SINCE_VERSION_2), re.I | re.A),
}
_PLAIN_NAME = re.compile("[A-Za-z][A-Za-z0-9_]*")
_IN_SINGLE_QUOTES = re.compile(r"['‘‚«»].*['’‘»«]\s*+", re.DOTALL)
_REPEATABLE = ("Rules", "Position")

# What makes a free tag look like a mistyped header. An earlier release may have written such a tag,
# so it gets a warning and no error.
_SETTING = "|".join(name.replace("_", "[ _]?") for name in [*LIMITS, "blockers"])
_RULES = re.compile(rf"\b(?:{_SETTING}) *[=:] *[0-9]|\bX[0-9]+ *= *[0-9]+ forbids", re.I)
_POSITION = re.compile(r"\b(?:hand[1-4]|row[1-4][A-H]|draw_pile) *=", re.I)
_CARDS = re.compile(r"(?:X?[0-9]{1,3}[ ,]+){7}", re.I)
_PLAYER = re.compile(r"(?:player|spieler)[ _-]*[1-4]\b", re.I)
_CHARACTERS_LOOKED_AT = 200  # of a name or a value
_TAGS_LOOKED_AT = 1000


def write(lines: Iterable[tuple[str, str]], tags: Mapping[str, str], oldest: int) -> Iterator[str]:
    """The header in the oldest version, from ``oldest`` on, that has all of its lines."""
    lines = list(lines)
    version = max(oldest, *(_reserved_since(name) or 1 for name, _ in lines))
    for name, value in tags.items():
        is_plain = _PLAIN_NAME.fullmatch(name) and not _is_reserved(name, version)
        if not is_plain or _doubt(name, _escapes.string(value), version):
            name = _escapes.string(name)  # in quotes it is a tag, and gives no warning
        lines.append((name, value))
    for name, value in [("Format", f"3x8 {version}"), *lines]:
        yield f"[{name} {_escapes.string(value)}]"


def _reserved_since(name: str) -> int | None:
    for version, names in _RESERVED.items():
        if names.fullmatch(name):
            return version
    return None


def _is_reserved(name: str, version: int) -> bool:
    since = _reserved_since(name)
    return since is not None and since <= version


class Header:
    """A header's lines by name. The constructor checks the version, and no other value."""

    def __init__(self, lines: list[Token], end: int) -> None:
        formats = [_version(line) for line in lines if line.name.lower() == "format"]
        self.version = formats[0] if formats else 1
        self.tags: dict[str, str] = {}
        self._tag_lines: list[Token] = []
        self._lines: dict[str, list[Token]] = {}
        self._end = end  # the number of the line in which the header ends
        self._start = lines[0].line if lines else end
        self._setup_size = 0
        for line in lines:
            self._add(line)

    def _add(self, line: Token) -> None:
        name = line.name
        if name[0] not in QUOTES and name[-1].isdigit():
            name = "".join(spelling.split(name))  # "Player 1" is "Player1"
        if not _is_reserved(name, self.version):
            name = _escapes.text_of_string(line.name)
            if name in self.tags:
                raise error_at(line, f"the tag {quoted(name)} appears twice")
            self.tags[name] = _escapes.text_of_string(line.text)
            self._tag_lines.append(line)
            return
        name = name.capitalize()
        if name in self._lines and name not in _REPEATABLE:
            raise error_at(line, f"{quoted(name)} appears twice")
        self._lines.setdefault(name, []).append(line)
        is_a_players_name = name[-1].isdigit()
        if not is_a_players_name:
            self._setup_size += len(f"[{line.name} {line.text}]")
        if self._setup_size > MAX_SETUP:
            raise error_at(line, f"the set-up is past the limit of {MAX_SETUP:,} characters")

    def __contains__(self, name: str) -> bool:
        return name.capitalize() in self._lines

    def lines(self, name: str) -> list[Token]:
        """The reserved lines of this name."""
        return self._lines.get(name.capitalize(), [])

    def value(self, name: str) -> str:
        """The text of a reserved line, which may stand in single quotes too."""
        written = self.lines(name)[0].text
        text = _escapes.text_of_string(written)
        return text[1:-1] if _IN_SINGLE_QUOTES.fullmatch(written) else text

    @contextlib.contextmanager
    def words(self, name: str) -> Iterator[list[str]]:
        """The words of a reserved line. An error inside the block is reported at that line."""
        with errors_at(self.lines(name)[0], name):
            yield spelling.split(self.value(name))

    def seat(self, name: str, players: int) -> int | None:
        """The seat that a reserved line names, if the header has that line."""
        if name not in self:
            return None
        with self.words(name) as words:
            seat = spelling.seat(" ".join(words))
            integer_in(seat + 1, 1, players, "the player")
        return seat

    def missing(self, reason: str) -> tx.FormatError:
        """The error for a line that is not there. It is reported where the header ends."""
        return error_in(self._end, reason)

    def reject(self, names: Iterable[str], reason: str) -> None:
        """Raise if one of these lines is there."""
        for name in names:
            for line in self.lines(name):
                raise error_at(line, f"{name}: {reason}")

    def doubts(self) -> Iterator[str]:
        """A warning for each free tag that looks like a slip."""
        for line in self._tag_lines[:_TAGS_LOOKED_AT]:
            if doubt := _doubt(line.name, line.text, self.version):
                yield f"line {line.line}: {doubt} If the tag is right, put its name in quotes"

    def given_names(self) -> dict[int, str]:
        """The names by seat."""
        return {self._seat_named(key): self.value(key) for key in self._lines if key[-1].isdigit()}

    def _seat_named(self, name: str) -> int:
        with errors_at(self._lines[name][0], quoted(name)):
            if name.startswith("Player0"):
                raise tx.FormatError("the players are Player1, Player2 and so on")
            return spelling.seat(name.removeprefix("Player"))

    def players(self) -> int:
        """How many play."""
        if "Format" not in self:
            raise error_in(self._start, f"expected a 3x8 record's header, with {_FORMAT_LINE}")
        last = max(self.given_names(), default=0)
        if "Players" not in self:
            if last + 1 < MIN_PLAYERS:
                raise self.missing('the header has no players, such as [Players "2"]')
            return last + 1
        with self.words("Players") as words:
            players = integer_in(one_number(words), MIN_PLAYERS, MAX_PLAYERS, "their number")
            if last >= players:
                raise tx.FormatError(
                    f"there are {players}, but Player{seat_label(last)} has a name"
                )
        return players


def _version(line: Token) -> int:
    value = _escapes.text_of_string(line.text)
    match spelling.split(value.lower().strip("'‘’‚«»")):
        case ["3", "x8", digits] if re.fullmatch("[1-9][0-9]{0,8}", digits):
            try:
                RECORDS.check(int(digits))
            except tx.FormatError as error:
                raise error_at(line, str(error)) from None
            return int(digits)
    raise error_at(line, f"expected {_FORMAT_LINE}, found {quoted(value)}")


def _doubt(written_name: str, written_value: str, version: int) -> str:
    """What to warn of in a tag, if anything. A name in quotes is meant as a tag."""
    name = written_name[:_CHARACTERS_LOOKED_AT]
    value = _escapes.text_of_string(written_value)[:_CHARACTERS_LOOKED_AT]
    if name[0] in QUOTES:
        return ""
    if meant := _meant(name, value):
        suggestion = f"[{meant}]"
        if version == 1 and meant.split()[0] in _SINCE_VERSION_2:
            suggestion += ', with [Format "3x8 2"]'
        return f"the tag {quoted(name)} has no effect on the game: did you mean {suggestion}?"
    if re.match(r"[A-Za-z]:[\n\r\t]", value) and written_value[3:4] == "\\":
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
    for reserved, values in {"Winner": "[1-4]", **_SINCE_VERSION_2}.items():
        if re.fullmatch(values, value, re.I) and _resembles(name, reserved.lower(), cutoff=0.8):
            return f"{reserved} {quoted(value)}"
    return ""


def _resembles(name: str, *words: str, cutoff: float = 0.6) -> bool:
    return bool(difflib.get_close_matches(name.lower(), words, cutoff=cutoff))
