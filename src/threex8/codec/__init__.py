"""Versioned, tagged JSON for states, views, actions, events and all else that a server sends."""

import json
import os
from importlib import resources
from typing import TYPE_CHECKING, Any, TypeVar, overload

from threex8._util import files
from threex8._util.arguments import require
from threex8._util.errors import FormatError
from threex8.codec import _documents, _text
from threex8.codec._documents import Value

if TYPE_CHECKING:
    from typing_extensions import TypeForm

__all__ = ["dump", "dumps", "from_data", "load", "loads", "schema", "to_data"]

_T = TypeVar("_T", bound=Value)


def dumps(value: Value, *, pretty: bool = False) -> str:
    """A value as JSON text, all ASCII.

    The text of a state shows every card and the seed: send players their view instead.

    >>> import threex8 as tx
    >>> from threex8 import codec
    >>> codec.dumps(tx.Play([42, 44], row=0))
    '{"version":1,"type":"Play","cards":[42,44],"row":0}'

    :param value: any :class:`Value`, such as a state, a view, an action or an event.
    :param pretty: lay the text out over several lines, for people to edit.
    :returns: the text, with no line break at its end.
    :raises WrongTypeError: if it is any other value.
    :raises InvalidValueError: if it holds an integer that JavaScript would round, or a sequence of
        more than 1,000 items. Only the review of a game of over 1,000 turns does.
    """
    require(pretty, bool, "pretty")
    data = to_data(value)
    return _text.pretty(data) if pretty else json.dumps(data, separators=(",", ":"))


@overload
def loads(text: str | bytes | bytearray, kind: None = None) -> Value: ...
@overload
def loads(text: str | bytes | bytearray, kind: "TypeForm[_T]") -> _T: ...
def loads(text: str | bytes | bytearray, kind: Any = None) -> Any:
    """The value that JSON text stands for. Nothing is coerced, so the text may be a stranger's.

    >>> import threex8 as tx
    >>> from threex8 import codec
    >>> codec.loads('{"version": 1, "type": "Take", "card": 57}', tx.Action)
    Take(card=57)
    >>> codec.loads('{"row_length": 5}', tx.Rules)
    Rules(row_length=5)

    :param text: bytes may be UTF-8, UTF-16 or UTF-32, with or without a byte-order mark.
    :param kind: the class or union to accept, such as ``State`` or ``Action``. With ``Rules``,
        the text may leave out its version and type.
    :returns: the value, which is of ``kind`` if that is given.
    :raises FormatError: if the text is not such a value, is of a newer version, or is past a
        limit. The message names the field, or the line and column.
    :raises InvalidStateError: if a state or view breaks an invariant.
    """
    accepted = _documents.tags_of(kind)
    decoded = files.as_text(text, limit=max(map(_text.size_limit, accepted)))
    value = _documents.read(_text.parse(decoded), accepted)
    # Only a review may be large, and the type is known only now.
    files.check_size(decoded, limit=_text.size_limit(value.type))
    return value


def dump(value: Value, path: str | os.PathLike[str]) -> None:
    """Write a value to a file, laid out for people. A failure leaves the old file whole.

    :param value: as for :func:`dumps`.
    :param path: the file to make or replace.
    :raises OSError: if the file cannot be written.
    :raises WrongTypeError: as :func:`dumps` does, or if it is given no path.
    :raises InvalidValueError: as :func:`dumps` does, or if a state or view is not valid, and so
        could not be loaded again.
    """
    text = dumps(value, pretty=True) + "\n"
    loads(text)
    files.write_text(path, text)


@overload
def load(path: str | os.PathLike[str], kind: None = None) -> Value: ...
@overload
def load(path: str | os.PathLike[str], kind: "TypeForm[_T]") -> _T: ...
def load(path: str | os.PathLike[str], kind: Any = None) -> Any:
    """Like :func:`loads`, but read a file, such as ``load("house.json", tx.Rules)``.

    :param path: the file to read.
    :param kind: as for :func:`loads`.
    :returns: the value in it.
    :raises OSError: if the file cannot be read.
    :raises FormatError: as :func:`loads` does. The message begins with the file's name.
    :raises InvalidStateError: if a state or view breaks an invariant.
    """
    data = files.read_bytes(path, limit=_text.MAX_REVIEW_SIZE)
    try:
        return loads(data, kind)
    except FormatError as error:
        raise FormatError(f"{os.fspath(path)}: {error}") from None


def to_data(value: Value) -> dict[str, Any]:
    """Like :func:`dumps`, but give dicts and lists, to put in a larger message.

    >>> import threex8 as tx
    >>> from threex8 import codec
    >>> codec.to_data(tx.Take(57))
    {'version': 1, 'type': 'Take', 'card': 57}

    :param value: as for :func:`dumps`.
    :returns: what ``json.loads`` would make of the value's text.
    :raises WrongTypeError: as :func:`dumps` does.
    :raises InvalidValueError: as :func:`dumps` does.
    """
    return _documents.write(value)


@overload
def from_data(data: object, kind: None = None) -> Value: ...
@overload
def from_data(data: object, kind: "TypeForm[_T]") -> _T: ...
def from_data(data: object, kind: Any = None) -> Any:
    """Like :func:`loads`, but take a part of a message that is already parsed.

    >>> import threex8 as tx
    >>> from threex8 import codec
    >>> message = {"revision": 12, "action": {"version": 1, "type": "Take", "card": 57}}
    >>> codec.from_data(message["action"], tx.Action)
    Take(card=57)

    :param data: dicts, lists and so on, as ``json.loads`` gives them.
    :param kind: as for :func:`loads`.
    :returns: the value that the data stands for.
    :raises FormatError: if the data is not such a value, whatever its Python type.
    :raises InvalidStateError: if a state or view breaks an invariant.
    :raises WrongTypeError: if ``kind`` is not one that JSON can hold.
    """
    return _documents.read(data, _documents.tags_of(kind))


def schema() -> dict[str, Any]:
    """The JSON Schema (draft 2020-12) of the format, which ships as ``codec/schema.json``.

    >>> from threex8 import codec
    >>> codec.schema()["$defs"]["Take"]["required"]
    ['version', 'type', 'card']

    :returns: the parsed schema, as a new copy each time.
    """
    parsed: dict[str, Any] = json.loads((resources.files(__name__) / "schema.json").read_bytes())
    return parsed
