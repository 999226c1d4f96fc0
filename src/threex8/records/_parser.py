"""Reading a record in two steps, so that its limits are checked before any action is played."""

import re

import threex8 as tx
from threex8.records import _extraction, _lookalikes, _outcome, _start, _syntax, _turns
from threex8.records._errors import RecordError
from threex8.records._header import Header
from threex8.records._turns import History

_JSON = re.compile(r'\s*\{\s*"\$?\w+"\s*:')


class Parser:
    """One game's text, which is within the limits and whose header has been read."""

    def __init__(self, text: str) -> None:
        if len(text) > _syntax.MAX_SIZE:
            raise RecordError(_extraction.TOO_LARGE)
        head, following = _syntax.head(_extraction.unwrap(text))
        lines = [token for token in head if token.lastgroup == "tag"]
        if not lines and _JSON.match(text):
            raise RecordError("this is JSON, not a 3x8 record: threex8.codec reads JSON")
        self._header = header = Header(lines, following)
        named = header.given_names()
        self._body = [token for token in head if token.lastgroup != "tag"]
        self._body += _syntax.body(following, named.values(), before=len(head))
        players = header.players()
        names = [named.get(seat, "") for seat in range(players)] if named else []
        start = _start.read(header, players)
        self.empty: History = (
            tx.Game(start, names=names, tags=header.tags)
            if isinstance(start, tx.State)
            else tx.Transcript(start, names=names, tags=header.tags)
        )

    def doubts(self) -> list[RecordError]:
        """What is worth a warning."""
        return list(_lookalikes.doubts(self._header.tag_lines))

    def replay(self) -> History:
        """Play the turns."""
        return _outcome.read(self._header, _turns.read(self.empty, self._body))
