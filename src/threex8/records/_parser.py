"""Reading a record in two steps, so that its limits are checked before any action is played."""

import itertools
import re

import threex8 as tx
from threex8._formats import MAX_RECORD_SIZE
from threex8._text import files
from threex8.records import _syntax, _turns
from threex8.records._errors import RecordError
from threex8.records._header import Header

_JSON = re.compile(r'\s*\{\s*"\w+"\s*:')
_HEADER_TOKENS = ("tag", "comment", "line_comment")


class Parser:
    """A record that is within the limits, and whose header has been read."""

    def __init__(self, content: str | bytes | bytearray) -> None:
        try:
            text = files.as_text(content, limit=MAX_RECORD_SIZE)
        except tx.FormatError as error:
            raise RecordError(str(error)) from None
        tokens = _syntax.tokenize(text)
        head = list(itertools.takewhile(lambda token: token.lastgroup in _HEADER_TOKENS, tokens))
        lines = [token for token in head if token.lastgroup == "tag"]
        if not lines and _JSON.match(text):
            raise RecordError("this is JSON, not a 3x8 record: threex8.codec reads JSON")
        self._header = Header(lines)
        _syntax.reject_invalid(tokens)
        self._game = self._header.game(following=tokens[len(head)])
        self._body = [token for token in head if token.lastgroup != "tag"] + tokens[len(head) :]

    def replay(self) -> tx.Game:
        """Play the turns."""
        game = _turns.read(self._game, self._body)
        self._header.check_winner(game.state)
        return game
