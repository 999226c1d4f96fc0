"""The text record of a game, ``.3x8``: a header, one line a turn, and comments."""

import os

import threex8 as tx
from threex8._checks.arguments import require
from threex8._formats import MAX_RECORD_SIZE
from threex8._text import files
from threex8.records import _header, _parser, _turns
from threex8.records._errors import RecordError

__all__ = ["RecordError", "dump", "dumps", "load", "loads"]


def dumps(game: tx.Game) -> str:
    """A game as a record. It shows the seed, and so every hidden card.

    >>> import threex8 as tx
    >>> from threex8 import records
    >>> game = tx.Game(tx.new_game(2, seed=7)).play(tx.GrowHand()).play(tx.Draw())
    >>> print(records.dumps(game.with_comment("A quiet start")), end="")
    [Format "3x8 1"]
    [Players "2"]
    [Seed "7"]
    <BLANKLINE>
    1. P1: grow, draw {A quiet start}

    :raises InvalidValueError: if the record would be past a limit of :func:`loads`.
    :raises WrongTypeError: if it is given no ``Game``.
    """
    require(game, tx.Game, "game")
    parts = ["\n".join(_header.write(game)), "\n".join(_turns.write(game))]
    text = "\n\n".join(filter(None, parts)) + "\n"
    try:
        _parser.Parser(text)
    except RecordError as error:
        raise tx.InvalidValueError(f"this game could not be loaded again: {error}") from None
    return text


def loads(text: str | bytes | bytearray) -> tx.Game:
    """The game that a record tells. The rules check every action.

    >>> from threex8 import records
    >>> records.loads('[Format "3x8 1"] [Players "2"] [Seed "7"] 1. Grow, Draw').actions
    (GrowHand(), Draw())

    :param text: bytes may be UTF-8, UTF-16, UTF-32 or Windows-1252.
    :raises RecordError: if the text is garbled, has an illegal action, is of a newer version, or
        is past a limit.
    :raises WrongTypeError: if it is given neither text nor bytes.
    """
    return _parser.Parser(text).replay()


def dump(game: tx.Game, path: str | os.PathLike[str]) -> None:
    """Write a game's record to a file, in UTF-8. A failure leaves the old file whole.

    :raises OSError: if the file cannot be written.
    :raises InvalidValueError: as :func:`dumps` does.
    :raises WrongTypeError: if an argument has the wrong type.
    """
    files.write_text(path, dumps(game))


def load(path: str | os.PathLike[str]) -> tx.Game:
    """The game in a record's file.

    :raises OSError: if the file cannot be read.
    :raises RecordError: as :func:`loads` does. The message begins with the file's name.
    :raises WrongTypeError: if it is given no path.
    """
    data = files.read_bytes(path, limit=MAX_RECORD_SIZE)
    try:
        return loads(data)
    except RecordError as error:
        raise RecordError(f"{os.fspath(path)}: {error}", error.line, error.violation) from None
