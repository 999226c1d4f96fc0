"""From a text or a file to histories, with errors and warnings that say where.

The steps are: `_scanner` cuts the text into tokens, `_lines` gives each line its kind, `_games`
groups the lines, `_prose` drops the prose, `_entries` parses the turns, and `_header` and
`_turns` make the game from the result.
"""

import contextlib
import itertools
import os
import re
import warnings
from collections.abc import Iterator, Sequence
from types import UnionType
from typing import IO, Any, Union, get_args, get_origin

import threex8 as tx
from threex8._util import decoding, files
from threex8.records import _entries, _games, _lines, _prose, _start, _turns
from threex8.records._games import GameLines
from threex8.records._header import Header
from threex8.records._lines import Kind, Line
from threex8.records._syntax import MAX_SIZE, RecordError, Token, error_in
from threex8.records._turns import History

_MAX_WARNINGS = 10
_JSON = re.compile(r'\s*\{\s*"\$?\w+"\s*:')
_OTHER_KIND = {
    tx.Game: "this is a whole game, not a transcript: load it, then call its transcript(seat)",
    tx.Transcript: "this is one seat's transcript, not a whole game: load it as tx.Transcript",
}


class Record:
    """One game, parsed but not yet played. The constructor checks the limits and the header."""

    def __init__(self, game: GameLines) -> None:
        if all(line.kind is not Kind.FORMAT for line in game.lines):
            _refuse_what_is_no_record(game.lines)
        tokens, skipped = _prose.separate(game.lines)
        header = _header_of(tokens)
        self._header = header
        named = header.given_names()
        self._entries = _entries.entries(tokens, named.values())
        titles = [line for line in game.next_titles if line.kind in (Kind.PROSE, Kind.FENCE)]
        self.doubts = itertools.chain(_prose.doubts(skipped + titles), header.doubts())
        players = header.players()
        names = [named.get(seat, "") for seat in range(players)] if named else []
        start = _start.read(header, players)
        self.unplayed: History
        if isinstance(start, tx.State):
            self.unplayed = tx.Game(start, names=names, tags=header.tags)
        else:
            self.unplayed = tx.Transcript(start, names=names, tags=header.tags)

    def replay(self) -> History:
        """Play the turns."""
        history = _turns.read(self.unplayed, self._entries)
        return _start.with_outcome(self._header, history)


def only_game(content: str | bytes | bytearray) -> GameLines:
    """The lines of a text that must hold one game."""
    lines = list(_lines.lines([files.as_text(content, limit=MAX_SIZE)]))
    formats = [line for line in lines if line.kind is Kind.FORMAT]
    if len(formats) > 1:
        hint = "a record holds one game, and records.load_all reads a file of several"
        raise error_in(formats[1].number, f"a second game begins: {hint}")
    return GameLines(lines)


def _header_of(tokens: Sequence[Token]) -> Header:
    """The headers above the first turn."""
    lines = []
    last_line = 1
    for token in tokens:
        last_line = token.line
        if _entries.is_text(token):
            break
        if token.kind == "header":
            lines.append(token)
    return Header(lines, last_line)


def _refuse_what_is_no_record(lines: Sequence[Line]) -> None:
    """Name the cause of a missing Format line, if it can be seen."""
    if _JSON.match("".join(line.source for line in lines)):
        raise RecordError("this is JSON, not a 3x8 record: threex8.codec reads JSON")
    for line in lines:
        if line.kind is Kind.DAMAGED:
            lost = "a game's start is lost here, or else the end of the game above"
            raise error_in(line.number, f"the text is overwritten by zero bytes: {lost}")


def _repaired(game: GameLines) -> GameLines:
    """A game from a file, within the size limit, and with bytes that were not UTF-8 decoded.

    Whether such bytes are Windows-1252 is judged for a whole game, so only now. If that changes
    the text, it is cut into lines once more.
    """
    source = "".join(line.source for line in game.lines)
    text = files.as_text(source, limit=MAX_SIZE)
    if text == source.lstrip("\ufeff"):
        return game
    return game._replace(lines=list(_lines.lines([text], game.lines[0].number)))


class Reader:
    """Reads games, transcripts or both. Errors and warnings begin with the file's name, if any."""

    def __init__(self, kind: object, path: files.AnyPath | None = None) -> None:
        self._kinds = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
        if not all(each is tx.Game or each is tx.Transcript for each in self._kinds):
            raise tx.WrongTypeError("kind must be the class Game or Transcript, or their union")
        self._prefix = "" if path is None else f"{os.fspath(path)}: "

    def games(self, source: files.AnyPath | IO[Any]) -> Iterator[GameLines]:
        """Each game's lines in a file."""
        with contextlib.ExitStack() as stack:
            if isinstance(source, str | os.PathLike):
                source = stack.enter_context(files.open_bytes(source))
            yield from _games.games(_lines.lines(decoding.blocks(source)))

    def read(self, content: str | bytes | bytearray) -> History:
        """The one game of a text."""
        with self._located(1):
            record = Record(only_game(content))
        return self._replay(record, 1)

    def read_one_of_many(self, game: GameLines) -> History:
        """The history in one of the groups of lines that `games` yields."""
        first_line = next((line.number for line in game.lines if line.tokens), game.lines[0].number)
        with self._located(first_line):
            record = Record(_repaired(game))
        return self._replay(record, first_line)

    def _replay(self, record: Record, first_line: int) -> History:
        with self._located(first_line):
            if not isinstance(record.unplayed, self._kinds):
                raise RecordError(_OTHER_KIND[type(record.unplayed)])
        for doubt in itertools.islice(record.doubts, _MAX_WARNINGS):
            # Two methods of this class and one public function lie between here and the caller.
            warnings.warn(self._prefix + doubt, stacklevel=4)
        with self._located(first_line):
            return record.replay()

    @contextlib.contextmanager
    def _located(self, first_line: int) -> Iterator[None]:
        """Put the file's name into each error.

        An error that names no line gets the game's first line, unless the game begins the file.
        """
        try:
            yield
        except tx.FormatError as fault:
            error = fault if isinstance(fault, RecordError) else RecordError(str(fault))
            if error.line is None and first_line > 1:
                error = error_in(first_line, str(error))
            raise RecordError(f"{self._prefix}{error}", error.line, error.violation) from None
