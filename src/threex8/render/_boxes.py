"""Pieces of SVG that know their size, and ways to arrange them."""

import html
import math
import unicodedata
from collections.abc import Iterable, Sequence

import attrs

from threex8._util.text import wrap


@attrs.frozen
class Box:
    """Markup that stays between (0, 0) and (width, height)."""

    width: float
    height: float
    markup: str = ""

    def at(self, x: float, y: float) -> str:
        """The markup, moved so that its top left corner is at (x, y)."""
        if not self.markup or x == y == 0:
            return self.markup
        return f'<g transform="translate({x:g} {y:g})">{self.markup}</g>'


def tag(name: str, content: str = "", /, **attributes: str | float) -> str:
    """An element. The content is markup; ``font_size`` stands for ``font-size``."""
    listed = ""
    for key, value in attributes.items():
        text = value if isinstance(value, str) else format(value, "g")
        listed += f' {key.replace("_", "-")}="{text}"'
    return f"<{name}{listed}>{content}</{name}>" if content else f"<{name}{listed}/>"


def rect(x: float, y: float, width: float, height: float, **style: str | float) -> str:
    """A rectangle."""
    return tag("rect", x=x, y=y, width=width, height=height, **style)


def write(words: str, x: float, y: float, size: float, fill: str, **style: str | float) -> str:
    """Words on a baseline. They are escaped, so they cannot become markup."""
    return tag("text", html.escape(words), x=x, y=y, font_size=size, fill=fill, **style)


def centred(words: str, x: float, y: float, size: float, fill: str) -> str:
    """Bold words, centred on a baseline."""
    return write(words, x, y, size, fill, text_anchor="middle", font_weight=700)


def text_width(words: str, size: float) -> float:
    """The most pixels that the words should need. The viewer's system chooses the font."""
    return round(size * sum(map(_letter_width, words)))


def shortened(words: str, size: float, room: float) -> str:
    """The words, cut with an ellipsis if they need more room."""
    used = 0.0
    for place, letter in enumerate(words):
        used += size * _letter_width(letter)
        if used > room:
            return words[: max(place - 2, 0)] + "…"
    return words


def _letter_width(letter: str) -> float:
    if letter in " .,:;'!|ijl":
        return 0.35
    if letter in "MWmw@%" or unicodedata.east_asian_width(letter) in "WF":
        return 1.1
    return 0.78 if letter.isupper() or not letter.isascii() else 0.64


def label(words: str, size: float, fill: str, **style: str | float) -> Box:
    """One line of words."""
    return Box(text_width(words, size), size * 1.25, write(words, 0, size, size, fill, **style))


def beside(boxes: Iterable[Box], gap: float) -> Box:
    """The boxes from left to right, with their tops aligned."""
    x = 0.0
    height = 0.0
    parts = []
    for box in boxes:
        parts.append(box.at(x, 0))
        x = x + box.width + gap
        height = max(height, box.height)
    return Box(x - gap if parts else 0, height, "".join(parts))


def below(boxes: Iterable[Box], gap: float) -> Box:
    """The boxes from top to bottom, with their left edges aligned."""
    y = 0.0
    width = 0.0
    parts = []
    for box in boxes:
        parts.append(box.at(0, y))
        y = y + box.height + gap
        width = max(width, box.width)
    return Box(width, y - gap if parts else 0, "".join(parts))


def flow(boxes: Sequence[Box], room: float, gap: float, line_gap: float) -> Box:
    """The boxes from left to right, in lines that are no wider than ``room``."""
    lines = wrap(boxes, lambda box: box.width + gap, room + gap)
    return below([beside(line, gap) for line in lines], line_gap)


def shrunk(box: Box, scale: float) -> Box:
    """The box at a smaller scale, with its size rounded up to whole pixels."""
    if scale == 1:
        return box
    markup = tag("g", box.markup, transform=f"scale({scale:g})")
    return Box(math.ceil(box.width * scale), math.ceil(box.height * scale), markup)


def framed(box: Box, padding: float, **style: str | float) -> Box:
    """The box on a rectangle that is larger by the padding on every side."""
    width = box.width + 2 * padding
    height = box.height + 2 * padding
    return Box(width, height, rect(0, 0, width, height, **style) + box.at(padding, padding))
