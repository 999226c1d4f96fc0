"""Groups the lines of a file into games. Each begins at its Format line, or at the titles above."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from threex8.records import _damage, _titles
from threex8.records._lines import Kind, Line
from threex8.records._tokens import MAX_SIZE


class GameLines(NamedTuple):
    """The lines of one game, and the next game's titles, among which its last turn may be lost."""

    lines: Sequence[Line]
    next_titles: Sequence[Line] = ()


def games(lines: Iterable[Line]) -> Iterator[GameLines]:
    """Each game's lines. Of a game that is far past the size limit, only enough to refuse it."""
    gathered: list[Line] = []
    size = 0
    has_begun = False  # whether the next Format line ends a game
    is_refused = False  # whether that game is too large, and has been given out already
    for line in lines:
        if line.kind is Kind.FORMAT and has_begun:
            start = _titles.start_of_game(gathered)
            if not is_refused:
                yield from _parted_at_damage(gathered[:start], gathered[start:])
            gathered = gathered[start:]
            size = _size(gathered)
            is_refused = False
        has_begun = has_begun or line.kind is Kind.FORMAT
        gathered.append(line)
        size += len(line.source)
        if size > 2 * MAX_SIZE:  # which leaves room for the titles of the next game
            if not is_refused:
                yield from _parted_at_damage(gathered)
            gathered = _last_lines(gathered, MAX_SIZE)
            size = _size(gathered)
            has_begun = True
            is_refused = True
    if not is_refused and any(line.source.strip() for line in gathered):
        yield from _parted_at_damage(gathered)


def _parted_at_damage(lines: list[Line], next_titles: Sequence[Line] = ()) -> Iterator[GameLines]:
    """The lines from one Format line to the next may also hold games that have lost theirs."""
    *others, last = _damage.parts(lines)
    yield from map(GameLines, others)
    yield GameLines(last, next_titles)


def _size(lines: Iterable[Line]) -> int:
    return sum(len(line.source) for line in lines)


def _last_lines(lines: list[Line], most_characters: int) -> list[Line]:
    size = 0
    for index in reversed(range(len(lines))):
        size += len(lines[index].source)
        if size > most_characters:
            return lines[index + 1 :]
    return lines
