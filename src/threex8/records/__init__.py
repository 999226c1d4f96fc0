"""The text record of a game, ``.3x8``: a header, one line a turn, and comments."""

import itertools
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, TYPE_CHECKING, Any, SupportsIndex, TypeAlias, TypeVar, overload

import threex8 as tx
from threex8._core.rules import seat_label
from threex8._game.versions import RECORDS
from threex8._util import files, streams
from threex8._util.arguments import integer_in, require, wrong_type
from threex8.records import _header, _start, _turns
from threex8.records._games import GameLines
from threex8.records._reading import Reader, Record, only_game
from threex8.records._syntax import MAX_SIZE, RecordError

if TYPE_CHECKING:
    from typing_extensions import TypeForm

__all__ = ["RecordError", "dump", "dump_all", "dumps", "load", "load_all", "loads"]

_File: TypeAlias = str | os.PathLike[str] | IO[str] | IO[bytes]
_T = TypeVar("_T", bound=tx.Game | tx.Transcript)


def dumps(game: tx.Game | tx.Transcript) -> str:
    """A game or a transcript as a record, in the oldest version that holds it.

    A game's record shows the seed, and so every hidden card. A transcript's shows only what its
    seat saw.

    >>> import threex8 as tx
    >>> from threex8 import records
    >>> game = tx.Game(tx.new_game(2, seed=7)).play(tx.GrowHand()).play(tx.Draw())
    >>> print(records.dumps(game.with_comment("A quiet start")), end="")
    [Format "3x8 1"]
    [Players "2"]
    [Seed "7"]
    <BLANKLINE>
    1. P1: grow, draw {A quiet start}

    :param game: what to write.
    :returns: the record's text.
    :raises InvalidValueError: if the record would be past a limit of :func:`loads`.
    """
    require(game, tx.Game | tx.Transcript, "game")
    needs_version_2 = isinstance(game, tx.Transcript) or _start.was_ended(game)
    lines = [
        ("Players", str(len(game.start.players))),
        *((f"Player{seat_label(seat)}", name) for seat, name in enumerate(game.names)),
        *_start.write_outcome(game),
        *_start.write(game.start, may_name_first=needs_version_2),
    ]
    header = _header.write(lines, game.tags, RECORDS.needed_for(game.start.rules))
    text = "\n".join(header) + "\n"
    if body := "\n".join(_turns.write(game)):
        text += f"\n{body}\n"
    try:
        Record(only_game(text))
    except tx.FormatError as error:
        raise tx.InvalidValueError(f"this game could not be loaded again: {error}") from None
    return text


@overload
def loads(text: str | bytes | bytearray) -> tx.Game: ...
@overload
def loads(text: str | bytes | bytearray, kind: "TypeForm[_T]") -> _T: ...
def loads(text: str | bytes | bytearray, kind: Any = tx.Game) -> Any:
    """The game or transcript that a record tells. The rules check every action.

    A free tag that looks like a slip, such as ``[Rule "row_length=5"]``, gives a ``UserWarning``.
    So does skipped prose that may be a misspelt turn.

    >>> from threex8 import records
    >>> records.loads('[Format "3x8 1"] [Players "2"] [Seed "7"] 1. Grow, Draw').actions
    (GrowHand(), Draw())

    :param text: one record. Bytes may be UTF-8, UTF-16, UTF-32 or Windows-1252.
    :param kind: ``Game``, ``Transcript``, or ``Game | Transcript`` to accept either.
    :returns: a value of that kind.
    :raises RecordError: if the text is garbled, has an illegal action, holds another kind or
        several games, is of a newer version, or is past a limit.
    """
    return Reader(kind).read(text)


def dump(game: tx.Game | tx.Transcript, path: str | os.PathLike[str]) -> None:
    """Write a record to a file, in UTF-8. A failure leaves the old file whole.

    :param game: what to write.
    :param path: the file.
    :raises OSError: if the file cannot be written.
    :raises InvalidValueError: as :func:`dumps` does.
    """
    files.write_text(path, dumps(game))


@overload
def load(path: str | os.PathLike[str]) -> tx.Game: ...
@overload
def load(path: str | os.PathLike[str], kind: "TypeForm[_T]") -> _T: ...
def load(path: str | os.PathLike[str], kind: Any = tx.Game) -> Any:
    """The game or transcript in a file.

    :param path: a file with one record.
    :param kind: as for :func:`loads`.
    :returns: a value of that kind.
    :raises OSError: if the file cannot be read.
    :raises RecordError: as :func:`loads` does. The message begins with the file's name.
    """
    data = files.read_bytes(path, limit=MAX_SIZE)
    return Reader(kind, path).read(data)


def dump_all(games: Iterable[tx.Game | tx.Transcript], file: _File) -> None:
    """Write many records to one file, holding one game at a time in memory.

    >>> import threex8 as tx
    >>> from threex8 import records
    >>> records.dump_all((tx.Game(tx.new_game(2, seed=n)) for n in range(3)), "deals.3x8")
    >>> [game.start.seed for game in records.load_all("deals.3x8")]
    [0, 1, 2]

    :param games: games and transcripts, from any iterable.
    :param file: a path, whose old content stays until the last game is written. Or an open file,
        which gets each game at once: open it with ``"ab"`` to add to a collection. A file in
        text mode keeps the encoding it was opened with. All else, ``sys.stdout`` too, gets UTF-8.
    :raises OSError: if the file cannot be written.
    :raises InvalidValueError: as :func:`dumps` does. Also, before anything is written, if the file
        holds text in an encoding that would not be continued, as with UTF-16 and ``"ab"``.
    """
    if isinstance(games, str | bytes | Mapping) or not isinstance(games, Iterable):
        raise wrong_type("games", "an iterable of games", games)
    if isinstance(file, str | os.PathLike):
        with tempfile.TemporaryFile() as spool:
            dump_all(games, spool)
            files.write_stream(file, spool)
        return
    stream: IO[Any] = _stream(file, "write")
    streams.check_encoding(stream)
    # A file that is added to may end within a line, which must not swallow the next header.
    gap = "\n" if streams.follows_text(stream) else ""
    for game in games:
        streams.write(stream, gap + dumps(game))
        gap = "\n"


@overload
def load_all(file: _File, *, skip: SupportsIndex = 0) -> Iterator[tx.Game]: ...
@overload
def load_all(file: _File, kind: "TypeForm[_T]", *, skip: SupportsIndex = 0) -> Iterator[_T]: ...
def load_all(file: _File, kind: Any = tx.Game, *, skip: SupportsIndex = 0) -> Iterator[Any]:
    """The games in a file, one at a time, so that a file of any size takes little memory.

    The file is opened, and errors are raised, as the games are asked for. After an error in one
    game, the iterator goes on with the next.

    :param file: a path or an open file. The limits of :func:`loads` hold for each game in it.
    :param kind: as for :func:`loads`.
    :param skip: how many games to pass over without playing or checking them.
    :returns: an iterator over values of that kind. An empty file has none.
    :raises OSError: if the file cannot be read.
    :raises RecordError: as :func:`load` does. Lines are counted from the start of the file.
    :raises InvalidValueError: if ``skip`` is negative.
    """
    skip = integer_in(skip, 0, 2**31 - 1, "skip")
    if isinstance(file, str | os.PathLike):
        reader = Reader(kind, file)
    else:
        reader = Reader(kind)
        file = _stream(file, "read")

    def read(game: GameLines) -> tx.Game | tx.Transcript:
        # This extra call gives warnings the same stack level as they have in `load`.
        return reader.read_one_of_many(game)

    # Unlike a generator, map goes on after an exception.
    return map(read, itertools.islice(reader.games(file), skip, None))


def _stream(file: Any, method: str) -> Any:
    if not hasattr(file, method):
        raise wrong_type("file", "a path or an open file", file)
    return file
