"""Strings that notebooks know how to show."""

from html import escape
from typing import Any, final


@final
class Text(str):
    """Lines of plain text. It is a ``str``, which a notebook shows without quotes and escapes."""

    __slots__ = ()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


@final
class Svg(str):
    """An SVG document. It is a ``str``, which a notebook shows as a picture.

    It is pure ASCII, and has no script, style sheet, id or link. So it can be written to a file in
    any usual encoding, and any number of them can be pasted into one HTML page.
    """

    __slots__ = ()

    def _repr_svg_(self) -> str:
        return str(self)


@final
class Html(str):
    """An HTML page that needs no other file. It is a ``str``, which a notebook shows in a frame.

    It is pure ASCII, so it can be written to a file in any usual encoding.
    """

    __slots__ = ()

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        frame = (
            '<iframe title="3x8" sandbox="allow-scripts" style="width: 100%; height: 700px; '
            f'border: 0" srcdoc="{escape(self)}"></iframe>'
        )
        return {"text/html": frame, "text/plain": f"<HTML page of {len(self):,} characters>"}
