"""House rules, and the ``name=value`` lists in which a header gives them or a position."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import threex8 as tx
from threex8._core.rules import LIMITS, MAX_BLOCKERS, changes
from threex8._util.arguments import integer_in
from threex8._util.text import quoted, suggestion
from threex8.notation import _spelling as spelling
from threex8.records import _escapes
from threex8.records._syntax import Token, error_at, errors_at

_T = TypeVar("_T")
_D = TypeVar("_D")
_HALF = r"([0-9]+) forbids ([0-9 ]+)"


class Settings:
    """The settings on all header lines of one name. Each is taken once, by its name."""

    def __init__(self, header: str, lines: Iterable[Token]) -> None:
        self._header = header
        self._known: list[str] = []
        self._unread: dict[str, tuple[Token, str, list[str]]] = {}
        for line in lines:
            for setting in _split(_escapes.text_of_string(line.text)):
                if spelling.split(setting):
                    self._add(line, setting)

    def take(self, name: str, read: Callable[[list[str]], _T], default: _D) -> _T | _D:
        """What ``read`` makes of a setting's words, or the default if there is no such setting."""
        self._known.append(name)
        if _key(name) not in self._unread:
            return default
        line, _, words = self._unread.pop(_key(name))
        with errors_at(line, f"{self._header}, {name}"):
            return read(words)

    def reject_unknown(self) -> None:
        """Raise if a setting was never taken, since its name is then unknown."""
        for line, name, _ in self._unread.values():
            hint = suggestion(name, self._known)
            raise error_at(line, f"{self._header} has no setting {quoted(name)}{hint}")

    def _add(self, line: Token, setting: str) -> None:
        name, equals, value = setting.strip().partition("=")
        if not equals:
            raise error_at(line, f"{self._header}: expected name=value, found {quoted(name)}")
        if _key(name) in self._unread:
            raise error_at(line, f"{self._header} sets {quoted(name.strip())} twice")
        self._unread[_key(name)] = line, name.strip(), spelling.split(value)


def _split(text: str) -> Iterator[str]:
    """Each ``name=value`` in the text.

    A semicolon separates two settings. Where it is missing, the text between two equals signs holds
    a value and the next name. It is cut at the comma before that name, or else at its last blank.
    """
    for part in text.replace(":", "=").split(";"):
        name, *values = part.split("=")
        for value in values[:-1]:
            comma = value.rfind(",")
            is_before_a_name = comma >= 0 and value[comma + 1 :].strip()[:1].isalpha()
            cut = comma if is_before_a_name else value.rstrip().rfind(" ")
            yield f"{name}={value[: max(cut, 0)]}"
            name = value[cut + 1 :]
        yield "=".join([name, *values[-1:]])


def one_number(words: list[str]) -> int:
    """The value of a setting that is a number."""
    return spelling.number(" ".join(words))


def _key(name: str) -> str:
    return re.sub(f"[{spelling.BLANKS}_]", "", name).lower()


def write_rules(rules: tx.Rules) -> list[str]:
    """The value of each line: none for the standard game."""
    numbers = [f"{name}={value}" for name, value in changes(rules).items() if name != "blockers"]
    blockers = []
    if rules.blockers != tx.STANDARD.blockers:
        numbers.append(f"blockers={len(rules.blockers)}")
        blockers = [
            f"X{index}={_write_half(blocker.first)} / {_write_half(blocker.second)}"
            for index, blocker in enumerate(rules.blockers)
        ]
    if not numbers:
        return []
    return ["; ".join(numbers), *blockers]


def read_rules(lines: list[Token]) -> tx.Rules:
    """The rules that the lines give. A setting that is left out has its standard value."""
    if not lines:
        return tx.STANDARD
    settings = Settings("Rules", lines)
    numbers = {name: settings.take(name, one_number, getattr(tx.STANDARD, name)) for name in LIMITS}
    count = settings.take("blockers", _read_count, None)
    # Without a count, the standard blockers hold wherever no other is given.
    defaults = tx.STANDARD.blockers if count is None else (None,) * count
    given = [settings.take(f"X{n}", _read_blocker, default) for n, default in enumerate(defaults)]
    settings.reject_unknown()
    with errors_at(lines[0], "Rules"):
        if None in given:
            raise tx.FormatError(f"blockers is {count}, but X{given.index(None)} is missing")
        return tx.Rules(blockers=filter(None, given), **numbers)


def _write_half(half: tx.Half) -> str:
    return f"{half.background} forbids {' '.join(map(str, half.forbids))}"


def _read_count(words: list[str]) -> int:
    return integer_in(one_number(words), 0, MAX_BLOCKERS, "the number of blockers")


def _read_blocker(words: list[str]) -> tx.Blocker:
    match = re.fullmatch(f"{_HALF} / {_HALF}", " ".join(words).lower())
    if not match:
        raise tx.FormatError('expected two halves, like "5 forbids 5 6 / 6 forbids 6 7"')
    return tx.Blocker(_read_half(match[1], match[2]), _read_half(match[3], match[4]))


def _read_half(background: str, forbids: str) -> tx.Half:
    return tx.Half(spelling.number(background), map(spelling.number, forbids.split()))
