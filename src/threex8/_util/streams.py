"""Adding a document to a file that is already open, without harm to what the file holds."""

import codecs
import contextlib
import io
import os
import stat
import sys
from pathlib import Path
from typing import IO, Any, TypeGuard

from threex8._util import decoding
from threex8._util.errors import InvalidValueError

_START = 4  # the bytes by which an encoding is recognised


def write(stream: IO[Any], text: str) -> None:
    """Write UTF-8, unless the stream is a file that the caller opened with an encoding."""
    if _is_standard_output(stream):
        stream.flush()  # what was printed comes first
        stream.buffer.write(text.encode())
        stream.buffer.flush()
    elif hasattr(stream, "encoding"):
        stream.write(text)
    else:
        stream.write(text.encode())


def follows_text(stream: IO[Any]) -> bool:
    """Whether what is written to the stream will come after something else."""
    if not hasattr(stream, "seekable") or not stream.seekable():
        return False
    if stream.tell() > 0:
        return True
    # A shell's >> leaves the position at 0 until the first write.
    file = _regular_file(stream)
    return file is not None and not file.readable() and os.fstat(file.fileno()).st_size > 0


def check_encoding(stream: IO[Any]) -> None:
    """Refuse to add to a file whose text is in an encoding that `write` would not continue."""
    start = _first_bytes(stream) if follows_text(stream) else b""
    if not start:
        return
    present = decoding.encoding_of(start)
    added = _encoding_written(stream)
    # The two encodings fit if line breaks written in one are read as line breaks in the other.
    encoder = codecs.getincrementalencoder(added)()
    encoder.encode("")  # passes over the byte-order mark, which a file has only at its start
    trial = start + encoder.encode("\n\n")
    if not trial.decode(present, "replace").endswith("\n\n"):
        raise InvalidValueError(
            f"the file is in {present.upper()}, and adding {added.upper()} would damage it: "
            "add to it in its own encoding, or first save it as UTF-8"
        )


def _encoding_written(stream: IO[Any]) -> str:
    if _is_standard_output(stream):
        return "utf-8"
    return getattr(stream, "encoding", None) or "utf-8"


def _is_standard_output(stream: object) -> TypeGuard[io.TextIOWrapper]:
    """Its encoding comes from the terminal or the environment, and not from the caller."""
    return stream is sys.__stdout__ and isinstance(stream, io.TextIOWrapper)


def _regular_file(stream: IO[Any]) -> io.FileIO | None:
    """The file on disk that gets the stream's bytes as they are, not compressed."""
    binary = getattr(stream, "buffer", stream)
    file = getattr(binary, "raw", binary)
    if isinstance(file, io.FileIO) and stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        return file
    return None


def _first_bytes(stream: IO[Any]) -> bytes:
    """The start of the file behind the stream. Empty if there is no way to read it."""
    binary = getattr(stream, "buffer", stream)
    if isinstance(binary, io.BytesIO):
        return bytes(binary.getbuffer()[:_START])
    file = _regular_file(stream)
    if file is None:
        return b""
    # It may be open only for writing, so open it again. Standard output has only a descriptor.
    has_path = not isinstance(file.name, int) and not _is_standard_output(stream)
    path = Path(os.fsdecode(file.name) if has_path else f"/dev/fd/{file.fileno()}")
    with contextlib.suppress(OSError), path.open("rb") as again:
        if os.path.sameopenfile(again.fileno(), file.fileno()):
            return again.read(_START)
    return b""
