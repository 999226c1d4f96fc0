"""From a text or a file to histories, with errors and warnings that say where."""

import contextlib
import os
import warnings
from collections.abc import Iterator
from types import UnionType
from typing import IO, Any, Union, get_args, get_origin

import threex8 as tx
from threex8._util import decoding, files
from threex8.records import _extraction
from threex8.records._errors import RecordError
from threex8.records._parser import Parser
from threex8.records._syntax import MAX_SIZE
from threex8.records._turns import History

_OTHER_KIND = {
    tx.Game: "this is a whole game, not a transcript: load it, then call its transcript(seat)",
    tx.Transcript: "this is one seat's transcript, not a whole game: load it as tx.Transcript",
}


class Reader:
    """Reads the kinds that a caller accepts. Its messages begin with the file's name, if any."""

    def __init__(self, kind: object, path: files.AnyPath | None = None) -> None:
        self._kinds = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
        if not all(each is tx.Game or each is tx.Transcript for each in self._kinds):
            raise tx.WrongTypeError("kind must be the class Game or Transcript, or their union")
        self._prefix = "" if path is None else f"{os.fspath(path)}: "

    def only_game(self, content: str | bytes | bytearray) -> str:
        """The text of a record that must hold one game."""
        with self._located():
            text = files.as_text(content, limit=MAX_SIZE)
            games = _extraction.split([text])
            next(games, None)
            for lines, second in games:
                line = lines + 1 + second[: len(second) - len(second.lstrip())].count("\n")
                hint = "a record holds one game, and records.load_all reads a file of several"
                raise RecordError(f"line {line}: a second game begins: {hint}", line)
        return text

    def games(self, source: files.AnyPath | IO[Any]) -> Iterator[tuple[int, str]]:
        """Each game's text in a file, with the number of lines before it."""
        with contextlib.ExitStack() as stack, self._located():
            if isinstance(source, str | os.PathLike):
                source = stack.enter_context(files.open_bytes(source))
            yield from _extraction.split(decoding.blocks(source))

    def read(self, lines_before: int, text: str) -> History:
        """One game. Call it straight from a public function, whose caller gets the warnings."""
        with self._located(lines_before):
            parser = Parser(text)
            if not isinstance(parser.empty, self._kinds):
                raise RecordError(_OTHER_KIND[type(parser.empty)])
            doubts = parser.doubts()
        for doubt in doubts:
            warnings.warn(str(self._moved(doubt, lines_before)), stacklevel=3)
        with self._located(lines_before):
            return parser.replay()

    @contextlib.contextmanager
    def _located(self, lines_before: int = 0) -> Iterator[None]:
        try:
            yield
        except RecordError as error:
            raise self._moved(error, lines_before) from None
        except tx.FormatError as error:
            raise RecordError(f"{self._prefix}{error}") from None

    def _moved(self, error: RecordError, lines_before: int) -> RecordError:
        """The error with its line counted in the whole file."""
        if error.line is None and not lines_before:
            return RecordError(f"{self._prefix}{error}")
        reason, line = (
            str(error).removeprefix(f"line {error.line}: "),
            (error.line or 1) + lines_before,
        )
        return RecordError(f"{self._prefix}line {line}: {reason}", line, error.violation)
