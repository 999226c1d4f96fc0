"""Bytes to text, whichever way an editor has saved them."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from typing import IO, Any

from threex8._util.errors import FormatError

_BLOCK = 1 << 18
_CLOSING = rb"[\x85\x91-\x94\x96\x97\x99\x9b\xa0\xab\xae\xb4\xbb]"  # quotes, dashes and the like
# A word's last letter and such a mark, in Windows-1252, happen to be valid UTF-8: as in Spaß“.
_LOOKS_LIKE_UTF_8 = re.compile(
    rb"""(?=[\xc4-\xef]) (?<![\xc2-\xf4][\x80-\xbf]) (?<![\xe0-\xf4][\x80-\xbf]{2})
         (?: \xdf[\x80-\xbf] | (?<![a-z])[\xc4-\xde]%b(?![a-z]) | [\xe0\xe1\xe3-\xef]%b{2} )
         (?![\xc2-\xf4][\x80-\xbf])"""
    % (_CLOSING, _CLOSING),
    re.VERBOSE,
)
# From a stray byte, as "surrogateescape" keeps it, to its character. Five bytes have none.
_WINDOWS_1252 = {
    0xDC00 + byte: character
    for byte in range(0x80, 0x100)
    if (character := bytes([byte]).decode("windows-1252", "ignore"))
}


def decoded(data: bytes | bytearray) -> str:
    """UTF-16 or UTF-32, with or without a mark, or else UTF-8 and Windows-1252 in any mix."""
    encoding = json.detect_encoding(data)  # by the mark, or by where the zero bytes are
    if encoding.startswith("utf-8"):
        return _mixed(data, 0).removeprefix("\ufeff")
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        raise _damaged(error.start, encoding) from None


def blocks(file: IO[Any]) -> Iterator[str]:
    """An open file's text in pieces, decoded in the same way and with only ``\\n`` for a break."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for number, block in enumerate(_decoded_blocks(file)):
        yield newlines.decode(block if number else block.lstrip("\ufeff"))
    yield newlines.decode("", final=True)


def _decoded_blocks(file: IO[Any]) -> Iterator[str]:
    data = file.read(_BLOCK)
    if isinstance(data, str):
        yield data
        yield from iter(lambda: file.read(_BLOCK), "")
        return
    while 0 < len(data) < 4 and (more := file.read(_BLOCK)):  # a pipe may give less than asked
        data += more
    encoding, done = json.detect_encoding(data), 0
    decoder = codecs.getincrementaldecoder(encoding)()
    while data:
        following = file.read(_BLOCK)
        if encoding.startswith("utf-8"):
            # A block ends with a line if it has one, so that no character is cut in two.
            end = len(data) if not following else _end_of_line(data)
            yield _mixed(data[:end], done)
        else:
            end = len(data)
            try:
                yield decoder.decode(data, final=not following)
            except UnicodeDecodeError as error:
                raise _damaged(done + error.start, encoding) from None
        data, done = data[end:] + following, done + end


def _end_of_line(data: bytes) -> int:
    end = max(data.rfind(b"\n"), data.rfind(b"\r")) + 1
    if end or len(data) < _BLOCK:
        return end
    return max(len(data[:-4]), len(data.rstrip(bytes(range(0x80, 0xC0)))) - 1)


def _mixed(data: bytes | bytearray, offset: int) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        place = error.start
    data = _LOOKS_LIKE_UTF_8.sub(lambda m: m[0].decode("windows-1252", "replace").encode(), data)
    text = data.decode(errors="surrogateescape").translate(_WINDOWS_1252)
    if re.search("[\udc80-\udcff]", text):
        raise _damaged(offset + place, "utf-8")
    return text


def _damaged(index: int, encoding: str) -> FormatError:
    name = encoding.upper()
    return FormatError(f"this is not text, or it is damaged: byte {index + 1} is not {name}")
