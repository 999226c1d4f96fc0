"""Finds a game that has lost its Format line, so that the damage costs only that game.

What is left of such a game gives it away in one of three ways:

- a second header, with Players, Seed or Seat;
- zero bytes, or other bytes that are no text, where a header could begin;
- turns that count from 1 again.
"""

from collections.abc import Iterable, Iterator, Sequence

from threex8._util import decoding
from threex8.records import _titles
from threex8.records._lines import Kind, Line

_ONCE_IN_A_GAME = {"players", "seed", "seat"}


class _Game:
    """The lines of a game so far, and what they have shown."""

    def __init__(self, lines: Iterable[Line] = ()) -> None:
        self.lines: list[Line] = []
        self.format_index: int | None = None
        self.has_damage = False
        self.last_turn: Line | None = None
        # Below the last turn, the index of the first line of each sort.
        self.break_index: int | None = None
        self.header_index: int | None = None
        # Which of the headers in _ONCE_IN_A_GAME it has, and where.
        self.names: set[str] = set()
        self.names_above_format: set[str] = set()
        self.names_above_break: set[str] = set()
        for line in lines:
            self.add(line)

    def add(self, line: Line) -> None:
        index = len(self.lines)
        self.lines.append(line)
        if line.kind is Kind.FORMAT:
            self.format_index = index
            self.names_above_format |= self.names
        elif line.kind is Kind.DAMAGED:
            self.has_damage = True
        self.names |= _names_in(line)
        if line.kind is Kind.TURN:
            self.last_turn = line
            self.break_index = None
            self.header_index = None
        elif line.is_break:
            self.names_above_break |= self.names
            if self.break_index is None:
                self.break_index = index
        elif self.header_index is None and line.looks_like_a_header:
            self.header_index = index

    @property
    def has_start(self) -> bool:
        """Whether it has a Seed or a Seat, without which it cannot be a whole game."""
        return not self.names.isdisjoint({"seed", "seat"})

    @property
    def last_turn_number(self) -> int:
        """0 if there is no turn, or if the last one has no number."""
        return self.last_turn.turn_number if self.last_turn else 0


def parts(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """The lines of each game among these, of which at most one is a Format line."""
    game = _Game()
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        start = _start_of_another_game(game, line, following)
        if start:
            yield game.lines[:start]
            game = _Game(game.lines[start:])
        game.add(line)
    yield game.lines


def _start_of_another_game(game: _Game, line: Line, following: Line | None) -> int | None:
    """If the line belongs to another game, how many of its lines the current one keeps."""
    if line.kind is Kind.FORMAT:
        return _start_below_a_lost_format(game, line)
    if _names_in(line):
        return _start_of_second_header(game, line, following)
    if line.kind is Kind.DAMAGED and _hides_a_header(game, line, following):
        return _titles.start_of_titles(game.lines)
    if game.break_index is not None and line.turn_number == 1 and game.last_turn_number > 1:
        return game.break_index
    return None


def _start_below_a_lost_format(game: _Game, format_line: Line) -> int | None:
    """The lines above a Format line are its titles, unless they have more than a title can."""
    if game.last_turn or game.has_damage:
        return _titles.start_of_game(game.lines)
    if repeated := _names_in(format_line) & game.names:
        return _start_below(game.lines, repeated)
    return None


def _start_of_second_header(game: _Game, line: Line, following: Line | None) -> int | None:
    """One header alone begins no game: it is more likely misplaced, or typed twice."""
    lines = game.lines
    names = _names_in(line)
    has_several_headers = sum(token.kind == "header" for token in line.tokens) > 1
    if game.last_turn and game.has_start:
        if game.header_index is None and not has_several_headers:
            return None
        return _titles.start_of_titles(lines[: game.header_index])
    if repeated := names & game.names_above_format:  # so the game above has lost its Format line
        return _start_below(lines[: game.format_index], repeated)
    if names & game.names_above_break:
        neighbours = [lines[-1], following] if following else [lines[-1]]
        if not has_several_headers and not any(each.looks_like_a_header for each in neighbours):
            return None
        paragraph = len(lines)
        while not lines[paragraph - 1].is_break:
            paragraph -= 1
        return _titles.start_of_titles(lines[:paragraph])
    return None


def _start_below(above_format: Sequence[Line], repeated: set[str]) -> int:
    """Where a game begins whose header repeats names that stand above its Format line."""
    start = _titles.start_of_game(above_format)
    if any(repeated & _names_in(line) for line in above_format[start:]):
        return len(above_format)
    return start


def _hides_a_header(game: _Game, damaged: Line, following: Line | None) -> bool:
    """Whether damage stands where a game could begin, and not in the middle of one."""
    if not game.has_start or (game.has_damage and game.format_index is None):
        return False
    if game.lines[-1].is_break:
        return True
    first = damaged.source[0]
    if first not in "[\0" and not decoding.is_damaged(first):
        return False
    if following is None:
        return True
    header_goes_on = game.last_turn is None and following.kind in (Kind.HEADER, Kind.SETUP)
    turns_go_on = following.turn_number > game.last_turn_number
    return not header_goes_on and not turns_go_on


def _names_in(line: Line) -> set[str]:
    """Which of the headers in `_ONCE_IN_A_GAME` a header line has."""
    if not line.tokens or line.tokens[0].kind != "header":
        return set()
    return {token.name.lower() for token in line.tokens} & _ONCE_IN_A_GAME
