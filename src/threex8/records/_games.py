"""Groups the lines of a file into games.

A game begins at its Format line. It also owns the header lines directly above that, and its titles.

Titles are the prose and # comments between two games, from the first break (`Line.is_break`) on.
What stands before that break, or where there is none, stays with the earlier game. The exception is
a line such as "Game 2 [club night]" directly above a header, which is a title even without a break.

Damage may have destroyed a Format line. `_start_of_another_game` finds such a game by what is left
of it, so that it does not spoil its neighbour.
"""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from threex8.records._lines import Kind, Line, is_setup
from threex8.records._syntax import MAX_SIZE

_ONCE_IN_A_GAME = {"players", "seed", "seat"}
_VALUE_OF_FORMAT = re.compile(r'3x8 [0-9]+["”]?\]')


class GameLines(NamedTuple):
    """The lines of one game, and the next game's titles, one of which may be a mistyped turn."""

    lines: Sequence[Line]
    next_titles: Sequence[Line] = ()


def games(lines: Iterable[Line]) -> Iterator[GameLines]:
    """Each game's lines. A game far past the size limit is cut short, and is refused later."""
    gathered: list[Line] = []
    size = 0
    has_begun = False  # whether the next Format line ends a game
    is_refused = False  # whether that game is too large, and has been given out already
    for line in lines:
        if line.kind is Kind.FORMAT:
            if has_begun:
                start = _start_above_format(gathered)
                if not is_refused:
                    yield from _split_at_damage(gathered[:start], gathered[start:])
                gathered = gathered[start:]
                size = _size(gathered)
            has_begun = True
            is_refused = False
        gathered.append(line)
        size += len(line.source)
        if size > 2 * MAX_SIZE:  # which leaves room for the titles of the next game
            if not is_refused:
                yield from _split_at_damage(gathered)
            gathered = _last_lines(gathered, MAX_SIZE)
            size = _size(gathered)
            has_begun = True
            is_refused = True
    if not is_refused and any(line.source.strip() for line in gathered):
        yield from _split_at_damage(gathered)


def _size(lines: Iterable[Line]) -> int:
    return sum(len(line.source) for line in lines)


def _last_lines(lines: list[Line], most_characters: int) -> list[Line]:
    size = 0
    for index in reversed(range(len(lines))):
        size += len(lines[index].source)
        if size > most_characters:
            return lines[index + 1 :]
    return lines


# What stands above a header


def _start_above_format(above: Sequence[Line]) -> int:
    """The index at which a game begins, given all the lines above its Format line."""
    header = len(above)
    while header > 0 and _has_only_headers(above[header - 1]):
        header -= 1
    if header > 0 and _is_title_with_brackets(above[header - 1]):
        header -= 1
    elif _ends_within_a_header(above[:header]):
        return len(above)  # those header lines are the end of a game that has no turns
    return _start_of_titles(above[:header])


def _start_of_titles(above: Sequence[Line]) -> int:
    """The index of the first title, given all the lines above a header."""
    has_turns = any(line.kind is Kind.TURN for line in above)
    end_of_game = len(above)
    while end_of_game > 0 and _may_be_a_title(above[end_of_game - 1], has_turns):
        end_of_game -= 1
    for index in range(end_of_game, len(above)):
        shares_the_headers_line = not above[index].source.endswith("\n")
        if above[index].is_break or shares_the_headers_line:
            return index
    return len(above)


def _may_be_a_title(line: Line, is_below_turns: bool) -> bool:
    """Whether the line may go to the next game, as prose and # comments may.

    A comment in braces or a tag stays with the game above it. So does a set-up header such as
    Rules, unless that game's turns have begun.
    """
    if line.kind in (Kind.FORMAT, Kind.TURN, Kind.DAMAGED):
        return False
    for token in line.tokens:
        is_for_the_next_game = is_below_turns and is_setup(token)
        if token.kind in ("comment", "header") and not is_for_the_next_game:
            return False
    return True


def _has_only_headers(line: Line) -> bool:
    if line.kind is Kind.FORMAT or line.is_break:
        return False
    return all(token.kind == "header" for token in line.tokens)


def _is_title_with_brackets(line: Line) -> bool:
    """Whether it is prose whose end has the shape of a header, as in "Game 2 [club night]"."""
    kinds = [token.kind for token in line.tokens]
    if line.kind not in (Kind.PROSE, Kind.FENCE) or "comment" in kinds:
        return False
    return kinds[0] != "header" and kinds[-1] == "header"


def _ends_within_a_header(lines: Sequence[Line]) -> bool:
    """Whether the last lines are the beginning of a game's header, whole or damaged."""
    for line in reversed(lines):
        if not line.looks_like_a_header or line.tokens[-1].kind == "fence":
            return False
        if line.kind is Kind.DAMAGED:
            return True
        if _may_be_a_format_line(line):
            return line.tokens[-1].kind in ("header", "broken_header")  # and no turn follows
    return False


# Games that have lost their Format line


class _Game:
    """The lines of a game so far, and what they have shown."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.names: set[str] = set()  # which of _ONCE_IN_A_GAME it has
        self.has_damage = False
        self.last_turn: Line | None = None
        self.end_of_turns = 0  # the index after the last turn
        self.has_break_at_end = False  # below its last turn, or else below its last header

    def add(self, lines: Iterable[Line]) -> None:
        for line in lines:
            self.lines.append(line)
            self.names |= _names_in([line])
            if line.kind is Kind.DAMAGED:
                self.has_damage = True
            if line.kind is Kind.TURN:
                self.last_turn = line
                self.end_of_turns = len(self.lines)
            if line.is_break:
                self.has_break_at_end = True
            elif line.kind in (Kind.TURN, Kind.FORMAT, Kind.SETUP, Kind.HEADER):
                self.has_break_at_end = False

    @property
    def has_seed_or_seat(self) -> bool:
        """Without one of them, its lines cannot be a whole game."""
        return "seed" in self.names or "seat" in self.names

    def goes_on_in(self, block: list[Line]) -> bool:
        """Whether the block is a turn with a higher number than this game's last."""
        if not block or self.last_turn is None:
            return False
        return block[0].turn_number > self.last_turn.turn_number

    def end(self) -> int:
        """How many of its lines it keeps. Headers below its turns are remains of the next game."""
        if self.last_turn is not None:
            for index in range(self.end_of_turns, len(self.lines)):
                if self.lines[index].looks_like_a_header:
                    return _start_of_titles(self.lines[:index])
        return _start_of_titles(self.lines)


def _split_at_damage(lines: list[Line], next_titles: Sequence[Line] = ()) -> Iterator[GameLines]:
    """The games among these lines, of which at most one is a Format line."""
    game = _Game()
    for block, following in itertools.pairwise(itertools.chain(_blocks(lines), [[]])):
        if start := _start_of_another_game(game, block, following):
            titles = game.lines[start:]
            yield GameLines(game.lines[:start], titles)
            game = _Game()
            game.add(titles)
        game.add(block)
    yield GameLines(game.lines, next_titles)


def _blocks(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """Header lines in a row are one block, up to the next Format. Any other line is its own."""
    header: list[Line] = []
    for line in lines:
        is_header = line.looks_like_a_header
        if header and (not is_header or _may_be_a_format_line(line)):
            yield header
            header = []
        if is_header:
            header.append(line)
        else:
            yield [line]
    if header:
        yield header


def _may_be_a_format_line(line: Line) -> bool:
    """A Format line whose name is mistyped is recognised by its value."""
    return line.kind is Kind.FORMAT or bool(_VALUE_OF_FORMAT.search(line.source))


def _start_of_another_game(game: _Game, block: list[Line], following: list[Line]) -> int | None:
    """If the block belongs to another game, the index in ``game.lines`` where that game begins."""
    if block[0].kind is Kind.FORMAT and (game.last_turn or game.has_damage):
        return _start_above_format(game.lines)  # it is the current game that has no Format line
    if not game.has_seed_or_seat:
        return None
    if (
        _is_a_second_header(game, block)
        or _is_an_overwritten_header(game, block[0], following)
        or _counts_turns_anew(game, block[0], following)
    ):
        return game.end()
    return None


def _is_a_second_header(game: _Game, block: list[Line]) -> bool:
    """Whether the block has Players, Seed or Seat for a second time, or below the game's turns.

    One header line alone begins no game: it is more likely misplaced, or typed twice.
    """
    names = _names_in(block)
    if not names or (len(block) == 1 and len(block[0].tokens) == 1):
        return False
    return game.last_turn is not None or not names.isdisjoint(game.names)


def _is_an_overwritten_header(game: _Game, line: Line, following: list[Line]) -> bool:
    """Whether damage stands where a game could begin, and not in the middle of one."""
    if line.kind is not Kind.DAMAGED:
        return False
    if game.has_break_at_end:
        return True
    if game.last_turn is None:
        return False
    # Records may be joined without an empty line.
    if line.source.startswith("["):
        return True
    return line.source.startswith("\0") and not game.goes_on_in(following)


def _counts_turns_anew(game: _Game, line: Line, following: list[Line]) -> bool:
    """Whether the turn numbers fall back after a gap, and not just in one mistyped number."""
    if line.kind is not Kind.TURN or game.last_turn is None:
        return False
    gap = game.lines[game.end_of_turns :]
    if not any(each.is_break or each.looks_like_a_header for each in gap):
        return False
    return 0 < line.turn_number < game.last_turn.turn_number and not game.goes_on_in(following)


def _names_in(lines: Iterable[Line]) -> set[str]:
    """Which of the headers in `_ONCE_IN_A_GAME` stand in lines that begin with a header."""
    names: set[str] = set()
    for line in lines:
        if line.tokens and line.tokens[0].kind == "header":
            names.update(token.name.lower() for token in line.tokens)
    return names & _ONCE_IN_A_GAME
