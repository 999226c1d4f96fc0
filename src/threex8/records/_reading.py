"""Reading a record in two steps, so that its limits are checked before any action is played."""

import itertools
import re

import threex8 as tx
from threex8._text import files
from threex8.records import _syntax, _turns
from threex8.records._errors import RecordError
from threex8.records._header import Header

_JSON = re.compile(r'\s*\{\s*"\w+"\s*:')
_IN_A_HEADER = ("tag", "comment", "remark")


class Reading:
    """A record that is within the limits, and whose header has been read."""

    def __init__(self, content: str | bytes | bytearray) -> None:
        try:
            text = files.as_text(content, limit=_syntax.MAX_SIZE)
        except tx.FormatError as error:
            raise RecordError(str(error)) from None
        entries = _syntax.entries(text)
        head = list(itertools.takewhile(lambda entry: entry.lastgroup in _IN_A_HEADER, entries))
        lines = [entry for entry in head if entry.lastgroup == "tag"]
        if not lines and _JSON.match(text):
            raise RecordError("this is JSON, not a 3x8 record: threex8.codec reads JSON")
        self._header = Header(lines)
        _syntax.refuse_garbled(entries)
        self._game = self._header.game(following=entries[len(head)])
        self._body = [entry for entry in head if entry.lastgroup != "tag"] + entries[len(head) :]

    def finish(self) -> tx.Game:
        """Play the turns."""
        game = _turns.read(self._game, self._body)
        self._header.check_winner(game.state)
        return game
