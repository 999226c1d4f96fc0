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
    """Make the stream write an ASCII lookalike for each character that its encoding lacks.

    Standard error would otherwise write an escape such as ``\\u2584``.
    """
    codecs.register_error(_HANDLER, _replace)
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors=_HANDLER)


def _replace(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    unencodable = error.object[error.start : error.end]
    return "".join(map(_stand_in, unencodable)), error.end


def _stand_in(character: str) -> str:
    """ASCII text that is as wide on the screen as the character."""
    unaccented = unicodedata.normalize("NFD", character)[0]
    if character in _STAND_INS:
        plain = _STAND_INS[character]
    elif unaccented.isascii():
        plain = unaccented
    else:
        plain = "?"
    return plain * cell_len(character)


_X10_MOUSE = re.compile(rb"\x1b\[M(.)(.)(.)", re.DOTALL)
_X10_OFFSET = 32  # is added to each of a report's three numbers
_X10_MOTION = 32  # codes from here on report motion or the wheel
_X10_BUTTON_BITS = 0b11
_X10_RELEASE = 3


class _Decoder(codecs.IncrementalDecoder):
    """Decodes the terminal's encoding, with a replacement for each byte that does not fit it."""

    def __init__(self, errors: str = "replace") -> None:
        super().__init__(errors)
        self._decoder = codecs.getincrementaldecoder(sys.stdin.encoding)("replace")
        self._last_pressed = 0

    def decode(self, input: Any, final: bool = False) -> str:
        translated = _X10_MOUSE.sub(self._as_sgr, input)
        return self._decoder.decode(translated, final)

    def _as_sgr(self, report: re.Match[bytes]) -> bytes:
        """Translate an X10 mouse report, which a reattached tmux may send, to SGR for Textual."""
        code, column, line = ((part[0] - _X10_OFFSET) % 256 for part in report.groups())
        if code < _X10_MOTION:
            if code & _X10_BUTTON_BITS == _X10_RELEASE:
                # SGR says which button was released, and X10 does not.
                return b"\x1b[<%d;%d;%dm" % (self._last_pressed, column, line)
            self._last_pressed = code
        return b"\x1b[<%d;%d;%dM" % (code, column, line)


def tolerant(driver: type[Driver]) -> type[Driver]:
    """Textual's driver for POSIX terminals, made to go on after any input.

    Textual has no setting for its decoder, so this replaces a name that its input loop looks up.
    A driver that lacks the loop or the name, as on Windows or in another release, stays as it is.
    """
    read_input = getattr(driver, "run_input_thread", None)
    if read_input is None:
        return driver
    module_globals = getattr(read_input, "__globals__", {})
    if module_globals.get("getincrementaldecoder") is not codecs.getincrementaldecoder:
        return driver
    module_globals["getincrementaldecoder"] = lambda _: _Decoder

    def run_input_thread(self: Driver) -> None:
        while True:
            # Textual's parser raises these for a garbled escape sequence.
            with contextlib.suppress(ValueError, OverflowError):
                read_input(self)
                return

    return type(driver.__name__, (driver,), {"run_input_thread": run_input_thread})
