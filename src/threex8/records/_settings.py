"""The ``name=value; name=value`` lists in which a header gives house rules or a position."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from threex8._util.text import quoted, suggestion
from threex8.notation import _spelling as spelling
from threex8.records import _escapes
from threex8.records._syntax import Token, error_at, errors_at

_T = TypeVar("_T")
_D = TypeVar("_D")


class Settings:
    """The settings on all header lines of one name. Each is taken once, by its name."""

    def __init__(self, header: str, lines: Iterable[Token]) -> None:
        self._header = header
        self._known: list[str] = []
        self._unread: dict[str, tuple[Token, str, list[str]]] = {}
        for line in lines:
            for setting in _split(_escapes.text_of_string(line["value"])):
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
    """Semicolons part settings. So does a comma, or else a blank, before the next one's name."""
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
