"""From a text or a file to histories, with errors and warnings that say where."""

import contextlib
import itertools
import os
import re
import warnings
from collections.abc import Iterator
from types import UnionType
from typing import IO, Any, Union, get_args, get_origin

import threex8 as tx
from threex8._util import decoding, files
from threex8.records import _lines, _start, _syntax, _turns
from threex8.records._header import Header
from threex8.records._syntax import MAX_SIZE, RecordError
from threex8.records._turns import History

_MAX_WARNINGS = 10
_JSON = re.compile(r'\s*\{\s*"\$?\w+"\s*:')
_OTHER_KIND = {
    tx.Game: "this is a whole game, not a transcript: load it, then call its transcript(seat)",
    tx.Transcript: "this is one seat's transcript, not a whole game: load it as tx.Transcript",
}


class Record:
    """One game's text, as tokens. Making it checks the limits and the header, and plays nothing."""

    def __init__(self, content: str | bytes | bytearray, line: int = 1) -> None:
        text, doubtful_prose = _lines.without_prose(files.as_text(content, limit=MAX_SIZE), line)
        lines = []
        for following in _syntax.tokens(text, line):
            if following.kind == "tag":
                lines.append(following)
            elif following.kind not in ("comment", "line_comment"):
                break
        if not lines and _JSON.match(text):
            raise RecordError("this is JSON, not a 3x8 record: threex8.codec reads JSON")
        self._header = header = Header(lines, following)
        named = header.given_names()  # they may begin turns, so the tokens depend on them
        self._tokens = list(map(_syntax.checked, _syntax.tokens(text, line, named.values())))
        self.doubts = itertools.chain(header.doubts(), doubtful_prose)
        players = header.players()
        names = [named.get(seat, "") for seat in range(players)] if named else []
        start = _start.read(header, players)
        self.empty: History = (
            tx.Game(start, names=names, tags=header.tags)
            if isinstance(start, tx.State)
            else tx.Transcript(start, names=names, tags=header.tags)
        )

    def replay(self) -> History:
        """Play the turns."""
        return _start.with_outcome(self._header, _turns.read(self.empty, self._tokens))


class Reader:
    """Reads the kinds that a caller accepts. Its messages begin with the file's name, if any."""

    def __init__(self, kind: object, path: files.AnyPath | None = None) -> None:
        self._kinds = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
        if not all(each is tx.Game or each is tx.Transcript for each in self._kinds):
            raise tx.WrongTypeError("kind must be the class Game or Transcript, or their union")
        self._prefix = "" if path is None else f"{os.fspath(path)}: "

    def games(self, source: files.AnyPath | IO[Any]) -> Iterator[tuple[int, str]]:
        """Each game's text in a file, with the number of its first line."""
        with contextlib.ExitStack() as stack:
            if isinstance(source, str | os.PathLike):
                source = stack.enter_context(files.open_bytes(source))
            yield from _lines.split(decoding.blocks(source))

    def read(self, line: int, text: str | bytes | bytearray) -> History:
        """One game. Call it straight from a public function, whose caller gets the warnings."""
        with self._located(line):
            record = Record(text, line)
            if not isinstance(record.empty, self._kinds):
                raise RecordError(_OTHER_KIND[type(record.empty)])
        for doubt in itertools.islice(record.doubts, _MAX_WARNINGS):
            warnings.warn(self._prefix + doubt, stacklevel=3)
        with self._located(line):
            return record.replay()

    @contextlib.contextmanager
    def _located(self, first_line: int) -> Iterator[None]:
        """A fault of a whole game that is not the file's first gets the game's first line."""
        try:
            yield
        except tx.FormatError as fault:
            error = fault if isinstance(fault, RecordError) else RecordError(str(fault))
            if error.line is None and first_line > 1:
                error = RecordError(f"line {first_line}: {error}", first_line)
            raise RecordError(f"{self._prefix}{error}", error.line, error.violation) from None
