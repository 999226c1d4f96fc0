"""Strings that notebooks know how to show."""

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
