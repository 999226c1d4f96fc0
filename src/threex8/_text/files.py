"""Reading text as people save it, and writing it so that a failure loses nothing."""

import contextlib
import errno
import json
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, TypeAlias

from threex8._checks.arguments import require, wrong_type
from threex8._checks.errors import FormatError, InvalidValueError

AnyPath: TypeAlias = str | os.PathLike[str]

_WIDEST_CHARACTER = 4  # bytes


def read_bytes(path: AnyPath, *, limit: int) -> bytes:
    """A file's bytes, but no more than `as_text` needs to see that they are past the limit."""
    with _checked(path).open("rb") as file:
        return read_stream(file, limit=limit)


def read_stream(stream: BinaryIO, *, limit: int) -> bytes:
    """Like `read_bytes`, for what is open already."""
    return stream.read(_most_bytes(limit) + 1)


def as_text(content: str | bytes | bytearray, *, limit: int) -> str:
    """Text of at most ``limit`` characters, with no byte-order mark and only ``\\n`` for a break.

    Bytes may be UTF-8, UTF-16 or UTF-32, with or without a mark, or else Windows-1252.
    """
    require(content, str | bytes | bytearray, "text")
    if not isinstance(content, str) and len(content) <= _most_bytes(limit):
        content = _decoded(content)
    if not isinstance(content, str) or len(content) > limit:
        raise FormatError(f"the text is past the size limit of {limit:,} characters")
    return content.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def write_text(path: AnyPath, text: str) -> None:
    """Write UTF-8. Whatever happens, the file is afterwards either the old one or the new one.

    A symbolic link is followed, and an existing file keeps its permissions.
    """
    given, data = _checked(path), text.encode()
    with _blamed_on(given):
        try:
            mode = given.stat().st_mode
        except FileNotFoundError:
            mode = None
        if mode is not None and not stat.S_ISREG(mode):  # a pipe or device must not be replaced
            given.write_bytes(data)
        elif mode is not None and not os.access(given, os.W_OK):  # renaming would not ask
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        else:
            _replace(given.resolve(), data, mode)


def _replace(target: Path, data: bytes, mode: int | None) -> None:
    draft = target.with_name(f".threex8-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if mode is not None:
                with contextlib.suppress(OSError):  # some file systems have no permissions
                    draft.chmod(stat.S_IMODE(mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except BaseException:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise


@contextlib.contextmanager
def _blamed_on(path: Path) -> Iterator[None]:
    """The caller knows nothing of the temporary file, so errors name the one asked for."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def _checked(path: AnyPath) -> Path:
    name = os.fspath(path) if isinstance(path, str | os.PathLike) else None
    if not isinstance(name, str):
        raise wrong_type("path", "a str or a Path", path)
    if not name or "\0" in name:
        raise InvalidValueError("path must be the name of a file")
    return Path(name)


def _most_bytes(limit: int) -> int:
    return _WIDEST_CHARACTER * (limit + 1)  # one more for the byte-order mark


def _decoded(data: bytes | bytearray) -> str:
    encoding = json.detect_encoding(data)  # by the mark, or by where the zero bytes are
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        place = error.start + 1
    if encoding == "utf-8":
        with contextlib.suppress(UnicodeDecodeError):
            return data.decode("windows-1252")
    name = encoding.upper().removesuffix("-SIG")
    raise FormatError(f"this is not text, or it is damaged: byte {place} is not {name}")
