"""Bytes to text. A file may mix UTF-8 and Windows-1252, which no library reads."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from typing import IO, Any

from threex8._util.errors import FormatError
from threex8._util.text import quoted

_BLOCK = 1 << 18
# A byte that is not UTF-8 is kept as a surrogate. Five of them are not Windows-1252 either.
_STRAY = re.compile("[\udc80-\udcff]")
_DAMAGED = "\udc81"
WINDOWS_1252 = {
    0xDC00 + byte: character
    for byte in range(0x80, 0x100)
    if (character := bytes([byte]).decode("windows-1252", "ignore"))
}
_CLOSING = rb"[\x85\x91-\x94\x96\x97\x99\x9b\xa0\xab\xae\xb4\xbb]"  # quotes, dashes and the like
# A word's last letter and such a mark, in Windows-1252, happen to be valid UTF-8: as in Spaß“.
_LOOKS_LIKE_UTF_8 = re.compile(
    rb"""(?=[\xc4-\xef]) (?<![\xc2-\xf4][\x80-\xbf]) (?<![\xe0-\xf4][\x80-\xbf]{2})
         (?: \xdf[\x80-\xbf] | (?<![a-z])[\xc4-\xde]%b(?![a-z]) | [\xe0\xe1\xe3-\xef]%b{2} )
         (?![\xc2-\xf4][\x80-\xbf])"""
    % (_CLOSING, _CLOSING),
    re.VERBOSE,
)
codecs.register_error("threex8.damaged", lambda error: (_DAMAGED, error.end))


def blocks(file: IO[Any]) -> Iterator[str]:
    """An open file's text in pieces, with only ``\\n`` for a break. Pass it on to `repaired`."""
    data = file.read(_BLOCK)
    decoder = None
    if not isinstance(data, str):
        while 0 < len(data) < 4 and (more := file.read(_BLOCK)):  # a pipe may give less than asked
            data += more
        encoding = encoding_of(data)
        errors = "surrogateescape" if encoding.startswith("utf-8") else "threex8.damaged"
        decoder = codecs.getincrementaldecoder(encoding)(errors)
    text = io.IncrementalNewlineDecoder(decoder, translate=True)
    while data:
        yield text.decode(data)
        data = file.read(_BLOCK)
    yield text.decode(data, final=True)


def encoding_of(start: bytes) -> str:
    """The encoding that a file's first bytes show, by a mark or by where the zero bytes are."""
    if start.startswith(b"\0\0\0\0"):  # no text begins so: the first game is overwritten
        return "utf-8"
    return json.detect_encoding(start)


def is_damaged(text: str) -> bool:
    """Whether a text from `blocks` has a byte that `repaired` will refuse."""
    return not text.isascii() and bool(_STRAY.search(text.translate(WINDOWS_1252)))


def repaired(text: str) -> str:
    """One document's text, with the bytes that were not UTF-8 read as Windows-1252."""
    if _STRAY.search(text):
        data = re.sub("[\ud800-\udc7f\udd00-\udfff]", _DAMAGED, text).encode(
            errors="surrogateescape"
        )
        data = _LOOKS_LIKE_UTF_8.sub(lambda m: m[0].decode("cp1252", "replace").encode(), data)
        text = data.decode(errors="surrogateescape").translate(WINDOWS_1252)
    if stray := _STRAY.search(text):
        before = quoted(text[: stray.start()][-30:])
        raise FormatError(f"this is not text, or it is damaged: a byte after {before} is no letter")
    return text
