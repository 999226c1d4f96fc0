"""The header lines named Rules: what differs from the standard game."""

import re

import threex8 as tx
from threex8._core.rules import LIMITS, MAX_BLOCKERS, changes
from threex8._util.arguments import integer_in
from threex8.notation import _spelling as spelling
from threex8.records._settings import Settings, one_number
from threex8.records._syntax import Token, errors_at

_HALF = r"([0-9]+) forbids ([0-9 ]+)"


def write(rules: tx.Rules) -> list[str]:
    """The value of each line: none for the standard game."""
    numbers = [f"{name}={value}" for name, value in changes(rules).items() if name != "blockers"]
    blockers = []
    if rules.blockers != tx.STANDARD.blockers:
        numbers.append(f"blockers={len(rules.blockers)}")
        blockers = [
            f"X{index}={_write_half(blocker.first)} / {_write_half(blocker.second)}"
            for index, blocker in enumerate(rules.blockers)
        ]
    return ["; ".join(numbers), *blockers] if numbers else []


def read(lines: list[Token]) -> tx.Rules:
    """The rules that the lines give. What is left out is standard, so old records upgrade."""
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
