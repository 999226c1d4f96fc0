"""Working in any terminal: characters that its encoding lacks, and bytes that are not UTF-8."""

import codecs
import contextlib
import io
import re
import sys
import unicodedata
from typing import Any, TextIO

from rich.cells import cell_len
from textual.driver import Driver

_HANDLER = "threex8.ascii_fallback"
_LOOKALIKES = {
    "─━▀▔–—": "-",
    "═": "=",
    "│┃║▐▌▊▎": "|",
    "╭╮╰╯┌┐└┘┏┓┗┛╔╗╚╝": "+",
    "▄▁": "_",
    "▗▖▝▘": " ",
    "█▂▃▅▆▇": "#",
    "▸▶→": ">",
    "←": "<",
    "↑▲": "^",
    "↓▼": "v",
    "●★✓": "*",
    "○": "o",
    "╳✗×": "x",
    "⊘": "!",
    "·…⠋⠙⠹⠸": ".",
    "⠼⠴⠦⠧⠇⠏": ":",
    "ß": "s",
}
_STAND_INS = {original: plain for originals, plain in _LOOKALIKES.items() for original in originals}


def use_stand_ins(stream: TextIO | None) -> None:
    """From now on the stream writes stand-ins, and not escapes such as ``\\u2584``."""
    codecs.register_error(_HANDLER, _replace)
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors=_HANDLER)


def _replace(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(map(_stand_in, error.object[error.start : error.end])), error.end


def _stand_in(character: str) -> str:
    unaccented = unicodedata.normalize("NFD", character)[0]
    plain = _STAND_INS.get(character, unaccented if unaccented.isascii() else "?")
    return plain * cell_len(character)


_X10_MOUSE = re.compile(rb"\x1b\[M(.)(.)(.)", re.DOTALL)
_X10_OFFSET, _X10_RELEASE = 32, 3


class _Decoder(codecs.IncrementalDecoder):
    """Decodes the terminal's encoding, with a replacement for each byte that does not fit it."""

    def __init__(self, errors: str = "replace") -> None:
        super().__init__(errors)
        self._decoder = codecs.getincrementaldecoder(sys.stdin.encoding)("replace")
        self._pressed = 0

    def decode(self, input: Any, final: bool = False) -> str:
        return self._decoder.decode(_X10_MOUSE.sub(self._as_sgr, input), final)

    def _as_sgr(self, report: re.Match[bytes]) -> bytes:
        """Textual reads only SGR mouse reports, but a reattached tmux may send the older kind."""
        button, column, line = ((part[0] - _X10_OFFSET) % 256 for part in report.groups())
        if button < _X10_OFFSET and button & 3 == _X10_RELEASE:  # which does not name the button
            return b"\x1b[<%d;%d;%dm" % (self._pressed, column, line)
        if button < _X10_OFFSET:  # higher numbers are motion and the wheel
            self._pressed = button
        return b"\x1b[<%d;%d;%dM" % (button, column, line)


def tolerant(driver: type[Driver]) -> type[Driver]:
    """Textual's driver for POSIX terminals, made to go on after any input.

    Textual has no setting for its decoder, so this replaces a name that its input loop looks up.
    A driver that lacks the loop or the name, as on Windows or in another release, stays as it is.
    """
    read_input = getattr(driver, "run_input_thread", None)
    names = getattr(read_input, "__globals__", {})
    if read_input is None or names.get("getincrementaldecoder") is not codecs.getincrementaldecoder:
        return driver
    names["getincrementaldecoder"] = lambda _: _Decoder

    def run_input_thread(self: Driver) -> None:
        while True:
            # Its parser raises these for a garbled escape sequence.
            with contextlib.suppress(ValueError, OverflowError):
                read_input(self)
                return

    return type(driver.__name__, (driver,), {"run_input_thread": run_input_thread})
