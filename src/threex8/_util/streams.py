"""Adding a document to a file that is already open, without harm to what the file holds."""

import codecs
import contextlib
import io
import json
import os
import stat
import sys
from pathlib import Path
from typing import IO, Any

from threex8._util.errors import InvalidValueError

_START = 4  # the bytes by which an encoding is recognised


def write(stream: IO[Any], text: str) -> None:
    """Write UTF-8, unless the stream is a file that the caller opened with an encoding."""
    if _is_standard_output(stream) and isinstance(stream, io.TextIOWrapper):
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
    found = json.detect_encoding(start)  # as the reader does
    own = None if _is_standard_output(stream) else getattr(stream, "encoding", None)
    encoder = codecs.getincrementalencoder(own or "utf-8")()
    encoder.encode("")  # the byte-order mark, which a file has only at its start
    if not (start + encoder.encode("\n[")).decode(found, "replace").endswith("\n["):
        raise InvalidValueError(
            f"the file is in {found.upper()}, and adding {(own or 'utf-8').upper()} would damage "
            "it: add to it in its own encoding, or first save it as UTF-8"
        )


def _is_standard_output(stream: IO[Any]) -> bool:
    """Its encoding comes from the terminal or the environment, and not from the caller."""
    return stream is sys.stdout or stream is sys.__stdout__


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
    if file.readable():
        position = file.tell()
        file.seek(0)
        start = file.read(_START)
        file.seek(position)
        return start
    # It is open only for writing. Standard output has no path but that of its descriptor.
    paths = [Path(f"/dev/fd/{file.fileno()}")]
    if not isinstance(file.name, int):
        paths.insert(0, Path(os.fsdecode(file.name)))
    for path in paths:
        with contextlib.suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(file.fileno())):
                with path.open("rb") as again:
                    return again.read(_START)
    return b""
