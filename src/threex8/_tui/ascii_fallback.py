"""Stand-ins for the characters that a terminal's encoding lacks, each as wide as its original."""

import codecs
import io
import unicodedata
from typing import TextIO

from rich.cells import cell_len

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
