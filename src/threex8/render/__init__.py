"""The table as plain text and as SVG, and a game as HTML. Notebooks show each by itself.

Pictures are drawn from a :class:`~threex8.View`, so they hold nothing that its seat may not know.
Their design may improve between releases.
"""

from threex8.render._html import html
from threex8.render._palette import paint
from threex8.render._svg import svg, svg_cards, svg_rows
from threex8.render._text import Html, Svg, Text, text

__all__ = ["Html", "Svg", "Text", "html", "paint", "svg", "svg_cards", "svg_rows", "text"]
