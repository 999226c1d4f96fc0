"""Reading text as people save it, and writing it so that a failure loses nothing."""

import contextlib
import errno
import io
import os
import re
import shutil
import stat
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO, BinaryIO, TypeAlias

from threex8._util.arguments import require, wrong_type
from threex8._util.decoding import blocks, repaired
from threex8._util.errors import FormatError, InvalidValueError

AnyPath: TypeAlias = str | os.PathLike[str]

_WIDEST_CHARACTER = 4  # bytes
_RETRY_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.6)  # about 2 in all
_IN_USE = (5, 32, 33)  # Windows's errors: access denied, sharing violation, lock violation
_MAX_LINKS = 40  # as Linux follows
_DESCRIPTOR = re.compile(r"/(dev|proc/(?P<process>[0-9]+)(/task/[0-9]+)?)/fd/[0-9]{1,9}")


def open_bytes(path: AnyPath) -> BinaryIO:
    """A file, open for reading."""
    return _checked(path).open("rb")


def read_bytes(path: AnyPath, *, limit: int) -> bytes:
    """A file's bytes, but no more than `as_text` needs to see that they are past the limit."""
    with open_bytes(path) as file:
        return file.read(_most_bytes(limit) + 1)


def as_text(content: str | bytes | bytearray, *, limit: int) -> str:
    """Text of at most ``limit`` characters, with no byte-order mark and only ``\\n`` for a break.

    Bytes may be UTF-8, UTF-16 or UTF-32, with or without a mark, or else Windows-1252.
    """
    require(content, str | bytes | bytearray, "text")
    if len(content) > _most_bytes(limit):
        raise _past_size_limit(limit)
    file = io.StringIO(content) if isinstance(content, str) else io.BytesIO(content)
    text = repaired("".join(blocks(file))).lstrip("\ufeff")
    check_size(text, limit=limit)
    return text


def check_size(text: str, *, limit: int) -> None:
    """Refuse a text of more than ``limit`` characters."""
    if len(text) > limit:
        raise _past_size_limit(limit)


def _past_size_limit(limit: int) -> FormatError:
    return FormatError(f"the text is past the size limit of {limit:,} characters")


def write_text(path: AnyPath, text: str) -> None:
    """Write UTF-8. Whatever happens, the file is afterwards either the old one or the new one.

    A symbolic link is followed, and an existing file keeps its permissions. A pipe, a device
    or an open descriptor such as /dev/stdout is written to, and keeps what it has.
    """
    write_stream(path, io.BytesIO(text.encode()))


def write_stream(path: AnyPath, data: IO[bytes]) -> None:
    """Like `write_text`, for all of a seekable file."""
    given = _checked(path)
    with _errors_naming(given):
        if _write_to_open_file(given, data):
            return
        try:
            mode = given.stat().st_mode
        except FileNotFoundError:
            mode = None
        if mode is not None and not stat.S_ISREG(mode):  # a pipe or device must not be replaced
            with given.open("wb") as file:
                _copy(data, file)
        elif mode is not None and not os.access(given, os.W_OK):  # renaming would not ask
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        else:
            _replace(given.resolve(), data, mode)


def _copy(data: IO[bytes], file: IO[bytes]) -> None:
    data.seek(0)
    shutil.copyfileobj(data, file)


def _write_to_open_file(path: Path, data: IO[bytes]) -> bool:
    """Whether the path names a descriptor, as /dev/stdout does. If so, the data is added there.

    Opening such a path anew would empty the file behind it, and replacing it would lose it.
    """
    for _ in range(_MAX_LINKS):
        path = Path(os.path.realpath(path.parent), path.name)
        if match := _DESCRIPTOR.fullmatch(str(path)):
            is_own = match["process"] is None or path.is_relative_to(os.path.realpath("/proc/self"))
            for stream in filter(None, (sys.stdout, sys.stderr)):  # what was printed comes first
                with contextlib.suppress(ValueError):  # if it is closed
                    stream.flush()
            with os.fdopen(os.dup(int(path.name)), "wb") if is_own else path.open("ab") as file:
                _copy(data, file)
            return True
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return False


def _replace(target: Path, data: IO[bytes], mode: int | None) -> None:
    """Write a temporary file, sync it, and rename it. Only a killed process leaves it behind."""
    temporary = target.with_name(f".threex8-{os.urandom(8).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            if mode is not None:
                with contextlib.suppress(OSError):  # some file systems have no permissions
                    temporary.chmod(stat.S_IMODE(mode))
            _copy(data, file)
            file.flush()
            os.fsync(file.fileno())
        _rename(temporary, target)
    except BaseException:
        with contextlib.suppress(OSError):
            temporary.unlink()
        raise


def _rename(source: Path, target: Path) -> None:
    """Windows refuses this while a virus scanner or a reader has either file open, so try again."""
    for seconds in _RETRY_SECONDS:
        try:
            source.replace(target)
            return
        except OSError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
        time.sleep(seconds)
    source.replace(target)


@contextlib.contextmanager
def _errors_naming(path: Path) -> Iterator[None]:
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
